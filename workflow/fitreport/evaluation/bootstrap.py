"""One pass over the resamples, which serves every interval, band and correction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fitreport.data.cohort import Rows
from fitreport.evaluation.operating_points import OperatingPoints
from fitreport.evaluation.replicates import Fixed, Repeated, Replicates, Trouble, has_one_class, join
from fitreport.evaluation.sample import Sample, Scored, samples_of
from fitreport.models.design import Design
from fitreport.resampling.bootstrap import Resamples
from fitreport.settings import DecisionRule
from fitreport.stats import logit_kernels
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.by_level import ByLevel
from fitreport.stats.choices import Rule
from fitreport.stats.links import LINKS
from fitreport.stats.refit import CompiledLikelihood, Refitter
from fitreport.stats.resampled_counts import Ordering, ResampledCounts
from fitreport.stats.sufficient import SufficientStatistics

# Streams 0 and 1 draw the training and the held-out part. The next two draw their rows, for groups within one cluster.
ROW_STREAMS = 2


@dataclass(frozen=True)
class Subject:
    model: Scored
    operating: OperatingPoints
    design: Design | None


def resample(
    subject: Subject,
    rows: Rows,
    decision: DecisionRule,
    seed: int,
    batches: Sequence[range],
    on_progress: Callable[[int], None] = lambda done: None,
) -> Replicates:
    """The resamples depend on the rows and the seed alone, so the differences between models are paired."""
    runner, results = _Runner(subject, rows, decision), []
    for batch in batches:
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            results.append(runner.run(seed, batch))
        on_progress(len(batch))
    return join(results)


def _statistics(
    resampled_counts: ResampledCounts, cuts: Floats, losses: Floats | None, calibration: Floats | None = None
) -> SufficientStatistics:
    return SufficientStatistics.of(
        resampled_counts.events,
        resampled_counts.non_events,
        resampled_counts.flagged(cuts),
        resampled_counts.rank_measures(),
        losses,
        calibration,
    )


def _sum_losses(log_likelihood: Floats, residual: Floats, y: Floats, weight: Floats) -> Floats:
    sums = np.empty((4, max(len(residual), len(weight))))
    logit_kernels.sum_losses(log_likelihood, residual, y, weight, sums)
    return sums


class _Scorer:
    """The reported scores on one part of the rows. They are sorted once."""

    def __init__(self, sample: Sample, operating: OperatingPoints, groups: dict[str, Ints]) -> None:
        self.sample = sample
        self.points = operating.at_points[None]
        # The envelope of a fit on its own rows comes from the refits.
        self.operating = self.points if sample.basis == "apparent" else operating.everywhere[None]
        rank, outcome = sample.scores.rank, sample.cases.outcome
        self.ordering = Ordering.of_fixed(rank, outcome)
        self.groups = {name: (rows, Ordering.of_fixed(rank, outcome, rows)) for name, rows in groups.items()}
        self.in_one_cluster = {name for name, rows in groups.items() if sample.cases.lie_in_one_cluster(rows)}
        self.by_row: Floats | None = None
        if sample.scores.is_probability:
            self.by_row = np.stack(
                [sample.scores.log_likelihood(outcome), outcome - sample.scores.value(rank), outcome]
            )

    def run(self, seed: int, stream: int, batch: range) -> tuple[Resamples, Fixed, ResampledCounts]:
        cases, groups = self.sample.cases, {}
        drawn = by_row = Resamples.draw(cases, seed, stream, batch)
        if self.in_one_cluster:
            by_row = Resamples.draw(replace(cases, cluster=None), seed, stream + ROW_STREAMS, batch)
        for name, (rows, ordering) in self.groups.items():
            weight = (by_row if name in self.in_one_cluster else drawn).weight
            groups[name] = _statistics(
                ordering.accumulate(weight, cases), self.points[:, :1], self._losses(weight, rows)
            )
        resampled_counts = self.ordering.accumulate(drawn.weight, cases)
        statistics = _statistics(resampled_counts, self.operating, self._losses(drawn.weight, None))
        return drawn, Fixed(statistics, resampled_counts.curves(), resampled_counts.gains(), groups), resampled_counts

    def at_points(self, weight: Floats) -> SufficientStatistics:
        return _statistics(self.ordering.accumulate(weight, self.sample.cases), self.points, self._losses(weight, None))

    def _losses(self, weight: Floats, rows: Ints | None) -> Floats | None:
        if self.by_row is None:
            return None
        by_row, weight = (each if rows is None else each.take(rows, axis=1) for each in (self.by_row, weight))
        return _sum_losses(by_row[:1], by_row[1:2], by_row[2], weight)


class _Runner:
    def __init__(self, subject: Subject, rows: Rows, decision: DecisionRule) -> None:
        self.operating, self.design, self.decision = subject.operating, subject.design, decision
        samples = samples_of(subject.model, rows)
        self.scorers = [
            _Scorer(sample, subject.operating, rows.groups(sample.basis == "holdout")) for sample in samples
        ]
        self.sample = samples[0]
        if (design := self.design) is not None:
            cases = self.sample.cases
            # Column by column in memory, the products with a few sets of coefficients run at twice the speed.
            columns = np.asfortranarray(design.columns)
            self.likelihood = CompiledLikelihood(
                columns, cases.outcome, design.link, design.has_intercept, design.firth
            )
            if design.levels is not None:
                self.likelihood = ByLevel(**vars(self.likelihood), levels=design.levels, share=cases.weight / cases.n)
            self.refitter = Refitter(self.likelihood, cases, design.coefficients * (not design.is_separated))
            self.tags = 2 * np.arange(len(cases)) + cases.outcome
            self.as_observed = Resamples.as_observed(cases).weight

    def run(self, seed: int, batch: range) -> Replicates:
        parts = [scorer.run(seed, stream, batch) for stream, scorer in enumerate(self.scorers)]
        repeated = self._refit(*parts[0][:2]) if self.design else self._repick(*parts[0])
        return Replicates(tuple(fixed for _, fixed, _ in parts), repeated)

    def _pick(self, resampled_counts: ResampledCounts) -> Floats:
        """Shape (replicate, point)."""
        rules = self.operating.rules
        picked: dict[Rule, Floats] = {
            rule: resampled_counts.pick(rule, self.decision.prices) for rule in set(rules) if rule.is_tuned
        }
        fixed = np.full(len(resampled_counts.events), self.operating.points[0].cut)
        return np.column_stack([picked.get(rule, fixed) for rule in rules])

    def _repick(self, drawn: Resamples, fixed: Fixed, resampled_counts: ResampledCounts) -> Repeated:
        """With no fit, only the thresholds are learnt, so only the counts at them are needed."""
        cuts, counts, count = self._pick(resampled_counts), self.sample.counts, len(drawn.weight)
        both = np.hstack([cuts, np.broadcast_to(self.operating.at_points, cuts.shape)])
        left_out = SufficientStatistics.of(*self.scorers[0].ordering.count(drawn.left_out, self.sample.cases, both))
        original = counts.flagged[:, counts.step_at(cuts.T)]
        return Repeated(
            replace(fixed.statistics, flagged=resampled_counts.flagged(cuts)),
            SufficientStatistics.of(np.full(count, counts.events), np.full(count, counts.non_events), original),
            left_out.at(slice(cuts.shape[1])),
            left_out.at(slice(cuts.shape[1], None)),
            cuts.T,
            np.empty((0, count)),
            np.zeros(count, np.uint8),
        )

    def _refit(self, drawn: Resamples, fixed: Fixed) -> Repeated:
        cases = self.sample.cases
        coefficients, eta, trouble = self._fit(drawn.weight, has_one_class(fixed.statistics))
        ordering = Ordering.of_refits(eta, self.tags)
        log_odds, y = replace(self.sample.scores, rank=eta).log_odds(), self.likelihood.y
        by_row = self.likelihood.fit_to_rows(eta)

        def judged(resampled_counts: ResampledCounts, cuts: Floats, weight: Floats) -> SufficientStatistics:
            calibration = np.empty((2, len(eta)))
            logit_kernels.recalibrate(log_odds, by_row[1], y, weight, calibration)
            return _statistics(resampled_counts, cuts, _sum_losses(*by_row, y, weight), calibration)

        on_resample = ordering.accumulate(drawn.weight, cases)
        cuts = self._pick(on_resample)
        with_grid = np.hstack([cuts, np.broadcast_to(self.operating.grid_cuts, (len(cuts), len(self.operating.grid)))])
        return Repeated(
            judged(on_resample, with_grid, drawn.weight),
            judged(ordering.accumulate(self.as_observed, cases), with_grid, self.as_observed),
            judged(ordering.accumulate(drawn.left_out, cases), cuts, drawn.left_out),
            self.scorers[0].at_points(drawn.left_out),
            cuts.T,
            coefficients.T,
            trouble,
        )

    def _fit(self, weight: Floats, one_class: Bools) -> tuple[Floats, Floats, Ints]:
        """Each resample's coefficients, its linear predictor on all the rows, and what went wrong."""
        assert self.design is not None
        # A resample of one class has no fit, and is skipped later. The full data stand in for it until then.
        if one_class.any():
            weight = np.where(one_class[:, None], self.as_observed, weight)
        fits = self.refitter.refit(weight)
        eta = fits.coefficients @ self.likelihood.columns.T
        trouble = np.where(fits.converged, 0, Trouble.FAILED).astype(np.uint8)
        if fits.flat.any():
            lost, separated = self.likelihood.diagnose(fits.coefficients[fits.flat], weight[fits.flat] * 1.0)
            trouble[fits.flat] |= (lost * Trouble.LOST_LEVEL | separated * Trouble.SEPARATED).astype(np.uint8)
            stopped = (trouble & Trouble.SEPARATED) > 0
            eta[stopped] = self._temper(eta[stopped])
        return fits.coefficients, eta, trouble

    def _temper(self, eta: Floats) -> Floats:
        """Pull a separated refit's runaway scores in to what the sample could support, keeping their order.

        Otherwise its log loss on other rows would depend on where the iterations happened to stop.
        """
        assert self.design is not None
        edge = 1 / (2 * self.sample.cases.n)
        low, high = LINKS[self.design.link].predictor(np.array([edge, 1 - edge]))
        if not self.design.is_separated:
            low, high = min(low, self.sample.counts.levels[-1]), max(high, self.sample.counts.levels[0])
        inside = eta.clip(low, high)
        return inside + 0.01 * np.arcsinh(eta - inside)
