"""Is it alike in all groups? Every measure in each, and tests of their differences with one false-alarm rate."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product
from operator import attrgetter
from typing import Literal

import numpy as np
from scipy.special import logit, stdtrit

from fitreport.data.cohort import Rows
from fitreport.estimates import IN_ONE_CLUSTER, Alert, Estimate
from fitreport.evaluation.at_threshold import point_estimates
from fitreport.evaluation.calibration import calibration_of
from fitreport.evaluation.classification import threshold_estimate
from fitreport.evaluation.fairness import Gap, GroupCalibration, gaps_between, over_resamples
from fitreport.evaluation.operating_points import OperatingPoints
from fitreport.evaluation.overall import overall_estimates
from fitreport.evaluation.pooled import Pooled
from fitreport.evaluation.replicates import Replicates
from fitreport.evaluation.sample import Sample
from fitreport.evaluation.uncertainty import noted
from fitreport.settings import DecisionRule, Resampling
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases
from fitreport.stats.grades import holm
from fitreport.stats.homogeneity import welch_p
from fitreport.stats.intervals import critical_value

FEWEST_OF_A_CLASS = 10
CALIBRATION = ("observed_expected", "calibration_slope")


@dataclass(frozen=True)
class Group:
    column: str
    label: str
    is_time: bool
    held_out: bool
    """Whether these are the group's held-out rows, on basis `holdout`, or its others. A group may have both."""
    cases: float
    events: float
    caveat: str
    """Says that the group is too small to judge, or holds one class. Otherwise it is empty."""
    clusters: int = 0
    """How many it has rows of. Within a single one, the rows are judged as independent."""

    @property
    def name(self) -> str:
        """As in measures.csv."""
        return f"{self.column}={self.label}"


@dataclass(frozen=True, kw_only=True)
class GroupTest:
    """Whether one measure of one model differs between a column's groups, of those large enough to judge."""

    model: str
    column: str
    groups: int
    highest: Estimate
    """The figure whose interval starts highest; `lowest` is the one whose interval ends lowest."""
    lowest: Estimate
    p_value: float
    adjusted_p: float
    """By Holm's method, over the model's measures and columns."""
    verdict: Literal["differs", "slight", "no_sign"]


@dataclass(frozen=True)
class Subgroups:
    groups: tuple[Group, ...]
    estimates: tuple[Estimate, ...]
    tests: tuple[GroupTest, ...] = ()
    """For each model, the clearest difference first."""
    gaps: tuple[Gap, ...] = ()
    calibrations: tuple[GroupCalibration, ...] = ()
    pooled: tuple[Pooled, ...] = ()


@dataclass(frozen=True)
class Compared:
    words: str
    scale: Callable[[Floats], Floats]
    """Maps the measure to a scale on which its errors are about normal."""
    slight: float
    """In large data every gap is significant. One under this size is too slight to warn of."""


COMPARED = {
    "observed_expected": Compared("observed over expected", np.log, 0.1),
    "calibration_slope": Compared("the calibration slope", np.asarray, 0.15),
    "auc": Compared("the AUC", logit, 0.03),
    "sensitivity": Compared("sensitivity", lambda rate: np.arcsin(np.sqrt(rate)), 0.05),
    "specificity": Compared("specificity", lambda rate: np.arcsin(np.sqrt(rate)), 0.05),
}


def describe_groups(rows: Rows) -> list[Group]:
    groups = []
    for grouping in rows.groupings:
        for (code, label), held_out in product(enumerate(grouping.labels), (False, True)):
            if (members := (grouping.codes == code) & (rows.held_out == held_out)).any():
                cases, which = (
                    rows.cases.take(members).on_their_own(),
                    (grouping.column, label, grouping.is_time, held_out),
                )
                groups.append(
                    Group(*which, float(cases.base_weight.sum()), cases.events, _caveat(cases), cases.clusters)
                )
    return groups


def group_estimates(
    samples: list[Sample],
    rows: Rows,
    operating: OperatingPoints,
    replicates: Replicates | None,
    decision: DecisionRule,
    resampling: Resampling,
) -> list[Estimate]:
    estimates, chosen = [], operating.points[0]
    for part, whole in enumerate(samples):
        for name, members in whole.groups(rows).items():
            sample = whole.within(name, members)
            statistics = replicates.fixed[part].groups[name] if replicates and not sample.cases.obstacle else None
            own = [
                *overall_estimates(sample, statistics, resampling.level, operating.roc_part),
                *calibration_of(sample, resampling).estimates,
                threshold_estimate(sample, chosen, None, resampling.level),
                *point_estimates(sample, chosen, statistics, decision, resampling),
            ]
            caveat = _caveat(sample.cases)
            if sample.cases.obstacle:
                own = [
                    Estimate(**{key: getattr(row, key) for key in ("model", "basis", "group", "point", "measure")})
                    for row in own
                ]
                own = [
                    replace(row, estimate=sample.cases.base_weight.sum()) if row.measure == "n" else row for row in own
                ]
            design = IN_ONE_CLUSTER if whole.cases.lie_in_one_cluster(members) else ""
            estimates += [noted(row, design if row.method else "", caveat) for row in own]
    return estimates


