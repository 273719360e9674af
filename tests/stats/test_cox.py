import numpy as np
import pytest
from statsmodels.duration.hazard_regression import PHReg

from fitreport.stats import cox

ROW = np.arange(60)
X = np.column_stack([np.sin(ROW), ROW % 3 - 1])
TIME, EVENT, STRATUM, WEIGHT = ROW * 7 % 11 + 2 * (X[:, 0] < 0), ROW % 5 > 0, ROW % 2, 0.5 + ROW % 4 / 2


def test_with_ties_and_strata_the_fit_is_statsmodels():
    found = cox.fit(cox.RiskSets.of(TIME, EVENT, STRATUM), X, np.ones(60))
    expected = PHReg(TIME + 1, X, EVENT, strata=STRATUM, ties="efron").fit()
    assert found.converged
    assert found.coefficients == pytest.approx(expected.params, abs=1e-5)
    assert np.linalg.inv(found.likelihood.information) == pytest.approx(expected.cov_params(), rel=1e-4)


def test_with_weights_the_fit_and_its_robust_errors_are_those_of_r():
    """From survival::coxph(Surv(time, event) ~ x + strata(stratum), weights = weight, robust = TRUE)."""
    found = cox.fit(cox.RiskSets.of(TIME, EVENT, STRATUM), X, WEIGHT)
    likelihood = found.likelihood
    pull = WEIGHT[:, None] * likelihood.score_residuals @ np.linalg.inv(likelihood.information)
    figures = [*found.coefficients, *np.linalg.norm(pull, axis=0), likelihood.log_likelihood]
    assert figures == pytest.approx([0.411816, 0.004221, 0.203035, 0.162173, -163.141923], abs=1e-5)
