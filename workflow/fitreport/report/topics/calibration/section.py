"""Whether the probabilities come true as often as they say."""

from collections.abc import Iterator

from fitreport import words
from fitreport.evaluation.calibration import corrected_curve
from fitreport.report import panels, privacy, tables, wording
from fitreport.report.blocks import Block, Figure, Paragraph, section
from fitreport.report.topics.calibration import answer, figures
from fitreport.report.topics.discrimination import figures as discrimination_figures
from fitreport.report.topics.folding import folded, passed
from fitreport.report.view import View

IDEALS = {"observed_expected": "1", "calibration_intercept": "0", "calibration_slope": "1"}


@section("calibration", "Calibration")
def build(view: View) -> Iterator[Block | None]:
    if not view.probabilities:
        return
    finding = answer.answer(view, view.lead) if view.single else answer.answer_for_several(view)
    yield Paragraph(finding, "Are the probabilities calibrated?")
    yield _figure(view)
    what = "The level and spread of the probabilities (measures.csv has the tests)"
    yield folded(tables.table_of(view, view.probabilities, IDEALS, "", what, IDEALS), passed(view, "calibration"))
    if rate := view.stated_prevalence:
        what = f"Calibration if {view.numbers.percent(rate)} of cases are events and each class's scores carry over"
        ideals = {f"deployed_{name}": ideal for name, ideal in IDEALS.items()}
        yield tables.table_of(view, view.probabilities, ideals, "", what, ideals)


def _figure(view: View) -> Figure:
    what = "The observed event rate against the predicted probability; the dashed diagonal is ideal."
    scope = wording.scope(view, view.probabilities)
    if panels.drawn(view, figures.calibrations):
        caption = words.joined(
            what,
            "Curves are smoothed and, for a fit with resamples, shrunk by its corrected slope.",
            panels.overlay_note(view.probabilities),
            scope,
        )
        return panels.figure(view, [figures.calibrations], caption)
    caption = words.joined(
        what,
        f"Dots are tenths of the cases, and the band is the smooth curve's, at {view.level}.",
        "The corrected curve is the grey apparent one, shrunk by the corrected slope."
        if any(corrected_curve(model.findings.calibration, model) is not None for model in view.probabilities)
        else "",
        "(b) The probabilities by outcome." if view.single else "",
        privacy.left_out(view, "Bars") if view.single else "",
        scope,
    )
    beside = [discrimination_figures.scores] if discrimination_figures.is_beside_calibration(view.lead) else []
    return panels.figure(view, [figures.calibration, *beside], caption)
