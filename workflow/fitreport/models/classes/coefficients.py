"""The coefficients of a fit to several classes, on the formula's own columns, as nnet and MASS print them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from fitreport.models.classes.design import ClassDesign
from fitreport.models.summary import Coefficient
from fitreport.outcomes.classes.cases import ClassCases
from fitreport.stats.arrays import Floats


@dataclass(frozen=True)
class Contrast:
    """One printed coefficient, as a combination of the fit's own."""

    term: str
    class_name: str
    column: int
    """Of the design matrix. A cut has the intercept's."""
    multipliers: Floats | None
    """None for a column that was dropped."""

    def is_among(self, directions: Floats) -> bool:
        own = self.multipliers
        return own is not None and bool(np.linalg.norm(own @ directions) > 1e-6 * np.linalg.norm(own))


def contrasts(
    design: ClassDesign, cases: ClassCases, names: Sequence[str], classes: Sequence[str]
) -> Iterator[Contrast]:
    """Multinomial: by class, against the first. Ordered: the slopes β of logit P(y ≤ j) = cut_j - xβ, then the cuts."""
    places = design.likelihood(cases).block.places
    to_original = dict(zip(design.basis.kept.tolist(), design.basis.to_original, strict=True))

    def of(predictor: int, column: int, sign: int = 1) -> Floats | None:
        if column not in to_original:
            return None
        return sign * np.bincount(places[predictor], to_original[column], len(design.coefficients))

    if design.link == "multinomial":
        for predictor, own in enumerate(classes[1:]):
            yield from (Contrast(name, own, column, of(predictor, column)) for column, name in enumerate(names))
    else:
        yield from (Contrast(name, "", column, of(0, column, -1)) for column, name in enumerate(names) if column)
        yield from (Contrast("|".join(pair), "", 0, of(cut, 0)) for cut, pair in enumerate(pairwise(classes)))


@dataclass(frozen=True)
class Pooling:
    between: Floats
    """The part of the covariance that is owed to the missing values."""
    imputations: int


def coefficient(
    contrast: Contrast, design: ClassDesign, free: Floats, pooling: Pooling | None, cases: ClassCases, level: float
) -> Coefficient:
    """`free` has, as columns, the directions that separation leaves with no finite estimate."""
    term, own, multipliers = contrast.term, contrast.class_name, contrast.multipliers
    if multipliers is None:
        return Coefficient(term, note="dropped: the terms before it determine it", class_name=own)
    if contrast.is_among(free):
        return Coefficient(term, note="no finite estimate: the classes are separated", class_name=own)
    value, variance = float(multipliers @ design.coefficients), multipliers @ design.covariance @ multipliers
    df, note = cases.clusters - 1 if cases.clusters else np.inf, ""
    if pooling:
        share = max(multipliers @ pooling.between @ multipliers / variance, 1e-6)
        df = min((pooling.imputations - 1) / share**2, df)
        note = f"pooled by Rubin's rules; {share:.0%} of its variance is owed to the gaps"
    with np.errstate(invalid="ignore", divide="ignore"):
        error = np.sqrt(variance)
        ratio, tail = -abs(value) / error, (1 + level) / 2
    z, half_p = (ndtri(tail), ndtr(ratio)) if np.isinf(df) else (stdtrit(df, tail), stdtr(df, ratio))
    figures = error, value - z * error, value + z * error, 2 * half_p
    error, lower, upper, p_value = map(float, figures)
    return Coefficient(term, value, error, lower, upper, p_value, note, own)
