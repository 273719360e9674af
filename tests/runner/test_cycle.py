"""The monitoring example's whole story, from its SQLite file and by the real commands."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest
from pypdf import PdfReader
from shortcuts import blank_figures, blank_pdf

from fitreport import artifacts
from fitreport.cli import main
from fitreport.resources import ROOT

pytestmark = pytest.mark.xdist_group("cycle")
AUC = "measure == 'auc' and basis == 'external' and group.isna()"


def batch(month, out, config="monthly.yaml"):
    return ["run", config, "--as-of", f"2026-{month}-28", "--out", out, "--quiet"]


def in_turn(folder, *commands):
    with chdir(folder), blank_figures():
        return [main(words) for words in commands]


def failures(summary):
    return {(check["measure"], check["column"]) for check in summary["checks"] if check["verdict"] == "fail"}


@pytest.fixture(scope="module")
def loans(tmp_path_factory, without_snakemake):
    """The example's folder, and the exit status of each step."""
    folder = tmp_path_factory.mktemp("home") / "loans"
    assert main(["init", "--example", "monitoring", "--out", str(folder / "config.yaml")]) == 0
    configs = {path.name: path.read_text() for path in folder.glob("*.yaml")}
    assert not any("checks:" in text for text in configs.values())

    def shorten(name, report="{sections: [checks], formats: [html]}"):
        (folder / name).write_text(f"{configs[name]}bootstrap: {{replicates: 40}}\nreport: {report}\n")

    for name in configs:
        shorten(name)
    shorten("config.yaml", "{sections: [checks, model]}\nbin_rows: false")
    with blank_pdf():
        assert in_turn(folder, ["run", "config.yaml", "--out", "approved", "--quiet"]) == [0]
    statuses = {"watch": in_turn(folder, batch("01", "01"), batch("07", "07"))}
    shutil.copy(folder / "07/summary.json", folder / "watched.json")
    subprocess.run([sys.executable, "receive_outcomes.py"], cwd=folder, check=True)
    shorten("monthly.yaml", "{sections: [checks, expected]}")
    statuses["judge"] = in_turn(folder, batch("07", "07"), batch("07", "recalibrated", "recalibrate.yaml"))
    shorten("monthly.yaml")
    statuses["failed"] = [main(["portfolio", str(folder / "history"), "--out", str(folder / "before")])]
    statuses["mended"] = in_turn(folder, batch("08", "08", "recalibrated.yaml"))
    return folder, statuses


def test_the_approved_model_scores_applicants(loans, monkeypatch):
    monkeypatch.chdir(loans[0])
    assert main(["predict", "approved/models/loans.json", "batches/2026-01.csv", "--out", "p.csv", "--keep", "id"]) == 0
    scored, expected = pd.read_csv("p.csv", dtype={"id": str}), pd.read_csv("01/measures.csv").query("group.isna()")
    assert scored.id[0] == "006001"
    assert (scored.probability > 0.2).mean() == pytest.approx(expected.set_index("measure").estimate["flag_rate"])


def test_drift_shows_first_then_the_outcomes_fail_the_model_and_its_recalibration_passes(loans):
    folder, statuses = loans
    assert statuses == {"watch": [0, 3], "judge": [3, 0], "failed": [3], "mended": [0]}
    watched = json.loads((folder / "watched.json").read_text())
    drift = {("psi", ""), ("psi", "debt_ratio")}
    assert failures(watched) == drift
    assert "Severe drift" in watched["warnings"][0]
    assert failures(json.loads((folder / "07/summary.json").read_text())) == drift | {("observed_expected", "")}
    assert set(pd.read_csv(folder / "08/checks.csv").verdict) == {"pass"}
    pdf = PdfReader(folder / "07/report.pdf")
    assert "The model failed 3 checks: observed over expected" in pdf.pages[0].extract_text()
    assert "Outside the expected range" in (folder / "07/report.html").read_text()
    assert pdf.attachments["checks.csv"] == [(folder / "07/checks.csv").read_bytes()]


