"""How often do the leading 95% intervals of several classes cover the truth? Prints the table of docs/evidence.md.

python benchmarks/class_coverage.py [--data-sets 1000] [--replicates 100] [--processes 2] [--seed 0] [--trial]

The methods were chosen on the settings of `--trial`, and are reported on the others.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import permutations
from zlib import crc32

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri, softmax
from scipy.stats import qmc

from fitreport.config.schema.classes import cut_name
from fitreport.data.cohort import Rows
from fitreport.errors import without_numerical_warnings
from fitreport.evaluation.classes.bootstrap import class_replicates
from fitreport.evaluation.classes.cross_validation import cross_validate_classes
from fitreport.evaluation.classes.model import measure_model
from fitreport.evaluation.classes.records import CUT_POINT
from fitreport.evaluation.classes.sample import ClassSample
from fitreport.evaluation.findings import indexed
from fitreport.evaluation.samples import samples_of
from fitreport.models.classes.design import ClassDesign
from fitreport.models.classes.refits import Batched
from fitreport.models.scoring import Scored
from fitreport.models.summary import Description, ModelSummary
from fitreport.outcomes.classes.cases import ClassCases
from fitreport.resampling.bootstrap import Bootstrap
from fitreport.resampling.folds import folds_of
from fitreport.settings import FoldSettings
from fitreport.stats import class_fit
from fitreport.stats.basis import OrthogonalBasis
from fitreport.stats.class_likelihood import ClassLikelihood
from fitreport.stats.class_links import CLASS_LINKS
from fitreport.stats.class_scores import ClassScores

COLUMNS = {
    "AUC": "auc", "Brier": "brier", "Log loss": "log_loss", "Accuracy": "accuracy", "Balanced": "balanced_accuracy",
    "F1": "f1", "Kappa": "kappa", "Cost": "expected_cost", "Saving": "saving", "Rarest AUC": "auc",
    "Rarest sensitivity": "sensitivity", "Cut's sensitivity": "sensitivity",
}  # fmt: skip
POPULATION = 1 << 13


@dataclass(frozen=True)
class Setting:
    label: str
    rows: int
    shares: tuple[float, ...]
    """The last class is the rarest."""
    predictors: int = 3
    signal: float = 1.0
    is_fitted: bool = True
    ordered: bool = False
    cluster_size: int = 1
    is_weighted: bool = False
    by_folds: bool = False

    @property
    def classes(self) -> int:
        return len(self.shares)

    @cached_property
    def costs(self) -> np.ndarray:
        """Missing a class costs the more, the rarer it is."""
        return (1 - np.eye(self.classes)) * np.round((max(self.shares) / np.array(self.shares)) ** 0.7, 1)[:, None]

    @cached_property
    def slopes(self) -> np.ndarray:
        slopes = np.random.default_rng(crc32(self.label.encode())).normal(size=(self.predictors, self.classes))
        slopes -= 0 if self.ordered else slopes.mean(axis=1, keepdims=True)
        return self.signal * slopes / np.linalg.norm(slopes, axis=0)

    @cached_property
    def population(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Evenly spread predictors and cluster effects, and the intercepts that give the classes their shares."""
        points = ndtri(qmc.Sobol(self.predictors + self.classes, seed=0).random(POPULATION))
        x, effects, intercepts = points[:, : self.predictors], points[:, self.predictors :], np.zeros(self.classes)
        for _ in range(200):
            intercepts += np.log(self.shares / self.risks(x, effects, intercepts).mean(axis=0)) / 2
        return x, effects, intercepts

    def risks(self, x: np.ndarray, effects: np.ndarray, intercepts: np.ndarray) -> np.ndarray:
        eta = x @ self.slopes + (0.5 * effects if self.cluster_size > 1 else 0)
        if not self.ordered:
            return softmax(eta + intercepts, axis=1)
        below = softmax(intercepts).cumsum()[:-1]
        return np.diff(expit(np.log(below / (1 - below)) - eta[:, :1]), axis=1, prepend=0, append=1)

    def draw(self, seed: int) -> tuple[np.ndarray, ClassCases]:
        """Clusters share a third of the predictors' variance. Weighted rows were sampled by class and by predictor."""
        random = np.random.default_rng([crc32(self.label.encode()), seed])
        cluster = np.arange(self.rows * (8 if self.is_weighted else 1)) // self.cluster_size
        x, shared = random.normal(size=(2, len(cluster), self.predictors))
        x = (2 / 3) ** 0.5 * x + (1 / 3) ** 0.5 * shared[cluster]
        risks = self.risks(x, random.normal(size=(len(x), self.classes))[cluster], self.population[2])
        label = (random.random((len(x), 1)) > risks.cumsum(axis=1)[:, :-1]).sum(axis=1)
        cases = ClassCases.labelled(label, self.classes)
        if not self.is_weighted:
            return x, replace(cases, cluster=cluster if self.cluster_size > 1 else None)
        chance = (1 + (x[:, 0] > 0)) / np.sqrt(self.shares)[label]
        kept = random.random(len(x)) < chance * self.rows / chance.sum()
        weight = 1 / chance[kept]
        return x[kept], replace(cases.take(kept), weight=weight / weight.mean(), weighting="sampling")


