"""Do the intervals of each recipe hold its performance on new rows, and does noise beat chance? For docs/evidence.md.

python benchmarks/recipes.py [--data-sets 200] [--processes 2] [--settings seen|unseen|all] [--recipes NAME ...]
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit

from fitreport.bases import Basis
from fitreport.data.cohort import Rows
from fitreport.evaluation.at_threshold import point_estimates
from fitreport.evaluation.bootstrap import replicates_of
from fitreport.evaluation.calibration import calibration_of
from fitreport.evaluation.cross_validation import cross_validate
from fitreport.evaluation.operating_points import find_operating_points
from fitreport.evaluation.overall import overall_estimates
from fitreport.evaluation.sample import Sample
from fitreport.evaluation.samples import samples_of
from fitreport.evaluation.validation import validate
from fitreport.formula import parse
from fitreport.models.refits import OneByOne
from fitreport.models.repeaters import WholeFits
from fitreport.models.scoring import recipe_of, scored_by
from fitreport.resampling.bootstrap import Bootstrap
from fitreport.resampling.folds import folds_of
from fitreport.settings import DecisionRule, FoldSettings, Learner, ModelSettings, Resampling
from fitreport.stats import calibration
from fitreport.stats.cases import Cases
from fitreport.stats.choices import Rule
from fitreport.stats.scores import Scores

REFITS, RESAMPLES, NEW_ROWS = 40, 200, 10_000
MEASURES = ("auc", "brier", "calibration_slope", "sensitivity", "specificity", "precision")
BASES = ("cross_validated", "corrected", "out_of_bag")
RECIPES = {
    "Indicator": {"impute": "indicator"},
    "Multiple": {"impute": "multiple"},
    "Lasso, simple": {"impute": "simple", "penalty": (1.0, None)},
    "Backward, simple": {"impute": "simple", "select": True},
    "Boosting": {"learner": Learner("boosting")},
    "Forest": {"learner": Learner("forest", trees=100)},
}
TRUTHS = {
    "noise": lambda x: 0 * x[:, 0],
    "a right formula": lambda x: 0.7 * x[:, :3].sum(axis=1),
    "a missed square and product": lambda x: 0.8 * x[:, 0] + 0.5 * (x[:, 1] ** 2 - 1) + 0.7 * x[:, 0] * x[:, 2],
    "weak missed steps": lambda x: 1.1 * (x[:, 0] > 0.5) - 0.7 * (x[:, 1] < -0.3),
    "one faint slope": lambda x: 0.4 * x[:, 0],
    "five faint slopes": lambda x: 0.17 * x[:, :5].sum(axis=1),
}


@dataclass(frozen=True)
class Setting:
    rows: int
    predictors: int
    intercept: float
    truth: str
    missing: float
    correlation: float = 0
    gaps_tell: bool = False
    """Whether an event's cells are twice as often missing."""

    @property
    def label(self) -> str:
        parts = (self.truth.capitalize(), f"{self.rows} x {self.predictors}", f"{self.missing:.0%} missing")
        return ", ".join(parts) + ", more for events" * self.gaps_tell + ", correlated" * bool(self.correlation)

    def draw(self, rows: int, random: np.random.Generator) -> tuple[pd.DataFrame, Cases]:
        x = np.sqrt(1 - self.correlation) * random.normal(size=(rows, self.predictors))
        x += np.sqrt(self.correlation) * random.normal(size=(rows, 1))
        y = random.random(rows) < expit(self.intercept + TRUTHS[self.truth](x))
        x[random.random(x.shape) < self.missing * (1 + self.gaps_tell * y[:, None])] = np.nan
        return pd.DataFrame(x, columns=[f"x{k}" for k in range(self.predictors)]), Cases.of(y)


SEEN = (
    Setting(200, 6, -0.4, "noise", 0.25),
    Setting(250, 6, -0.8, "one faint slope", 0.1),
    Setting(350, 7, -0.7, "weak missed steps", 0.15, 0.3),
    Setting(300, 6, -1, "a right formula", 0.1),
)
UNSEEN = (
    Setting(320, 8, -1.2, "noise", 0.05, 0.3),
    Setting(400, 7, -1, "five faint slopes", 0.1),
    Setting(500, 5, -1.5, "a missed square and product", 0.05, 0, True),
)


class FitsAlone(WholeFits):
    """Leaves out the columns' importance, which no interval needs."""

    def __init__(self, *arguments) -> None:
        super().__init__(*arguments)
        self.folds_to_shuffle = 0

    def importance(self) -> tuple:
        return ()


