import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from fitreport.resources import SNAKEFILE
from fitreport.stages.graph import STAGES, inputs
from fitreport.stages.records import Shape

EXCUSED = "Specify a conda environment or container for each rule."


def snakemake(folder, *arguments, python=sys.executable):
    command = [python, "-m", "snakemake", "--snakefile", SNAKEFILE, *arguments, "--config", "out=out"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.fixture(scope="module")
def lints(tmp_path_factory):
    return snakemake(tmp_path_factory.mktemp("lint"), "--lint").stderr


def test_the_only_lint_is_the_one_whose_reason_the_snakefile_gives(lints):
    assert set(re.findall(r"^    \* (.*):$", lints, re.MULTILINE)) == {EXCUSED}


def test_each_declared_stage_is_a_rule(lints):
    assert set(re.findall(r"Lints for rule (\w+)", lints)) == set(STAGES)


def test_with_no_resamples_a_rule_still_lists_all_but_the_resamples():
    listed = [set(inputs(STAGES["roc"], Shape(2, shards, tuple(STAGES)))) for shards in (0, 1)]
    assert listed[1] - listed[0] == {"bootstrap/0/0.parquet", "bootstrap/0/1.parquet"}


def test_a_rule_runs_from_an_interpreter_whose_path_has_spaces_and_braces(tmp_path):
    environment = tmp_path / "my {odd} python"
    environment.symlink_to(sys.prefix)
    python = environment / Path(sys.executable).relative_to(sys.prefix)
    done = snakemake(tmp_path, "ingest/sources.json", "--cores", "1", "--printshellcmds", python=python)
    assert done.returncode == 0, done.stderr
    assert environment.name in done.stderr
    assert json.loads((tmp_path / "out/work/ingest/sources.json").read_text(encoding="utf-8"))
