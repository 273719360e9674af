import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from report.pages import page, words
from samples import config
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import fitreport
from fitreport import artifacts
from fitreport.bases import Basis
from fitreport.evaluation.risk_curve import Chances, curve_of
from fitreport.evaluation.sample import Sample
from fitreport.stats import expected, risk_curve
from fitreport.stats.cases import Cases
from fitreport.stats.scores import Scores
from fitreport.stats.splines import spline_columns


def batch(seed, rows=4000, spread=1.0, shift=0.0, on_a=1.0):
    """`p` is too extreme and too high, and `points` fall as the risk rises."""
    random = np.random.default_rng(seed)
    a, b = spread * random.normal(size=rows), random.normal(size=rows)
    true = expit(-1 + shift + 1.2 * on_a * a + 0.5 * b)
    score = 2 * (1.2 * a + 0.5 * b) - 1
    y = (random.random(rows) < true).astype(int)
    return pd.DataFrame({"y": y, "a": a, "b": b, "p": expit(score), "points": 600 - 20 * score, "true": true})


def curve_for(frame, **more):
    cases = Cases(frame.y.to_numpy() > 0, more.pop("weight", np.ones(len(frame))), np.arange(len(frame)), **more)
    return curve_of(Sample("m", Basis.EXTERNAL, Scores(frame.p.to_numpy()), cases), 0.5)


def frozen(approved, **more):
    return config(baseline=approved, **more) | {"models": {"m": {"frozen": str(Path(approved) / "models/m.json")}}}


@pytest.fixture(scope="module")
def fitted(approve):
    return approve(config("a + b"), batch(10))


@pytest.fixture(scope="module")
def scored(approve):
    return approve(config(score="p"), batch(1))


def test_the_curve_and_its_covariance_are_those_of_statsmodels():
    frame = batch(0)
    curve = curve_for(frame)
    design = spline_columns(np.log(frame.p / (1 - frame.p)).to_numpy(), np.array(curve.knots))
    theirs = sm.Logit(frame.y, design).fit(disp=0)
    assert len(curve.knots) == 5
    assert curve.coefficients == pytest.approx(theirs.params.to_numpy(), rel=1e-5)
    assert np.array(curve.covariance) == pytest.approx(theirs.cov_params().to_numpy(), rel=1e-4)


def test_counts_give_the_curve_of_the_rows_written_out():
    frame, counts = batch(0, 500), np.random.default_rng(0).integers(1, 5, 500)
    counted = curve_for(frame, weight=counts * 1.0, weighting="frequency")
    written = curve_for(frame.loc[frame.index.repeat(counts)])
    assert counted.coefficients == pytest.approx(written.coefficients)
    assert counted.measures["auc"].variance == pytest.approx(written.measures["auc"].variance)


def test_each_measure_moves_with_a_row_as_its_slopes_say():
    frame = batch(0, 60)
    p, chance, weight = frame.p.to_numpy().round(1), frame.true.to_numpy(), np.linspace(1, 2, 60)
    nudge = 1e-6 * (np.arange(60) == 7)
    found, likelier, heavier = (
        expected.measures(p, *each, p, p > 0.5)
        for each in ((chance, weight), (chance + nudge, weight), (chance, weight + nudge))
    )
    assert len(found) == 8
    for name, each in found.items():
        assert (likelier[name].value - each.value) / 1e-6 == pytest.approx(weight[7] * each.by_outcome[7], abs=1e-6)
        assert (heavier[name].value - each.value) / 1e-6 == pytest.approx(each.by_row(chance)[7], abs=1e-6)


def test_stretches_show_their_variation_but_a_file_sorted_by_outcome_shows_none():
    varied = pd.concat(batch(seed, 1500, shift=0.4 * (-1) ** seed) for seed in range(10))
    assert 0.1 < curve_for(varied).variation[0] < 0.25
    assert curve_for(varied.sample(frac=1, random_state=0)).variation[0] < 0.01
    assert curve_for(varied.assign(part=varied.index % 7).sort_values(["part", "y"])).variation == (0, 0)
    table = varied.round({"p": 1}).groupby(["p", "y"], as_index=False).size()
    assert curve_for(table, weight=table["size"].to_numpy(float), weighting="frequency").variation == (0, 0)


def test_the_history_shows_its_variation_but_one_lasting_change_is_none():
    random, noise = np.random.default_rng(0), np.full((12, 500), 0.01)
    assert risk_curve.between_batches(random.normal(0, 0.1 * 5**0.5, (12, 500)), noise).mean() == pytest.approx(
        0.04, rel=0.1
    )
    step = random.normal(0, 0.1, (12, 500)) + (np.arange(12) > 5)[:, None]
    assert risk_curve.between_batches(step, noise).mean() < 0.01


def test_outcomes_that_go_by_cluster_widen_the_range():
    frame, cluster = batch(0), np.repeat(np.arange(100), 40)
    own = np.random.default_rng(1).normal(0, 1, 100)[cluster]
    frame["y"] = np.random.default_rng(2).random(4000) < expit(-1 + frame.a + own)
    cases = Cases(frame.y.to_numpy(), np.ones(4000), np.arange(4000), cluster=cluster)
    chances = Chances.by_curve(curve_for(frame, cluster=cluster), Scores(frame.p.to_numpy()), cases.weight)
    seen = cases.standard_error(frame.y.to_numpy() - chances.chance) ** 2
    assert chances.of_outcomes(np.ones(4000), cases) == pytest.approx(seen, rel=0.1)
    assert seen > 3 * chances.chance @ (1 - chances.chance)


