"""A model file as a predictor like any other: in a run, frozen, as a baseline, verified, exported and proposed."""

import json
from hashlib import sha256

import lightgbm
import numpy as np
import pandas as pd
import pytest
import yaml
from model_files import graph
from onnx import helper, numpy_helper
from samples import config, simulated
from scipy.special import expit
from shortcuts import blank_figures
from sklearn.metrics import log_loss

import fitreport
from fitreport.cli import main
from fitreport.config.loading import check_config
from fitreport.data.starter import starter_config
from fitreport.errors import InputError
from fitreport.runner.analysis import Analysis
from fitreport.runner.baseline_curves import ANOTHER_MODEL, baseline_curves
from fitreport.runner.batch import batch_of
from fitreport.runner.imported import Review
from fitreport.stored.manifest import InputFile
from fitreport.stored.model_file import Layout

ROWS = simulated(600, seed=1)
INPUTS = ROWS[["a", "b", "g"]].astype({"g": "category"})


def trained(trees):
    rows = simulated(1500).astype({"g": "category"})
    return lightgbm.LGBMClassifier(n_estimators=trees, num_leaves=4, n_jobs=1, verbose=-1).fit(rows[[*INPUTS]], rows.y)


def judging(file, model=None, **keys):
    return config(lack_of_fit=False, **keys) | {"models": {"m": {"file": str(file)} | (model or {})}}


@pytest.fixture(scope="module")
def booster():
    return trained(40).booster_


@pytest.fixture(scope="module")
def results(booster, tmp_path_factory, without_snakemake):
    """A whole run, on data that spells a column in another case. The model's file is then trained again."""
    folder = tmp_path_factory.mktemp("file")
    booster.save_model(folder / "trees.txt")
    ROWS.rename(columns={"a": "A"}).to_csv(folder / "rows.csv", index=False)
    report = {"formats": ["html"], "sections": ["summary", "effects"]}
    with blank_figures():
        fitreport.run(judging(folder / "trees.txt", report=report), folder / "out", data=folder / "rows.csv")
    trained(5).booster_.save_model(folder / "trees.txt")
    return folder / "out"


def test_the_manifest_has_the_hash_and_the_kept_copy_recomputes_the_run(results, booster, capsys):
    recorded = json.loads((results / "manifest.json").read_text())["inputs"]["file-1.model"]
    assert recorded["sha256"] == sha256(booster.model_to_string().encode()).hexdigest()
    assert main(["verify", str(results), "--recompute"]) == 0
    assert "1e-09: 0." in capsys.readouterr().out


def test_the_frozen_copy_predicts_as_the_library_does_with_its_reasons(results, booster):
    found = fitreport.predict(results / "models/m.json", ROWS.assign(g=ROWS.g.mask(ROWS.index == 0, "new")), reasons=1)
    assert (np.isnan(found.probability[0]), found.note[0]) == (True, "g has a level that the model never met")
    np.testing.assert_allclose(found.probability[1:], booster.predict(INPUTS)[1:], rtol=1e-12)
    lifts = pd.DataFrame(booster.predict(INPUTS, pred_contrib=True)[:, :-1], columns=INPUTS.columns)
    assert [*found.reason_1[1:]] == [*lifts.idxmax(axis=1).where(lifts.max(axis=1) > 0, "")[1:]]
    with pytest.raises(InputError, match=r"is a model file \(LightGBM\), which has no threshold"):
        fitreport.predict(results / "inputs/file-1.model", ROWS)


@pytest.mark.usefixtures("undrawn")
def test_an_export_holds_no_copy_of_the_model(results, tmp_path):
    assert main(["export", str(results), str(tmp_path / "shared")]) == 0
    left_out = json.loads((tmp_path / "shared/manifest.json").read_text())["left_out"]
    assert left_out.keys() == {"models/m.json", "inputs/file-1.model"}
    assert not any((tmp_path / "shared" / name).exists() for name in left_out)
    assert main(["verify", str(tmp_path / "shared"), "--recompute"]) == 2


def test_a_file_goes_by_its_content_against_a_baseline_and_in_a_history(results, analyse):
    same, retrained = (
        judging(path, baseline=str(results)) for path in (results / "inputs/file-1.model", results / "../trees.txt")
    )
    loaded = [Analysis.load(each, b"rows") for each in (same, retrained)]
    curves = [baseline_curves(each.config, each.kept)["m"] for each in loaded]
    assert (curves[0].curve is not None, curves[1].why_none) == (True, ANOTHER_MODEL)
    moved = Analysis(loaded[1].config, loaded[1].folder, loaded[0].kept)
    first, second, third = (
        batch_of(each, {"data": InputFile("", "")}, None)[0].identities for each in (*loaded, moved)
    )
    assert first == third != second

    findings, _ = analyse(retrained, ROWS.assign(y=None, b=ROWS.b + 2))
    assert any("The model file is not that of the baseline's" in each.text for each in findings.alerts)
    drifted = [
        each.name for each in findings.monitoring.baseline.shifts if each.kind == "predictor" and each.psi > 0.25
    ]
    assert (drifted, findings.verdicts["m"].drift.verdict) == (["b"], "fail")


