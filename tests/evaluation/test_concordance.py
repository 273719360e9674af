"""The figures of R are those of survival 3.5.3: concordance(Surv(t, y == 1) ~ x, reverse = TRUE, ymax = 15, ...)."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from samples import cell, config, row
from scipy.stats import kendalltau

import fitreport
from fitreport.outcomes.censored.observed import with_censoring
from fitreport.outcomes.concordance import Concordance
from fitreport.outcomes.observed import Times
from fitreport.stats.cases import Cases
from fitreport.stats.resampled_counts import Ordering

i = np.arange(1, 201)
T, Y = i * 37 % 23 * 1.0, np.array([0, 1, 2, 1])[(i * i + i // 7) % 4]
X, W = np.round(i * 53 % 17 - T / 2), 1.0 + i * 5 % 3
FRAME = pd.DataFrame({"t": T, "y": Y, "x": X, "z": np.sin(i), "g": np.where(i % 2, "u", "v")})
ASKED = {"positive": "1", "follow_up": {"column": "t", "horizon": 15, "competing": ["2"], "censoring": "independent"}}


def measured(t=T, y=Y, x=X, horizon=15, columns=None, fold=None, **design):
    times = Times(t, (y == 2) & (t <= horizon), horizon)
    cases = replace(Cases.of((y == 1) & (t <= horizon)), **design)
    return Concordance(x, with_censoring(cases, times, np.zeros(len(t), bool), columns or {})[0], times, fold)


def test_ten_rows_with_ties_give_the_figures_of_r():
    frame = pd.DataFrame(
        {"t": [1, 2, 2, 2, 3, 4, 5, 6, 7, 8], "y": [1, 1, 1, 0, 1, 0, 1, 1, 0, 1], "x": [3, 4, 1, 2, 3, 1, 0, 2, 1, 0]}
    )
    asked = {"follow_up": {"column": "t", "horizon": 5.5}}
    found = fitreport.tables(config(score="x", data=asked), frame)["measures"]
    assert [cell(found, name).estimate for name in ("harrell_c", "uno_c")] == pytest.approx([0.7419355, 0.7010747])


@pytest.mark.parametrize(
    ("design", "units", "estimates", "errors"),
    [
        ({}, np.inf, (0.708688462028, 0.684888614924), (0.0313481565514, 0.0326014986007)),
        (
            {"weight": W / W.mean(), "weighting": "sampling"},
            200,
            (0.704613399629, 0.683241827994),
            (0.0336167533441, 0.0345309155006),
        ),
        ({"cluster": i % 40}, 40, (0.708688462028, 0.684888614924), (0.0281758710231, 0.0298667208163)),
    ],
)
def test_estimates_and_errors_are_those_of_r(design, units, estimates, errors):
    found = measured(y=Y % 2, **design)
    assert found.observed.ravel() == pytest.approx(estimates)
    # R leaves out the factor for few units.
    assert np.array(found.errors()) * np.sqrt(1 - 1 / units) == pytest.approx(errors)


def test_a_competing_event_is_a_time_without_end_and_a_fold_is_a_stratum_in_r():
    for found, expected in (
        (measured(), (0.668714076412, 0.0335046963478)),
        (measured(y=Y % 2, fold=i % 3), (0.726837672282, 0.0328177953351)),
    ):
        assert (found.observed[0, 0], found.errors()[0]) == pytest.approx(expected)


def test_each_refit_is_counted_as_a_walk_over_all_pairs_counts_it():
    random, found = np.random.default_rng(0), measured()
    cases, base, rank = found.cases, random.poisson(1, (4, 200)), random.integers(-9, 9, (4, 200)) + 0.5
    weight = cases.weights_in(base)
    both = found.of_refits(Ordering.of_refits(rank, 2 * np.arange(200) + cases.outcome), base, weight)
    outlasts = (T[:, None] < T) | ((T[:, None] == T) & ~cases.outcome)
    for b, w, x, figures in zip(base, weight, rank, both.T, strict=True):
        inverse = (w / b.clip(1))[:, None]
        harrell = np.outer(b * cases.outcome, b) * (outlasts | found.times.competing)
        uno = harrell * inverse * np.where(outlasts, inverse, inverse.T)
        right = (np.sign(x[:, None] - x) + 1) / 2
        assert figures == pytest.approx([np.average(right, weights=each) for each in (harrell, uno)])


@pytest.mark.parametrize("events", [1, 8, 64, 512, 4095, 4096])
def test_a_tree_of_any_depth_gives_kendalls_tau_where_nothing_ties_or_is_censored(events):
    random = np.random.default_rng(events)
    time = 1.0 + random.permutation(events + 1)
    x = random.normal(size=len(time)) - time / events
    expected = (1 - kendalltau(time, x).statistic) / 2
    assert measured(time, 1 * (time <= events), x, events).observed.ravel() == pytest.approx(expected, abs=1e-12)


def test_with_modelled_censoring_unos_pairs_have_the_weights_of_both_rows():
    found = measured(columns={"early": (T + 9 * np.sin(i) < 8) * (Y == 0) + 1.0 * (i % 4 == 0)})
    cases, base = found.cases, np.random.default_rng(0).poisson(1, (3, 200)) * 1.0
    assert cases.censoring_strata is not None
    weight, right = cases.weights_in(base), (np.sign(X[:, None] - X) + 1) / 2
    rivals = (T[:, None] < T) | ((T[:, None] == T) & ~cases.outcome) | found.times.competing
    for own, figures in zip(zip(base, weight, strict=True), found.under(base, weight).T, strict=True):
        pairs = (np.outer(each * cases.outcome, each) * rivals for each in own)
        assert figures == pytest.approx([np.average(right, weights=each) for each in pairs])


def test_unos_c_is_that_of_the_uncensored_rows_even_where_censoring_depends_on_the_score():
    random = np.random.default_rng(0)
    x, (event, other, lost) = random.normal(size=20_000), random.exponential(size=(3, 20_000))
    ends = np.stack([lost / np.where(x > 0, 2.0, 0.1), event / np.exp(x), 4 * other])
    truth = measured(ends[1:].min(axis=0), ends[1:].argmin(axis=0) + 1, x, 1).observed[0, 0]
    seen = ends.min(axis=0), ends.argmin(axis=0), x, 1
    modelled, one_curve = measured(*seen, {"high": (x > 0) * 1.0}), measured(*seen)
    assert abs(modelled.observed[1, 0] - truth) < 2 * modelled.errors()[1] < abs(one_curve.observed[1, 0] - truth)


def test_c_has_an_interval_on_every_basis_and_in_groups_and_is_compared_and_checked(analyse):
    checks = [{"measure": "uno_c", "at_least": 0.9}, {"measure": "uno_c", "model": "x", "better_than": "m"}]
    data = ASKED | {"holdout": {"fraction": 0.3}}
    more = {"cross_validation": {"folds": 3, "repeats": 2}, "subgroups": ["g"], "checks": checks}
    settings = config("z + g", data=data, replicates=60, **more)
    settings["models"]["x"] = {"score": "x"}
    findings, _ = analyse(settings, FRAME)
    for name in ("harrell_c", "uno_c"):
        bases = ("apparent", "corrected", "out_of_bag", "cross_validated", "holdout")
        rows = [row(findings, name, basis=basis) for basis in bases]
        assert all(each.lower < each.estimate < each.upper for each in (*rows, row(findings, name, group="g=u")))
        assert rows[1].estimate < rows[0].estimate - 0.01
        differences = [each for each in findings.comparisons[0].differences if each.measure == name]
        assert len(differences) == 5
        assert all(each.lower < each.difference < each.upper for each in differences)
    checked = [each for each in findings.monitoring.checks if not each.standard]
    assert checked[0].verdict == "fail"
    assert checked[-1].estimate == pytest.approx(differences[-1].difference)


def test_an_outcome_with_no_times_has_no_c_and_a_check_on_it_is_refused():
    frame = FRAME.assign(y=Y % 2)
    assert "uno_c" not in set(fitreport.tables(config("x", replicates=30), frame)["measures"].measure)
    with pytest.raises(fitreport.InputError, match=r"uno_c needs `data\.follow_up`"):
        fitreport.tables(config("x", checks=[{"measure": "uno_c", "at_least": 0.6}]), frame)


def test_probabilities_of_one_tie_whether_or_not_the_row_was_censored():
    found = fitreport.tables(config(score="p", data=ASKED), FRAME.assign(p=(X > 3) * 1.0))["measures"]
    assert cell(found, "harrell_c").estimate == pytest.approx(measured(x=(X > 3) * 1.0).observed[0, 0])
