"""One page, one table and the terminal's lines, with a row for each model. All three keep the order given."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from math import isnan, nan
from pathlib import PurePosixPath
from urllib.parse import quote

from fitreport import words
from fitreport.estimates import Estimate
from fitreport.evaluation.since_baseline import Change
from fitreport.monitoring.portfolio import Standing
from fitreport.numbers import counted
from fitreport.report.blocks import Cell, Column, Panel, Paragraph, Section, Table
from fitreport.report.drawing.canvas import BLUE
from fitreport.report.formatter import Formatter
from fitreport.report.portfolio_reasons import reason
from fitreport.report.renderers import csv_tables
from fitreport.report.renderers.html import lone_page
from fitreport.report.topics.checks.answer import verdict_cell

FIGURES = ("auc", "auc_change", "auc_change_since_first", "observed_expected", "psi")
HEADER = (
    *("history", "model", "as_of", "age_days", "outcomes_as_of", "verdict"),
    *(name + end for name in FIGURES for end in ("", "_lower", "_upper")),
    *("failed_questions", "reason", "owner", "overdue", "due", "report", "title", "config", "outcome"),
    *("open_findings", "overdue_findings", "decision", "decided", "review_due", "unanswered"),
)
NUMBERS = Formatter(2)
OVER_THE_CHECKS = ("overdue", "rejected", "faults")
LEAST_SPAN = 0.1
"""Of a trend's upright scale, so that noise looks flat."""


@dataclass(frozen=True)
class Row:
    standing: Standing
    source: str
    """Its history, and what else it takes to tell it from another model of its name."""
    report: str
    """The path of its report from the portfolio's folder, if it was found."""


def rows_of(found: Sequence[tuple[Standing, str]]) -> list[Row]:
    """`found` are the models with their reports' paths."""

    def marks(each: Standing) -> tuple[str, ...]:
        filing, summary = each.filing, each.latest.summary
        outcome = f"{summary.outcome} {summary.horizon}".strip()
        return filing.title, PurePosixPath(filing.config).name, outcome, filing.config, each.latest.name

    rows = []
    for each, report in found:
        namesakes = [marks(other) for other, _ in found if (other.history, other.model) == (each.history, each.model)]
        telling = (mark for place, mark in enumerate(marks(each)) if [one[place] for one in namesakes].count(mark) == 1)
        mark = next(filter(None, telling), "") if namesakes[1:] else ""
        rows.append(Row(each, ", ".join(filter(None, (each.history, mark))), report))
    return rows


def table(rows: Sequence[Row], today: date) -> str:
    def three(row: Estimate | Change | None) -> tuple[float, ...]:
        middle = row.change if isinstance(row, Change) else row.estimate if row else nan
        return (middle, row.lower, row.upper) if row else (nan,) * 3

    def cells(each: Standing, report: str) -> tuple[str | float, ...]:
        figures = each.auc, each.since_previous, each.since_first, each.observed_expected, each.psi
        return (
            *(each.history, each.model, each.as_of, _age(each, today), each.outcomes_as_of, each.verdict),
            *(value for figure in figures for value in three(figure)),
            *(" ".join(each.failed_questions), reason(each), each.filing.owner, str(each.is_overdue).lower()),
            *(each.rhythm.due.isoformat() if each.rhythm else "", report),
            *(each.filing.title, PurePosixPath(each.filing.config).name, each.latest.summary.outcome),
            *(len(each.audit.open_findings), len(each.overdue_findings)),
            *((decision.ruling, decision.date) if (decision := each.audit.decision) else ("", "")),
            *(each.review_due, " ".join((*each.unanswered.questions, *each.unanswered.checks))),
        )

    return csv_tables.to_csv(HEADER, (cells(row.standing, row.report) for row in rows))


def headline(rows: Sequence[Row]) -> str:
    """Counts each state that there is, and claims nothing of a model that was not checked."""
    every = [row.standing for row in rows]
    verdicts = [each.verdict for each in every]
    remarks = {
        "The next batch is overdue for {}.": sum(each.is_batch_overdue for each in every),
        "The review is overdue for {}.": sum(each.is_review_overdue for each in every),
        "A finding is overdue for {}.": sum(bool(each.overdue_findings) for each in every),
        "The scorecard has faults for {}.": sum(bool(each.failed_questions) for each in every),
        "The approval of {} leaves a failure unanswered.": sum(bool(each.unanswered) for each in every),
        "The decision on {} is a rejection.": sum(each.is_rejected for each in every),
    }
    states = {"fail": "failed", "": "had no checks", "inconclusive": "had inconclusive checks", "pass": "passed"}
    counts = [f"{verdicts.count(verdict)} {state}" for verdict, state in states.items() if verdict in verdicts]
    return words.joined(
        f"Of {counted(len(rows), 'model')}, {words.listed(counts)}.",
        *(remark.format(number) for remark, number in remarks.items() if number),
    )


