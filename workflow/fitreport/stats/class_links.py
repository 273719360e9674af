"""How K - 1 linear predictors give the probabilities of K classes: the multinomial logit, and proportional odds.

Rows run along the last axis. `eta` has shape (..., K - 1, row), and `marks`, of shape (K, row), is true at each row's
class.
"""

from collections.abc import Iterator
from typing import Literal, Protocol

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints

Kind = Literal["multinomial", "proportional_odds"]
Cells = Iterator[tuple[int, int, Floats]]
"""A symmetric matrix for each row, as (j, k, values) for the cells with j ≤ k that are not 0."""
NONE = -1
"""In `places`: the column has no coefficient in that linear predictor."""


class ClassLink(Protocol):
    kind: Kind

    def probabilities(self, eta: Floats) -> Floats:
        """Shape (..., K, row)."""

    def predictors(self, probabilities: Floats) -> Floats:
        """The inverse of `probabilities`."""

    def log_likelihood(self, eta: Floats, marks: Bools) -> Floats: ...

    def slope(self, eta: Floats, marks: Bools) -> Floats:
        """The derivative of each row's log-likelihood in each linear predictor."""

    def curvature(self, eta: Floats, marks: Floats | Bools) -> Cells:
        """The negated second derivatives. With the probabilities for `marks`, this is the Fisher information."""

    def places(self, predictors: int, columns: int) -> Ints:
        """For each linear predictor and column beside the intercept, which coefficient it takes, from 0 up."""

    def contrasts(self, label: Ints, classes: int) -> tuple[Ints, Ints, Floats]:
        """The combinations of a row's predictors whose rise makes its class likelier than some rival class.

        For each: the row, the rival, and the K - 1 multipliers.
        """

    def sides(self, by_class: Floats | Bools) -> Floats:
        """From (K, row), the same for each yes/no question that the model is about: each class, or each cut."""


class Multinomial(ClassLink):
    """eta[j] = log(P(class j + 1) / P(class 0))."""

    kind: Kind = "multinomial"

    def probabilities(self, eta: Floats) -> Floats:
        odds = self._less_the_highest(eta)
        np.exp(odds, out=odds)
        odds /= odds.sum(axis=-2, keepdims=True)
        return odds

    def predictors(self, probabilities: Floats) -> Floats:
        return np.log(probabilities[1:] / probabilities[0])

    def log_likelihood(self, eta: Floats, marks: Bools) -> Floats:
        shifted = self._less_the_highest(eta)
        return (shifted * marks).sum(axis=-2) - np.log(np.exp(shifted).sum(axis=-2))

    def slope(self, eta: Floats, marks: Bools) -> Floats:
        return marks[1:] - self.probabilities(eta)[..., 1:, :]

    def curvature(self, eta: Floats, marks: Floats | Bools) -> Cells:
        p = self.probabilities(eta)[1:]
        return ((j, k, p[j] * ((j == k) - p[k])) for j in range(len(p)) for k in range(j, len(p)))

    def places(self, predictors: int, columns: int) -> Ints:
        return np.arange(predictors * columns).reshape(columns, predictors).T

    def contrasts(self, label: Ints, classes: int) -> tuple[Ints, Ints, Floats]:
        row, rival = np.nonzero(label[:, None] != np.arange(classes))
        of_class = np.eye(classes)[:, 1:]
        return row, rival, of_class[label[row]] - of_class[rival]

    def sides(self, by_class: Floats | Bools) -> Floats:
        return np.asarray(by_class, float)

    @staticmethod
    def _less_the_highest(eta: Floats) -> Floats:
        every = np.concatenate([np.zeros_like(eta[..., :1, :]), eta], axis=-2)
        every -= every.max(axis=-2, keepdims=True)
        return every


class ProportionalOdds(ClassLink):
    """eta[j] = logit P(class ≤ j).

    For the class between the predictors b < a, p = σ(a) - σ(b) = σ(a) σ(-b) (1 - exp(b - a)). The product keeps its
    digits in both tails, and every derivative below is that of its logarithm.
    """

    kind: Kind = "proportional_odds"

    def probabilities(self, eta: Floats) -> Floats:
        found = np.ones((*eta.shape[:-2], eta.shape[-2] + 1, eta.shape[-1]))
        found[..., :-1, :] = _logistic(eta)
        found[..., 1:, :] *= _logistic(-eta)
        found[..., 1:-1, :] *= -np.expm1(-np.diff(eta, axis=-2).clip(0))
        return found

    def predictors(self, probabilities: Floats) -> Floats:
        return np.log(probabilities.cumsum(axis=0)[:-1] / self.sides(probabilities))

    def log_likelihood(self, eta: Floats, marks: Bools) -> Floats:
        """Minus infinity for a row whose own two predictors are out of order."""
        tails = np.logaddexp(0, np.where(marks[:-1], -eta, eta)) * (marks[:-1] | marks[1:])
        with np.errstate(divide="ignore"):
            between = np.log(-np.expm1(-np.where(marks[1:-1], np.diff(eta, axis=-2), np.inf).clip(0)))
        return between.sum(axis=-2) - tails.sum(axis=-2)

    def slope(self, eta: Floats, marks: Bools) -> Floats:
        found = marks[:-1] - (marks[:-1] | marks[1:]) * _logistic(eta)
        apart = marks[1:-1] * self._narrowness(eta)
        found[..., 1:, :] += apart
        found[..., :-1, :] -= apart
        return found

    def curvature(self, eta: Floats, marks: Floats | Bools) -> Cells:
        narrow = self._narrowness(eta)
        between = marks[1:-1] * narrow * (1 + narrow)
        own = (marks[:-1] * 1.0 + marks[1:]) * _logistic(eta) * _logistic(-eta)
        own[1:] += between
        own[:-1] += between
        yield from ((j, j, values) for j, values in enumerate(own))
        yield from ((j, j + 1, -values) for j, values in enumerate(between))

    def places(self, predictors: int, columns: int) -> Ints:
        return np.tile(np.arange(columns), (predictors, 1))

    def contrasts(self, label: Ints, classes: int) -> tuple[Ints, Ints, Floats]:
        below, above = np.flatnonzero(label < classes - 1), np.flatnonzero(label > 0)
        of_cut = np.eye(classes - 1)
        multipliers = np.vstack([of_cut[label[below]], -of_cut[label[above] - 1]])
        return np.r_[below, above], np.r_[label[below] + 1, label[above] - 1], multipliers

    def sides(self, by_class: Floats | Bools) -> Floats:
        return by_class[::-1].cumsum(axis=0, dtype=float)[::-1][1:]

    @staticmethod
    def _narrowness(eta: Floats) -> Floats:
        """1 / (exp(a - b) - 1), for each class but the first and the last."""
        return 1 / np.expm1(np.diff(eta, axis=-2).clip(1e-100, 700))


def _logistic(eta: Floats) -> Floats:
    return 1 / (1 + np.exp(np.minimum(-eta, 700)))


CLASS_LINKS: dict[str, ClassLink] = {link.kind: link for link in (Multinomial(), ProportionalOdds())}
