"""Old results never pass for new ones, and a folder that was damaged or given other dates mends itself."""

import json
import os
import shutil
import time
from base64 import urlsafe_b64encode
from dataclasses import replace
from pathlib import Path

import pytest
from samples import simulated

from fitreport import artifacts
from fitreport.cli import main
from fitreport.runner import fingerprints, launch, plan
from fitreport.runner.analysis import Analysis
from fitreport.stages.declarations import COLUMNS, FILES, HEADLINE, POINTS, ROWS
from fitreport.stored import history
from fitreport.stored.baseline import load_summary


def planned(out):
    return plan.make_plan(Analysis.load(Path("c.yaml")), out)


def test_results_dated_tomorrow_give_way_to_new_data_whatever_profile_the_environment_names(finished, monkeypatch):
    monkeypatch.setenv("SNAKEMAKE_PROFILE", "no-such-profile")
    for path in finished.rglob("*"):
        os.utime(path, (time.time() + 86_400,) * 2)
    simulated(60, seed=1).to_csv("d.csv", index=False)
    assert main(["run", "c.yaml", "--replicates", "20", "--threshold", "0.3"]) == 3
    manifest = json.loads((finished / "manifest.json").read_text())
    assert (manifest["rows"]["used"], manifest["config"]["bootstrap"]["replicates"]) == (60, 20)
    assert ",chosen,threshold,0.3," in (finished / "measures.csv").read_text()


def test_artifacts_are_kept_only_while_their_dates_can_be_believed(finished):
    plan.write_plan(planned(finished), finished)
    assert (finished / "work" / ROWS.path).exists()
    copy = shutil.copytree(finished, finished.with_name("copy"), copy_function=shutil.copy)
    plan.write_plan(planned(copy), copy)
    assert not [path for path in copy.rglob("*.parquet") if not {"sha256", "plan"} & {*path.parts}]
    assert (copy / "report.pdf").exists()


@pytest.mark.parametrize("name", [FILES.path, COLUMNS.path, HEADLINE.path])
def test_a_damaged_artifact_is_discarded_and_no_other(finished, name):
    (finished / "work" / name).write_bytes(b"\xff" + (finished / "work" / name).read_bytes()[1:])
    plan.write_plan(planned(finished), finished)
    assert not (finished / "work" / name).exists()
    assert not (finished / "work/publish/receipt.json").exists()
    assert (finished / "work" / POINTS.path).exists()


def test_a_damaged_note_of_snakemakes_goes_with_its_artifact(finished):
    note = finished / "work/.snakemake/metadata" / urlsafe_b64encode(f"../work/{POINTS.path}".encode()).decode()
    artifacts.write(note, b"\xff")
    plan.write_plan(planned(finished), finished)
    assert not note.exists()
    assert not (finished / "work" / POINTS.path).exists()


@pytest.mark.parametrize("content", [b"", b'"\xff"', b"[1]"])
def test_a_damaged_plan_is_written_again(finished, content):
    for path in [*finished.glob("work/plan/*.*"), *finished.glob("work/publish/*.*")]:
        path.write_bytes(content)
    files = planned(finished)
    assert not plan.is_done(files, finished)
    plan.write_plan(files, finished)
    assert {name: (finished / "work" / name).read_bytes() for name in files} == files
    assert main(["verify", "results"]) == 0


def test_snakemakes_flags_leave_the_verdict_of_an_up_to_date_folder_and_give_none_of_a_stale_one(finished, monkeypatch):
    monkeypatch.setattr(launch, "_snakemake", lambda *arguments: 0)
    assert main(["run", "c.yaml", "--", "--keep-going"]) == 3
    assert main(["run", "c.yaml", "--threshold", "0.2", "--", "--dry-run"]) == 0


def test_a_new_version_of_a_reader_reads_the_data_again():
    installed = fingerprints.versions()
    for reader in ("clevercsv", "pyreadstat", "python-calamine", "pyarrow"):
        newer = fingerprints.code_stamps(installed | {reader: "99"})
        assert newer["analysis"] != fingerprints.code_stamps(installed)["analysis"]


def test_a_run_that_waited_plans_with_the_record_of_the_run_before_it(finished, monkeypatch):
    def lock_after_another_run(out, say):
        summary = load_summary((finished / "summary.json").read_bytes(), "summary.json")
        history.keep(Path("history"), replace(summary, data_sha256="another batch"))
        return real(out, say)

    real = plan.lock
    monkeypatch.setattr(plan, "lock", lock_after_another_run)
    monkeypatch.setattr(launch, "_snakemake", lambda *arguments: 0)
    with Path("c.yaml").open("a") as file:
        file.write("history: history\n")
    launch.launch(Analysis.load(Path("c.yaml")), finished, launch.Options(until="ingest"))
    assert len(json.loads(json.loads((finished / "work/plan/kept.json").read_text())["history.json"])) == 1
