"""One pass over the resamples, which serves every interval, band and correction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fitreport.data.cohort import Rows
from fitreport.evaluation.operating_points import OperatingPoints
from fitreport.evaluation.replicates import Fixed, Repeated, Replicates, has_one_class, join
from fitreport.evaluation.sample import Sample, flagged_by, for_tuning
from fitreport.models.refits import Repeater
from fitreport.resampling.bootstrap import CensoredResamples, Resamples
from fitreport.resampling.protocols import ResamplingPlan, Splits
from fitreport.settings import DecisionRule
from fitreport.stats import logit_kernels, roc
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.choices import Rule
from fitreport.stats.resampled_counts import Ordering, ResampledCounts
from fitreport.stats.sufficient import SufficientStatistics

# Streams 0 and 1 draw the training and the held-out part. The next two draw their rows, for groups within one cluster.
ROW_STREAMS = 2


def resample(
    samples: list[Sample],
    repeater: Repeater | None,
    operating: OperatingPoints,
    rows: Rows,
    decision: DecisionRule,
    plan: ResamplingPlan,
    batches: Sequence[range],
    on_progress: Callable[[int], None] = lambda done: None,
) -> Replicates:
    """The resamples depend on the rows and the plan alone, so the differences between models are paired."""
    scorers, results = [_Scorer(sample, operating, sample.groups(rows)) for sample in samples], []
    learner = _Learner(scorers[tuning := for_tuning(samples)], operating, decision)
    for batch in batches:
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            parts = [scorer.run(plan, int(scorer.sample.basis.is_held_out), batch) for scorer in scorers]
            repeated = learner.refit(repeater, *parts[0][:2]) if repeater else learner.repick(*parts[tuning])
        results.append(Replicates(tuple(fixed for _, fixed, _ in parts), repeated))
        on_progress(len(batch))
    return join(results)


def _statistics(
    resampled: ResampledCounts,
    steps: Ints,
    losses: Floats | None,
    calibration: Floats | None = None,
    ranked: ResampledCounts | None = None,
) -> SufficientStatistics:
    flagged, ranking = resampled.flagged(steps), (ranked or resampled).rank_measures()
    return SufficientStatistics.of(resampled.events, resampled.non_events, flagged, ranking, losses, calibration)


def _sum_losses(log_likelihood: Floats, residual: Floats, y: Floats, weight: Floats) -> Floats:
    sums = np.empty((4, max(len(residual), len(weight))))
    logit_kernels.sum_losses(log_likelihood, residual, y, weight, sums)
    return sums


@dataclass(frozen=True)
class _Spread(Splits):
    """Resamples of the training rows, over each row's places in a cross-validated sample, before any censoring."""

    drawn: Splits
    place: Ints
    share: Floats

    @cached_property
    def weight(self) -> Floats:
        return self.drawn.base_weight.take(self.place, axis=1) * self.share

    @property
    def left_out(self) -> Floats:
        return self.drawn.base_left_out.take(self.place, axis=1) * self.share


