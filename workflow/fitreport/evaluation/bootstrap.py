"""One pass over the resamples, which serves every interval, band and correction."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from fitreport.data.cohort import Rows
from fitreport.evaluation.merged_counts import Merged, as_cuts_of
from fitreport.evaluation.operating_points import OperatingPoints
from fitreport.evaluation.replicates import Fixed, Repeated, Replicates, join, recentred
from fitreport.evaluation.sample import Sample, flagged_by, for_tuning
from fitreport.models.protocols import Repeater
from fitreport.models.refits import Refits
from fitreport.models.repeaters import AsScored
from fitreport.resampling.bootstrap import Bootstrap, BootstrapPlan
from fitreport.resampling.draws import as_observed
from fitreport.resampling.protocols import Split, Splits
from fitreport.resampling.resample import Progress, resample
from fitreport.settings import DecisionRule
from fitreport.stats import logit_kernels
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.choices import RocPart, Rule
from fitreport.stats.resampled_counts import Ordering, ResampledCounts
from fitreport.stats.sufficient import SufficientStatistics

# Streams 0 and 1 draw the training and the held-out part. The next two draw their rows, for groups within one cluster.
ROW_STREAMS = 2
# Then two for each column of groups, where counted cases are merged.
COLUMN_STREAMS = 4


def replicates_of(
    samples: list[Sample],
    recipe: Repeater | None,
    operating: OperatingPoints,
    rows: Rows,
    decision: DecisionRule,
    bootstrap: Bootstrap,
    batches: Sequence[range],
    on_progress: Progress = lambda done: None,
    is_compared: bool = True,
) -> Replicates:
    """The resamples depend on the rows and the seed alone, so the differences between models are paired.

    With no `recipe`, only the thresholds are learnt again. `is_compared` says whether there are other models.
    """
    # C has its interval in closed form, so only a difference or a correction needs its replicates.
    scorers = [
        _Scorer(sample, operating, sample.groups(rows), bootstrap, is_compared or sample.basis.is_learnt_from)
        for sample in samples
    ]
    results = []
    learner = _Learner(scorers[tuning := for_tuning(samples)], operating, decision)
    plan = BootstrapPlan(bootstrap, samples[0].drawn_from, batches)
    predictions = resample(recipe or AsScored(samples[0].scores.rank), plan, on_progress)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        for found, batch in zip(predictions, batches, strict=True):
            parts = [scorer.run(found.splits, batch) for scorer in scorers]
            repeated = learner.refit(found) if isinstance(found, Refits) else learner.repick(*parts[tuning])
            results.append(Replicates(tuple(fixed for _, fixed, _ in parts), repeated))
    return join(results)


def merged_replicates_of(
    samples: list[Sample],
    operating: OperatingPoints,
    rows: Rows,
    decision: DecisionRule,
    bootstrap: Bootstrap,
    batches: Sequence[range],
    on_progress: Progress = lambda done: None,
) -> Replicates:
    """As `replicates_of`, where `can_merge` holds. A resample then costs the same however long the table is."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        scorers, results = [_MergedScorer(sample, operating, rows, bootstrap) for sample in samples], []
        learner = _Learner(scorers[0].whole, operating, decision)
        for batch in batches:
            parts = [scorer.run(batch) for scorer in scorers]
            results.append(Replicates(tuple(fixed for _, fixed, _ in parts), learner.repick(*parts[0])))
            on_progress(len(batch))
    found = join(results)
    cuts = as_cuts_of(samples[0], learner.sample, found.repeated.cuts)
    return replace(found, repeated=replace(found.repeated, cuts=cuts))


def _statistics(
    resampled: ResampledCounts,
    steps: Ints,
    losses: Floats | None,
    part: RocPart | None,
    calibration: Floats | None = None,
    ranked: ResampledCounts | None = None,
) -> SufficientStatistics:
    ranked = ranked or resampled
    flagged, ranking = resampled.flagged(steps), ranked.rank_measures()
    found = SufficientStatistics.of(resampled.events, resampled.non_events, flagged, ranking, losses, calibration)
    return found.with_partial_auc(ranked.totals[0], ranked.totals[1], part)


def _sum_losses(log_likelihood: Floats, residual: Floats, y: Floats, weight: Floats) -> Floats:
    sums = np.empty((4, max(len(residual), len(weight))))
    logit_kernels.sum_losses(log_likelihood, residual, y, weight, sums)
    return sums


def _sum_risks(residual: Floats, y: Floats, weight: Floats) -> Floats:
    sums = np.empty(len(residual))
    logit_kernels.sum_risks(residual, y, weight, sums)
    return sums


