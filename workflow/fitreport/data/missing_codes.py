"""Finds the customary codes for a missing value, such as -999, in a column of numbers."""

from typing import TypeAlias

import numpy as np
import pandas as pd

from fitreport.data.cells import as_number
from fitreport.errors import InputError
from fitreport.formula.names import find_column, number_label, plain
from fitreport.stats.arrays import Bools, Floats
from fitreport.stats.cases import Cases
from fitreport.stored.equations import Equation

Limits: TypeAlias = tuple[float, float]
"""The nearest codes below and above a column's values that lie far outside them."""

_RUNS = [int(digit * length) for digit in "6789" for length in range(2, 11)]
_NEAR_NINES = [10**length - last for length in range(2, 11) for last in (2, 3, 4)]
_DECIMALS = [float(f"{'9' * whole}.{'9' * places}") for whole in range(2, 7) for places in (1, 2, 3)]
_EITHER_SIGN = [7, 8, 9, 9.99, 32767, 2147483647, *_RUNS, *_NEAR_NINES, *_DECIMALS]
_NEGATIVE = [1, 2, 3, 4, 5, 6, 9.9, 999.25, 1111, 32768, 2147483648]
CODES = np.unique(np.array([*_EITHER_SIGN, *(-each for each in (*_EITHER_SIGN, *_NEGATIVE))], float))
NO_LIMIT = 1e300
_KEYS = ("`data.missing`", "`data.not_missing`")

FEWEST_OTHERS = 5
FEWEST_PROBABILITIES = 10
TAIL_SCALES = 5
"""Beyond the largest value by this many mean excesses of the upper tail, a new value has a chance of exp(-5)."""


def refuse_codes(
    name: str, numbers: Floats, codes: Floats, keys: tuple[str, str] = _KEYS, copies: Floats | None = None
) -> None:
    """Stops the run if any `codes` were found among the `numbers`. `keys` are the two ways to settle it.

    `copies` are the rows that each number stands for.
    """
    if len(codes):
        words = ", ".join(map(number_label, codes))
        rows = int((np.isin(numbers, codes) * (1 if copies is None else copies)).sum())
        raise InputError(
            f"the column '{name}' has {words} in {rows:,} of its rows, far from its usual values, as a code for a "
            f"missing value would be. If it is one, add {words} to {keys[0]}, which applies to every column. "
            f"If it is a real value, add it to {keys[1]}."
        )


def codes_in(
    numbers: Floats,
    real: list[str] | None = None,
    counts: Floats | None = None,
    limits: Limits | None = None,
    is_score: bool = False,
) -> Floats:
    """The customary codes that repeat and lie far outside the other values. A long one need not repeat.

    `real` is `data.not_missing`, and `counts` are the cases of each row. `limits` come from the rows that a model
    learnt from, and let a batch be judged however few its rows are.

    >>> codes_in(np.array([21.5, 24, 25, 27.5, 31, -999, -999]))
    array([-999.])
    """
    confirmed = [number for word in real or () if (number := as_number(word)) is not None]
    usable = ~np.isnan(numbers) & ~np.isin(numbers, confirmed)
    if counts is not None:
        usable &= counts != 0
    numbers = numbers[usable]
    if not len(numbers) or not (is_score or np.isin([numbers.min(), numbers.max()], CODES).any()):
        return np.empty(0)
    values, sizes = _tally(numbers, None if counts is None else np.nan_to_num(counts[usable], nan=1))
    if is_score and (strays := _among_probabilities(values, sizes)).any():
        return values[strays]

    is_candidate = np.isin(values, CODES) & ((values != 7) & (values != 8) | (9 in values))
    if limits:
        is_candidate &= (values <= limits[0]) | (values >= limits[1])
    # Codes come in families, such as 97, 98 and 99, so each end may have several. The largest set that fits wins.
    low, high = _leading(is_candidate & (values < 0)), _leading((is_candidate & (values > 0))[::-1])
    for below, above in sorted(np.ndindex(low + 1, high + 1), key=sum, reverse=True)[:-1]:
        is_other = np.zeros(len(values), bool)
        is_other[below : len(values) - above] = True
        codes, others = values[~is_other], values[is_other]
        is_far = _clear_of(codes, others) if limits else _far_from(codes, others, sizes[is_other])
        if is_far.all() and (sizes[~is_other].sum() > 1 or _is_plain_alone(codes[0], others)):
            return codes
    return np.empty(0)


def limits_of(numbers: Floats, counts: Floats | None = None) -> Limits:
    """The limits beyond which a later row's value may be a code. A code that is a real value here lies within them."""
    usable = ~np.isnan(numbers)
    values, sizes = _tally(numbers[usable], None if counts is None else np.nan_to_num(counts[usable], nan=1))
    far = CODES[_far_from(CODES, values, sizes)]
    return float(far[far < 0].max(initial=-NO_LIMIT)), float(far[far > 0].min(initial=NO_LIMIT))