class _Scorer:
    """The reported scores on one part of the rows. They are sorted once."""

    def __init__(self, sample: Sample, operating: OperatingPoints, groups: dict[str, Ints]) -> None:
        self.sample = sample
        self.points = operating.at_points[None]
        calls = sample.folding.calls if sample.folding else {}
        self.calls = {k: calls[point.name] for k, point in enumerate(operating.points) if point.name in calls}
        # The envelope of a fit on its own rows comes from the refits.
        self.cuts = self.points if sample.basis.is_learnt_from else operating.everywhere[None]
        rank, outcome = sample.scores.rank, sample.cases.outcome
        self.ordering = Ordering.of_fixed(rank, outcome)
        self.groups = {name: (rows, Ordering.of_fixed(rank, outcome, rows)) for name, rows in groups.items()}
        self.in_one_cluster = {name for name, rows in groups.items() if sample.cases.lie_in_one_cluster(rows)}
        is_censored = sample.cases.exit is not None
        self.censored = {name: sample.within(name, rows).cases for name, rows in groups.items() if is_censored}
        self.risk = sample.scores.values if is_censored and sample.scores.is_probability else None
        self.by_row: Floats | None = None
        if sample.scores.is_probability:
            self.by_row = np.stack([sample.scores.log_likelihood(outcome), outcome - sample.scores.values, outcome])

    def run(self, plan: ResamplingPlan, stream: int, batch: range) -> tuple[Splits, Fixed, ResampledCounts]:
        cases, groups = self.sample.cases, {}
        drawn = by_row = self._draw(plan, stream, batch, whole_clusters=True)
        if self.in_one_cluster:
            by_row = self._draw(plan, stream + ROW_STREAMS, batch, whole_clusters=False)
        scratch = np.zeros((len(batch), len(cases)) if self.censored else 0)
        for name, (rows, ordering) in self.groups.items():
            own = by_row if name in self.in_one_cluster else drawn
            if (group := self.censored.get(name)) is None or group.exit is None:
                weight = own.weight
            else:
                weight = scratch
                weight[:, rows] = group.censoring.weights(own.base_weight.take(rows, axis=1))
            counted = ordering.accumulate(weight, cases)
            steps, ranked = counted.steps_at(self.points[:, :1]), self._for_ranking(counted, ordering, weight, rows)
            groups[name] = _statistics(counted, steps, self._losses(weight, rows), ranked=ranked)
            if self.risk is not None:
                groups[name] = replace(groups[name], expected=own.base_weight.take(rows, axis=1) @ self.risk[rows])
            if 0 in self.calls:
                groups[name].flagged[:, 0] = flagged_by(self.calls[0][rows], cases.take(rows), weight[:, rows])
        resampled = self.ordering.accumulate(drawn.weight, cases)
        ranked = self._for_ranking(resampled, self.ordering, drawn.weight, slice(None))
        losses = self._losses(drawn.weight, None)
        statistics = _statistics(resampled, resampled.steps_at(self.cuts), losses, ranked=ranked)
        if self.risk is not None:
            statistics = replace(statistics, expected=np.einsum("ri,i->r", drawn.base_weight, self.risk))
        for point, flags in self.calls.items():
            statistics.flagged[:, point] = flagged_by(flags, cases, drawn.weight)
        return drawn, Fixed(statistics, ranked.curves(), ranked.gains(), groups), resampled

    def _draw(self, plan: ResamplingPlan, stream: int, batch: range, whole_clusters: bool) -> Splits:
        """A cross-validated row is drawn once for all its repeats."""
        folding = self.sample.folding
        cases = folding.training if folding else self.sample.cases
        drawn = plan.draw(cases if whole_clusters else replace(cases, cluster=None), stream, batch)
        if folding is None:
            return drawn
        judged = self.sample.cases
        spread = _Spread(drawn, folding.place, judged.base_weight / cases.base_weight[folding.place])
        return spread if judged.exit is None else CensoredResamples(spread, judged)

    def _for_ranking(
        self, counted: ResampledCounts, ordering: Ordering, weight: Floats, rows: Ints | slice
    ) -> ResampledCounts:
        """As `Sample.for_ranking`, in each replicate."""
        folding, cases = self.sample.folding, self.sample.cases
        if folding is None:
            return counted
        balanced = np.zeros(weight.shape)
        balanced[:, rows] = roc.balanced(folding.fold[rows], cases.outcome[rows], weight[:, rows])
        return ordering.accumulate(balanced, cases)

    def out_of_bag(self, drawn: Splits) -> SufficientStatistics:
        counted = self.ordering.accumulate(drawn.left_out, self.sample.cases)
        found = _statistics(counted, counted.steps_at(self.points), self._losses(drawn.left_out, None))
        return found if self.risk is None else replace(found, expected=drawn.base_left_out @ self.risk)

    def _losses(self, weight: Floats, rows: Ints | None) -> Floats | None:
        if self.by_row is None:
            return None
        by_row, weight = (each if rows is None else each.take(rows, axis=1) for each in (self.by_row, weight))
        return _sum_losses(by_row[:1], by_row[1:2], by_row[2], weight)


