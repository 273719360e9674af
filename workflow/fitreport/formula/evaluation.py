"""Computes a factor on rows, by walking its checked syntax tree."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from fitreport.errors import InputError, nearest, prefixed
from fitreport.formula.bases import basis, learn_basis
from fitreport.formula.categories import (
    TRUTH,
    Category,
    as_list,
    declared,
    even_breaks,
    interval_labels,
    intervals_of,
    new_labels,
)
from fitreport.formula.expressions import columns_in, is_comparison, spelling, tree_of
from fitreport.formula.functions import BASES, ELEMENTWISE, OPERATORS, arguments, called, constant, is_position
from fitreport.formula.names import find_column, listed, number_label
from fitreport.stats.arrays import Bools, Floats, Ints

if TYPE_CHECKING:
    import pandas as pd

_REMEDIES = {
    "log": "Use log1p for values from 0 up, or",
    "cut": "Widen its breaks (-Inf and Inf may end them), set include.lowest=TRUE for a value on the outer one, or",
}


@dataclass(frozen=True)
class Evaluator:
    frame: pd.DataFrame
    rows: Ints
    state: dict[str, tuple[Any, ...]]
    learning: bool = False
    """Whether a call may add to `state`."""
    undefined: Bools | None = None
    """If given, a row in which a term is undefined is marked here, and not refused."""
    needed: Bools | bool = True
    """The rows that take this branch of an `ifelse`. It may be undefined in the others."""

    def factor(self, factor: str) -> Floats | Category:
        """A vector, a matrix of basis functions, or a category."""
        with prefixed(f"The term {factor} cannot be computed: "), np.errstate(all="ignore"):
            value = self._value(tree := tree_of(factor))
        # R codes a comparison as it does a category, which tells in an interaction and with no intercept.
        return Category(value.astype(np.int32), ("FALSE", "TRUE")) if is_comparison(tree) else value

    def category(self, factor: str) -> Category:
        """For a factor known to be one: new rows may hold only those levels of a text column that look like numbers."""
        return Category.of(self.factor(factor))

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Name(name):
                return self._column(name)
            case ast.Constant(int() | float() as number):
                return np.full(len(self.frame), float(number))
            case ast.Compare(left, [ast.In() | ast.NotIn() as test], [right]):
                return self._among(left, constant(right), negate=isinstance(test, ast.NotIn))
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as test], [ast.Constant(level)]) | ast.Compare(
                ast.Constant(level), [ast.Eq() | ast.NotEq() as test], [left]
            ):
                return self._among(left, level, negate=isinstance(test, ast.NotEq))
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
                return self._finite(node, OPERATORS[type(op)](self._number(left), self._number(right)))
            case ast.UnaryOp(sign, operand):
                return self._finite(node, OPERATORS[type(sign)](self._number(operand)))
            case ast.BoolOp(joiner, values):
                return self._finite(node, reduce(OPERATORS[type(joiner)], map(self._number, values)))
            case ast.Call():
                return self._call(node)
        raise InputError(f"{spelling(node)} is text, which can only be compared with a category, by == or !=.")

    def _call(self, node: ast.Call) -> Floats | Category:
        name, (operands, options) = str(called(node)), arguments(node)
        if name == "I":
            return self._value(operands[0])
        if name == "offset":
            return self._number(operands[0])
        if name == "C":
            return self._relevelled(node, self._levelled(node, Category.of(self._value(operands[0])), options), options)
        if name == "ifelse":
            return self._either(*operands)
        if name == "as.numeric":
            return self._as_numeric(node, operands[0])
        if name in ELEMENTWISE:
            return self._finite(node, ELEMENTWISE[name](*map(self._number, operands)))
        # What a call learns comes from every row, whichever branch of an ifelse it stands in.
        x = (replace(self, needed=True) if self.learning else self)._number(operands[0])
        if name == "cut":
            return self._cut(node, x, options)
        if name == "mean":
            return np.full(len(x), self._learnt(node, lambda: (_mean(x, options.get("trim", 0)),))[0])
        if name in BASES:
            return self._finite(
                node, basis(name, options, self._learnt(node, lambda: learn_basis(name, options, x)), x)
            )
        mean, spread = self._learnt(node, lambda: (float(x.mean()), 1.0 if name == "center" else _spread(name, x)))
        return self._finite(node, (x - mean) / spread)

    def _levelled(self, node: ast.Call, category: Category, options: dict[str, Any]) -> Category:
        if not options.keys() & {"levels", "labels"}:
            # R's factor drops the levels that have no row, and its relevel keeps them.
            return replace(category, is_column=False, is_declared=category.is_declared and "ref" in options)
        given = options.get("levels")
        levels = [category.level_of(each) for each in given] if given else self._learnt(node, lambda: category.present)
        labels = new_labels(options["labels"], len(levels)) if "labels" in options else levels
        others = [label for label in category.present if label not in levels]
        if others and self.learning:
            row = self.rows[np.argmax(category.positions(others) == 0)]
            raise InputError(f"its `levels` lack '{others[0]}', which row {row} has. List it, or remove such rows.")
        # New rows keep a level that is not listed, to be refused or dropped like any other that was never fitted.
        others_shown = [f"{label} (unlisted)" if label in labels else label for label in others]
        return declared(category.positions([*levels, *others]), [*labels, *others_shown])

    def _relevelled(self, node: ast.Call, category: Category, options: dict[str, Any]) -> Category:
        """Only learning needs the order: after it a level is known by its label, whatever `ref` meant then."""
        if "ref" not in options or not self.learning:
            return category
        if not is_position(node):
            return category.with_first(self._level(category.level_of(options["ref"]), category))
        if (position := options["ref"]) not in range(1, len(levels := category.levels) + 1):
            raise InputError(
                f"a number in relevel is a position, and there are {len(levels)} levels: {listed(levels)}. "
                f"To name a level, put it in quotes: ref='{number_label(position)}'."
            )
        return category.with_first(levels[int(position) - 1])

    def _cut(self, node: ast.Call, x: Floats, options: dict[str, Any]) -> Floats | Category:
        given = sorted(as_list(options["breaks"]))
        breaks = given if len(given) > 1 else self._learnt(node, lambda: even_breaks(x, int(given[0])))
        codes = intervals_of(x, breaks, options)
        # Where the rows set the breaks, a new value beyond them joins the nearest interval.
        inside = codes.clip(0, len(breaks) - 2)
        if len(given) > 1:
            self._finite(node, np.where(codes == inside, 0, np.nan))
        return inside + 1.0 if options.get("labels") is False else declared(inside, interval_labels(breaks, options))

    def _either(self, test: ast.expr, *branches: ast.expr) -> Floats | Category:
        holds, values = self._number(test) != 0, []
        for branch, rows in zip(branches, (holds, ~holds), strict=True):
            if isinstance(branch, ast.Constant) and isinstance(branch.value, str):
                values.append(Category(np.zeros(len(holds), np.int32), (branch.value,)))
            else:
                values.append(replace(self, needed=rows & self.needed)._value(branch))
        if all(not isinstance(value, Category) or value.is_logical for value in values):
            return np.where(holds, *map(self._as_number, branches, values))
        yes, no = map(Category.of, values)
        labels = tuple(sorted({*yes.labels, *no.labels}))
        return Category(np.where(holds, yes.positions(labels), no.positions(labels)), labels)

    def _as_numeric(self, node: ast.Call, operand: ast.expr) -> Floats:
        """R's as.numeric, which turns a factor into the positions of its levels."""
        value = self._value(operand)
        if not isinstance(value, Category) or value.is_column:
            return self._as_number(operand, value)
        positions = value.positions(self._learnt(node, lambda: value.levels))
        return self._finite(node, np.where(positions < 0, np.nan, positions + 1))

    def _column(self, name: str) -> Floats | Category:
        column = self.frame[find_column(name, list(self.frame.columns))]
        if (absent := column.isna().to_numpy()).any():
            raise InputError(f"'{name}' is missing in row {self.rows[absent.argmax()]}. Fill it in or drop the row.")
        if column.dtype.kind in "biuf":
            return self._finite(ast.Name(name), column.to_numpy(np.float64))
        categories = column.astype("category").cat
        return Category(categories.codes.to_numpy(), tuple(map(str, categories.categories)), is_column=True)

    def _number(self, node: ast.expr) -> Floats:
        return self._as_number(node, self._value(node))

    def _as_number(self, node: ast.expr, value: Floats | Category) -> Floats:
        if not isinstance(value, Category):
            return value
        if self.learning and value.is_logical:
            self._learnt(node, lambda: value.present)
        if spelling(node) not in self.state or not value.is_column:
            raise InputError(
                f"{spelling(node)} holds categories ({listed(value.labels, 3)}) where numbers are needed. "
                "Use it as it is, compare it with a level by ==, or number its levels by as.numeric(factor(...))."
            )
        return self._finite(node, np.array([TRUTH.get(each.casefold(), np.nan) for each in value.labels])[value.codes])

    def _among(self, node: ast.expr, wanted: Any, negate: bool) -> Floats:
        value, wanted = self._value(node), as_list(wanted)
        are_numbers = all(isinstance(number, int | float) for number in wanted)
        if are_numbers and isinstance(value, Category) and value.is_column:
            # A column of TRUE and FALSE also equals 1 and 0, and one of T and F equals TRUE and FALSE.
            is_new = self.learning and value.is_logical and {*map(value.label_of, wanted)} - {*value.labels}
            value = self._as_number(node, value) if is_new or spelling(node) in self.state else value
        if isinstance(value, Category):
            levels = {self._level(level, value) for level in wanted}
            found = np.array([label in levels for label in value.labels], bool)[value.codes]
        elif are_numbers:
            found = np.isin(value, np.array(wanted, np.float64))
        else:
            raise InputError(f"{spelling(node)} holds numbers and is compared with text. Remove the quotes.")
        return (found != negate).astype(np.float64)

    def _level(self, wanted: Any, category: Category) -> str:
        """New rows may lack a level that the formula names, but in the first rows that is a misspelling."""
        label = category.label_of(wanted)
        if self.learning and label not in category.labels:
            hint = nearest(label, category.labels[:1000]) or f" The levels are {listed(category.labels)}."
            raise InputError(f"there is no level '{label}'.{hint}")
        if self.learning and isinstance(wanted, str) and label != wanted:
            self._learnt(ast.Constant(wanted), lambda: (label,))
        return label

    def _learnt(self, node: ast.expr, learn: Callable[[], tuple[Any, ...]]) -> tuple[Any, ...]:
        key = spelling(node)
        if key not in self.state:
            if not self.learning:
                raise InputError(f"the model does not hold what {key} learnt. Fit it again.")
            self.state[key] = learn()
            if not all(isinstance(each, str) or np.isfinite(each) for each in self.state[key]):
                raise InputError("its values are too large. Rescale the column.")
        return self.state[key]

    def _finite(self, node: ast.expr, values: np.ndarray) -> Floats:
        """Checked at every step, since a comparison would turn NaN into an innocent 0."""
        values = values.astype(np.float64, copy=False)
        if np.isfinite(values).all():
            return values
        bad = np.flatnonzero(~np.isfinite(values.reshape(len(values), -1)).all(axis=1) & self.needed)
        if self.undefined is not None:
            self.undefined[bad] = True
        if self.undefined is not None or not len(bad):
            return np.where(np.isfinite(values), values, 0.0)
        names = dict.fromkeys(find_column(column.id, list(self.frame.columns)) for column in columns_in(node))
        cells = " and ".join(f"'{name}' is {_shown(self.frame[name].iloc[bad[0]])}" for name in names)
        where = f", where {cells}" if cells else ""
        others = f" ({len(bad):,} rows in all)" if len(bad) > 1 else ""
        remedy = _REMEDIES.get(str(called(node)), "Change the term, or")
        raise InputError(
            f"{spelling(node)} is infinite or undefined in row {self.rows[bad[0]]}{where}{others}. "
            f"{remedy} correct the data."
        )


def _mean(x: Floats, trim: float) -> float:
    dropped = int(len(x) * trim)
    return float(np.sort(x)[dropped : len(x) - dropped].mean())


def _spread(name: str, x: Floats) -> float:
    if x.min() == x.max():
        raise InputError("it has one value throughout, so it cannot be scaled. Remove the term.")
    # R's scale divides by n - 1, and the standardize of formulaic and patsy by n.
    return float(x.std(ddof=1 if name == "scale" else 0))


def _shown(cell: Any) -> str:
    return f"'{cell}'" if isinstance(cell, str) else number_label(cell)
