"""One page, and one table, with a row for each model's history."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from math import isnan, nan

from fitreport import words
from fitreport.estimates import Estimate
from fitreport.evaluation.since_baseline import Change
from fitreport.monitoring.portfolio import Standing
from fitreport.numbers import counted
from fitreport.report.blocks import Cell, Column, Panel, Paragraph, Section, Table
from fitreport.report.drawing.canvas import BLUE
from fitreport.report.formatter import Formatter
from fitreport.report.renderers import csv_tables
from fitreport.report.renderers.html import lone_page
from fitreport.report.topics.checks.answer import SIGNS, verdict_cell

FIGURES = ("auc", "auc_change", "auc_change_since_first", "observed_expected", "psi")
HEADER = (
    *("history", "model", "as_of", "age_days", "outcomes_as_of", "verdict"),
    *(name + end for name in FIGURES for end in ("", "_lower", "_upper")),
    "failed_questions",
)
NUMBERS = Formatter(2)
LEAST_SPAN = 0.1
"""Of a trend's upright scale, so that noise looks flat."""


def table(found: Sequence[Standing], today: date) -> str:
    def three(row: Estimate | Change | None) -> tuple[float, ...]:
        middle = row.change if isinstance(row, Change) else row.estimate if row else nan
        return (middle, row.lower, row.upper) if row else (nan,) * 3

    rows = []
    for each in found:
        figures = each.auc, each.since_previous, each.since_first, each.observed_expected, each.psi
        names = each.history, each.model, each.as_of, _age(each, today), each.outcomes_as_of, each.verdict
        rows.append(
            (*names, *(value for figure in figures for value in three(figure)), " ".join(each.failed_questions))
        )
    return csv_tables.to_csv(HEADER, rows)


def headline(found: Sequence[Standing]) -> str:
    failed = [words.quoted(each.model) for each in found if each.verdict == "fail"]
    unsettled = sum(each.verdict not in ("pass", "fail") for each in found)
    which = f"{len(failed)} failed: {words.few(failed)}" if failed else "none failed"
    return words.joined(
        f"Of {counted(len(found), 'model')}, {which}.",
        f"For {unsettled}, the checks are inconclusive or there are none." if unsettled else "",
    )


def page(found: Sequence[Standing], today: date) -> str:
    found = sorted(found, key=lambda each: [*SIGNS, ""].index(each.verdict or ""))
    titles = ("AUC", "Change since first", "Observed over expected", "PSI")
    columns = (
        Column("Model", "name"),
        Column("Verdict", "text"),
        *(Column(title, "stacked") for title in titles),
        Column("AUC by batch", "text"),
        Column("Last batch", "stacked"),
    )
    caption = (
        "Each model's latest figures with their intervals, worst first; a clear change is in bold. The PSI is of the "
        "latest batch's scores against the baseline. The other figures are of the latest batch with outcomes, and the "
        "verdict covers both."
    )
    rows = tuple(_row(each, str(place), today) for place, each in enumerate(found))
    has_failed = any(each.verdict == "fail" for each in found)
    blocks = Paragraph(headline(found), style="alarm" if has_failed else "verdict"), Table(caption, columns, rows)
    figures = {str(place): _sparkline(each.trend) for place, each in enumerate(found) if each.trend}
    return lone_page(
        "Model portfolio", counted(len(found), "model"), Section("summary", "Standing", blocks), figures, today
    )


def _row(each: Standing, key: str, today: date) -> tuple[Cell, ...]:
    def stacked(row: Estimate) -> Cell:
        return Cell("") if isnan(row.estimate) else Cell(NUMBERS.estimate(row), NUMBERS.interval(row))

    moved, age = each.since_first, _age(each, today)
    verdict = verdict_cell(each.verdict) if each.verdict else Cell("No checks")  # type: ignore[arg-type]
    notes = []
    if each.outcomes_as_of != each.as_of:
        notes.append(f"outcomes to {each.outcomes_as_of}" if each.outcomes_as_of else "no outcomes yet")
    if each.failed_questions:
        notes.append(f"faults in {words.listed(name.replace('_', ' ') for name in each.failed_questions)}")
    trend = Panel(key, f"The AUC in {counted(len(each.trend), 'run')}.") if each.trend else None
    return (
        Cell(each.model, each.history),
        Cell(verdict.text, "; ".join(notes), tone=verdict.tone),
        stacked(each.auc),
        Cell(
            *NUMBERS.change("auc", moved.change, moved.lower, moved.upper),
            strong=moved.direction in ("higher", "lower"),
        )
        if moved
        else Cell(""),
        stacked(each.observed_expected),
        stacked(each.psi),
        Cell("", panel=trend),
        Cell(each.as_of, "" if isnan(age) else f"{counted(abs(age), 'day')} {'ago' if age >= 0 else 'ahead'}"),
    )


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