def test_effects_and_importance_are_of_the_held_out_rows(results, booster, analyse):
    frame = ROWS.assign(part=np.where(ROWS.index < 200, "train", "test"), a=ROWS.a.mask(ROWS.index < 200, 5))
    holdout = {"column": "part", "value": "test"}
    effects = analyse(judging(results / "inputs/file-1.model", data={"holdout": holdout}), frame)[0].models[0].effects
    held, outcome, random = INPUTS[200:], ROWS.y[200:], np.random.default_rng(0)
    many, loss = pd.concat([held] * 50), log_loss(outcome, booster.predict(held))
    for each in effects.importance:
        shuffled = many.assign(**{each.column: many[each.column].array[random.permutation(len(many))]})
        assert each.rise == pytest.approx(log_loss([*outcome] * 50, booster.predict(shuffled)) - loss, abs=0.025)
    assert [each.column for each in effects.importance] == ["a", "b", "g"]
    curve = next(each for each in effects.curves if each.column == "a")
    usual = pd.DataFrame({"a": curve.x, "b": held.b.median(), "g": held.g.mode()[0]}).astype({"g": held.g.dtype})
    assert curve.x.max() < 3
    np.testing.assert_allclose(expit(curve.log_odds), booster.predict(usual), rtol=1e-12)


def test_a_ranking_score_has_effects_once_it_is_recalibrated_and_gives_no_reasons(tmp_path, approve):
    weights = numpy_helper.from_array(np.float32([[3], [-1]]), "w")
    (tmp_path / "margin.onnx").write_bytes(graph([helper.make_node("MatMul", ["x", "w"], ["out"])], [weights]))
    folder = approve(judging(tmp_path / "margin.onnx", {"columns": ["a", "b"], "recalibrate": "slope"}), ROWS)
    ratios = pd.read_csv(f"{folder}/effects.csv").set_index("column")
    slope = pd.read_csv(f"{folder}/coefficients.csv").set_index("term").estimate["slope"]
    assert {*ratios.model} == {"m"}
    np.testing.assert_allclose(
        np.log(ratios.odds_ratio), slope * np.array([3, -1]) * (ratios.high - ratios.low), rtol=1e-5
    )
    with pytest.raises(InputError, match=r"margin\.onnx gives no reasons"):
        fitreport.predict(f"{folder}/models/m.json", ROWS, reasons=1)


def test_an_importing_workflow_waits_for_the_file():
    written = judging("trees.txt", data={"path": "rows.csv"})
    assert Review(written, check_config(written), "out", 1).files == ["rows.csv", "trees.txt"]


def test_init_proposes_the_file_by_its_path_from_the_config(results, tmp_path):
    out = tmp_path / "new/config.yaml"
    assert (
        main(["init", str(results / "../rows.csv"), "--model", str(results / "inputs/file-1.model"), "--out", str(out)])
        == 0
    )
    analysis = Analysis.load(out)
    assert (analysis.config.data.outcome, analysis.files["model"].formula.columns) == ("y", ("a", "b", "g"))


def proposed(folder, frame, names, classes=("0", "1")):
    frame.to_csv(folder / "rows.csv", index=False)
    layout = Layout(
        names=names, levels=((), ()), takes_gaps=(True, True), classes=classes, output="score", kind="trees"
    )
    told = []
    return yaml.safe_load(starter_config(folder / "rows.csv", folder, told.append, (folder / "m.json", layout))), told


def test_init_takes_no_input_for_the_outcome_and_guesses_no_order_or_code(tmp_path):
    frame = ROWS.assign(
        target=ROWS.a > 0, fate=np.where(ROWS.index % 3, "lost", "kept"), b=ROWS.b.mask(ROWS.index < 30, -999)
    )
    found, told = proposed(tmp_path, frame.drop(columns="y"), ("target", "b"))
    assert (found["data"]["outcome"], "missing" in found["data"]) == ("fate", False)
    assert "-999 in 'b' looks like a code" in told[-1]
    assert proposed(tmp_path, frame, ("a", "p"), ("kept", "lost"))[0]["data"]["outcome"] == "fate"
    found, told = proposed(tmp_path, ROWS, ("f0", "f1"))
    assert (found["models"]["model"], "in the order of training" in told[-1]) == ({"file": "m.json"}, True)
    spaced = ROWS.rename(columns={"a": "loan size"})
    assert proposed(tmp_path, spaced, ("b", "loan_size"))[0]["models"]["model"]["columns"] == ["b", "loan size"]
    with pytest.raises(InputError, match="it lacks 'age', which the model takes"):
        proposed(tmp_path, ROWS, ("a", "age"))
