"""How often is a verdict given where there is no fault, and where there is one? Prints a table for docs/evidence.md.

python benchmarks/verdicts.py [--data-sets 1000] [--processes 2]
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
from interval_coverage import fit
from scipy.special import expit
from subject import Subject
from worlds import World

from fitreport.data.cohort import Grouping, Rows
from fitreport.evaluation.cautions import holdout_gap
from fitreport.evaluation.comparison import compare
from fitreport.evaluation.groups import compare_groups, describe_groups, group_estimates
from fitreport.evaluation.overall import overall_estimates
from fitreport.evaluation.paired import paired_model
from fitreport.models.scoring import Scored
from fitreport.settings import DecisionRule, Resampling
from fitreport.stats.cases import Cases
from fitreport.stats.scores import Scores

REPLICATES = 300


def draw(world: World, size: int, seed: int) -> tuple[np.ndarray, Rows]:
    x, y, cluster = world.sample(size, np.random.default_rng([size, seed]))
    return x, Rows(replace(Cases.of(y), cluster=cluster), np.zeros(size, bool))


def analysed(name: str, x: np.ndarray, rows: Rows, seed: int, replicates: int = REPLICATES) -> Subject:
    """A fit to the columns of a matrix, or the probabilities of a vector of log-odds."""
    if x.ndim == 1:
        return Subject(Scored(name, Scores(expit(x))), None, rows, DecisionRule(), Resampling(replicates, seed))
    matrix, fitted = fit(x, rows.cases)
    model = Scored(name, Scores(fitted.predictor(matrix.values), "logit"), True, fitted.summary.events_per_parameter)
    return Subject(model, fitted.design, rows, DecisionRule(), Resampling(replicates, seed))


def winner(world: World, size: int, old, new, counted: tuple[str, ...], seed: int) -> bool:
    x, rows = draw(world, size, seed)
    models = [analysed(name, columns(x), rows, seed) for name, columns in (("new", new), ("old", old))]
    pair = [
        paired_model(m.samples, m.operating, m.replicates, m.design, m.model.events_per_parameter, m.decision)
        for m in models
    ]
    return compare(*pair, 0.95, seed).winner in counted


def beats_chance(world: World, size: int, seed: int) -> bool:
    x, rows = draw(world, size, seed)
    return fit(x, rows.cases)[1].summary.against_chance.p_value < 0.05


def groups_differ(world: World, size: int, count: int, shift: float, seed: int) -> bool:
    x, rows = draw(world, size, seed)
    codes = np.arange(size) // world.cluster_size % count
    rows = replace(rows, groupings=(Grouping("g", tuple(map(str, range(count))), codes),))
    subject = analysed("m", world.intercept + x @ world.slopes + shift * (codes == 0), rows, seed, 0)
    estimates = group_estimates(subject.samples, rows, subject.operating, None, subject.decision, subject.resampling)
    return any(test.verdict == "differs" for test in compare_groups(describe_groups(rows), estimates, 0.95))


def built_on_training_rows(world: World, size: int, seed: int) -> bool:
    x, rows = draw(world, size, seed)
    samples = analysed("m", x @ world.slopes, replace(rows, held_out=np.arange(size) < 0.3 * size), seed).samples
    return holdout_gap(tuple(row for sample in samples for row in overall_estimates(sample, None, 0.95))) == "lower"


def first(count: int, x: np.ndarray) -> np.ndarray:
    return x[:, :count]


def second(x: np.ndarray) -> np.ndarray:
    return x[:, 1:2]


def rounded_first(x: np.ndarray) -> np.ndarray:
    return x[:, 0].round(2)


def true_sum(x: np.ndarray) -> np.ndarray:
    return x[:, :3].sum(axis=1)


EITHER, NEW = ("old", "new"), ("new",)
one, two, three, every = (partial(first, count) for count in (1, 2, 3, None))
SETTINGS = {
    "A winner: a fit and a score that rank alike, 600 rows": partial(
        winner, World(0.3), 600, rounded_first, one, EITHER
    ),
    "A winner: fits to two equal predictors, 300 rows": partial(winner, World(0.3), 300, second, one, EITHER),
    "The fit wins: against the true ranking, 300 rows": partial(winner, World(0.3), 300, true_sum, three, NEW),
    "The larger wins: 17 noise terms added, 200 rows": partial(winner, World(0.3, 20), 200, three, every, NEW),
    "The larger wins: 5 noise terms added, 15 clusters of 30": partial(
        winner, World(0.3, 8, cluster_size=30), 450, three, every, NEW
    ),
    "*The larger wins: a real term added, 300 rows*": partial(winner, World(0.3), 300, two, three, NEW),
    "Beats chance: 6 noise predictors, 10 clusters of 80": partial(beats_chance, World(0.2, 6, 0, 80), 800),
    "Beats chance: 10 noise predictors, 25 clusters of 16": partial(beats_chance, World(0.4, 10, 0, 16), 400),
    "*Beats chance: 3 real predictors of 6, 10 clusters of 80*": partial(beats_chance, World(0.2, 6, 1.2, 80), 800),
    "Groups differ: 2 alike, 200 rows": partial(groups_differ, World(0.3), 200, 2, 0),
    "Groups differ: 10 alike, 800 rows": partial(groups_differ, World(0.2), 800, 10, 0),
    "Groups differ: 4 alike, of 5 clusters each": partial(groups_differ, World(0.3, cluster_size=40), 800, 4, 0),
    "*Groups differ: log-odds off by 0.8 in one of 3, 900 rows*": partial(groups_differ, World(0.3), 900, 3, 0.8),
    "Built on the training rows: it was not, 500 rows": partial(built_on_training_rows, World(0.2), 500),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-sets", type=int, default=1000)
    parser.add_argument("--processes", type=int, default=2)
    args = parser.parse_args()
    print("| Verdict and setting | Given |\n|---|---:|")
    with ProcessPoolExecutor(args.processes) as pool:
        for label, verdict in SETTINGS.items():
            given = np.mean(list(pool.map(verdict, range(args.data_sets), chunksize=25)))
            print(f"| {label} | {100 * given:.1f}% |", flush=True)


if __name__ == "__main__":
    main()
