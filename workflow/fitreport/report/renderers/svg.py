"""The figures, as SVG text. `report.panels` says which there are, and the sections caption them."""

from collections.abc import Callable
from functools import partial

from matplotlib.axes import Axes

from fitreport.config.schema import Config
from fitreport.monitoring.monitor import Findings
from fitreport.report import panels
from fitreport.report.drawing import canvas
from fitreport.report.topics.baseline import answer as baseline_answer
from fitreport.report.topics.baseline import figures as baseline_figures
from fitreport.report.topics.calibration import figures as calibration_figures
from fitreport.report.topics.classification import figures as classification_figures
from fitreport.report.topics.costs import figures as costs_figures
from fitreport.report.topics.decisions import figures as decisions_figures
from fitreport.report.topics.discrimination import figures as discrimination_figures
from fitreport.report.topics.grades import figures as grades_figures
from fitreport.report.topics.history import figures as history_figures
from fitreport.report.topics.history import trends
from fitreport.report.topics.model import figures as model_figures
from fitreport.report.topics.subgroups import figures as subgroups_figures
from fitreport.report.topics.subgroups import splits
from fitreport.report.topics.threshold import figures as threshold_figures
from fitreport.report.topics.validation import figures as validation_figures
from fitreport.report.view import ModelView, View

PAINTERS: dict[str, Callable[[View, ModelView], Axes]] = {
    "fit": model_figures.curve,
    "mosaic": classification_figures.mosaic,
    "rates": classification_figures.rates,
    "sweep": threshold_figures.accuracy,
    "sweep-original": threshold_figures.accuracy_on_original,
    "trade-off": threshold_figures.trade_off,
    "spread": threshold_figures.spread,
    "roc": discrimination_figures.roc,
    "precision-recall": discrimination_figures.precision_recall,
    "scores": discrimination_figures.scores,
    "binormal": discrimination_figures.binormal,
    "cost": costs_figures.per_case,
    "rate-cost": costs_figures.by_rates,
    "residuals": model_figures.residuals,
    "influence": model_figures.influence,
    "calibration": calibration_figures.calibration,
    "risks": discrimination_figures.risks,
    "grades": grades_figures.rates,
    "grade-sizes": grades_figures.sizes,
    "instability": validation_figures.instability,
    "flips": validation_figures.flips,
}
OVERLAY_PAINTERS: dict[str, Callable[[View], Axes]] = {
    "rocs": discrimination_figures.rocs,
    "precision-recalls": discrimination_figures.precision_recalls,
    "calibrations": calibration_figures.calibrations,
    "decision-curve": decisions_figures.decision_curve,
    "gains": decisions_figures.gains,
}


def draw_all(findings: Findings, config: Config, part: int = 0, parts: int = 1) -> dict[str, str]:
    """By key, which is a safe file stem: models are known by their position, never by the user's name for them."""
    share = list(_painters(View(findings, config)).items())[part::parts]
    with canvas.style():
        return {key: canvas.to_svg(paint()) for key, paint in share}


def _painters(view: View) -> dict[str, Callable[[], Axes]]:
    found: dict[str, Callable[[], Axes]] = {
        model.figure_key(kind): partial(PAINTERS[kind], view, model)
        for kind in panels.KINDS
        for model in panels.drawn(view, kind)
    }
    found |= {kind: partial(OVERLAY_PAINTERS[kind], view) for kind in panels.OVERLAYS if panels.has_overlay(view, kind)}
    parts = (part for split in splits.splits(view) for part in splits.parts(view, split))
    found |= {part.key: partial(subgroups_figures.forest, view, part) for part in parts}
    if view.findings.costs:
        found[panels.COST_BY_PREVALENCE] = partial(costs_figures.by_prevalence, view, view.findings.costs)
    if baseline_answer.shifts(view):
        found[baseline_answer.PSI_KEY] = partial(baseline_figures.indices, view)
    found |= {
        key: partial(baseline_figures.scores, view, shift) for key, shift in baseline_answer.drawn_scores(view).items()
    }
    return found | {key: partial(history_figures.trend, view, trend) for key, trend in trends.drawn(view).items()}
