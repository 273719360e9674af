"""The likelihoods of several classes, against their own finite differences and the yes/no likelihood."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import chi2_contingency

from fitreport.stats import class_fit
from fitreport.stats.added_columns import Base
from fitreport.stats.cases import Cases
from fitreport.stats.class_likelihood import ClassLikelihood
from fitreport.stats.class_links import CLASS_LINKS
from fitreport.stats.class_refit import QuickRefits, refit
from fitreport.stats.class_score_test import ClassBase
from fitreport.stats.newton import Likelihood

both_kinds = pytest.mark.parametrize("kind", CLASS_LINKS)


def drawn(kind, rows=300, classes=4, seed=1):
    random = np.random.default_rng(seed)
    x = np.column_stack([np.ones(rows), random.normal(size=(rows, 2))])
    label = np.digitize(x[:, 1] + random.logistic(size=rows), np.linspace(-1.5, 1.5, classes - 1))
    return ClassLikelihood.of(x, label, classes, CLASS_LINKS[kind]), Cases.of(label > 0), random


@both_kinds
def test_the_gradient_and_the_hessian_are_the_derivatives_of_the_deviance(kind):
    likelihood, cases, random = drawn(kind)
    weight = random.uniform(0.5, 2, len(cases))
    at = likelihood.null(weight) + random.normal(0, 0.1, likelihood.block.size)
    gradient = approx_fprime(at, lambda b: -likelihood.deviance(b, weight) / 2, 1e-7)
    hessian = approx_fprime(at, lambda b: -likelihood.gradient(b, weight), 1e-7)
    assert likelihood.gradient(at, weight) == pytest.approx(gradient, abs=1e-3)
    assert likelihood.hessian(at, weight) == pytest.approx(hessian, abs=1e-3)


@both_kinds
def test_probabilities_sum_to_one_far_out_in_either_tail(kind):
    found = CLASS_LINKS[kind].probabilities(np.array([[-900.0, -40, 0, 40, 900]]) + np.array([[0], [1], [2]]))
    assert found.sum(axis=0) == pytest.approx(1)
    assert (found[:, 1:-1] > 0).all()


@both_kinds
@pytest.mark.parametrize("clustered", [False, True])
def test_with_two_classes_the_score_test_is_the_yes_no_one(kind, clustered):
    likelihood, cases, random = drawn(kind, classes=2)
    cases = replace(cases, cluster=np.arange(len(cases)) // 3 if clustered else None)
    added, base = random.normal(size=(len(cases), 3)), ClassBase.fitted(likelihood, cases)
    [usual] = Base.fitted(Likelihood(likelihood.block.columns, cases.outcome), cases, np.zeros(3)).test([(added, 1)])
    found = base.test(base.as_terms(added), 1)
    assert (found.statistic, found.df, found.p_value) == pytest.approx((usual.statistic, 2, usual.p_value), rel=1e-5)


@both_kinds
def test_quick_refits_agree_with_whole_fits(kind):
    likelihood, cases, random = drawn(kind, rows=3000)
    weights = random.poisson(1, (4, len(cases)))
    found, converged = QuickRefits(likelihood, cases, class_fit.fit(likelihood, cases).coefficients).probabilities(
        weights
    )
    assert converged.all()
    for quick, weight in zip(found, weights, strict=True):
        assert quick == pytest.approx(refit(likelihood, weight).probabilities(likelihood.block.columns, 4, 0), abs=1e-4)


@both_kinds
@pytest.mark.parametrize("absent", range(4))
def test_a_refit_that_lacks_a_class_keeps_the_whole_scale(kind, absent):
    likelihood, _, _ = drawn(kind)
    fit = refit(likelihood, (likelihood.label != absent) * 1.0)
    found = fit.probabilities(likelihood.block.columns, 4, 1e-3)
    assert fit.is_separated
    assert found.sum(axis=0) == pytest.approx(1)
    assert found[absent] == pytest.approx(1e-3, rel=0.01)


@both_kinds
def test_a_column_that_a_refit_lacks_is_not_taken_for_separation(kind):
    likelihood, _, _ = drawn(kind)
    rare = np.arange(300) < 30
    likelihood.block.columns[:, 2] = (rare - 0.1) / 0.3
    fit = refit(likelihood, ~rare * 1.0)
    assert (fit.lacks_a_column, fit.is_separated) == (True, False)


def test_a_sandwich_that_a_rare_class_leaves_too_small_does_not_decide_alone():
    """The four cases of the last class miss the added level by chance, so its scores there hardly vary."""
    label = np.r_[np.arange(396) % 2, [2] * 4]
    cases = replace(Cases.of(label > 0), cluster=np.arange(400) // 2)
    level = (np.arange(400) < 80) * 1.0
    base = ClassBase.fitted(ClassLikelihood.of(np.ones((400, 1)), label, 3, CLASS_LINKS["multinomial"]), cases)
    block = base.as_terms(level[:, None])
    pearson = chi2_contingency([[40, 40, 0], [158, 158, 4]]).statistic
    assert base.test(block).statistic > 1.9 * pearson
    assert base.lone_test(block).statistic == pytest.approx(pearson)
