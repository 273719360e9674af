"""Plots of single rows, turned into plots of bins: for large data, and for reports that must show no individual."""

import re
from dataclasses import replace

import numpy as np

from fitreport.analysis.records.findings import Findings
from fitreport.analysis.records.grades import GradeTests
from fitreport.analysis.records.models import Diagnostics, FittedCurve
from fitreport.analysis.records.summary import RunSummary
from fitreport.stats.arrays import Floats

GRID = 24
MOST_BINS = 40
CASES_PER_BIN = 10
# The figures of a smaller group could point to a person.
FEWEST_SHOWN = 5


def marks_by_value(x: Floats, outcome: Floats, weight: Floats, binned: bool) -> tuple[Floats, Floats, Floats]:
    """The position, outcome and number of cases of each mark."""
    if binned:
        # Edges may coincide, where the values differ only in their last digits. Halves cannot overflow.
        halves = np.linspace(x.min() / 2, x.max() / 2, int(np.clip(weight.sum() // CASES_PER_BIN, 2, MOST_BINS)) + 1)
        x = (halves[:-1] + halves[1:])[np.searchsorted(halves[1:-1], x / 2, "right")]
    values, position = np.unique(x, return_inverse=True)
    counts = np.bincount(2 * position + outcome.astype(int), weight)
    marks = np.flatnonzero(counts)
    return values[marks // 2], marks % 2 * 1.0, counts[marks]


def in_cells(diagnostics: Diagnostics) -> Diagnostics:
    """One mark for each occupied cell of a grid over leverage and residual, at the cell's middle."""
    places = np.stack([diagnostics.leverage, diagnostics.residual])
    low, step = places.min(axis=1, keepdims=True), np.ptp(places, axis=1, keepdims=True) / GRID
    column, row = np.minimum((places - low) / np.where(step > 0, step, 1), GRID - 1).astype(int)
    cell = column * GRID + row
    largest = np.zeros(GRID * GRID)
    np.maximum.at(largest, cell, diagnostics.cooks_distance)
    counts = np.bincount(cell, diagnostics.marks_cases, GRID * GRID)
    occupied = np.flatnonzero(counts)
    leverage, residual = low + step * (np.stack(np.divmod(occupied, GRID)) + 0.5)
    return replace(
        diagnostics,
        leverage=leverage,
        residual=residual,
        cooks_distance=largest[occupied],
        marks_cases=counts[occupied],
        binned=True,
    )


def all_binned(findings: Findings) -> Findings:
    models = []
    for model in findings.models:
        curve, diagnostics = model.summary.curve, model.summary.diagnostics
        summary = replace(
            model.summary,
            curve=_in_bins(curve) if curve and not curve.binned else curve,
            diagnostics=in_cells(diagnostics) if diagnostics and not diagnostics.binned else diagnostics,
        )
        models.append(replace(model, summary=summary, grades=model.grades and _without_small_grades(model.grades)))
    small = _small_groups(findings)
    estimates = tuple(
        replace(row, note=re.sub(r", in row \d+[^;]*", "", row.note)) if "in row" in row.note else row
        for row in findings.estimates
        if (row.group, row.basis == "holdout") not in small
    )
    return replace(findings, models=tuple(models), estimates=estimates)


def without_small_groups(summary: RunSummary, findings: Findings) -> RunSummary:
    small = _small_groups(findings)
    models = {
        name: tuple(each for each in figures if (each.group, each.basis == "holdout") not in small)
        for name, figures in summary.models.items()
    }
    return replace(summary, models=models)


def _small_groups(findings: Findings) -> set[tuple[str, bool]]:
    return {(group.name, group.held_out) for group in findings.groups if round(group.cases, 6) < FEWEST_SHOWN}


def _without_small_grades(found: GradeTests) -> GradeTests:
    """An empty band stays. An empty grade of a column goes, as its label may be that of a single training row."""
    kept = (
        each for each in found.grades if round(each.individuals, 6) >= FEWEST_SHOWN or not (each.cases or found.column)
    )
    return replace(found, grades=tuple(kept))


def _in_bins(curve: FittedCurve) -> FittedCurve:
    x, outcome, cases = marks_by_value(curve.marks_x, curve.marks_outcome, curve.marks_cases, binned=True)
    return replace(curve, marks_x=x, marks_outcome=outcome, marks_cases=cases, binned=True)
