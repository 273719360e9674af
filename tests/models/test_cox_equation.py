"""A Cox model as an equation: frozen, published, recalibrated and passed on."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from timed import config, cox, follow_up

import fitreport
from fitreport import artifacts
from fitreport.cli import main
from fitreport.models.cox_equation import risks_over_time
from fitreport.stats import absolute_risk
from fitreport.stored.frozen import load_frozen

DATA = follow_up()
PAPER = {"formula": "x + g", "coefficients": {"x": 0.6, "g[T.b]": 0.4, "g[T.c]": 0.1}, "baseline_survival": 0.7}
BY_STRATUM = {
    "formula": "x + strata(g)",
    "coefficients": {"x": 0.6},
    "baseline_survival": {"a": 0.7, "b": 0.6, "c": 0.5},
}
PREDICTOR = 0.6 * DATA.x + DATA.g.map({"a": 0, "b": 0.4, "c": 0.1})


@pytest.fixture(scope="module")
def freeze(approve):
    def run(models, data=DATA, **keys):
        return Path(approve(config(models, **keys) | {"lack_of_fit": False}, data)) / "models/m.json"

    return run


@pytest.fixture(scope="module")
def competing(freeze):
    return freeze(cox(), competes=True)


@pytest.fixture(scope="module")
def stratified(freeze):
    return freeze(cox("x + z + strata(g)"))


def risks(path):
    return fitreport.predict(path, DATA).probability.to_numpy()


def test_a_frozen_model_gives_the_risks_of_survfit(stratified, freeze):
    assert risks(stratified)[:4] == pytest.approx([0.3070232875, 0.5055218791, 0.4566246287, 0.1802460876], rel=1e-6)
    # Its multi-state curves do not allow for ties as Efron does, so these times are told apart.
    untied = freeze(cox(), DATA.assign(t=DATA.t - DATA.index / 1000), competes=True)
    assert risks(untied)[:4] == pytest.approx([0.309422, 0.490632, 0.441616, 0.167646], abs=5e-4)


def test_even_steps_give_the_risk_of_the_whole_path():
    random = np.random.default_rng(3)
    cause = random.random(200) < np.linspace(0.9, 0.2, 200)
    path, predictors = np.cumsum([cause, ~cause], axis=1) / 200, random.normal(0, 0.7, (2, 500))
    whole, even = (
        absolute_risk.risks(predictors, each[:, None], np.zeros(500, int))[-1]
        for each in (path, absolute_risk.in_even_steps(path))
    )
    assert np.abs(whole - even).max() < 0.005


def test_risk_rises_over_time_to_the_risk_that_is_scored(competing):
    equation = load_frozen(competing.read_bytes(), "m").equation
    found = risks_over_time(equation, DATA[["x", "z", "g"]], np.arange(len(DATA)))
    assert (np.diff(found, axis=0) >= 0).all()
    assert found[-1] == pytest.approx(risks(competing))


def test_a_row_of_an_unknown_stratum_gets_no_score(stratified):
    found = fitreport.predict(stratified, DATA.assign(g=DATA.g.mask(DATA.index == 1, "new")))
    assert found.probability.isna().tolist()[:3] == [False, True, False]


def test_reasons_name_the_column_that_lifts_the_risk_most(stratified, competing):
    rows = DATA.head(2).assign(x=[3.0, 0], z=[0, -3.0])
    for path in (stratified, competing):
        assert fitreport.predict(path, rows, reasons=1).reason_1.tolist() == ["x", "z"]


def test_a_published_equation_fills_gaps_and_keeps_its_rows():
    gaps, model = DATA.assign(x=DATA.x.mask(DATA.index % 4 == 0)), PAPER | {"impute": "simple"}
    filled = gaps.assign(x=gaps.x.fillna(gaps.x.median()))
    own, plain = (fitreport.tables(config({"m": m}), rows)["measures"] for m, rows in ((model, gaps), (PAPER, filled)))
    for measure in ("auc", "brier", "harrell_c"):
        [found], [expected] = (each.estimate[each.measure == measure] for each in (own, plain))
        assert found == pytest.approx(expected)


def test_a_run_is_recomputed_and_its_export_scores_alike(tmp_path):
    keys = config(cox("x + z + strata(g)"), competes=True) | {"report": {"sections": ["effects"]}}
    out, shared = fitreport.run(keys | {"lack_of_fit": False}, tmp_path / "out", data=DATA), tmp_path / "shared"
    assert main(["verify", str(out), "--recompute"]) == 0
    assert main(["export", str(out), str(shared)]) == 0
    assert main(["verify", str(shared)]) == 0
    assert (risks(shared / "models/m.json") == risks(out / "models/m.json")).all()
    causes = load_frozen((shared / "models/m.json").read_bytes(), "m").equation.causes
    assert not any(each.over_time for cause in causes for each in cause.baselines)


def test_another_horizon_is_refused(stratified):
    with pytest.raises(fitreport.InputError, match=r"gives the risk within 12 .* is of the event within 6"):
        fitreport.tables(config({"m": {"frozen": str(stratified)}}, horizon=6), DATA)


def test_the_copy_that_is_passed_on_scores_alike_and_does_not_depend_on_when_events_came(competing, freeze, tmp_path):
    def passed_on(path):
        model = load_frozen(path.read_bytes(), "m")
        return replace(model, equation=model.equation.without_ranges())

    (tmp_path / "m.json").write_bytes(artifacts.to_json(passed_on(competing)))
    assert (risks(tmp_path / "m.json") == risks(competing)).all()
    other = freeze(cox(), DATA.assign(t=DATA.t**2 / 12), competes=True)
    assert other.read_text() != competing.read_text()
    assert passed_on(other).equation == passed_on(competing).equation


@pytest.mark.parametrize(
    "damage",
    [
        lambda equation: equation["causes"][0]["baselines"].pop(),
        lambda equation: equation["causes"][0]["terms"].pop(),
        lambda equation: equation["causes"].clear(),
        lambda equation: equation["causes"][0]["baselines"][0].update(steps=[-0.1]),
        lambda equation: equation["causes"][0]["baselines"][0].update(steps=[]),
        lambda equation: equation["strata"].update(levels=[["a"], ["a"], ["b"]]),
        lambda equation: equation["strata"].update(factors=["__import__('os')"]),
        lambda equation: equation["strata"].update(factors=["x"]),
    ],
)
def test_a_damaged_file_is_refused(stratified, damage):
    stored = json.loads(stratified.read_text())
    damage(stored["equation"])
    with pytest.raises(fitreport.InputError, match="not a sound frozen model"):
        load_frozen(json.dumps(stored).encode(), "m")


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (PAPER, 1 - 0.7 ** np.exp(PREDICTOR)),
        (PAPER | {"centre": 0.25}, 1 - 0.7 ** np.exp(PREDICTOR - 0.25)),
        (PAPER | {"centre": {"x": 1, "g[T.b]": 0.5}}, 1 - 0.7 ** np.exp(PREDICTOR - 0.8)),
        (BY_STRATUM, 1 - DATA.g.map(BY_STRATUM["baseline_survival"]) ** np.exp(0.6 * DATA.x)),
    ],
)
def test_a_published_equation_scores_as_by_hand(freeze, model, expected):
    np.testing.assert_allclose(risks(freeze({"m": model})), expected, rtol=1e-10)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (PAPER | {"formula": "I(x + 60)", "coefficients": {"I(x + 60)": 0.2}}, "mean linear predictor as `centre`"),
        (PAPER | {"centre": {"y": 1}}, "`centre` has 'y'"),
        (PAPER | {"coefficients": {"Intercept": 1}}, "no intercept"),
        (PAPER | {"baseline_survival": 70}, "baseline_survival"),
        (PAPER | {"baseline_survival": None, "method": "cox"}, "needs `baseline_survival`"),
        (PAPER | {"link": "probit"}, "link"),
        (BY_STRATUM | {"baseline_survival": 0.7}, "a value for each"),
        (BY_STRATUM | {"baseline_survival": {"a": 0.7, "b": 0.6}}, "none for the stratum 'c'"),
        ({"formula": "x", "baseline_survival": 0.7}, "`coefficients`"),
    ],
)
def test_a_published_equation_that_is_incomplete_is_refused(model, message):
    with pytest.raises(fitreport.InputError, match=message):
        fitreport.tables(config({"m": model}), DATA)


@pytest.mark.parametrize("kind", ["intercept", "slope"])
def test_a_recalibrated_equation_is_still_a_cox_model(freeze, kind):
    found = risks(freeze({"m": PAPER | {"baseline_survival": 0.9, "recalibrate": kind}}))
    (slope, _), [misfit], *_ = np.polyfit(PREDICTOR, np.log(-np.log1p(-found)), 1, full=True)
    assert misfit < 1e-12
    assert (slope == pytest.approx(1)) == (kind == "intercept")
    assert found.mean() == pytest.approx(risks(freeze(cox())).mean(), abs=0.02)
