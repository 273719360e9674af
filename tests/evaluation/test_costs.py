import numpy as np
import pytest
import statsmodels.api as sm
from samples import config, row, simulated
from scipy.special import logit

from fitreport import InputError

DATA = simulated(300).assign(loss=lambda frame: 6 * np.exp(frame.b), review=lambda frame: 1 + frame.a**2)


@pytest.mark.parametrize("prevalence", [None, 0.2])
@pytest.mark.parametrize(("miss", "hit"), [(10, 2), ("loss", 2), ("loss", "review"), (10, "review")])
def test_right_classifications_can_cost_too(analyse, miss, hit, prevalence):
    costs = {"false_positive": 2, "false_negative": miss, "true_positive": hit, "true_negative": 0.5}
    settings = config(score="p", costs=costs | {"prevalence": prevalence}, threshold="min_cost", replicates=30)
    findings, _ = analyse(settings, DATA)
    flagged, share = DATA.p.to_numpy() > np.append(DATA.p, 0)[:, None], prevalence or DATA.y.mean()
    of_events = np.where(flagged, DATA.get(hit, hit), DATA.get(miss, miss))[:, DATA.y == 1].mean(axis=1)
    cheapest = (share * of_events + (1 - share) * np.where(flagged, 2, 0.5)[:, DATA.y == 0].mean(axis=1)).min()
    assert row(findings, "expected_cost", "chosen").estimate == pytest.approx(cheapest)
    assert row(findings, "expected_cost", "chosen", "corrected").estimate > cheapest


def test_a_hit_that_costs_more_than_a_miss_is_refused(analyse):
    with pytest.raises(InputError, match="`true_positive` is above `false_negative`"):
        analyse(config(score="p", costs={"false_positive": 1, "false_negative": 2, "true_positive": 3}), DATA)


def test_net_benefit_and_calibration_are_restated_at_the_prevalence_in_use(analyse):
    costs = {"false_positive": 1, "false_negative": 5, "prevalence": 0.1}
    findings, _ = analyse(config(score="p", costs=costs, threshold=0.3), DATA)
    weight = np.where(DATA.y, 0.1 / DATA.y.sum(), 0.9 / (1 - DATA.y).sum())
    family, log_odds = sm.families.Binomial(), logit(DATA.p)
    expected = {
        "observed_expected": 0.1 / (weight @ DATA.p),
        "calibration_intercept": sm.GLM(DATA.y, np.ones(300), family, log_odds, var_weights=weight)
        .fit()
        .params.iloc[0],
        "calibration_slope": sm.GLM(DATA.y, sm.add_constant(log_odds), family, var_weights=weight).fit().params.p,
    }
    for name, value in expected.items():
        found = row(findings, f"deployed_{name}")
        assert found.lower < found.estimate == pytest.approx(value, rel=1e-5)
    benefit = weight @ ((DATA.p > 0.3) * np.where(DATA.y, 1, -3 / 7))
    assert row(findings, "deployed_net_benefit", "chosen").estimate == pytest.approx(benefit)