def test_the_portfolio_has_a_row_for_each_history_the_first_releases_too(loans, tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1788220800")  # 2026-09-01, when September's batch is not yet due.
    histories = [str(loans[0] / "history"), str(ROOT / "tests/stored/format-1/history")]
    assert main(["portfolio", *histories, "--out", str(tmp_path)]) == 0
    table = pd.read_csv(tmp_path / "portfolio.csv")
    assert (list(table.model), table.verdict[0], table.as_of[0]) == (["loans", "m"], "pass", "2026-08-28")
    assert table.auc[0] == pytest.approx(pd.read_csv(loans[0] / "08/measures.csv").query(AUC).estimate.item())
    assert len(PdfReader(tmp_path / "portfolio.pdf").pages) == 1


def test_a_rerun_adds_no_record_and_keeps_its_verdict(loans, monkeypatch, capsys):
    monkeypatch.chdir(loans[0])
    assert main([*batch("08", "08", "recalibrated.yaml"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["verdict"] == "pass"
    dates = sorted(json.loads(path.read_text())["as_of"] for path in Path("history").iterdir())
    assert [date[5:7] for date in dates] == ["01", "07", "07", "08"]


def test_a_moved_folder_is_verified_and_recomputed_and_each_alteration_is_named(loans, tmp_path, capsys):
    moved = shutil.copytree(loans[0] / "07", tmp_path / "archive/july", ignore=shutil.ignore_patterns("plan"))
    digest = artifacts.sha256(moved / "manifest.json")
    assert main(["verify", str(moved), "--digest", digest]) == 0
    assert digest in capsys.readouterr().out

    table = (moved / "measures.csv").read_text()
    (moved / "measures.csv").write_text(re.sub(r"(external,,,auc,)0\.\d", r"\g<1>0.9", table))
    (moved / "sweep.csv").unlink()
    assert main(["verify", str(moved)]) == 3
    assert capsys.readouterr().out.splitlines()[:2] == ["altered: measures.csv", "missing: sweep.csv"]

    manifest = json.loads((moved / "manifest.json").read_text())
    manifest["outputs"]["measures.csv"] = artifacts.sha256(moved / "measures.csv")
    del manifest["outputs"]["sweep.csv"]
    (moved / "manifest.json").write_text(json.dumps(manifest))
    assert main(["verify", str(moved)]) == 0
    assert main(["verify", str(moved), "--digest", digest]) == 3
    snapshot = (moved / "work/query.parquet").rename(tmp_path / "kept.parquet")
    assert main(["verify", str(moved), "--recompute"]) == 2
    capsys.readouterr()
    assert main(["verify", str(moved), "--recompute", "--data", str(snapshot)]) == 3
    difference, dropped = [line for line in capsys.readouterr().out.splitlines() if line.startswith("differs")]
    assert "measures.csv, loans external auc: estimate is 0.9" in difference
    assert dropped == "differs: only the recomputation has sweep.csv"


@pytest.mark.usefixtures("undrawn")
def test_an_export_holds_no_rows_and_can_be_verified(loans, tmp_path):
    source, shared = loans[0] / "approved", tmp_path / "shared"
    assert main(["export", str(source), str(shared)]) == 0
    assert main(["verify", str(shared)]) == 0
    manifest = json.loads((shared / "manifest.json").read_text())
    files = {path.relative_to(shared).as_posix() for path in shared.rglob("*") if path.is_file()}
    assert files == {"manifest.json", *manifest["outputs"]}
    assert {Path(name).suffix for name in files} == {".html", ".pdf", ".csv", ".svg", ".json"}
    assert (shared / "coefficients.csv").read_bytes() == (source / "coefficients.csv").read_bytes()
    assert "2026" not in manifest["config"]["data"]["sql"]["query"]
    assert (source / "figures/influence.svg").exists()
    assert not (shared / "figures/influence.svg").exists()
    assert manifest["exported_from"] == artifacts.sha256(source / "manifest.json")
    assert main(["export", str(source), str(shared)]) == 2


def test_the_manuals_cron_line_runs_silently_in_a_bare_environment(loans):
    folder, _ = loans
    line = re.search(r"```cron\n(?:\S+ ){5}(.*)", (ROOT / "docs/scheduling.md").read_text())[1]
    (folder / ".venv").symlink_to(sys.prefix)
    shutil.copy(folder / "batches/2026-01.csv", folder / "latest.csv")
    bare = {"HOME": str(folder.parent), "PATH": os.defpath, "SHELL": "/bin/sh"}
    done = subprocess.run(line.replace("\\%", "%"), shell=True, cwd="/", env=bare, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    [report] = folder.glob("reports/*/measures.csv")
    assert "external,,,auc,0.7" in report.read_text()
