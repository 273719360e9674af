"""Finds the rows that a model cannot score, since the rows that it learnt from lack one of their levels."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from fitreport.config.schema import Data
from fitreport.data.holdout import Split
from fitreport.data.plan import Plan
from fitreport.data.sheet import blaming
from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.formula.categories import Category
from fitreport.formula.evaluation import Evaluator
from fitreport.formula.expressions import columns_in, is_comparison, tree_of
from fitreport.formula.functions import called
from fitreport.formula.names import find_column, listed, shortened
from fitreport.stats.arrays import Bools


def without_unseen(split: Split, plan: Plan, data: Data) -> tuple[Split, dict[str, int]]:
    """The rows that are left, and the number dropped by reason."""
    keep, dropped, alerts = np.ones(len(split.held_out), bool), {}, []
    once = split.sheet.is_first
    for factor, category, seen, is_frozen in _categories(split, plan):
        kind, total = (
            ("", np.count_nonzero(once)) if is_frozen else ("held-out ", np.count_nonzero(split.held_out & once))
        )
        unseen = keep & ~seen
        if not unseen.any():
            continue
        count = int(np.count_nonzero(unseen & once))
        if data.unseen_levels == "refuse":
            first = int(unseen.argmax())
            with blaming(data.files["holdout" if split.sheet.from_second_file[first] else "data"]):
                raise InputError(
                    f"{factor} has the level '{shortened(category.labels[category.codes[first]])}' in {kind}row "
                    f"{split.sheet.row[first]}, but in no training row, so the model cannot score it. Merge it with "
                    "another level, or set `data.unseen_levels: drop` to drop and count such rows."
                )
        levels = listed([category.labels[code] for code in np.unique(category.codes[unseen])], 3)
        dropped[f"level of {factor} not in the training rows"] = count
        text = (
            f"{count:,} of {total:,} {kind}rows were dropped because no training row "
            f"has their level of {factor}: {levels}. The {kind}figures say nothing about such rows."
        )
        alerts.append(Alert("caution", text))
        keep &= ~unseen
    return split.take(keep, *alerts), dropped


def _categories(split: Split, plan: Plan) -> Iterator[tuple[str, Category, Bools, bool]]:
    """Each categorical factor, its values, which rows have a level that was learnt, and whether by a frozen model."""
    frame, rows = pd.DataFrame(split.sheet.columns, pd.RangeIndex(len(split.held_out)), copy=False), split.sheet.row

    order = np.argsort(split.held_out, kind="stable")

    def columns_of(factor: str) -> list[str]:
        return list({find_column(node.id, list(frame.columns)) for node in columns_in(tree_of(factor))})

    def evaluator(factor: str, among: Bools, state: dict[str, Any], learning: bool = False) -> Evaluator:
        """A gap takes a value of the rows learnt from, as it will when it is filled."""
        names = columns_of(factor)
        fills = {name: frame[name].iloc[order].dropna().iloc[0] for name in names if frame[name].hasnans}
        own = frame[names].fillna(fills)
        return Evaluator(own if among.all() else own[among], rows[among], state, learning)

    everyone = np.ones(len(rows), bool)
    for encoding in (equation.encoding for equation in plan.frozen.values()):
        for factor, levels in encoding.levels.items():
            if (is_missing := frame[columns_of(factor)].isna().any(axis=1).to_numpy()).all():
                continue
            category = evaluator(factor, everyone, encoding.state).category(factor)
            yield factor, category, np.isin(category.labels, levels)[category.codes] | is_missing, True
    if not split.rule:
        return
    state: dict[str, Any] = {}
    for factor in dict.fromkeys(factor for formula in plan.fitted.values() for factor in formula.factors):
        tree = tree_of(factor)
        if not (isinstance(tree, ast.Name) or called(tree) in ("C", "I", "cut", "ifelse") or is_comparison(tree)):
            continue
        if isinstance(evaluator(factor, ~split.held_out, state, learning=True).factor(factor), Category):
            value = evaluator(factor, everyone, state).category(factor)
            seen = np.bincount(value.codes[~split.held_out], minlength=len(value.labels)) > 0
            yield factor, value, seen[value.codes], False
