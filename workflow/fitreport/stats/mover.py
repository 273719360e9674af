"""Intervals for a difference and a ratio, recovered from those of the two figures (Zou and Donner's MOVER).

With Wilson's intervals for two independent rates, the difference's is Newcombe's hybrid score interval.
"""

from math import inf, nan, sqrt

Bounded = tuple[float, float, float]
"""An estimate, and its lower and upper bound."""


def difference(first: Bounded, second: Bounded, correlation: float = 0) -> Bounded:
    def margin(one: float, other: float) -> float:
        return sqrt(max(one**2 + other**2 - 2 * correlation * one * other, 0))

    (a, a_low, a_high), (b, b_low, b_high) = first, second
    return a - b, a - b - margin(a - a_low, b_high - b), a - b + margin(a_high - a, b - b_low)


def ratio(first: Bounded, second: Bounded, correlation: float = 0) -> Bounded:
    """The ratio of two figures from 0 up. Its interval has each r for which that of first - r × second holds 0."""
    if not second[0] > 0:
        return nan, nan, nan
    inverse = _lower_ratio(second, first, correlation)
    return first[0] / second[0], _lower_ratio(first, second, correlation), 1 / inverse if inverse else inf


def _lower_ratio(first: Bounded, second: Bounded, correlation: float) -> float:
    (a, low, _), (b, _, high) = first, second
    cross, own = a * b - correlation * (a - low) * (high - b), low * (2 * a - low)
    return own / (cross + sqrt(max(cross**2 - own * high * (2 * b - high), 0))) if own else 0.0
