"""Fixes a formula's design columns from the rows that a model is fitted to."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from itertools import product
from math import prod
from typing import TYPE_CHECKING

from fitreport.errors import InputError
from fitreport.formula.algebra import codings
from fitreport.formula.categories import Category
from fitreport.formula.evaluation import Evaluator
from fitreport.formula.expressions import tree_of
from fitreport.formula.functions import called
from fitreport.formula.limits import MAX_COLUMNS, MAX_LEVELS
from fitreport.formula.names import shortened
from fitreport.formula.records import Encoding, Formula, Part
from fitreport.stats.arrays import Ints

if TYPE_CHECKING:
    import pandas as pd

INTERCEPT = "Intercept"


def learn(formula: Formula, frame: pd.DataFrame, rows: Ints, orders: Mapping[str, tuple[str, ...]] = {}) -> Encoding:
    """Levels, means and knots, from these rows alone. `rows` gives their numbers in the user's file, for messages.

    `orders` gives the levels of some factors, in place of those that the rows show.
    """
    if not len(frame):
        raise InputError("There are no rows to fit the model to.")
    evaluator = Evaluator(frame, rows, {}, learning=True)
    levels: dict[str, tuple[str, ...]] = {}
    suffixes: dict[str, list[str]] = {}
    for factor in formula.factors:
        value = evaluator.factor(factor)
        if isinstance(value, Category):
            levels[factor] = orders.get(factor) or levels_of(factor, value)
            suffixes[factor] = [f"[{level}]" for level in levels[factor]]
        else:
            suffixes[factor] = [""] if value.ndim == 1 else [f"[{index + 1}]" for index in range(value.shape[1])]

    # The columns of cr add up to 1, as a category's indicators do, so it too leaves one out beside an intercept.
    spanning = {factor for factor in formula.factors if factor in levels or called(tree_of(factor)) == "cr"}
    blocks = codings(list(formula.terms), formula.intercept, spanning)
    _check_width(formula, blocks, suffixes)

    label = factor_labels(formula)
    names, terms = ([INTERCEPT], [INTERCEPT]) if formula.intercept else ([], [])
    products: list[tuple[Part, ...]] = [()] if formula.intercept else []
    for term, term_blocks in zip(formula.terms, blocks, strict=True):
        for block in term_blocks:
            choices = [
                [
                    (Part(factor, index), label[factor] + (f"[T.{end[1:]}" if reduced and factor in levels else end))
                    for index, end in list(enumerate(suffixes[factor]))[reduced:]
                ]
                for factor, reduced in block
            ]
            # The first factor varies fastest, as in formulaic and R.
            for chosen in product(*reversed(choices)):
                products.append(tuple(part for part, _ in reversed(chosen)))
                names.append(":".join(name for _, name in reversed(chosen)))
                terms.append(":".join(label[factor] for factor in term))
    return Encoding(formula, tuple(names), tuple(terms), tuple(products), levels, evaluator.state)


def is_identifier(levels: int, rows: int) -> bool:
    return levels > max(4, 0.9 * rows)


def levels_of(factor: str, category: Category, fewest: int = 2) -> tuple[str, ...]:
    levels = category.present
    count, rows = len(levels), len(category.codes)
    if is_identifier(count, rows):
        raise InputError(
            f"The term {factor} has {count:,} different values in {rows:,} rows, so it looks like an identifier. "
            f"Remove it from the formula (after `.`, write - {factor})."
        )
    if count > MAX_LEVELS:
        raise InputError(f"The term {factor} has {count:,} levels, and the limit is {MAX_LEVELS}. Group or remove it.")
    if count < fewest:
        raise InputError(
            f"The term {factor} is '{shortened(levels[0])}' in every row used, so it can predict nothing. "
            f"Remove it from the formula (after `.`, write - {factor})."
        )
    if category.reference is not None and category.reference not in levels:
        raise InputError(f"The reference level of {factor} is in none of the rows fitted. Choose another.")
    return levels


def _check_width(formula: Formula, blocks: list[list[list[tuple[str, bool]]]], suffixes: dict[str, list[str]]) -> None:
    widths = [sum(prod(len(suffixes[name]) - reduced for name, reduced in block) for block in term) for term in blocks]
    if (total := sum(widths) + formula.intercept) > MAX_COLUMNS:
        widest = ":".join(formula.terms[widths.index(max(widths))])
        raise InputError(
            f"The formula '{shortened(formula.text)}' needs {total:,} coefficients, and the limit is {MAX_COLUMNS:,}. "
            f"The term {widest} takes {max(widths):,}: remove it or group its levels."
        )


def factor_labels(formula: Formula) -> dict[str, str]:
    """A bare column loses its backticks, unless it could then pass for another design column."""
    labels = {}
    for factor in formula.factors:
        tree = tree_of(factor)
        name = tree.id if isinstance(tree, ast.Name) else factor
        misleads = name != factor and (name in formula.factors or ":" in name or "[" in name)
        labels[factor] = f"`{name}`" if name == INTERCEPT else factor if misleads else name
    return labels
