"""The files that `make docs` writes."""

import json
import re
import runpy

import pytest
import yaml
from jsonschema import Draft202012Validator

from fitreport import InputError
from fitreport.config.loading import check_config, read_config
from fitreport.resources import CONFIGS, ROOT
from fitreport.stats.measures import MEASURES

SCHEMA = json.loads((CONFIGS / "schema.json").read_text(encoding="utf-8"))
LEAST = {"data": {"path": "d.csv"}, "models": {"m": {"formula": "y ~ x"}}}


def verdicts(text, tmp_path):
    """Whether the schema, and then the loader, take the least config with these keys in place of its own."""
    written = yaml.safe_load(text)
    path = tmp_path / "config.yaml"
    path.write_text(yaml.safe_dump({key: value for key, value in LEAST.items() if key not in written}) + text)
    by_schema = Draft202012Validator(SCHEMA).is_valid(json.loads(json.dumps(LEAST | written, default=str)))
    try:
        check_config(read_config(path))
    except InputError:
        return by_schema, False
    return by_schema, True


def test_the_committed_files_are_what_the_code_gives():
    for name, text in runpy.run_path(str(ROOT / "docs/generate.py"))["generated"]().items():
        assert (ROOT / name).read_text(encoding="utf-8") == text, f"{name} is stale: run `make docs`"


def test_the_glossary_lists_each_measure_once():
    page = (ROOT / "docs/glossary.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"^\| `(\w+)`", page, re.MULTILINE)) == sorted(MEASURES)


def test_the_reference_lists_each_key_once():
    page = (ROOT / "docs/config.md").read_text(encoding="utf-8")
    keys = [key for group in (SCHEMA, *SCHEMA["$defs"].values()) for key in group["properties"]]
    assert sorted(re.findall(r"^\| `(\w+)`", page, re.MULTILINE)) == sorted(keys)


def test_the_schema_is_valid_json_schema():
    Draft202012Validator.check_schema(SCHEMA)


@pytest.mark.parametrize("path", sorted(CONFIGS.rglob("*.yaml")), ids=lambda path: path.stem)
def test_the_schema_takes_a_shipped_config_and_the_same_with_its_defaults_filled_in(path):
    Draft202012Validator(SCHEMA).validate(yaml.safe_load(path.read_text(encoding="utf-8")))
    Draft202012Validator(SCHEMA).validate(check_config(read_config(path)).as_written())


@pytest.mark.parametrize(
    "text",
    [
        "data: {path: d.csv, positive: bad, negative: [good, 2], missing: -999}",
        "data: {path: d.csv, positive: yes, sheet: 2, columns: [1, 2, y]}",
        "data: {path: d.csv, holdout: {column: fold, value: 1}}",
        "data: {path: d.csv, time: opened, holdout: {after: 2024-01-31}}",
        "models: {2024: {formula: 1, threshold: {sensitivity: 0.9}}}",
        "subgroups: sex",
        "title: 2026",
        "as_of: 2026-03-31",
        "costs: {false_positive: 5, false_negative: amount}",
        "report: {paper: LETTER}",
        "threshold:",
    ],
)
def test_the_schema_takes_the_plain_forms_that_the_loader_takes(text, tmp_path):
    assert verdicts(text, tmp_path) == (True, True)


@pytest.mark.parametrize(
    "text",
    [
        "treshold: 0.5",
        "threshold: best",
        "data: {outcome: y}",
        "data: {path: d.csv, positive: {a: b}}",
        "models: {}",
        "costs: {false_positive: -5, false_negative: 1}",
        "bootstrap: {level: 95}",
        "checks: [{measure: aux, at_least: 0.7}]",
        "report: {paper: A5}",
        "report: {notes: {nowhere: text}}",
    ],
)
def test_the_schema_refuses_the_mistakes_that_the_loader_refuses(text, tmp_path):
    assert verdicts(text, tmp_path) == (False, False)
