"""The routes that large data take, against those of small data."""

from dataclasses import replace

import numpy as np
import pytest

from fitreport.stats import glm, newton
from fitreport.stats.cases import Cases
from fitreport.stats.newton import Likelihood
from fitreport.stats.threshold_counts import ThresholdCounts


def likelihood_of(n, link="logit"):
    random = np.random.default_rng(1)
    columns = np.column_stack([np.ones(n), random.normal(size=(n, 2))])
    return Likelihood(columns, columns @ [-0.5, 0.7, 0.2] > random.logistic(size=n), link)


@pytest.mark.parametrize("link", glm.STATSMODELS_LINKS)
def test_a_fit_in_blocks_from_a_pilot_is_the_same_fit(link, monkeypatch):
    likelihood = likelihood_of(3000, link)
    cases = replace(Cases.of(likelihood.outcome), weight=np.arange(3000) % 3 + 1.0, weighting="frequency")
    whole = glm.fit(likelihood, cases)
    monkeypatch.setattr(newton, "ROWS_AT_ONCE", 700)
    monkeypatch.setattr(newton, "PILOT_ROWS", 400)
    monkeypatch.setattr(glm, "MOST_CELLS_FOR_IRLS", 0)
    assert likelihood.head_start(cases.weight, np.zeros(3)).any()
    in_blocks = glm.fit(likelihood, cases)
    np.testing.assert_allclose(in_blocks.coefficients, whole.coefficients, atol=1e-8)
    np.testing.assert_allclose(in_blocks.covariance, whole.covariance, atol=1e-10)


@pytest.mark.parametrize("seen", ["one class", "separated", "reversed"])
def test_a_pilot_that_sees_odd_rows_is_ignored(seen, monkeypatch):
    monkeypatch.setattr(newton, "PILOT_ROWS", 300)
    likelihood = likelihood_of(3000)
    outcome, x = likelihood.outcome, likelihood.columns[::10, 1]
    outcome[::10] = {"one class": True, "separated": x > 0, "reversed": ~outcome[::10]}[seen]
    assert not likelihood.head_start(np.ones(3000), np.zeros(3)).any()


def test_a_ladder_of_counted_rows_is_that_of_weighted_ones():
    likelihood = likelihood_of(500)
    rank, cases = likelihood.columns[:, 1].round(1), Cases.of(likelihood.outcome)
    counted, weighted = (
        ThresholdCounts.of(rank, cases),
        ThresholdCounts.of(rank, replace(cases, weight=2 * cases.weight)),
    )
    np.testing.assert_array_equal(counted.levels, weighted.levels)
    np.testing.assert_array_equal(2 * counted.flagged, weighted.flagged)