def group_gaps(
    samples: list[Sample],
    rows: Rows,
    estimates: list[Estimate],
    replicates: Replicates | None,
    decision: DecisionRule,
    level: float,
) -> Iterator[Gap]:
    """Compares each group with its column's reference group, for one model."""
    caveats = {(group.name, group.held_out): group.caveat for group in describe_groups(rows)}
    for part, sample in enumerate(samples):
        own = [row for row in estimates if row.basis == sample.basis]
        shares_clusters = replicates and sample.cases.cluster is not None
        yield from gaps_between(
            own,
            rows.groupings,
            level,
            lambda row: caveats.get((row.group, row.basis.is_held_out), ""),
            *([over_resamples(replicates.fixed[part], decision)] if replicates and shares_clusters else []),
        )


def _caveat(cases: Cases) -> str:
    if obstacle := cases.obstacle:
        return f"the group cannot be judged: {obstacle.of_group}"
    # A sampling weight adds no evidence, so there the rows are counted.
    size, events = (
        (cases.is_known.sum(), cases.outcome.sum()) if cases.weighting == "sampling" else (cases.n, cases.events)
    )
    fewer, kind = min((round(events), "events"), (round(size - events), "non-events"))
    if not fewer:
        return f"the group holds one class: it has no {kind}"
    if fewer < FEWEST_OF_A_CLASS:
        return f"the group is too small to judge: it has fewer than {FEWEST_OF_A_CLASS} {kind}"
    return ""


def compare_groups(groups: Sequence[Group], estimates: Iterable[Estimate], level: float) -> list[GroupTest]:
    """Subgroups are judged on the held-out rows, if there are any. Periods are left to the trend."""
    held_out = any(group.held_out for group in groups)
    judged = {each.name: each for each in groups if each.held_out == held_out and not (each.caveat or each.is_time)}
    found = []
    for _, rows in groupby(estimates, attrgetter("model")):
        own = list(rows)
        families: dict[tuple[str, str], list[Estimate]] = {}
        for row in own:
            is_judged = row.group in judged and row.basis == own[-1].basis
            if is_judged and row.measure in COMPARED and row.lower < row.upper:
                families.setdefault((judged[row.group].column, row.measure), []).append(row)
        tests = [_test(rows, [judged[row.group] for row in rows], level) for rows in families.values() if len(rows) > 1]
        adjusted = holm(np.array([test.p_value for test in tests]))
        found += sorted(map(_with_verdict, tests, adjusted, [1 - level] * len(tests)), key=_clearest_first)
    return found


def _test(rows: list[Estimate], groups: list[Group], level: float) -> GroupTest:
    """The errors are those of the groups' own intervals, so they allow for weights and clusters.

    An interval's middle stands for its estimate. That changes only a rate near 0 or 1, which would vary too much.
    """
    lower, upper = COMPARED[rows[0].measure].scale(np.array([(row.lower, row.upper) for row in rows]).T)
    clusters = np.array([group.clusters for group in groups])
    rarer = np.array([min(group.events, group.cases - group.events) for group in groups])
    df = np.where(clusters > 1, clusters - 1, np.maximum(rarer, FEWEST_OF_A_CLASS) - 1)
    z = np.where(clusters > 1, stdtrit(df, (1 + level) / 2), critical_value(level))
    p_value = welch_p((lower + upper) / 2, (upper - lower) / (2 * z), df)
    highest = max(rows, key=attrgetter("lower"))
    lowest = min((row for row in rows if row is not highest), key=attrgetter("upper"))
    lowest, highest = sorted((lowest, highest), key=attrgetter("estimate"))
    return GroupTest(
        model=rows[0].model,
        column=groups[0].column,
        groups=len(rows),
        highest=highest,
        lowest=lowest,
        p_value=p_value if np.isfinite(p_value) else 1.0,
        adjusted_p=np.nan,
        verdict="no_sign",
    )


def _with_verdict(test: GroupTest, adjusted_p: float, alpha: float) -> GroupTest:
    is_slight = test.highest.estimate - test.lowest.estimate < COMPARED[test.highest.measure].slight
    test = replace(test, adjusted_p=float(adjusted_p))
    return replace(test, verdict="slight" if is_slight else "differs") if adjusted_p < alpha else test


def _clearest_first(test: GroupTest) -> tuple[bool, bool, bool, float]:
    """Groups with different risks differ in their rates even under a right model, but not in calibration."""
    is_miscalibrated = test.verdict == "differs" and test.highest.measure in CALIBRATION
    return not is_miscalibrated, test.verdict != "differs", test.verdict != "slight", test.p_value


def group_alerts(tests: Iterable[GroupTest]) -> Iterator[Alert]:
    """Gives a warning for each model and column whose groups differ."""
    differing: dict[tuple[str, str], list[GroupTest]] = {}
    for test in (test for test in tests if test.verdict == "differs"):
        differing.setdefault((test.model, test.column), []).append(test)
    for (model, column), (test, *others) in differing.items():
        high, low, measure = test.highest, test.lowest, test.highest.measure
        text = (
            f"{'Calibration' if measure in CALIBRATION else 'Performance'} differs by {column} beyond chance: "
            f"{COMPARED[measure].words} is {high.estimate:.2f} for {high.group} and {low.estimate:.2f} for {low.group}."
        )
        if also := " and in ".join(COMPARED[each.highest.measure].words for each in others):
            text += f" There is also a gap in {also}."
        if measure in CALIBRATION:
            text += f" Let the model's level and slopes differ by {column}, or recalibrate within its groups."
        yield Alert("caution", text, model)
