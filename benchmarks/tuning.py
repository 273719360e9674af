"""Does approximate leave-one-out pick a penalty as ten-fold cross-validation does? Prints a table for docs/evidence.md.

python benchmarks/tuning.py
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from itertools import product

import numpy as np
from worlds import World

from fitreport.resampling.folds import fold_of
from fitreport.stats import penalised
from fitreport.stats.cases import Cases
from fitreport.stats.newton import Likelihood

DATA_SETS = 40


def picks(world: World, rows: int, alpha: float, seed: int) -> list[float]:
    """For each way, λ and the Brier score on new rows."""
    x, y, _ = world.sample(rows, random := np.random.default_rng(seed))
    columns = np.c_[np.ones(rows), (x - x.mean(axis=0)) / x.std(axis=0)]
    net, found = penalised.ElasticNet(Likelihood(columns, y), np.ones(rows), alpha), []
    grid, fold = net.grid(), fold_of(Cases.of(y), 10, random)
    for deviances in (net.left_out_deviances(grid, net.weight), net.cross_validated_deviances(grid, fold)):
        beta = net.solve(strength := grid[penalised.least(deviances)], net.start(), penalised.EXACTLY)[0]
        slopes = beta[1:] / x.std(axis=0) + 1e-9
        found += [strength, world.truth(beta[0] - slopes @ x.mean(axis=0), slopes, 0)["brier"]]
    return found


if __name__ == "__main__":
    print("| Setting | Median ratio of the two λ | Brier, approximate | Brier, ten-fold |\n|---|---:|---:|---:|")
    for (rows, predictors), (name, alpha) in product(((150, 30), (600, 12)), (("Lasso", 1.0), ("Ridge", 0.0))):
        ours, our_loss, theirs, their_loss = np.transpose(
            [picks(World(0.3, predictors), rows, alpha, k) for k in range(DATA_SETS)]
        )
        figures = f"{np.median(ours / theirs):.2f} | {our_loss.mean():.4f} | {their_loss.mean():.4f}"
        print(f"| {name}, {rows} x {predictors} | {figures} |")
