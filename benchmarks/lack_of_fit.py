"""How often does the search find a fault in a right model, and in a wrong one? Prints tables for docs/evidence.md.

python benchmarks/lack_of_fit.py [--data-sets 100] [--processes 1] [--settings seen|unseen|all]
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from math import ceil

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import ndtr

from fitreport.data.cohort import Rows
from fitreport.evaluation.lack_of_fit import patterns
from fitreport.evaluation.lack_of_fit.subjects import Columns, lack_of_fit
from fitreport.evaluation.samples import samples_of
from fitreport.formula import parse
from fitreport.models.scoring import predictor_of, scored_by
from fitreport.settings import ModelSettings
from fitreport.stats import calibration
from fitreport.stats.cases import Cases
from fitreport.stats.chance import chi_square_p
from fitreport.stats.links import LINKS

# The smooth tests give no findings, and would take most of the time.
patterns.MOST_COLUMNS = 0
# A setting with more cells than this gets fewer data sets, in proportion.
MOST_CELLS = 20_000
FAULTS: dict[str, tuple[Callable[[np.ndarray], np.ndarray], str, str]] = {
    "0.3 (x₁² − 1)": (lambda x: 0.3 * (x[:, 0] ** 2 - 1), "curvature", "x1"),
    "0.4 x₁x₂": (lambda x: 0.4 * x[:, 0] * x[:, 1], "interaction", "x1:x2"),
    "0.3 (x₆² − 1)": (lambda x: 0.3 * (x[:, 5] ** 2 - 1), "curvature", "x6"),
    "0.4 x₂x₆": (lambda x: 0.4 * x[:, 1] * x[:, 5], "interaction", "x2:x6"),
}


@dataclass(frozen=True)
class Setting:
    """The first three predictors each have a slope of 0.5, or of `slope`."""

    rows: int
    predictors: int
    prevalence: float
    slope: float = 0.5
    is_skewed: bool = False
    """Log-normal, scaled to unit variance."""
    correlation: float = 0
    clusters: int = 0
    """Each shares half of every predictor's variance, and a fifth of that of the outcome's latent normal."""
    categories: int = 0
    """So many of the last predictors are cut into levels of 70%, 20%, 7% and 3%."""
    is_weighted: bool = False
    is_score: bool = False
    """The model is a column of probabilities that are too low and too timid, and the predictors are looked along."""
    link: str = "logit"
    """The true one."""
    fault: str = ""

    @property
    def label(self) -> str:
        parts = (
            self.fault,
            f"{self.link} link" * (self.link != "logit"),
            f"{self.rows:,} rows",
            f"{self.predictors} {'skewed ' * self.is_skewed}predictors",
            f"{self.categories} of them categories" * bool(self.categories),
            f"correlated {self.correlation}" * bool(self.correlation),
            f"{100 * self.prevalence:g}% events",
            f"{self.clusters} clusters" * bool(self.clusters),
            "sampling weights" * self.is_weighted,
            "a miscalibrated score" * self.is_score,
        )
        return ", ".join(filter(None, parts))

    def draw(self, rows: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The predictors, the linear predictor without its intercept, and the clusters."""
        x, cluster = random.normal(size=(rows, self.predictors)), np.arange(rows) % (self.clusters or rows)
        if self.clusters:
            x = (x + random.normal(size=x.shape)[cluster]) / np.sqrt(2)
        x = np.sqrt(1 - self.correlation) * x + np.sqrt(self.correlation) * random.normal(size=(rows, 1))
        if self.is_skewed:
            x = (np.exp(x) - np.exp(0.5)) / np.sqrt(np.e * (np.e - 1))
        return x, self.slope * x[:, :3].sum(axis=1) + (FAULTS[self.fault][0](x) if self.fault else 0), cluster


@cache
def intercept(setting: Setting) -> float:
    eta = replace(setting, clusters=0).draw(50_000, np.random.default_rng(0))[1]
    return brentq(lambda a: LINKS[setting.link].probability(a + eta).mean() - setting.prevalence, -20, 20)


