"""How the classifications change with the threshold, where each rule would put it and how firm that is."""

from collections.abc import Iterator
from functools import partial
from math import isfinite

from fitreport import words
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.operating_points import OperatingPoint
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
    if not view.single:
        yield _thresholds_by_model(view)
    for model in view.front_runners(panels.PAIR):
        yield folded(optima_table(view, model), not (view.single and view.profile.optimum))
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


def _threshold_cell(table: tables.TableBuilder, point: OperatingPoint) -> Cell:
    return Cell(wording.threshold(point), mark=table.mark(point.note))


def optima_table(view: View, model: ModelView) -> Table:
    measures = ["sensitivity", "specificity", "precision", "accuracy"]
    measures.append("expected_cost" if view.findings.costs else "mcc")
    columns = tables.stacked_columns(view, measures)
    table = tables.TableBuilder(view, "Rule", Column("Threshold", "stacked"), *columns)
    for point in model.points:
        cells = (table.stacked(model.observed(name, point.name)) for name in measures)
        table.add(wording.rule_name(point), _threshold_cell(table, point), *cells)
    return table.build(
        f"The threshold that each rule picks for {wording.subject(model)}, and what it gives, with {view.level} "
        f"intervals. {words.joined(wording.picked_elsewhere(view), wording.scope(view, [model]))}"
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


def _thresholds_by_model(view: View) -> Table:
    columns = (Column(wording.rule_name(point), "stacked") for point in view.lead.points)
    table = tables.TableBuilder(view, "Model", *columns)
    for model in view.models:
        table.add(model.name, *(_threshold_cell(table, point) for point in model.points))
    return table.build(
        "The threshold that each rule picks for each model, in that model's own units. What each achieves "
        f"is in measures.csv. {wording.learning_sample(view)}."
    )
