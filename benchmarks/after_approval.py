"""Does a PSI check fail unchanged batches, and do the intervals of PSIs and gaps cover? For docs/evidence.md.

python benchmarks/after_approval.py [--data-sets 1000]
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
from dataclasses import replace

import numpy as np
from scipy.special import expit, ndtr

from fitreport.bases import Basis
from fitreport.data.cohort import Grouping, Rows
from fitreport.evaluation.at_threshold import point_estimates
from fitreport.evaluation.bootstrap import replicates_of
from fitreport.evaluation.calibration import calibration_of
from fitreport.evaluation.groups import group_gaps
from fitreport.evaluation.operating_points import find_operating_points
from fitreport.evaluation.overall import overall_estimates
from fitreport.evaluation.sample import Sample
from fitreport.monitoring.bins import Values, describe
from fitreport.monitoring.drift import shift
from fitreport.resampling.bootstrap import Bootstrap
from fitreport.settings import DISPARITY_MEASURES, DecisionRule, Resampling
from fitreport.stats.cases import Cases
from fitreport.stats.choices import Rule
from fitreport.stats.scores import Scores

SHIFTS = ((5000, 200, 0), (300, 200, 0), (2000, 2000, 0), (5000, 200, 0.5), (2000, 2000, 0.3), (2000, 500, 1.5))
"""Rows of the baseline and of the batch, and the shift in standard deviations."""
GROUPS = ((300, 300, 0, 0), (150, 1500, 0.6, 0), (1000, 1000, -0.8, 0), (600, 600, 0.4, 60))
"""Rows of the group and of the reference, the shift in the group's scores, and the clusters that they share."""
DECISION, PLAN = DecisionRule(rules={"m": Rule("fixed", 0.3)}), Resampling(200)


def psi_line(before: int, now: int, by: float, count: int) -> str:
    found = []
    for seed in range(count):
        random = np.random.default_rng([before, now, seed])
        first, second = (Values(random.normal(mean, size=n), np.ones(n), n) for n, mean in ((before, 0), (now, by)))
        stored = describe(first)
        a, b = (np.diff(ndtr(np.r_[-np.inf, stored.edges, np.inf] - mean)) for mean in (0, by))
        row = shift("score", "m", stored, second, 0.95)
        found.append(
            (row.lower > 0, row.lower > 0.1, row.upper <= 0.1, row.lower <= (b - a) @ np.log(b / a) <= row.upper)
        )
    return f"| {before:,} | {now:,} | {by} | " + " | ".join(f"{each:.1%}" for each in np.mean(found, axis=0)) + " |"


def gaps(
    sizes: tuple[int, int], by: float, clusters: int, random: np.random.Generator, is_truth: bool = False
) -> np.ndarray:
    """By measure: the difference and its bounds, then the ratio and its bounds."""
    codes = np.repeat([0, 1], sizes)
    cluster = np.arange(len(codes)) % (len(codes) if is_truth else clusters or 1)
    effect, clusters = random.normal(size=(2, len(codes)))[:, cluster] * 0.5 * bool(clusters), clusters * (not is_truth)
    eta = random.normal(size=len(codes)) - 1 + by * (codes == 0) + effect[0]
    cases = Cases.of(random.random(len(codes)) < expit(eta - 0.4 * by * (codes == 0) + effect[1]))
    cases = replace(cases, cluster=cluster if clusters else None)
    rows = Rows(cases, np.zeros(len(codes), bool), (Grouping("g", ("a", "b"), codes, reference="b"),))
    whole = Sample("m", Basis.EXTERNAL, Scores(expit(eta)), cases)
    operating, plan, estimates = find_operating_points(whole, DECISION), Bootstrap(PLAN.replicates, 1), []
    drawn = (
        replicates_of([whole], None, operating, rows, DECISION, plan, plan.batches(len(codes))) if clusters else None
    )
    for name, members in whole.groups(rows).items():
        sample, counts = whole.within(name, members), drawn and drawn.fixed[0].groups[name]
        estimates += [*overall_estimates(sample, counts, 0.95), *calibration_of(sample, PLAN).estimates]
        estimates += point_estimates(sample, operating.points[0], counts, DECISION, PLAN)
    found = list(group_gaps([whole], rows, estimates, drawn, DECISION, 0.95))
    return np.array([[(g.difference, g.lower, g.upper), (g.ratio, g.ratio_lower, g.ratio_upper)] for g in found])


def gap_line(group: int, reference: int, by: float, clusters: int, count: int) -> str:
    truth = gaps((600_000, 600_000), by, clusters, np.random.default_rng(0), is_truth=True)
    found = np.array([gaps((group, reference), by, clusters, np.random.default_rng([group, k])) for k in range(count)])
    covered = 100 * ((found[..., 1] <= truth[..., 0]) & (truth[..., 0] <= found[..., 2])).mean(axis=0)
    cells = " | ".join(f"{difference:.1f} / {ratio:.1f}" for difference, ratio in covered)
    return f"| {group:,} and {reference:,}{f' in {clusters} clusters' * bool(clusters)} | {cells} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-sets", type=int, default=1000)
    count = parser.parse_args().data_sets
    print("| Baseline | Batch | Shift | Fails a limit of 0 | Fails 0.1 | Passes 0.1 | Covers |\n" + "|---:" * 7 + "|")
    for setting in SHIFTS:
        print(psi_line(*setting, count), flush=True)
    print(f"\n| Rows | {' | '.join(DISPARITY_MEASURES)} |\n" + "|---" * 7 + "|")
    for setting in GROUPS:
        print(gap_line(*setting, count), flush=True)


if __name__ == "__main__":
    main()
