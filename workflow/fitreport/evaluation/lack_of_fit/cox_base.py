"""A Cox fit as the search's base. Tests use the partial likelihood, and sizes are changes in risk by the horizon."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from fitreport.models.cox.cases import TimedCases
from fitreport.models.cox.fitting import CauseFit, fit_cause
from fitreport.stats.absolute_risk import LEAST_HAZARD
from fitreport.stats.added_columns import Added, Base
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.hazard_tests import Moments, ScoreTests, kaplan_meier_clock
from fitreport.stats.links import LINKS
from fitreport.stats.newton import Likelihood


@dataclass(frozen=True)
class CoxBase(Base):
    """The hazard of one cause. `likelihood` is that of the event by the horizon, and holds the fit's columns."""

    cases: TimedCases
    """As sampled."""
    by_horizon: Cases
    """With the weights that allow for censoring."""
    fit: CauseFit
    cause: int
    rank: Floats
    """The model's scores, on the cloglog scale."""
    leverage: Floats
    """How far each moves with the log of this cause's cumulative hazard: 1 where no events compete."""

    @classmethod
    def of(
        cls, fit: CauseFit, cause: int, cases: TimedCases, by_horizon: Cases, rank: Floats, leverage: Floats
    ) -> Self:
        columns = np.column_stack([np.ones(len(cases)), fit.x])
        likelihood = Likelihood(columns, by_horizon.outcome, "cloglog", True)
        return cls(likelihood, np.r_[0, fit.coefficients], cases, by_horizon, fit, cause, rank, leverage)

    @cached_property
    def tests(self) -> ScoreTests:
        return ScoreTests(self.fit.likelihood, self.cases)

    @property
    def judged(self) -> Cases:
        return self.by_horizon

    @property
    def other_links(self) -> list[str]:
        return []

    @cached_property
    def eta(self) -> Floats:
        return self.fit.likelihood.predictor

    @cached_property
    def risk(self) -> Floats:
        return LINKS["cloglog"].probability(self.rank)

    @cached_property
    def deviance(self) -> float:
        return -2 * self.fit.likelihood.log_likelihood

    @cached_property
    def slope(self) -> Floats:
        return self.tests.plain.martingale

    @cached_property
    def information(self) -> Floats:
        return self.cases.weight * self.tests.plain.expected

    @property
    def evenly(self) -> float:
        """A row's information is taken in proportion to its chance of this cause by the horizon, were it alone."""
        weight, chance = self.cases.weight, LINKS["cloglog"].probability(self._log_hazard(self.eta)).clip(1e-12)
        information = chance * self.information.sum() / (weight @ chance)
        moves = np.exp(LINKS["cloglog"].log_density(self.rank)) * self.leverage
        return float(np.sqrt(weight @ (moves**2 / information)) / self.cases.n)

    def test(self, sets: Sequence[tuple[Floats, int]]) -> list[Added]:
        return self.tests.of_columns(sets)

    def test_drift(self, columns: Floats) -> Added:
        """Its step is what the drift adds to the coefficients on average, over the hazard up to the horizon."""
        added, sets, rises = self.tests.of_drift(columns, self.clock), self.fit.likelihood.sets, self._rises(self.eta)
        rises = rises * np.bincount(self.fit.stratum)[sets.stratum]
        clock = sets.totals(self.clock) / sets.totals(np.ones(len(self.clock)))
        return replace(added, step=added.step * (rises @ clock) / max(rises.sum(), LEAST_HAZARD))

    @cached_property
    def clock(self) -> Floats:
        cases = self.cases
        counts = cases.weight if cases.weighting == "frequency" else np.ones(len(cases))
        return kaplan_meier_clock(cases.time, self.fit.likelihood.sets.event, counts)

    def drift_in(self, column: Floats, span: Ints) -> tuple[Floats, Floats]:
        """In each span of time: one Newton step in the column's coefficient from its mean, and that step's error."""
        column, found = column[:, None], []
        means = self.tests.plain.means(column)
        for each in range(span.max() + 1):
            within = Moments.of(self.fit.likelihood, (span == each) * 1.0)
            information = variance = within.information(column, means, column, means).item()
            if not self.cases.independent:
                variance = max(variance, self.cases.covariance(within.residuals(column)).item())
            found.append(np.array([within.score(column).item(), np.sqrt(variance)]) / information)
        return np.array(found)[:, 0], np.array(found)[:, 1]

    def risk_after_step(self, columns: Floats, added: Added, rows: slice) -> Floats:
        moved = self.eta + (columns @ added.step + self.tests.own @ added.shift).clip(-30, 30)
        return LINKS["cloglog"].probability(self._rank_at(self._log_hazard(moved))[rows])

    def with_columns(self, columns: Floats) -> Self:
        return self._refitted(np.hstack([self.fit.x, columns]), self.fit.stratum)

    def with_strata(self, codes: Ints) -> Self:
        stratum = np.unique(self.fit.stratum.astype(np.int64) * (codes.max() + 1) + codes, return_inverse=True)[1]
        return self._refitted(self.fit.x, stratum)

    def _refitted(self, columns: Floats, stratum: Ints) -> Self:
        fit = fit_cause(columns, self.fit.offset, stratum, self.cases, self.cause)
        found = self.of(fit, self.cause, self.cases, self.by_horizon, self.rank, self.leverage)
        return replace(found, rank=self._rank_at(found._log_hazard(found.eta)))

    def _rank_at(self, log_hazard: Floats) -> Floats:
        return self.rank + self.leverage * (log_hazard - self._own_log_hazard)

    @cached_property
    def _own_log_hazard(self) -> Floats:
        return self._log_hazard(self.eta)

    def _rises(self, predictor: Floats) -> Floats:
        """By cell of the risk sets, the rise in Breslow's baseline. Past the horizon it is 0."""
        cases, sets = self.cases, self.fit.likelihood.sets
        events = sets.totals(cases.weight * sets.event * (cases.time <= cases.horizon))
        return events / sets.at_risk(cases.weight * np.exp(predictor)).clip(1e-300)

    def _log_hazard(self, predictor: Floats) -> Floats:
        """Each row's, summed to the horizon."""
        baseline = np.bincount(self.fit.likelihood.sets.stratum, self._rises(predictor))
        return predictor + np.log(baseline.clip(LEAST_HAZARD))[self.fit.stratum]