@pytest.mark.parametrize("model", [{"score": "p"}, {"score": "points", "direction": "lower", "threshold": 600}])
def test_expected_figures_follow_the_baselines_curve_and_not_the_raw_scores(approve, analyse, model):
    settings, later = config(score="p") | {"models": {"m": model}}, batch(2, spread=0.6)
    settings["baseline"] = approve(settings, batch(1))
    [found] = analyse(settings, later.assign(y=None))[0].expected
    auc = roc_auc_score(np.repeat([1, 0], 4000), np.tile(later.p, 2), sample_weight=np.r_[later.true, 1 - later.true])
    accuracy = np.where(later.p > 0.5, later.true, 1 - later.true).mean()
    for name, true in {"auc": auc, "accuracy": accuracy, "prevalence": later.true.mean()}.items():
        assert found.find(name).lower < true < found.find(name).upper < found.find(name).lower + 0.15
    assert (found.find("brier") is None) == ("direction" in model)


def test_a_fit_stores_the_curve_of_rows_that_it_did_not_learn_from(approve):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 25))).add_prefix("x")
    approved = approve(config(" + ".join(["a", *noise])), batch(1, 300).join(noise))
    curve = json.loads(Path(approved, "summary.json").read_text())["curves"]["m"]
    # On the rows learnt from, the slope would be exactly 1.
    assert (curve["basis"], curve["knots"]) == ("cross_validated", [])
    assert 0.2 < curve["coefficients"][1] < 0.8


def test_a_baseline_with_no_curve_says_that_the_raw_scores_are_used(approve, analyse):
    folder, later = Path(approve(config(score="p"), batch(3, 500))), batch(2, 500)
    summary, manifest = (json.loads((folder / name).read_text()) for name in ("summary.json", "manifest.json"))
    del summary["curves"]
    (folder / "summary.json").write_text(json.dumps(summary))
    manifest["outputs"]["summary.json"] = artifacts.sha256(folder / "summary.json")
    (folder / "manifest.json").write_text(json.dumps(manifest))
    findings, checked = analyse(config(score="p", baseline=str(folder)), later.assign(y=None))
    assert findings.expected[0].find("prevalence").estimate == pytest.approx(later.p.mean())
    assert "uses the raw scores, as the baseline stores no calibration curve" in words(page(findings, checked))


def test_another_model_gets_no_curve(analyse, scored, fitted, approve):
    for settings in (
        config(score="true", baseline=scored),
        frozen(approve(config("a"), batch(1, 500))) | {"baseline": fitted},
    ):
        findings = analyse(settings, batch(2, 500))[0]
        assert not findings.attributions
        assert "not known to be this one" in findings.why_no_attribution["m"]


@pytest.mark.parametrize(
    ("change", "cause", "remedy", "inputs", "said"),
    [
        ({}, "none", "none", (), "calls for no refit"),
        ({"spread": 0.4}, "population", "none", ("a",), "The input that moved most is"),
        ({"shift": 0.7}, "relation", "recalibrate", (), "stand for a higher rate"),
        ({"on_a": 0.3}, "relation", "refit", (), "Refit it on recent rows"),
        ({"rows": 150}, "none", "undecided", (), "cannot be ruled out"),
    ],
)
def test_a_planted_change_gets_its_cause_and_remedy(analyse, fitted, change, cause, remedy, inputs, said):
    findings, checked = analyse(frozen(fitted), batch(2, **change))
    found = findings.attributions["m"]
    assert (found.cause, found.remedy, found.inputs) == (cause, remedy, inputs)
    text = words(page(findings, checked))
    assert said in text
    first_step = text.partition("What to do next")[2][:150]
    assert ("went from" in first_step) == (cause != "none")


def test_the_parts_add_up_to_the_change_and_another_threshold_leaves_its_measures_out(scored):
    tables = fitreport.tables(config(score="p", baseline=scored), batch(2, spread=0.6, shift=0.5))
    parts = tables["attribution"].set_index("measure")
    changes = tables["changes"].set_index("measure").change[parts.index]
    assert len(parts) == 8
    assert (parts.population + parts.relation).to_numpy() == pytest.approx(changes.to_numpy())
    moved = fitreport.tables(config(score="p", baseline=scored, threshold=0.3), batch(2, 500))["attribution"]
    assert set(moved.measure) == {"auc", "prevalence", "observed_expected", "brier"}


def test_outcomes_that_are_no_fair_sample_choose_no_remedy(analyse, scored):
    later = batch(2, shift=0.7)
    findings = analyse(config(score="p", baseline=scored), later.assign(y=later.y.mask(later.a < 0)))[0]
    assert (findings.attributions["m"].remedy, findings.attributions["m"].departure) == ("undecided", None)
    assert findings.expected[0].by_curve


def test_a_history_that_varies_widens_the_range_of_later_batches_only(approve, analyse, scored, tmp_path):
    settings = config(score="p", baseline=scored, history=str(tmp_path / "history"))
    for month in range(2, 6):
        approve(settings | {"as_of": f"2026-0{month}-01"}, batch(month, 1000, shift=0.6 * (-1) ** month))
    widths = []
    for day in ("2026-01-01", "2026-06-01"):
        rate = analyse(settings | {"as_of": day}, batch(9, 1000).assign(y=None))[0].expected[0].find("prevalence")
        widths.append(rate.upper - rate.lower)
    assert widths[1] > 3 * widths[0]


def test_a_stuck_input_calls_for_no_refit(analyse, fitted):
    found = analyse(frozen(fitted), batch(2, 1000).assign(a=0.0))[0].attributions["m"]
    assert (found.remedy, found.reason) == ("undecided", "No remedy can be chosen, as the feed looks broken.")