def with_limits(equation: Equation, frame: pd.DataFrame, cases: Cases) -> Equation:
    """The equation, remembering which codes lie far outside the rows that it was made on."""
    counts = cases.base_weight if cases.weighting == "frequency" else None
    columns = {name: frame[find_column(name, list(frame))] for name in equation.formula.columns}
    numbers = {name: each for name, each in columns.items() if not isinstance(each.dtype, pd.CategoricalDtype)}
    limits = {name: limits_of(each.to_numpy(float), counts) for name, each in numbers.items()}
    return equation.with_changes(code_limits=equation.code_limits or limits)


def frozen_limits(equation: Equation, name: str) -> Limits | None:
    """The stored limits of a column, named as a later file spells it. None if the model was frozen without limits."""
    limits = equation.code_limits or {}
    return limits.get(name) or next((each for column, each in limits.items() if plain(column) == plain(name)), None)


def refuse_codes_to_score(equation: Equation, name: str, numbers: Floats, real: list[str] | None) -> None:
    """A probability out of range leaves its own row unscored, and in C(x) a code is a level, so those are let by."""
    if name not in equation.formula.categorical and not equation.is_probability_column:
        codes = codes_in(numbers, real, limits=frozen_limits(equation, name))
        refuse_codes(name, numbers, codes, ("`missing` (--missing)", "`not_missing` (--not-missing)"))


def _tally(numbers: Floats, counts: Floats | None) -> tuple[Floats, Floats]:
    """The distinct values in order, and the cases of each."""
    if counts is None:
        values, sizes = np.unique(numbers, return_counts=True)
        return values, sizes.astype(float)
    values, places = np.unique(numbers, return_inverse=True)
    return values, np.bincount(places, counts, len(values)).astype(float)


def _leading(marks: Bools) -> int:
    return len(marks) if marks.all() else int(marks.argmin())


def _among_probabilities(values: Floats, sizes: Floats) -> Bools:
    """Up to three whole numbers, each customary or repeated, that alone keep a score from being a probability."""
    outside = (values < -1e-6) | (values > 1 + 1e-6)
    fits = np.isin(values, CODES) | ((values % 1 == 0) & (sizes > 1))
    return outside & (np.count_nonzero(~outside) >= FEWEST_PROBABILITIES and outside.sum() <= 3 and fits[outside].all())


def _distances(codes: Floats, others: Floats) -> Floats:
    """How far each code lies outside the other values, on the side of its own sign."""
    return np.where(codes < 0, others[0] - codes, codes - others[-1])


def _clear_of(codes: Floats, others: Floats) -> Bools:
    """Outside by half the range, or negative where nothing else is: -99 among incomes is near them, and no income."""
    if not len(others):
        return np.ones(len(codes), bool)
    return (_distances(codes, others) >= (others[-1] - others[0]) / 2) | ((codes <= -7) & (others[0] >= 0))


def _far_from(codes: Floats, others: Floats, sizes: Floats) -> Bools:
    """Clear of the other values, and farther than their own spacing and tail would reach."""
    if len(others) < 2 or sizes.sum() < FEWEST_OTHERS:
        return (codes <= -99) & bool((others >= 0).all())
    gaps, span = _distances(codes, others), others[-1] - others[0]
    reach = np.where(codes < 0, _tail_reach(-others[::-1], sizes[::-1]), _tail_reach(others, sizes))
    is_far = (gaps >= span / 2) & (gaps > 3 * span / (len(others) - 1)) & (gaps > reach)
    if _end_like_prices(others):
        is_far &= (codes < 0) | (gaps > 20 * span)
    if others[0] >= 0:
        is_far |= (codes <= -66) | ((codes <= -7) & (gaps > reach))
    return is_far


def _tail_reach(values: Floats, sizes: Floats) -> float:
    """How far past its largest value a column could well run, by the mean excess of its top tenth.

    Where no value is negative, the tail is taken to be as heavy as Pareto's, with excesses of logarithms (Hill).
    """
    top = min(max(sizes.sum() / 10, 5), sizes.sum() / 2)
    from_top = np.cumsum(sizes[::-1])
    start = len(values) - 1 - int(np.searchsorted(from_top, top, side="right"))
    tail, weights = values[start + 1 :], sizes[start + 1 :]
    if values[start] <= 0 or values[0] < 0:
        return float(TAIL_SCALES * (tail - values[start]) @ weights / top)
    return float(values[-1] * np.expm1(min(TAIL_SCALES * np.log(tail / values[start]) @ weights / top, 20)))


def _end_like_prices(values: Floats) -> bool:
    """Most are such as 49, 199 or 4.99."""
    return bool(np.mean((values % 10 == 9) | np.isin(np.round(values % 1, 6), [0.95, 0.99])) >= 0.5)


def _is_plain_alone(code: float, others: Floats) -> bool:
    """A code that stands in one row must be long, and be negative among positives or five ranges away."""
    if code <= -99 and (others >= 0).all():
        return True
    return abs(code) >= 999 and (not len(others) or _distances(np.array([code]), others)[0] >= 5 * np.ptp(others))
