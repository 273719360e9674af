"""Error rates of the verdict over `decision_range`, and coverage of the partial AUC, E50, E90 and Emax.

python benchmarks/paper_figures.py [--data-sets 100] [--replicates 100] [--seed 0]
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
from collections import Counter
from dataclasses import dataclass, replace
from types import SimpleNamespace

import numpy as np
from interval_coverage import fit
from scipy.special import expit, logit
from subject import Subject
from worlds import DENSITY, GRID, NODE_WEIGHTS, NODES, World

from fitreport.data.cohort import Rows
from fitreport.evaluation.bases import leading_basis
from fitreport.evaluation.calibration import calibration_of, corrected_gaps
from fitreport.evaluation.decision_curve import decision_curves, leading_curve
from fitreport.evaluation.overall import overall_estimates
from fitreport.evaluation.questions.value_in_range import over_range
from fitreport.evaluation.validation import bootstrapped_estimates
from fitreport.models.scoring import Scored
from fitreport.settings import DecisionRule, Resampling
from fitreport.stats.cases import Cases
from fitreport.stats.choices import RocPart, Rule
from fitreport.stats.scores import Scores

PART = RocPart("specificity", 0.8)
COVERED = ("partial_auc", "e50", "e90", "emax")


@dataclass(frozen=True)
class Setting:
    label: str
    rows: int
    world: World
    ends: tuple[float, float]
    shift: float | None = 0.0
    """Added to the true log-odds, to give the score. None for a fit."""


# The ranges of the shifted scores end just past the threshold at which the true gain falls to 0.
SETTINGS = (
    Setting("True risks, 100 rows, 20%", 100, World(0.2), (0.03, 0.5)),
    Setting("True risks, 1,000 rows, 20%", 1000, World(0.2), (0.1, 0.35)),
    Setting("True risks, 60 clusters of 10", 600, World(0.3, cluster_size=10), (0.2, 0.4)),
    Setting("Too high, 300 rows, 20%", 300, World(0.2), (0.2, 0.332), 1.0),
    Setting("Too low, 1,000 rows, 30%", 1000, World(0.3), (0.179, 0.3), -1.0),
    Setting("Too high, 60 clusters of 10", 600, World(0.3, cluster_size=10), (0.3, 0.41), 1.2),
    Setting("Fit of 3, 300 rows, 30%", 300, World(0.3), (0.2, 0.4), None),
    Setting("Fit of 15, weak, 200 rows, 30%", 200, World(0.3, 15, signal=0.5), (0.25, 0.38), None),
    Setting("Fit of 5 noise, 300 rows, 30%", 300, World(0.3, 5, signal=0), (0.3, 0.32), None),
)


def truth(world: World, intercept: float, slopes: np.ndarray, ends: tuple[float, float], seen: np.ndarray) -> dict:
    """On new rows. The gaps are those of the true curve, at the log-odds that were `seen`."""
    spread = np.linalg.norm(slopes)
    along = world.slopes @ slopes / spread
    rest = np.sqrt(max(world.signal**2 - along**2, 0) + world.cluster_effect**2)
    rate, eta = expit(world.intercept + along * GRID[:, None] + rest * NODES) @ NODE_WEIGHTS, intercept + spread * GRID
    tp, fp = ((DENSITY * each)[::-1].cumsum()[::-1] for each in (rate, 1 - rate))
    thresholds = np.linspace(*ends, 200)
    odds, cuts = thresholds / (1 - thresholds), logit(thresholds)
    gain = np.interp(cuts, eta, tp) - np.interp(cuts, eta, fp) * odds - (tp[0] - fp[0] * odds).clip(0)
    rates = np.linspace(0, PART.width, 500)
    area = np.trapezoid(np.interp(rates, fp[::-1] / fp[0], tp[::-1] / tp[0]), rates)
    gaps = np.quantile(np.abs(np.interp(seen, eta, rate) - expit(seen)), [0.5, 0.9, 1])
    return {"gain": gain.min()} | dict(zip(COVERED, (area, *gaps.round(4)), strict=True))


def trial(setting: Setting, replicates: int, seed: int) -> Counter:
    world = setting.world
    x, y, cluster = world.sample(setting.rows, np.random.default_rng([SETTINGS.index(setting), seed]))
    cases, design = replace(Cases.of(y), cluster=cluster), None
    intercept, slopes = world.intercept + (setting.shift or 0), world.slopes
    model = Scored("m", Scores(expit(intercept + x @ slopes)))
    if setting.shift is None:
        matrix, fitted = fit(x, cases)
        coefficients, design = fitted.basis.to_original @ fitted.design.coefficients, fitted.design
        intercept, slopes = coefficients[0], coefficients[1:]
        model = Scored("m", Scores(fitted.predictor(matrix.values), "logit"), True, fitted.summary.events_per_parameter)
    decision = DecisionRule(rules={"m": Rule("fixed", 0.3)}, roc_part=PART, decision_range=setting.ends)
    subject = Subject(model, design, Rows(cases, np.zeros(len(y), bool)), decision, Resampling(replicates, seed))
    (sample,), draws, level = subject.samples, subject.replicates, subject.resampling.level
    basis = leading_basis(sample.basis, model.events_per_parameter, False, True)
    curve = leading_curve(decision_curves([sample], subject.operating, draws, decision, level), basis)
    evidence = SimpleNamespace(name="m", model=SimpleNamespace(decision_curve=curve), alpha=1 - level, events=y.sum())
    calibration = calibration_of(sample, subject.resampling)
    rows = [*calibration.estimates, *overall_estimates(sample, draws.fixed[0].statistics, level, PART)]
    if design:
        rows = bootstrapped_estimates(sample, replace(subject.operating, points=()), draws, decision, level)
        rows += list(corrected_gaps(calibration, rows))
    true = truth(world, intercept, slopes, setting.ends, intercept + x @ slopes)
    state = "sound" if true["gain"] > 0 else "faulty"
    rows = [row for row in rows if row.basis == basis and row.measure in COVERED]
    covered = [row.measure for row in rows if row.lower <= true[row.measure] <= row.upper]
    return Counter([state, (state, over_range(evidence).verdict), *covered])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-sets", type=int, default=100)
    parser.add_argument("--replicates", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    print("| Setting | False approvals | False alarms | Rightly decided | Partial AUC | E50 | E90 | Emax |")
    print("|---" * 8 + "|")
    for setting in SETTINGS:
        seeds = range(args.seed, args.seed + args.data_sets)
        found = sum((trial(setting, args.replicates, seed) for seed in seeds), Counter())
        wrong = [
            f"{found[state, verdict]} of {found[state]}" if found[state] else ""
            for state, verdict in (("faulty", "pass"), ("sound", "fail"))
        ]
        shares = (found["sound", "pass"] + found["faulty", "fail"], *(found[name] for name in COVERED))
        cells = [setting.label, *wrong, *(f"{each / args.data_sets:.0%}" for each in shares)]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