class _Learner:
    """What is learnt again on each resample of the training rows: the thresholds, and the fit if there is one."""

    def __init__(self, scorer: _Scorer, operating: OperatingPoints, decision: DecisionRule) -> None:
        self.scorer, self.sample, self.operating, self.decision = scorer, scorer.sample, operating, decision

    @cached_property
    def _by_row(self) -> tuple[Floats, Ints, Floats]:
        """The outcomes, the tags that ride in a refit's ranks, and the weights of the rows as observed."""
        cases = self.sample.cases
        return (
            cases.outcome.astype(float),
            2 * np.arange(len(cases)) + cases.outcome,
            Resamples.as_observed(cases).weight,
        )

    def _pick(self, resampled: ResampledCounts) -> Floats:
        """Shape (replicate, point)."""
        rules = self.operating.rules
        picked: dict[Rule, Floats] = {
            rule: resampled.pick(rule, self.decision.prices) for rule in set(rules) if rule.is_tuned
        }
        fixed = np.full(len(resampled.events), self.operating.points[0].cut)
        return np.column_stack([picked.get(rule, fixed) for rule in rules])

    def repick(self, drawn: Splits, fixed: Fixed, resampled: ResampledCounts) -> Repeated:
        """With no fit, only the thresholds are learnt, so only the counts at them are needed."""
        cuts, counts, count = self._pick(resampled), self.sample.counts, len(drawn.weight)
        both = np.hstack([cuts, np.broadcast_to(self.operating.at_points, cuts.shape)])
        left_out = SufficientStatistics.of(*self.scorer.ordering.count(drawn.left_out, self.sample.cases, both))
        original = counts.flagged[:, counts.step_at(cuts.T)]
        return Repeated(
            replace(fixed.statistics, flagged=resampled.flagged(resampled.steps_at(cuts))),
            SufficientStatistics.of(np.full(count, counts.events), np.full(count, counts.non_events), original),
            left_out.at(slice(cuts.shape[1])),
            left_out.at(slice(cuts.shape[1], None)),
            cuts.T,
            np.empty((0, count)),
            np.zeros(count, np.uint8),
            np.empty((0, count)),
        )

    def refit(self, repeater: Repeater, drawn: Splits, fixed: Fixed) -> Repeated:
        cases, (y, tags, as_observed), one_class = self.sample.cases, self._by_row, has_one_class(fixed.statistics)
        # A resample of one class has no fit, and is skipped later. The full data stand in for it until then.
        refits = repeater.refit(
            np.where(one_class[:, None], as_observed, drawn.weight) if one_class.any() else drawn.weight
        )
        ordering = Ordering.of_refits(refits.rank, tags)
        log_odds = replace(self.sample.scores, rank=refits.rank).log_odds()

        def judged(resampled: ResampledCounts, steps: Ints, weight: Floats, base: Floats) -> SufficientStatistics:
            calibration = np.empty((2, len(log_odds)))
            logit_kernels.recalibrate(log_odds, refits.residual, y, weight, calibration)
            found = _statistics(
                resampled, steps, _sum_losses(refits.log_likelihood, refits.residual, y, weight), calibration
            )
            return found if cases.exit is None else replace(found, expected=np.vecdot(base, y - refits.residual))

        on_resample = ordering.accumulate(drawn.weight, cases)
        cuts = self._pick(on_resample)
        grid = np.broadcast_to(self.operating.grid_cuts, (len(cuts), len(self.operating.grid)))
        with_grid = on_resample.steps_at(np.hstack([cuts, grid]))
        at_points = with_grid[:, : cuts.shape[1]]
        return Repeated(
            judged(on_resample, with_grid, drawn.weight, drawn.base_weight),
            judged(ordering.accumulate(as_observed, cases), with_grid, as_observed, cases.base_weight),
            judged(ordering.accumulate(drawn.left_out, cases), at_points, drawn.left_out, drawn.base_left_out),
            self.scorer.out_of_bag(drawn),
            cuts.T,
            refits.kept.T,
            refits.trouble,
            refits.terms_kept.T,
        )
