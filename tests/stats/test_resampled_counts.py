"""The compiled loops against the plain NumPy route, which other tests hold against scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest

from fitreport.evaluation.sample import matrix_of
from fitreport.resampling.bootstrap import Bootstrap
from fitreport.settings import DecisionRule
from fitreport.stats import roc, thresholds
from fitreport.stats.cases import Cases
from fitreport.stats.choices import Prices, Rule
from fitreport.stats.resampled_counts import Ordering
from fitreport.stats.threshold_counts import ThresholdCounts

TARGETS = [
    Rule("sensitivity", 0.8),
    Rule("specificity", 0.9),
    Rule("precision", 0.6),
    Rule("precision", 1),
    Rule("flag_rate", 0.2),
]


@pytest.mark.parametrize("seed", range(24))
def test_a_resample_gets_the_figures_of_its_copied_rows(seed):
    random = np.random.default_rng(seed)
    n = (25, 200, 1500)[seed % 3]
    y = random.random(n) < 0.4
    rank = (y * random.choice([-1, 0, 1, 1]) + random.normal(size=n)).round(seed % 4)
    cases, prices = Cases.of(y), Prices(2, 5, 0.2 if seed % 5 == 0 else None, true_positive=seed % 4)
    if seed % 2:
        cases = replace(
            cases, cost_if_wrong=(1 + 2 * y) * random.random(n), cost_if_right=random.random(n) * (seed % 4 == 1)
        )
        prices = Prices(None, None, prices.prevalence)
    weights = Bootstrap(2000, seed).draw(cases, 0, range(3)).weight
    ordering = (
        Ordering.of_fixed(rank, y) if seed < 12 else Ordering.of_refits(np.tile(rank, (3, 1)), 2 * np.arange(n) + y)
    )
    resampled_counts = ordering.accumulate(weights, cases)
    cuts = np.array([-np.inf, -0.5, 0, 1, np.inf]) + 1e-9 * (seed >= 12)
    for b, weight in enumerate(weights):
        rows = np.repeat(np.arange(n), weight.astype(int))
        counts = ThresholdCounts.of(rank[rows], cases.take(rows))
        expected = [roc.auc(counts), roc.ks(counts), roc.average_precision(counts)]
        np.testing.assert_allclose(resampled_counts.rank_measures()[:, b], expected)
        np.testing.assert_allclose(
            resampled_counts.flagged(resampled_counts.steps_at(cuts[None]))[..., b],
            counts.flagged[:, counts.step_at(cuts)],
            atol=1e-9,
        )

        def tables(flagged, counts=counts):
            return matrix_of(
                flagged, counts.events, counts.non_events, DecisionRule(prices=prices, prevalence=prices.prevalence)
            )

        for rule in [*map(Rule, thresholds.GAINS), *TARGETS]:
            assert (
                counts.step_at(resampled_counts.pick(rule, prices)[b]) == thresholds.pick(rule, counts, tables).step
            ), rule


@pytest.mark.parametrize("by_row", [False, True])
def test_counts_at_a_few_cuts_are_those_of_the_whole_ladder(by_row):
    random = np.random.default_rng(1)
    cases, rank = Cases.of(random.random(300) < 0.4), random.normal(size=300).round(1)
    if by_row:
        cases = replace(cases, cost_if_wrong=random.random(300), cost_if_right=random.random(300) / 2)
    ordering, weights = Ordering.of_fixed(rank, cases.outcome), Bootstrap(2000, 1).draw(cases, 0, range(20)).left_out
    cuts = random.choice([-np.inf, -0.5, 0, 0.05, 1, np.inf], (20, 5))
    resampled_counts, counted = ordering.accumulate(weights, cases), ordering.count(weights, cases, cuts)
    for ours, expected in zip(
        counted,
        (
            resampled_counts.events,
            resampled_counts.non_events,
            resampled_counts.flagged(resampled_counts.steps_at(cuts)),
        ),
        strict=True,
    ):
        np.testing.assert_array_equal(ours, expected)


def test_the_bands_follow_the_curves():
    y = np.array([1, 0, 1, 0], bool)
    sensitivity, precision = (
        Ordering.of_fixed(np.array([4.0, 3, 2, 1]), y).accumulate(np.ones((1, 4)), Cases.of(y)).curves()[..., 0]
    )
    np.testing.assert_allclose(sensitivity, np.where(roc.BAND_GRID < 0.5, 0.5, 1))
    np.testing.assert_allclose(precision, np.where(roc.BAND_GRID <= 0.5, 1, 2 / 3), rtol=1e-6)
