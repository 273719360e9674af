"""Fit, freeze, three later batches, an altered file and verification, by the real commands."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from pypdf import PdfReader

from fitreport import artifacts
from fitreport.cli import main
from fitreport.resources import ROOT

pytestmark = pytest.mark.xdist_group("cycle")
MONTHS = ("01", "08", "12")


def batch(month, out=None):
    return ["run", "monthly.yaml", "--data", f"batches/2026-{month}.csv", "--out", out or month, "--quiet"]


def start(folder, *words):
    return subprocess.Popen([sys.executable, "-m", "fitreport", *words], cwd=folder)


@pytest.fixture(scope="module")
def loans(tmp_path_factory):
    """The example's folder, and the exit status of each month. The first two run at once."""
    folder = tmp_path_factory.mktemp("home") / "loans"
    assert main(["init", "--example", "monitoring", "--out", str(folder / "config.yaml")]) == 0
    for name in ("config.yaml", "monthly.yaml"):
        with (folder / name).open("a") as file:
            file.write("bootstrap: {replicates: 100}\n")
    assert start(folder, "run", "config.yaml", "--out", "approved", "--quiet").wait() == 0
    statuses = [process.wait() for process in [start(folder, *batch(month)) for month in MONTHS[:2]]]
    return folder, [*statuses, start(folder, *batch(MONTHS[2])).wait()]


def test_decay_fails_the_checks_after_the_report_is_written(loans):
    folder, statuses = loans
    assert (statuses[0], statuses[2]) == (0, 3)
    assert "fail" not in set(pd.read_csv(folder / "01/checks.csv").verdict)
    assert list(pd.read_csv(folder / "12/checks.csv").verdict[:2]) == ["fail", "fail"]
    pdf = PdfReader(folder / "12/report.pdf")
    assert "fail" in pdf.pages[0].extract_text().lower()
    assert pdf.attachments["checks.csv"] == [(folder / "12/checks.csv").read_bytes()]


def test_a_rerun_adds_no_record_and_keeps_its_verdict(loans, monkeypatch, capsys):
    monkeypatch.chdir(loans[0])
    assert main([*batch("12"), "--json"]) == 3
    assert json.loads(capsys.readouterr().out)["verdict"] == "fail"
    dates = sorted(json.loads(path.read_text())["as_of"] for path in Path("history").iterdir())
    assert [date[:7] for date in dates] == [f"2026-{month}" for month in MONTHS]
    assert len(json.loads(Path("12/inputs/history.json").read_text())) == 2


def test_a_moved_folder_is_verified_and_recomputed_and_each_alteration_is_named(loans, tmp_path, capsys):
    moved = shutil.copytree(loans[0] / "12", tmp_path / "archive/december", ignore=shutil.ignore_patterns("plan"))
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
    assert main(["verify", str(moved), "--recompute"]) == 2
    capsys.readouterr()
    assert main(["verify", str(moved), "--recompute", "--data", str(loans[0] / "batches/2026-12.csv")]) == 3
    difference, dropped = [line for line in capsys.readouterr().out.splitlines() if line.startswith("differs")]
    assert "measures.csv, loans external auc: estimate is 0.9" in difference
    assert dropped == "differs: only the recomputation has sweep.csv"


def test_an_export_holds_no_rows_and_can_be_verified(loans, tmp_path):
    source, shared = loans[0] / "approved", tmp_path / "shared"
    assert main(["export", str(source), str(shared)]) == 0
    assert main(["verify", str(shared)]) == 0
    manifest = json.loads((shared / "manifest.json").read_text())
    files = {path.relative_to(shared).as_posix() for path in shared.rglob("*") if path.is_file()}
    assert files == {"manifest.json", *manifest["outputs"]}
    assert {Path(name).suffix for name in files} == {".html", ".pdf", ".csv", ".svg", ".json"}
    assert (shared / "measures.csv").read_bytes() == (source / "measures.csv").read_bytes()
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
    assert report.read_bytes() == (folder / "01/measures.csv").read_bytes()
