"""Whether a model performs alike in all groups: one test for each column and measure, with one false-alarm rate."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter

import numpy as np
from scipy.special import logit, stdtrit

from fitreport.analysis.records.estimates import Alert, Estimate
from fitreport.analysis.records.subgroups import Group, GroupTest
from fitreport.analysis.subgroups import FEWEST_OF_A_CLASS
from fitreport.stats.arrays import Floats
from fitreport.stats.grades import holm
from fitreport.stats.homogeneity import welch_p
from fitreport.stats.intervals import critical_value


@dataclass(frozen=True)
class Compared:
    words: str
    scale: Callable[[Floats], Floats]
    """On which its errors are about normal."""
    slight: float
    """In large data every gap is significant. One under this size is too slight to warn of."""


COMPARED = {
    "observed_expected": Compared("observed over expected", np.log, 0.1),
    "calibration_slope": Compared("the calibration slope", np.asarray, 0.15),
    "auc": Compared("the AUC", logit, 0.03),
    "sensitivity": Compared("sensitivity", lambda rate: np.arcsin(np.sqrt(rate)), 0.05),
    "specificity": Compared("specificity", lambda rate: np.arcsin(np.sqrt(rate)), 0.05),
}
CALIBRATION = ("observed_expected", "calibration_slope")


def compare_groups(groups: Sequence[Group], estimates: Iterable[Estimate], level: float) -> list[GroupTest]:
    """Subgroups are judged on the held-out rows, if there are any. Periods are left to the trend."""
    held_out = any(group.held_out for group in groups)
    judged = {each.name: each for each in groups if each.held_out == held_out and not (each.caveat or each.is_time)}
    found = []
    for _, own in groupby(estimates, attrgetter("model")):
        families: dict[tuple[str, str], list[Estimate]] = {}
        for row in own:
            is_judged = row.group in judged and (row.basis == "holdout") == held_out
            if is_judged and row.measure in COMPARED and row.lower < row.upper:
                families.setdefault((judged[row.group].column, row.measure), []).append(row)
        tests = [_test(rows, [judged[row.group] for row in rows], level) for rows in families.values() if len(rows) > 1]
        adjusted = holm(np.array([test.p_value for test in tests]))
        found += sorted(map(_judged, tests, adjusted, [1 - level] * len(tests)), key=_clearest_first)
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


def _judged(test: GroupTest, adjusted_p: float, alpha: float) -> GroupTest:
    is_slight = test.highest.estimate - test.lowest.estimate < COMPARED[test.highest.measure].slight
    test = replace(test, adjusted_p=float(adjusted_p))
    return replace(test, verdict="slight" if is_slight else "differs") if adjusted_p < alpha else test


def _clearest_first(test: GroupTest) -> tuple[bool, bool, bool, float]:
    """Groups with different risks differ in their rates even under a right model, but not in calibration."""
    is_miscalibrated = test.verdict == "differs" and test.highest.measure in CALIBRATION
    return not is_miscalibrated, test.verdict != "differs", test.verdict != "slight", test.p_value


def group_alerts(tests: Iterable[GroupTest]) -> Iterator[Alert]:
    """One for each model and column that differs."""
    differing: dict[tuple[str, str], list[GroupTest]] = {}
    for test in (test for test in tests if test.verdict == "differs"):
        differing.setdefault((test.model, test.column), []).append(test)
    for (model, column), (test, *others) in differing.items():
        high, low, measure = test.highest, test.lowest, test.highest.measure
        text = (
            f"{'Calibration' if measure in CALIBRATION else 'Performance'} differs by {column} beyond chance: "
            f"{COMPARED[measure].words} is {high.estimate:.2f} for {high.group} and {low.estimate:.2f} for {low.group}."
        )
        if others:
            text += (
                f" There is also a gap in {' and in '.join(COMPARED[each.highest.measure].words for each in others)}."
            )
        if measure in CALIBRATION:
            text += f" Add {column} to the model, or recalibrate within its groups."
        yield Alert("caution", text, model)
