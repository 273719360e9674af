"""Which frozen models may be passed on."""

from dataclasses import replace
from typing import Any

from fitreport import artifacts
from fitreport.data.cohort import MISSING
from fitreport.estimates import FEWEST_SHOWN, is_small
from fitreport.formula.expressions import columns_in, tree_of
from fitreport.formula.names import plain
from fitreport.sharing.rows import RowValues, has_lone_extreme
from fitreport.sharing.thresholds import Move
from fitreport.stored.equations import Equation, FileEquation
from fitreport.stored.frozen import file_name, load_frozen

SPLINES_TO_THE_EXTREMES = ("ns(", "bs(", "cr(")
MADE_ELSEWHERE = "it holds a model that was trained elsewhere, which may contain the values of single rows"
"""Support vectors and neighbours are rows, and nothing here tells how few rows a leaf or a level stands for."""


def passed_on(files: dict[str, str], rows: RowValues, tuned: dict[str, Move]) -> tuple[dict[str, str], dict[str, str]]:
    """Of the frozen models among `files`, the text of each that is safe, and the reason against each other."""
    kept, left_out = {}, {}
    for name in (name for name in files if name.startswith(("models/", "inputs/frozen-"))):
        model = load_frozen(files[name].encode(), name)
        is_fitted_here = name.startswith("models/")
        if reason := _why_unsafe(model.equation, rows, is_fitted_here):
            left_out[name] = reason
            continue
        changes: dict[str, Any] = {"equation": model.equation.without_ranges()}
        if model.threshold is not None and model.name in tuned and name == file_name(model.name):
            changes["threshold"] = tuned[model.name](model.threshold)
        safe = replace(model, **changes)
        kept[name] = files[name] if safe == model else artifacts.to_json(safe).decode()
    return kept, left_out


def _why_unsafe(equation: Equation, rows: RowValues, is_fitted_here: bool) -> str:
    """Why the model points to a few rows, or nothing. One that came frozen is judged by this run's rows."""
    if isinstance(equation, FileEquation):
        return MADE_ELSEWHERE
    if equation.holds_predictions:
        return ""  # Its only levels are the classes, which the config names.
    sizes: dict[tuple[str, str], float] = {}
    for column, levels in rows.levels.items():
        for level, size in levels.items():
            sizes[plain(column), plain(level)] = max(size, sizes.get((plain(column), plain(level)), 0))
    named = [(column, level) for column, levels in equation.text_columns.items() for level in levels]
    for factor, labels in equation.encoding.levels.items():
        for column in _columns(factor):
            named += [(column, level) for level in labels if (plain(column), plain(level)) in sizes]
    for column, level in named:
        size = rows.levels.get(column, {}).get(level, sizes.get((plain(column), plain(level)), 0))
        if level != MISSING and is_small(size):
            return f"it names a level of '{column}' that fewer than {FEWEST_SHOWN} of these rows have"
    if is_fitted_here and any(map(rows.is_of_few_gaps, equation.encoding.names)):
        return f"it has a term for a gap that fewer than {FEWEST_SHOWN} of these rows have"
    ranged = list(equation.formula.columns) if equation.imputation and equation.imputation.moments else []
    for call in equation.encoding.state:
        if call.startswith(SPLINES_TO_THE_EXTREMES) and "Boundary.knots" not in call:
            ranged += _columns(call)
    for column in ranged:
        if has_lone_extreme(rows.numbers(column)):
            return f"it holds the least and greatest '{column}', which are the values of single rows"
    if any(0 < size < FEWEST_SHOWN for size in equation.leaf_sizes):
        return f"it has leaves of fewer than {FEWEST_SHOWN} rows"
    return ""


def _columns(factor: str) -> list[str]:
    return [node.id for node in columns_in(tree_of(factor))]
