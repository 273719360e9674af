"""How often is censoring found to depend on a column, where it does not and where it does? For docs/evidence.md.

python benchmarks/alarms_censoring.py [--data-sets 500]
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse

import numpy as np

from fitreport.outcomes.censored.dependence import FALSE_ALARMS
from fitreport.stats.censoring import exit_codes
from fitreport.stats.censoring_terms import Candidate, dependence

CLEAN = ("plain", "tied times", "few censored", "sampling weights", "clusters that share follow-up", "many levels")
FAULTS = ("hazard ratio 1.3 for each SD", "U-shaped", "one arm ends sooner", "hazards cross", "levels differ")


def is_alarm(setting: str, seed: int) -> bool:
    """The event depends on the columns throughout. A fault has 1,000 rows, and clean data 60 to 3,000."""
    random = np.random.default_rng([seed, *setting.encode()])
    rows = 1000 if setting in FAULTS else int(60 * 50 ** random.random())
    x, arm = random.normal(size=rows), random.random(rows) < (0.5 if setting in FAULTS else random.uniform(0.03, 0.5))
    level = random.zipf(1.3, rows) % 80 if setting == "many levels" else random.integers(20, size=rows)
    lost, weight, cluster = random.exponential(2, rows), np.ones(rows), None
    match setting:
        case "few censored":
            lost *= 15
        case "sampling weights":
            weight = random.lognormal(0.5 * x, 0.8)
        case "clusters that share follow-up":
            cluster = np.unique(random.integers(random.integers(5, 60), size=rows), return_inverse=True)[1]
            x, lost = x + random.normal(size=rows)[cluster], lost * random.lognormal(0, 0.7, rows)[cluster]
        case "hazard ratio 1.3 for each SD":
            lost /= 1.3**x
        case "U-shaped":
            lost /= np.exp(0.3 * (x**2 - 1))
        case "one arm ends sooner":
            lost = np.where(arm, np.minimum(lost, random.uniform(0.5, 1.5, rows)), lost)
        case "hazards cross":
            lost = np.where(arm, 1.35 * random.weibull(2.5, rows), lost)
        case "levels differ":
            lost *= random.lognormal(0, 0.5, 20)[level]
    event = random.exponential(np.exp(1 - 0.8 * x + 0.4 * arm))
    if setting == "tied times":
        event, lost = np.ceil(5 * event) / 5, np.ceil(5 * lost) / 5
    codes = exit_codes(np.minimum(event, lost).clip(max=1), (lost < event) & (lost < 1))
    candidates = [
        Candidate.of_number("x", np.where(random.random(rows) < 0.1, np.nan, np.exp(x))),
        Candidate.of_number("arm", arm * 1.0),
        Candidate.of_category("level", level),
    ]
    if setting == "plain":
        candidates = candidates[: random.integers(1, 4)]
    return bool(dependence(codes, weight / weight.mean(), cluster, candidates).min() < FALSE_ALARMS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-sets", type=int, default=500)
    count = parser.parse_args().data_sets
    print("| Censoring | Data sets | Found to depend |\n|---|---:|---:|")
    for setting, sets in (*((each, count) for each in CLEAN), *((each, count // 5) for each in FAULTS)):
        print(f"| {setting} | {sets} | {np.mean([is_alarm(setting, seed) for seed in range(sets)]):.1%} |", flush=True)


if __name__ == "__main__":
    main()
