"""The rows that were read, dropped and used, and each column in a line."""

from collections.abc import Iterator
from decimal import ROUND_UP, Context
from math import isnan

from fitreport import words
from fitreport.data.cohort import ColumnSummary
from fitreport.numbers import count, counted, fixed, trimmed
from fitreport.report import privacy, wording
from fitreport.report.blocks import Block, Column, Detail, Paragraph, Section, Table, section
from fitreport.report.formatter import span
from fitreport.report.reasons import reasons
from fitreport.report.tables import TableBuilder, interval_column
from fitreport.report.topics import size
from fitreport.report.topics.baseline import answer
from fitreport.report.view import View

LEVELS_SHOWN, MOST_COLUMNS = 4, 60


def build(view: View) -> Section:
    data, terms = view.findings.data, view.terms
    allowing = data.outcome_type.words.allowing or ("With the weights" if view.config.data.weights else "")
    that = f"{allowing}, that" if allowing else "That"
    outcome = words.joined(
        _definition(view),
        f"{that} gives {counted(data.events, terms.event)} and {counted(data.cases - data.events, terms.non_event)}, "
        f"a prevalence of {view.numbers.percent(data.events / data.cases)}.",
    )
    return described(view, outcome, {"events": f"{terms.event}s", "non-events": f"{terms.non_event}s"})


@section("data", "Data")
def described(view: View, outcome: str, parts: dict[str, str] | None) -> Iterator[Block | None]:
    """`outcome` defines and counts it. `parts` has a title for each of the columns' parts to tabulate, if any."""
    data = view.findings.data
    dropped = data.rows_read - data.rows_used
    kept = f"{count(dropped)} had to be dropped, leaving {count(data.rows_used)}" if dropped else "all were used"
    yield Paragraph.of(
        f"{words.capital(view.source) if view.config.data.sql else f'The file {view.source}'} holds "
        f"{counted(data.rows_read, 'row')}; {kept}.",
        outcome,
        "All models are judged on the same rows." if not view.single else "",
        "If dropped rows differ from the rest, the figures may not hold for cases like them." if dropped else "",
    )
    yield Paragraph(reasons(view, "data"), "Can these rows be trusted?")
    yield Paragraph(sampling_design(view))
    yield size.standing(view)
    if dropped:
        yield _row_table(view)
    if data.columns and parts is not None:
        what = f"The predictors{' by outcome' if parts else ''}, on the {counted(data.rows_used, 'row')} used."
        yield _by_part(view, {"": "All"} | parts, what)
    if data.columns and parts is not None and data.holdout:
        yield _by_part(view, {"training": "training", "held-out": "held out"}, "The two samples side by side.")
    if view.findings.holdout_shifts:
        yield Paragraph(reasons(view, "drift"), "Are the held-out rows like the training rows?")
        yield Detail(_holdout_shifts(view))
    yield _beside_baseline(view)


def _holdout_shifts(view: View) -> Table:
    found = sorted(view.findings.holdout_shifts, key=lambda shift: (shift.kind != "score", -shift.psi))
    table = TableBuilder(view, "Distribution", "PSI", interval_column(view), "Chance: limit")
    for shift in found[:MOST_COLUMNS]:
        interval = span(lambda end: fixed(end, 3), shift.lower, shift.upper)
        table.add(answer.label(view, shift), fixed(shift.psi, 3), interval, fixed(shift.chance_limit, 3))
    return table.build(
        "The population stability index (PSI) of the held-out rows against the training rows, and the limit that "
        f"chance alone keeps it under {view.level} of the time.",
        f"The {MOST_COLUMNS} largest are shown." if found[MOST_COLUMNS:] else "",
    )


def _definition(view: View) -> str:
    data, terms = view.findings.data, view.terms
    if data.trials:
        events, trials = words.quoted(data.outcome), words.quoted(data.trials)
        return f"Each row counts the events in {events} among the trials in {trials}."
    return data.outcome_type.definition(
        f"{words.capital(words.one(terms.event))} is where {wording.event(view)}",
        f"{words.one(terms.non_event)} where it is {words.listed(map(words.quoted, data.negative), 'or')}",
    )


def _row_table(view: View) -> Table:
    data = view.findings.data
    table = TableBuilder(view, "Rows", "Number", "Share")
    dropped = ((f"Dropped: {reason}", rows) for reason, rows in data.dropped.items() if rows)
    for name, rows in (("Read", data.rows_read), *dropped, ("Used", data.rows_used)):
        table.add(name, count(rows), view.numbers.percent(rows / data.rows_read))
    return table.build(f"What became of the rows of {view.source}. A dropped row counts under one reason only.")


