"""The threshold counts of a batch of resamples: the bridge from arrays of weights to the compiled loops."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fitreport.stats import kernels
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.choices import Prices, Rule
from fitreport.stats.roc import BAND_GRID, TOP_SHARES

SIGN_BIT = -1 << 63
KERNEL_RULES = {
    "closest_corner": kernels.CORNER,
    "max_f1": kernels.F1,
    "max_mcc": kernels.MCC,
    "sensitivity": kernels.SENSITIVITY,
    "specificity": kernels.SPECIFICITY,
    "precision": kernels.PRECISION,
    "flag_rate": kernels.FLAG_RATE,
}


@dataclass(frozen=True)
class Ordering:
    """Rows from the highest rank down: one ordering for fixed scores, or one for each refit."""

    order: Ints
    steps: Ints
    hits: Bools
    levels: Floats

    @classmethod
    def of_fixed(cls, rank: Floats, outcome: Bools, rows: Ints | None = None) -> Self:
        """`rows` keeps to a subgroup."""
        order = np.argsort(-rank) if rows is None else rows[np.argsort(-rank[rows])]
        ordered = rank[order]
        is_new = np.append(True, ordered[1:] != ordered[:-1])
        return cls(
            order[None].astype(np.int32),
            is_new.cumsum(dtype=np.int32)[None],
            outcome[order][None],
            ordered[is_new][None],
        )

    @classmethod
    def of_refits(cls, rank: Floats, tags: Ints) -> Self:
        """`rank` has shape (refit, row), and `tags` is 2 × row + outcome.

        Sorting numbers is several times as fast as finding their order, so each tag rides in its rank's last bits.
        """
        bits = (2 * len(tags) - 1).bit_length()
        packed = rank.view(np.int64) & (-1 << bits)
        packed ^= tags | SIGN_BIT
        keys = packed.view(float)
        keys.sort(axis=1)
        order, steps = np.empty((2, *keys.shape), np.int32)
        hits, levels = np.empty(keys.shape, bool), np.empty(keys.shape)
        kernels.unpack(keys, packed, bits, order, steps, hits, levels)
        return cls(order, steps, hits, np.ascontiguousarray(levels[:, : steps[:, -1].max()]))

    def accumulate(self, weight: Floats, cases: Cases) -> "ResampledCounts":
        """`weight` has shape (replicate, row), or (1, row) to weigh every ordering alike."""
        weights = _with_costs(weight, cases)
        totals = np.empty((2 * len(weights), max(len(weight), len(self.order)), self.levels.shape[1] + 1))
        for position, each in enumerate(weights):
            kernels.accumulate(self.order, self.steps, self.hits, each, totals[2 * position], totals[2 * position + 1])
        return ResampledCounts(self.levels, totals, _unflagged(weight, cases))

    def count(self, weight: Floats, cases: Cases, cuts: Floats) -> tuple[Floats, Floats, Floats]:
        """The events, non-events and `flagged` of fixed scores, without the steps between the cuts."""
        steps = _steps_at(self.levels, np.column_stack([cuts, np.full(len(cuts), -np.inf)]))
        ends = np.searchsorted(self.steps[0], steps.astype(self.steps.dtype), side="right")
        rising, weights = ends.argsort(axis=1), _with_costs(weight, cases)
        totals, ends = np.empty((2 * len(weights), *ends.shape)), np.sort(ends, axis=1)
        for position, each in enumerate(weights):
            kernels.count_to(self.order[0], self.hits[0], each, ends, totals[2 * position], totals[2 * position + 1])
        at_cuts = np.take_along_axis(totals, rising.argsort(axis=1)[None, :, :-1], axis=2)
        return totals[0, :, -1], totals[1, :, -1], _as_flagged(at_cuts.transpose(0, 2, 1), _unflagged(weight, cases))


@dataclass(frozen=True)
class ResampledCounts:
    levels: Floats
    totals: Floats
    """Shape (quantity, replicate, step): TP and FP and, with costs by row, what flagging each of the two adds."""
    unflagged: Floats | None
    """With costs by row, shape (2, replicate): what the non-events and the events cost if none is flagged."""

    @property
    def events(self) -> Floats:
        return self.totals[0, :, -1].copy()

    @property
    def non_events(self) -> Floats:
        return self.totals[1, :, -1].copy()

    def rank_measures(self) -> Floats:
        """AUC, KS and average precision, each by replicate."""
        out = np.empty((3, self.totals.shape[1]))
        kernels.rank_measures(self.totals[0], self.totals[1], out)
        return out

    def steps_at(self, cuts: Floats) -> Ints:
        """`cuts` has shape (replicate, cut), or (1, cut) for the same in all. Any weighting of one ordering agrees."""
        return _steps_at(self.levels, cuts)

    def flagged(self, steps: Ints) -> Floats:
        """As SufficientStatistics.flagged."""
        positions = steps.T + np.arange(self.totals.shape[1]) * self.totals.shape[2]
        return _as_flagged(self.totals.reshape(len(self.totals), -1).take(positions, axis=1), self.unflagged)

    def curves(self) -> Floats:
        """Shape (2, grid, replicate): the ROC curve and the precision-recall curve on BAND_GRID."""
        out = np.empty((2, len(BAND_GRID), self.totals.shape[1]), np.float32)
        kernels.curves(self.totals[0], self.totals[1], BAND_GRID, out[0], out[1])
        return out

    def gains(self) -> Floats:
        """Shape (share, replicate), at TOP_SHARES."""
        out = np.empty((len(TOP_SHARES), self.totals.shape[1]))
        kernels.gains(self.totals[0], self.totals[1], TOP_SHARES, out)
        return out

    def pick(self, rule: Rule, prices: Prices | None) -> Floats:
        """The cut that a tuned rule picks in each replicate."""
        count = self.totals.shape[1]
        steps, cuts = np.empty(count, np.int64), np.empty(count)
        if rule.name == "min_cost" and self.unflagged is not None:
            steps = self._cheapest_by_row(prices.prevalence if prices else None)
        elif rule.name in KERNEL_RULES:
            kernels.best_steps(
                KERNEL_RULES[rule.name], np.full(count, rule.value or 0.0, float), *self.totals[:2], steps
            )
        else:
            kernels.best_steps(kernels.LINEAR, self._weight_of_misses(rule, prices), *self.totals[:2], steps)
        kernels.cuts_between(self.levels, self.totals[0], self.totals[1], steps, cuts)
        return cuts

    def _cheapest_by_row(self, prevalence: float | None) -> Ints:
        """A row's hit may cost more than its miss, so no step can be ruled out unseen, as the compiled search does."""
        events, non_events = self.totals[2:]
        if prevalence is not None:
            events = events * (prevalence / self.events[:, None])
            non_events = non_events * ((1 - prevalence) / self.non_events[:, None])
        added = (events + non_events)[:, ::-1]
        slack = kernels.TIE * np.ptp(added, axis=1, keepdims=True)
        return added.shape[1] - 1 - (added <= added.min(axis=1, keepdims=True) + slack).argmax(axis=1)

    def _weight_of_misses(self, rule: Rule, prices: Prices | None) -> Floats:
        """Accuracy, Youden's J and cost each weigh the two error rates. This is the miss rate's share of the weight."""
        missing_all, flagging_all = self.events, self.non_events
        if rule.name == "youden":
            return np.full(len(missing_all), 0.5)
        if rule.name == "min_cost" and prices is not None and (regrets := prices.regrets):
            missing_all, flagging_all = missing_all * regrets[1], flagging_all * regrets[0]
            if prices.prevalence is not None:
                missing_all = missing_all / self.events * prices.prevalence
                flagging_all = flagging_all / self.non_events * (1 - prices.prevalence)
        return missing_all / (missing_all + flagging_all)


def _with_costs(weight: Floats, cases: Cases) -> list[Floats]:
    """The weights and, with costs by row, the weights times what a flag would add."""
    costs = cases.costs_of_flagging()
    return [weight, weight * costs[0]] if costs else [weight]


def _unflagged(weight: Floats, cases: Cases) -> Floats | None:
    costs = cases.costs_of_flagging()
    return (weight @ costs[1]).T if costs else None


def _steps_at(levels: Floats, cuts: Floats) -> Ints:
    steps = np.empty((max(len(cuts), len(levels)), cuts.shape[1]), np.int64)
    kernels.steps_at(levels, np.require(cuts, float, ["C", "W"]), steps)
    return steps


def _as_flagged(at_cuts: Floats, unflagged: Floats | None) -> Floats:
    """Turn what flagging the events and the non-events adds into what the non-events and the events cost."""
    if unflagged is not None:
        at_cuts[2:] = (at_cuts[:1:-1] + unflagged[:, None]).clip(0)
    return at_cuts
