import numpy as np
import pytest
import statsmodels.api as sm
from samples import config, row, simulated
from scipy.special import logit

from fitreport import InputError

DATA = simulated(300)


def changed(values, *first):
    return DATA.assign(s=np.concatenate([first, values[len(first) :]]))


@pytest.mark.parametrize("stray", [1.0000000002, -1e-12])
def test_rounding_past_a_bound_is_still_a_probability(analyse, stray):
    data = changed(DATA.p, stray)
    findings, _ = analyse(config(score="s"), data)
    assert row(findings, "brier").estimate == pytest.approx(((data.y - data.s) ** 2).mean())


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (changed(100 * DATA.p), "percent"),
        (changed(DATA.p, 2.07), ""),
        (changed((DATA.p > 0.5) * 1), "classifications"),
        (changed(DATA.a), ""),
        (changed(np.ceil(10 * DATA.p)), ""),
        (changed(np.ceil(600 + 100 * DATA.a), 999), ""),
    ],
)
def test_a_score_that_loses_its_calibration_by_a_slip_says_so(analyse, data, words):
    findings, _ = analyse(config(score="s"), data)
    assert not findings.models[0].summary.is_probability
    assert [words in alert.text for alert in findings.models[0].summary.alerts] == [True] * bool(words)


def test_classifications_keep_their_own_table_and_a_decision_curve(analyse):
    data = changed((DATA.p < 0.5) * 1)
    findings, _ = analyse(config(score="s"), data)
    assert row(findings, "tp", "chosen").estimate == data.s @ data.y
    benefit = findings.models[0].sweeps[0].series["net_benefit"].estimate[19]
    assert benefit == pytest.approx(data.s @ np.where(data.y, 1, -0.25) / 300)


def test_a_certainty_that_proved_right_has_no_say_in_the_slope(analyse):
    findings, _ = analyse(config(score="s"), changed(DATA.p, *DATA.y[:3]))
    expected = sm.Logit(DATA.y[3:], sm.add_constant(logit(DATA.p[3:]))).fit(disp=0)
    slope = row(findings, "calibration_slope")
    assert [slope.estimate, slope.lower] == pytest.approx([expected.params.p, expected.conf_int().loc["p", 0]])


def test_the_largest_float_is_refused_as_a_code(analyse):
    with pytest.raises(InputError, match=r"data\.missing"):
        analyse(config(score="s"), changed(DATA.p, -1.797e308))
