"""The rows that were read, dropped and used, and each column in a line."""

from collections.abc import Iterator

from fitreport import words
from fitreport.data.cohort import ColumnSummary
from fitreport.numbers import count, counted, fixed, trimmed
from fitreport.report import privacy, wording
from fitreport.report.blocks import Block, Column, Paragraph, Table, section
from fitreport.report.tables import TableBuilder
from fitreport.report.view import View

LEVELS_SHOWN = 4


@section("data", "Data")
def build(view: View) -> Iterator[Block]:
    data = view.findings.data
    dropped, is_weighted = data.rows_read - data.rows_used, view.config.data.weights or data.censored_rows
    kept = f"{count(dropped)} had to be dropped, leaving {count(data.rows_used)}" if dropped else "all were used"
    yield Paragraph.of(
        f"The file {data.file_name} holds {counted(data.rows_read, 'row')}; {kept}.",
        f"Each row counts the events in {words.quoted(data.outcome)} among the trials in {words.quoted(data.trials)}."
        if data.trials
        else f"An event is a case where {wording.event(view)}."
        if data.horizon
        else f"An event is a case where {wording.event(view)}, and a non-event one where it is "
        f"{words.listed(map(words.quoted, data.negative), 'or')}.",
        f"{'With the weights, that' if is_weighted else 'That'} gives {counted(data.events, 'event')} "
        f"and {counted(data.cases - data.events, 'non-event')}, "
        f"a prevalence of {view.numbers.percent(data.events / data.cases)}.",
        "All models are judged on the same rows." if not view.single else "",
        "If dropped rows differ from the rest, the figures may not hold for cases like them." if dropped else "",
    )
    yield Paragraph(sampling_design(view))
    if dropped:
        yield _row_table(view)
    if data.columns:
        yield _column_table(view)


def _row_table(view: View) -> Table:
    data = view.findings.data
    table = TableBuilder(view, "Rows", "Number", "Share")
    dropped = ((f"Dropped: {reason}", rows) for reason, rows in data.dropped.items() if rows)
    for name, rows in (("Read", data.rows_read), *dropped, ("Used", data.rows_used)):
        table.add(name, count(rows), view.numbers.share(rows / data.rows_read))
    return table.build(f"What became of the rows of {data.file_name}. A dropped row counts under one reason only.")


def _column_table(view: View) -> Table:
    data = view.findings.data
    table = TableBuilder(view, "Column", Column("Values", "text"), "Distinct", "Missing")
    for column in data.columns:
        table.add(column.name, _values(view, column), count(column.distinct), count(column.missing))
    return table.build(
        f"The columns that predict {data.outcome}, on the {counted(data.rows_used, 'row')} used. "
        f"Missing cells are counted among the {count(data.rows_read)} read."
    )


def _values(view: View, column: ColumnSummary) -> str:
    if column.kind == "number":
        least, lower, median, upper, most = map(trimmed, column.quantiles)
        middle = f"median {median}; quartiles {lower} and {upper}"
        return middle if view.config.bin_rows else f"{middle}; range {least} to {most}"
    cases = view.findings.data.cases
    shown = [(level, share) for level, share in column.levels[:LEVELS_SHOWN] if not privacy.hides(view, share * cases)]
    if not shown:
        return counted(column.distinct, "level")
    text = ", ".join(f"{level} ({view.numbers.percent(share)})" for level, share in shown)
    return f"{text} and {count(column.distinct - len(shown))} more" if column.distinct > len(shown) else text


def sampling_design(view: View) -> str:
    return words.joined(_weights(view), _clusters(view), _holdout(view))


def _weights(view: View) -> str:
    data, weights = view.findings.data, view.config.data.weights
    if weights is None:
        return f"Each trial counts as a case, which makes {counted(data.cases, 'case')}." if data.trials else ""
    column = words.quoted(weights.column)
    if weights.kind == "frequency":
        return f"Each row counts as the number of cases in {column}, which makes {counted(data.cases, 'case')}."
    return words.joined(
        f"Rows carry the sampling weights in {column}, rescaled to average 1, so counts of cases and events are "
        "weighted and need not be whole.",
        f"By Kish's formula they are as informative as about {fixed(data.effective_cases, 0)} equally weighted rows."
        if data.effective_cases
        else "",
    )


def _clusters(view: View) -> str:
    column = view.config.data.cluster
    if column is None:
        return ""
    resampled = ", which are resampled whole" if view.config.bootstrap.replicates else ""
    return f"The rows fall into {counted(view.findings.data.clusters, 'cluster')} by {words.quoted(column)}{resampled}."


def _holdout(view: View) -> str:
    data, held = view.findings.data, view.findings.data.holdout
    if held is None:
        return ""
    return (
        f"The holdout is {held.rule}: {counted(held.cases, 'case')} with {counted(held.events, 'event')}. Any fitting "
        f"and tuning used only the other {count(data.cases - held.cases)} cases, the training rows, with "
        f"{counted(data.events - held.events, 'event')}."
    )
