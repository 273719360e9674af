"""Penalties and backward selection."""

import itertools

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from report.pages import page, words
from samples import DATA_A, config, simulated
from sklearn.linear_model import LogisticRegression

import fitreport
from fitreport.report.renderers.svg import draw_all
from fitreport.stats import penalised
from fitreport.stats.newton import Likelihood

WITH_Z = DATA_A.assign(z=[1, 2, 3, 4, 1, 2, 4, 3])


def noisy(seed, n=200):
    return simulated(n, seed).assign(**{f"z{k}": np.random.default_rng([seed, k + 1]).normal(size=n) for k in range(4)})


def coefficients(settings, frame):
    return fitreport.tables(settings, frame)["coefficients"].set_index("term")


@pytest.mark.parametrize(("alpha", "expected"), [(0, [-3.4766, 1.7605, 1.0385]), (1, [-3.6459, 1.6846, 1.1215])])
def test_a_penalty_is_glmnets_whatever_the_units(alpha, expected):
    settings = config("x + z", penalty={"alpha": alpha, "lambda": 0.1})
    assert list(coefficients(settings, WITH_Z).estimate) == pytest.approx(expected, abs=1e-4)
    found = coefficients(settings, WITH_Z.assign(z=WITH_Z.z * 1000))
    assert list(found.estimate * [1, 1, 1000]) == pytest.approx(expected, abs=1e-4)
    assert found[["std_error", "lower", "p_value"]].isna().all(axis=None)


def test_an_elastic_net_with_frequency_weights_is_scikit_learns():
    frame = noisy(0).assign(w=np.arange(200) % 3 + 1)
    rows, names = frame.loc[frame.index.repeat(frame.w)], ["a", "b", "z0", "z1"]
    theirs = LogisticRegression(C=1 / (0.03 * len(rows)), l1_ratio=0.4, solver="saga", tol=1e-10, max_iter=10_000)
    theirs.fit((rows[names] - rows[names].mean()) / rows[names].std(ddof=0), rows.y)
    weights = {"weights": {"column": "w", "kind": "frequency"}}
    ours = coefficients(config(" + ".join(names), data=weights, penalty={"alpha": 0.4, "lambda": 0.03}), frame)
    assert list(ours.estimate[names] * rows[names].std(ddof=0)) == pytest.approx(theirs.coef_[0], abs=1e-6)


@pytest.mark.parametrize("alpha", [0, 1])
def test_the_approximate_leave_one_out_deviance_is_near_the_exact(alpha):
    frame = noisy(1, 120)
    x = frame[["a", "b", "z0", "z1", "z2"]].to_numpy()
    likelihood = Likelihood(np.c_[np.ones(120), (x - x.mean(axis=0)) / x.std(axis=0)], frame.y.to_numpy(bool))
    net, grid = penalised.ElasticNet(likelihood, np.ones(120), alpha), np.array([0.08, 0.01, 0.001])
    exact = list(net.cross_validated_deviances(grid, np.arange(120)))
    assert list(net.left_out_deviances(grid, np.ones(120))) == pytest.approx(exact, rel=0.01)


def by_brute_force(frame, terms):
    def aic(some):
        return smf.logit(f"y ~ {' + '.join(some) or 1}", frame).fit(disp=0).aic

    while terms:
        free = [term for term in terms if not any({*term.split(":")} < {*other.split(":")} for other in terms)]
        best = min(([each for each in terms if each != term] for term in free), key=aic)
        if aic(best) > aic(terms):
            break
        terms = best
    return terms


@pytest.mark.parametrize("seed", range(3))
def test_backward_selection_keeps_what_a_plain_search_keeps(analyse, seed):
    frame, terms = noisy(seed), ["a", "g", "z0", "z1", "z2", "a:z0", "g:z1"]
    summary = analyse(config(" + ".join(terms), select="backward"), frame)[0].models[0].summary
    kept = by_brute_force(frame, terms)
    assert list(itertools.compress(*zip(*summary.terms_kept.items(), strict=True))) == kept
    expected = smf.logit(f"y ~ {' + '.join(kept)}", frame).fit(disp=0).params.to_dict()
    assert {each.term: each.estimate for each in summary.coefficients if each.estimate} == pytest.approx(
        expected, rel=1e-5
    )


@pytest.mark.parametrize("keys", [{"select": "backward"}, {"penalty": "lasso"}])
def test_the_choice_is_made_again_in_each_resample_and_no_test_ignores_it(analyse, keys):
    findings, checked = analyse(config("a + z0 + z1 + z2", replicates=30, **keys), noisy(0, 300))
    model = findings.models[0]
    assert model.effects.terms[0].selected == 1
    assert 0 < min(term.selected for term in model.effects.terms) < 0.9
    assert all(np.isnan(term.p_value) for term in model.effects.terms)
    assert (model.leading_basis, model.summary.likelihood_ratio) == ("corrected", None)
    assert "test of the cross-validated AUC, p < 0.001" in words(page(findings, checked))
    assert ("path" in draw_all(findings, checked)) == ("penalty" in keys)


def test_a_lasso_takes_more_columns_than_rows(analyse):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(60, 80))).add_prefix("x").assign(y=lambda rows: (rows.x0 > 0) * 1)
    findings, _ = analyse(config(".", penalty="lasso"), frame)
    assert max(findings.models[0].summary.coefficients, key=lambda each: abs(each.estimate)).term == "x0"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"penalty": "lasso", "select": "backward"}, "at most one of"),
        ({"penalty": "laso"}, "lasso"),
        ({"learner": "forest", "impute": "simple"}, "trees take gaps"),
        ({"settings": {"trees": 5}}, "belongs to a `learner`"),
    ],
)
def test_keys_that_do_not_go_together_are_refused(keys, message):
    with pytest.raises(fitreport.InputError, match=message):
        fitreport.tables(config("x", **keys), DATA_A)
