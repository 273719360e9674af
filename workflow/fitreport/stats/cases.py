"""The rows that a model is judged on, and the sampling variance that follows from how they were drawn."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Literal, Self

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.sufficient import SufficientStatistics

Weighting = Literal["none", "frequency", "sampling"]
ALL_BUT_CERTAIN = 1 - 1e-12
"""The most that a row of unknown outcome is taken to have been given."""
MANY_CASES, CASES_A_ROW = 1_000_000, 2


def effective_size(weight: Floats) -> float:
    """How many equally weighted units would be as informative, by Kish's formula."""
    return float(weight.sum()) ** 2 / float(np.square(weight).sum())


@dataclass(frozen=True)
class Obstacle:
    """Why some cases cannot be judged on their own."""

    of_group: str
    """A clause on them as one group: "none of it was followed to the horizon"."""
    of_rows: str
    """Completes "these rows"."""
    remedy: str
    """An instruction, with no full stop."""


@dataclass(frozen=True)
class Cases:
    """Outcomes with their weights. Every weight is positive; sampling weights average 1.

    A type of outcome whose weights are estimated from the rows has a subclass in outcomes/. It overrides the methods
    from `base_weight` to `scorable`, which have nothing to do here, and the variances.
    """

    outcome: Bools
    weight: Floats
    row: Ints
    """Where each case stands in the user's file, for messages: 1 is the first row of data."""
    weighting: Weighting = "none"
    cluster: Ints | None = None
    """Codes from 0 up, with no gaps."""
    cost_if_wrong: Floats | None = None
    """With costs by row: that of a miss for an event, and of a false alarm for any other. `cost_if_right` likewise."""
    cost_if_right: Floats | None = None

    @classmethod
    def of(cls, outcome: Bools) -> Self:
        """Independent, unweighted cases."""
        return cls(np.asarray(outcome, bool), np.ones(len(outcome)), np.arange(1, len(outcome) + 1))

    def __len__(self) -> int:
        return len(self.outcome)

    @property
    def base_weight(self) -> Floats:
        """The weights as the rows were sampled. They serve what needs no outcome, such as a flag rate."""
        return self.weight

    @property
    def is_known(self) -> Bools:
        """The rows whose outcome was seen."""
        return np.ones(len(self), bool)

    @property
    def obstacle(self) -> Obstacle | None:
        return None

    def on_their_own(self) -> Self:
        """After `take`: these cases with their weights estimated from them alone."""
        return self

    def reweighted_by(self, group: Ints) -> Self:
        """These cases with their weights estimated within each group, if the groups call for that."""
        return self

    def as_sampled(self) -> "Cases":
        """Plain cases with the base weights. A resample is drawn from these."""
        return self

    def divided_by(self, repeats: int) -> Self:
        """These cases, where each row stands among them `repeats` times."""
        return replace(self, weight=self.weight / repeats)

    def weights_in(self, base: Floats) -> Floats:
        """The weights in a batch of resamples, from their base weights. Both have shape (replicate, row)."""
        return base

    def group_weights(self, rows: Ints) -> Callable[[Floats], Floats]:
        """`weights_in` for a group on its own. Its result has a column for every case, but only `rows` hold."""
        return self.weights_in

    def with_expected(self, found: SufficientStatistics, summed: Callable[[], Floats]) -> SufficientStatistics:
        """`summed` adds up the probabilities by the base weights. Here `found` has that sum already."""
        return found

    def scorable(self, risk: Floats) -> Floats:
        """The probabilities as the losses should see them."""
        return risk

    @property
    def n(self) -> float:
        return float(self.weight.sum())

    @property
    def events(self) -> float:
        return float(self.weight.sum(where=self.outcome))

    @property
    def strata(self) -> Ints:
        """Each case's class as a code, for draws that keep the classes' shares."""
        return self.outcome.astype(np.int64)

    @property
    def rarer(self) -> float:
        """The cases of the rarer class, which limit what can be learnt. A sampling weight adds no information."""
        if self.weighting == "sampling" and self.has_both_classes:
            return min(self.take(members).effective_rows for members in (self.outcome, ~self.outcome))
        return min(self.events, self.n - self.events)

    @property
    def effective_rows(self) -> float:
        return effective_size(self.weight)

    @property
    def effective_cases(self) -> float:
        """A frequency weight counts cases, but a sampling weight adds no information."""
        return self.effective_rows if self.weighting == "sampling" else self.n

    @property
    def has_both_classes(self) -> bool:
        return bool(self.outcome.any() and not self.outcome.all())

    @property
    def independent(self) -> bool:
        """Whether the textbook formulas hold: no clusters and no sampling weights."""
        return self.cluster is None and self.weighting != "sampling"

    @property
    def is_tally(self) -> bool:
        """Whether the rows count very many cases, as those of a long table do once its scores are binned."""
        return self.weighting == "frequency" and self.n >= max(MANY_CASES, CASES_A_ROW * len(self))

    def thinned(self, most: int) -> slice:
        """At most so many evenly spaced rows, to stand for them all.

        A tally keeps all its rows. They come in a regular order, so every other one might hold the events alone.
        """
        return slice(None, None, 1 if self.is_tally else len(self) // most + 1)

    @property
    def clusters(self) -> int:
        return 0 if self.cluster is None else int(self.cluster.max()) + 1

    @property
    def units(self) -> int:
        """How many things were drawn independently: clusters, rows, or the cases that frequency weights count."""
        return self.clusters or (round(self.n) if self.weighting == "frequency" else len(self))

    def costs_of_flagging(self) -> tuple[Floats, Floats] | None:
        """By row, what a flag adds to the cost; and what the non-events, and the events, cost with no flag."""
        if self.cost_if_wrong is None or self.cost_if_right is None:
            return None
        unflagged = np.column_stack([self.cost_if_right * ~self.outcome, self.cost_if_wrong * self.outcome])
        return np.where(self.outcome, -1, 1) * (self.cost_if_wrong - self.cost_if_right), unflagged

    def lie_in_one_cluster(self, rows: Bools | Ints) -> bool:
        return self.cluster is not None and not np.ptp(self.cluster[rows])

    def take(self, keep: Bools | Ints) -> Self:
        """The cases that a mask or a list of positions selects."""
        if keep.dtype == bool and keep.all():
            return self
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        arrays = {name: value[keep] for name, value in values.items() if isinstance(value, np.ndarray)}
        if self.cluster is not None:
            arrays["cluster"] = np.unique(arrays["cluster"], return_inverse=True)[1]
        return replace(self, **arrays)

    def covariance(self, influence: Floats) -> Floats:
        """The covariance of the weighted column sums of `influence` (rows by quantities), each of which sums to 0.

        This is the linearisation estimator: squares are summed over cases, over weighted rows or over whole clusters.
        """
        weighted = influence * self.weight[:, None]
        return weighted.T @ influence if self.independent else self._among_units(weighted)

    def standard_error(self, influence: Floats) -> float:
        return float(np.sqrt(self.covariance(influence[:, None])[0, 0]))

    def log_ratio_error(self, share: Floats) -> float:
        """The standard error of log(observed / expected). `share` is a row's probability over the events expected."""
        return self.standard_error(self.outcome / self.events - share)

    def _among_units(self, weighted: Floats) -> Floats:
        """The covariance of the column sums, from how they vary among the rows or the clusters."""
        if self.cluster is not None:
            weighted = np.column_stack([np.bincount(self.cluster, column) for column in weighted.T])
        units = len(weighted)
        return weighted.T @ weighted * (units / (units - 1) if units > 1 else np.nan)
