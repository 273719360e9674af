"""Verifying and exporting."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from samples import config, simulated
from shortcuts import blank_figures

from fitreport import artifacts
from fitreport.cli import main
from fitreport.report.renderers import csv_tables
from fitreport.runner import verify
from fitreport.stages import publish
from fitreport.stages.declarations import EXPORT
from fitreport.stages.store import Folder
from fitreport.stored.baseline import read_manifest


def test_an_empty_digest_is_refused_and_added_files_are_named(finished, capsys):
    assert main(["verify", "results", "--digest", " "]) == 2
    for name in ("report-final.pdf", "figures/extra.svg", "more/a.txt"):
        artifacts.write(finished / name, "")
    assert main(["verify", "results"]) == 0
    added = [line.split()[1] for line in capsys.readouterr().out.splitlines() if line.startswith("added")]
    assert added == ["figures/extra.svg", "more", "report-final.pdf"]


def test_an_export_ignores_a_doctored_artifact_writes_nothing_in_its_source_and_knows_its_run(finished, capsys):
    export = Folder(finished / "work").read(EXPORT)
    estimates = tuple(replace(row, estimate=0.999) for row in export.findings.estimates)
    doctored = replace(export, findings=replace(export.findings, estimates=estimates))
    artifacts.write(finished / "work" / EXPORT.path, EXPORT.encode(doctored))
    shutil.rmtree(finished / "work/plan")
    before = set(finished.rglob("*"))
    with blank_figures():
        assert main(["export", "results", "shared"]) == 0
    assert set(finished.rglob("*")) == before
    assert Path("shared/measures.csv").read_text() == csv_tables.files(export.findings)["measures.csv"]

    assert main(["verify", "shared", "--digest", artifacts.sha256(finished / "manifest.json")]) == 0
    [line] = [line for line in capsys.readouterr().out.splitlines() if "is an export" in line]
    assert "report.pdf" in line
    assert "checks.csv" not in line
    manifest = json.loads(Path("shared/manifest.json").read_text())
    Path("shared/manifest.json").write_text(json.dumps(manifest | {"exported_from": "0" * 64}))
    assert main(["verify", "shared", "--digest", "0" * 64]) == 3


def test_an_export_with_neither_artifacts_nor_data_asks_for_the_data(finished, capsys):
    shutil.rmtree(finished / "work/sharing")
    Path("d.csv").unlink()
    (finished / "work/plan/locations.json").write_text("{")
    assert main(["export", "results", "shared"]) == 2
    assert "with --data" in capsys.readouterr().err


def test_a_row_that_the_folder_lacks_is_a_difference_unless_another_release_wrote_it(finished):
    lines = (finished / "measures.csv").read_text().splitlines(keepends=True)
    (finished / "measures.csv").write_text("".join(lines[:-1]))
    manifest, again = read_manifest(finished), Folder(finished / "work")
    assert list(map(len, verify.compare(finished, manifest, again))) == [1, 0]
    assert list(map(len, verify.compare(finished, replace(manifest, source_sha256=""), again))) == [0, 1]


@pytest.mark.usefixtures("undrawn")
def test_no_shared_file_has_figures_of_a_small_group_of_this_run_its_baseline_or_its_history(workflow, tmp_path):
    def batch(seed, **sizes):
        labels = [label for label, size in (sizes | {"few": 4}).items() for _ in range(size)]
        return simulated(len(labels), seed).assign(g=labels)

    checks = [{"measure": "accuracy", "group": f"g={label}", "at_least": 0.1} for label in ("now", "then")]
    settings = config(score="p", subgroups=["g"], checks=checks, history=str(tmp_path), report={"sections": ["checks"]})
    first, _ = workflow(settings | {"as_of": "2026-01-31"}, batch(0, all=60, now=30, then=3), last="publish")
    second, _ = workflow(settings | {"baseline": str(first.root)}, batch(1, all=60, now=3, then=30), "sharing")
    export = Folder(second.root / "work").read(EXPORT)
    findings, files = export.findings, csv_tables.files(export.findings) | export.records

    def groups(record):
        return {row["group"] for row in record["models"]["m"] + record["checks"] if row["estimate"] is not None}

    assert groups(json.loads(files["summary.json"])) == {"", "g=all", "g=then"}
    assert groups(json.loads(files["inputs/baseline/summary.json"])) == {"", "g=all", "g=now"}
    # A record has only the groups that are checked, so the large one is left out to cover the small one.
    assert groups(json.loads(files["inputs/history.json"])[0]) == {""}
    assert {change.group for change in findings.monitoring.baseline.changes} == {"", "g=all"}
    (tmp_path / "checks.csv").write_text(files["checks.csv"])
    table = pd.read_csv(tmp_path / "checks.csv").dropna(subset="group")
    assert (list(table.estimate.isna()), table.verdict.notna().all()) == ([True, False], True)


def test_a_result_that_is_written_again_keeps_its_mode(tmp_path):
    publish.swap(tmp_path, {"measures.csv": b"old"})
    (tmp_path / "measures.csv").chmod(0o600)
    publish.swap(tmp_path, {"measures.csv": b"new"})
    assert (tmp_path / "measures.csv").stat().st_mode & 0o777 == 0o600
