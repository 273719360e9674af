import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from samples import DATA_A, config, row, simulated

from fitreport.errors import InputError
from fitreport.stats import newton
from fitreport.stats.glm import STATSMODELS_LINKS


def terms(findings):
    return {coefficient.term: coefficient for coefficient in findings.models[0].summary.coefficients}


@pytest.mark.parametrize("link", STATSMODELS_LINKS)
def test_a_fit_agrees_with_a_statsmodels_formula(analyse, link):
    data, formula = simulated(), "y ~ a * g + I(b ** 2)"
    family = sm.families.Binomial(getattr(sm.families.links, STATSMODELS_LINKS[link])())
    theirs = smf.glm(formula, data, family=family).fit(tol=1e-13)
    findings, _ = analyse(config(formula, link=link), data)
    for term in ("Intercept", "a", "g[T.v]", "a:g[T.w]"):
        ours = terms(findings)[term]
        expected = theirs.params[term], theirs.bse[term], theirs.pvalues[term]
        assert (ours.estimate, ours.std_error, ours.p_value) == pytest.approx(expected, rel=1e-4)
    assert row(findings, "aic").estimate == pytest.approx(theirs.aic)
    assert findings.models[0].summary.likelihood_ratio.statistic == pytest.approx(
        theirs.null_deviance - theirs.deviance
    )


@pytest.mark.parametrize("labels", [(0, 1), ("no", "yes"), (False, True)])
def test_the_event_is_the_second_label(analyse, labels):
    findings, _ = analyse(config("x"), DATA_A.assign(y=DATA_A.y.map(dict(enumerate(labels)))))
    slope = terms(findings)["x"]
    assert (slope.estimate, slope.std_error, row(findings, "auc").estimate) == pytest.approx(
        (2.1972, 1.6330, 0.75), abs=1e-4
    )


@pytest.mark.parametrize("x", [DATA_A.x * 1e9, DATA_A.x + 1e9])
def test_the_units_of_a_predictor_change_no_probability(analyse, x):
    findings, _ = analyse(config("x"), DATA_A.assign(x=x))
    assert row(findings, "brier").estimate == pytest.approx(0.1875, abs=1e-12)


def test_a_fitted_probability_equal_to_the_threshold_is_not_above_it(analyse):
    strict, _ = analyse(config("x", threshold=0.75), DATA_A)
    inclusive, _ = analyse(config("x", threshold=0.75, positive_when="at_or_above"), DATA_A)
    assert (row(strict, "tp", "chosen").estimate, row(inclusive, "tp", "chosen").estimate) == (0, 3)


def test_an_aliased_term_is_dropped_by_name(analyse):
    findings, _ = analyse(config("x + z"), DATA_A.assign(z=DATA_A.x))
    assert terms(findings)["x"].estimate == pytest.approx(2.1972, abs=1e-4)
    assert np.isnan(terms(findings)["z"].estimate)
    assert any(alert.text.endswith(": z.") for alert in findings.alerts)


@pytest.mark.parametrize(("x", "y"), [([1, 2, 3, 4], [0, 0, 1, 1]), ([0, 0, 0, 0, 1, 1], [0, 0, 1, 1, 1, 1])])
def test_separation_leads_the_warnings_and_gets_no_wald_test(analyse, x, y):
    findings, _ = analyse(config("x", replicates=50), pd.DataFrame({"x": x, "y": y}))
    assert "separated by x" in findings.alerts[0].text
    assert "method: firth" in findings.alerts[0].text
    assert np.isnan(terms(findings)["x"].p_value)


def test_separation_names_the_predictor_that_gives_the_outcome_away(analyse):
    data = simulated(3000)
    findings, _ = analyse(config("a + g + leak + b"), data.assign(leak=data.y + data.b / 100))
    assert "separated by leak:" in findings.alerts[0].text


def test_a_fit_that_runs_out_of_steps_is_never_reported(analyse, monkeypatch):
    monkeypatch.setattr(newton, "MOST_STEPS", 2)
    with pytest.raises(InputError, match="did not converge"):
        analyse(config("a + b"), simulated())


def test_firths_method_adds_a_half_to_each_cell_of_a_two_by_two_table(analyse):
    data = pd.DataFrame({"y": [0, 0, 1, 1, 0, 1, 1, 1, 1, 1], "x": [0] * 6 + [1] * 4})
    findings, _ = analyse(config("x", method="firth", replicates=100), data)
    assert [each.estimate for each in findings.models[0].summary.coefficients] == pytest.approx(
        [0, np.log(9)], abs=1e-5
    )
    assert findings.models[0].classification.resamples.failed == 0
