"""Each group against its reference: differences, ratios and calibration."""

from collections.abc import Iterator
from math import isnan

from fitreport import words
from fitreport.evaluation.fairness import Gap
from fitreport.numbers import fixed, p_value
from fitreport.report import privacy, tables, wording
from fitreport.report.blocks import Block, Cell, Column, Figure, Panel, Paragraph, Table, section
from fitreport.report.formatter import span
from fitreport.report.topics.fairness import answer, figures
from fitreport.report.topics.folding import folded, passed
from fitreport.report.view import View

MOST_GROUPS = 12


@section("fairness", "Fairness")
def build(view: View) -> Iterator[Block | None]:
    if not view.config.fairness:
        return
    yield Paragraph(answer.answer(view), answer.QUESTION)
    yield Paragraph.of(
        f"Where groups differ in their {view.terms.event} rates, an imperfect model cannot be equal for them in flag "
        "rate, error rates and precision all at once. Which gaps matter is for those who answer for the model; this "
        "report passes no legal judgement.",
        view.outcome.words.on_fairness,
    )
    for gaps in answer.by_model(view).values():
        for own in wording.grouped((gap.column, gap) for gap in gaps).values():
            yield folded(
                _table(view, own), own[0].model != view.findings.lead_model and not any(gap.is_clear for gap in own)
            )
    panels = tuple(
        Panel(key, f"Observed against predicted in each group of {words.quoted(groups[0].column)}.")
        for key, groups in figures.families(view).items()
    )
    if panels:
        caption = f"Calibration within the largest groups, with pointwise {view.level} bands. {wording.scope(view)}"
        yield folded(Figure(caption, panels), passed(view, "groups"))


def _table(view: View, gaps: list[Gap]) -> Table:
    by_group, first, interval = wording.grouped((gap.group, gap) for gap in gaps), gaps[0], tables.interval_column(view)
    shown = sorted(by_group, key=lambda group: not any(gap.is_clear for gap in by_group[group]))[:MOST_GROUPS]
    table = tables.TableBuilder(
        view, "Group", Column("Measure", "text"), "Difference", interval, "Ratio", interval, "p"
    )
    for group in shown:
        for place, gap in enumerate(gap for gap in by_group[group] if not isnan(gap.difference)):
            difference, ends = view.numbers.change(gap.measure, gap.difference, gap.lower, gap.upper)
            table.add(
                "" if place else answer.label(gap, group),
                tables.label(view, gap.measure),
                Cell(difference, strong=gap.is_clear),
                Cell(ends, mark=table.mark(gap.note)),
                "" if isnan(gap.ratio) else fixed(gap.ratio, 2),
                span(lambda end: fixed(end, 2), gap.ratio_lower, gap.ratio_upper),
                "" if isnan(gap.adjusted_p) else p_value(gap.adjusted_p),
            )
    if all(isnan(gap.difference) for gap in gaps):
        table.add("None", "", "", Cell("", mark=table.mark(first.note)), "", "", "")
    return table.build(
        f"Groups of {words.quoted(first.column)} against {words.quoted(answer.label(first, first.reference))}"
        f"{'' if view.single else f', for {words.quoted(first.model)}'}. P-values are adjusted by Holm's method, and "
        f"a clear gap is in bold. {wording.sample(view)}; {wording.BASIS_NAMES[first.basis]} basis.",
        f"gaps.csv has all {len(by_group)} groups." if len(shown) < len(by_group) else "",
        privacy.left_out(view, "Groups"),
    )
