"""Flag and approval rates. They need no outcome, so they count every scored row, even one pending or censored."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fitreport.data.cohort import Grouping, Rows, Unused
from fitreport.estimates import Estimate, is_small
from fitreport.evaluation.operating_points import OperatingPoint, OperatingPoints, point_without_outcomes
from fitreport.evaluation.sample import Sample
from fitreport.settings import DecisionRule
from fitreport.stats import intervals
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.grades import design_interval

RATES = ("flag_rate", "approval_rate")
EVERY_ROW = "it counts every scored row, with an outcome or without"


def rates_of(flags: Bools, cases: Cases, level: float) -> tuple[Estimate, Estimate]:
    # A group within one cluster says nothing of other clusters, so its rows are taken as independent.
    cases = replace(cases, outcome=flags, cluster=cases.cluster if cases.clusters > 1 else None)
    rate = min(cases.events / cases.n, 1.0)
    if cases.independent:
        (lower, upper), method = intervals.wilson(rate, cases.n, intervals.critical_value(level)), "Wilson"
    else:
        (lower, upper), method = design_interval(cases, level), "Wilson, on the effective sample size"
    flagged = Estimate(
        point="chosen", measure="flag_rate", estimate=rate, lower=lower, upper=upper, method=method, note=EVERY_ROW
    )
    return flagged, replace(flagged, measure="approval_rate", estimate=1 - rate, lower=1 - upper, upper=1 - lower)


def counts_every_row(row: Estimate) -> bool:
    return EVERY_ROW in row.note


@dataclass(frozen=True)
class ScoredRows:
    """One model's samples, with the rows that they leave out."""

    samples: list[Sample]
    rows: Rows
    unused: Unused
    unused_ranks: Floats
    """NaN for a row that the model cannot score."""
    is_split_at_random: bool
    """If so, the held-out rows stand for all the rows, and every basis counts both parts."""

    def recounted(
        self, estimates: Iterable[Estimate], points: Sequence[OperatingPoint], level: float, by_group: bool = False
    ) -> list[Estimate]:
        """Replaces the flag and approval rates among `estimates` by ones that count every scored row."""
        cases = self.rows.cases
        if np.isnan(self.unused_ranks).all() and np.array_equal(cases.weight, cases.base_weight):
            return list(estimates)
        rates = {
            (row.basis, row.group, row.point, row.measure): row
            for sample in self.samples
            for point in points
            for row in self._rates(sample, point, level, by_group)
        }
        return [*(rates.pop((row.basis, row.group, row.point, row.measure), row) for row in estimates), *rates.values()]

    def meeting_target(self, operating: OperatingPoints, decision: DecisionRule) -> OperatingPoints:
        """Meets a target for the flag rate among all the scored rows. No outcome sets it, so it counts as fixed."""
        [sample], everyone = self.samples, self.unused.everyone
        if everyone is None or np.isnan(self.unused_ranks).all():
            return operating
        rank = np.r_[sample.scores.rank, self.unused_ranks]
        scores, cases = replace(sample.scores, rank=rank).take(~np.isnan(rank)), everyone.cases.take(~np.isnan(rank))
        point = point_without_outcomes(replace(sample, scores=scores, cases=cases), decision)
        if point is None or np.isnan(point.threshold):
            return operating
        return replace(operating, points=(replace(point, rule="fixed"), *operating.points[1:]))

    @property
    def groupings(self) -> tuple[Grouping, ...]:
        """The groupings of the rows in use, each followed by the labels that only other rows have."""
        labels = {each.column: each.labels for each in (self.unused.everyone or self.rows).groupings}
        return tuple(
            replace(each, labels=tuple(dict.fromkeys((*each.labels, *labels.get(each.column, ())))))
            for each in self.rows.groupings
        )

    def _rates(self, sample: Sample, point: OperatingPoint, level: float, by_group: bool) -> Iterator[Estimate]:
        everyone = self.unused.everyone
        assert everyone
        places, weight, flags = self._rows_of(sample, point)
        cases = replace(everyone.cases.take(places), weight=weight)
        known = sample.groups(self.rows) if by_group else {"": places}
        for group, members in _groups(everyone.groupings, places) if by_group else [("", np.arange(len(places)))]:
            own = cases.take(members)
            # A group that the report does not otherwise have is left out if its figures could point to a person.
            if group in known or not is_small(own.n if own.weighting == "frequency" else len(own)):
                for row in rates_of(flags[members], own, level):
                    yield replace(row, model=sample.model, basis=sample.basis, group=group, point=point.name)

    def _rows_of(self, sample: Sample, point: OperatingPoint) -> tuple[Ints, Floats, Bools]:
        """Gives the places, weights and flags of all the rows that this sample's flag rate counts."""
        everyone, used, is_held_out = self.unused.everyone, len(self.rows.cases), sample.basis.is_held_out
        assert everyone
        parts = [sample]
        if self.is_split_at_random:
            parts = self.samples[-2:] if is_held_out else [sample, self.samples[-1]]
        parts = [part.once() for part in parts]
        places = np.concatenate([part.positions(self.rows) for part in parts])
        # Folds may share out the cases of one row.
        shares = np.concatenate([part.cases.base_weight for part in parts]) / self.rows.cases.base_weight[places]
        is_in_part = self.is_split_at_random | (everyone.held_out[used:] == is_held_out)
        others = np.flatnonzero(is_in_part & ~np.isnan(self.unused_ranks))
        flags = [*(part.flags(point.name, point.cut) for part in parts), self.unused_ranks[others] > point.cut]
        places = np.r_[places, used + others]
        weight = everyone.cases.weight[places] * np.r_[shares, np.ones(len(others))]
        return places, weight, np.concatenate(flags)


def _groups(groupings: Sequence[Grouping], places: Ints) -> Iterator[tuple[str, Ints]]:
    for grouping in groupings:
        codes = grouping.codes[places]
        for code in np.unique(codes):
            yield f"{grouping.column}={grouping.labels[code]}", np.flatnonzero(codes == code)
