"""The published figures are the examples in the manuals of pmsampsize and pmvalsampsize, which follow the papers."""

import json
from math import exp

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, ndtri
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from fitreport.cli import main
from fitreport.stats import sample_size
from fitreport.stats.sample_size import Widths


@pytest.fixture
def size(capsys):
    def size(line):
        assert main(["size", *line.split(), "--json"]) == 0
        found = json.loads(capsys.readouterr().out)
        return [each["rows"] for each in found["criteria"].values()], found["rows"], found["events"]

    return size


def test_a_development_matches_the_published_example(size):
    assert size("--prevalence 0.174 --r-squared 0.288 --parameters 24") == ([623, 662, 221], 662, 116)


def test_a_development_from_its_auc_matches_the_published_example_within_that_ones_simulation_error(size):
    assert sample_size.r_squared_of_auc(0.89, 0.174) == pytest.approx(0.2902, abs=0.001)
    assert size("--prevalence 0.174 --auc 0.89 --parameters 24")[0] == pytest.approx([617, 661, 221], abs=2)


def test_a_cox_model_matches_the_published_example(size):
    line = f"--prevalence {1 - exp(-0.065 * 2)} --r-squared 0.051 --parameters 30 --horizon 2 --mean-follow-up 2.07"
    criteria, rows, events = size(line)
    assert (criteria[:2], rows, events) == ([5143, 1039], 5143, 692)


@pytest.mark.parametrize("rate", [0.01, 0.065, 0.4])
def test_the_risk_by_the_horizon_is_known_to_within_the_margin_at_its_minimum(rate):
    cases = sample_size.minimum_cases_over_time(1, 0.02, rate, 2.07, 2)[2]
    ends = np.clip(rate + np.array([-1.96, 1.96]) * np.sqrt(rate / (cases * 2.07)), 0, None)
    assert np.abs(np.exp(-2 * ends) - exp(-2 * rate)).max() == pytest.approx(0.05)


def test_the_r_squared_of_a_concordance_is_near_that_of_a_cox_fit():
    random = np.random.default_rng(1)
    x = random.normal(size=2000)
    time, end = random.exponential(np.exp(-0.8 * x)), random.uniform(0, 1, 2000)
    seen, time = time < end, np.minimum(time, end)
    pairs = time[seen, None] < time
    concordance = (pairs & (x[seen, None] > x)).sum() / pairs.sum()
    model = sm.PHReg(time, x[:, None], seen)
    r_squared = 1 - exp(-2 * (model.fit().llf - model.loglike(np.zeros(1))) / 2000)
    assert sample_size.r_squared_of_concordance(concordance, seen.mean()) == pytest.approx(r_squared, rel=0.15)


def test_a_validation_matches_the_published_example(size):
    (ratio, slope, auc), rows, _ = size("--prevalence 0.018 --auc 0.8 --oe-width 1")
    assert (ratio, auc, rows) == (pytest.approx(905, abs=1), 4252, slope)
    # The manual has 16,270, from 10,000 simulated rows. From a million, pmvalsampsize 0.2.1 for Python gives 17,183.
    assert slope == pytest.approx(17_183, rel=0.005)
    # It seeks the standard error in steps of 0.0001.
    assert size("--prevalence 0.018 --auc 0.8")[0][0] == pytest.approx(20_975, rel=0.003)


def test_a_validation_of_a_common_event_matches_pmvalsampsize(size):
    """Version 0.2.1 for Python, with lpcstat=-1.1223."""
    assert size("--prevalence 0.3 --auc 0.7")[0] == pytest.approx([898, 4132, 495], rel=0.003)


def test_the_slope_of_a_normal_linear_predictor_matches_the_published_example():
    """The manual's figure is from 1,000 simulated rows."""
    log_odds = norm.ppf((np.arange(20_000) + 0.5) / 20_000, -5, 2.5)
    assert sample_size.cases_for_slope(log_odds, np.full(20_000, 1 / 20_000), 0.2) == pytest.approx(4501, rel=0.03)


@pytest.mark.parametrize(("auc", "prevalence"), [(0.65, 0.4), (0.85, 0.1)])
def test_a_study_of_that_size_has_a_slope_of_that_precision(auc, prevalence):
    n = round(sample_size.validation_cases(auc, prevalence, Widths(calibration_slope=0.05))["calibration_slope"])
    random, spread = np.random.default_rng(2), 2**0.5 * ndtri(auc)
    y = random.random(n) < prevalence
    log_odds = np.log(prevalence / (1 - prevalence)) + spread * (random.normal(size=n) + spread * (y - 0.5))
    fit = sm.Logit(y, sm.add_constant(log_odds)).fit(disp=0)
    assert (roc_auc_score(y, log_odds), expit(log_odds).mean()) == pytest.approx((auc, prevalence), abs=0.01)
    assert np.ptp(fit.conf_int()[1]) == pytest.approx(0.05, rel=0.03)
    assert 1 - exp(-fit.llr / n) == pytest.approx(sample_size.r_squared_of_auc(auc, prevalence), rel=0.06)


def test_censoring_raises_a_validation_by_the_largest_weight(size):
    whole, censored = (size(f"--prevalence 0.2 --auc 0.75 {more}")[0] for more in ("", "--censored 0.5"))
    assert censored == pytest.approx(2 * np.array(whole), abs=1)


def test_the_first_line_gives_the_answer(capsys):
    main(["size", "--prevalence", "0.174", "--r-squared", "0.288", "--parameters", "24"])
    assert capsys.readouterr().out.startswith("Developing this model needs at least 662 rows, with 116 events.\n")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--prevalence 17 --auc 0.8", "--prevalence is 17"),
        ("--prevalence nan --auc 0.8", "--prevalence is nan"),
        ("--prevalence 0.1 --auc 0.5", "from 0.501 to 0.999"),
        ("--prevalence 0.1", "Give --auc"),
        ("--prevalence 0.1 --auc 0.8 --parameters 0", "--parameters is 0"),
        ("--prevalence 0.1 --auc 0.8 --parameters 3 --r-squared 0.1", "one of --auc and --r-squared"),
        ("--prevalence 0.1 --parameters 3 --r-squared 0.6", "Nagelkerke"),
        ("--prevalence 0.1 --auc 0.8 --parameters 3 --censored 0", "for a validation"),
        ("--prevalence 0.1 --auc 0.8 --horizon 3", "add --parameters"),
        ("--prevalence 0.1 --auc 0.8 --parameters 3 --horizon 3", "both --horizon and"),
        ("--prevalence 0.1 --auc 0.8 --parameters 3 --horizon 3 --mean-follow-up 700", "same unit"),
    ],
)
def test_a_question_with_no_answer_is_refused(line, message, capsys):
    assert main(["size", *line.split()]) == 2
    assert message in capsys.readouterr().err
