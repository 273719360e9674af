"""Splits that were drawn with replacement, as weights on the original rows and never as copies of them."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitreport.resampling.protocols import Splits
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cases import Cases


@dataclass(frozen=True)
class Draws(Splits):
    """Whatever the cases estimate to get their weights, they estimate again in each resample and in its remainder."""

    cases: Cases

    @property
    @abstractmethod
    def base_weight(self) -> Floats: ...

    @cached_property
    def weight(self) -> Floats:
        return self.cases.weights_in(self.base_weight)

    @cached_property
    def left_out(self) -> Floats:
        return self.cases.weights_in(self.base_left_out)


@dataclass(frozen=True)
class Resamples(Draws):
    sampled: Cases
    """`cases.as_sampled()`, from which the draws were made."""
    times_drawn: Ints
    """Shape (replicate, row)."""

    @cached_property
    def base_weight(self) -> Floats:
        if self.sampled.weighting == "none" or draws_counted_cases(self.sampled):
            return self.times_drawn
        return self.times_drawn * self.sampled.weight

    @cached_property
    def base_left_out(self) -> Floats:
        """The weight of what was not drawn. Of a row's f counted cases, c draws are expected to miss f(1 - 1/f)^c."""
        weight = self.sampled.weight
        if draws_counted_cases(self.sampled):
            return weight * (1 - 1 / weight) ** self.times_drawn
        absent = (self.times_drawn == 0).view(np.uint8)
        return absent if self.sampled.weighting == "none" else weight * absent


@dataclass(frozen=True)
class Spread(Draws):
    """Resamples of the training rows, spread over the places that each row has in a cross-validated sample."""

    drawn: Splits
    place: Ints
    share: Floats

    @cached_property
    def base_weight(self) -> Floats:
        return self.drawn.base_weight.take(self.place, axis=1) * self.share

    @property
    def base_left_out(self) -> Floats:
        return self.drawn.base_left_out.take(self.place, axis=1) * self.share


def as_observed(cases: Cases) -> Floats:
    """The weights of the rows themselves, in the shape and type of a batch with one resample."""
    return np.ones((1, len(cases)), np.uint8) if cases.weighting == "none" else cases.weight[None].copy()


def draws_counted_cases(cases: Cases) -> bool:
    return cases.weighting == "frequency" and cases.cluster is None