def simulate(setting: Setting, name: str, seed: int) -> tuple[np.ndarray, bool]:
    """By basis and measure: the estimate, its bounds and the truth. And whether the summary says it beats chance."""
    random = np.random.default_rng([setting.rows, seed])
    frame, cases = setting.draw(setting.rows, random)
    rows, settings = Rows(cases, np.zeros(setting.rows, bool)), ModelSettings(name="m", seed=seed, **RECIPES[name])
    recipe = recipe_of(parse(".", frame.columns), settings)
    predictor = recipe.fit(frame, cases)
    model, summary = scored_by(predictor, frame, rows), predictor.summary
    decision = DecisionRule(rules={"m": Rule("fixed", round(float(expit(setting.intercept)), 2))})
    [training], folds = samples_of(model, rows), folds_of(FoldSettings(repeats=1, seed=seed), rows)
    repeater = None if model.overfits else OneByOne(recipe.refitter(frame, cases), cases, training.scores)
    found = cross_validate(training, repeater or FitsAlone(recipe, frame, folds), folds, frame, decision)
    test = found.summary.against_chance if summary.is_chosen else summary.against_chance
    folded, operating = samples_of(model, rows, found)[1], find_operating_points(training, decision)

    def resampled(sample: Sample, repeater: OneByOne | None, count: int):
        plan = Bootstrap(count, seed)
        return replicates_of([sample], repeater, operating, rows, decision, plan, plan.batches(setting.rows)).usable()

    statistics, chosen = resampled(folded, None, RESAMPLES).fixed[0].statistics, operating.points[0]
    estimates = overall_estimates(folded, statistics, 0.95) + list(calibration_of(folded, Resampling()).estimates)
    estimates += point_estimates(folded, chosen, statistics.at(slice(1)), decision, Resampling())
    if repeater:
        refits, first = resampled(training, repeater, REFITS), replace(operating, points=(chosen,))
        estimates += validate(training, first, None, refits, decision, 0.95).estimates
    new_frame, new = setting.draw(NEW_ROWS, random)
    truth = on_new_rows(predictor.score(new_frame, new.row), new, chosen.cut)
    figures = {(row.basis, row.measure): (row.estimate, row.lower, row.upper) for row in estimates}
    table = [[(*figures.get((basis, name), [np.nan] * 3), truth[name]) for name in MEASURES] for basis in BASES]
    return np.array(table), test.p_value < 0.05


def on_new_rows(scores: Scores, new: Cases, cut: float) -> dict[str, float]:
    """NaN for the slope of a constant, and for the precision of too few flags to measure it."""
    flags, slope = scores.rank > cut, calibration.slope(scores.log_odds(), new)
    return {
        "auc": Sample("m", Basis.EXTERNAL, scores, new).statistics().auc.item(),
        "brier": np.mean((new.outcome - scores.values) ** 2),
        "calibration_slope": slope.estimate if slope else np.nan,
        "sensitivity": flags[new.outcome].mean(),
        "specificity": 1 - flags[~new.outcome].mean(),
        "precision": new.outcome[flags].mean() if flags.sum() > 100 else np.nan,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-sets", type=int, default=200)
    parser.add_argument("--processes", type=int, default=2)
    parser.add_argument("--settings", choices=("seen", "unseen", "all"), default="all")
    parser.add_argument("--recipes", nargs="+", choices=RECIPES, default=list(RECIPES))
    args = parser.parse_args()
    settings = {"seen": SEEN, "unseen": UNSEEN, "all": SEEN + UNSEEN}[args.settings]
    print("| Setting | Recipe | Mean AUC | Beats chance | Cross-validated | Corrected | Out of bag |")
    print("|---|---|---:|---:|---|---|---|")
    with ProcessPoolExecutor(args.processes) as pool:
        for setting, name in product(settings, args.recipes):
            tables, beats = zip(
                *pool.map(partial(simulate, setting, name), range(args.data_sets), chunksize=5), strict=True
            )
            print(line(setting, name, np.array(tables), np.mean(beats)), flush=True)


def coverage(held: int, printed: int, data_sets: int) -> str:
    """The share of the printed intervals that held the truth or, where many were withheld, the two counts."""
    return f"{100 * held / printed:.0f}" if printed >= 0.8 * data_sets else f"{held} of {printed}"


def line(setting: Setting, name: str, tables: np.ndarray, beats: float) -> str:
    estimate, lower, upper, truth = np.moveaxis(tables, -1, 0)
    printed = (~np.isnan(lower + truth)).sum(axis=0)
    held = ((lower - 1e-9 <= truth) & (truth <= upper + 1e-9)).sum(axis=0)
    cells = [
        " / ".join(coverage(*each, len(tables)) for each in zip(*basis, strict=True)) if basis[1].any() else ""
        for basis in zip(held, printed, strict=True)
    ]
    return f"| {setting.label} | {name} | {estimate[:, 0, 0].mean():.3f} | {beats:.1%} | {' | '.join(cells)} |"


if __name__ == "__main__":
    main()
