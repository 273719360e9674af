"""Net benefit along the thresholds, at the prevalence in use, and what it gains over using no model."""

from dataclasses import dataclass, replace

import numpy as np

from fitreport.bases import Basis
from fitreport.evaluation.operating_points import OperatingPoints
from fitreport.evaluation.optimism import finite_or_nan, typical
from fitreport.evaluation.paired_savings import DOUBT
from fitreport.evaluation.replicates import Replicates
from fitreport.evaluation.sample import Sample, matrices_of, matrix_of
from fitreport.settings import DecisionRule
from fitreport.stats import intervals
from fitreport.stats.arrays import Floats
from fitreport.stats.measures import MEASURES
from fitreport.stats.savings import benefit_of_flag, paired_saving
from fitreport.stats.sufficient import SufficientStatistics

NEARLY = 1e-9


@dataclass(frozen=True)
class Gains:
    """The paired gain over the better of flagging all and none, at each threshold of the config's range."""

    estimate: Floats
    lower: Floats
    upper: Floats
    upper_of_all: Floats
    """Bonferroni's upper bounds, which hold at all the thresholds together."""
    flagged: Floats
    """The share of the cases."""
    between: tuple[float, float]
    """The least estimate and lower bound where the scores between those thresholds make the curve dip."""
    cases: float
    """The effective number."""


@dataclass(frozen=True)
class DecisionCurve:
    basis: Basis
    thresholds: Floats
    """Within the config's range, if it has one."""
    benefit: Floats
    lower: Floats
    upper: Floats
    flag_all: Floats
    prevalence: float
    gains: Gains | None = None


def decision_curves(
    samples: list[Sample],
    operating: OperatingPoints,
    replicates: Replicates | None,
    decision: DecisionRule,
    level: float,
) -> tuple[DecisionCurve, ...]:
    """The last sample's curve and then, for a fit on its own rows, those that allow for optimism."""
    sample, (low, high) = samples[-1], decision.decision_range or (0, 1)
    if not (sample.scores.has_net_benefit and sample.cases.has_both_classes):
        return ()
    places = np.flatnonzero((low <= operating.grid) & (operating.grid <= high) & (operating.grid < 1))
    thresholds, cuts = operating.grid[places], operating.grid_cuts[places]
    measure = MEASURES["deployed_net_benefit" if decision.prevalence else "net_benefit"]

    def observed(at: Floats) -> Floats:
        return measure(matrices_of(sample.statistics(at), decision, thresholds[:, None]))[:, 0]

    def resampled(found: SufficientStatistics) -> Floats:
        flagged = found.flagged[:, len(operating.points) + places]
        return finite_or_nan(measure(matrix_of(flagged, found.events, found.non_events, decision, thresholds[:, None])))

    benefit, blank = observed(cuts), np.full(len(cuts), np.nan)
    prevalence = decision.prevalence or sample.cases.events / sample.cases.n
    curve = DecisionCurve(
        sample.basis, thresholds, benefit, blank, blank, observed(np.full(len(cuts), -np.inf)), prevalence
    )
    pairs = _Pairs.of(sample, thresholds, decision, level) if decision.decision_range else None
    curve = replace(curve, gains=pairs.gains() if pairs else None)
    if replicates is None or sample.overfits:
        return (curve,)
    if not sample.basis.is_learnt_from:
        lower, upper = intervals.percentiles(resampled(replicates.fixed[-1].statistics), level)
        below, above = (sample.widening * each.clip(0) for each in (benefit - lower, upper - benefit))
        return (replace(curve, lower=benefit - below, upper=np.minimum(benefit + above, 1)),)
    changes = resampled(replicates.repeated.resample) - resampled(replicates.repeated.original)
    optimism = least = _means(changes)
    half = intervals.critical_value(level, sample.cases) * np.sqrt(_means((changes - optimism[:, None]) ** 2))
    found = [replace(curve, lower=benefit - half, upper=benefit + half)]
    by_basis = {Basis.CORRECTED: optimism}
    if pairs:
        by_basis[Basis.OUT_OF_BAG] = benefit - _means(resampled(replicates.repeated.out_of_bag))
    for basis, optimism in by_basis.items():
        if np.isfinite(optimism).all():
            # Out of bag undersells a model that has seen every row, so the upper end starts from the corrected figure.
            least = np.fmin(least, optimism)
            moved = replace(
                curve, basis=basis, benefit=benefit - optimism, gains=pairs.gains(optimism, least) if pairs else None
            )
            found.append(replace(moved, lower=moved.benefit - half, upper=benefit - least + half))
    return tuple(found)


