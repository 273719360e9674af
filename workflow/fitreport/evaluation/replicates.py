"""What the bootstrap keeps of each resample. Every array has the replicate as its last axis."""

from dataclasses import dataclass, is_dataclass
from typing import Any, TypeVar

import numpy as np

from fitreport.models.summary import Trouble
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.sufficient import SufficientStatistics

Batch = TypeVar("Batch")


@dataclass(frozen=True)
class Fixed:
    """The reported scores and thresholds, on resampled rows."""

    statistics: SufficientStatistics
    curves: Floats
    """The ROC and precision-recall curves."""
    gains: Floats
    groups: dict[str, SufficientStatistics]


@dataclass(frozen=True)
class Repeated:
    """The whole procedure done again on a resample: the fit, if there was one, and each rule's pick of a threshold."""

    resample: SufficientStatistics
    original: SufficientStatistics
    out_of_bag: SufficientStatistics
    fixed_out_of_bag: SufficientStatistics
    """The reported scores and thresholds on the rows left out, which show that sample's own luck."""
    cuts: Floats
    """The cut that each resample picked, by point."""
    kept: Floats
    """As in `models.refits.Refits`."""
    trouble: Ints
    terms_kept: Floats


@dataclass(frozen=True)
class Replicates:
    fixed: tuple[Fixed, ...]
    """One for each sample, in the order of `samples_of`."""
    repeated: Repeated

    def usable(self) -> "Replicates":
        """Puts NaN for each resample of one class and each failed refit. Positions stay, so that models pair up."""
        failed = (self.repeated.trouble & Trouble.FAILED) > 0
        fixed = tuple(_blank(part, _has_one_class(part.statistics)) for part in self.fixed)
        return Replicates(fixed, _blank(self.repeated, failed | _has_one_class(self.fixed[0].statistics)))


def _has_one_class(statistics: SufficientStatistics) -> Any:
    return (statistics.events == 0) | (statistics.non_events == 0)


def join(batches: list[Batch]) -> Batch:
    """Joins the records of consecutive batches along the axis of the replicates."""
    return batches[0] if len(batches) == 1 else _rebuild(lambda *arrays: np.concatenate(arrays, axis=-1), *batches)


def recentred(record: Batch, old: Batch, new: Batch) -> Batch:
    """Moves every replicate by `new` less `old`, each of which has a single one."""
    return _rebuild(lambda array, before, after: array + (after - before), record, old, new)


def _blank(record: Batch, where: Any) -> Batch:
    if not where.any():
        return record
    return _rebuild(lambda array: np.where(where, np.nan, array) if array.dtype.kind == "f" else array, record)


def _rebuild(function: Any, *records: Any) -> Any:
    """A record of the same shape, with `function` applied to the arrays that stand at each place."""
    first = records[0]
    if isinstance(first, np.ndarray):
        return function(*records)
    if isinstance(first, tuple):
        return tuple(_rebuild(function, *parts) for parts in zip(*records, strict=True))
    if is_dataclass(first):
        return type(first)(**_rebuild(function, *map(vars, records)))  # type: ignore[misc]
    return {key: _rebuild(function, *(record[key] for record in records)) for key in first}