TRIAL = (
    Setting("Given, 200 rows", 200, (0.4, 0.35, 0.25), is_fitted=False),
    Setting("Given, 400 rows, rarest 3%", 400, (0.6, 0.37, 0.03), signal=1.3, is_fitted=False),
    Setting("Given, 40 clusters of 8", 320, (0.5, 0.4, 0.1), is_fitted=False, cluster_size=8),
    Setting("Fit of 2, 250 rows", 250, (0.4, 0.35, 0.25), 2),
    Setting("Fit of 2, 400 rows, rarest 3%", 400, (0.6, 0.37, 0.03), 2, signal=1.3),
    Setting("Fit of 3, 500 rows, rarest 5%", 500, (0.5, 0.45, 0.05), signal=0.8),
    Setting("Fit of 2, 40 clusters of 8", 320, (0.5, 0.35, 0.15), 2, cluster_size=8),
    Setting("Fit of 4, 60 clusters of 6", 360, (0.4, 0.35, 0.25), 4, cluster_size=6),
    Setting("Fit of 2 to grades, 300 rows", 300, (0.5, 0.35, 0.15), 2, signal=1.5, ordered=True),
)
REPORTED = (
    Setting("Given, 150 rows, 4 classes", 150, (0.3, 0.3, 0.2, 0.2), is_fitted=False),
    Setting("Given, 800 rows, 4 classes, rarest 2%", 800, (0.5, 0.3, 0.18, 0.02), is_fitted=False),
    Setting("Given, 50 clusters of 10, 3 classes", 500, (0.45, 0.35, 0.2), is_fitted=False, cluster_size=10),
    Setting("Given, 400 weighted rows, 3 grades", 400, (0.7, 0.22, 0.08), 3, 1.3, False, True, is_weighted=True),
    Setting("Fit of 3, 300 rows, 4 classes", 300, (0.3, 0.3, 0.2, 0.2)),
    Setting("Fit of 3, 600 rows, 3 classes, rarest 3%", 600, (0.55, 0.42, 0.03)),
    Setting("Fit of 3, 50 clusters of 8, 3 classes", 400, (0.45, 0.35, 0.2), cluster_size=8),
    Setting("Fit of 3, 350 weighted rows, 3 grades", 350, (0.6, 0.28, 0.12), 3, 1.3, ordered=True, is_weighted=True),
    Setting("Fit of 4 by folds, 300 rows, 3 classes", 300, (0.45, 0.35, 0.2), 4, by_folds=True),
)


def area(score: np.ndarray, events: np.ndarray, others: np.ndarray) -> float:
    """Each point of the population counts as an event, and as a non-event, by its true probabilities."""
    events, others = (each[np.argsort(score)] for each in (events, others))
    return events @ (others.cumsum() - others / 2) / events.sum() / others.sum()


def truth(setting: Setting, given: np.ndarray, threshold: float) -> dict[str, float]:
    """How the model does on new rows. It shares no code with the product."""
    true, classes = setting.risks(*setting.population), setting.classes
    table = true.T @ np.eye(classes)[(given @ setting.costs).argmin(axis=1)] / len(true)
    actual, predicted, hits, cost = (
        table.sum(axis=1),
        table.sum(axis=0),
        table.diagonal(),
        (table * setting.costs).sum(),
    )
    worse = true[:, 1:].sum(axis=1)
    return {
        "AUC": np.mean([area(given[:, i], true[:, i], true[:, j]) for i, j in permutations(range(classes), 2)]),
        "Brier": (given**2 - 2 * given * true + true).sum(axis=1).mean() / 2,
        "Log loss": -(true * np.log(given)).sum(axis=1).mean(),
        "Accuracy": hits.sum(),
        "Balanced": (hits / actual).mean(),
        "F1": (2 * hits / (actual + predicted)).mean(),
        "Kappa": 1 - (1 - hits.sum()) / (1 - actual @ predicted),
        "Cost": cost,
        "Saving": (actual @ setting.costs).min() - cost,
        "Rarest AUC": area(given[:, -1], true[:, -1], 1 - true[:, -1]),
        "Rarest sensitivity": hits[-1] / actual[-1],
        "Cut's sensitivity": worse @ (given[:, 1:].sum(axis=1) > threshold) / worse.sum(),
    }


