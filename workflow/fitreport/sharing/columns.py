"""Leaves the small counts out of a column's summary."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from math import nan

from fitreport.data.cohort import BASELINE, HELD_OUT, TRAINING, ColumnSummary, Size
from fitreport.estimates import is_small

SMALL, COVERING = Size(nan, 0), Size(nan, nan)
"""In place of a count under the limit, and of one that would give such a count away."""
Place = tuple[str, str | None]
"""A part and a level. The whole is the part with no name, and None stands for the missing values."""


def column_without(
    column: ColumnSummary, levels: Collection[str], parts: Collection[str], against_subtraction: bool
) -> ColumnSummary:
    """`levels` and `parts` go altogether."""
    every = {"": column} | {name: part for name, part in column.parts.items() if name not in parts}
    cells: dict[Place, Size] = {}
    for name, part in every.items():
        cells |= {(name, level): size for level, size in part.sizes.items() if level not in levels}
        cells |= {(name, None): part.absent} if part.absent.individuals else {}
    hidden = {place: SMALL for place, size in cells.items() if is_small(size.individuals)}
    while against_subtraction and (place := next(_covering(cells, hidden), None)):
        hidden[place] = COVERING
    shown = cells | hidden

    def without(name: str) -> ColumnSummary:
        part = every[name]
        sizes = {level: shown[name, level] for level in part.sizes if level not in levels}
        part = replace(part, sizes=sizes, absent=shown.get((name, None), part.absent))
        samples = {"": (TRAINING, HELD_OUT), BASELINE: (BASELINE, HELD_OUT if HELD_OUT in every else "")}.get(name, ())
        is_few = any(is_small(every[each].present.individuals) for each in (name, *samples) if each in every)
        is_cut = any(each in samples and level is not None for each, level in hidden)
        if is_few or (against_subtraction and is_cut):
            part = replace(part, difference=nan)
        # The mean of zeros and ones is a count.
        if is_small(part.present.individuals) or any((name, level) in hidden for level in sizes):
            part = replace(part, quantiles=(), mean=nan, deviation=nan)
        return part

    return replace(without(""), parts={name: without(name) for name in every if name})


def _covering(cells: dict[Place, Size], hidden: Collection[Place]) -> Iterator[Place]:
    """The smallest other cell of each sum that has just one hidden."""
    sums: dict[tuple[str, str | None], list[Place]] = {}
    for name, level in cells:
        sums.setdefault(("part", name), []).append((name, level))
        if name and name != BASELINE:
            sums.setdefault(("samples" if name in (TRAINING, HELD_OUT) else "outcomes", level), []).append(
                (name, level)
            )
    for places in sums.values():
        if len(others := [place for place in places if place not in hidden]) == len(places) - 1 and others:
            yield min(others, key=lambda place: cells[place].individuals)
