import itertools
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import pytest
import shortcuts

from fitreport import artifacts
from fitreport.report.renderers import csv_tables
from fitreport.runner.analysis import Analysis
from fitreport.runner.plan import make_plan, take_folder, write_plan
from fitreport.stages.declarations import FIGURES, FILES, FINDINGS, SHAPE, SHOWN
from fitreport.stages.job import run_stages
from fitreport.stages.store import WORK, Folder, Memory
from fitreport.stored import history
from fitreport.stored.manifest import Manifest, RowCounts
from fitreport.stored.summary import RunSummary

# These start first, so that neither worker is left with one of them at the end.
LONGEST = ("browser/", "runner/", "test_generated.py", "test_docs.py", "test_snakefile.py")


@dataclass(frozen=True)
class Results:
    """A results folder, whose artifacts a test may read."""

    root: Path

    def load(self, artifact, **parts):
        return artifact.decode(self.read(artifact.path.format(**parts)))

    def read(self, name):
        return (self.root / WORK / name).read_bytes()

    def figures(self):
        return dict(sorted(pair for half in "01" for pair in self.load(FIGURES, half=half).items()))


def run_until(analysis, out, last):
    """The workflow's stages in this process, which spares each test Snakemake's start."""
    with take_folder(analysis, out, print):
        write_plan(make_plan(analysis, out), out)
        store = Folder(out / WORK)
        stages = store.read(SHAPE).stages
        run_stages(store, stages[: stages.index(last) + 1])
    return Results(out)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests go to one worker, so that its fixtures are made once."""
    items.sort(key=lambda item: not item.nodeid.removeprefix("tests/").startswith(LONGEST))
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}-{item.path.stem}"))


@pytest.fixture(scope="session", autouse=True)
def _shortcuts():
    with shortcuts.for_every_test():
        yield


@pytest.fixture(scope="module")
def without_snakemake():
    """The command runs every job in this process, for tests of other things than the workflow."""
    with shortcuts.without_snakemake():
        yield


@pytest.fixture
def undrawn():
    """The figures and the PDF are blank, for tests that read neither."""
    with shortcuts.blank_figures(), shortcuts.blank_pdf():
        yield


@pytest.fixture(scope="session")
def prepare(tmp_path_factory):
    """prepare(config, frame) gives the analysis, and a path for its results.

    The samples are small, so `bin_rows` is off unless the config sets it.
    """
    numbers = itertools.count()

    def run(config, frame):
        root = tmp_path_factory.mktemp(f"run{next(numbers)}-")
        if frame is not None:
            frame.to_csv(root / "data.csv", index=False)
        config = {"bin_rows": False} | config if isinstance(config, dict) else config
        return Analysis.load(config, None if frame is None else root / "data.csv"), root / "out"

    return run


@pytest.fixture(scope="session")
def workflow(prepare):
    """workflow(config, frame, last) runs the stages up to `last`, and returns the folder and the checked config."""

    def run(config, frame=None, last="tables"):
        analysis, out = prepare(config, frame)
        return run_until(analysis, out, last), analysis.portable

    return run


@pytest.fixture(scope="session")
def analyse(prepare):
    """analyse(config, frame) gives the findings, as the report has them, and the checked config."""

    def run(config, frame=None):
        is_binned = isinstance(config, dict) and config.get("bin_rows")
        analysis, out = prepare(config, frame)
        store = Memory(dict(make_plan(analysis, out, 1)))
        stages = store.read(SHAPE).stages
        # The longest table by far, whose text nobody gets from here.
        with patch.object(csv_tables, "_sweep_rows", lambda _: ()):
            run_stages(store, stages[: stages.index("sharing" if is_binned else "tables") + 1])
        return store.read(SHOWN if is_binned else FINDINGS), analysis.portable

    return run


@pytest.fixture(scope="session")
def approve(workflow):
    """approve(config, frame) gives the path of a results folder with all that a later run reads, and no report."""

    def run(config, frame):
        folder, checked = workflow(config, frame)
        files = folder.load(FILES)
        for name, text in files.items():
            artifacts.write(folder.root / name, text)
        outputs = {name: artifacts.digest(text.encode()) for name, text in files.items()}
        blank = {"date": "", "rows": RowCounts(0, 0, {}), "seed": 1, "versions": {}, "inputs": {}}
        artifacts.save(folder.root / "manifest.json", Manifest(config=checked.as_written(), outputs=outputs, **blank))
        if "history" in config:
            history.keep(Path(config["history"]), artifacts.from_json(files["summary.json"], RunSummary))
        return str(folder.root)

    return run
