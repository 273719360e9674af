import pytest
import yaml

from fitreport.cli import main
from fitreport.config.loading import read_config
from fitreport.examples import NAMES


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.usefixtures("undrawn")
def test_an_example_runs_and_beats_chance(name, tmp_path, workflow):
    """With fewer resamples. test_docs.py runs the coin example with all of them."""
    path = tmp_path / "config.yaml"
    assert main(["init", "--example", name, "--out", str(path)]) == 0
    config = read_config(path)
    config["bootstrap"] = config.get("bootstrap", {}) | {"replicates": 100}
    path.write_text(yaml.safe_dump(config, sort_keys=False))
    folder, _ = workflow(path, last="html")
    words = "For every cut between grades, the AUC is shown to be over" if name == "triage" else "better than chance"
    assert words in folder.read("report/report.html").decode()


def test_init_never_overwrites_a_config(tmp_path, capsys):
    (tmp_path / "config.yaml").write_text("mine")
    assert main(["init", "--example", "coin", "--out", str(tmp_path / "config.yaml")]) == 2
    assert (tmp_path / "config.yaml").read_text() == "mine"
    assert "exists already" in capsys.readouterr().err


def test_a_missing_data_file_is_named_before_any_folder_is_made(tmp_path, capsys):
    assert main(["run", str(tmp_path / "no.csv"), "--formula", "y ~ x", "--out", str(tmp_path / "out")]) == 2
    assert "no.csv" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
