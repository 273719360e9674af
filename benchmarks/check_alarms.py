"""How often does a check fail on unchanged batches, and on decayed ones? Prints a table that docs/evidence.md holds.

python benchmarks/check_alarms.py [--batches 1000]
"""

import argparse
from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, ndtri

from fitreport.data.cohort import Rows
from fitreport.estimates import Estimate
from fitreport.evaluation.calibration import calibration_of
from fitreport.evaluation.overall import overall_estimates
from fitreport.evaluation.samples import samples_of
from fitreport.models.scoring import Scored
from fitreport.monitoring.baseline import change
from fitreport.monitoring.checks import judge
from fitreport.monitoring.monitor import as_figure
from fitreport.settings import Limit, Resampling
from fitreport.stats.cases import Cases
from fitreport.stats.scores import Scores

PREVALENCE, BASELINE_ROWS, BASELINE_AUC = 0.2, 5000, 0.75
DROP = Limit(measure="auc", loss=0.03)
LEVEL = Limit(measure="observed_expected", at_least=0.8, at_most=1.25)


@dataclass(frozen=True)
class Setting:
    label: str
    limit: Limit
    rows: int
    auc: float = BASELINE_AUC
    observed_expected: float = 1.0


SETTINGS = (
    Setting("AUC unchanged at 0.75", DROP, 300),
    Setting("AUC unchanged at 0.75", DROP, 2000),
    Setting("AUC down by just the allowance, to 0.72", DROP, 2000, auc=0.72),
    Setting("AUC down to 0.64", DROP, 300, auc=0.64),
    Setting("AUC down to 0.64", DROP, 2000, auc=0.64),
    Setting("Observed over expected 1", LEVEL, 300),
    Setting("Observed over expected 1", LEVEL, 2000),
    Setting("Observed over expected 1.45", LEVEL, 2000, observed_expected=1.45),
)


def measured(measure: str, rows: int, auc: float, observed_expected: float, random: np.random.Generator) -> Estimate:
    """Normal scores, a gap apart that gives the AUC. The risks are the true ones over `observed_expected`."""
    gap, y = np.sqrt(2) * ndtri(auc), random.random(rows) < PREVALENCE
    risk = expit(logit(PREVALENCE) + gap * (random.normal(size=rows) + gap * y - gap / 2)) / observed_expected
    [sample] = samples_of(Scored("m", Scores(risk)), Rows(Cases.of(y), np.zeros(rows, bool)))
    # Both intervals have closed forms, which a run uses whatever its number of replicates.
    found = (
        overall_estimates(sample, None, 0.95) if measure == "auc" else calibration_of(sample, Resampling(0)).estimates
    )
    return next(row for row in found if row.measure == measure)


def verdicts(setting: Setting, seed: int) -> tuple[str, bool]:
    """The check's verdict, and whether the bare estimate is past the limit. Each batch gets a baseline of its own."""
    random, measure = np.random.default_rng([SETTINGS.index(setting), seed]), setting.limit.measure
    before = measured(measure, BASELINE_ROWS, BASELINE_AUC, 1.0, random)
    now = measured(measure, setting.rows, setting.auc, setting.observed_expected, random)
    result = judge(setting.limit, now, setting.rows * PREVALENCE, change(now, as_figure(before)))
    return result.verdict, result.estimate < result.at_least or result.estimate > result.at_most


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batches", type=int, default=1000)
    batches = parser.parse_args().batches
    print("| Truth | Rows | Pass | Inconclusive | Fail | A gate on the estimate alone fails |\n|---|" + "---:|" * 5)
    for setting in SETTINGS:
        found = [verdicts(setting, seed) for seed in range(batches)]
        counts = Counter(verdict for verdict, _ in found)
        cells = [*(counts[each] for each in ("pass", "inconclusive", "fail")), sum(past for _, past in found)]
        print(f"| {setting.label} | {setting.rows:,} | {' | '.join(f'{each / batches:.1%}' for each in cells)} |")


if __name__ == "__main__":
    main()
