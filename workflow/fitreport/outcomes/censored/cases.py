"""Cases of which some were censored. Each of the others is weighted by the inverse of its chance of being followed."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import ALL_BUT_CERTAIN, Cases, Obstacle, Weighting
from fitreport.stats.censoring import NEXT_TO_NOTHING, KaplanMeier, exit_codes
from fitreport.stats.censoring_model import CensoringModel
from fitreport.stats.censoring_terms import strata_by_group
from fitreport.stats.sufficient import SufficientStatistics

MOST_UNFOLLOWED = 0.03
"""The share of the weight that may lie with the last rows of strata that end before the horizon."""


@dataclass(frozen=True, kw_only=True)
class CensoredCases(Cases):
    """A censored row stands as a non-event of next to no weight."""

    exit: Ints
    """The codes of stats/censoring.py."""
    before_censoring: Floats
    """The weights that `weight` started from."""
    censoring_terms: Floats | None = None
    """Where censoring is modelled, by row: the model's terms, its strata and the log of the relative hazard."""
    censoring_strata: Ints | None = None
    censoring_log_hazard: Floats | None = None

    @classmethod
    def leaving(cls, cases: Cases, time: Floats, censored: Bools) -> Self:
        """`cases`, which leave follow-up at these times. The weights are yet to be estimated."""
        sampled = {each.name: getattr(cases, each.name) for each in fields(Cases)}
        sampled["weighting"] = "sampling"
        return cls(**sampled, exit=exit_codes(time, censored), before_censoring=cases.weight)

    @property
    def base_weight(self) -> Floats:
        return self.before_censoring

    @property
    def is_known(self) -> Bools:
        return self.exit % 2 == 0

    @property
    def has_both_classes(self) -> bool:
        return bool(self.outcome.any() and not self.outcome[self.is_known].all())

    @cached_property
    def censoring(self) -> KaplanMeier | CensoringModel:
        """The curve or the model that gives these rows their weights."""
        if self.censoring_terms is None or self.censoring_strata is None or self.censoring_log_hazard is None:
            return KaplanMeier(self.exit, self.base_weight)
        return CensoringModel(
            self.exit, self.base_weight, self.censoring_terms, self.censoring_strata, self.censoring_log_hazard
        )

    @property
    def obstacle(self) -> Obstacle | None:
        """Where the last rows to be followed are all censored, nothing stands for them."""
        is_last_known = not len(self) or self.exit.max() % 2 == 0
        if self.censoring_strata is None:
            is_reached = self.n > (1 - 1e-9) * self.base_weight.sum()
        else:
            is_reached = is_last_known and self.n > (1 - MOST_UNFOLLOWED) * self.base_weight.sum()
        if is_reached:
            return None
        which = "rows of some kinds in it were never" if is_last_known else "none of it was"
        return Obstacle(
            f"{which} followed to the horizon", "were not followed to the horizon", "Shorten `data.follow_up.horizon`"
        )

    def on_their_own(self) -> Self:
        if not len(self):
            return self
        codes, base = exit_codes(self.exit, ~self.is_known), self.base_weight
        if self.censoring_terms is None or self.censoring_strata is None:
            weight, log_hazard = KaplanMeier(codes, base).weights(base[None])[0], None
        else:
            model = CensoringModel.fitted(codes, base, self.censoring_terms, self.censoring_strata)
            weight, log_hazard = model.own_weights(), model.log_hazard
        return replace(self, exit=codes, weight=weight.clip(NEXT_TO_NOTHING), censoring_log_hazard=log_hazard)

    def reweighted_by(self, group: Ints) -> Self:
        """With a curve of censoring for each group, if they differ in it and are all followed to the horizon."""
        strata = np.zeros(len(self), int) if self.censoring_strata is None else self.censoring_strata
        if (finer := strata_by_group(self.exit, self.base_weight, strata, group)).max() <= strata.max():
            return self
        terms = np.empty((len(self), 0)) if self.censoring_terms is None else self.censoring_terms
        split = replace(self, censoring_terms=terms, censoring_strata=finer).on_their_own()
        return self if split.obstacle else split

    def as_sampled(self) -> Cases:
        base = self.base_weight
        weighting: Weighting = "none" if (base == 1).all() else "sampling"
        return Cases(self.outcome, base, self.row, weighting, self.cluster, self.cost_if_wrong, self.cost_if_right)

    def divided_by(self, repeats: int) -> Self:
        return replace(self, weight=self.weight / repeats, before_censoring=self.before_censoring / repeats)

    def weights_in(self, base: Floats) -> Floats:
        return self.censoring.weights(base)

    def group_weights(self, rows: Ints) -> Callable[[Floats], Floats]:
        group = self.take(rows).on_their_own()

        def weights(base: Floats) -> Floats:
            found = np.zeros(base.shape)
            found[:, rows] = group.weights_in(base.take(rows, axis=1))
            return found

        return weights

    def with_expected(self, found: SufficientStatistics, summed: Callable[[], Floats]) -> SufficientStatistics:
        return replace(found, expected=summed())

    def scorable(self, risk: Floats) -> Floats:
        """A probability of 1 must not make a censored row infinitely wrong."""
        return np.where(self.is_known, risk, risk.clip(max=ALL_BUT_CERTAIN))

    def covariance(self, influence: Floats) -> Floats:
        return self._among_units(self._with_say_in_weights(influence))

    def log_ratio_error(self, share: Floats) -> float:
        """The events are those of the weighted rows, and the events expected are those of all the rows."""
        observed, predicted = self.outcome / self.events - 1 / self.n, share - 1 / self.n
        influence = self._with_say_in_weights(observed[:, None], of_all=-predicted[:, None])
        return float(np.sqrt(self._among_units(influence)[0, 0]))

    def _with_say_in_weights(self, influence: Floats, of_all: Floats | float = 0) -> Floats:
        """Each row's weighted influence, with what it adds because the weights were estimated from it too.

        `of_all` is a further influence that every row has, censored or not.
        """
        weighted = influence * self.weight[:, None]
        through_g = self.censoring.influence(self.weight.clip(1e-300), weighted)
        return weighted + (through_g + self.base_weight[:, None] * of_all)
