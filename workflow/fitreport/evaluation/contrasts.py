"""Each group held against the rest of its column, and against its reference, in the measures that have a margin."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import expm1, hypot, inf, isfinite, log, nan, sqrt
from typing import NamedTuple, Self

from scipy.special import stdtr, stdtrit

from fitreport.estimates import Estimate
from fitreport.evaluation.fairness import Gap
from fitreport.evaluation.groups import FEWEST_OF_A_CLASS, Group
from fitreport.settings import Margins
from fitreport.stats.homogeneity import binomial_p
from fitreport.stats.intervals import critical_value

Figures = dict[str, Estimate]
"""By measure."""


@dataclass(frozen=True, kw_only=True)
class Contrast:
    """A group's figure over another, or for the AUC, less another. What cannot be worked out is NaN."""

    column: str
    group: str
    measure: str
    allowed: tuple[float, float]
    """The range outside which it is a fault."""
    estimate: float = nan
    lower: float = nan
    upper: float = nan
    p_value: float = nan
    """Of no difference."""

    @property
    def is_ruled_out(self) -> bool:
        return self.allowed[0] < self.lower and self.upper < self.allowed[1]

    @property
    def is_beyond_margin(self) -> bool:
        return self.estimate < self.allowed[0] or self.estimate > self.allowed[1]

    @property
    def centred(self) -> Self:
        """With as wide an interval, about no difference."""
        if self.measure == "auc":
            return replace(self, estimate=0, lower=self.lower - self.estimate, upper=self.upper - self.estimate)
        return replace(
            self, estimate=1, lower=self.lower / (self.estimate or nan), upper=self.upper / (self.estimate or nan)
        )

    @property
    def growth_to_rule_out(self) -> float:
        """How many times the data would rule the fault out, were the estimate to stay. It is under 1 if they do."""
        values = (self.allowed[0], self.lower, self.estimate, self.upper, self.allowed[1])
        if not values[0] < self.estimate < values[-1] or not isfinite(self.upper - self.lower):
            return inf
        scaled = values if self.measure == "auc" else [log(each) if each > 0 else -inf for each in values]
        least, lower, middle, upper, most = scaled
        return max((middle - lower) / (middle - least), (upper - middle) / (most - middle)) ** 2


def against_reference(gap: Gap, margins: Margins) -> Contrast:
    """The ratio is infinite where only the reference's rate is 0."""
    return Contrast(
        column=gap.column,
        group=gap.group,
        measure=gap.measure,
        allowed=(margins.ratio, 1 / margins.ratio),
        estimate=inf if gap.difference > 0 and not isfinite(gap.ratio) else gap.ratio,
        lower=gap.ratio_lower,
        upper=gap.ratio_upper,
        p_value=gap.p_value,
    )


