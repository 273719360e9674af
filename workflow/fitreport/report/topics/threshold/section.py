"""How the classifications change with the threshold, where each rule would put it and how firm that is."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import isfinite

from fitreport import words
from fitreport.evaluation.bases import CHOSEN
from fitreport.numbers import trimmed
from fitreport.report import panels, tables, wording
from fitreport.report.blocks import Block, Cell, Column, Detail, Figure, Paragraph, Table, section
from fitreport.report.formatter import span
from fitreport.report.topics.classification import answer as classification_answer
from fitreport.report.topics.folding import folded
from fitreport.report.topics.threshold import answer, explorer, figures
from fitreport.report.view import ModelView, View


@section("threshold", "Threshold")
def build(view: View) -> Iterator[Block | None]:
    said, accurate = answer.threshold(view, view.lead), answer.best_threshold(view, view.lead, "max_accuracy")
    question = "Which threshold?" if view.single else f"Which threshold for {wording.subject(view.lead)}?"
    # Where accuracy is not among the profile's measures, neither is the threshold that maximises it.
    by_accuracy = "accuracy" in view.profile.headline
    yield Paragraph.of(said, accurate if view.single and by_accuracy and accurate not in said else "", lead=question)
    yield explorer.build(view)
    yield folded(_accuracy_figure(view), not (view.single and by_accuracy))
    yield folded(_trade_off_figure(view), by_accuracy or not view.profile.optimum)
    measures = "sensitivity", "specificity", "precision", "accuracy", "expected_cost" if view.findings.costs else "mcc"
    for model in view.front_runners(panels.PAIR):
        # A report that is about the workload prints the rules with their volumes, among the decisions.
        is_printed = model is view.lead and view.profile.optimum and not view.profile.is_about_workload
        yield folded(optima_table(view, model, measures), not is_printed)
        yield Detail(range_table(view, model))


def _accuracy_figure(view: View) -> Figure:
    caption = words.joined(
        "Accuracy against the threshold; a circle marks any optimum.",
        wording.picked_elsewhere(view),
        wording.envelope(view),
        "Dotted lines bound the simultaneous band." if view.has_resamples else "",
        "The second panel scores the same refits on the original rows. Neither is an interval for new data."
        if panels.drawn(view, figures.accuracy_on_original)
        else "",
        wording.scope(view),
    )
    return panels.figure(view, [figures.accuracy, figures.accuracy_on_original], caption)


def _trade_off_figure(view: View) -> Figure:
    caption = words.joined(
        "Sensitivity, specificity and precision against the threshold.",
        "The upright line is the one in use." if isfinite(view.lead.chosen.threshold) else "",
        wording.envelope(view),
        wording.scope(view),
    )
    return panels.figure(view, [figures.trade_off], caption)


def optima_table(view: View, model: ModelView, measures: Sequence[str]) -> Table:
    """The flag rate, if it is among the measures, is given for every 1,000 cases."""
    volumes = {name: f"{words.capital(view.terms.flag)}s per 1,000" for name in measures if name.endswith("flag_rate")}
    titles = ("Threshold", *(volumes.get(name) or tables.label(view, name) for name in measures))
    table = tables.TableBuilder(view, "Rule", *(Column(title, "stacked") for title in titles))
    for point in model.points:
        rows = (model.observed(name, point.name) for name in measures)
        cells = (
            Cell(*view.numbers.per_thousand(row)) if row.measure in volumes else table.stacked(row) for row in rows
        )
        table.add(wording.rule_name(point), Cell(wording.threshold(point), mark=table.mark(point.note)), *cells)
    return table.build(
        f"The threshold that each rule picks for {wording.subject(model)}, and what it gives"
        f"{' in deployment' if 'deployed_flag_rate' in measures else ''}, with {view.level} intervals.",
        wording.picked_elsewhere(view),
        wording.scope(view, [model]),
        "" if view.single else "measures.csv has every model.",
    )


def range_table(view: View, model: ModelView) -> Table:
    spreads = {spread.point: spread for spread in model.findings.classification.spreads}
    measure = "expected_cost" if view.findings.costs else "accuracy"
    points = [point for point in model.points if point.name != CHOSEN or (point.is_tuned and point.target)]
    leading = model.leading(measure, points[-1].name)
    corrected = leading.basis != model.basis
    middle = Column(f"Middle {view.level} of resamples", "interval")
    last = Column(f"{wording.BASIS_NAMES[leading.basis].capitalize()} {tables.label(view, measure).lower()}", "stacked")
    same = Column("Same table", "text")
    table = tables.TableBuilder(view, "Rule", "Threshold", same, middle, "Flags all or none", last)
    for point in points:
        spread = spreads.get(point.name)
        table.add(
            wording.rule_name(point),
            wording.threshold(point),
            classification_answer.same_table(view, model, point),
            span(partial(trimmed, digits=3), *spread.quantiles[[0, -1]]) if spread else "",
            view.numbers.percent(spread.all_or_none) if spread else "",
            table.stacked(model.leading(measure, point.name)) if corrected else "",
        )
    return table.build(
        f"How firm each optimum is for {wording.subject(model)}.",
        f"Thresholds in the range under “Same table” make the same classifications on {wording.learning_rows(view)}."
        if model.summary.is_probability and not view.config.bin_rows
        else "",
        "Resamples in which a rule flags all cases or none are counted apart, and left out of its range."
        if spreads
        else "",
        f"{wording.learning_sample(view)}.",
        wording.bases_explained([leading.basis]) if corrected else "",
    )
