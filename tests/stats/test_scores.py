import numpy as np
import pytest
from scipy.stats import gumbel_l

from fitreport.stats.scores import Scores


def test_the_fit_to_rows_on_the_cloglog_scale_is_that_of_gumbels_distribution_far_into_both_tails():
    rank = np.repeat([-200, -30, -2, 0, 0.7, 3, 6], 2)
    outcome = np.arange(len(rank)) % 2 == 0
    log_likelihood, residual, log_odds = Scores(rank, "cloglog").fit_to_rows(outcome)
    assert log_likelihood == pytest.approx(np.where(outcome, gumbel_l.logcdf(rank), gumbel_l.logsf(rank)))
    assert residual == pytest.approx(outcome - gumbel_l.cdf(rank))
    assert log_odds == pytest.approx(gumbel_l.logcdf(rank) - gumbel_l.logsf(rank))
