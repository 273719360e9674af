"""How often drift is called severe, or new levels are warned of, with no drift and with planted drift.

python benchmarks/alarms_monitoring.py [TRIALS]
"""

import sys
from collections.abc import Callable

import numpy as np

from fitreport.config.schema.oversight import Margins
from fitreport.evaluation.since_baseline import Shift
from fitreport.monitoring.bins import Values, describe
from fitreport.monitoring.drift import FALSE_WARNINGS, graded, shift
from fitreport.stats import stability
from fitreport.stats.arrays import Floats

RANDOM = np.random.default_rng(11)
MARGIN = Margins().psi
SIZES = ((300, 100), (1000, 3000), (3000, 300), (20_000, 2000))
Draw = Callable[[int], Floats]


def category(shares: Floats) -> Draw:
    return lambda n: RANDOM.choice(len(shares), n, p=shares / shares.sum()).astype(float)


NUMBERS: dict[str, Draw] = {
    "normal": lambda n: RANDOM.normal(size=n),
    "heavy tails": lambda n: RANDOM.standard_t(1.5, n),
    "mostly zero": lambda n: RANDOM.lognormal(5, 2, n) * (RANDOM.random(n) < 0.15),
    "counts": lambda n: RANDOM.poisson(0.7, n).astype(float),
    "tenths": lambda n: RANDOM.integers(0, 4, n) / 10,
    "scores near 1": lambda n: 1 / (1 + np.exp(-RANDOM.normal(8, 12, n))),
}
CATEGORIES = {
    "8 levels": category(np.arange(1.0, 9)),
    "60 levels": category(np.r_[np.full(30, 3.0), np.ones(30)]),
    "250 even levels": category(np.ones(250)),
    "800 levels, by Zipf's law": category(1 / np.arange(1, 801)),
    "150 levels, lognormal shares": category(RANDOM.lognormal(0, 1.2, 150)),
    "90 levels, geometric shares": category(0.93 ** np.arange(90)),
}
LEVELS = tuple(map(str, range(800)))
PLANTED: dict[str, tuple[str, Callable[[Floats], Floats]]] = {
    "a tied top value times 100": ("tenths", lambda x: np.where(x == 0.3, 30, x)),
    "the top tenth times 50": ("normal", lambda x: np.where(x > 1.28, 50 * x, x)),
    "zeros become -9": ("mostly zero", lambda x: np.where(x == 0, -9, x)),
    "the rarest 30 of 60 levels replaced": ("60 levels", lambda x: np.where(x < 30, x, x + 30)),
}


def compared(name: str, sizes: tuple[int, int], change: Callable[[Floats], Floats]) -> Shift:
    draw, levels = (NUMBERS | CATEGORIES)[name], LEVELS if name in CATEGORIES else None
    before, now = (Values(x, np.ones(len(x)), len(x), levels) for x in (draw(sizes[0]), change(draw(sizes[1]))))
    found = shift("predictor", name, describe(before), now, 0.95)
    assert found
    return graded([found], MARGIN)[0]


def report(label: str, found: list[Shift]) -> None:
    severe = np.mean([each.is_severe for each in found])
    failed = np.mean([each.lower > MARGIN for each in found])
    new = np.mean([each.has_new_levels and (each.is_severe or each.p_value <= FALSE_WARNINGS) for each in found])
    print(f"{label:<38}{len(found):>7}{severe:>9.1%}{failed:>13.1%}{new:>12.1%}")


def main(trials: int) -> None:
    stability.DRAWS = 500
    print(f"{'':<38}{'batches':>7}{'severe':>9}{'check fails':>13}{'new levels':>12}")
    clean = []
    for name in NUMBERS | CATEGORIES:
        cast = (lambda x: x.astype("f4").astype(float)) if name in NUMBERS else np.asarray
        clean += (found := [compared(name, sizes, cast) for sizes in SIZES for _ in range(trials)])
        report(name, found)
    report("all with no drift", clean)
    for label, (name, change) in PLANTED.items():
        report(label, [compared(name, sizes, change) for sizes in SIZES for _ in range(trials // 4)])


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 80)
