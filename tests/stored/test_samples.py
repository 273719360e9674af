"""Every released format opens. The samples are as a release wrote them, and scores.csv is what it made of rows.csv."""

import json
import shutil
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd
import pytest

import fitreport
from fitreport import artifacts
from fitreport.stored.baseline import load_distributions, load_summary, read_baseline, read_manifest
from fitreport.stored.equations import ClassEquation
from fitreport.stored.frozen import FROZEN_FORMAT, load_frozen
from fitreport.stored.history import read_history

STORED = Path(__file__).parent
SCORES = pd.read_csv(STORED / "scores.csv")
MODELS = list(SCORES.file.unique())
CLASSES = STORED / "format-5/classes"
OF_CLASSES = pd.read_csv(CLASSES / "scores.csv")
COX = STORED / "format-5/cox"
OF_COX = pd.read_csv(COX / "scores.csv")


def test_every_frozen_format_has_a_sample():
    formats = {json.loads(path.read_text())["format"] for path in STORED.glob("format-*/**/*.json")}
    assert formats == {*range(1, FROZEN_FORMAT + 1)}


@pytest.mark.parametrize("name", MODELS)
def test_a_released_model_scores_as_its_release_did(name):
    found, expected = fitreport.predict(STORED / name, STORED / "rows.csv"), SCORES[SCORES.file == name]
    for column in expected.drop(columns="file").dropna(axis=1, how="all"):
        np.testing.assert_allclose(found[column].astype(float), expected[column], rtol=1e-13)


@pytest.mark.parametrize("name", OF_CLASSES.file.unique())
def test_a_released_model_of_classes_scores_as_its_release_did(name):
    found, expected = fitreport.predict(CLASSES / name, CLASSES / "rows.csv"), OF_CLASSES[OF_CLASSES.file == name]
    expected = expected.drop(columns="file").dropna(axis=1, how="all").reset_index(drop=True)
    pd.testing.assert_frame_equal(found.drop(columns="note"), expected, check_dtype=False, rtol=1e-12, atol=0)
    model = load_frozen((CLASSES / name).read_bytes(), name)
    assert load_frozen(artifacts.to_json(model), name) == model


@pytest.mark.parametrize("name", OF_COX.columns)
def test_a_released_cox_model_scores_as_its_release_did(name):
    np.testing.assert_allclose(fitreport.predict(COX / name, COX / "rows.csv").probability, OF_COX[name], rtol=1e-12)
    model = load_frozen((COX / name).read_bytes(), name)
    assert load_frozen(artifacts.to_json(model), name) == model


def test_every_kind_of_equation_of_classes_has_a_sample():
    kinds = {type(load_frozen(path.read_bytes(), path.name).equation) for path in CLASSES.glob("*.json")}
    assert kinds == {*get_args(ClassEquation)}


@pytest.mark.parametrize("name", MODELS)
def test_a_released_model_is_the_same_model_in_the_newest_format(name):
    model = load_frozen((STORED / name).read_bytes(), name)
    written = artifacts.to_json(model)
    assert json.loads(written)["format"] == FROZEN_FORMAT
    assert load_frozen(written, name) == model


@pytest.mark.parametrize(("folder", "version"), [("format-1/approved", 1), ("format-2/awaiting", 2)])
def test_a_released_folder_and_its_history_open(folder, version):
    files, manifest = read_baseline(STORED / folder), read_manifest(STORED / folder)
    summary = load_summary(files["summary.json"], folder)
    distributions = load_distributions(files["distributions.json"], folder)
    [record] = read_history(STORED / f"format-{version}/history").values()
    assert (summary.format, distributions.format, record.format) == (version, version, version)
    assert (manifest.format, manifest.config["format"]) == (1, 1)
    assert summary.cases + summary.pending == record.cases + record.pending == 150


def test_a_released_batch_with_no_outcomes_serves_as_a_baseline_and_as_history(tmp_path, analyse):
    stored = shutil.copytree(STORED / "format-2", tmp_path / "stored")
    config = {
        "data": {"path": str(STORED / "format-1/data.csv"), "outcome": "y"},
        "models": {"m": {"score": "p"}},
        "baseline": str(stored / "awaiting"),
        "history": str(stored / "history"),
        "as_of": "2026-04-30",
        "bootstrap": {"replicates": 0},
    }
    monitoring = analyse(config)[0].monitoring
    assert [shift.psi for shift in monitoring.baseline.shifts] == [0]
    assert [record.as_of for record in monitoring.history] == ["2026-03-31", "2026-04-30"]