def _by_part(view: View, parts: dict[str, str], what: str) -> Table:
    """A number has its median and quartiles, and a category the shares of its commonest levels."""
    data, has_missing = view.findings.data, "" in parts
    has_range = has_missing and not view.config.bin_rows and any(each.kind == "number" for each in data.columns)
    titles: list[Column | str] = [Column(words.capital(title), "interval") for title in parts.values()]
    if has_range:
        titles.append(Column("Range", "interval"))
    if has_missing:
        titles.append("Missing")
    table = TableBuilder(view, "Predictor", *titles)
    for column in data.columns[:MOST_COLUMNS]:
        each = [column.parts.get(part) if part else column for part in parts]
        last = [count(column.missing)] if has_missing else []
        if has_range:
            last.insert(0, " to ".join(map(trimmed, column.quantiles[::4])))
        if column.kind == "number":
            table.add(column.name, *(_quartiles(own) if own else "" for own in each), *last)
        for place, level in enumerate(_levels(view, column)):
            shares = (view.numbers.percent(dict(own.levels)[level]) if own else "" for own in each)
            table.add(f"{column.name}: {level}", *shares, *([""] * len(last) if place else last))
        if column.kind == "category" and not _levels(view, column):
            table.add(f"{column.name}: {counted(column.distinct, 'level')}", *[""] * len(parts), *last)
    return table.build(
        what,
        f"Medians with quartiles, and the shares of up to {LEVELS_SHOWN} levels.",
        f"Missing cells are counted among the {count(data.rows_read)} read." if has_missing else "",
        f"Of {len(data.columns):,} columns, the first {MOST_COLUMNS} are shown." if data.columns[MOST_COLUMNS:] else "",
    )


def _quartiles(column: ColumnSummary) -> str:
    _, lower, median, upper, _ = map(trimmed, column.quantiles)
    return f"{median} ({lower} to {upper})"


def _levels(view: View, column: ColumnSummary) -> list[str]:
    cases = view.findings.data.cases
    return [level for level, share in column.levels[:LEVELS_SHOWN] if not privacy.hides(view, share * cases)]


def _beside_baseline(view: View) -> Table | None:
    shifts = {each.name: each for each in (view.baseline.shifts if view.baseline else ()) if each.kind == "predictor"}
    rows: list[tuple[str, ...]] = []
    for column in (each for each in view.findings.data.columns[:MOST_COLUMNS] if each.name in shifts):
        shift, own = shifts[column.name], column.parts.get("held-out", column)
        before = dict(zip(shift.bins, shift.before, strict=True))
        if column.kind == "number" and not isnan(shift.median_before):
            rows.append((column.name, trimmed(shift.median_before), trimmed(own.quantiles[2])))
        for level in (level for level in _levels(view, column) if level in before):
            rows.append(
                (f"{column.name}: {level}", *map(view.numbers.percent, (before[level], dict(own.levels)[level])))
            )
    table = TableBuilder(view, "Predictor", Column("Baseline", "interval"), Column("Now", "interval"))
    for row in rows:
        table.add(*row)
    return table.build("The baseline's rows beside those judged here: medians, and levels' shares.") if rows else None


def sampling_design(view: View) -> str:
    return words.joined(_weights(view), _clusters(view), _holdout(view), _bins(view))


def _bins(view: View) -> str:
    if (binning := view.findings.data.binning) is None:
        return ""
    lead = f"The rows were counted in {counted(binning.bins, 'bin')} of the score"
    apart = "The inputs were counted each on its own, so the search for lack of fit does not look along them."
    if not binning.fullest:
        return words.joined(f"{lead}, each of a single value.", apart if binning.apart else "")
    in_groups = f", and by at most {_rounded_up(binning.group_auc_bound)} in any subgroup or period"
    return words.joined(
        f"{lead}, and each was given its bin’s mean. Counts at the chosen threshold are exact.",
        f"The bins change the AUC by at most {_rounded_up(binning.auc_bound)}"
        f"{in_groups if binning.group_auc_bound else ''}.",
        f"They move a score by at most {_rounded_up(binning.mean_width)} on average, and a quantile or a point of a "
        f"curve by at most a share of {_rounded_up(binning.fullest)} of the cases.",
        apart if binning.apart else "",
    )


def _rounded_up(bound: float) -> str:
    """To one significant digit."""
    return f"{Context(prec=1, rounding=ROUND_UP).create_decimal(repr(bound)):f}"


def _weights(view: View) -> str:
    data, weights = view.findings.data, view.config.data.weights
    if weights is None:
        return f"Each trial counts as a case, which makes {counted(data.cases, 'case')}." if data.trials else ""
    column = words.quoted(weights.column)
    if weights.kind == "frequency":
        return f"Each row counts as the number of cases in {column}, which makes {counted(data.cases, 'case')}."
    return words.joined(
        f"Rows carry the sampling weights in {column}, rescaled to average 1, so counts are weighted and need not be "
        "whole.",
        f"By Kish's formula they are as informative as about {fixed(data.effective_cases, 0)} equally weighted rows."
        if data.effective_cases
        else "",
    )


def _clusters(view: View) -> str:
    data = view.findings.data
    if not data.clusters:
        return ""
    clusters, column = counted(data.clusters, "cluster"), words.quoted(data.cluster_column)
    resampled = ", which are resampled whole" if view.config.bootstrap.replicates else ""
    if data.found_clusters is None:
        return f"The rows fall into {clusters} by {column}{resampled}."
    why = {
        "identifier": f"Rows with the same {column} are alike, so they make",
        "copies": "Rows that agree in every predictor share their outcome far more often than similar rows do. They "
        "are taken for copies, and make",
        "counts": "The counts vary more than binomial ones would, so the rows make",
    }
    return f"{why[data.found_clusters.kind]} {clusters}{resampled}. With `data.cluster: false` they would not."


def _holdout(view: View) -> str:
    data, held = view.findings.data, view.findings.data.holdout
    if held is None:
        return ""
    return (
        f"The holdout is {held.rule}: {counted(held.cases, 'case')}{wording.with_events(view, held.events)}. "
        f"Any fitting and tuning used only the other {count(data.cases - held.cases)} cases, the training rows"
        f"{wording.with_events(view, data.events - held.events, ', with ')}."
    )
