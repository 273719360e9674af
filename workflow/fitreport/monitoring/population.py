"""The distribution of each score and predictor over all the rows, used or not, held against the baseline's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from fitreport.data.cohort import Rows, Unused
from fitreport.formula.names import plain
from fitreport.monitoring.baseline import counterpart, match_models
from fitreport.monitoring.bins import Values, describe
from fitreport.monitoring.drift import Shift, shift
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cases import Cases, effective_size
from fitreport.stored.summary import Distribution, Distributions, score_name

Column = tuple[Floats, tuple[str, ...] | None]
"""The values of the rows in use and then of the others, with the levels that they stand for, if any."""


@dataclass(frozen=True)
class Population:
    rows: Rows
    unused: Unused
    baseline: Distributions | None
    level: float
    match_case: bool
    is_split_at_random: bool

    def survey(
        self,
        origins: dict[str, str],
        predictors: Mapping[str, Sequence[str]],
        read: Callable[[str, str, str], Column | None],
        classes: Mapping[str, Sequence[str]] = {},
    ) -> tuple[Distributions, list[Shift]]:
        """`predictors` has the models that use each. `read(kind, name, class)` gives one column at a time.

        It gives None for a column that is not in the file. With no baseline, the shifts are those of the held-out
        rows from the training rows. `classes` has, by model, those for which it gives a probability each.
        """
        before, key = self.baseline or Distributions(scores={}, predictors={}), str if self.match_case else plain
        matched, shifts = match_models(origins, _models_of(before, classes)), []
        cases = (self.unused.everyone or self.rows).cases
        is_sampled = cases.weighting == "sampling"

        def filled(weights: Values, values: Floats, levels: tuple[str, ...] | None) -> Values:
            return replace(weights, values=values, levels=levels, is_sampled=is_sampled, cluster=cases.cluster)

        def take(
            kind: Literal["score", "predictor"], name: str, stored: Distribution | None, of: str = ""
        ) -> Distribution:
            in_file = read(kind, name, of)
            values, levels = in_file or (np.full(len(self._weights.weight), np.nan), None)
            column = filled(self._weights, values, levels)
            parts = {"": column}
            if self.baseline is None and self.rows.held_out.any():
                training, parts[""] = (filled(each, values, levels) for each in self._holdout)
                stored = describe(training)
            for group, (members, weights) in self._periods.items() if stored and self.baseline else ():
                parts[group] = replace(weights, values=values[members], levels=levels)
            for group, part in parts.items():
                if stored and (found := shift(kind, score_name(name, of), stored, part, self.level, key, group)):
                    models = (name,) if kind == "score" else tuple(predictors[name])
                    is_gone = in_file is None and not stored.is_empty
                    fault = "absent" if is_gone else found.fault
                    shifts.append(replace(found, name=name, class_name=of, models=models, fault=fault))
            return describe(column)

        def earlier(name: str) -> Distribution | None:
            others = predictors.keys() - {name}
            return before.predictors.get(counterpart(name, before.predictors.keys() - others, plain))

        scores = {
            score_name(name, of): take(
                "score", name, before.scores.get(score_name(matched[name], of)) if name in matched else None, of
            )
            for name in origins
            for of in classes.get(name) or [""]
        }
        columns = {name: take("predictor", name, earlier(name)) for name in predictors}
        return Distributions(scores=scores, predictors=columns), shifts

    @cached_property
    def _weights(self) -> Values:
        """What every column shares. With no outcomes, the rows that await theirs stand for those in use."""
        rows, unused, pending = self.rows, self.unused.weight, self.unused.is_pending
        if not len(rows.cases) and self.unused.everyone:
            effective = _effective(self.unused.everyone.cases.take(pending))
            return Values(np.empty(0), unused * pending, effective, dropped=unused * ~pending)
        in_sample = rows.held_out if rows.held_out.any() else ~rows.held_out
        weight = np.concatenate([rows.cases.base_weight * in_sample, 0 * unused])
        if self.is_split_at_random:
            unused = unused * weight.sum() / rows.cases.base_weight.sum()
        elif rows.held_out.any() and (everyone := self.unused.everyone):
            # Sampling weights were scaled part by part.
            scale = weight.sum() / everyone.cases.weight[: len(in_sample)].sum(where=in_sample)
            unused = unused * scale * everyone.held_out[len(in_sample) :]
        dropped = np.concatenate([0 * rows.cases.weight, unused])
        return Values(np.empty(0), weight, _effective(rows.cases.take(in_sample)), dropped=dropped)

    @cached_property
    def _holdout(self) -> list[Values]:
        """The weights of the training rows, and of those held out. A random draw gives no part to the unused rows."""
        rows = self.rows if self.is_split_at_random else self.unused.everyone or self.rows
        rest = len(self.rows.cases) + len(self.unused.weight) - len(rows.cases)
        return [
            Values(np.empty(0), np.pad(rows.cases.base_weight * part, (0, rest)), _effective(rows.cases.take(part)))
            for part in (~rows.held_out, rows.held_out)
        ]

    @cached_property
    def _periods(self) -> dict[str, tuple[Ints, Values]]:
        if (everyone := self.unused.everyone) is None:
            return {}
        has_holdout, found = bool(everyone.held_out.any()), {}
        periods = replace(everyone, groupings=tuple(each for each in everyone.groupings if each.is_time))
        is_whole = np.r_[np.ones(len(self.rows.cases), bool), self.unused.is_pending]
        for name, members in periods.groups(has_holdout).items():
            members = np.flatnonzero(everyone.held_out == has_holdout)[members]
            cases, whole = everyone.cases.take(members), is_whole[members]
            size = _effective(cases)
            found[name] = members, Values(np.empty(0), cases.weight * whole, size, None, cases.weight * ~whole, size)
        return found


def _models_of(stored: Distributions, classes: Mapping[str, Sequence[str]]) -> list[str]:
    """The models whose scores are stored, under their own names or under one for each class."""
    endings = {score_name("", name) for names in classes.values() for name in names}
    models = (min((key.removesuffix(each) for each in endings), key=len, default=key) for key in stored.scores)
    return list(dict.fromkeys(models))


def _effective(cases: Cases) -> float:
    """Rows of one cluster may be alike, so a cluster counts as one case: chance then gets the benefit of the doubt."""
    effective = cases.n if cases.weighting == "frequency" else effective_size(cases.base_weight)
    return float(effective * (1 if cases.cluster is None else cases.units / cases.n))
