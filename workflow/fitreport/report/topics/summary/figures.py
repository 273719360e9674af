"""Page one's three small pictures."""

from collections.abc import Callable

import numpy as np

from fitreport.evaluation.bases import CHOSEN
from fitreport.numbers import count
from fitreport.report import panels, privacy, wording
from fitreport.report.drawing import canvas, marks
from fitreport.report.drawing.canvas import BLUE, GREY, ORANGE, PALE_BLUE, PALE_ORANGE, SMALL, Axes
from fitreport.report.profiles import Picture
from fitreport.report.topics.calibration.figures import draw_calibration
from fitreport.report.topics.decisions.figures import draw_benefit, shows_threshold
from fitreport.report.topics.discrimination.figures import draw_precision, draw_roc
from fitreport.report.view import CELLS, ModelView, View

WIDTH, HEIGHT = 2.26, 2.3


def chosen(view: View) -> dict[str, Picture]:
    """By the panel's key."""
    if not view.applies("classification"):
        return {}
    lacking = {
        "calibration": not panels.has_calibration(view.lead),
        "benefit": not view.lead.summary.has_net_benefit,
        "kappa": not np.isfinite(view.lead.value("kappa", CHOSEN)),
    }
    kinds = [kind for kind in view.profile.pictures if not lacking.get(kind)]
    return {f"summary-{kind}": kind for kind in kinds[:3]}


@panels.each(chosen)
def picture(view: View, kind: Picture) -> Axes:
    return PICTURES[kind][0](view, view.lead)


def small(title: str, x_label: str, y_label: str) -> Axes:
    axes = canvas.panel(title, x_label, y_label, width=WIDTH, height=HEIGHT, left=0.48, right=0.16)
    axes.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.01))
    axes.locator_params(nbins=3)
    return axes


def _roc(view: View, model: ModelView) -> Axes:
    return draw_roc(small("ROC curve", "False positive rate", "Sensitivity"), model, color=BLUE)


def _precision(view: View, model: ModelView) -> Axes:
    return draw_precision(small("Precision and recall", "Recall", "Precision"), model, color=BLUE)


def _gains(view: View, model: ModelView) -> Axes:
    axes = small("Gains", "Share flagged", f"Share of {view.terms.event}s caught")
    marks.diagonal(axes)
    axes.plot(model.findings.discrimination.gains.x, model.findings.discrimination.gains.y, color=BLUE)
    # The curve is of the rows with an outcome, whereas the flag rate counts the others too.
    tp, fp, fn, tn = (model.value(name, CHOSEN) for name in ("tp", "fp", "fn", "tn"))
    marks.dot(axes, (tp + fp) / (tp + fp + fn + tn), model.value("sensitivity", CHOSEN))
    return axes


def _calibration(view: View, model: ModelView) -> Axes:
    return draw_calibration(small("Calibration", "Predicted probability", "Observed rate"), view, model)


def _benefit(view: View, model: ModelView) -> Axes:
    axes = draw_benefit(small("Net benefit", "Threshold probability", ""), view, [model], is_alone=True)
    if shows_threshold(view, model):
        measure = "deployed_net_benefit" if view.stated_prevalence else "net_benefit"
        marks.dot(axes, model.value("threshold", CHOSEN), model.value(measure, CHOSEN))
    return axes


def _bands(view: View, model: ModelView) -> Axes:
    bands, axes = (
        model.findings.discrimination.bands,
        small(f"{view.terms.event.capitalize()} rate by band", "From low risk to high", ""),
    )
    places = np.arange(1, len(bands.cases) + 1)
    shown = np.array([not privacy.hides(view, each) for each in bands.cases])
    marks.segments(axes, (places[shown],) * 2, (bands.lower[shown], bands.upper[shown]), BLUE, 0.9)
    axes.plot(places[shown], (bands.events / bands.cases)[shown], "s", color=BLUE, markersize=3, clip_on=False)
    axes.set(xlim=(0.5, len(places) + 0.5), ylim=(0, 1.05 * np.nanmax([*bands.upper, 0.001])), xticks=[1, len(places)])
    return axes


def _matrix(view: View, model: ModelView) -> Axes:
    """Predictions in rows, and outcomes in columns."""
    title = canvas.short(
        f"At {wording.threshold(model.chosen)}" if model.chosen.flags == "some" else "Classifications", 30
    )
    axes = canvas.panel(title, "", "", width=WIDTH, height=HEIGHT, left=0.55, right=0.05)
    axes.set(xlim=(0, 2), ylim=(2, -0.25))
    axes.set_axis_off()
    tp, fn, fp, tn = (model.value(name, CHOSEN) for name in CELLS)
    cells = ((tp, "hits"), (fp, "false alarms"), (fn, "misses"), (tn, "left alone"))
    for place, (cases, name) in enumerate(cells):
        (y, x), is_right = divmod(place, 2), place in (0, 3)
        corners = x + np.array([0, 0.97, 0.97, 0]), y + np.array([0, 0, 0.97, 0.97])
        axes.fill(*corners, color=PALE_BLUE if is_right else PALE_ORANGE, linewidth=0)
        axes.text(x + 0.485, y + 0.48, count(round(cases)), ha="center", weight="bold", size=9 if cases < 1e6 else 7)
        axes.text(x + 0.485, y + 0.72, name, ha="center", size=SMALL)
    for place, (outcome, row) in enumerate(((view.terms.event, "Flagged"), (view.terms.non_event, "Not\nflagged"))):
        axes.text(place + 0.485, -0.07, f"{outcome.capitalize()}s", ha="center", size=SMALL)
        axes.text(-0.05, place + 0.485, row, ha="right", va="center", size=SMALL)
    return axes


def _kappa(view: View, model: ModelView) -> Axes:
    """Kappa is the share of the way from the accuracy that chance would give to a perfect one."""
    chance, found, kappa = (model.value(name, CHOSEN) for name in ("expected_accuracy", "accuracy", "kappa"))
    axes = small(f"Kappa: {view.numbers.percent(kappa)} of the way", "", "Accuracy")
    axes.set(xticks=[], ylim=(max(min(chance, found) - 0.15 * (1 - chance), 0), 1))
    axes.fill([0.08, 0.3, 0.3, 0.08], [chance, chance, 1, 1], color=PALE_BLUE, linewidth=0)
    color = BLUE if found > chance else ORANGE
    axes.fill([0.08, 0.3, 0.3, 0.08], [chance, chance, found, found], color=color, linewidth=0)
    low = axes.get_ylim()[0]
    heights = marks.spaced([chance, found, 1], 0.09 * (1 - low), low, 1)
    for name, value, height in zip(("chance", "model", "perfect"), (chance, found, 1), heights, strict=True):
        marks.label(axes, f"{name} {view.numbers.share(value)}", 0.3, height, (4, 0), BLUE if name == "model" else GREY)
    return axes


PICTURES: dict[Picture, tuple[Callable[[View, ModelView], Axes], str]] = {
    "roc": (_roc, "The ROC curve, with its band."),
    "precision": (_precision, "Precision against recall, with its band."),
    "gains": (_gains, "The share of events caught against the share flagged."),
    "calibration": (_calibration, "The observed event rate against the predicted probability."),
    "benefit": (_benefit, "Net benefit against the threshold, beside flagging all and none."),
    "bands": (_bands, "The event rate in each band of the score, with intervals."),
    "matrix": (_matrix, "The confusion matrix at the threshold in use."),
    "kappa": (_kappa, "The accuracy on a scale from chance to perfect."),
}
