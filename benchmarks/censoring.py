"""Do intervals cover under censoring, and what does a replicate cost? For docs/evidence.md and docs/speed.md.

python benchmarks/censoring.py [--data-sets 1000]
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
from itertools import product
from time import process_time

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from fitreport.data.cohort import Rows
from fitreport.data.follow_up import Times, with_censoring
from fitreport.evaluation.at_threshold import point_estimates
from fitreport.evaluation.bootstrap import resample
from fitreport.evaluation.calibration import calibration_of
from fitreport.evaluation.operating_points import find_operating_points
from fitreport.evaluation.overall import overall_estimates
from fitreport.evaluation.sample import Sample
from fitreport.resampling.bootstrap import Bootstrap
from fitreport.settings import DecisionRule, Resampling
from fitreport.stats.cases import Cases
from fitreport.stats.choices import Rule
from fitreport.stats.scores import Scores

MEASURES, ROWS = ("auc", "brier", "observed_expected", "sensitivity"), 600
DECISION, PLAN = DecisionRule(rules={"m": Rule("fixed", 0.3)}), Resampling(400)


def draw(rows: int, competing: float, rate: float, seed: int) -> Sample:
    """Exponential times to the event, to a competing one and to censoring, with a horizon of 1."""
    random = np.random.default_rng([rows, seed])
    x, (event, other, lost) = random.normal(size=rows), random.exponential(size=(3, rows))
    with np.errstate(divide="ignore"):
        ends = np.stack([event / np.exp(0.8 * x - 1), other / (competing * np.exp(0.3 * x)), lost / rate])
    time, first = ends.min(axis=0), ends.argmin(axis=0)
    cases = Cases.of((first == 0) & (time <= 1))
    cases = with_censoring(cases, Times(time, (first == 1) & (time <= 1), 1), np.zeros(rows, bool))
    return Sample("m", "external", Scores(expit(x - 0.9)), cases)


def resampled(sample: Sample, replicates: int):
    plan, operating = Bootstrap(replicates, 1), find_operating_points(sample, DECISION)
    rows = Rows(sample.cases, np.zeros(len(sample.cases), bool))
    return operating, resample([sample], None, operating, rows, DECISION, plan, plan.batches(len(sample.cases)))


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
    print(f"| Censored | Competing events | {' | '.join(MEASURES)} |\n" + "|---" * 6 + "|")
    for share, competing in product((0.2, 0.5), (0, 0.3)):
        rate, truth = rate_for(share, competing), figures(draw(1_000_000, competing, 0, 0), 1)[:, 0]
        found = np.array([figures(draw(ROWS, competing, rate, seed), PLAN.replicates) for seed in range(count)])
        covered = ((found[..., 1] <= truth) & (truth <= found[..., 2])).mean(axis=0)
        print(
            f"| {share:.0%} | {'yes' if competing else 'no'} | {' | '.join(f'{each:.1%}' for each in covered)} |",
            flush=True,
        )
    for share, rate in ((0, 0), (0.5, rate_for(0.5, 0.3))):
        sample, seconds = draw(100_000, 0.3, rate, 0), []
        for _ in range(3):
            start = process_time()
            resampled(sample, 400)
            seconds.append(process_time() - start)
        print(f"100,000 rows, {share:.0%} censored: {1000 * min(seconds) / 400:.2f} ms of CPU a replicate")


if __name__ == "__main__":
    main()
