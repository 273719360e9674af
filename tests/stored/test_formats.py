"""The files in format-1 are as the first release wrote them. They are never rewritten: a new format gets a folder."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from samples import row
from sklearn.metrics import roc_auc_score
from statsmodels.formula.api import logit

from fitreport import InputError
from fitreport.cli import main
from fitreport.runner.analysis import Analysis
from fitreport.runner.ownership import check_folder
from fitreport.stored.baseline import read_manifest
from fitreport.stored.history import read_history


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).parent / "format-1", tmp_path / "stored")


def later(stored):
    return {
        "data": {"path": str(stored / "data.csv")},
        "models": {"kept": {"frozen": str(stored / "approved/models/m.json")}},
        "baseline": str(stored / "approved"),
        "history": str(stored / "history"),
        "bootstrap": {"replicates": 0},
    }


def test_a_stored_manifest_opens(stored):
    manifest = read_manifest(stored / "approved")
    assert (manifest.rows.used, manifest.config["threshold"], manifest.workflow["fit"]) == (150, "youden", ["ingest"])


@pytest.mark.usefixtures("undrawn")
def test_a_stored_config_runs_and_is_known_by_its_record_in_the_history(stored, workflow):
    before = read_history(stored / "history")
    workflow(stored / "config.yaml", last="publish")
    assert read_history(stored / "history").keys() == before.keys()


def test_a_stored_model_scores_as_it_did_and_has_not_shifted_from_its_stored_baseline(stored, analyse):
    findings, _ = analyse(later(stored))
    data = pd.read_csv(stored / "data.csv")
    risk = logit("y ~ cr(a, knots=[a.median()], constraints='center') + b + g", data).fit(disp=0).predict()
    assert row(findings, "auc").estimate == pytest.approx(roc_auc_score(data.y, risk))
    assert row(findings, "tp", "chosen").estimate == 38
    assert [each.psi for each in findings.monitoring.baseline.shifts[1:]] == [0, 0, 0]
    [auc] = [each for each in findings.monitoring.baseline.changes if each.measure == "auc"]
    assert (auc.before, auc.baseline_basis) == (pytest.approx(0.7622925), "corrected")


def test_a_stored_history_leads_up_to_a_later_batch_and_stays_out_of_an_earlier_one(stored, analyse):
    batch = pd.read_csv(stored / "data.csv").head(100)
    for as_of, dates in (("2026-04-30", ["2026-03-31", "2026-04-30"]), ("2026-02-28", ["2026-02-28"])):
        findings, _ = analyse(later(stored) | {"as_of": as_of}, batch)
        assert [record.as_of for record in findings.monitoring.history] == dates


def test_an_edited_baseline_is_refused(stored, analyse):
    summary = stored / "approved/summary.json"
    summary.write_text(summary.read_text().replace("0.762", "0.562"))
    with pytest.raises(InputError, match="does not match its manifest"):
        analyse(later(stored))


@pytest.mark.usefixtures("without_snakemake")
def test_a_stored_results_folder_verifies_and_recomputes(stored, capsys):
    assert main(["verify", str(stored / "results")]) == 0
    capsys.readouterr()
    status = main(["verify", str(stored / "results"), "--recompute"])
    said = capsys.readouterr().out
    differences = [line for line in said.splitlines() if line.startswith("differs")]
    assert "Figures that differ on recomputing" in said
    # A later release may correct an interval, and must then say that the difference need not be an alteration.
    assert not [line for line in differences if "estimate is" in line or "no such row" in line]
    assert (status, "may be a correction" in said) == ((3, True) if differences else (0, False))


def test_a_stored_results_folder_serves_as_a_baseline_and_can_be_run_into_again(stored, analyse):
    models = {"m": {"frozen": str(stored / "results/models/m.json")}}
    findings, _ = analyse(later(stored) | {"models": models, "baseline": str(stored / "results")})
    data = pd.read_csv(stored / "data.csv")
    [auc] = [each for each in findings.monitoring.baseline.changes if each.measure == "auc"]
    assert auc.now == auc.before == pytest.approx(roc_auc_score(data.y, logit("y ~ a + b + g", data).fit().predict()))
    check_folder(Analysis.load(stored / "config.yaml"), stored / "results")
