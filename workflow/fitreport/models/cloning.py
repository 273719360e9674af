"""What a scikit-learn estimator has learnt already, and a copy of it that has learnt nothing and is seeded."""

import inspect
import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from fitreport.errors import InputError

AS_IT_STANDS = (
    "Pass it already fitted, with `refit: false`, to have it judged as it stands on new rows; or give it with no "
    "fitted part, to have it cross-validated."
)


def is_fitted(estimator: Any) -> bool:
    """By scikit-learn's conventions. One that has no `fit` can only be used as it is."""
    if hasattr(estimator, "__sklearn_is_fitted__"):
        return bool(estimator.__sklearn_is_fitted__())
    return not hasattr(estimator, "fit") or _has_learnt(estimator)


def fresh_copy(estimator: Any, seed: int) -> Any:
    """Every part of it that has a `random_state` of None gets the seed, as does a splitter given as `cv`."""
    from sklearn.base import clone  # Late: it is the caller's library, and no dependency.

    fresh = clone(estimator)
    for part in _parts(fresh, {}, through_functions=True):
        if hasattr(part, "fit") and _has_learnt(part):
            raise InputError(
                f"the estimator holds a fitted {type(part).__name__} that cloning does not reset, as in a "
                f"FrozenEstimator, so no fold would be new to it. {AS_IT_STANDS}"
            )
    # What a function refers to was not copied, and is still the caller's.
    for part in _parts(fresh, {}, through_functions=False):
        if getattr(part, "__dict__", {}).get("random_state", 0) is None:
            part.random_state = seed % 2**32
    return fresh


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """For code that draws from the global generators, such as mutual_info_classif. They are put back afterwards."""
    pythons, numpys = random.getstate(), np.random.get_state(legacy=False)  # noqa: NPY002
    random.seed(seed)
    np.random.seed(seed % 2**32)  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)  # noqa: NPY002


def _has_learnt(estimator: Any) -> bool:
    own = getattr(estimator, "__dict__", {}).items()
    return any(name.endswith("_") and not name.startswith("__") and value is not None for name, value in own)


def _parts(whole: Any, seen: dict[int, Any], through_functions: bool) -> Iterator[Any]:
    """Itself, and all that it holds: steps, inner estimators, splitters and the candidates of a search."""
    if id(whole) in seen or isinstance(whole, type | str | int | float) or inspect.ismodule(whole):
        return
    seen[id(whole)] = whole
    yield whole
    for part in _held_by(whole, through_functions):
        yield from _parts(part, seen, through_functions)


def _held_by(whole: Any, through_functions: bool) -> list[Any]:
    if isinstance(whole, Mapping):
        return list(whole.values())
    if isinstance(whole, list | tuple | set):
        return list(whole)
    if isinstance(whole, partial):
        return [whole.func, whole.args, whole.keywords]
    if isinstance(whole, MethodType):
        return [whole.__self__]
    if isinstance(whole, FunctionType):
        if not through_functions:
            return []
        named = [whole.__globals__.get(name) for name in whole.__code__.co_names]
        enclosed = inspect.getclosurevars(whole).nonlocals.values()
        return [each for each in (*named, *enclosed, *(whole.__defaults__ or ())) if hasattr(each, "fit")]
    is_sklearns = hasattr(whole, "fit") or hasattr(whole, "get_n_splits")
    return list(getattr(whole, "__dict__", {}).values()) if is_sklearns else []
