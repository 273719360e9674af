"""A run replaces or deletes only what an earlier run wrote."""

import re
import shutil
from pathlib import Path

import pytest
from samples import simulated

from fitreport import InputError, artifacts
from fitreport.cli import main
from fitreport.resources import ROOT
from fitreport.runner import saved_config
from fitreport.runner.analysis import Analysis
from fitreport.runner.ownership import check_folder
from fitreport.stages import publish
from fitreport.stages.folder import STAGE_FOLDERS

USERS_FILES = (
    *("report.pdf", "manifest.json", "summary.json", "measures.csv/a.txt", "figures", "figures/roc.svg"),
    *("models/model.json", "logs/ingest.log", "logs/fit-0.tsv", "plan/config.json", "report/config.yaml", "tables"),
)


@pytest.mark.parametrize("name", USERS_FILES)
def test_a_file_in_the_way_is_refused_by_name_before_anything_is_written(tmp_path, monkeypatch, capsys, name):
    monkeypatch.chdir(tmp_path)
    simulated(50).to_csv("d.csv")
    artifacts.write(Path(name), "{}")
    before = set(tmp_path.rglob("*"))
    assert main(["run", "d.csv", "--formula", "y ~ a", "--out", "."]) == 2
    assert f"holds {name.removesuffix('/a.txt')}," in capsys.readouterr().err
    assert set(tmp_path.rglob("*")) == before


def test_other_files_may_share_the_folder_and_an_earlier_runs_own_are_known_without_its_stages(finished):
    for name in ("notes.txt", "logs/cron.log", "models/mine.json", "figures/mine.png"):
        artifacts.write(Path(name), "mine")
    check_folder(Analysis.load(Path("c.yaml")), Path())
    for name in STAGE_FOLDERS:
        shutil.rmtree(finished / name, ignore_errors=True)
    check_folder(Analysis.load(Path("c.yaml")), finished)
    publish.swap(finished, {"manifest.json": b"new"})
    assert not (finished / "measures.csv").exists()


def test_what_the_user_adds_or_edits_later_is_spared(finished):
    artifacts.write(finished / "grades.csv", "mine")
    artifacts.write(finished / "figures/roc.svg", "retouched")
    with pytest.raises(InputError, match=r"holds grades\.csv"):
        publish.swap(finished, {"grades.csv": b"new", "manifest.json": b"new"})
    assert (finished / "report.pdf").exists()
    publish.swap(finished, {"manifest.json": b"new"})
    assert [path.name for path in finished.glob("figures/*")] == ["roc.svg"]


def test_a_config_among_the_artifacts_is_not_run_over_itself(finished, capsys):
    assert main(["run", "results/report/config.yaml", "--data", "d.csv"]) == 2
    assert "would replace the config" in capsys.readouterr().err


def test_a_saved_config_is_written_again_only_until_it_is_edited(finished):
    config = Analysis.load(Path("c.yaml")).config
    first = saved_config.save(config, finished)
    assert saved_config.save(config, finished) == first
    first.write_text(edited := first.read_text().replace("0.99", "0.7"))
    (finished / "config.generated.yaml").write_text("mine")
    assert saved_config.save(config, finished).name == "config.generated-2.yaml"
    assert first.read_text() == edited


def test_the_list_of_stage_folders_is_that_of_the_rules():
    rules = "".join(path.read_text() for path in ROOT.glob("workflow/rules/*.smk"))
    assert set(re.findall(r'"(\w+)/[^"]+\.(?:msgpack|json|log)"', rules)) == set(STAGE_FOLDERS)
