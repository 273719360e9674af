import json
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from report.pages import page, words
from samples import config, row, simulated
from scipy.special import expit, logit

import fitreport
from fitreport import artifacts

DATA = simulated(600)
TRUE = {"Intercept": -0.6, "a": 1, "b": -0.5, "g[T.v]": 0.6, "g[T.w]": 0}


def of(**model):
    return config() | {"models": {"m": model}}


def equation(coefficients=TRUE, formula="a + b + g", **more):
    return of(formula=formula, coefficients=coefficients, **more)


@pytest.mark.parametrize("coefficients", [TRUE, {"(Intercept)": 0, "a": 1, "b": -0.5, "g[T.u]": -0.6, "g[T.w]": -0.6}])
def test_an_equation_gives_its_own_probabilities_whichever_level_is_its_reference(approve, coefficients):
    folder = approve(equation(coefficients), DATA)
    assert fitreport.predict(f"{folder}/models/m.json", DATA).probability.to_numpy() == pytest.approx(DATA.p, rel=1e-12)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (equation({key: TRUE[key] for key in TRUE if key != "b"}), "has none for 'b'"),
        (equation(TRUE | {"g[T.x]": 1}), r"'g\[T.x\]', which no term matches"),
        (equation({"Intercept": 0, "scale(a)": 1}, "scale(a)"), "from these rows"),
        (equation(select="backward"), "no key that says how to fit"),
        (of(formula="a", recalibrate="slope"), "a fit needs none"),
        (of(score="a", recalibrate="intercept"), "Set `recalibrate: slope`"),
        (of(score="b", recalibrate="slope"), "point the wrong way"),
    ],
)
def test_what_would_give_another_model_is_refused_by_name(settings, message):
    with pytest.raises(fitreport.InputError, match=message):
        fitreport.tables(settings, DATA)


def test_odds_ratios_given_as_coefficients_draw_a_warning_and_their_logarithms_none(analyse):
    findings, checked = analyse(equation({key: float(np.exp(value)) for key, value in TRUE.items()}), DATA)
    assert "logit(p) = 0.5488" in words(page(findings, checked))
    assert any("odds ratios" in alert.text for alert in findings.alerts)
    assert not analyse(equation({"Intercept": -0.4, "a": 0.95}, "a"), DATA)[0].alerts


@pytest.mark.parametrize("kind", ["intercept", "slope"])
def test_recalibration_is_statsmodels_fit_and_is_validated_beside_the_model_as_it_was(analyse, kind):
    frame = DATA.assign(q=expit(1.5 + 1.2 * logit(DATA.p)))
    findings, checked = analyse(of(score="q", recalibrate=kind) | {"bootstrap": {"replicates": 100}}, frame)
    x = logit(frame.q)
    design, offset = (sm.add_constant(x), None) if kind == "slope" else (np.ones(600), x)
    expected = sm.GLM(frame.y, design, sm.families.Binomial(), offset=offset).fit().params
    before, after = findings.models
    assert (before.summary.name, after.leading_basis) == ("m (before)", "corrected")
    assert [each.estimate for each in after.summary.coefficients] == pytest.approx(list(expected), rel=1e-5)
    assert row(findings, "auc", basis="apparent", model="m").estimate == row(findings, "auc").estimate
    assert findings.verdicts[findings.models[1].summary.name].ranking.standing == "better"
    assert "Recalibration clearly lowers the log loss" in words(page(findings, checked))


@pytest.mark.parametrize(
    "model",
    [
        {"formula": "a + g"},
        {"score": "points", "direction": "lower"},
        {"score": "p"},
        {"formula": "a", "learner": "boosting"},
    ],
)
def test_a_frozen_recalibration_names_its_parent_and_flags_the_same_rows(approve, model):
    frame, later = (simulated(300, seed).assign(points=lambda rows: (600 - 30 * rows.a).round()) for seed in (0, 1))
    folds = {"cross_validation": {"folds": 2, "repeats": 1}}
    parent = Path(approve(of(**model, threshold=590 if "direction" in model else 0.3) | folds, frame)) / "models/m.json"
    child = Path(approve(of(frozen=str(parent), recalibrate="slope") | folds, later)) / "models/m.json"
    stored = json.loads(child.read_text())
    assert stored["parent_sha256"] == artifacts.sha256(parent)
    old, new = (fitreport.predict(path, later) for path in (parent, child))
    assert old.flagged.equals(new.flagged)
    assert 0 < new.flagged.mean() < 1
    assert new.probability.sum() == pytest.approx(later.y.sum())
    again = fitreport.tables(of(frozen=str(child)), later)["measures"].set_index("measure").estimate
    assert again["calibration_slope"] == pytest.approx(1)
