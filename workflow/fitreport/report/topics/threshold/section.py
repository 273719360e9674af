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
from fitreport.report.topics.threshold import answer, explorer, figures
from fitreport.report.view import ModelView, View

TRADE_OFF = "Sensitivity, specificity and precision against the threshold."


@section("threshold", "Threshold")
def build(view: View) -> Iterator[Block]:
    said, accurate = answer.threshold(view, view.lead), answer.best_threshold(view, view.lead, "max_accuracy")
    question = "Which threshold?" if view.single else f"Which threshold for {wording.subject(view.lead)}?"
    yield Paragraph.of(said, accurate if view.single and accurate not in said else "", lead=question)
    yield explorer.build(view)
    yield _sweep_figure(view)
    if not view.single:
        yield _thresholds_by_model(view)
        return
    yield optima_table(view, view.lead)
    yield Detail(range_table(view, view.lead))
    yield Detail(_spread_figure(view))


def _sweep_figure(view: View) -> Figure:
    paired = figures.pairs_trade_off_with_accuracy(view)
    caption = words.joined(
        "(a)" if paired else "",
        "Accuracy against the threshold; a circle marks any optimum.",
        wording.picked_elsewhere(view),
        f"(b) {TRADE_OFF}" if paired else "",
        wording.envelope(view),
        "Dotted lines bound the simultaneous band." if view.has_resamples else "",
        "The second panel scores the same refits on the original rows. Neither is an interval for new data."
        if panels.drawn(view, figures.accuracy_on_original)
        else "",
        wording.scope(view),
    )
    beside = figures.trade_off if paired else figures.accuracy_on_original
    return panels.figure(view, [figures.accuracy, beside], caption)


def _spread_figure(view: View) -> Figure:
    """The spread of each rule's threshold, after the trade-off if that did not stand beside the accuracy."""
    upright = "The upright line is the threshold in use." if isfinite(view.lead.chosen.threshold) else ""
    spread = (
        f"Where each rule put the threshold over the resamples: the middle half (bar), the middle {view.level} (line) "
        f"and the median (stroke); the diamond is its choice on {wording.learning_rows(view)}."
    )
    if figures.pairs_trade_off_with_accuracy(view):
        scope = f"{wording.learning_sample(view)}." if view.has_holdout else wording.scope(view)
        return panels.figure(view, [figures.spread], words.joined(spread, upright, scope))
    caption = words.joined(TRADE_OFF, wording.envelope(view))
    if panels.drawn(view, figures.spread):
        resampled = f"Panel (b) resamples {wording.learning_sample(view)}." if view.has_holdout else ""
        caption = words.joined("(a)", caption, "(b)", spread, resampled)
    return panels.figure(view, [figures.trade_off, figures.spread], words.joined(caption, upright, wording.scope(view)))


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
        wording.bases_explained([leading.basis], briefly=True) if corrected else "",
    )


def _thresholds_by_model(view: View) -> Table:
    columns = (Column(wording.rule_name(point), "stacked") for point in view.lead.points)
    table = tables.TableBuilder(view, "Model", *columns)
    for model in view.models:
        table.add(model.name, *(_threshold_cell(table, point) for point in model.points))
    return table.build(
        "The threshold that each rule picks for each model, in that model's own units. What each achieves "
        f"is in measures.csv and, for the leading models, in the appendix. {wording.learning_sample(view)}."
    )