def lines(rows: Sequence[Row]) -> list[str]:
    """The headline, and a line for each model that has not simply passed."""
    found = [headline(rows)]
    for row in rows:
        if (each := row.standing).is_remarkable:
            owner = f" Owner: {words.sentence(each.filing.owner)}" if each.filing.owner else ""
            line = f"{each.model} [{row.source}]: {reason(each)}{owner}"
            found.append(f"  {each.state.upper():<12} {' '.join(line.split())}")
    return found


def page(rows: Sequence[Row], today: date) -> str:
    actions = Table(
        "Where each model stands, with those that need action first. The verdict covers the latest batch and the "
        "latest with outcomes. Intervals are in brackets.",
        (
            Column("Model", "name"),
            Column("Verdict", "text"),
            Column("Reason", "text"),
            Column("Last batch", "stacked"),
            Column("Report", "text"),
        ),
        tuple(_action(row, today) for row in rows),
    )
    titles = ("AUC", "Change since first", "Observed over expected", "PSI")
    measures = Table(
        "Each model's latest figures with their intervals; a clear change is in bold. The PSI is of the latest "
        "batch's scores against the baseline. The other figures are of the latest batch with outcomes.",
        (Column("Model", "name"), *(Column(title, "stacked") for title in titles), Column("AUC by batch", "text")),
        tuple(_measures(row, str(place)) for place, row in enumerate(rows)),
    )
    style = "alarm" if any(row.standing.state in ("fail", *OVER_THE_CHECKS) for row in rows) else "verdict"
    blocks = Paragraph(headline(rows), style=style), actions, measures  # type: ignore[arg-type]
    figures = {str(place): _sparkline(row.standing.trend) for place, row in enumerate(rows) if row.standing.trend}
    return lone_page(
        "Model portfolio", counted(len(rows), "model"), Section("summary", "Standing", blocks), figures, today
    )


def _action(row: Row, today: date) -> tuple[Cell, ...]:
    each = row.standing
    verdict = verdict_cell(each.verdict) if each.verdict else Cell("No checks")  # type: ignore[arg-type]
    notes, age = [], _age(each, today)
    if each.state in OVER_THE_CHECKS:
        verdict, notes = Cell(f"!\u00a0{each.state.capitalize()}", tone="fail"), [f"checks: {each.verdict or 'none'}"]
    elif each.is_overdue:
        notes.append("and overdue")
    if each.is_rejected and each.needs_action:
        notes.append("rejected")
    # Beside the verdict, this would take the room of the reason.
    outcomes = f"Outcomes to {each.outcomes_as_of}." if each.outcomes_as_of else "No outcomes yet."
    outcomes = "" if each.outcomes_as_of == each.as_of else outcomes
    return (
        Cell(each.model, row.source),
        Cell(verdict.text, ", ".join(notes), tone=verdict.tone),
        Cell(reason(each), words.joined(outcomes, each.filing.owner and f"Owner: {each.filing.owner}")),
        Cell(each.as_of, "" if isnan(age) else f"{counted(abs(age), 'day')} {'ago' if age >= 0 else 'ahead'}"),
        Cell("Open", file=quote(row.report, errors="surrogateescape")) if row.report else Cell("", "not found"),
    )


def _measures(row: Row, key: str) -> tuple[Cell, ...]:
    def stacked(figure: Estimate) -> Cell:
        return Cell("") if isnan(figure.estimate) else Cell(NUMBERS.estimate(figure), NUMBERS.interval(figure))

    each, since_first = row.standing, Cell("")
    if moved := each.since_first:
        texts = NUMBERS.change("auc", moved.change, moved.lower, moved.upper)
        since_first = Cell(*texts, strong=moved.direction in ("higher", "lower"))
    trend = Panel(key, f"The AUC in {counted(len(each.trend), 'run')}.") if each.trend else None
    figures = stacked(each.auc), since_first, stacked(each.observed_expected), stacked(each.psi)
    return Cell(each.model, row.source), *figures, Cell("", panel=trend)


def _age(each: Standing, today: date) -> float:
    with suppress(ValueError):
        return (today - date.fromisoformat(each.as_of)).days
    return nan


def _sparkline(values: Sequence[float]) -> str:
    middle, span = (max(values) + min(values)) / 2, max(max(values) - min(values), LEAST_SPAN)
    points = [
        (57 - 54 * (len(values) - 1 - place) / max(len(values) - 1, 1), 11 - 16 * (value - middle) / span)
        for place, value in enumerate(values)
    ]
    line = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 22"><polyline points="{line}" fill="none" '
        f'stroke="{BLUE}" stroke-width="1.3"/><circle cx="57" cy="{points[-1][1]:.1f}" r="2" fill="{BLUE}"/></svg>'
    )
