import shutil

import pytest
import yaml
from samples import config, simulated
from shortcuts import blank_figures

SETTINGS = config(
    score="p",
    data={"path": "d.csv"},
    checks=[{"measure": "auc", "at_least": 0.99}],
    report={"sections": ["checks"]},
)


@pytest.fixture(scope="session")
def _finished(tmp_path_factory, workflow):
    root = tmp_path_factory.mktemp("finished")
    simulated(80).to_csv(root / "d.csv", index=False)
    (root / "c.yaml").write_text(yaml.safe_dump(SETTINGS))
    with blank_figures():
        folder, _ = workflow(root / "c.yaml", last="publish")
    folder.root.rename(root / "results")
    return root


@pytest.fixture
def finished(_finished, tmp_path, monkeypatch):
    """The results of c.yaml on d.csv, whose one check fails. Both lie in the current folder."""
    monkeypatch.chdir(shutil.copytree(_finished, tmp_path / "project"))
    return tmp_path / "project/results"
