"""The distribution of each score and predictor over all the rows, used or not, held against the baseline's."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from fitreport.data.cohort import Rows
from fitreport.formula.names import plain
from fitreport.monitoring.baseline import counterpart, match_models
from fitreport.monitoring.drift import Shift, Values, describe, graded, shift
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import effective_size
from fitreport.stored.summary import Distribution, Distributions

Column = tuple[Floats, tuple[str, ...] | None]
"""The values of the rows in use and then of the others, with the levels that they stand for, if any."""


@dataclass(frozen=True)
class Population:
    rows: Rows
    unused_weight: Floats
    baseline: Distributions | None
    level: float
    match_case: bool

    def survey(
        self, origins: dict[str, str], predictors: Iterable[str], read: Callable[[str, str], Column]
    ) -> tuple[Distributions, list[Shift]]:
        """`read(kind, name)` gives one column at a time, so that memory does not grow with their number."""
        before, names = self.baseline or Distributions(scores={}, predictors={}), dict.fromkeys(predictors)
        matched, shifts = match_models(origins, before.scores), []

        def take(kind: Literal["score", "predictor"], name: str, stored: Distribution | None) -> Distribution:
            values, levels = read(kind, name)
            column = replace(self._weights, values=values, levels=levels)
            # A dropped row belongs to neither part, so it cannot count as held out.
            today = replace(column, dropped=None) if self.rows.held_out.any() else column
            if stored and (found := shift(kind, name, stored, today, self.level, str if self.match_case else plain)):
                shifts.append(found)
            return describe(column)

        def earlier(name: str) -> Distribution | None:
            return before.predictors.get(counterpart(name, before.predictors.keys() - (names.keys() - {name}), plain))

        scores = {
            name: take("score", name, before.scores[matched[name]] if name in matched else None) for name in origins
        }
        columns = {name: take("predictor", name, earlier(name)) for name in names}
        return Distributions(scores=scores, predictors=columns), graded(shifts)

    @cached_property
    def _weights(self) -> Values:
        """What every column shares."""
        rows, unused = self.rows, self.unused_weight
        judged = rows.held_out if rows.held_out.any() else ~rows.held_out
        cases, weight = rows.cases.take(judged), np.concatenate([rows.cases.weight * judged, 0 * unused])
        dropped = np.concatenate([0 * rows.cases.weight, unused * weight.sum() / rows.cases.weight.sum()])
        # Rows of one cluster may be alike, so a cluster counts as one case: chance then gets the benefit of the doubt.
        effective = cases.n if cases.weighting == "frequency" else effective_size(cases.weight)
        effective *= 1 if cases.cluster is None else cases.units / cases.n
        return Values(np.empty(0), weight, float(effective), dropped=dropped)
