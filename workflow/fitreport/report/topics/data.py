"""The rows that were read, dropped and used, and each column in a line."""

from collections.abc import Iterator
from decimal import ROUND_UP, Context

from fitreport import words
from fitreport.data.cohort import HELD_OUT, TRAINING
from fitreport.numbers import count, counted, fixed
from fitreport.report import privacy, wording
from fitreport.report.blocks import Block, Paragraph, Table, section
from fitreport.report.tables import TableBuilder
from fitreport.report.topics import first_table, size
from fitreport.report.topics.baseline.drift import psi_table
from fitreport.report.topics.first_table import MOST_COLUMNS
from fitreport.report.topics.folding import folded, is_paper, passed
from fitreport.report.view import View
from fitreport.report.wording import reasons

MOST_CLASSES = 4
"""With more, the table of the predictors has no room for each."""


@section("data", "Data")
def build(view: View) -> Iterator[Block | None]:
    data, (outcome, parts) = view.findings.data, _events(view) if view.has_events else _classes(view)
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
    if dropped or data.holdout or data.parts.keys() & first_table.ENDINGS:
        yield folded(_flow(view), passed(view, "data") and not is_paper(view))
    has_predictors = view.has_events or not all(each.scores or each.predicted for each in view.config.models.values())
    if data.columns and has_predictors:
        yield folded(first_table.by_outcome(view, parts), (data.holdout or view.baseline) and not is_paper(view))
        yield first_table.by_sample(view) if data.holdout else None
    if view.findings.holdout_shifts:
        yield Paragraph(reasons(view, "drift"), "Are the held-out rows like the training rows?")
        is_steady = all(each.drift.verdict != "fail" for each in view.findings.verdicts.values())
        yield folded(_holdout_shifts(view), is_steady)
    yield first_table.beside_baseline(view)


def _events(view: View) -> tuple[str, dict[str, str]]:
    """Defines and counts the outcome, and gives a title for each of the columns' parts to tabulate."""
    data, terms = view.findings.data, view.terms
    allowing = data.outcome_type.words.allowing or ("With the weights" if view.config.data.weights else "")
    that = f"{allowing}, that" if allowing else "That"
    outcome = words.joined(
        _definition(view),
        f"{that} gives {counted(data.events, terms.event)} and {counted(data.cases - data.events, terms.non_event)}, "
        f"a prevalence of {view.numbers.percent(data.events / data.cases)}.",
    )
    return outcome, {"events": f"{terms.event}s", "non-events": f"{terms.non_event}s"}


def _classes(view: View) -> tuple[str, dict[str, str]]:
    data, percent = view.findings.data, view.numbers.percent
    sizes = (f"{words.quoted(name)} {count(n)} ({percent(n / data.cases)})" for name, n in data.class_cases.items())
    shown = (name for name, n in data.class_cases.items() if not privacy.hides(view, n))
    parts = {f"class {name}": words.quoted(name) for name in shown} if len(data.class_cases) <= MOST_CLASSES else {}
    return f"By {words.quoted(data.outcome)}, the {view.terms.case}s are {words.listed(sizes)}.", parts


def _holdout_shifts(view: View) -> Table:
    found = sorted(view.findings.holdout_shifts, key=lambda shift: (shift.kind != "score", -shift.psi))
    cut = f"The {MOST_COLUMNS} largest are shown." if found[MOST_COLUMNS:] else ""
    return psi_table(view, found[:MOST_COLUMNS], "of held-out against training rows", cut, names_bins=False)


def _definition(view: View) -> str:
    data, terms = view.findings.data, view.terms
    if data.trials:
        events, trials = words.quoted(data.outcome), words.quoted(data.trials)
        return f"Each row counts the events in {events} among the trials in {trials}."
    return data.outcome_type.definition(
        f"{words.capital(words.one(terms.event))} is where {wording.event(view)}",
        f"{words.one(terms.non_event)} where it is {words.listed(map(words.quoted, data.negative), 'or')}",
    )


def _flow(view: View) -> Table:
    data, weights = view.findings.data, view.config.data.weights
    table, percent = TableBuilder(view, "Rows", "Number", "Share"), view.numbers.percent
    dropped = ((f"Dropped: {reason}", rows) for reason, rows in data.dropped.items() if rows)
    for name, number in (("Read", data.rows_read), *dropped, ("Used", data.rows_used)):
        table.add(name, count(number), percent(number / data.rows_read))
    are_counts = bool(data.trials or (weights and weights.kind == "frequency"))
    whole = data.cases if are_counts else data.rows_used
    if are_counts:
        table.add("Cases that they stand for", count(whole), "")
    titles = {TRAINING: "for development", HELD_OUT: "for validation"}
    if data.parts.keys() & first_table.ENDINGS:
        titles |= {
            "events": f"{view.terms.event} seen",
            "non-events": f"no {view.terms.event} by the horizon",
        } | first_table.ENDINGS
    for part in (part for part in titles if part in data.parts):
        rows = data.parts[part].individuals
        table.add(f"Of those, {titles[part]}", count(rows), percent(rows / whole))
    return table.build(f"What became of the rows of {view.source}. A dropped row counts under one reason only.")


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
    column = words.quoted(view.label(weights.column))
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
