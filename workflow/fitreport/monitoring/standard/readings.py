"""A stored run's AUC, observed over expected and slope, each with a variance, so that batches can be added up."""

from dataclasses import dataclass
from math import inf, isfinite, isnan, nan, sqrt

import numpy as np
from scipy.special import ndtr, ndtri

from fitreport.bases import Basis
from fitreport.estimates import Estimate
from fitreport.monitoring.baseline import as_estimate
from fitreport.stats.intervals import critical_value
from fitreport.stats.sequential import Scale
from fitreport.stored.summary import RunSummary

MOST_RAISED = 3
"""A batch's own variance is raised towards the baseline's, case for case, by at most this factor."""


class Figures:
    """One model's figures of all the rows of one run. With classes, those of one against the rest. A lack is NaN."""

    def __init__(self, record: RunSummary, model: str, class_name: str = "") -> None:
        self.record, self.model = record, model
        own = (each for each in record.models.get(model, ()) if not each.group)
        rows = [each for each in own if each.class_name == class_name or each.measure == "n"]
        self._stored = {each.measure: each for each in rows if not each.point}
        if of_labels := [each for each in rows if each.class_name and each.measure == "balanced_accuracy"]:
            self._stored.setdefault("auc", of_labels[0])

    def __getitem__(self, measure: str) -> Estimate:
        return as_estimate(self._stored[measure]) if measure in self._stored else Estimate(measure=measure)

    def basis(self, measure: str) -> Basis:
        return Basis(self._stored[measure].basis) if measure in self._stored else Basis.EXTERNAL

    def error(self, measure: str, scale: Scale | None = None) -> float:
        """The standard error that the interval implies, on the scale if there is one."""
        ends = np.array([self[measure].lower, self[measure].upper])
        lower, upper = scale.forward(ends) if scale else ends
        return float(upper - lower) / (2 * critical_value(self.record.level)) or nan

    def size(self, measure: str) -> float:
        """What the measure's variance is inversely proportional to."""
        events, cases = self["events"].estimate, self["n"].estimate
        if not 0 < events < cases:
            return nan
        return events / self[measure].estimate if measure == "observed_expected" else events * (1 - events / cases)

    @property
    def is_partial(self) -> bool:
        """Whether outcomes are still to come, and those that are in may be no fair sample."""
        verdicts = (each for each in self.record.verdicts if (each.model, each.question) == (self.model, "data"))
        return bool(self.record.pending) and any(each.verdict == "inconclusive" for each in verdicts)


@dataclass(frozen=True)
class Reading:
    estimate: float
    variance: float
    """Of the estimate, once it is mapped to the measure's scale."""
    events: float = nan
    """Of a batch: the cases of the rarer class or, for observed over expected, those expected if they are more."""


def separation(auc: float) -> float:
    """How many standard deviations apart two normal classes with this AUC are."""
    return sqrt(2) * float(ndtri(auc))


def of_baseline(figures: Figures, measure: str, scale: Scale) -> Reading | None:
    """What the baseline says of new rows. None if it cannot say."""
    estimate, error = figures[measure].estimate, figures.error(measure, scale)
    if figures.basis(measure).is_learnt_from:
        estimate, unscaled = _on_new_rows(figures, measure)
        ends = scale.forward(estimate + np.array([-0.5, 0.5]) * min(unscaled, abs(estimate)))
        error = float(ends[1] - ends[0])
    return Reading(estimate, error**2) if isfinite(estimate) and 0 < error < inf else None


def _on_new_rows(figures: Figures, measure: str) -> tuple[float, float]:
    """An apparent figure less its optimism, and its standard error.

    The fit fixes its own calibration, so the errors of that come from the event rate and the AUC. The optimism is van
    Houwelingen and le Cessie's shrinkage (χ² − df) / χ², which only a fit with a likelihood has.
    """
    estimate, auc = figures[measure].estimate, figures["auc"].estimate
    if measure == "observed_expected":
        return estimate, estimate * figures.error("prevalence") / figures["prevalence"].estimate
    deviance = figures["deviance"].estimate
    chi_square, df = figures["null_deviance"].estimate - deviance, (figures["aic"].estimate - deviance) / 2 - 1
    if not (chi_square > df and 0.5 < auc < 1):
        return nan, nan
    shrinkage, apart = 1 - df / chi_square, separation(auc)
    if measure == "auc":
        return float(ndtr(shrinkage * apart / sqrt(2))), figures.error("auc")
    error = separation(min(auc + figures.error("auc"), (1 + auc) / 2)) - apart
    return shrinkage * estimate, estimate * error / apart


def of_batch(figures: Figures, measure: str, scale: Scale, unit_variance: float) -> Reading | None:
    """`unit_variance` is the baseline's variance times its size. None if the batch has no figure that can count.

    A small batch's own variance is too low just where its figure is extreme, and an AUC of 1 or of constant scores has
    none. So the baseline's, scaled to the batch's size, is a floor.
    """
    estimate = figures[measure].estimate
    if not isfinite(estimate) or figures.basis(measure).is_learnt_from:
        return None
    if measure == "observed_expected" and figures.is_partial:
        return None
    own, floor = figures.error(measure, scale) ** 2, unit_variance / figures.size(measure)
    events = min(figures["events"].estimate, figures["n"].estimate - figures["events"].estimate)
    if measure == "observed_expected":
        events = max(events, figures.size(measure))
    if isnan(own):
        return Reading(estimate, floor, events) if measure == "auc" and floor > 0 else None
    return Reading(estimate, min(floor, MOST_RAISED * own) if floor > own else own, events)
