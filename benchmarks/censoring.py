"""Do intervals cover under censoring, and what does a replicate cost? For docs/evidence.md and docs/speed.md.

python benchmarks/censoring.py [--data-sets 1000]
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
from contextlib import suppress
from itertools import product
from time import process_time

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from fitreport.bases import Basis
from fitreport.data.cohort import Rows
from fitreport.errors import InputError
from fitreport.evaluation.at_threshold import point_estimates
from fitreport.evaluation.bootstrap import replicates_of
from fitreport.evaluation.calibration import calibration_of
from fitreport.evaluation.operating_points import find_operating_points
from fitreport.evaluation.overall import overall_estimates
from fitreport.evaluation.sample import Sample
from fitreport.outcomes.censored.observed import with_censoring
from fitreport.outcomes.observed import Times
from fitreport.resampling.bootstrap import Bootstrap
from fitreport.settings import DecisionRule, Resampling
from fitreport.stats.cases import Cases
from fitreport.stats.choices import Rule
from fitreport.stats.scores import Scores

MEASURES, ROWS = ("auc", "brier", "observed_expected", "sensitivity"), 600
DECISION, PLAN = DecisionRule(rules={"m": Rule("fixed", 0.3)}), Resampling(400)


def draw(rows: int, competing: float, rate: float, seed: int, depends: str = "nothing") -> Sample:
    """Exponential times to the event, to a competing one and to censoring, with a horizon of 1."""
    random = np.random.default_rng([rows, seed])
    x, (event, other, lost) = random.normal(size=rows), random.exponential(size=(3, rows))
    arm = random.random(rows) < expit(x)
    if depends == "the score":
        lost = lost / np.exp(0.6 * x)
    elif depends == "an arm":
        lost = np.where(arm, rate * random.uniform(0.3, 1.2, rows), 3 * lost)
    with np.errstate(divide="ignore"):
        ends = np.stack([event / np.exp(0.8 * x - 1), other / (competing * np.exp(0.3 * x)), lost / rate])
    time, first = ends.min(axis=0), ends.argmin(axis=0)
    cases = Cases.of((first == 0) & (time <= 1))
    times = Times(time, (first == 1) & (time <= 1), 1)
    cases, _ = with_censoring(cases, times, np.zeros(rows, bool), {"x": x, "arm": arm * 1.0})
    return Sample("m", Basis.EXTERNAL, Scores(expit(x - 0.9)), cases)


def resampled(sample: Sample, replicates: int):
    plan, operating = Bootstrap(replicates, 1), find_operating_points(sample, DECISION)
    rows = Rows(sample.cases, np.zeros(len(sample.cases), bool))
    return operating, replicates_of([sample], None, operating, rows, DECISION, plan, plan.batches(len(sample.cases)))


def figures(sample: Sample, replicates: int) -> np.ndarray:
    operating, drawn = resampled(sample, replicates)
    counts = drawn.usable().fixed[0].statistics
    rows = [*overall_estimates(sample, counts, 0.95), *calibration_of(sample, PLAN).estimates]
    rows += point_estimates(sample, operating.points[0], counts.at(slice(1)), DECISION, PLAN)
    return np.array([next((r.estimate, r.lower, r.upper) for r in rows if r.measure == name) for name in MEASURES])


def rate_for(share: float, competing: float) -> float:
    return brentq(lambda rate: 1 - draw(20_000, competing, rate, 0).cases.is_known.mean() - share, 0.05, 2, xtol=0.002)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-sets", type=int, default=1000)
    count = parser.parse_args().data_sets
    print(f"| Censored | Competing events | Depends on | Refused | {' | '.join(MEASURES)} |\n" + "|---" * 8 + "|")
    independent = product((0.2, 0.5), (0, 0.3), ["nothing"])
    for share, competing, depends in (*independent, (0.3, 0.3, "the score"), (0.3, 0, "an arm")):
        rate, truth = rate_for(share, competing), figures(draw(1_000_000, competing, 0, 0), 1)[:, 0]
        intervals, censored = [], []
        for seed in range(count):
            with suppress(InputError):
                sample = draw(ROWS, competing, rate, seed, depends)
                intervals.append(figures(sample, PLAN.replicates))
                censored.append(1 - sample.cases.is_known.mean())
        found = np.array(intervals)
        covered = ((found[..., 1] <= truth) & (truth <= found[..., 2])).mean(axis=0)
        setting = f"{np.mean(censored):.0%} | {'yes' if competing else 'no'} | {depends} | {count - len(found)}"
        print(f"| {setting} | {' | '.join(f'{each:.1%}' for each in covered)} |", flush=True)
    for rate, depends in ((0, "nothing"), (rate_for(0.5, 0.3), "nothing"), (rate_for(0.3, 0.3), "the score")):
        sample, seconds = draw(100_000, 0.3, rate, 0, depends), []
        for _ in range(3):
            start = process_time()
            resampled(sample, 400)
            seconds.append(process_time() - start)
        setting = f"100,000 rows, {1 - sample.cases.is_known.mean():.0%} censored, depending on {depends}"
        print(f"{setting}: {1000 * min(seconds) / 400:.2f} ms of CPU a replicate")


if __name__ == "__main__":
    main()
