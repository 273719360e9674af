"""What acting on the scores gains: net benefit, the yield of the top ranks, and the classifications in deployment."""

from collections.abc import Iterator
from functools import partial
from math import isfinite

from fitreport import words
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.discrimination import TopShare
from fitreport.numbers import trimmed
from fitreport.report import panels, tables, wording
from fitreport.report.blocks import Block, Cell, Column, Figure, Paragraph, Table, section
from fitreport.report.formatter import span
from fitreport.report.topics.decisions import answer, figures
from fitreport.report.topics.folding import folded
from fitreport.report.topics.threshold.section import optima_table
from fitreport.report.view import View

DEPLOYED = ("deployed_precision", "deployed_npv", "deployed_flag_rate")


@section("decisions", "Decisions")
def build(view: View) -> Iterator[Block | None]:
    who = "it" if view.single else wording.subject(view.lead)
    yield Paragraph(answer.helps(view, view.lead), f"Does acting on {who} help?")
    if view.profile.is_about_workload or not view.lead.verdicts.value.benefit:
        yield Paragraph(answer.workload(view, view.lead), "How much work does it make?")
    if view.profile.is_about_workload:
        for model in view.front_runners(panels.PAIR):
            measures = [name for name, _ in view.available(("flag_rate", "sensitivity", "precision", "lift"), [model])]
            yield folded(optima_table(view, model, measures), model is not view.lead)
    if view.stated_prevalence:
        what = (
            f"The classifications at the threshold in use if {view.numbers.percent(view.stated_prevalence)} of "
            "cases are events and sensitivity and specificity carry over"
        )
        names = (*DEPLOYED, "deployed_net_benefit") if view.with_net_benefit else DEPLOYED
        yield tables.table_of(view, view.models, names, CHOSEN, what)
    is_central = view.profile.is_about_workload or "net_benefit" in view.profile.headline
    # Where costs were stated they answer the question, and their section has its figure.
    yield folded(_figure(view), view.findings.costs and not is_central)
    if view.lead.findings.discrimination.top_shares:
        yield folded(_lift_table(view), not view.profile.is_about_workload)


def _figure(view: View) -> Figure:
    gains = "The events caught as more cases are flagged."
    benefit = ""
    if view.with_net_benefit:
        gains = f"(b) {gains}"
        is_corrected = any(map(figures.is_corrected, view.models))
        rate = "in use" if view.stated_prevalence else "of these rows"
        benefit = words.joined(
            f"(a) Net benefit at the prevalence {rate}; a model helps where it is above flagging all and none.",
            "A fit's curve is corrected for optimism." if is_corrected else "",
            f"Shading is a pointwise {view.level} band." if view.single and view.has_resamples else "",
            "Scores that are not probabilities have none." if len(view.with_net_benefit) < len(view.models) else "",
        )
    caption = words.joined(benefit, gains, panels.overlay_note(view.models), wording.scope(view))
    return panels.figure(view, [figures.decision_curve, figures.gains], caption)


def _lift_table(view: View) -> Table:
    numbers, ratio = view.numbers, partial(view.numbers.value, "lift")

    def gain(top: TopShare) -> Cell:
        return Cell(numbers.percent(top.gain), span(numbers.percent, top.gain_lower, top.gain_upper))

    def lift(top: TopShare) -> Cell:
        return Cell(ratio(top.lift), span(ratio, top.lift_lower, top.lift_upper))

    tops = view.lead.findings.discrimination.top_shares
    columns = (Column(f"Top {trimmed(100 * top.share)}%", "stacked") for top in tops)
    table = tables.TableBuilder(view, "Measure" if view.single else "Model", *columns)
    if view.single:
        table.add(f"{words.capital(view.terms.event)}s caught", *map(gain, tops))
    for model in view.models:
        table.add("Lift" if view.single else model.name, *map(lift, model.findings.discrimination.top_shares))
    has_intervals = any(isfinite(top.lift_lower) for top in tops)
    return table.build(
        f"{'The yield' if view.single else 'Lift'} of the highest-ranked cases"
        f"{f', with {view.level} intervals' if has_intervals else ''}. With no model the lift is 1. Tied cases at the "
        f"edge count in proportion. {wording.scope(view)}"
    )
