"""A model's scores, and the way between a threshold in the user's units and a cut on the ranks."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.links import LINKS

# A fit is exact only up to rounding. A fitted 0.5 must count as equal to a threshold of 0.5, not as above it.
FIT_ROUNDING = 1e-9
# A probability that was computed in single precision can stray this far from 0 to 1.
ROUNDING = 1e-6
CLASSIFICATIONS = "the score holds only 0 and 1, so it is a classification and not a probability"
OUT_OF_RANGE = "the score leaves 0 to 1, so it is not a probability"


@dataclass(frozen=True)
class Scores:
    """A higher rank always points to the event, and a row is flagged when its rank is above the cut.

    The rank is a fitted model's linear predictor, which does not saturate, or else the score, negated if low is bad.
    """

    rank: Floats
    link: str | None = None
    sign: int = 1
    not_probability: str = ""
    """Why the scores are not probabilities of the event; empty if they are."""

    @classmethod
    def of_column(cls, values: Floats, direction: str = "higher", probability: bool | None = None) -> Self:
        if direction == "lower":
            return cls(
                0.0 - values, sign=-1, not_probability="a low score means the event, so it is not its probability"
            )
        if probability is False:
            return cls(values, not_probability="the score is declared not to be a probability")
        if probability is None and ((values == 0) | (values == 1)).all():
            return cls(values, not_probability=CLASSIFICATIONS)
        slack = ROUNDING * min(values.max(), 1)
        if values.min() < -slack or values.max() > 1 + ROUNDING:
            return cls(values, not_probability=OUT_OF_RANGE)
        return cls(values.clip(0, 1))

    @property
    def is_probability(self) -> bool:
        return not self.not_probability

    @property
    def has_net_benefit(self) -> bool:
        """Whether a threshold reads as a probability. Classifications make one table at all of them."""
        return self.not_probability in ("", CLASSIFICATIONS)

    @property
    def values(self) -> Floats:
        return self.value(self.rank)

    def take(self, keep: Bools | Ints) -> Self:
        return self if keep.dtype == bool and keep.all() else replace(self, rank=self.rank[keep])

    def value(self, rank: Floats | float) -> Floats:
        """A rank in the user's units."""
        rank = np.asarray(rank, float)
        return LINKS[self.link].probability(rank) if self.link else self.sign * rank + 0.0

    def cut(self, threshold: Floats | float, inclusive: bool) -> Floats:
        """The cut that flags scores beyond the threshold and, if `inclusive`, those equal to it."""
        threshold = np.asarray(threshold, float)
        if self.link is None:
            return np.nextafter(self.sign * threshold, -np.inf) if inclusive else self.sign * threshold
        with np.errstate(divide="ignore"):
            return LINKS[self.link].predictor(threshold.clip(0, 1)) + (-FIT_ROUNDING if inclusive else FIT_ROUNDING)

    def log_odds(self) -> Floats:
        if self.link == "logit":
            return self.rank
        if self.link:
            return LINKS[self.link].log_probability(self.rank) - LINKS[self.link].log_complement(self.rank)
        return LINKS["logit"].predictor(self.rank)

    def log_likelihood(self, outcome: Bools) -> Floats:
        if self.link:
            return LINKS[self.link].log_likelihood(self.rank, outcome)
        with np.errstate(divide="ignore"):
            return np.where(outcome, np.log(self.rank), np.log1p(-self.rank))

    def fit_to_rows(self, outcome: Bools) -> tuple[Floats, Floats, Floats]:
        """Each row's log-likelihood, its outcome less its probability, and its log-odds."""
        if self.link != "cloglog":
            return self.log_likelihood(outcome), outcome - self.values, self.log_odds()
        # The same, with each exponential and logarithm taken once.
        log_complement = LINKS[self.link].log_complement(self.rank)
        log_risk = np.log(risk := -np.expm1(log_complement))
        return np.where(outcome, log_risk, log_complement), outcome - risk, log_risk - log_complement

    def log_likelihood_of(self, label: Ints) -> Floats:
        """`label` is each row's class as a code, which for yes or no is 1 or 0."""
        return self.log_likelihood(label > 0)

    def losses(self, outcome: Bools, weight: Floats) -> Floats:
        """Summed over the rows: squared error, log loss, and the probabilities of the events and of the non-events."""
        risk = self.values
        squared_error, log_loss = weight @ (outcome - risk) ** 2, -(weight @ self.log_likelihood(outcome))
        return np.array([squared_error, log_loss, weight @ (risk * outcome), weight @ (risk * ~outcome)])
