"""A batch's column as a tally in the baseline's bins, and the sum of several batches' tallies."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from fitreport import artifacts
from fitreport.evaluation.since_baseline import Watch
from fitreport.monitoring.bins import Values, effective_in_bins, places_in, share_outside
from fitreport.stats.arrays import Ints
from fitreport.stats.stability import effective_in_clusters
from fitreport.stored.summary import Distribution, Tally

DIGITS = 6
FAR_TAIL = 1e-6
"""About the p-value at which one check of a schedule fails."""
MOST_CELLS = 100_000
"""With more clusters times bins than this, the clusters are enough even if each counts as one case."""


def watch_of(
    kind: Literal["score", "predictor"],
    name: str,
    stored: Distribution,
    column: Values,
    size: float,
    key: Callable[[str], str],
) -> Watch:
    """`size` is the effective cases of all the column's rows, with each cluster as one."""
    places, bins = places_in(column, stored, key)
    weight = column.weight_in_all / column.weight_in_all.sum()
    commonest, commonest_bin = _commonest(column, places)
    effective = _effective(column, places, bins, size)
    tally = Tally(
        kind=kind,
        name=name,
        bins=artifacts.digest(artifacts.to_json(stored))[:12],
        shares=tuple(map(_rounded, np.bincount(places, weight, bins))),
        dropped=_rounded(1 - column.weight.sum() / column.weight_in_all.sum()),
        effective_cases=_rounded(effective),
        outside=_rounded(share_outside(column, stored)),
        commonest=_rounded(commonest),
        commonest_bin=commonest_bin,
    )
    # Were nothing to have changed, the baseline's weights and clusters would have cost it as much as today's do.
    most = stored.effective_in_bins or max(sum(stored.counts), stored.effective_cases)
    before = min(stored.effective_cases * effective / size, most)
    return Watch(tally=tally, baseline=replace(stored, effective_cases=before), is_clustered=column.cluster is not None)


def _rounded(value: float) -> float:
    return float(f"{value:.{DIGITS}g}")


def _commonest(column: Values, places: Ints) -> tuple[float, int]:
    """The share of all the rows that have the commonest value, and its bin."""
    weight = column.weight_in_all
    present = ~np.isnan(column.values) & (weight > 0)
    if not present.any():
        return 0.0, 0
    values = column.values[present]
    distinct, position = np.unique(values, return_inverse=True)
    totals = np.bincount(position, weight[present])
    return float(totals.max() / weight.sum()), int(places[present][np.argmax(values == distinct[totals.argmax()])])


def _effective(column: Values, places: Ints, bins: int, size: float) -> float:
    """How many independent rows this column's are worth, which depends on how it goes with weights and clusters."""
    weight = column.weight_in_all
    most = effective_in_bins(weight, places) if column.is_sampled else float(weight.sum())
    if column.cluster is None or (cells := (int(column.cluster.max()) + 1) * bins) > MOST_CELLS:
        return min(size, most)
    table = np.bincount(column.cluster.astype(np.int64) * bins + places, weight, cells).reshape(-1, bins)
    return min(max(size, effective_in_clusters(table, FAR_TAIL)), most)


def added(tallies: Sequence[Tally]) -> Tally:
    """The batches as one. The commonest value is the last one's: those in its bin are taken to be the same."""
    last, sizes = tallies[-1], np.array([each.effective_cases for each in tallies])
    part = sizes / sizes.sum()
    return replace(
        last,
        shares=tuple((part @ [each.shares for each in tallies]).tolist()),
        dropped=float(part @ [each.dropped for each in tallies]),
        effective_cases=float(sizes.sum()),
        outside=float(part @ [each.outside for each in tallies]),
        commonest=float(part @ [each.commonest * (each.commonest_bin == last.commonest_bin) for each in tallies]),
    )
