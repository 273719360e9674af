"""The 2x2 table, counted once. Every threshold measure is a function of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from fitreport.stats.arrays import Bools, Floats


@dataclass(frozen=True)
class ConfusionMatrix:
    """Counts as float64 arrays of one shape, so that one table, a sweep and a stack of resamples share the code."""

    tp: Floats
    fp: Floats
    fn: Floats
    tn: Floats
    beta: float = 1.0
    risk: Floats | float = np.nan
    """The threshold, where it is a probability."""
    non_event_cost: Floats | float = np.nan
    """What the false positives and true negatives cost together; `event_cost` likewise."""
    event_cost: Floats | float = np.nan
    deployed_prevalence: float | None = None

    @cached_property
    def events(self) -> Floats:
        return self.tp + self.fn

    @cached_property
    def non_events(self) -> Floats:
        return self.fp + self.tn

    @cached_property
    def flagged(self) -> Floats:
        return self.tp + self.fp

    @cached_property
    def cleared(self) -> Floats:
        return self.tn + self.fn

    @cached_property
    def n(self) -> Floats:
        return self.events + self.non_events

    @cached_property
    def tpr(self) -> Floats:
        return self.tp / self.events

    @cached_property
    def fpr(self) -> Floats:
        return self.fp / self.non_events

    @cached_property
    def fnr(self) -> Floats:
        return self.fn / self.events

    @cached_property
    def tnr(self) -> Floats:
        return self.tn / self.non_events

    @cached_property
    def accuracy(self) -> Floats:
        return (self.tp + self.tn) / self.n

    @cached_property
    def null_accuracy(self) -> Floats:
        return np.maximum(self.events, self.non_events) / self.n

    @cached_property
    def expected_accuracy(self) -> Floats:
        return (self.flagged * self.events + self.cleared * self.non_events) / self.n**2

    @cached_property
    def phi(self) -> Floats:
        margins = self.flagged * self.cleared * self.events * self.non_events
        return (self.tp * self.tn - self.fp * self.fn) / np.sqrt(margins)

    @property
    def prevalence_in_use(self) -> Floats | float:
        return self.events / self.n if self.deployed_prevalence is None else self.deployed_prevalence

    @cached_property
    def has_empty_cell(self) -> Bools:
        return (self.tp == 0) | (self.fp == 0) | (self.fn == 0) | (self.tn == 0)

    @cached_property
    def z_rates(self) -> tuple[Floats, Floats]:
        """The normal quantiles of the hit and false alarm rates, with 0.5 added to each cell where one is empty."""
        half = np.where((self.events == 0) | (self.non_events == 0), np.nan, 0.5 * self.has_empty_cell)
        hits, false_alarms = self.tp + half, self.fp + half
        return ndtri(hits / (self.events + 2 * half)), ndtri(false_alarms / (self.non_events + 2 * half))
