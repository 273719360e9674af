"""Columns that earlier ones determine exactly, in a matrix with missing values."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.basis import ALIASED, OrthogonalBasis

# Any k columns are related in k rows, so a relation must hold in this many more distinct rows than it has columns.
SPARE_ROWS = 1
# Few distinct rows, as of indicators, are enough where they occur in so many rows in all.
MANY_ROWS = 20


@dataclass(frozen=True)
class Relation:
    """`values[:, columns] @ slopes` is `total` in every row that has them all."""

    columns: Ints
    """Rising, so that the last is the one that the others determine."""
    slopes: Floats
    total: float


def relations(values: Floats) -> list[Relation]:
    """Finds the exact linear relations between two or more columns. NaN marks a missing value."""
    found: dict[int, Relation] = {}
    for columns in _candidates(values):
        if columns[-1] not in found and (relation := _relation(values, columns)):
            found[columns[-1]] = relation
    return list(found.values())


def deduced(values: Floats, known: list[Relation]) -> Floats:
    """Fills each missing value that a relation determines, because its row has all the relation's other columns."""
    values, missing_before = values.copy(), np.inf
    while (left := np.isnan(values).sum()) < missing_before:
        missing_before = left
        for relation in known:
            missing = np.isnan(own := values[:, relation.columns])
            rows, place = np.nonzero(missing & (missing.sum(axis=1, keepdims=True) == 1))
            rest = np.nan_to_num(own[rows]) @ relation.slopes
            values[rows, relation.columns[place]] = (relation.total - rest) / relation.slopes[place]
    return values


def _candidates(values: Floats) -> Iterator[Ints]:
    """Pairs that agree in the rows that have both; and then what the complete rows suggest, which may be few."""
    present = ~np.isnan(values)
    centred = np.where(present, values - np.nanmean(values, axis=0), 0)
    centred /= np.where((reach := np.abs(centred).max(axis=0)) > 0, reach, 1)
    marks = present.astype(float)
    count, sums = (marks.T @ marks).clip(1), centred.T @ marks
    squares, products = np.square(centred).T @ marks - sums**2 / count, centred.T @ centred - sums * sums.T / count
    yield from np.argwhere(np.triu(products**2 > (1 - ALIASED) * squares * squares.T, 1))
    if len(whole := centred[present.all(axis=1)]):
        design = np.column_stack([np.ones(len(whole)), whole])
        kept = OrthogonalBasis.of(design, np.ones(len(whole))).kept
        aliased = np.setdiff1d(np.arange(design.shape[1]), kept)
        slopes = np.linalg.lstsq(design[:, kept], design[:, aliased])[0]
        for column, own in zip(aliased, slopes.T, strict=True):
            yield np.r_[kept[(np.abs(own) > ALIASED) & (kept > 0) & (kept < column)], column] - 1


def _relation(values: Floats, columns: Ints) -> Relation | None:
    own = values[:, columns]
    own = own[~np.isnan(own).any(axis=1)]
    if len(columns) < 2 or len(own) <= len(columns) + SPARE_ROWS:
        return None
    if len(own) < len(columns) + MANY_ROWS and len(np.unique(own, axis=0)) <= len(columns) + SPARE_ROWS:
        return None
    if not np.ptp(own, axis=0).all():
        return None
    centre, reach = own.mean(axis=0), np.ptp(own, axis=0)
    scaled = (own - centre) / reach
    slopes = np.r_[np.linalg.lstsq(scaled[:, :-1], scaled[:, -1])[0], -1]
    if np.linalg.norm(scaled @ slopes) > ALIASED * np.linalg.norm(scaled[:, -1]):
        return None
    return Relation(columns, slopes / reach, float(centre @ (slopes / reach)))
