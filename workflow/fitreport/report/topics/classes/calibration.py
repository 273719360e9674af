"""Whether each class comes true as often as its probability says."""

from collections.abc import Callable, Iterator

from fitreport.estimates import Estimate
from fitreport.report import tables, wording
from fitreport.report.blocks import Block, section
from fitreport.report.topics.classes import answer, figures
from fitreport.report.topics.folding import folded, passed
from fitreport.report.views import ClassView


@section("calibration", "Calibration")
def build(view: ClassView) -> Iterator[Block | None]:
    model, found, verdict = view.lead, view.lead.findings.calibration, view.verdicts.calibration
    if not view.probabilities:
        return
    yield answer.finding(view, "calibration", "Are its probabilities right?")
    if not found.by_class:
        return
    caption = (
        f"Calibration{answer.whose(view)}: how often each class occurs, against its predicted probability. The curve "
        f"has a pointwise {view.level} band, the dots are tenths of the rows, and the dashed line is ideal. Each panel "
        f"has its own scale. {wording.sample(view)}; {wording.BASIS_NAMES[found.basis]} basis."
    )
    yield figures.multiples(view, figures.calibrations, caption, "The calibration curve")

    def column(measure: str) -> Callable[[str], Estimate | None]:
        return lambda name: model.by_class[name].find(measure, "", found.basis)

    columns = {tables.label(view, name): column(name) for name in ("observed_expected", "calibration_slope")}
    columns["Mean error"] = {name: each.figure for name, each in verdict.by_class.items()}.get
    aside = (
        "For the ratio and the slope, 1 is ideal. A pass must rule out a mean error of "
        f"{100 * view.config.margins.calibration:g}% of the class's share, or of the rest's if that is less."
    )
    table = answer.by_class(view, "Each class's calibration, by the probabilities", columns, verdict, aside=aside)
    yield folded(table, passed(view, "calibration"))
