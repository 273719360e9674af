"""The baseline hazards of the training rows' strata, under the reported weights or those of a resample."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitreport.models.cox.cases import TimedCases
from fitreport.models.cox_equation import baselines_of
from fitreport.models.summary import Trouble
from fitreport.stats.absolute_risk import in_even_steps, log_cumulative_hazard
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cox_refit import SortedRows
from fitreport.stored.equations import Baseline

FEW_LEFT = 0.05
"""A stratum's risk is as good as known if no more than this share is free of events when its follow-up ends."""


@dataclass(frozen=True)
class Baselines:
    """Its methods take `predictors` with shape (cause, row), and a weight for each row, which may be 0."""

    cases: TimedCases
    stratum: Ints
    count: int
    """Of the strata."""

    @cached_property
    def sorted(self) -> list[SortedRows]:
        """For each cause. They share their order and their cells."""
        return [SortedRows.of(self.cases.time, self.cases.cause == cause, self.stratum) for cause in self.cases.causes]

    def stored(self, predictors: Floats) -> list[tuple[Baseline, ...]]:
        """By cause and stratum."""
        time, steps = self.sorted[0].time, self._steps(self.sorted, predictors, self.cases.weight)
        by_stratum = (baselines_of(steps[:, at].cumsum(axis=1), time[at], self.cases.horizon) for at in self._cells)
        return list(zip(*by_stratum, strict=True))

    def ranks(self, predictors: Floats, steps: Floats, weight: Floats) -> tuple[Floats, int]:
        """The rows' log(-log(1 - risk)), and the flags of `Trouble`. `steps` are the baselines', by cause and cell.

        Where these weights leave a stratum out, or end its follow-up early, the baseline of all the rows together takes
        over.
        """
        ends = self.ends(weight) if self.count > 1 else [np.inf]
        by_stratum = [steps.take(cells, axis=1) for cells in self._cells]
        if short := [stratum for stratum, end in enumerate(ends) if end < self.cases.horizon]:
            pooled, time = self._steps(self._pooled, predictors, weight), self._pooled[0].time
            for stratum in short:
                rest = pooled[:, (time > ends[stratum]) & (time <= self.cases.horizon)]
                by_stratum[stratum] = np.hstack([by_stratum[stratum], rest])
        if len(steps) == 1:
            baselines = np.array([each.sum() for each in by_stratum]).reshape(1, -1, 1)
        else:
            baselines = np.array([in_even_steps(each.cumsum(axis=1)) for each in by_stratum]).swapaxes(0, 1)
        trouble = bool(short) * Trouble.LOST_LEVEL | (not baselines[0, :, -1].all()) * Trouble.SEPARATED
        return log_cumulative_hazard(predictors, baselines, self.stratum), trouble

    def ends(self, weight: Floats) -> Floats:
        """By stratum, the time up to which its risk is known."""
        cases, ends = self.cases, np.full(self.count, np.inf)
        for stratum in np.flatnonzero([not weight[rows].any() for rows in self._reaching]):
            rows = self._members[stratum][weight[self._members[stratum]] > 0]
            has_ended = cases.cause[rows] > 0
            hazard = weight[rows] / weight[rows][::-1].cumsum()[::-1] @ has_ended
            if not len(rows) or (not has_ended.all() and np.exp(-hazard) > FEW_LEFT):
                ends[stratum] = cases.time[rows].max(initial=-np.inf)
        return ends

    def _steps(self, causes: list[SortedRows], predictors: Floats, weight: Floats) -> Floats:
        copies = self.cases.copies(weight)
        return np.array([rows.hazard_steps(own, weight, copies) for rows, own in zip(causes, predictors, strict=True)])

    @cached_property
    def _pooled(self) -> list[SortedRows]:
        return [SortedRows.of(self.cases.time, self.cases.cause == cause) for cause in self.cases.causes]

    @cached_property
    def _members(self) -> list[Ints]:
        """By stratum, its rows in order of time."""
        return np.split(self.sorted[0].order, np.bincount(self.stratum, minlength=self.count).cumsum()[:-1])

    @cached_property
    def _reaching(self) -> list[Ints]:
        """By stratum, its rows that were followed to the horizon."""
        return [rows[self.cases.time[rows] >= self.cases.horizon] for rows in self._members]

    @cached_property
    def _cells(self) -> list[Ints]:
        """By stratum, its cells up to the horizon."""
        rows = self.sorted[0]
        cells = np.flatnonzero(rows.time <= self.cases.horizon)
        return np.split(cells, np.bincount(rows.stratum[cells], minlength=self.count).cumsum()[:-1])
