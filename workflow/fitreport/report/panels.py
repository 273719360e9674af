"""Which panels a run has. The drawing code and the sections both ask here, so they cannot disagree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isfinite

from fitreport.report import wording
from fitreport.report.blocks import Figure, Panel
from fitreport.report.view import CHOSEN, ModelView, View

COST_BY_PREVALENCE = "cost-by-prevalence"
PAIR, FEW = 2, 4
"""Up to how many models the secondary panels, and the main ones, are repeated for each."""
MOST_OVERLAID = 6
LOWEST_RATE = 1e-6
"""Where the log scales of the plot by grade stop."""


@dataclass(frozen=True)
class Kind:
    """A panel that is drawn for each model to which it applies."""

    alt: str
    applies: Callable[[ModelView], bool] = lambda model: True
    singles_out_rows: bool = False
    """A mark in it may stand for one row even after binning, so `bin_rows` leaves it out."""


def _has_spread(model: ModelView) -> bool:
    return any(isfinite(spread.quantiles[0]) for spread in model.findings.classification.spreads)


def _has_diagnostics(model: ModelView) -> bool:
    return model.peers <= PAIR and model.summary.diagnostics is not None


def _has_instability(model: ModelView) -> bool:
    return model.peers <= PAIR and model.findings.validation.instability is not None


def _has_calibration(model: ModelView) -> bool:
    return model.peers <= PAIR and model.findings.calibration.deciles is not None


def _has_grades(model: ModelView) -> bool:
    return model.peers <= FEW and model.findings.grades is not None and bool(model.findings.grades.shown)


# With several models the secondary panels are left out, which keeps the main text short.
KINDS = {
    "fit": Kind(
        "Fitted probability against the predictor, over the data", lambda m: m.alone and m.summary.curve is not None
    ),
    "residuals": Kind("Mean residuals in bins of the fitted probability", _has_diagnostics),
    "influence": Kind("Deviance residuals against leverage", _has_diagnostics, singles_out_rows=True),
    "mosaic": Kind("The confusion matrix, with each cell's area in proportion to its count", lambda m: m.alone),
    "rates": Kind("Rates at the threshold in use, with intervals and no-model values", lambda m: m.alone),
    "sweep": Kind("Accuracy against the threshold", lambda m: m.peers <= FEW),
    "sweep-original": Kind(
        "Accuracy against the threshold, for refits scored on the original rows",
        lambda m: m.alone and m.basis == "apparent" and m.has_resamples and m.sweep("refit_on_original") is not None,
    ),
    "trade-off": Kind("Sensitivity, specificity and precision against the threshold", lambda m: m.alone),
    "spread": Kind("Where each rule puts the threshold over the resamples", lambda m: m.alone and _has_spread(m)),
    "roc": Kind("ROC curve, with the Youden point and the point closest to the corner", lambda m: m.alone),
    "precision-recall": Kind("Precision against sensitivity", lambda m: m.alone),
    "scores": Kind(
        "Histograms of the score for events and for non-events",
        lambda m: m.peers <= PAIR and not (m.alone and _has_calibration(m)),
    ),
    "binormal": Kind("The ROC curve beside the one that d′ implies", lambda m: m.alone),
    "cost": Kind(
        "Cost per case against the threshold", lambda m: m.peers <= FEW and m.find("expected_cost", CHOSEN) is not None
    ),
    "rate-cost": Kind("Cost by rates against the threshold", lambda m: m.alone and bool(m.find("rate_cost", CHOSEN))),
    "calibration": Kind("Observed event rate against predicted probability", _has_calibration),
    "risks": Kind("Histograms of the probability for events and non-events", lambda m: m.alone and _has_calibration(m)),
    "grades": Kind("Each grade's observed event rate, with its interval, against its mean probability", _has_grades),
    "grade-sizes": Kind("Bars of the number of cases in each grade", lambda m: m.alone and _has_grades(m)),
    "instability": Kind(
        "The range of refitted probabilities against the reported one", _has_instability, singles_out_rows=True
    ),
    "flips": Kind(
        "The share of refits that change the call, by reported probability", _has_instability, singles_out_rows=True
    ),
}


@dataclass(frozen=True)
class Overlay:
    """A panel that is drawn once, with a curve for each model."""

    alt: str
    fewest_models: int = 1
    among: Callable[[View], Sequence[ModelView]] = lambda view: view.models


OVERLAYS = {
    "rocs": Overlay("The ROC curve of each model.", 2),
    "precision-recalls": Overlay("Precision against sensitivity, for each model.", 2),
    "calibrations": Overlay(
        "Observed event rate against predicted probability, for each model.", PAIR + 1, lambda view: view.probabilities
    ),
    "decision-curve": Overlay(
        "Net benefit against the threshold, beside flagging all and flagging none.",
        1,
        lambda view: view.with_net_benefit,
    ),
    "gains": Overlay("The share of events caught against the share of cases flagged."),
}


def overlaid(view: View, kind: str) -> list[ModelView]:
    return view.front_runners(MOST_OVERLAID, OVERLAYS[kind].among(view))


def has_overlay(view: View, kind: str) -> bool:
    return len(view.models) >= OVERLAYS[kind].fewest_models and bool(overlaid(view, kind))


def overlay_note(view: View, kind: str) -> str:
    eligible = OVERLAYS[kind].among(view)
    return f"The {MOST_OVERLAID} models with the highest AUC are drawn." if len(eligible) > MOST_OVERLAID else ""


def drawn(view: View, kind: str) -> list[ModelView]:
    if view.config.bin_rows and KINDS[kind].singles_out_rows:
        return []
    return [model for model in view.models if KINDS[kind].applies(model)]


def pairs_trade_off_with_accuracy(view: View) -> bool:
    """Accuracy's usual partner needs refits."""
    return view.single and not drawn(view, "sweep-original")


def figure(view: View, kinds: Sequence[str], caption: str, wide: bool = False) -> Figure:
    """Model by model, the panels of these kinds, and then the overlays."""
    panels = tuple(
        Panel(model.figure_key(kind), f"{KINDS[kind].alt}, for {wording.subject(model)}.")
        for model in view.models
        for kind in kinds
        if kind in KINDS and any(each is model for each in drawn(view, kind))
    )
    shared = tuple(Panel(kind, OVERLAYS[kind].alt) for kind in kinds if kind in OVERLAYS and has_overlay(view, kind))
    return Figure(caption, panels + shared, wide)
