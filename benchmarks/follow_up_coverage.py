"""Do the leading intervals of the AUC, C and O/E cover with half of the rows censored? For docs/evidence.md.

python benchmarks/follow_up_coverage.py [--data-sets 400] [--settings reported] [--kinds score cox]

The truth is how the score, or the model that was fitted, does on many new rows. Those are uncensored, but for Harrell's
C, which is defined with the censoring.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from fitreport.bases import Basis
from fitreport.data.cohort import Rows
from fitreport.errors import InputError
from fitreport.evaluation.bases import leading_basis
from fitreport.evaluation.bootstrap import replicates_of
from fitreport.evaluation.calibration import linear_calibration
from fitreport.evaluation.operating_points import find_operating_points
from fitreport.evaluation.overall import overall_estimates
from fitreport.evaluation.sample import Sample
from fitreport.evaluation.uncertainty import Estimator
from fitreport.evaluation.validation import bootstrapped_estimates
from fitreport.formula import parse
from fitreport.models.cox.cases import timed
from fitreport.models.cox.recipe import Cox
from fitreport.models.refits import OneByOne
from fitreport.outcomes.censored.observed import with_censoring
from fitreport.outcomes.observed import Times
from fitreport.resampling.bootstrap import Bootstrap
from fitreport.settings import DecisionRule, ModelSettings
from fitreport.stats.cases import Cases
from fitreport.stats.choices import Rule
from fitreport.stats.concordance import Pairs, concordance
from fitreport.stats.resampled_counts import Ordering
from fitreport.stats.scores import Scores

MEASURES = ("auc", "harrell_c", "uno_c", "observed_expected")
DECISION, REPLICATES, NEW_ROWS = DecisionRule(rules={"m": Rule("fixed", 0.3)}), 100, 50_000


@dataclass(frozen=True)
class World:
    """Weibull times to the event, with a horizon of 1. Half of the predictors are noise."""

    rows: int
    predictors: int
    strength: float
    """The standard deviation of the log hazard."""
    hazard: float = 0.5
    shape: float = 1.0
    competing: float = 0.0
    censoring: str = "exponential"

    def __str__(self) -> str:
        return f"{self.rows:,} | {self.predictors} | {self.censoring} | {'yes' if self.competing else 'no'}"

    def log_hazard(self, frame: pd.DataFrame) -> np.ndarray:
        real = self.predictors // 2
        return np.log(self.hazard) + self.strength * frame.to_numpy()[:, :real].sum(axis=1) / np.sqrt(real)

    def draw(self, rows: int, seed: int, rate: float) -> tuple[pd.DataFrame, Times]:
        """The same seed gives the same events at any `rate` of censoring."""
        random = np.random.default_rng([self.rows, self.predictors, seed])
        frame = pd.DataFrame(random.normal(size=(rows, self.predictors))).add_prefix("x")
        (event, other, lost), x = random.exponential(size=(3, rows)), frame.x0.to_numpy()
        if self.censoring == "uniform":
            lost = -np.expm1(-lost)
        elif self.censoring == "by a predictor":
            lost = lost / np.exp(0.3 * np.sign(x))
        event = (event / np.exp(self.log_hazard(frame))) ** (1 / self.shape)
        with np.errstate(divide="ignore"):
            ends = np.stack([lost / rate, event, other / (self.competing * np.exp(0.3 * x))])
        time, cause = ends.min(axis=0), ends.argmin(axis=0)
        return frame, Times(time, (cause == 2) & (time <= 1), 1, cause, ("other",) if self.competing else ())

    @cached_property
    def rate(self) -> float:
        def excess(rate: float) -> float:
            times = self.draw(NEW_ROWS, 0, rate)[1]
            return times.censored(has_event(times)).mean() - 0.5

        return brentq(excess, 0.05, 5, xtol=0.002)

    def population(self, rows: int) -> "Population":
        (frame, whole), (_, censored) = self.draw(rows, 0, 0), self.draw(rows, 0, self.rate)
        # Times on a grid of 1,000 leave C as it is, to four places, and are quicker.
        pairs = (Pairs.of(np.ceil(1000 * each.time), has_event(each), each.competing) for each in (censored, whole))
        return Population(frame, has_event(whole), tuple(pairs))


@dataclass(frozen=True)
class Population:
    frame: pd.DataFrame
    event: np.ndarray
    pairs: tuple[Pairs, ...]

    def truth(self, scores: Scores) -> list[float]:
        ordering, ones = Ordering.of_fixed(scores.rank, self.event), np.ones((1, len(self.event)))
        auc = ordering.accumulate(ones, Cases.of(self.event)).rank_measures()[0, 0]
        both = [concordance(pairs.counts(ordering, ones, ones))[0, 0] for pairs in self.pairs]
        return [auc, *both, self.event.mean() / scores.values.mean()]


SETTINGS = {
    "chosen": (World(400, 4, 0.8), World(250, 10, 0.6, shape=1.3, competing=0.2)),
    "reported": (
        World(200, 6, 1.0, hazard=0.35, shape=0.9),
        World(500, 4, 0.5, shape=1.5, competing=0.3, censoring="uniform"),
        World(800, 6, 1.2, hazard=0.2, censoring="by a predictor"),
    ),
}


def has_event(times: Times) -> np.ndarray:
    return (times.cause == 1) & (times.time <= 1)


def rows_of(frame: pd.DataFrame, times: Times, columns: dict[str, np.ndarray]) -> Rows:
    held_out = np.zeros(len(frame), bool)
    return Rows(with_censoring(Cases.of(has_event(times)), times, held_out, columns)[0], held_out, times=times)


def given_score(world: World, frame: pd.DataFrame) -> Scores:
    """It takes in a predictor that is noise, and is a little too extreme."""
    return Scores(1.1 * world.log_hazard(frame) + 0.2 * frame.to_numpy()[:, -1], "cloglog")


def of_score(world: World, frame: pd.DataFrame, times: Times) -> list:
    scores = given_score(world, frame)
    rows = rows_of(frame, times, {"score": scores.values})
    sample = Sample("m", Basis.EXTERNAL, scores, rows.cases, times=times)
    return [*overall_estimates(sample, None, 0.95), *linear_calibration(Estimator(sample, 0.95))]


def of_cox_fit(frame: pd.DataFrame, times: Times, population: Population) -> tuple[list, list[float]]:
    rows = rows_of(frame, times, {str(name): column.to_numpy() for name, column in frame.items()})
    recipe = Cox(parse(".", frame.columns), ModelSettings(name="m", method="cox"))
    fit = recipe.fit(frame, timed(rows))
    sample = Sample("m", Basis.APPARENT, fit.score(frame, rows.cases.row), rows.cases, times=times)
    repeater = OneByOne(recipe.refitter(frame, timed(rows)), rows.cases, sample.scores, 0, recipe.models_time)
    plan, operating = Bootstrap(REPLICATES, 1), find_operating_points(sample, DECISION)
    drawn = replicates_of([sample], repeater, operating, rows, DECISION, plan, plan.batches(len(frame))).usable()
    basis = leading_basis(Basis.APPARENT, fit.summary.events_per_parameter, False, True)
    overall = bootstrapped_estimates(sample, replace(operating, points=()), drawn, DECISION, 0.95)
    found = [row for row in overall if row.basis == basis]
    return found, population.truth(fit.score(population.frame, np.arange(len(population.frame))))


def coverage(world: World, kind: str, count: int) -> str:
    """An interval that is missing counts as a miss."""
    population, hits, events = world.population(NEW_ROWS if kind == "cox" else 10 * NEW_ROWS), [], []
    truth = population.truth(given_score(world, population.frame))
    for seed in range(1, count + 1):
        frame, times = world.draw(world.rows, seed, world.rate)
        with suppress(InputError):
            rows, truth = (
                of_cox_fit(frame, times, population) if kind == "cox" else (of_score(world, frame, times), truth)
            )
            found = {row.measure: row for row in rows}
            hits.append(
                [found[name].lower <= true <= found[name].upper for name, true in zip(MEASURES, truth, strict=True)]
            )
            events.append(has_event(times).sum())
    shares = " | ".join(f"{each:.1%}" for each in np.mean(hits, axis=0))
    return f"| {kind} | {world} | {np.mean(events):.0f} | {len(hits):,} | {shares} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-sets", type=int, default=400)
    parser.add_argument("--settings", choices=SETTINGS, default="reported")
    parser.add_argument("--kinds", nargs="+", choices=("score", "cox"), default=("score", "cox"))
    given = parser.parse_args()
    print(f"| Model | Rows | Predictors | Censoring | Competing | Events | Not refused | {' | '.join(MEASURES)} |")
    print("|---" * 11 + "|")
    for kind in given.kinds:
        for world in SETTINGS[given.settings]:
            print(coverage(world, kind, given.data_sets), flush=True)


if __name__ == "__main__":
    main()
