import numpy as np
import pytest
import statsmodels.api as sm
from samples import cell, simulated
from scipy.special import expit, logit

from fitreport import evaluate


def test_slope_and_intercept_have_the_wald_intervals_of_statsmodels():
    data = simulated()
    log_odds = 1.7 * logit(data.p) + 0.5
    table = evaluate(data.y, expit(log_odds), replicates=0)
    binomial = sm.families.Binomial()
    fits = {
        "calibration_slope": sm.GLM(data.y, sm.add_constant(log_odds), binomial).fit(tol=1e-12),
        "calibration_intercept": sm.GLM(data.y, np.ones(len(data)), binomial, offset=log_odds).fit(tol=1e-12),
    }
    for name, fit in fits.items():
        found = cell(table, name)
        assert (found.estimate, found.lower, found.upper) == pytest.approx(
            (fit.params.iloc[-1], *fit.conf_int().iloc[-1])
        )


def test_the_ici_and_the_gain_from_recalibration_find_a_known_distortion():
    data = simulated(20_000)
    bold = expit(2 * logit(data.p))
    table = evaluate(data.y, bold, replicates=0)
    assert (
        cell(table, "ici").lower
        < np.abs(bold - data.p).mean()
        < cell(table, "ici").upper
        < cell(table, "ici").estimate + 0.015
    )
    assert cell(table, "recalibration_gain").estimate == pytest.approx(((bold - data.p) ** 2).mean(), abs=0.002)


def test_hosmer_lemeshow_groups_by_the_distinct_deciles():
    table = evaluate([1, 1, 0, 0, 0] * 2 + [1, 1, 1, 1, 0], np.repeat([0.2, 0.5, 0.8], 5), replicates=0)
    assert cell(table, "hosmer_lemeshow").estimate == pytest.approx(1.45)
    assert cell(table, "hosmer_lemeshow_p").estimate == pytest.approx(0.694, abs=5e-4)
