"""The parts of each term and design column, from which the report names it as a paper would."""

import ast
from collections.abc import Iterator

from fitreport.formula.expressions import columns_in, tree_of
from fitreport.formula.functions import arguments, called
from fitreport.formula.learning import factor_labels
from fitreport.formula.records import Encoding, Part
from fitreport.models.summary import TermPart


def term_parts(encoding: Encoding | None) -> dict[str, tuple[TermPart, ...]]:
    """By the name of each of the formula's terms, and of each design column but the intercept."""
    if encoding is None:
        return {}
    labels = factor_labels(encoding.formula)
    found = {
        ":".join(labels[each] for each in term): tuple(TermPart(_column(each, "C") or labels[each]) for each in term)
        for term in encoding.formula.terms
    }
    columns = zip(encoding.names, encoding.products, strict=True)
    return found | {name: tuple(_of_column(name, parts, labels, encoding)) for name, parts in columns if parts}


def _of_column(name: str, parts: tuple[Part, ...], labels: dict[str, str], encoding: Encoding) -> Iterator[TermPart]:
    """Only the name tells whether a level is held against the reference, so it is read from the left."""
    for part in parts:
        label = labels[part.factor]
        name = name.removeprefix(label)
        if levels := encoding.levels.get(part.factor):
            level = levels[part.index]
            is_contrast = name.startswith(f"[T.{level}]")
            end = f"[T.{level}]" if is_contrast else f"[{level}]"
            owner = ",".join(node.id for node in columns_in(tree_of(part.factor)))
            named = tuple(f"{owner}[{each}]" for each in ((level, levels[0]) if is_contrast else (level,)))
            yield TermPart(_column(part.factor, "C", "cut", "strata") or label, named, len(owner) + 1)
        else:
            end = f"[{part.index + 1}]" if name.startswith("[") else ""
            yield TermPart(label + end)
        name = name[len(end) + 1 :]


def _column(factor: str, *wrappers: str) -> str:
    """The column that these calls hold, or nothing where they hold more than a column."""
    tree = inner = tree_of(factor)
    while isinstance(inner, ast.Call) and called(inner) in wrappers and len(operands := arguments(inner)[0]) == 1:
        inner = operands[0]
    return inner.id if isinstance(inner, ast.Name) and inner is not tree else ""