class _Scorer:
    """Measures the reported scores of one sample on its resamples. They are sorted once."""

    def __init__(
        self,
        sample: Sample,
        operating: OperatingPoints,
        groups: dict[str, Ints],
        bootstrap: Bootstrap,
        counts_pairs: bool = False,
    ) -> None:
        self.sample, self.bootstrap, cases, calls = sample, bootstrap, sample.cases, sample.calls
        self.points, self.concordance = operating.at_points[None], sample.concordance if counts_pairs else None
        self.part = operating.roc_part
        self.calls = {k: calls[point.name] for k, point in enumerate(operating.points) if point.name in calls}
        # The envelope of a fit on its own rows comes from the refits.
        self.cuts = self.points if sample.basis.is_learnt_from else operating.everywhere[None]
        rank, outcome = sample.scores.rank, cases.outcome
        self.ordering = Ordering.of_fixed(rank, outcome)
        self.groups = {
            name: (rows, Ordering.of_fixed(rank, outcome, rows), cases.group_weights(rows))
            for name, rows in groups.items()
        }
        self.in_one_cluster = {name for name, rows in groups.items() if cases.lie_in_one_cluster(rows)}
        self.by_row: Floats | None = None
        if sample.scores.is_probability:
            self.by_row = np.stack([sample.scores.log_likelihood(outcome), outcome - sample.scores.values, outcome])

    @cached_property
    def risk(self) -> Floats:
        return self.sample.scores.values

    def run(self, training: Splits, batch: range) -> tuple[Splits, Fixed, ResampledCounts]:
        """`training` holds this batch's resamples of the training rows. Held-out rows are drawn on their own."""
        sample, stream = self.sample, int(self.sample.basis.is_held_out)
        drawn = by_row = (
            self._draw(sample.cases, stream, batch) if sample.basis.is_held_out else sample.spread(training)
        )
        if self.in_one_cluster:
            by_row = self._draw(replace(sample.drawn_from, cluster=None), stream + ROW_STREAMS, batch)
        groups = {name: self.group(name, by_row if name in self.in_one_cluster else drawn) for name in self.groups}
        return drawn, *self.measure(drawn, groups)

    def measure(self, drawn: Splits, groups: dict[str, SufficientStatistics]) -> tuple[Fixed, ResampledCounts]:
        cases = self.sample.cases
        resampled = self.ordering.accumulate(drawn.weight, cases)
        ranked = self._for_ranking(resampled, self.ordering, drawn.weight, slice(None))
        statistics = _statistics(
            resampled, resampled.steps_at(self.cuts), self._losses(drawn.weight), self.part, ranked=ranked
        )
        statistics = self._with_expected(statistics, lambda: np.einsum("ri,i->r", drawn.base_weight, self.risk))
        if self.concordance:
            statistics = statistics.with_concordance(self.concordance.under(drawn.base_weight, drawn.weight))
        for point, flags in self.calls.items():
            statistics.flagged[:, point] = flagged_by(flags, cases, drawn.weight)
        return Fixed(statistics, ranked.curves(), ranked.gains(), groups), resampled

    def out_of_bag(self, drawn: Splits) -> SufficientStatistics:
        counted = self.ordering.accumulate(drawn.left_out, self.sample.cases)
        found = _statistics(counted, counted.steps_at(self.points), self._losses(drawn.left_out), self.part)
        if self.concordance:
            found = found.with_concordance(self.concordance.under(drawn.base_left_out, drawn.left_out))
        return self._with_expected(found, lambda: np.einsum("ri,i->r", drawn.base_left_out, self.risk))

    def _draw(self, cases: Cases, stream: int, batch: range) -> Splits:
        return self.sample.spread(self.bootstrap.draw(cases, stream, batch))

    def group(self, name: str, drawn: Splits) -> SufficientStatistics:
        (rows, ordering, weigh), cases = self.groups[name], self.sample.cases
        weight = weigh(drawn.base_weight)
        counted = ordering.accumulate(weight, cases)
        steps, ranked = counted.steps_at(self.points[:, :1]), self._for_ranking(counted, ordering, weight, rows)
        found = _statistics(counted, steps, self._losses(weight, rows), self.part, ranked=ranked)
        if 0 in self.calls:
            found.flagged[:, 0] = flagged_by(self.calls[0][rows], cases.take(rows), weight[:, rows])
        return self._with_expected(found, lambda: drawn.base_weight.take(rows, axis=1) @ self.risk[rows])

    def _for_ranking(
        self, counted: ResampledCounts, ordering: Ordering, weight: Floats, rows: Ints | slice
    ) -> ResampledCounts:
        other = self.sample.ranking_weights(weight, rows)
        return counted if other is None else ordering.accumulate(other, self.sample.cases)

    def _with_expected(self, found: SufficientStatistics, summed: Callable[[], Floats]) -> SufficientStatistics:
        return self.sample.cases.with_expected(found, summed) if self.sample.scores.is_probability else found

    def _losses(self, weight: Floats, rows: Ints | None = None) -> Floats | None:
        if self.by_row is None:
            return None
        by_row, weight = (each if rows is None else each.take(rows, axis=1) for each in (self.by_row, weight))
        return _sum_losses(by_row[:1], by_row[1:2], by_row[2], weight)


