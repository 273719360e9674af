"""How often are clusters found in independent rows, and in rows that have them? Prints a table of docs/evidence.md.

python benchmarks/alarms_clusters.py [--runs 500]
"""

import argparse
import io
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from fitreport.config.schema import Config
from fitreport.data.ingest import ingest
from fitreport.data.request import request_of
from fitreport.errors import InputError


def independent(random, rows=None):
    """Rounded numbers and categories, with curves, products and steps of any strength, and rare or common events."""
    rows, digits = rows or random.choice([150, 600, 3000]), random.choice([0, 1, 1, 2])
    numbers = pd.DataFrame(
        {f"x{k}": (2 * random.normal(size=rows)).round(digits) for k in range(random.integers(1, 4))}
    )
    levels = {f"g{k}": random.integers(random.integers(2, 6), size=rows) for k in range(random.integers(0, 7))}
    x, sign = numbers.x0 / 2, np.where(levels.get("g0", 0) == 1, -1, 1)
    shape = [x, x**2 - 1, x * sign, np.sign(x)][random.integers(4)] + sum(0.3 * (each == 0) for each in levels.values())
    risk = expit(random.choice([-3, -1, 0]) + random.choice([0, 1, 2]) * shape)
    return numbers.assign(**{name: "v" + pd.Series(each).astype(str) for name, each in levels.items()}).assign(
        y=(random.random(rows) < risk).astype(int)
    )


def with_identifier(random):
    frame = independent(random)
    return frame.assign(customer_id=random.integers(len(frame) // random.choice([1, 3, 8]), size=len(frame)))


def counts(random, spread=0.0):
    rows, trials = random.choice([20, 60, 300]), random.choice([5, 20, 200])
    x = random.uniform(-2, 2, rows)
    eta = [x, 1 - x**2 / 2, np.log(np.expm1(np.exp(x / 2)))][random.integers(3)] + random.choice([-2, 0])
    events = random.binomial(trials, expit(eta + spread * random.normal(size=rows)))
    return pd.DataFrame({"x0": x, "n": trials, "y": events})


def copied(random):
    frame = independent(random, 600).assign(z=random.normal(size=600))
    return pd.concat([frame, [frame, frame[frame.y == 1], frame[:200]][random.integers(3)]])


def visits(random):
    frame = independent(random, 150).assign(patient_id=range(150)).loc[np.repeat(range(150), random.choice([2, 5]))]
    return frame.assign(x0=frame.x0 + random.normal(size=len(frame)))


WORLDS = {
    "Independent rows, with ties": independent,
    "Independent rows, with an identifier that repeats at random": with_identifier,
    "Binomial counts, some with a missed curve or link": counts,
    "Copies of all rows, of the events, or of a third": copied,
    "Two or five visits a patient": visits,
    "Counts with a normal effect of SD 1 for each row": lambda random: counts(random, 1.0),
}


def has_clusters(frame):
    """None where the data cannot be used at all, as with a single class."""
    formula = "y ~ " + " + ".join(name for name in frame if name[0] in "xgz")
    data = {"path": "frame.parquet", "trials": "n" if "n" in frame else None}
    frame.to_parquet(content := io.BytesIO(), index=False)
    try:
        request = request_of(Config(data=data, models={"m": {"formula": formula}}), Path())
        return ingest(request, content.getvalue()).summary.clusters > 0
    except InputError:
        return None


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--runs", type=int, default=500)
    runs = parser.parse_args().runs
    print("| Data | Sets | Clusters found |\n|---|---|---|")
    for number, (name, world) in enumerate(WORLDS.items()):
        found = [has_clusters(world(np.random.default_rng([number, run, 1]))) for run in range(runs)]
        found = [each for each in found if each is not None]
        print(f"| {name} | {len(found):,} | {np.mean(found):.1%} |", flush=True)
