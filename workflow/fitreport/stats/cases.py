"""The rows that a model is judged on, and the sampling variance that follows from how they were drawn."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Self

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.sufficient import SufficientStatistics

if TYPE_CHECKING:
    from fitreport.stats.censoring import KaplanMeier
    from fitreport.stats.censoring_model import CensoringModel

MOST_UNFOLLOWED = 0.03
"""The share of the weight that may lie with the last rows of strata that end before the horizon."""
Weighting = Literal["none", "frequency", "sampling"]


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
    """Outcomes with their weights. Every weight is positive; sampling weights average 1."""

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
    exit: Ints | None = None
    """Where some rows are censored: the codes of stats/censoring.py. `weight` then allows for the censoring."""
    before_censoring: Floats | None = None
    """The weights that it started from."""
    censoring_terms: Floats | None = None
    """Where censoring is modelled, by row: the model's terms, its strata and the log of the relative hazard."""
    censoring_strata: Ints | None = None
    censoring_log_hazard: Floats | None = None

    @classmethod
    def of(cls, outcome: Bools) -> Self:
        """Independent, unweighted cases."""
        return cls(np.asarray(outcome, bool), np.ones(len(outcome)), np.arange(1, len(outcome) + 1))

    def __len__(self) -> int:
        return len(self.outcome)

    @property
    def base_weight(self) -> Floats:
        """For what needs no outcome, and so counts the censored rows too."""
        return self.weight if self.before_censoring is None else self.before_censoring

    @property
    def is_known(self) -> Bools:
        return np.ones(len(self), bool) if self.exit is None else self.exit % 2 == 0

    @cached_property
    def censoring(self) -> "KaplanMeier | CensoringModel":
        """What gives these rows their weights. Only where some are censored."""
        from fitreport.stats import censoring, censoring_model  # Late: they load Numba.

        assert self.exit is not None
        if self.censoring_terms is None or self.censoring_strata is None or self.censoring_log_hazard is None:
            return censoring.KaplanMeier(self.exit, self.base_weight)
        return censoring_model.CensoringModel(
            self.exit, self.base_weight, self.censoring_terms, self.censoring_strata, self.censoring_log_hazard
        )

    @property
    def reaches_horizon(self) -> bool:
        """Not where the last rows to be followed are all censored: nothing then stands for them."""
        if self.exit is None:
            return True
        if self.censoring_strata is None:
            return bool(self.n > (1 - 1e-9) * self.base_weight.sum())
        is_last_known = not len(self) or self.exit.max() % 2 == 0
        return bool(is_last_known and self.n > (1 - MOST_UNFOLLOWED) * self.base_weight.sum())

    def with_own_censoring(self) -> Self:
        """After `take`: with the curve or the model of censoring estimated from these rows alone."""
        if self.exit is None or not len(self):
            return self
        from fitreport.stats import censoring, censoring_model  # Late: they load Numba.

        codes, base = censoring.exit_codes(self.exit, ~self.is_known), self.base_weight
        if self.censoring_terms is None or self.censoring_strata is None:
            weight, log_hazard = censoring.KaplanMeier(codes, base).weights(base[None])[0], None
        else:
            model = censoring_model.CensoringModel.fitted(codes, base, self.censoring_terms, self.censoring_strata)
            weight, log_hazard = model.own_weights(), model.log_hazard
        weight = weight.clip(censoring.NEXT_TO_NOTHING)
        return replace(self, exit=codes, weight=weight, censoring_log_hazard=log_hazard)

    def with_censoring_by(self, group: Ints) -> Self:
        """With a curve of censoring for each group, if they differ in it and are all followed to the horizon."""
        if self.exit is None:
            return self
        from fitreport.stats.censoring_terms import strata_by_group  # Late: it loads Numba.

        strata = np.zeros(len(self), int) if self.censoring_strata is None else self.censoring_strata
        if (finer := strata_by_group(self.exit, self.base_weight, strata, group)).max() <= strata.max():
            return self
        terms = np.empty((len(self), 0)) if self.censoring_terms is None else self.censoring_terms
        split = replace(self, censoring_terms=terms, censoring_strata=finer).with_own_censoring()
        return split if split.reaches_horizon else self

    @property
    def obstacle(self) -> Obstacle | None:
        if self.reaches_horizon:
            return None
        is_partly = self.exit is not None and self.exit.max() % 2 == 0
        which = "rows of some kinds in it were never" if is_partly else "none of it was"
        return Obstacle(
            f"{which} followed to the horizon", "were not followed to the horizon", "Shorten `data.follow_up.horizon`"
        )

    def on_their_own(self) -> Self:
        return self.with_own_censoring()

    def reweighted_by(self, group: Ints) -> Self:
        return self.with_censoring_by(group)

    def as_sampled(self) -> "Cases":
        if self.exit is None:
            return self
        base = self.base_weight
        weighting: Weighting = "none" if (base == 1).all() else "sampling"
        return Cases(self.outcome, base, self.row, weighting, self.cluster, self.cost_if_wrong, self.cost_if_right)

    def divided_by(self, repeats: int) -> Self:
        base = None if self.before_censoring is None else self.before_censoring / repeats
        return replace(self, weight=self.weight / repeats, before_censoring=base)

    def weights_in(self, base: Floats) -> Floats:
        return base if self.exit is None else self.censoring.weights(base)

    def group_weights(self, rows: Ints) -> Callable[[Floats], Floats]:
        if self.exit is None:
            return lambda base: base
        group = self.take(rows).on_their_own()

        def weights(base: Floats) -> Floats:
            found = np.zeros(base.shape)
            found[:, rows] = group.weights_in(base.take(rows, axis=1))
            return found

        return weights

    def with_expected(self, found: SufficientStatistics, summed: Callable[[], Floats]) -> SufficientStatistics:
        return found if self.exit is None else replace(found, expected=summed())

    def scorable(self, risk: Floats) -> Floats:
        return risk if self.exit is None else np.where(self.is_known, risk, risk.clip(max=1 - 1e-12))

    def log_ratio_error(self, share: Floats) -> float:
        if self.exit is None:
            return self.standard_error(self.outcome / self.events - share)
        observed, predicted = self.outcome / self.events - 1 / self.n, share - 1 / self.n
        return float(np.sqrt(self.covariance(observed[:, None], -predicted[:, None])[0, 0]))

    @property
    def n(self) -> float:
        return float(self.weight.sum())

    @property
    def events(self) -> float:
        return float(self.weight.sum(where=self.outcome))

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
    def has_both_classes(self) -> bool:
        return bool(
            self.outcome.any() and not (self.outcome if self.exit is None else self.outcome[self.is_known]).all()
        )

    @property
    def independent(self) -> bool:
        """Whether the textbook formulas hold: no clusters and no sampling weights."""
        return self.cluster is None and self.weighting != "sampling"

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

    def covariance(self, influence: Floats, of_all: Floats | float = 0) -> Floats:
        """The covariance of the weighted column sums of `influence` (rows by quantities), each of which sums to 0.

        This is the linearisation estimator: squares are summed over cases, over weighted rows or over whole clusters.
        Under censoring it allows for the weights being estimated, and `of_all` is a further influence of every row.
        """
        weighted = influence * self.weight[:, None]
        if self.independent:
            return weighted.T @ influence
        if self.exit is not None:
            through_g = self.censoring.influence(self.weight.clip(1e-300), weighted)
            weighted += through_g + self.base_weight[:, None] * of_all
        if self.cluster is not None:
            weighted = np.column_stack([np.bincount(self.cluster, column) for column in weighted.T])
        units = len(weighted)
        return weighted.T @ weighted * (units / (units - 1) if units > 1 else np.nan)

    def standard_error(self, influence: Floats) -> float:
        return float(np.sqrt(self.covariance(influence[:, None])[0, 0]))
