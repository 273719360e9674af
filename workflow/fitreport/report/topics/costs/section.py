"""What the errors cost, by threshold and by prevalence, beside the alternatives."""

from collections.abc import Iterator

from fitreport import words
from fitreport.bases import Basis
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.costs import CostAnalysis
from fitreport.report import panels, tables, wording
from fitreport.report.blocks import Block, Column, Figure, Panel, Paragraph, Table, section
from fitreport.report.topics.costs import answer, figures
from fitreport.report.topics.folding import folded, is_teaching, passed
from fitreport.report.topics.threshold import answer as threshold_answer
from fitreport.report.view import View

SPELT_OUT = 3


@section("costs", "Costs")
def build(view: View) -> Iterator[Block | None]:
    if (costs := view.findings.costs) is None:
        return
    numbers = view.numbers
    yield Paragraph.of(
        answer.cost(view, costs),
        "With costs by row, a rule that is known only by its rates is priced at the mean cost in each class."
        if view.config.costs and view.config.costs.is_by_row and view.config.costs.alternatives
        else "",
        f"Perfectly calibrated probabilities would be cheapest cut at {numbers.share(costs.break_even_risk)}."
        if view.probabilities and not view.stated_prevalence and 0 < costs.break_even_risk < 1
        else "",
        threshold_answer.best_threshold(view, view.lead, "min_cost")
        if view.single and "threshold" not in view.section_keys
        else "",
        *_alternatives_compared(view, costs),
        lead="Is it worth using?" if view.single else "Are they worth using?",
    )
    yield _rule_table(view, costs)
    caption = (
        "Cost per case against the threshold; a circle marks any optimum. "
        f"{words.joined(wording.envelope(view), wording.picked_elsewhere(view), wording.scope(view))}"
    )
    yield folded(panels.figure(view, [figures.per_case], caption), passed(view, "value"))
    by_prevalence = Figure(
        "Cost per case against prevalence, with each rule's error rates held fixed; circles mark break-evens."
        + (" The dotted curve picks the cheapest threshold at each prevalence, on these rows." if view.single else "")
        + f" {wording.scope(view)}",
        (Panel(figures.BY_PREVALENCE, "Cost per case against prevalence, one straight line for each rule."),),
        wide=True,
    )
    yield folded(by_prevalence, not is_teaching(view))


def _rule_table(view: View, costs: CostAnalysis) -> Table:
    numbers, models = view.numbers, {model.name: model for model in view.models}
    titles = ("False positive rate", "False negative rate", "Cost by rates", "Cost per case")
    table = tables.TableBuilder(view, "Rule", Column("Basis", "text"), *titles, tables.interval_column(view))
    for line in sorted(costs.lines, key=lambda line: line.expected_cost):
        name, basis, interval = line.name, Basis.STATED if line.kind == "alternative" else "", ""
        if line.kind == "model":
            model = models[line.name]
            name, basis = f"{name} (threshold {wording.threshold(model.chosen)})", wording.BASIS_NAMES[model.basis]
            interval = numbers.interval(model.observed("expected_cost", CHOSEN))
        rates = map(numbers.share, (line.fpr, line.fnr))
        table.add(name, basis, *rates, *map(numbers.money, (line.rate_cost, line.expected_cost)), interval)
    stated = any(line.kind == "alternative" for line in costs.lines)
    return table.build(
        f"What each rule costs at a prevalence of {numbers.percent(costs.prevalence)}, cheapest per case first.",
        "The cost by rates ignores prevalence, so decide by the cost per case.",
        f"{wording.sample(view)}.",
        "Stated rates come from the configuration, and have no interval." if stated else "",
    )


def _alternatives_compared(view: View, costs: CostAnalysis) -> list[str]:
    stated = {line.name for line in costs.lines if line.kind == "alternative"}
    pairs = [pair for pair in costs.break_evens if {pair.cheaper_below, pair.cheaper_above} <= stated]
    return [
        f"{words.quoted(pair.cheaper_below)} is cheaper than {words.quoted(pair.cheaper_above)} only below a "
        f"prevalence of {view.numbers.share(pair.prevalence)}."
        for pair in pairs[:SPELT_OUT]
    ]
