"""Outcomes and scores, as a caller holds them, made into a table."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from fitreport.data.outcome import events_of, labels_of
from fitreport.errors import InputError
from fitreport.formula.names import listed
from fitreport.stats.arrays import Floats


def frame_of(y: Any, score: Any, positive: Any) -> pd.DataFrame:
    """Makes a table with the columns `y`, of 0 and 1, and `score`. No value may be missing."""
    y, score = _one_column("y", y), _one_column("score", score)
    _check_aligned(y=y, score=score)
    return pd.DataFrame({"y": events_of(y, positive).astype(np.int8), "score": _numbers(score)})


def is_table_of_classes(score: Any) -> bool:
    """Whether it has a named column for each of three or more classes."""
    return len(_names(score)) > 2


def frame_of_classes(y: Any, score: Any, classes: Any, ordered: bool) -> tuple[pd.DataFrame, list[str], dict[str, Any]]:
    """A table with the outcome as `y`, the names of the classes, and the config's keys for the model.

    `score` holds predicted classes, or probabilities in columns that are named for their classes.
    """
    y, named = _one_column("y", y), _names(score)
    if classes is None and ordered:
        raise InputError("`ordered` needs `classes`, which lists the grades from the best to the worst.")
    names = labels_of(named if classes is None else classes)
    if len(named) < 2:
        score = _one_column("score", score)
        _check_aligned(y=y, score=score)
        return pd.DataFrame({"y": labels_of(y), "score": labels_of(score)}), names, {"predicted": "score"}
    labels = labels_of(named)
    if len(set(labels)) < len(labels) or set(labels) != set(names):
        raise InputError(
            f"The columns of `score` are {listed(labels)}, and the classes {listed(names)}. "
            "Give one column for each class, and name it as that class."
        )
    columns = {f"score[{label}]": score[name] for label, name in zip(labels, named, strict=True)}
    _check_aligned(y=y, **columns)
    frame = pd.DataFrame({"y": labels_of(y)} | {name: _numbers(column) for name, column in columns.items()})
    return frame, names, {"scores": dict(zip(labels, columns, strict=True))}


def _names(score: Any) -> list[Any]:
    return list(score if isinstance(score, Mapping) else getattr(score, "column_names", getattr(score, "columns", ())))


def _one_column(name: str, column: Any) -> Any:
    """A table of one column, as Keras and `frame[["p"]]` give, is that column."""
    try:
        shape = np.shape(column)
    except ValueError:
        shape = ()
    if shape[1:] == (1,):
        return column.iloc[:, 0] if isinstance(column, pd.DataFrame) else np.asarray(column)[:, 0]
    if len(shape) != 1:
        hint = "Of predict_proba's result, pass [:, 1]" if shape else "Pass a list, array or Series"
        if name == "score" and shape[1:] > (2,):
            raise InputError(
                "The columns of `score` have no names, so nothing says which class each is of. "
                "Pass pandas.DataFrame(probabilities, columns=model.classes_)."
            )
        raise InputError(f"`{name}` must be one column. {hint}.")
    return column


def _check_aligned(**columns: Any) -> None:
    for name, column in columns.items():
        if len(column) != len(columns["y"]):
            raise InputError(
                f"`{name}` has {len(column):,} values but `y` has {len(columns['y']):,}. Pass one for each case."
            )
        if len(missing := np.flatnonzero(pd.isna(pd.Series(column)))):
            raise InputError(
                f"`{name}` has {len(missing):,} missing values, the first at position {missing[0]}. Drop those cases."
            )
    indexes = [column.index for column in columns.values() if isinstance(column, pd.Series)]
    if any(not index.equals(indexes[0]) for index in indexes):
        raise InputError("The Series have different indexes, so their rows may not match. Align them, or pass arrays.")


def _numbers(score: Any) -> Floats:
    values = np.asarray(score)
    try:
        # A float32 0.3 is above the threshold 0.3 once widened. Its shortest decimal is what was meant.
        numbers = (values.astype(str) if values.dtype == np.float32 else values).astype(float)
    except (TypeError, ValueError):
        raise InputError("`score` must hold numbers.") from None
    if not np.isfinite(numbers).all():
        raise InputError(
            f"`score` is not finite at position {np.isfinite(numbers).argmin()}. Drop or replace that value."
        )
    return numbers
