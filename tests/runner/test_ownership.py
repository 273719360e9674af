"""A run replaces or deletes only what an earlier run wrote."""

import shutil
from pathlib import Path

import pytest
from samples import simulated

from fitreport import InputError, artifacts
from fitreport.cli import main
from fitreport.runner import saved_config
from fitreport.runner.analysis import Analysis
from fitreport.runner.ownership import check_folder
from fitreport.runner.plan import take_folder
from fitreport.stages import publish

USERS_FILES = (
    *("report.pdf", "manifest.json", "summary.json", "measures.csv/a.txt", "figures", "figures/roc.svg"),
    *("models/model.json", "work", "work/a.txt"),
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
    for name in ("notes.txt", "logs/ingest.log", "plan/a.json", "models/mine.json", "figures/mine.png"):
        artifacts.write(Path(name), "mine")
    check_folder(Analysis.load(Path("c.yaml")), Path())
    shutil.rmtree(finished / "work")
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
    assert main(["run", "results/work/report/config.yaml", "--data", "d.csv"]) == 2
    assert "would replace the config" in capsys.readouterr().err


def test_a_saved_config_is_written_again_only_until_it_is_edited(finished):
    config = Analysis.load(Path("c.yaml")).config
    first = saved_config.save(config, finished)
    assert saved_config.save(config, finished) == first
    first.write_text(edited := first.read_text().replace("0.99", "0.7"))
    (finished / "config.generated.yaml").write_text("mine")
    assert saved_config.save(config, finished).name == "config.generated-2.yaml"
    assert first.read_text() == edited


def test_a_folder_of_the_first_release_verifies_and_gives_way_to_new_results(tmp_path):
    stored = shutil.copytree(Path(__file__).parents[1] / "stored/format-1", tmp_path / "stored")
    out, left = stored / "results", ("plan/jobs.json", "ingest/columns.parquet", "report/report.pdf", "logs/cron.log")
    for name in left:
        artifacts.write(out / name, name)
    assert main(["verify", str(out)]) == 0
    analysis = Analysis.load(stored / "config.yaml")
    take_folder(analysis, out, print).close()
    publish.swap(out, {"manifest.json": b"new"})
    assert not (out / "measures.csv").exists()
    assert [(out / name).read_text() for name in left] == list(left)
