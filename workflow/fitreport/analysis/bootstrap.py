"""One pass over the resamples, which serves every interval, band and correction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fitreport.analysis.cuts import Cuts
from fitreport.analysis.design import Design
from fitreport.analysis.replicates import Fixed, Repeated, Replicates, Trouble, has_one_class, join
from fitreport.analysis.rows import Rows
from fitreport.analysis.settings import Policy
from fitreport.analysis.views import Scored, View, views_of
from fitreport.stats import logit_kernels
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.by_level import ByLevel
from fitreport.stats.choices import Rule
from fitreport.stats.ladders import Ladders, Ordering
from fitreport.stats.links import LINKS
from fitreport.stats.refit import CompiledLikelihood, Refitter
from fitreport.stats.resampling import Resamples
from fitreport.stats.tally import Tally

# Streams 0 and 1 draw the training and the held-out part. The next two draw their rows, for groups within one cluster.
ROW_STREAMS = 2


@dataclass(frozen=True)
class Subject:
    model: Scored
    cuts: Cuts
    design: Design | None


def resample(
    subject: Subject,
    rows: Rows,
    policy: Policy,
    seed: int,
    batches: Sequence[range],
    on_progress: Callable[[int], None] = lambda done: None,
) -> Replicates:
    """The resamples depend on the rows and the seed alone, so the differences between models are paired."""
    runner, results = _Runner(subject, rows, policy), []
    for batch in batches:
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            results.append(runner.run(seed, batch))
        on_progress(len(batch))
    return join(results)


def _tally(ladders: Ladders, cuts: Floats, losses: Floats | None, calibration: Floats | None = None) -> Tally:
    return Tally.of(
        ladders.events, ladders.non_events, ladders.flagged(cuts), ladders.rank_measures(), losses, calibration
    )


def _sum_losses(log_likelihood: Floats, residual: Floats, y: Floats, weight: Floats) -> Floats:
    sums = np.empty((4, max(len(residual), len(weight))))
    logit_kernels.sum_losses(log_likelihood, residual, y, weight, sums)
    return sums


class _Scorer:
    """The reported scores on one part of the rows. They are sorted once."""

    def __init__(self, view: View, cuts: Cuts, groups: dict[str, Ints]) -> None:
        self.view = view
        self.points = cuts.at_points[None]
        # The envelope of a fit on its own rows comes from the refits.
        self.cuts = self.points if view.basis == "apparent" else cuts.everywhere[None]
        rank, outcome = view.scores.rank, view.cases.outcome
        self.ordering = Ordering.of_fixed(rank, outcome)
        self.groups = {name: (rows, Ordering.of_fixed(rank, outcome, rows)) for name, rows in groups.items()}
        self.in_one_cluster = {name for name, rows in groups.items() if view.cases.lie_in_one_cluster(rows)}
        self.by_row: Floats | None = None
        if view.scores.is_probability:
            self.by_row = np.stack([view.scores.log_likelihood(outcome), outcome - view.scores.value(rank), outcome])

    def run(self, seed: int, stream: int, batch: range) -> tuple[Resamples, Fixed, Ladders]:
        cases, groups = self.view.cases, {}
        drawn = by_row = Resamples.draw(cases, seed, stream, batch)
        if self.in_one_cluster:
            by_row = Resamples.draw(replace(cases, cluster=None), seed, stream + ROW_STREAMS, batch)
        for name, (rows, ordering) in self.groups.items():
            weight = (by_row if name in self.in_one_cluster else drawn).weight
            groups[name] = _tally(ordering.climb(weight, cases), self.points[:, :1], self._losses(weight, rows))
        ladders = self.ordering.climb(drawn.weight, cases)
        tally = _tally(ladders, self.cuts, self._losses(drawn.weight, None))
        return drawn, Fixed(tally, ladders.curves(), ladders.gains(), groups), ladders

    def at_points(self, weight: Floats) -> Tally:
        return _tally(self.ordering.climb(weight, self.view.cases), self.points, self._losses(weight, None))

    def _losses(self, weight: Floats, rows: Ints | None) -> Floats | None:
        if self.by_row is None:
            return None
        by_row, weight = (each if rows is None else each.take(rows, axis=1) for each in (self.by_row, weight))
        return _sum_losses(by_row[:1], by_row[1:2], by_row[2], weight)


class _Runner:
    def __init__(self, subject: Subject, rows: Rows, policy: Policy) -> None:
        self.cuts, self.design, self.policy = subject.cuts, subject.design, policy
        views = views_of(subject.model, rows)
        self.scorers = [_Scorer(view, subject.cuts, rows.groups(view.basis == "holdout")) for view in views]
        self.view = views[0]
        if (design := self.design) is not None:
            cases = self.view.cases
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

    def _pick(self, ladders: Ladders) -> Floats:
        """Shape (replicate, point)."""
        rules = self.cuts.rules
        picked: dict[Rule, Floats] = {
            rule: ladders.pick(rule, self.policy.prices) for rule in set(rules) if rule.is_tuned
        }
        fixed = np.full(len(ladders.events), self.cuts.points[0].cut)
        return np.column_stack([picked.get(rule, fixed) for rule in rules])

    def _repick(self, drawn: Resamples, fixed: Fixed, ladders: Ladders) -> Repeated:
        """With no fit, only the thresholds are learnt, so only the counts at them are needed."""
        cuts, ladder, count = self._pick(ladders), self.view.ladder, len(drawn.weight)
        both = np.hstack([cuts, np.broadcast_to(self.cuts.at_points, cuts.shape)])
        left_out = Tally.of(*self.scorers[0].ordering.count(drawn.left_out, self.view.cases, both))
        original = ladder.flagged[:, ladder.step_at(cuts.T)]
        return Repeated(
            replace(fixed.tally, flagged=ladders.flagged(cuts)),
            Tally.of(np.full(count, ladder.events), np.full(count, ladder.non_events), original),
            left_out.at(slice(cuts.shape[1])),
            left_out.at(slice(cuts.shape[1], None)),
            cuts.T,
            np.empty((0, count)),
            np.zeros(count, np.uint8),
        )

    def _refit(self, drawn: Resamples, fixed: Fixed) -> Repeated:
        cases = self.view.cases
        coefficients, eta, trouble = self._fit(drawn.weight, has_one_class(fixed.tally))
        ordering = Ordering.of_refits(eta, self.tags)
        log_odds, y = replace(self.view.scores, rank=eta).log_odds(), self.likelihood.y
        by_row = self.likelihood.fit_to_rows(eta)

        def judged(ladders: Ladders, cuts: Floats, weight: Floats) -> Tally:
            calibration = np.empty((2, len(eta)))
            logit_kernels.recalibrate(log_odds, by_row[1], y, weight, calibration)
            return _tally(ladders, cuts, _sum_losses(*by_row, y, weight), calibration)

        on_resample = ordering.climb(drawn.weight, cases)
        cuts = self._pick(on_resample)
        with_grid = np.hstack([cuts, np.broadcast_to(self.cuts.grid_cuts, (len(cuts), len(self.cuts.grid)))])
        return Repeated(
            judged(on_resample, with_grid, drawn.weight),
            judged(ordering.climb(self.as_observed, cases), with_grid, self.as_observed),
            judged(ordering.climb(drawn.left_out, cases), cuts, drawn.left_out),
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
        edge = 1 / (2 * self.view.cases.n)
        low, high = LINKS[self.design.link].predictor(np.array([edge, 1 - edge]))
        if not self.design.is_separated:
            low, high = min(low, self.view.ladder.levels[-1]), max(high, self.view.ladder.levels[0])
        inside = eta.clip(low, high)
        return inside + 0.01 * np.arcsinh(eta - inside)