def simulate(setting: Setting, seed: int) -> tuple[bool, bool, bool]:
    """Whether the search finds a fault, whether its first finding is the planted one, and whether H-L rejects."""
    random = np.random.default_rng([setting.rows, setting.predictors, seed])
    x, eta, cluster = setting.draw(setting.rows, random)
    eta, latent = eta + intercept(setting), random.normal(size=setting.rows)
    if setting.clusters:
        latent = np.sqrt(0.8) * latent + np.sqrt(0.2) * random.normal(size=setting.clusters)[cluster]
    cases = Cases.of(ndtr(latent) < LINKS[setting.link].probability(eta))
    cases = replace(cases, cluster=cluster if setting.clusters else None)
    if setting.is_weighted:
        weight = np.exp(0.7 * random.normal(size=setting.rows))
        cases = replace(cases, weight=weight / weight.mean(), weighting="sampling")
    frame = pd.DataFrame(x, columns=[f"x{k + 1}" for k in range(setting.predictors)])
    for name in frame.columns[len(frame.columns) - setting.categories :]:
        frame[name] = pd.cut(ndtr(frame[name]), [0, 0.7, 0.9, 0.97, 1], labels=list("abcd"), ordered=False)
    rows, settings = Rows(cases, np.zeros(setting.rows, bool)), ModelSettings(name="m", seed=seed)
    if setting.is_score:
        source, columns = "p", Columns(pd.DataFrame({"p": LINKS["logit"].probability(0.7 * eta - 1)}), frame, "y")
    else:
        source, columns = parse(" + ".join(frame.columns), frame.columns), Columns(frame, frame[[]], "y")
    predictor = predictor_of(source, None, columns.own, rows, settings)
    model = scored_by(predictor, columns.own, rows)
    fit = (predictor.design, predictor.equation) if predictor.design else None
    found = lack_of_fit(samples_of(model, rows), source, fit, columns, rows, settings)
    planted = FAULTS[setting.fault][1:] if setting.fault else ("link", "")
    is_named = bool(found.findings) and (found.findings[0].test.test, found.findings[0].test.term) == planted
    rejects = hosmer_lemeshow_p(model.scores.value(model.scores.rank), cases.outcome, model.is_fitted) < 0.05
    return found.overall.verdict in ("misfit", "slight"), is_named, rejects


def hosmer_lemeshow_p(risk: np.ndarray, outcome: np.ndarray, is_fitted: bool) -> float:
    """As the textbook has it, blind to clusters and weights."""
    order = np.argsort(risk)
    group = calibration.decile_groups(risk[order], np.ones(len(risk)))
    sums = (np.bincount(group, each) for each in (outcome[order], risk[order], None))
    return chi_square_p(calibration.hosmer_lemeshow(*sums), group[-1] + 1 - 2 * is_fitted)


SEEN = (
    Setting(200, 3, 0.5),
    Setting(500, 10, 0.2, is_skewed=True),
    Setting(600, 6, 0.15, categories=3),
    Setting(1000, 6, 0.3),
    Setting(1000, 6, 0.03),
    Setting(1000, 6, 0.3, clusters=25),
    Setting(800, 4, 0.1, is_skewed=True, clusters=200),
    Setting(1000, 5, 0.2, is_weighted=True),
    Setting(1000, 4, 0.2, is_score=True),
    Setting(2000, 15, 0.2, correlation=0.6),
    Setting(10_000, 6, 0.02, is_skewed=True),
    Setting(100_000, 3, 0.01),
    Setting(1000, 6, 0.5, fault="0.3 (x₁² − 1)"),
    Setting(1000, 6, 0.5, fault="0.4 x₁x₂"),
    Setting(1000, 6, 0.3, fault="0.3 (x₁² − 1)"),
    Setting(1000, 6, 0.3, fault="0.4 x₁x₂"),
)
UNSEEN = (
    Setting(300, 8, 0.1, is_skewed=True, correlation=0.4),
    Setting(600, 4, 0.4, clusters=12),
    Setting(1500, 8, 0.08, categories=2, clusters=60),
    Setting(1000, 5, 0.1, is_skewed=True, is_weighted=True),
    Setting(3000, 40, 0.3, correlation=0.3),
    Setting(100_000, 5, 0.005, is_skewed=True),
    Setting(1000, 6, 0.4, fault="0.3 (x₆² − 1)"),
    Setting(1000, 6, 0.4, fault="0.4 x₂x₆"),
    Setting(2000, 6, 0.3, clusters=50, fault="0.3 (x₁² − 1)"),
    Setting(3000, 6, 0.4, slope=0.8, link="cloglog"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-sets", type=int, default=100)
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--settings", choices=("seen", "unseen", "all"), default="all")
    args = parser.parse_args()
    settings = {"seen": SEEN, "unseen": UNSEEN, "all": SEEN + UNSEEN}[args.settings]
    print("| Setting | Unseen | Data sets | Search | Named first | Hosmer-Lemeshow |\n|---|---|---:|---:|---:|---:|")
    with ProcessPoolExecutor(args.processes) as pool:
        for setting in sorted(settings, key=lambda each: bool(each.fault or each.link != "logit")):
            count = ceil(args.data_sets * min(1, MOST_CELLS / (setting.rows * setting.predictors)))
            found, named, rejects = np.mean(list(pool.map(partial(simulate, setting), range(count), chunksize=20)), 0)
            is_wrong = bool(setting.fault or setting.link != "logit")
            cells = (
                "yes" * (setting in UNSEEN),
                f"{count:,}",
                f"{found:.1%}",
                f"{named:.1%}" * is_wrong,
                f"{rejects:.1%}",
            )
            print(f"| {setting.label} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