def leading_curve(curves: tuple[DecisionCurve, ...], basis: Basis) -> DecisionCurve | None:
    """The curve on that basis, or else the last, which allows for the most."""
    return next((each for each in curves if each.basis == basis), curves[-1] if curves else None)


def _means(curves: Floats) -> Floats:
    return np.array([typical(each) for each in curves])


@dataclass(frozen=True)
class _Pairs:
    """The rule against flagging none and against flagging all, with the scores taken as fixed."""

    thresholds: Floats
    """Those of the grid, and then the dips."""
    count: int
    """How many are of the grid."""
    figures: Floats
    """Shape (3, policy, threshold): the gain, and the margins of its interval below and above."""
    flagged: Floats
    together: float
    """The factor by which a margin grows if it is to hold at all the grid's thresholds."""
    cases: float

    @staticmethod
    def of(sample: Sample, grid: Floats, decision: DecisionRule, level: float) -> "_Pairs":
        cases, z = sample.cases, intervals.critical_value(level, sample.cases)
        thresholds = np.r_[grid, _dips(sample, grid[0], grid[-1], decision)]
        figures, flagged = np.empty((3, 2, len(thresholds))), np.empty(len(thresholds))
        for place, threshold in enumerate(thresholds):
            flags = sample.scores.rank > sample.scores.cut(threshold, decision.inclusive)
            worth, flagged[place] = benefit_of_flag(cases.outcome, threshold), np.average(flags, weights=cases.weight)
            for policy, (stake, differs) in enumerate(((worth, flags), (-worth, ~flags))):
                figures[:, policy, place] = paired_saving(stake, differs, cases, decision.prevalence, z)
        figures[1:] *= sample.widening
        together = intervals.critical_value(1 - (1 - level) / len(grid), cases) / z
        return _Pairs(thresholds, len(grid), figures, flagged, together, cases.effective_cases)

    def gains(self, optimism: Floats | None = None, least: Floats | None = None) -> Gains:
        """As `savings.saving`. The rule must beat both policies, so each end is the lower of their ends."""
        (gain, below, above), count = self.figures, self.count
        most, least = (
            np.zeros(len(self.thresholds))
            if each is None
            else np.interp(self.thresholds, self.thresholds[:count], each)
            for each in (optimism, least)
        )
        estimate = gain.min(axis=0) - most
        lower = (gain - np.hypot(below, DOUBT * most)).min(axis=0) - most
        upper, upper_of_all = (
            (gain + factor * np.hypot(above, DOUBT * least)).min(axis=0) - least for factor in (1, self.together)
        )
        on_grid = (each[:count] for each in (estimate, lower, upper, upper_of_all, self.flagged))
        between = float(estimate[count:].min()), float(lower[count:].min())
        return Gains(*on_grid, between, self.cases)  # type: ignore[call-arg, arg-type]


def _dips(sample: Sample, low: float, high: float, decision: DecisionRule) -> Floats:
    """Of all the thresholds in the range, those at which the gain over each policy is least, and least sure.

    Between two scores the same rows are flagged and the gains move one way, so the least lie just beside a score.
    """
    counts, scores = sample.counts, sample.scores.value(sample.counts.levels)
    scores = scores[(low <= scores) & (scores <= high)]
    thresholds = np.r_[low, high, scores * (1 - NEARLY), scores * (1 + NEARLY)].clip(low, high)
    tp, fp = counts.flagged[:2, counts.step_at(sample.scores.cut(thresholds, decision.inclusive))]
    odds = thresholds / (1 - thresholds)
    if in_use := decision.prevalence:
        odds = odds * (1 - in_use) / in_use * counts.events / counts.non_events
    fn, tn = (counts.events - tp).clip(0), (counts.non_events - fp).clip(0)
    found = []
    for gain, variance in ((tp - fp * odds, tp + fp * odds**2), (tn * odds - fn, fn + tn * odds**2)):
        found += [gain.argmin(), (gain / np.sqrt(variance + 1 + odds**2)).argmin()]
    return thresholds[np.unique(found)]
