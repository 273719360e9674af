"""Which curve gives the best expected figures on simulated batches? Prints a table that docs/evidence.md holds.

python benchmarks/curve_choice.py [--runs 30]
"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import expit
from sklearn.isotonic import IsotonicRegression

from fitreport.stats import expected, risk_curve
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases
from fitreport.stats.splines import spline_columns

Curve = Callable[[Floats], Floats]
TRUTHS: dict[str, Curve] = {
    "calibrated": lambda x: x,
    "too extreme": lambda x: 0.7 * x - 0.4,
    "flat at the top": lambda x: x - 0.7 * np.logaddexp(0, 2 * x) / 2,
    "flat at both ends": lambda x: 2.2 * np.tanh((x + 1) / 1.8) - 1,
    "a wave": lambda x: x + 0.4 * np.sin(1.5 * x),
}
"""The true log-odds, as functions of the model's."""
BASELINE_ROWS, BATCH_ROWS = (150, 400, 1500, 6000, 30000), 3000


def spline(x: Floats, y: Floats, knots: int) -> Curve:
    found = risk_curve.fit(x, Cases.of(y > 0), knots)
    assert found
    return lambda new: expit(spline_columns(new, found[0]) @ found[1])


METHODS: dict[str, Callable[[Floats, Floats], Curve]] = {
    "Raw scores": lambda x, y: expit,
    "Isotonic": lambda x, y: IsotonicRegression(out_of_bounds="clip").fit(x, y).predict,
    "Line": partial(spline, knots=0),
    **{f"{count} knots": partial(spline, knots=count) for count in (3, 5)},
}


def figures(x: Floats, chance: Floats) -> Floats:
    found = expected.measures(x, chance, np.ones(len(x)), None, x > 0)
    return np.array([found["auc"].value, found["accuracy"].value])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=30)
    runs, random = parser.parse_args().runs, np.random.default_rng(1)
    print("| Baseline's rows | " + " | ".join(METHODS) + " |\n|" + "---|" * (len(METHODS) + 1))
    for rows in BASELINE_ROWS:
        errors = []
        for truth in [*TRUTHS.values()] * runs:
            x = random.normal(-1, 1.5, rows)
            y = (random.random(rows) < expit(truth(x))).astype(float)
            new = random.normal(-1 + random.normal(0, 0.5), 1.5 * np.exp(random.normal(0, 0.2)), BATCH_ROWS)
            true = figures(new, expit(truth(new)))
            errors.append([abs(figures(new, method(x, y)(new)) - true) for method in METHODS.values()])
        cells = (f"{auc:.4f}, {accuracy:.4f}" for auc, accuracy in np.mean(errors, axis=0))
        print(f"| {rows:,} | " + " | ".join(cells) + " |")


if __name__ == "__main__":
    main()
