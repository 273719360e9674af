"""How often is the verdict on calibration wrong for a cross-validated fit to categories? For docs/evidence.md.

python benchmarks/tied_calibration.py [--data-sets 150]

The true gap is the mean distance between the fit's probability at each dose and the true one. A fault is a gap of one
to two margins, and a sound fit has one under a quarter of a margin.
"""

import argparse
import warnings
from collections import Counter

import numpy as np
import pandas as pd
from scipy.special import expit

import fitreport

MARGIN = 0.2
PLAN = {"cross_validation": {"folds": 10, "repeats": 1}, "bootstrap": {"replicates": 0}, "lack_of_fit": False}


def judged(seed: int, is_bent: bool) -> tuple[float, str]:
    """The true gap in margins, and the verdict. A straight line is fitted to doses, or a term to each of them."""
    random = np.random.default_rng([seed, is_bent])
    doses, rows = random.integers(3, 9), round(10 ** random.uniform(2.7, 4))
    x = np.linspace(-1, 1, doses)
    bend = is_bent * random.choice([-1, 1]) * random.uniform(0.5, 1.4) * (x**2 - (x**2).mean())
    risk = expit(random.uniform(-2, 0) + random.uniform(0.7, 1.6) * x + bend)
    dose = random.integers(doses, size=rows)
    frame = pd.DataFrame({"dose": dose, "y": 1 * (random.random(rows) < risk[dose])})
    is_linear = is_bent or seed % 2
    models = {"m": {"formula": "dose" if is_linear else "factor(dose)"}}
    found = fitreport.tables({"data": {"outcome": "y", "cluster": False}, "models": models, **PLAN}, frame)
    first, *rest = found["coefficients"].estimate
    fitted = expit(first + (rest[0] * np.arange(doses) if is_linear else np.array([0, *rest])))
    gap = np.abs(fitted - risk).mean() / (MARGIN * min(risk.mean(), 1 - risk.mean()))
    return float(gap), found["verdicts"].set_index("question").verdict["calibration"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-sets", type=int, default=150)
    seeds = range(parser.parse_args().data_sets)
    warnings.simplefilter("ignore")
    print("| Fit | Data sets | Pass | Inconclusive | Fail |\n|---|--:|--:|--:|--:|")
    for name, is_bent, low, high in (("Sound", False, 0, 0.25), ("With a fault", True, 1, 2)):
        runs = (judged(seed, is_bent) for seed in seeds)
        counts = Counter(verdict for gap, verdict in runs if low <= gap < high)
        print(f"| {name} | {counts.total()} | {counts['pass']} | {counts['inconclusive']} | {counts['fail']} |")


if __name__ == "__main__":
    main()
