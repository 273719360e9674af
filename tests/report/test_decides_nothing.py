"""The report words and draws. Comparing a figure with a limit is for evaluation/ and monitoring/."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

import pytest

from fitreport import report

# The fields that hold an estimate, an interval's end, a p-value or a PSI, and the limits that they are held to.
FIGURE = re.compile(r"estimate|difference|expected_cost|psi|alpha|left_open|(\w+_)?(lower|upper)|p_value|\w+_p|\w+_PSI")
ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
# By file, the functions that look at a figure only to print it, to scale an axis, or to place or colour a mark.
LAYOUT = {
    "formatter.py": {"interval"},
    "topics/calibration/figures.py": {"draw_curve"},
    "topics/decisions/figures.py": {"draw_benefit"},
    "topics/discrimination/figures.py": {"precision_recall"},
    "topics/summary/figures.py": {"_kappa"},
    "topics/threshold/explorer/stops.py": {"_along_sweep"},
    "topics/threshold/figures.py": {"_accuracy"},
}


def holds_figure(node: ast.AST, names: set[str]) -> bool:
    """`names` are the local variables that were computed from a figure."""
    match node:
        case ast.Call(func=ast.Name(id="len")) | ast.JoinedStr():
            return False
        case ast.Call(func=ast.Attribute(attr="value", value=ast.Name() | ast.Attribute(attr="lead"))):
            return True
        case ast.Call(func=ast.Attribute(value=owner), args=arguments):  # A method such as str.lower is no figure.
            return any(holds_figure(each, names) for each in (owner, *arguments))
        case ast.Attribute(attr=name):
            return bool(FIGURE.fullmatch(name))
        case ast.Name(id=name):
            return name in names or name in ("alpha", "p_value", "psi") or name.endswith("_PSI")
    return any(holds_figure(child, names) for child in ast.iter_child_nodes(node))


def judgements(source: str, layout=()) -> Iterator[ast.Compare]:
    for statement in ast.parse(source).body:
        for scope in statement.body if isinstance(statement, ast.ClassDef) else [statement]:
            if getattr(scope, "name", None) in layout:
                continue
            nodes, names = list(ast.walk(scope)), set()
            assignments = [node for node in nodes if isinstance(node, ast.Assign | ast.NamedExpr)]
            for node in sorted(assignments, key=lambda node: node.lineno):
                if holds_figure(node.value, names):
                    target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                    names |= {each.id for each in ast.walk(target) if isinstance(each, ast.Name)}
            for node in nodes:
                is_ordering = isinstance(node, ast.Compare) and any(isinstance(op, ORDERINGS) for op in node.ops)
                if is_ordering and holds_figure(node, names):
                    yield node


def test_no_file_of_the_report_compares_a_figure_with_a_limit():
    folder = Path(report.__file__).parent
    files = {path.relative_to(folder).as_posix(): path.read_text() for path in sorted(folder.rglob("*.py"))}
    assert files.keys() >= LAYOUT.keys()
    found = [
        f"{name}:{node.lineno}: {ast.unparse(node)}"
        for name, source in files.items()
        for node in judgements(source, LAYOUT.get(name, ()))
    ]
    assert not found, "Judge these in evaluation/ or monitoring/, and read the result:\n" + "\n".join(found)


@pytest.mark.parametrize(
    ("code", "is_judgement"),
    [
        ("return test.p_value < view.alpha", True),
        ("return bands.trend_p < 0.05", True),
        ("return 0.5 < auc.prediction_lower", True),
        ("return shift.psi >= 0.25", True),
        ("return model.value('fpr', CHOSEN) > 0.9", True),
        ("best, used = (row.estimate for row in rows); gain = best - used; return gain > 0", True),
        ("return len([row.estimate for row in rows]) > MOST_ROWS", False),
        ("return name.lower() < other.lower()", False),
        ("return verdict.standing == 'better'", False),
    ],
)
def test_the_search_tells_a_judgement_from_layout(code, is_judgement):
    assert bool(list(judgements(f"def word(): {code}"))) == is_judgement
