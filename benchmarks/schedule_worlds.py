"""Simulated batches, as the records that a run would store of them. The figures come from the product's estimators."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, ndtri

from fitreport.data.cohort import Rows
from fitreport.estimates import Estimate
from fitreport.evaluation.calibration import linear_calibration
from fitreport.evaluation.overall import auc_estimates
from fitreport.evaluation.samples import samples_of
from fitreport.evaluation.uncertainty import Estimator
from fitreport.models.scoring import Scored
from fitreport.monitoring.monitor import as_figure
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases
from fitreport.stats.scores import Scores
from fitreport.stored.summary import RunSummary

CLUSTER_ROWS = 5


@dataclass(frozen=True)
class World:
    rows: int
    baseline_rows: int = 3000
    rate: float = 0.21
    auc: float = 0.76
    design: str = ""
    """`skewed` scores, sampling `weights`, or `clusters` whose rows share their score and most of their luck."""


@dataclass(frozen=True)
class Fault:
    """The outcomes change, and the scores do not."""

    auc: float | None = None
    ratio: float = 1.0
    """Observed over expected."""
    slope: float = 1.0
    is_constant: bool = False
    """Every row gets the event rate as its score."""


def _shaped(normal: Floats, design: str) -> Floats:
    return np.expm1(normal / 2) * 2 if design == "skewed" else normal


@cache
def _line(design: str, rate: float, auc: float, slope: float | None = None) -> tuple[float, float]:
    """The intercept and slope of the log-odds that give this event rate and, unless `slope` is given, this AUC."""
    x = _shaped(ndtri((np.arange(4000) + 0.5) / 4000), design)

    def intercept(b: float) -> float:
        return brentq(lambda a: expit(a + b * x).mean() - rate, -30, 30)

    def area(b: float) -> float:
        risk = expit(intercept(b) + b * x)
        return risk @ ((1 - risk).cumsum() - (1 - risk) / 2) / (risk.sum() * (1 - risk).sum())

    slope = brentq(lambda b: area(b) - auc, -0.1, 8) if slope is None else slope
    return intercept(slope), slope


def draw(world: World, rows: int, fault: Fault, random: np.random.Generator) -> tuple[Floats, Cases]:
    normal, luck = random.normal(size=rows), random.random(rows)
    cluster = np.arange(rows) // CLUSTER_ROWS
    if world.design == "clusters":
        normal, luck = normal[cluster], np.where(random.random(rows) < 0.5, random.random(rows)[cluster], luck)
    x = _shaped(normal, world.design)
    a, b = _line(world.design, world.rate, world.auc)
    true_a, true_b = _line(world.design, world.rate * fault.ratio, fault.auc, None if fault.auc else b * fault.slope)
    cases = Cases.of(luck < expit(true_a + true_b * x))
    if world.design == "clusters":
        cases = replace(cases, cluster=cluster)
    if world.design == "weights":
        weight = random.lognormal(0, 0.7, rows)
        cases = replace(cases, weight=weight / weight.mean(), weighting="sampling")
    return np.full(rows, world.rate) if fault.is_constant else expit(a + b * x), cases


def record(risk: Floats, cases: Cases) -> RunSummary:
    """A batch whose outcomes are all of one class is stored as one that awaits them."""
    figures: list[Estimate] = []
    if cases.has_both_classes:
        [sample] = samples_of(Scored("m", Scores(risk)), Rows(cases, np.zeros(len(cases), bool)))
        estimator = Estimator(sample, 0.95)
        sizes = {"n": cases.n, "events": cases.events, "prevalence": cases.events / cases.n}
        figures = [estimator.row(*each) for each in sizes.items()]
        figures += [*auc_estimates(estimator), *linear_calibration(estimator)]
    return RunSummary(
        as_of="",
        data_sha256=str(risk.sum()),
        config_sha256="",
        outcome="y",
        cases=cases.n if figures else 0,
        pending=0 if figures else cases.n,
        events=cases.events,
        level=0.95,
        verdict=None,
        checks=(),
        warnings=(),
        models={"m": tuple(map(as_figure, figures))},
    )
