"""Only outcomes/ and config/ know which type an outcome is. Everything else asks it, through the protocol."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import pytest

import fitreport
from fitreport import artifacts
from fitreport.outcomes import AnyOutcome, Question
from fitreport.outcomes.censored import Censored
from fitreport.outcomes.pending import Pending

PACKAGE = Path(fitreport.__file__).parent
A_TYPES_OWN = re.compile(r"(?<!sys)(?<!parser)\.exit$|\.(censored_rows|has_outcomes|\w*censoring)|data\.follow_up")
"""Attributes that give the type away, however they are used."""
A_TELLING_CONDITION = re.compile(
    r"((\w+\.)*findings|view)\.models|.*\.(horizon|times|outcome_type\.period|outcome\.period)|.*is_known\.(all|any)\(\)"
)
TYPES_MODULES = ("fitreport.outcomes.censored", "fitreport.outcomes.pending")


def conditions(node: ast.AST) -> list[ast.expr]:
    """The expressions whose truth this node takes."""
    match node:
        case ast.If(test=test) | ast.IfExp(test=test) | ast.UnaryOp(op=ast.Not(), operand=test):
            return [test]
        case ast.Call(func=ast.Name(id="bool"), args=tests) | ast.comprehension(ifs=tests):
            return tests
        case ast.BoolOp(op=ast.And(), values=tests):
            return tests
        case ast.Compare(left=left, ops=[ast.Is() | ast.IsNot()]):
            return [left]
    return []


def askings(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and str(node.module).startswith(TYPES_MODULES):
            yield ast.unparse(node)
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name | ast.Attribute):
            owner = node.value.id if isinstance(node.value, ast.Name) else node.value.attr
            if A_TYPES_OWN.search(text := f"{owner}.{node.attr}"):
                yield text
        tests = (ast.unparse(test) for test in conditions(node) if isinstance(test, ast.Attribute | ast.Call))
        yield from filter(A_TELLING_CONDITION.fullmatch, tests)


def test_no_file_outside_outcomes_and_config_asks_which_type_the_outcome_is():
    files = (path for path in PACKAGE.rglob("*.py") if path.relative_to(PACKAGE).parts[0] not in ("outcomes", "config"))
    suspect = re.compile(r"\.(exit|models|horizon|times|period|follow_up)\b|censor|has_outcomes|is_known|outcomes\.")
    sources = {str(path.relative_to(PACKAGE)): path.read_text() for path in files}
    found = {name: [*askings(text)] for name, text in sources.items() if suspect.search(text)}
    assert {name: each for name, each in found.items() if each} == {}


@pytest.mark.parametrize(
    "source",
    [
        "cases.exit is None",
        "1 if rows.cases.is_known.all() else 2",
        "bool(view.findings.models)",
        "not findings.models",
        "data.horizon and 1",
        "view.config.data.follow_up",
        "from fitreport.outcomes.pending import Pending",
    ],
)
def test_each_way_of_asking_is_noticed(source):
    assert any(askings(source))


@pytest.mark.parametrize("kind", get_args(AnyOutcome))
def test_each_type_is_stored_with_its_tag_and_has_a_summary(kind):
    assert type(artifacts.from_json(artifacts.to_json(kind()), AnyOutcome)) is kind
    assert kind().applies("summary")


def test_a_pending_outcome_answers_nothing_that_needs_outcomes_and_a_censored_one_everything():
    assert not any(map(Pending().applies, ("discrimination", "calibration", "threshold", "validation", "follow_up")))
    assert all(map(Censored().applies, get_args(Question)))
