"""Whether spellings that differ only in letter case may be one level, judged by their event rates."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitreport.errors import InputError
from fitreport.formula.names import listed
from fitreport.stats.arrays import Bools, Floats, Ints

FALSE_ALARMS = 0.005
"""For all the spellings of a column together."""
LEAST_DIFFERENCE = 0.05
"""Of the rarer class's share. A smaller difference does not matter, however sure it is."""
GENOTYPE = re.compile(r"(?i)(([a-z])[/|]?\2+ ?)+")
"""Such as Aa, B/b and AaBb, and ratings such as Aaa, whose case usually carries meaning."""
FEWEST_TO_AGREE = 10


@dataclass(frozen=True)
class Spellings:
    """The spellings in one column that were merged although their letter case differs."""

    labels: tuple[str, ...]
    levels: Ints
    """Which level each label became."""
    codes: Ints
    """Each row's position in `labels`, or -1."""


@dataclass(frozen=True)
class Evidence:
    """What the rows say of the outcome."""

    event: Bools
    weight: Floats
    """0 where the outcome is not known."""
    units: Ints | None = None
    """Each row's cluster, or its own number under sampling weights. None where the weights count independent cases."""
    class_name: str = ""
    """The class that stands as the event, where there are several."""


def refuse_unlike(name: str, spellings: Spellings, *evidence: Evidence) -> None:
    if found := next(filter(None, (unlike(spellings, each, len(evidence)) for each in evidence)), ""):
        raise InputError(
            f"the column '{name}' has spellings that differ only in letter case, {found}. Set `data.match_case` to "
            "true to keep them apart, or to false to merge them."
        )


def unlike(spellings: Spellings, evidence: Evidence, classes: int = 1) -> str:
    """Why some spellings may not be merged, or nothing if all may.

    Each spelling is held against the rest of its level by Fisher's exact test, with Bonferroni's correction. Words are
    merged unless that shows a difference. Genotypes are merged only where there were enough cases to show one.
    """
    from scipy.stats import hypergeom  # Late: it is slow to load, and few files come here.

    events, cases = _effective_counts(spellings, evidence)
    levels = pd.factorize(spellings.levels)[0]
    all_events, all_cases = (np.bincount(levels, each).astype(np.int64)[levels] for each in (events, cases))
    is_tested = (cases > 0) & (cases < all_cases)
    p, matters = np.ones(len(cases)), np.zeros(len(cases), bool)
    if is_tested.any():
        own, size, total, whole = (each[is_tested] for each in (events, cases, all_events, all_cases))
        p[is_tested] = 2 * np.minimum(hypergeom.cdf(own, whole, total, size), hypergeom.sf(own - 1, whole, total, size))
        difference = np.abs(own / size - (total - own) / (whole - size))
        matters[is_tested] = difference > LEAST_DIFFERENCE * np.minimum(total, whole - total) / whole
    # The two tests of a pair are one.
    tests = max(np.where(np.bincount(levels, is_tested)[levels] == 2, 0.5, 1) @ is_tested, 1) * classes
    is_genotype = np.array([GENOTYPE.fullmatch(label) is not None for label in spellings.labels])
    if (differs := matters & (p < np.where(is_genotype, 0.05, FALSE_ALARMS / tests))).any():
        shown = np.flatnonzero((levels == levels[np.where(differs, p, 1).argmin()]) & (cases > 0))[:5]
        rates = ", ".join(f"{events[each] / cases[each]:.1%} for {listed([spellings.labels[each]])}" for each in shown)
        what = f"shares of '{evidence.class_name}'" if evidence.class_name else "event rates"
        return f"and their {what} differ: {rates}"
    if (is_open := is_genotype & (np.minimum(events, cases - events) < FEWEST_TO_AGREE)).any():
        labels = [spellings.labels[each] for each in np.flatnonzero(levels == levels[is_open.argmax()])]
        return f"as genotypes do, and too few outcomes to show that they are alike: {listed(labels)}"
    return ""


def _effective_counts(spellings: Spellings, evidence: Evidence) -> tuple[Ints, Ints]:
    """The events and cases of each spelling, shrunk by Kish's formula as if a unit's rows always agreed."""
    rows, count = (spellings.codes >= 0) & (evidence.weight > 0), len(spellings.labels)
    codes, weight = spellings.codes[rows], evidence.weight[rows]
    cases, events = (np.bincount(codes, each, count).astype(float) for each in (weight, weight * evidence.event[rows]))
    if evidence.units is not None and rows.any():
        totals = pd.Series(weight).groupby([codes, evidence.units[rows]]).sum()
        squares = np.bincount(totals.index.get_level_values(0), totals.to_numpy() ** 2, count)
        shrinkage = np.divide(cases, squares, out=np.zeros(count), where=squares > 0)
        cases, events = cases * shrinkage, events * shrinkage
    return np.rint(events).astype(np.int64), np.rint(cases).astype(np.int64)
