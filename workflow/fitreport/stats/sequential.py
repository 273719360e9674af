"""Evidence of a change, from a series of independent estimates and one reference that they all share.

It is a window-limited generalised likelihood ratio: each run of latest batches is pooled and held against the
reference. The reference's variance is added once to each window, and so does not shrink as batches accrue.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fitreport.stats.arrays import Bools, Floats


@dataclass(frozen=True)
class Scale:
    """An increasing map under which an estimate's variance hardly depends on its value."""

    forward: Callable[[Floats], Floats]
    back: Callable[[Floats], Floats]
    is_unbiased: bool
    """Whether the estimates are unbiased as they come, and so are averaged before they are mapped."""


AUC_SCALE = Scale(lambda auc: np.arcsin(np.sqrt(auc.clip(0, 1))), lambda x: np.sin(x.clip(0, np.pi / 2)) ** 2, True)


def ratio_scale(rate: float) -> Scale:
    """For observed over expected r, whose variance goes as r (1 − rate × r). With rare events it is the square root."""
    power = 0.5 / (1 - min(rate, 0.5))
    return Scale(lambda ratio: ratio.clip(0) ** power, lambda x: x.clip(0) ** (1 / power), True)


def slope_scale(spread: float) -> Scale:
    """For a logistic slope b on log-odds of this standard deviation, whose variance grows as 1 + (0.85 spread b)²."""
    return Scale(lambda slope: np.arcsinh(0.85 * spread * slope), lambda x: np.sinh(x) / (0.85 * spread), False)


@dataclass(frozen=True)
class Windows:
    """Entry k is of the latest k + 1 batches. All is on the scale's side of the map."""

    mean: Floats
    variance: Floats
    reference: float
    reference_variance: float

    @property
    def error(self) -> Floats:
        """Of the mean less the reference."""
        return np.sqrt(self.variance + self.reference_variance)

    def rules_out(self, limit: float, side: int, z: float) -> Bools:
        """Whether the interval stops short of a limit above (`side` is 1) or below (−1)."""
        return side * (limit - self.mean) > z * self.error

    def evidence(self, limit: float, side: int, alarm: float, z: float) -> Floats:
        """The lesser of the change over `alarm` standard errors, and the change over the distance to `limit`.

        A window has none where a shorter one rules the limit out, as the fault is then over.
        """
        change = side * (self.mean - self.reference)
        share = change / np.maximum(alarm * self.error, abs(limit - self.reference))
        clear = self.rules_out(limit, side, z)
        return np.where(clear.cumsum() > clear, 0, share.clip(0))

    def likeliest(self, among: Bools) -> int:
        """The window that is best told from all that came before it, the reference included."""
        weight = 1 / self.variance
        total = weight * self.mean
        before = weight[-1] - weight + 1 / self.reference_variance
        earlier = (total[-1] - total + self.reference / self.reference_variance) / before
        return int(np.argmax(np.where(among, (self.mean - earlier) ** 2 / (self.variance + 1 / before), -1)))


def windows(estimates: Floats, variances: Floats, reference: float, reference_variance: float, scale: Scale) -> Windows:
    """`estimates` are oldest first, and as they come. The variances and `reference` are of mapped figures."""
    weight = 1 / variances[::-1]
    values = estimates[::-1] if scale.is_unbiased else scale.forward(estimates[::-1])
    mean = (weight * values).cumsum() / weight.cumsum()
    return Windows(
        scale.forward(mean) if scale.is_unbiased else mean, 1 / weight.cumsum(), reference, reference_variance
    )