@dataclass(frozen=True)
class Column:
    """One column's groups, on one basis. The errors are those of the groups' own intervals, taken as independent."""

    groups: list[Group]
    figures: dict[str, Figures]
    """By group, with all the rows under the empty name."""
    margins: Margins
    level: float

    def observed_expected(self) -> Iterator[Contrast]:
        whole, allowed = self.figures[""]["observed_expected"].estimate, (self.margins.ratio, 1 / self.margins.ratio)
        events = sum(group.events for group in self.groups) or nan
        shares = {group.name: group.events / events for group in self.groups}
        errors = {group.name: self._log_error(group.name, self._z(group)) for group in self.groups}
        typical = _unit_variance(shares, errors)
        for group in self.groups:
            ratio = self.figures[group.name]["observed_expected"].estimate / (whole or nan)
            found = Contrast(
                column=group.column, group=group.name, measure="observed_expected", allowed=allowed, estimate=ratio
            )
            error = _error_from_whole(shares[group.name], errors[group.name], typical(group.name))
            if group.caveat or not error > 0:
                yield replace(found, p_value=self._exact_p(group, ratio, events))
                continue
            # The cube root of a count is close to normal far into both tails, as its logarithm is not.
            p_value = 2 * stdtr(_df(group), -abs(3 * (1 - ratio ** (-1 / 3))) / error)
            lower, upper = (ratio * max(1 + side * self._z(group) * error / 3, 0) ** 3 for side in (-1, 1))
            yield replace(found, lower=lower, upper=upper, p_value=float(p_value))

    def auc(self) -> Iterator[Contrast]:
        """A group's AUC less the mean of the other groups' own, each weighed by its information.

        The AUC of all the rows would not do: it holds the group itself, and pairs that tell only the groups apart.
        The interval joins the margins of the groups' own by MOVER. Groups too small to judge are no yardstick.
        """
        rows = {group.name: self._auc(group) for group in self.groups}
        known = [each for each in self.groups if not each.caveat and rows[each.name].lower < rows[each.name].upper]
        parts = {each.name: _Mean.of(rows[each.name], each.events * (1 - each.events / each.cases)) for each in known}
        whole = _Mean(*(sum(column) for column in zip(_Mean(), *parts.values(), strict=True)))
        for group in self.groups:
            row, (mean, others_below, others_above) = rows[group.name], whole.without(parts.get(group.name, _Mean()))
            gap, allowed = row.estimate - mean, (-self.margins.auc_gap, inf)
            found = Contrast(column=group.column, group=group.name, measure="auc", allowed=allowed, estimate=gap)
            if group.name not in parts:
                yield found
            elif len(parts) > 1:
                below = hypot(row.estimate - row.lower, others_above)
                above = hypot(row.upper - row.estimate, others_below)
                # Only a lower AUC is a fault. A higher one shows in the other groups' contrasts.
                p_value = min(2 * float(stdtr(_df(group), gap * self._z(group) / above)), 1)
                yield replace(found, lower=gap - below, upper=gap + above, p_value=p_value)

    def _auc(self, group: Group) -> Estimate:
        """Perfect ranking has no interval. By the rule of three, this share of the rarer class may be out of order."""
        row = self.figures[group.name]["auc"]
        if group.caveat or row.estimate not in (0, 1):
            return row
        reach = min(3 / min(group.events, group.cases - group.events), 1)
        return replace(row, lower=max(row.estimate - reach, 0), upper=min(row.estimate + reach, 1))

    def _z(self, group: Group) -> float:
        is_clustered = group.clusters > 1
        return float(stdtrit(group.clusters - 1, (1 + self.level) / 2)) if is_clustered else critical_value(self.level)

    def _log_error(self, group: str, z: float) -> float:
        row = self.figures[group]["observed_expected"]
        return log(row.upper / row.estimate) / z if row.estimate > 0 else nan

    def _exact_p(self, group: Group, ratio: float, events: float) -> float:
        """For a group with few events: are they its share of all? The counts are cut by the effect of the design."""
        whole, z = self.figures[""], critical_value(self.level)
        if ratio > 0:
            due = group.events / ratio
        else:
            # With no events the ratio is 0 whatever was expected, but the log loss gives the typical probability.
            loss = self.figures[group.name]["log_loss"].estimate
            due = -expm1(-loss) * group.cases * whole["observed_expected"].estimate if isfinite(loss) else nan
        if not 0 < due < events or not whole["prevalence"].estimate < 1:
            return nan
        overall = self._log_error("", z) ** 2 * events / (1 - whole["prevalence"].estimate)
        effect = max(1, overall, self._log_error(group.name, z) ** 2 * group.events)
        return binomial_p(group.events / effect, events / effect, due / events)


class _Mean(NamedTuple):
    """The sums behind a weighted mean of independent estimates, and behind its two margins."""

    weight: float = 0.0
    total: float = 0.0
    squares_below: float = 0.0
    squares_above: float = 0.0

    @classmethod
    def of(cls, row: Estimate, weight: float) -> Self:
        below, above = row.estimate - row.lower, row.upper - row.estimate
        return cls(weight, weight * row.estimate, (weight * below) ** 2, (weight * above) ** 2)

    def without(self, part: Self) -> tuple[float, float, float]:
        """The mean of the rest, and its margins below and above."""
        weight, total, below, above = (max(whole - own, 0) for whole, own in zip(self, part, strict=True))
        return (total / weight, sqrt(below) / weight, sqrt(above) / weight) if weight else (nan, nan, nan)


def _df(group: Group) -> float:
    return (
        group.clusters - 1
        if group.clusters > 1
        else max(min(group.events, group.cases - group.events), FEWEST_OF_A_CLASS)
    )


def _unit_variance(shares: dict[str, float], errors: dict[str, float]) -> Callable[[str], float]:
    """Gives, from the groups other than one, the variance that a figure would have on all the rows."""
    known = {name: (share, (share * errors[name]) ** 2) for name, share in shares.items() if errors[name] > 0}
    share, variance = (sum(each[part] for each in known.values()) for part in (0, 1))

    def without(name: str) -> float:
        own_share, own = known.get(name, (0, 0))
        return (variance - own) / (share - own_share) if share - own_share > 1e-9 else variance / (share or nan)

    return without


def _error_from_whole(share: float, error: float, unit_variance: float) -> float:
    """The error of a group's figure less that of all the rows, of which it is this share."""
    rest = max(1 - share, 0)
    return sqrt((rest * error) ** 2 + rest * max(unit_variance, 0))