class _MergedScorer:
    """Measures resamples of merged cells, and moves each figure by what merging does to it in the rows as observed.

    Each column of groups has cells and draws of its own, as no figure sets one column's groups against another's.
    """

    def __init__(self, sample: Sample, operating: OperatingPoints, rows: Rows, bootstrap: Bootstrap) -> None:
        points, self.bootstrap = operating.at_points, bootstrap
        by_column = [sample.groups(replace(rows, groupings=(grouping,))) for grouping in rows.groupings]
        merged = [Merged.whole(sample, operating.everywhere, points)]
        merged += [Merged.by_group(sample, groups, points[:1]) for groups in by_column]
        self.whole, *self.columns = (_Scorer(each.sample, operating, each.groups, bootstrap) for each in merged)
        exact = _Scorer(sample, operating, sample.groups(rows), bootstrap)
        self.exact, self.coarse = self._observed(exact, [exact]), self._observed(self.whole, self.columns)

    def run(self, batch: range) -> tuple[Splits, Fixed, ResampledCounts]:
        stream = int(self.whole.sample.basis.is_held_out)
        groups: dict[str, SufficientStatistics] = {}
        for position, column in enumerate(self.columns):
            own = self.bootstrap.draw(column.sample.cases, COLUMN_STREAMS + 2 * position + stream, batch)
            groups |= {name: column.group(name, own) for name in column.groups}
        drawn = self.bootstrap.draw(self.whole.sample.cases, stream, batch)
        fixed, resampled = self.whole.measure(drawn, groups)
        fixed = recentred(fixed, self.coarse, self.exact)
        return drawn, replace(fixed, curves=fixed.curves.clip(0, 1), gains=fixed.gains.clip(0, 1)), resampled

    @staticmethod
    def _observed(whole: _Scorer, columns: list[_Scorer]) -> Fixed:
        def itself(scorer: _Scorer) -> Split:
            return Split(*as_observed(scorer.sample.cases).repeat(2, axis=0))

        groups = {name: each.group(name, split) for each in columns for split in [itself(each)] for name in each.groups}
        return whole.measure(itself(whole), groups)[0]


class _Learner:
    """What is learnt again on each resample of the training rows: the thresholds, and the fit if there is one."""

    def __init__(self, scorer: _Scorer, operating: OperatingPoints, decision: DecisionRule) -> None:
        self.scorer, self.sample, self.operating, self.decision = scorer, scorer.sample, operating, decision

    @cached_property
    def _by_row(self) -> tuple[Floats, Ints, Floats]:
        """The outcomes, the tags that ride in a refit's ranks, and the weights of the rows as observed."""
        cases = self.sample.cases
        return cases.outcome.astype(float), 2 * np.arange(len(cases)) + cases.outcome, as_observed(cases)

    def _pick(self, resampled: ResampledCounts) -> Floats:
        """The cut that each point's rule picks in each resample, with shape (replicate, point)."""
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

    def refit(self, refits: Refits) -> Repeated:
        """Measures each refit on its resample, on the original rows, and on the rows that it left out."""
        cases, drawn, (y, tags, observed) = self.sample.cases, refits.splits, self._by_row
        ordering = Ordering.of_refits(refits.rank, tags)

        def measured(resampled: ResampledCounts, steps: Ints, weight: Floats, base: Floats) -> SufficientStatistics:
            calibration = np.empty((2, len(refits.rank)))
            logit_kernels.recalibrate(refits.log_odds, refits.residual, y, weight, calibration)
            losses = _sum_losses(refits.log_likelihood, refits.residual, y, weight)
            found = _statistics(resampled, steps, losses, self.operating.roc_part, calibration)
            if concordance := self.scorer.concordance:
                found = found.with_concordance(concordance.of_refits(ordering, np.atleast_2d(base), weight))
            return cases.with_expected(found, lambda: _sum_risks(refits.residual, y, np.atleast_2d(base)))

        on_resample = ordering.accumulate(drawn.weight, cases)
        cuts = self._pick(on_resample)
        grid = np.broadcast_to(self.operating.grid_cuts, (len(cuts), len(self.operating.grid)))
        with_grid = on_resample.steps_at(np.hstack([cuts, grid]))
        # Only the verdict over a range needs the whole grid out of bag.
        at_points = with_grid if self.decision.decision_range else with_grid[:, : cuts.shape[1]]
        return Repeated(
            measured(on_resample, with_grid, drawn.weight, drawn.base_weight),
            measured(ordering.accumulate(observed, cases), with_grid, observed, cases.base_weight),
            measured(ordering.accumulate(drawn.left_out, cases), at_points, drawn.left_out, drawn.base_left_out),
            self.scorer.out_of_bag(drawn),
            cuts.T,
            refits.kept.T,
            refits.trouble,
            refits.terms_kept.T,
        )
