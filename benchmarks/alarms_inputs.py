"""How often do the standard checks on scores and inputs fail? Prints the tables that docs/evidence.md holds.

python benchmarks/alarms_inputs.py [--schedules 120]

Each column is tested by itself, so one column's schedules serve for any number of inputs. A model's rate of false
alarms is at most the sum of its columns' rates, however they depend on each other.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fitreport.monitoring.bins import Values, describe
from fitreport.monitoring.shares import shares_of
from fitreport.monitoring.standard.inputs import Series, alarm_level
from fitreport.monitoring.standard.protocol import HORIZON
from fitreport.monitoring.tallies import watch_of
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import effective_size
from fitreport.stored.summary import Tally

RANDOM = np.random.default_rng(2)
Change = Callable[[Floats], Floats]
ZIPF = 1 / np.arange(1, 301) ** 1.3
COLUMNS: dict[str, tuple[Change, int]] = {
    "normal": (lambda u: u, 0),
    "long tail": (lambda u: np.exp(2 * u), 0),
    "30% gaps": (lambda u: np.where(u > 0.524, np.nan, RANDOM.normal(size=len(u))), 0),
    "1% gaps": (lambda u: np.where(u > 2.326, np.nan, np.round(u)), 0),
    "2% flag": (lambda u: (u > 2.054) * 1.0, 0),
    "0.2% flag": (lambda u: (u > 2.878) * 1.0, 0),
    "8 levels": (lambda u: np.clip(np.round(u + 3), 0, 7), 8),
    "300 levels": (lambda u: RANDOM.choice(300, len(u), p=ZIPF / ZIPF.sum()) * 1.0, 300),
}
"""How each is made from normal draws, and how many levels it has."""
SETTINGS = (
    (100, 500, ""),
    (100, 3000, ""),
    (300, 3000, ""),
    (5000, 500, ""),
    (5000, 5000, ""),
    (300, 3000, "sampling weights"),
    (1000, 3000, "20 clusters"),
)
FAULTS: dict[str, tuple[str, Change]] = {
    "Moved by 0.7 standard deviations": ("normal", lambda x: x + 0.7),
    "Stuck at one value": ("normal", lambda x: 0 * x),
    "Gaps in two fifths": ("normal", lambda x: np.where(RANDOM.random(len(x)) < 0.4, np.nan, x)),
    "A tenth out of range": ("normal", lambda x: np.where(RANDOM.random(len(x)) < 0.1, -999, x)),
    "A new level in a tenth": ("8 levels", lambda x: np.where(RANDOM.random(len(x)) < 0.1, 8, x)),
    "A 2% flag never set": ("2% flag", lambda x: 0 * x),
}


def drawn(kind: str, rows: int, design: str) -> Values:
    (make, levels), latent = COLUMNS[kind], RANDOM.normal(size=rows)
    column = Values(latent, np.ones(rows), rows, tuple(map(str, range(levels + 1))) if levels else None)
    if design == "sampling weights":
        weight = RANDOM.lognormal(0.5 * latent)
        column = replace(column, weight=weight / weight.mean(), effective_cases=effective_size(weight), is_sampled=True)
    elif design:
        cluster = np.arange(rows) % 20
        latent = 0.3**0.5 * RANDOM.normal(size=20)[cluster] + 0.7**0.5 * latent
        column = replace(column, effective_cases=20, cluster=cluster)
    return replace(column, values=make(latent))


def schedule(kind: str, rows: int, before: int, design: str, batches: int, fault: Change = lambda x: x) -> list[float]:
    """For each batch, the least p-value among the figures that are past their limits."""
    stored, earlier, least = describe(drawn(kind, before, design)), list[Tally](), []
    for _ in range(batches):
        column = drawn(kind, rows, design)
        column = replace(column, values=fault(column.values))
        watch = watch_of("predictor", kind, stored, column, column.effective_cases, str)
        series = Series(watch, tuple(earlier), 0.25, 0.95)
        past = [each.what for each in shares_of(watch.baseline, watch.tally, 0.95) if each.matters]
        figures = [each for what in past for each in series.figures(what)]
        if (own := series.figure("psi", watch.tally)) and own.matters:
            figures += series.figures("psi")
        least.append(min((each.p_value for each in figures), default=1))
        earlier.append(watch.tally)
    return least


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--schedules", type=int, default=120, help="for each kind of column and each setting")
    times = parser.parse_args().schedules
    print("| Batch | Baseline | Design | Columns | Alarms at the level for 3 inputs | For 50 |")
    print("|---:|---:|---|---:|---:|---:|")
    for rows, before, design in SETTINGS:
        least = [min(schedule(kind, rows, before, design, HORIZON)) for kind in COLUMNS for _ in range(times)]
        few, many = (sum(each <= alarm_level(inputs + 1) for each in least) for inputs in (3, 50))
        print(f"| {rows:,} | {before:,} | {design} | {len(least):,} | {few} | {many} |", flush=True)
    print("\n| Fault in one of 20 inputs | 100 rows: at once | Within 6 | 300 rows: at once | Within 6 |")
    print("|---|---:|---:|---:|---:|")
    for name, (kind, fault) in FAULTS.items():
        cells = []
        for rows in (100, 300):
            caught = np.array([schedule(kind, rows, 3000, "", 6, fault) for _ in range(times)]) <= alarm_level(21)
            cells += [f"{caught[:, 0].mean():.0%}", f"{caught.any(1).mean():.0%}"]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
