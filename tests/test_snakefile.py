import json
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from fitreport.resources import ROOT, SNAKEFILE
from fitreport.runner.direct import prepare
from fitreport.runner.imported import Review
from fitreport.stages.declarations import SHAPE
from fitreport.stages.graph import STAGES, inputs
from fitreport.stages.records import Shape
from fitreport.stages.store import Folder

EXCUSED = "Specify a conda environment or container for each rule."
LEAST = {
    "data": {"path": "clean.csv"},
    "models": {"m": {"formula": "y ~ x"}},
    "bootstrap": {"replicates": 0},
    "lack_of_fit": False,
    "report": {"formats": ["html"]},
}
IMPORTS = {
    "least": LEAST,
    "most": {
        "data": {"path": "clean.csv", "outcome": "y"},
        "models": {"m": {"formula": "x"}, "given": {"score": "p"}},
        "profile": "credit",
        "subgroups": ["g"],
        "costs": {"false_positive": 1, "false_negative": 2},
        "cross_validation": {"folds": 2},
        "report": {"formats": ["pdf", "docx"]},
        "shards": 3,
    },
    "classes": {
        "data": {"path": "clean.csv", "outcome": "y", "classes": ["a", "b", "c"]},
        "models": {"m": {"formula": "x"}, "given": {"predicted": "p"}},
        "subgroups": ["g"],
        "cross_validation": {"folds": 2},
    },
    "labels": {
        "data": {"path": "clean.csv", "outcome": "y", "classes": ["a", "b", "c"]},
        "models": {"given": {"predicted": "p"}},
    },
    "timed": {
        "data": {"path": "clean.csv", "outcome": "y", "follow_up": {"column": "t", "horizon": 30}},
        "models": {"given": {"score": "p"}},
    },
}
IMPORT = """
module NAME:
    snakefile: %r
    config: %r
use rule * from NAME as NAME_*
use rule roc from NAME as NAME_roc with:
    priority: 5
"""
LISTING = """
import json
with open("rules.json", "w") as file:
    json.dump({each.name: [list(map(str, each.input)), list(map(str, each.output))] for each in workflow.rules}, file)
"""


def snakemake(folder, *arguments, python=sys.executable):
    command = [python, "-m", "snakemake", "--snakefile", ROOT / "Snakefile", *arguments, "--config", "out=out"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.fixture(scope="module")
def importer(tmp_path_factory):
    """The folder of a workflow that imports this one several times, after a dry run. Its data is yet to be made."""
    folder = tmp_path_factory.mktemp("importer")
    text = 'rule clean:\n    output: touch("clean.csv")\n'
    for name, config in IMPORTS.items():
        text += IMPORT.replace("NAME", name) % (str(SNAKEFILE), config | {"out": name})
    (folder / "Snakefile").write_text(text + LISTING)
    command = [sys.executable, "-m", "snakemake", "--dry-run", *(f"{name}_all" for name in IMPORTS)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder


def test_each_stage_has_a_rule_that_lists_just_what_it_reads_and_writes(importer):
    rules, checked = json.loads((importer / "rules.json").read_text()), set()
    for name in IMPORTS:
        shape = Folder(importer / name / "work").read(SHAPE)
        for stage in map(STAGES.get, shape.stages):
            listed = [{re.sub(r",[^}]+}", "}", path) for path in paths} for paths in rules[f"{name}_{stage.name}"]]
            reads = inputs(stage, shape) + (["plan/ready.txt"] if stage.name == "ingest" else [])
            writes = stage.paths(stage.writes, shape)
            assert listed == [{f"{name}/work/{path}" for path in paths} for paths in (reads, writes)], stage.name
            checked.add(stage.name)
    # An import scatters no files, so that rule has no job here.
    assert checked == set(STAGES) - {"reduce"}
    stage = STAGES["reduce"]
    listed = [[re.sub(r",[^}]+}", "}", path) for path in paths] for paths in rules["least_reduce"]]
    assert listed == [[f"least/work/{each.path}" for each in artifacts] for artifacts in (stage.reads, stage.writes)]


def test_an_import_waits_for_the_importers_file_and_ends_in_the_report(importer):
    rules = json.loads((importer / "rules.json").read_text())
    assert "clean.csv" in rules["least_plan"][0]
    assert rules["most_all"][0] == ["most/report.pdf", "most/report.docx", "most/work/publish/receipt.json"]
    assert {path.name for path in importer.iterdir()} == {"Snakefile", ".snakemake", "rules.json", *IMPORTS}


@pytest.mark.parametrize(
    ("config", "prefix", "message"),
    [
        ({}, "", "needs a `config:`"),
        ({"out": "review"}, "", "data"),
        (LEAST | {"out": "{review}"}, "", "as a wildcard"),
        (LEAST, "other/", "takes no `prefix:`"),
    ],
)
def test_an_import_that_cannot_work_is_refused(capsys, config, prefix, message):
    modifier = SimpleNamespace(path_modifier=SimpleNamespace(replace_prefix=lambda path: prefix + path))
    with pytest.raises(SystemExit, match="2"):
        Review.begin(config, SimpleNamespace(modifier=modifier, is_main_process=False))
    assert message in capsys.readouterr().err


def test_an_analysis_given_by_config_flags_is_not_taken_for_the_coin_example(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        prepare([], tmp_path, {"data": "mine.csv"})
    assert "Put `data` in a --configfile" in capsys.readouterr().err


def test_the_only_lint_is_the_one_whose_reason_the_snakefile_gives(tmp_path):
    lints = snakemake(tmp_path, "--lint").stderr
    assert set(re.findall(r"^    \* (.*):$", lints, re.MULTILINE)) == {EXCUSED}
    assert set(re.findall(r"Lints for rule (\w+)", lints)) == set(STAGES)


def test_with_no_resamples_a_rule_still_lists_all_but_the_resamples():
    listed = [set(inputs(STAGES["roc"], Shape(2, shards, tuple(STAGES)))) for shards in (0, 1)]
    assert listed[1] - listed[0] == {"bootstrap/0/0.parquet", "bootstrap/0/1.parquet"}


def test_a_rule_runs_from_an_interpreter_whose_path_has_spaces_and_braces(tmp_path):
    environment = tmp_path / "my {odd} python"
    environment.symlink_to(sys.prefix)
    python = environment / Path(sys.executable).relative_to(sys.prefix)
    done = snakemake(tmp_path, "--until", "ingest", "--cores", "1", "--printshellcmds", python=python)
    assert done.returncode == 0, done.stderr
    assert environment.name in done.stderr
    assert "this is the coin example" in done.stderr
    assert json.loads((tmp_path / "out/work/ingest/sources.json").read_text(encoding="utf-8"))
