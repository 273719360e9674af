"""How often does each kind of 95% interval cover the truth? Prints the table that docs/evidence.md holds.

python benchmarks/interval_coverage.py [--data-sets 1000] [--replicates 500] [--processes 2]
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.special import expit, logit
from subject import Subject
from worlds import World

from fitreport.data.cohort import Rows
from fitreport.evaluation.at_threshold import point_estimates
from fitreport.evaluation.bases import leading_basis
from fitreport.evaluation.calibration import calibration_of
from fitreport.evaluation.overall import overall_estimates
from fitreport.evaluation.validation import bootstrapped_estimates
from fitreport.models.fitting import Fitted, Matrix, fit_model
from fitreport.models.scoring import Scored
from fitreport.settings import DecisionRule, ModelSettings, Resampling
from fitreport.stats.cases import Cases
from fitreport.stats.choices import Rule
from fitreport.stats.scores import Scores

MEASURES = ("auc", "sensitivity", "specificity", "accuracy", "mcc", "brier", "calibration_slope")


@dataclass(frozen=True)
class Setting:
    label: str
    rows: int
    world: World
    is_fitted: bool = True
    is_tuned: bool = False
    """At the Youden point. Otherwise the threshold is the prevalence."""


SETTINGS = (
    Setting("Score, 100 rows, 50%", 100, World(0.5), is_fitted=False),
    Setting("Score, 1,200 rows, 5%", 1200, World(0.05), is_fitted=False),
    Setting("Score, tuned threshold, 300 rows, 50%", 300, World(0.5), is_fitted=False, is_tuned=True),
    Setting("Score, 60 clusters of 10, 50%", 600, World(0.5, cluster_size=10), is_fitted=False),
    Setting("Fit of 3, 100 rows, 50%", 100, World(0.5)),
    Setting("Fit of 5, 2,000 rows, 5%", 2000, World(0.05, 5)),
    Setting("Fit of 5, tuned threshold, 300 rows, 50%", 300, World(0.5, 5), is_tuned=True),
    Setting("Fit of 3, 60 clusters of 10, 50%", 600, World(0.5, cluster_size=10)),
    Setting("Fit of 15, 200 rows, 50%", 200, World(0.5, 15)),
    Setting("Fit of 3, 300 rows, 5% (15 events)", 300, World(0.05)),
    Setting("Fit of 20 noise predictors, 200 rows, 50%", 200, World(0.5, 20, signal=0)),
    Setting("Fit of 5, 25 clusters of 16, 35%", 400, World(0.35, 5, cluster_size=16)),
)


def fit(x: np.ndarray, cases: Cases) -> tuple[Matrix, Fitted]:
    names = ("Intercept", *map(str, range(x.shape[1])))
    matrix = Matrix(np.column_stack([np.ones(len(x)), x]), names, names, "")
    return matrix, fit_model(matrix, cases, ModelSettings(name="m"))


def prepare(setting: Setting, seed: int, replicates: int) -> tuple[Subject, dict[str, float]]:
    """One data set's analysis, and the true performance of its model at its threshold."""
    world = setting.world
    x, y, cluster = world.sample(setting.rows, np.random.default_rng([SETTINGS.index(setting), seed]))
    cases = replace(Cases.of(y), cluster=cluster)
    intercept, slopes, design = world.intercept, world.slopes, None
    model = Scored("m", Scores(expit(intercept + x @ slopes)))
    if setting.is_fitted:
        matrix, fitted = fit(x, cases)
        coefficients, design = fitted.basis.to_original @ fitted.design.coefficients, fitted.design
        intercept, slopes = coefficients[0], coefficients[1:]
        model = Scored("m", Scores(fitted.predictor(matrix.values), "logit"), True, fitted.summary.events_per_parameter)
    decision = DecisionRule(rules={"m": Rule("youden") if setting.is_tuned else Rule("fixed", world.prevalence)})
    subject = Subject(model, design, Rows(cases, np.zeros(len(y), bool)), decision, Resampling(replicates, seed))
    return subject, world.truth(intercept, slopes, logit(subject.operating.points[0].threshold))


def covers(setting: Setting, replicates: int, seed: int) -> dict[tuple[str, str], bool]:
    """By basis and measure. A figure with no interval counts as a miss."""
    subject, truth = prepare(setting, seed, replicates)
    sample, draws, level = subject.samples[0], subject.replicates, subject.resampling.level
    rows = [
        *overall_estimates(sample, draws.fixed[0].statistics, level),
        *calibration_of(sample, subject.resampling).estimates,
        *point_estimates(
            sample,
            subject.operating.points[0],
            draws.fixed[0].statistics.at(slice(1)),
            subject.decision,
            subject.resampling,
        ),
    ]
    chosen = replace(subject.operating, points=subject.operating.points[:1])
    rows += bootstrapped_estimates(sample, chosen, draws, subject.decision, level)
    found = {}
    for row in (row for row in rows if row.measure in MEASURES):
        found[row.basis, row.measure] = row.lower <= truth[row.measure] <= row.upper
        if row.basis == leading_basis(
            sample.basis, subject.model.events_per_parameter, setting.is_tuned and bool(row.point), True
        ):
            found["**leading**", row.measure] = found[row.basis, row.measure]
    return found


def noise_beats_chance(seed: int) -> bool:
    """Whether the summary would say so of 20 noise predictors on 200 rows."""
    x, y, _ = World(0.5, 20, signal=0).sample(200, np.random.default_rng(seed))
    test = fit(x, Cases.of(y))[1].summary.against_chance
    return test is not None and test.p_value < 0.05


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-sets", type=int, default=1000)
    parser.add_argument("--replicates", type=int, default=500)
    parser.add_argument("--processes", type=int, default=2)
    args = parser.parse_args()
    print("| Setting | Basis | AUC | Sensitivity | Specificity | Accuracy | MCC | Brier | Slope |")
    print("|---|---|" + "---:|" * len(MEASURES))
    with ProcessPoolExecutor(args.processes) as pool:
        for setting in SETTINGS:
            hits: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
            for found in pool.map(partial(covers, setting, args.replicates), range(args.data_sets), chunksize=25):
                for (basis, measure), hit in found.items():
                    hits[basis][measure].append(hit)
            for position, basis in enumerate(sorted(hits) if len(hits) > 2 else ["**leading**"]):
                cells = [f"{100 * np.mean(hits[basis][name]):.1f}" if hits[basis][name] else "" for name in MEASURES]
                print(f"| {'' if position else setting.label} | {basis} | {' | '.join(cells)} |", flush=True)
        fooled = np.mean(list(pool.map(noise_beats_chance, range(args.data_sets), chunksize=25)))
        print(f"\nOn noise, {100 * (1 - fooled):.1f}% of summaries find no evidence that the model beats chance.")


if __name__ == "__main__":
    main()
