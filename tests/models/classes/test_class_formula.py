"""Multinomial and proportional-odds fits, against nnet::multinom, MASS::polr and statsmodels."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

from fitreport import formula
from fitreport.errors import InputError
from fitreport.evaluation.classes.terms import term_tests
from fitreport.models.classes.formula import RECIPE
from fitreport.models.classes.refits import repeater_of
from fitreport.models.protocols import weighted
from fitreport.models.summary import Trouble
from fitreport.outcomes.classes.cases import ClassCases
from fitreport.resampling.protocols import Split
from fitreport.settings import ModelSettings

GRADES = ("low", "medium", "high")
both_kinds = pytest.mark.parametrize("ordered", [False, True])
# MASS::housing: satisfaction, within influence, within type, within contact.
HOUSING = [
    21, 21, 28, 34, 22, 36, 10, 11, 36, 61, 23, 17, 43, 35, 40, 26, 18, 54, 13, 9, 10, 8, 8, 12,
    6, 7, 9, 18, 6, 7, 15, 13, 13, 7, 5, 11, 14, 19, 37, 17, 23, 40, 3, 5, 23, 78, 46, 43,
    48, 45, 86, 15, 25, 62, 20, 23, 20, 10, 22, 24, 7, 10, 21, 57, 23, 13, 31, 21, 13, 5, 6, 13,
]  # fmt: skip


def housing():
    contact, kind, influence, label = np.array(list(product(range(2), range(4), range(3), range(3)))).T
    codes = {"influence": influence, "kind": kind, "contact": contact}
    frame = pd.DataFrame({name: pd.Categorical(np.array([*"abcd"])[each]) for name, each in codes.items()})
    return frame, replace(ClassCases.labelled(label, 3), weight=np.array(HOUSING, float), weighting="frequency")


def drawn(rows=400, seed=1):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"x": random.normal(50, 10, rows), "z": random.normal(size=rows)})
    label = np.digitize((frame.x - 50) / 10 + random.logistic(size=rows), [-0.5, 1])
    return frame, ClassCases.labelled(label, 3), random


def recipe(text, frame, **settings):
    return RECIPE(formula.parse(text, list(frame)), ModelSettings(name="m", classes=GRADES, **settings))


def fitted(text, frame, cases, **settings):
    return recipe(text, frame, **settings).fit(frame, cases)


def figures(predictor, field="estimate"):
    return [getattr(row, field) for row in predictor.summary.coefficients]


def test_proportional_odds_gives_the_figures_of_polr():
    fit = fitted("influence + kind + contact", *housing(), ordered=True)
    assert figures(fit, "term")[-2:] == ["low|medium", "medium|high"]
    estimates = [0.5663937, 1.2888191, -0.57235, -0.3661864, -1.0910147, 0.360284, -0.4961351, 0.6907083]
    errors = [0.1046528, 0.1271561, 0.119238, 0.1551733, 0.151486, 0.0955358, 0.1248472, 0.1254719]
    assert figures(fit) + figures(fit, "std_error") == pytest.approx(estimates + errors, abs=1e-6)
    found = {row.measure: row.estimate for row in fit.summary.estimates}
    assert (found["deviance"], found["aic"]) == pytest.approx((3479.1493, 3495.1493))


def test_the_multinomial_gives_the_figures_of_multinom():
    fit = fitted("influence + kind + contact", *housing())
    assert figures(fit, "class_name") == ["medium"] * 7 + ["high"] * 7
    medium = [-0.4192287, 0.4463959, 0.6649353, -0.4356887, 0.1313703, -0.6665704, 0.3608519]
    high = [-0.1387427, 0.7348632, 1.6126311, -0.7356317, -0.4079781, -1.4123277, 0.481827]
    errors = [0.1592296, 0.136938, 0.1671317, 0.1552714, 0.2114966, 0.2001494, 0.1241371]
    assert figures(fit) + figures(fit, "std_error")[7:] == pytest.approx(medium + high + errors, abs=1e-6)
    assert (fit.summary.likelihood_ratio.statistic, fit.summary.likelihood_ratio.df) == pytest.approx((178.793755, 12))


def test_the_test_of_proportional_odds_is_pearsons_where_the_freer_model_is_saturated():
    frame, cases = housing()
    fit = fitted("kind", frame, cases, ordered=True)
    kind, risk = frame.kind.cat.codes.to_numpy(), fit.score(frame, cases.row).rank
    seen = np.bincount(kind * 3 + cases.label, cases.weight).reshape(4, 3)
    expected = np.array([cases.weight[kind == each] @ risk[kind == each] for each in range(4)])
    test = fit.summary.proportional_odds
    assert (test.statistic, test.df) == pytest.approx((((seen - expected) ** 2 / expected).sum(), 3))


def test_twelve_rows_that_can_be_worked_by_hand():
    frame = pd.DataFrame({"x": [0.0] * 6 + [1.0] * 6})
    cases = ClassCases.labelled(np.array([0, 0, 0, 1, 1, 2, 0, 1, 1, 2, 2, 2]), 3)
    assert figures(fitted("x", frame, cases, ordered=True)) == pytest.approx([1.60944, 0, 1.60944], abs=1e-5)
    assert figures(fitted("x", frame, cases))[1::2] == pytest.approx([1.09861, 2.19722], abs=1e-5)
    assert figures(fitted("x", frame, cases, ordered=True, method="multinomial")) == figures(fitted("x", frame, cases))
    kept = np.arange(12) != 6
    fit = fitted("x", frame[kept], cases.take(kept))
    assert "separated by x: in 5 of 11 rows the fit rules out the class 'low'" in fit.summary.alerts[0].text
    assert np.isnan(figures(fit)).tolist() == [False, True, False, True]
    assert np.isfinite(figures(fitted("x", frame[kept], cases.take(kept), ordered=True))).all()


@both_kinds
def test_complete_separation_names_the_term_that_suffices(ordered):
    frame, cases, _ = drawn(60)
    fit = fitted("z + x", frame, ClassCases.labelled(np.digitize(frame.x, [45, 55]), 3), ordered=ordered)
    assert (fit.summary.alerts[0].severity, fit.design.is_separated) == ("grave", True)
    assert "separated by x:" in fit.summary.alerts[0].text
    assert np.isfinite(fit.score(frame, cases.row).rank).all()


@both_kinds
def test_an_aliased_term_is_dropped_and_units_change_nothing(ordered):
    frame, cases, _ = drawn()
    other = frame.assign(x=frame.x * 1e6 + 1e12, twice=2 * frame.z)
    plain, fit = fitted("x + z", frame, cases, ordered=ordered), fitted("x + z + twice", other, cases, ordered=ordered)
    assert "twice" in fit.summary.alerts[0].text
    assert fit.score(other, cases.row).rank == pytest.approx(plain.score(frame, cases.row).rank, abs=1e-8)


def test_clustered_errors_are_those_of_statsmodels():
    from statsmodels.discrete.discrete_model import MNLogit

    frame, cases, _ = drawn()
    cluster = np.arange(400) // 4
    theirs = MNLogit(cases.label, np.c_[np.ones(400), frame]).fit(disp=False)
    model, params = theirs.model, theirs.params.ravel(order="F")
    sums, bread = model.score_obs(params).reshape(100, 4, -1).sum(axis=1), np.linalg.inv(model.hessian(params))
    errors = np.sqrt(np.diag(bread @ sums.T @ sums @ bread) * 100 / 99)
    assert figures(fitted("x + z", frame, replace(cases, cluster=cluster)), "std_error") == pytest.approx(errors)


@both_kinds
def test_sampling_weights_give_the_estimates_of_counts_and_wider_errors(ordered):
    frame, counted = housing()
    sampled = replace(counted, weight=counted.weight / counted.weight.mean(), weighting="sampling")
    first, second = (fitted("influence + kind", frame, each, ordered=ordered) for each in (counted, sampled))
    assert figures(second) == pytest.approx(figures(first))
    assert (np.array(figures(second, "std_error")) > 3 * np.array(figures(first, "std_error"))).all()


@both_kinds
@pytest.mark.parametrize("impute", [None, "simple", "indicator"])
def test_a_refit_is_the_whole_fit_to_its_rows(ordered, impute):
    frame, cases, random = drawn(1500)
    if impute:
        frame.loc[:200, "x"] = np.nan
    own, weight = recipe("x + z", frame, ordered=ordered, impute=impute), random.poisson(1, 1500) * 1.0
    found = repeater_of(own, own.fit(frame, cases).design, frame, cases)(Split(weight, weight == 0))
    assert found.trouble.tolist() == [0]
    whole = own.fit(*weighted(frame, cases, weight)).score(frame, cases.row).rank
    assert np.abs(found.rank[0] - whole).max() < 1e-4


@both_kinds
def test_a_resample_of_one_class_fails_and_one_of_two_keeps_the_scale(ordered):
    frame, cases, _ = drawn()
    own = recipe("x", frame, ordered=ordered)
    repeater = repeater_of(own, own.fit(frame, cases).design, frame, cases)
    one, two = (repeater(Split(kept * 1.0, ~kept * 1.0)) for kept in (cases.label == 0, cases.label != 1))
    assert (one.trouble[0], two.trouble[0]) == (Trouble.FAILED, Trouble.SEPARATED)
    assert two.rank[0, :, 1] == pytest.approx(1 / 800, rel=0.01)


@both_kinds
def test_multiple_imputation_draws_with_the_class_and_so_keeps_the_slope(ordered):
    frame, cases, random = drawn(1500)
    full = fitted("x + z", frame, cases, ordered=ordered)
    frame.loc[random.random(1500) < 0.4, "x"] = np.nan
    pooled, place = fitted("x + z", frame, cases, ordered=ordered, impute="multiple"), 0 if ordered else 4
    assert figures(pooled)[place] == pytest.approx(figures(full)[place], rel=0.12)
    assert figures(pooled, "std_error")[place] > 1.1 * figures(full, "std_error")[place]


def test_a_few_gaps_that_lack_a_class_get_no_term_by_default():
    frame, cases, _ = drawn()
    frame.loc[np.flatnonzero(cases.label < 2)[:8], "x"] = np.nan
    fit = fitted("x", frame, cases, impute="indicator", imputes_by_default=True)
    assert (fit.equation.imputation.marked, fit.summary.alerts) == ((), ())


@pytest.mark.parametrize(("text", "cause"), [("x + offset(z)", "offset"), ("0 + x", "intercept"), ("x", "'medium'")])
def test_what_cannot_be_fitted_is_refused_by_name(text, cause):
    frame, cases, _ = drawn()
    with pytest.raises(InputError, match=cause):
        fitted(text, frame[cases.label != 1], cases.take(cases.label != 1))


@both_kinds
def test_the_model_with_no_predictors_gives_the_shares(ordered):
    frame, cases, _ = drawn()
    assert fitted("1", frame[[]], cases, ordered=ordered).score(frame[[]], cases.row).rank[0] == pytest.approx(
        cases.totals / 400
    )


@pytest.mark.parametrize(
    ("ordered", "df", "statistics"),
    [(True, [2, 3, 1], [108.2392, 55.91008, 14.30621]), (False, [4, 6, 2], [109.117455, 62.226922, 16.059732])],
)
def test_terms_have_the_likelihood_ratios_of_drop1_and_the_other_tests_come_near(ordered, df, statistics):
    frame, cases = housing()
    fit = fitted("influence + kind + contact", frame, cases, ordered=ordered)
    ratios, by_wald = (list(term_tests(fit.design, fit.equation.encoding, cases, pooled)) for pooled in (False, True))
    rows = np.repeat(np.arange(72), HOUSING)
    alone = replace(ClassCases.labelled(cases.label[rows], 3), cluster=np.arange(len(rows)))
    robust = list(term_tests(fit.design.of_rows(rows), fit.equation.encoding, alone, False))
    assert [row.statistic for row in ratios] == pytest.approx(statistics)
    for found in (ratios, by_wald, robust):
        assert [row.df for row in found] == df
        assert [row.statistic for row in found] == pytest.approx(statistics, rel=0.08)
