import itertools
from importlib import import_module
from pathlib import Path

import pytest

from fitreport import artifacts
from fitreport.monitoring.monitor import Findings
from fitreport.runner.analysis import Analysis
from fitreport.runner.plan import make_plan, write_plan
from fitreport.stages.folder import Folder
from fitreport.stored import history
from fitreport.stored.manifest import Manifest, RowCounts
from fitreport.stored.summary import RunSummary

ANALYSING = ("classify", "envelope", "roc", "calibration", "validation", "shift")


def run_stages(analysis, out, last="tables"):
    """The workflow's stages in this process, which spares each test Snakemake's start."""
    write_plan(make_plan(analysis, out), out)
    (out / "plan/graph.json").write_text("{}")
    folder = Folder(out)
    parts = {"fit": folder.jobs.models, "bootstrap": folder.jobs.shards, "envelope": 2, "figures": 2}
    order = ["ingest", "fit", "sweep", "bootstrap", *ANALYSING, *folder.jobs.optional, "tables"]
    order += ["figures", "html", "pdf", "publish"]
    for stage in order[: order.index(last) + 1]:
        for part in range(parts.get(stage, 1)):
            folder.run(import_module(f"fitreport.stages.{stage}").run, part)
    return folder


@pytest.fixture(scope="session")
def workflow(tmp_path_factory):
    """workflow(config, frame, last) runs the stages up to `last`, and returns the folder and the checked config."""
    numbers = itertools.count()

    def run(config, frame=None, last="tables"):
        root = tmp_path_factory.mktemp(f"run{next(numbers)}-")
        if frame is not None:
            frame.to_csv(root / "data.csv", index=False)
        analysis = Analysis.load(config, None if frame is None else root / "data.csv")
        return run_stages(analysis, root / "out", last), analysis.portable

    return run


@pytest.fixture(scope="session")
def analyse(workflow):
    """analyse(config, frame) gives the findings and the checked config."""

    def run(config, frame=None):
        folder, checked = workflow(config, frame)
        return folder.load("tables/findings.msgpack", Findings), checked

    return run


@pytest.fixture(scope="session")
def approve(workflow):
    """approve(config, frame) gives the path of a results folder with all that a later run reads, and no report."""

    def run(config, frame):
        folder, checked = workflow(config, frame)
        files = folder.load("tables/files.msgpack", dict[str, str])
        for name, text in files.items():
            artifacts.write(folder.root / name, text)
        outputs = {name: artifacts.digest(text.encode()) for name, text in files.items()}
        blank = {"date": "", "rows": RowCounts(0, 0, {}), "seed": 1, "versions": {}, "inputs": {}}
        artifacts.save(folder.root / "manifest.json", Manifest(config=checked.as_written(), outputs=outputs, **blank))
        if "history" in config:
            history.keep(Path(config["history"]), folder.load("summary.json", RunSummary))
        return str(folder.root)

    return run
