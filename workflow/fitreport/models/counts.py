"""Rows that count several cases, written out for the recipes that must meet the cases one at a time."""

from dataclasses import replace

import numpy as np

from fitreport.stats.arrays import Bools, Ints
from fitreport.stats.cases import Cases


def written_out(cases: Cases, most: float, among: Bools | bool = True) -> tuple[Ints, Cases]:
    """Each new row's place among the old, and the new rows. Only the rows `among` are written out.

    Where they count more than `most` cases, they are cut into about that many rows, of several cases each.
    """
    if cases.weighting != "frequency":
        return np.arange(len(cases)), cases
    per_row = max(cases.weight.sum(where=among) / most, 1)
    pieces = np.where(among, np.ceil(cases.weight / per_row), 1).astype(int)
    places = np.repeat(np.arange(len(cases)), pieces)
    return places, replace(cases.take(places), weight=(cases.weight / pieces)[places])
