"""Why a model's figures differ from its baseline's: the population, or the relation of scores to outcomes.

The baseline's curve says what to expect of today's rows. Expected less baseline is what the population explains, and
real less expected is the change in the relation.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import hypot, isfinite, nan, sqrt

import numpy as np
from scipy.special import expit, logit

from fitreport.evaluation.risk_curve import Chances, measures_of
from fitreport.evaluation.since_baseline import Change
from fitreport.settings import Margins
from fitreport.stats import expected, risk_curve
from fitreport.stats.cases import Cases
from fitreport.stats.intervals import critical_value_for_clusters
from fitreport.stats.scores import Scores
from fitreport.stored.curves import Attribution, Cause, Departure, Pair, Part, Remedy, StoredCurve

WORTH_MENDING = 0.5
"""A clear change calls for a remedy once it reaches this share of the margin that makes a fault."""
SLOPE_MARGIN = 0.2
"""And a clear change in the slope, once it reaches this."""
SHARED_BY = 4
"""The tests of the level, the slope and the population each take one in so many of the chances of error."""

REFIT = "Scores rank the outcomes less well than they did for such cases, which no recalibration can mend."
LEVEL = "The same scores now stand for a {} rate of events."
SLOPE = "The rate of events now rises {} steeply with the score."
SOUND = "Scores relate to outcomes much as they did."
HARMLESS = "The relation of scores to outcomes has changed, but not for the worse."
TOO_FEW = "No change in how scores relate to outcomes is shown, but one that matters cannot be ruled out."


@dataclass(frozen=True)
class ExpectedMeasure:
    value: float
    in_baseline: float
    """What the curve expects of the baseline's own rows."""
    population_error: float
    """The standard error of the difference between those two."""
    relation_error: float
    """That of the real figure less `value`."""


@dataclass(frozen=True)
class AgainstCurve:
    """The rows that have outcomes, held against the baseline's curve."""

    measures: dict[str, ExpectedMeasure]
    departure: Departure | None = None
    departure_error: Pair = (nan, nan)
    """It allows for the curve's error and the variation between batches too."""
    auc_at_new_level: float = nan
    """The AUC to expect if nothing but the level had changed."""
    clusters: int = 0
    model: str = ""
    why_no_curve: str = ""
    """A clause. There are then no measures."""


def against_curve(
    scores: Scores, cases: Cases, cut: float, curve: StoredCurve, history: Sequence[Departure] = ()
) -> AgainstCurve:
    chances, measures = Chances.by_curve(curve, scores, cases.weight, history), {}
    chance = chances.chance
    for name, each in measures_of(scores, chance, cases, scores.rank > cut).items():
        if (before := curve.measures.get(name)) is None:
            continue
        # The curve's error is common to both populations, so most of it cancels.
        gradient = chances.gradient(each.by_outcome, cases)[:-2] - before.gradient
        drawn = cases.standard_error(each.by_row(chance)) ** 2 + before.variance
        residual = each.by_outcome * (cases.outcome - chance)
        # The variance that the rows show has the design's effect. That by the curve holds where events are few.
        seen = cases.standard_error(residual - cases.weight @ residual / cases.n) ** 2
        noise = np.fmax(seen, chances.of_outcomes(each.by_outcome, cases))
        measures[name] = ExpectedMeasure(
            each.value,
            before.expected,
            sqrt(drawn + max(gradient @ np.array(curve.covariance) @ gradient, 0)),
            sqrt(noise + chances.of_curve(each.by_outcome, cases)),
        )
    if (found := risk_curve.departure(logit(chance), cases)) is None:
        return AgainstCurve(measures, clusters=cases.clusters)
    (level, slope), variance, say = found[0].tolist(), found[1], found[2].T @ chances.columns
    level_error, slope_error = np.sqrt(variance + (say @ chances.covariance @ say.T).diagonal()).tolist()
    return AgainstCurve(
        measures,
        Departure(curve=curve.identity, estimate=(level, slope), variance=(float(variance[0]), float(variance[1]))),
        (level_error, slope_error),
        expected.auc(scores.rank, expit(logit(chance) + level), cases.weight).value,
        cases.clusters,
    )


