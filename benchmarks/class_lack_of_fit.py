"""How often does the search find a fault in a right model of several classes, and in a wrong one?

python benchmarks/class_lack_of_fit.py [--data-sets 160] [--seed 1] [--only WORD]

A wrong model gets a quarter as many data sets.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import softmax

from fitreport.data.cohort import Rows
from fitreport.evaluation.classes.lack_of_fit.subjects import lack_of_fit
from fitreport.evaluation.classes.sample import ClassSample
from fitreport.evaluation.lack_of_fit import patterns
from fitreport.evaluation.lack_of_fit.subjects import Columns
from fitreport.evaluation.questions.fit import FitVerdict
from fitreport.evaluation.samples import samples_of
from fitreport.formula import parse
from fitreport.models.classes import fitting
from fitreport.models.classes.formula import RECIPE
from fitreport.models.scoring import Scored
from fitreport.outcomes.classes.cases import ClassCases
from fitreport.settings import ModelSettings
from fitreport.stats.class_scores import ClassScores

# The smooth tests and the shuffles give no findings, and would take most of the time.
patterns.MOST_COLUMNS = fitting.PERMUTE_BELOW = 0
PREDICTORS, MARGIN = 4, 0.2
FAULTS: dict[str, tuple[Callable[[np.ndarray], np.ndarray], str, str]] = {
    "curve": (lambda x: 0.3 * (x[:, 0] ** 2 - 1), "curvature", "x1"),
    "product": (lambda x: 0.4 * x[:, 0] * x[:, 1], "interaction", "x1:x2"),
    "unequal slopes": (lambda x: 0.5 * x[:, 0], "proportional_odds", "x1"),
}


@dataclass(frozen=True)
class Setting:
    rows: int
    shares: tuple[float, ...]
    ordered: bool = False
    design: str = ""
    """One of: skewed, a category, 80 clusters, sampling weights, given probabilities."""
    fault: str = ""
    """In the last class, or in every cut. Unequal slopes are in the last cut."""

    def __str__(self) -> str:
        kind = f"{len(self.shares)} {'grades' if self.ordered else 'classes'}, rarest {min(self.shares):.0%}"
        return ", ".join(filter(None, [f"{self.rows:,} rows", kind, self.design, self.fault]))


EVEN, RARE, EIGHT = (0.4, 0.35, 0.25), (0.5, 0.3, 0.18, 0.02), (0.125,) * 8
SETTINGS = [
    Setting(rows, shares, ordered, design)
    for ordered in (False, True)
    for rows, shares, design in [
        (200, EVEN, ""),
        (1000, EVEN, "skewed"),
        (1000, RARE, "a category"),
        (800, EIGHT, ""),
        (1000, EVEN, "80 clusters"),
        (1000, RARE, "sampling weights"),
    ]
]
SETTINGS += [Setting(1000, RARE, design="given probabilities")]
SETTINGS += [Setting(1000, EVEN, ordered, fault=fault) for ordered in (False, True) for fault in ("curve", "product")]
SETTINGS += [Setting(1000, EVEN, True, fault="unequal slopes")]


def probabilities(setting: Setting, x: np.ndarray, levels: np.ndarray) -> np.ndarray:
    fault = FAULTS[setting.fault][0](x) if setting.fault else np.zeros(len(x))
    last = np.arange(len(levels)) == len(levels) - 1
    if not setting.ordered:
        slopes = 0.5 * np.cos(np.outer(np.arange(1, 4), np.arange(len(levels))))
        return softmax(levels + x[:, :3] @ slopes + np.outer(fault, last), axis=1)
    where = last[1:] if setting.fault == "unequal slopes" else np.ones(len(levels) - 1)
    cuts = softmax(levels).cumsum()[:-1]
    eta = np.log(cuts / (1 - cuts)) - 0.5 * x[:, :3].sum(axis=1, keepdims=True) - np.outer(fault, where)
    return np.diff(np.maximum.accumulate(1 / (1 + np.exp(-eta)), axis=1), prepend=0, append=1)


def predictors(setting: Setting, rows: int, random: np.random.Generator) -> np.ndarray:
    x = random.normal(size=(rows, PREDICTORS))
    return (np.exp(x) - 1.65) / 2.16 if setting.design == "skewed" else x


@cache
def levels_of(setting: Setting) -> np.ndarray:
    x, levels = predictors(setting, 20_000, np.random.default_rng(0)), np.log(setting.shares)
    for _ in range(20):
        levels = levels + np.log(setting.shares / probabilities(setting, x, levels).mean(axis=0))
    return levels


def trial(setting: Setting, random: np.random.Generator) -> tuple[bool, bool, bool, float]:
    """Whether the search raises an alarm, names the fault first, and passes; and the test of proportional odds."""
    rows, names = setting.rows, tuple("abcdefgh"[: len(setting.shares)])
    x, luck, cluster = predictors(setting, rows, random), random.random(rows), None
    if setting.design == "80 clusters":
        # A cluster shares half of each predictor's variance, and a third of its rows share their luck.
        cluster = np.arange(rows) % 80
        x = (x + predictors(setting, 80, random)[cluster]) / 2**0.5
        luck = np.where(random.random(rows) < 1 / 3, random.random(80)[cluster], luck)
    truth = probabilities(setting, x, levels_of(setting))
    cases = replace(
        ClassCases.labelled((truth.cumsum(axis=1)[:, :-1] < luck[:, None]).sum(axis=1), len(names)), cluster=cluster
    )
    if setting.design == "sampling weights":
        weight = random.lognormal(0, 0.5, rows)
        cases = replace(cases, weight=weight / weight.mean(), weighting="sampling")
    frame = pd.DataFrame(x, columns=[f"x{k + 1}" for k in range(PREDICTORS)])
    if setting.design == "a category":
        frame["x4"] = pd.Categorical(random.choice([*"pqrs"], rows, p=[0.7, 0.2, 0.07, 0.03]))
    everyone, fit, test = Rows(cases, np.zeros(rows, bool)), None, None
    scored = Scored("m", ClassScores(truth**1.5 / (truth**1.5).sum(axis=1, keepdims=True)))
    if setting.design != "given probabilities":
        settings = ModelSettings(name="m", classes=names, ordered=setting.ordered)
        predictor = RECIPE(parse(" + ".join(frame), frame), settings).fit(frame, cases)
        fit, test = (predictor.design, predictor.equation), predictor.summary.proportional_odds
        scored = Scored("m", predictor.score(frame, cases.row), is_fitted=True)
    samples = [ClassSample(each, names, setting.ordered) for each in samples_of(scored, everyone, None)]
    found = lack_of_fit(samples, fit, Columns(frame, frame[[]], "y"), everyone, 0.95)
    first = [(each.test.test, each.test.term) for each in found.findings[:1]]
    is_named = bool(setting.fault) and first == [FAULTS[setting.fault][1:]]
    passes = FitVerdict.of(found, MARGIN).verdict == "pass"
    return found.overall.p_value < 0.05, is_named, passes, test.p_value < 0.05 if test else np.nan


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data-sets", type=int, default=160)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="the settings whose description holds this")
    arguments = parser.parse_args()
    print("| Setting | Alarm | Named first | Pass | Test of proportional odds rejects |\n|---|---|---|---|---|")
    for number, setting in enumerate(SETTINGS):
        if arguments.only in str(setting):
            random = np.random.default_rng([arguments.seed, number])
            count = arguments.data_sets // (4 if setting.fault else 1)
            rates = np.mean([trial(setting, random) for _ in range(count)], axis=0)
            print(f"| {setting} |", *("|" if np.isnan(rate) else f"{rate:.1%} |" for rate in rates), flush=True)


if __name__ == "__main__":
    main()
