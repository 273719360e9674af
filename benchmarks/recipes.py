"""Do the intervals of each recipe hold its performance on new rows, and does noise beat chance? For docs/evidence.md.

python benchmarks/recipes.py [--data-sets 15] [--processes 2] [--settings seen|unseen] [--recipes NAME ...]
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.tree import DecisionTreeClassifier

from fitreport.bases import Basis
from fitreport.data.cohort import Rows
from fitreport.evaluation.at_threshold import point_estimates
from fitreport.evaluation.bootstrap import replicates_of
from fitreport.evaluation.calibration import calibration_of
from fitreport.evaluation.cross_validation import cross_validate
from fitreport.evaluation.operating_points import OperatingPoints, find_operating_points
from fitreport.evaluation.overall import overall_estimates
from fitreport.evaluation.replicates import Replicates
from fitreport.evaluation.sample import Sample, for_tuning
from fitreport.evaluation.samples import samples_of
from fitreport.evaluation.validation import bootstrapped_estimates
from fitreport.formula import parse
from fitreport.models.estimator import Cloning
from fitreport.models.out_of_fold import OutOfFold
from fitreport.models.protocols import Repeater
from fitreport.models.refits import Batched, OneByOne
from fitreport.models.repeaters import WholeFits
from fitreport.models.scoring import Scored, recipe_of, scored_by
from fitreport.outcomes.censored.cases import CensoredCases
from fitreport.resampling.bootstrap import Bootstrap
from fitreport.resampling.folds import folds_of
from fitreport.settings import DecisionRule, FoldSettings, Learner, ModelSettings, Resampling
from fitreport.stats import calibration
from fitreport.stats.cases import Cases
from fitreport.stats.choices import Rule

REFITS, RESAMPLES, NEW_ROWS, CLUSTER_ROWS = 40, 100, 10_000, 6
POINTS, RATES = ("chosen", "youden"), ("sensitivity", "specificity", "precision")
FIGURES = (*product([""], ("auc", "brier", "calibration_slope")), *product(POINTS, RATES))
BASES = ("cross_validated", "corrected", "out_of_bag")
RECIPES = {
    "Indicator": {"impute": "indicator", "imputes_by_default": True},
    "Multiple": {"impute": "multiple"},
    "Lasso": {"penalty": (1.0, None)},
    "Backward": {"select": True},
    "Boosting": {"learner": Learner("boosting")},
    "Forest": {"learner": Learner("forest", trees=30)},
    "Estimator": {"estimator": "a tree"},
}
TREE = DecisionTreeClassifier(max_leaf_nodes=6, min_samples_leaf=25)
TRUTHS = {
    "noise": lambda x: 0 * x[:, 0],
    "a right formula": lambda x: 0.7 * x[:, :3].sum(axis=1),
    "a missed square and product": lambda x: 0.8 * x[:, 0] + 0.5 * (x[:, 1] ** 2 - 1) + 0.7 * x[:, 0] * x[:, 2],
    "weak missed steps": lambda x: 1.1 * (x[:, 0] > 0.5) - 0.7 * (x[:, 1] < -0.3),
    "one faint slope": lambda x: 0.4 * x[:, 0],
    "five faint slopes": lambda x: 0.17 * x[:, :5].sum(axis=1),
    "two faint slopes": lambda x: 0.3 * (x[:, 0] - x[:, 1]),
    "fading slopes": lambda x: x[:, :4] @ [1.0, -0.5, 0.25, 0.12],
    "a missed kink": lambda x: 1.5 * x[:, 0].clip(0) - 0.6 * x[:, 1] - 0.6,
    "a missed wave": lambda x: 1.2 * np.sin(1.5 * x[:, 0]) + 0.7 * x[:, 1],
    "two strong slopes": lambda x: 1.5 * x[:, 0] + x[:, 1],
}


@dataclass(frozen=True)
class Setting:
    rows: int
    predictors: int
    intercept: float
    truth: str
    missing: float
    """The share of gaps in the first two predictors, for a recipe that fills them."""
    correlation: float = 0
    gaps_tell: bool = False
    """Whether an event's cells are twice as often missing."""
    design: Literal["", "weights", "clusters", "censoring"] = ""

    @property
    def label(self) -> str:
        return ", ".join(filter(None, (self.truth.capitalize(), f"{self.rows} x {self.predictors}", self.design)))

    def population(self, rows: int, random: np.random.Generator, size: int = 1) -> tuple[pd.DataFrame, Cases]:
        """With clusters, each `size` rows share half of the predictors' variance, and a shift of the log-odds."""
        x = np.sqrt(1 - self.correlation) * random.normal(size=(rows, self.predictors))
        x += np.sqrt(self.correlation) * random.normal(size=(rows, 1))
        log_odds = self.intercept
        if self.design == "clusters":
            shared = random.normal(size=(rows, self.predictors + 1))[np.arange(rows) // size]
            x, log_odds = (x + shared[:, 1:]) / np.sqrt(2), log_odds + 0.7 * shared[:, 0]
        y = random.random(rows) < expit(log_odds + TRUTHS[self.truth](x))
        x[:, :2][random.random((rows, 2)) < self.missing * (1 + self.gaps_tell * y[:, None])] = np.nan
        return pd.DataFrame(x, columns=[f"x{k}" for k in range(self.predictors)]), Cases.of(y)

    def draw(self, random: np.random.Generator) -> tuple[pd.DataFrame, Cases]:
        if self.design == "weights":
            frame, cases = self.population(5 * self.rows, random)
            chance = np.where(cases.outcome, 1, 0.5) * np.where(frame.x0 > 0, 1, 0.6)
            taken = np.flatnonzero(random.random(len(chance)) < chance)[: self.rows]
            weight = 1 / chance[taken]
            cases = replace(Cases.of(cases.outcome[taken]), weight=weight / weight.mean(), weighting="sampling")
            return frame.iloc[taken].reset_index(drop=True), cases
        frame, cases = self.population(self.rows, random, CLUSTER_ROWS)
        if self.design == "clusters":
            return frame, replace(cases, cluster=np.arange(self.rows) // CLUSTER_ROWS)
        if self.design == "censoring":
            # The horizon is 1, and about a quarter of the rows are lost before it.
            end, lost = np.where(cases.outcome, random.random(self.rows), 1), random.exponential(3, self.rows)
            seen = replace(cases, outcome=cases.outcome & (end <= lost))
            return frame, CensoredCases.leaving(seen, np.minimum(end, lost), lost < end).on_their_own()
        return frame, cases


SETTINGS = {
    "seen": (
        Setting(200, 6, -0.4, "noise", 0.25),
        Setting(250, 6, -0.8, "one faint slope", 0.1, design="censoring"),
        Setting(350, 7, -0.7, "weak missed steps", 0.15, 0.3, design="weights"),
        Setting(300, 6, -1, "a right formula", 0.1),
        Setting(360, 5, -0.6, "a right formula", 0.1, design="clusters"),
        Setting(400, 7, -1, "five faint slopes", 0.1),
        Setting(500, 5, -1.5, "a missed square and product", 0.05, 0, True),
    ),
    "unseen": (
        Setting(280, 5, -0.9, "noise", 0.1, 0.2),
        Setting(330, 6, -0.3, "two faint slopes", 0.15),
        Setting(450, 6, -1.3, "a missed kink", 0.08, 0.2, True),
        Setting(700, 4, -0.8, "two strong slopes", 0.05),
        Setting(380, 5, -1.1, "fading slopes", 0.1, design="weights"),
        Setting(420, 4, -0.5, "a missed wave", 0.05, design="clusters"),
        Setting(400, 5, -0.6, "fading slopes", 0.12, 0.3, design="censoring"),
    ),
}


class FitsAlone(WholeFits):
    """Leaves out the columns' importance, which no interval needs."""

    def __init__(self, *arguments) -> None:
        super().__init__(*arguments)
        self.folds_to_shuffle = 0

    def importance(self) -> tuple:
        return ()


@dataclass(frozen=True)
class Trial:
    """One recipe on one data set: all its fits, and the reported model's scores on new rows."""

    model: Scored
    rows: Rows
    decision: DecisionRule
    folds: OutOfFold
    operating: OperatingPoints
    refits: Replicates | None
    new: Sample
    beats_chance: bool


def resampled(sample: Sample, repeater: Repeater | None, count: int, *given) -> Replicates:
    plan = Bootstrap(count, 1)
    return replicates_of([sample], repeater, *given, plan, plan.batches(len(sample.drawn_from))).usable()


def trial_of(setting: Setting, name: str, seed: int) -> Trial:
    random = np.random.default_rng([setting.rows, seed, list(RECIPES).index(name)])
    settings = ModelSettings(name="m", seed=seed, **RECIPES[name])
    setting = setting if settings.impute or settings.learner else replace(setting, missing=0)
    frame, cases = setting.draw(random)
    rows = Rows(cases, np.zeros(setting.rows, bool))
    recipe = Cloning(TREE, settings) if settings.estimator else recipe_of(parse(".", frame.columns), settings)
    predictor = recipe.fit(frame, cases)
    model, summary = scored_by(predictor, frame, rows), predictor.summary
    decision = DecisionRule(rules={"m": Rule("fixed", round(float(expit(setting.intercept)), 2))})
    [training], folds = samples_of(model, rows), folds_of(FoldSettings(repeats=1, seed=seed), rows)
    repeater = None
    if settings.imputes_by_default:
        repeater = Batched(predictor.design, cases, training.scores)
    elif not model.overfits:
        repeater = OneByOne(recipe.refitter(frame, cases), cases, training.scores)
    found = cross_validate(training, repeater or FitsAlone(recipe, frame, folds), folds, frame, decision)
    samples = samples_of(model, rows, found)
    operating = find_operating_points(samples[for_tuning(samples)], decision)
    points = tuple(point for point in operating.points if point.name in POINTS)
    operating = OperatingPoints(points, operating.grid[:1], operating.grid_cuts[:1])
    refits = repeater and resampled(training, repeater, REFITS, operating, rows, decision)
    new_frame, new = setting.population(NEW_ROWS, random)
    on_new = Sample("m", Basis.EXTERNAL, predictor.score(new_frame, new.row), new)
    test = found.summary.against_chance if summary.is_chosen else summary.against_chance
    return Trial(model, rows, decision, found, operating, refits, on_new, test.p_value < 0.05)


def intervals_of(trial: Trial) -> dict[tuple[str, str, str], tuple[float, float, float]]:
    """By basis, point and measure: the estimate and its bounds."""
    training, folded = samples_of(trial.model, trial.rows, trial.folds)
    operating, decision = trial.operating, trial.decision
    statistics = resampled(folded, None, RESAMPLES, operating, trial.rows, decision).fixed[0].statistics
    found = overall_estimates(folded, statistics, 0.95) + list(calibration_of(folded, Resampling()).estimates)
    for k, point in enumerate(operating.points):
        found += point_estimates(folded, point, statistics.at(slice(k, k + 1)), decision, Resampling())
    if trial.refits:
        found += bootstrapped_estimates(training, operating, trial.refits, decision, 0.95)
    return {(row.basis, row.point, row.measure): (row.estimate, row.lower, row.upper) for row in found}


def truth_of(trial: Trial) -> dict[tuple[str, str], float]:
    """NaN for the slope of a constant, and for the precision of too few flags to measure it."""
    scores, outcome = trial.new.scores, trial.new.cases.outcome
    slope = calibration.slope(scores.log_odds(), trial.new.cases)
    truth = {
        ("", "auc"): trial.new.statistics().auc.item(),
        ("", "brier"): np.mean((outcome - scores.values) ** 2),
        ("", "calibration_slope"): slope.estimate if slope else np.nan,
    }
    for point in trial.operating.points:
        flags = scores.rank > point.cut
        truth[point.name, "sensitivity"] = flags[outcome].mean()
        truth[point.name, "specificity"] = 1 - flags[~outcome].mean()
        truth[point.name, "precision"] = outcome[flags].mean() if flags.sum() > 100 else np.nan
    return truth


def table_of(trial: Trial) -> pd.DataFrame:
    found, truth = intervals_of(trial), truth_of(trial)
    rows = [(*key, *found[key], truth[key[1:]]) for key in found if key[0] in BASES and key[1:] in FIGURES]
    table = pd.DataFrame(rows, columns=["basis", "point", "measure", "estimate", "lower", "upper", "truth"])
    return table.assign(beats_chance=trial.beats_chance)


def simulate(setting: Setting, name: str, seed: int) -> pd.DataFrame:
    return table_of(trial_of(setting, name, seed)).assign(setting=setting.label, recipe=name, seed=seed)


def coverage(rows: pd.DataFrame) -> str:
    """The share of the printed intervals that held the truth, and their number if many were withheld."""
    printed = rows.dropna(subset=["lower", "truth"])
    held = printed.truth.between(printed.lower - 1e-9, printed.upper + 1e-9)
    return f"{100 * held.mean():.0f}" + (f" of {len(printed)}" if len(printed) < 0.9 * len(rows) else "")


def report(table: pd.DataFrame) -> None:
    for keys in (["recipe", "basis"], ["setting"]):
        print("\n|", " | ".join([*keys, *(" ".join(each).strip() for each in FIGURES)]), "|")
        for key, rows in table.groupby(keys, sort=False):
            by_figure = rows.groupby(["point", "measure"])
            print("|", " | ".join([*key, *(coverage(by_figure.get_group(each)) for each in FIGURES)]), "|")
    noise = table[table.setting.str.startswith("Noise")].drop_duplicates(["setting", "recipe", "seed"])
    print(f"\nNoise beat chance in {noise.beats_chance.sum()} of {len(noise)} data sets.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-sets", type=int, default=15, help="for each setting and recipe")
    parser.add_argument("--processes", type=int, default=2)
    parser.add_argument("--settings", choices=SETTINGS, default="unseen")
    parser.add_argument("--recipes", nargs="+", choices=RECIPES, default=list(RECIPES))
    args = parser.parse_args()
    jobs = product(SETTINGS[args.settings], args.recipes, range(args.data_sets))
    with ProcessPoolExecutor(args.processes) as pool:
        report(pd.concat(pool.map(simulate, *zip(*jobs, strict=True), chunksize=5), ignore_index=True))


if __name__ == "__main__":
    main()