def fit(setting: Setting, x: np.ndarray, cases: ClassCases) -> tuple[Scored, ClassDesign, np.ndarray]:
    """The fit on its rows, its design, and its probabilities for the population."""
    kind = "proportional_odds" if setting.ordered else "multinomial"
    matrices = [np.column_stack([np.ones(len(each)), each]) for each in (x, setting.population[0])]
    basis = OrthogonalBasis.of(matrices[0], cases.weight)
    likelihood = ClassLikelihood.of(basis.columns(matrices[0]), cases.label, cases.classes, CLASS_LINKS[kind])
    found = class_fit.fit(likelihood, cases)
    design = ClassDesign(likelihood.block.columns, kind, found.coefficients, found.covariance, False, basis)
    slopes = likelihood.block.spread(found.coefficients)
    own, new = (CLASS_LINKS[kind].probabilities(slopes @ basis.columns(each).T).T for each in matrices)
    limiting = cases.take(cases.label > 0).effective_cases if setting.ordered else cases.rarer
    return Scored("m", ClassScores(own), True, limiting / setting.predictors), design, new


@without_numerical_warnings()
def sides(setting: Setting, replicates: int, seed: int) -> dict[str, int]:
    """By column: 0 if the interval holds the truth, and else the side on which the truth lies. No interval gives 2."""
    x, cases = setting.draw(seed)
    rows, names = Rows(cases, np.zeros(len(x), bool)), tuple(map(str, range(setting.classes)))
    if setting.is_fitted:
        scored, design, new = fit(setting, x, cases)
        recipe = Batched(design, cases)
    else:
        own, new = (
            setting.risks(each, np.zeros(setting.classes), setting.population[2]) for each in (x, setting.population[0])
        )
        scored, recipe = Scored("m", ClassScores(own)), None
    sample_of = partial(ClassSample, names=names, ordered=setting.ordered, costs=setting.costs)
    samples = list(map(sample_of, samples_of(scored, rows)))
    if setting.by_folds:
        folds = cross_validate_classes(samples[0], recipe, folds_of(FoldSettings(seed=seed), rows), pd.DataFrame())
        # Only the folds' figures lead, and those need no refits.
        samples, recipe = list(map(sample_of, samples_of(scored, rows, folds))), None
    plan, about = Bootstrap(replicates, seed), Description(phrase="", label="", method="")
    summary = ModelSummary(name="m", description=about, source="", events_per_parameter=scored.events_per_parameter)
    model = measure_model(samples, summary, class_replicates(samples, recipe, plan, plan.batches(len(x)))[0], 0.95)
    true, found = truth(setting, new, model.cuts[0].threshold if model.cuts else np.nan), {}
    for column, measure in COLUMNS.items():
        name = {"Rarest": names[-1], "Cut's": cut_name(names[1])}.get(column.split()[0], "")
        point = CUT_POINT if "Cut" in column else "" if measure in ("auc", "brier", "log_loss") else "chosen"
        if point == CUT_POINT and not setting.ordered:
            continue
        [figures] = indexed([model], model.estimates, name)
        row = (
            figures.find(measure, point, model.leading_basis)
            if measure == "saving"
            else figures.leading(measure, point)
        )
        found[column] = 2 if np.isnan(row.lower) else int(true[column] > row.upper) - int(true[column] < row.lower)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-sets", type=int, default=1000)
    parser.add_argument("--replicates", type=int, default=100)
    parser.add_argument("--processes", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0, help="that of the first data set")
    parser.add_argument("--trial", action="store_true")
    parser.add_argument("--only", default="", help="the settings whose label holds this text")
    args = parser.parse_args()
    print(f"| Setting | {' | '.join(COLUMNS)} |\n|---|" + "---:|" * len(COLUMNS))
    with ProcessPoolExecutor(args.processes) as pool:
        for setting in (each for each in (TRIAL if args.trial else REPORTED) if args.only in each.label):
            assert setting.population  # Worked out once, and sent to each process with the setting.
            found = defaultdict(list)
            seeds = range(args.seed, args.seed + args.data_sets)
            for each in pool.map(partial(sides, setting, args.replicates), seeds, chunksize=50):
                for column, side in each.items():
                    found[column].append(side)
            cells = [f"{100 * np.mean(np.equal(found[name], 0)):.1f}" if found[name] else "" for name in COLUMNS]
            if args.trial:
                cells = [
                    f"{cell} ({found[name].count(-1)}/{found[name].count(1)})"
                    for cell, name in zip(cells, COLUMNS, strict=True)
                ]
            print(f"| {setting.label} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