def attribute(
    found: AgainstCurve,
    changes: Mapping[str, Change],
    level: float,
    margins: Margins,
    inputs: tuple[str, ...] = (),
    doubt: str = "",
) -> Attribution | None:
    """`changes` are by measure. `doubt` is why the outcomes may mislead, if they may. None without an AUC to split."""
    z = critical_value_for_clusters(level, found.clusters)
    parts = {
        name: _part(each, changes[name], z)
        for name, each in found.measures.items()
        if name in changes and isfinite(changes[name].change + each.population_error + each.relation_error)
    }
    if not parts.keys() >= {"auc", "prevalence"}:
        return None
    remedy, reason = _remedy(found, parts, changes, level, margins)
    stricter = critical_value_for_clusters(1 - (1 - level) / SHARED_BY, found.clusters) / z
    population = any(
        abs(each.population) > stricter * (each.population_upper - each.population)
        for each in (parts["auc"], parts["prevalence"])
    )
    relation = remedy in ("recalibrate", "refit") or reason == HARMLESS
    if doubt:
        remedy, reason, relation = "undecided", f"No remedy can be chosen, as {doubt}.", False
    cause: Cause = ("both" if relation else "population") if population else "relation" if relation else "none"
    return Attribution(
        cause=cause,
        remedy=remedy,
        reason=reason,
        inputs=inputs,
        parts=tuple(parts.values()),
        departure=None if doubt else found.departure,
    )


def _part(figure: ExpectedMeasure, change: Change, z: float) -> Part:
    population, relation = figure.value - change.before, change.now - figure.value
    # The baseline's own figure lies off its curve by chance, and that is no change of population.
    half = z * hypot(figure.population_error, figure.in_baseline - change.before)
    return Part(
        point=change.point,
        measure=change.measure,
        before=change.before,
        expected=figure.value,
        now=change.now,
        population=population,
        population_lower=population - half,
        population_upper=population + half,
        relation=relation,
        relation_lower=relation - z * figure.relation_error,
        relation_upper=relation + z * figure.relation_error,
    )


def _remedy(
    found: AgainstCurve, parts: dict[str, Part], changes: Mapping[str, Change], level: float, margins: Margins
) -> tuple[Remedy, str]:
    """Refit for a loss of ranking, and recalibrate for a new level or slope. `none` needs both to be ruled out."""
    if found.departure is None:
        return "undecided", TOO_FEW
    auc, rate, (shift, tilt) = parts["auc"], parts["prevalence"], found.departure.estimate
    strict, one_sided = (
        critical_value_for_clusters(each, found.clusters) for each in (1 - (1 - level) / SHARED_BY, 2 * level - 1)
    )
    is_shifted, is_tilted = np.abs((shift, tilt)) > strict * np.array(found.departure_error)
    # A new level moves the AUC a little by itself.
    loss, auc_error = found.auc_at_new_level - auc.now, found.measures["auc"].relation_error
    is_worse = loss > critical_value_for_clusters(level, found.clusters) * auc_error or (is_tilted and tilt < 0)
    if is_worse and loss >= WORTH_MENDING * margins.auc_loss:
        return "refit", REFIT
    rate_margin = margins.calibration * min(rate.expected, 1 - rate.expected)
    is_shifted &= abs(rate.relation) >= WORTH_MENDING * rate_margin
    is_tilted &= abs(tilt) >= SLOPE_MARGIN
    # A change may bring probabilities that were off into line.
    ratio, slope = parts.get("observed_expected"), changes.get("calibration_slope")
    if is_shifted and not (ratio and ratio.now and abs(rate.now - rate.now / ratio.now) < WORTH_MENDING * rate_margin):
        return "recalibrate", LEVEL.format("higher" if shift > 0 else "lower")
    if is_tilted and not (slope and abs(slope.now - 1) < WORTH_MENDING * SLOPE_MARGIN):
        return "recalibrate", SLOPE.format("more" if tilt > 0 else "less")
    keeps_ranking = loss + one_sided * auc_error < margins.auc_loss
    if keeps_ranking and (is_shifted or is_tilted):
        return "none", HARMLESS
    keeps_level = abs(rate.relation) + one_sided * found.measures["prevalence"].relation_error < rate_margin
    return ("none", SOUND) if keeps_ranking and keeps_level else ("undecided", TOO_FEW)
