"""The measures of calibration, the smooth curve and the deciles."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from fitreport.estimates import Band, Curve, Estimate
from fitreport.evaluation.bases import Estimates
from fitreport.evaluation.sample import Sample
from fitreport.evaluation.uncertainty import Estimator
from fitreport.settings import DecisionRule, Resampling
from fitreport.stats import calibration, calibration_gap, glm, intervals
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.calibration_gap import CalibrationGap
from fitreport.stats.chance import chi_square_p
from fitreport.stats.measures import CALIBRATION, DEPLOYED_CALIBRATION, MEASURES, Measure
from fitreport.stats.quantiles import quantiles

BY_CONSTRUCTION = "no interval: the fit fixes it on its own rows"
A_TEST = "no interval: it is a test"
NO_ERROR = "no interval: its error cannot be estimated from these rows"
SATURATED = "undefined: the fit matches every group exactly, so there is nothing to test"
NO_FREEDOM = "undefined: the fit has too few distinct probabilities for its parameters, so there is nothing to test"
EXACT_MATCH = 1e-6
"""Pearson's statistic is below this where only rounding parts the expected events from the observed."""
CURVE_POINTS = 80
FEWEST_LEVELS = 3


@dataclass(frozen=True)
class Calibration:
    smooth: Curve | None
    """Predicted probability and observed rate, from a spline in the log-odds. None if no curve can be fitted."""
    smooth_band: Band | None
    """Pointwise, by Wald's method."""
    deciles: Curve | None
    """The mean probability and the event rate in each tenth of the rows. None if the scores are no probabilities."""
    decile_band: Band | None
    """Wilson's interval for each rate."""
    estimates: tuple[Estimate, ...]
    gap: CalibrationGap | None = None
    """What the verdict rests on. A group has none, nor have scores that are no probabilities."""


def corrected_curve(found: Calibration, figures: Estimates) -> Curve | None:
    """The apparent curve, shrunk about the event rate by the slope that is left once optimism is removed."""
    slope, own = figures.leading("calibration_slope"), figures.observed("calibration_slope")
    if not (found.smooth and slope.basis.is_bootstrapped and np.isfinite(slope.estimate / own.estimate)):
        return None
    middle = logit(figures.observed("prevalence").estimate)
    return Curve(found.smooth.x, expit(middle + slope.estimate / own.estimate * (logit(found.smooth.y) - middle)))


def calibrate(
    samples: list[Sample], resampling: Resampling, decision: DecisionRule, parameters: int = 0
) -> Calibration:
    """The curve is that of the last sample: the held-out rows, if there are any. `parameters` are the fit's."""
    found = [calibration_of(sample, resampling, parameters, sample is samples[-1]) for sample in samples]
    estimates = [row for each in found for row in each.estimates]
    if decision.prices and (prevalence := decision.prices.prevalence):
        estimates += [
            row for sample in samples for row in _in_deployment(Estimator(sample, resampling.level), prevalence)
        ]
    return replace(found[-1], estimates=tuple(estimates))


def _in_deployment(estimator: Estimator, prevalence: float) -> list[Estimate]:
    """Each class is weighted to its share in use. That share is stated, so rows vary only within their class."""
    sample, cases = estimator.sample, estimator.sample.cases
    if not sample.scores.is_probability:
        return [estimator.row(each.name, note=sample.scores.not_probability) for each in DEPLOYED_CALIBRATION]
    classes, totals = cases.outcome.astype(int), np.array([cases.n - cases.events, cases.events])
    factor = (np.array([1 - prevalence, prevalence]) * cases.n / totals)[classes]
    in_use = replace(cases, weight=cases.weight * factor, weighting="sampling")
    risk, log_odds, rows = sample.scores.values, sample.scores.log_odds(), []
    expected = in_use.weight @ risk
    ratio = calibration.Term(in_use.events / expected, np.nan, -risk / expected, risk) if expected > 0 else None
    terms = (ratio, calibration.intercept(log_odds, in_use), calibration.slope(log_odds, in_use))
    for measure, term in zip(DEPLOYED_CALIBRATION, terms, strict=True):
        if term is None:
            rows.append(estimator.missing(measure))
            continue
        pull = factor * term.influence
        error = cases.standard_error(pull - (np.bincount(classes, cases.weight * pull) / totals)[classes])
        rows.append(_wald(estimator, measure, term.estimate, error, "Wald, with each class reweighted"))
    return rows


def _wald(estimator: Estimator, measure: Measure, value: float, error: float, method: str) -> Estimate:
    if not error > 0:
        return estimator.row(measure.name, value, note=NO_ERROR)
    ends = np.array([-error, error]) * estimator.z
    if measure.unit == "ratio":
        return estimator.bounded(measure, value, tuple(value * np.exp(ends)), f"{method}, log scale")
    return estimator.bounded(measure, value, tuple(value + ends), method)


def calibration_of(sample: Sample, resampling: Resampling, parameters: int = 0, with_gap: bool = False) -> Calibration:
    estimator = Estimator(sample, resampling.level)
    rows: list[Estimate] = []
    smooth = band = deciles = decile_band = curve = gap = None
    if sample.scores.is_probability:
        deciles, decile_band, tests = _deciles(estimator, parameters)
        rows = [*linear_calibration(estimator), *tests, *_spiegelhalter(estimator, parameters)]
        if (fitted := _smooth(estimator, resampling.seed)) is not None:
            smooth, band, curve = fitted
            rows.append(_ici(estimator, curve[0]))
        gap = _gap(estimator, curve, resampling.seed) if with_gap else None
    found = {row.measure: row for row in rows}
    # The others are in overall.py, which has the resamples.
    own = (measure for measure in CALIBRATION if not measure.is_resampled)
    estimates = [found.get(measure.name) or estimator.missing(measure) for measure in own]
    return Calibration(smooth, band, deciles, decile_band, tuple(estimates), gap)


def linear_calibration(estimator: Estimator) -> list[Estimate]:
    """Estimates the faults that a shift and a stretch of the log-odds would mend."""
    sample, cases = estimator.sample, estimator.sample.cases
    risk, log_odds = sample.scores.values, sample.scores.log_odds()
    method = "Wald" if cases.independent else "Wald, with a design-based variance"
    rows = []

    def add(name: str, value: float, error: float, ideal: float) -> None:
        if sample.basis.is_learnt_from and not sample.group and abs(value - ideal) < 1e-7:
            rows.append(estimator.row(name, ideal, note=BY_CONSTRUCTION))
        else:
            rows.append(_wald(estimator, MEASURES[name], value, error, method))

    if not np.isnan((ratio := calibration.observed_over_expected(risk, cases))[0]):
        add("observed_expected", *ratio, 1)
    if (shift := calibration.intercept(log_odds, cases)) is not None:
        add("calibration_intercept", shift.estimate, shift.error, 0)
    if (fit := calibration.slope(log_odds, cases)) is not None:
        add("calibration_slope", fit.estimate, fit.error, 1)
        saved = (cases.outcome - risk) ** 2 - (cases.outcome - fit.risk) ** 2
        gain = cases.weight @ saved / cases.n
        add("recalibration_gain", gain, cases.standard_error(saved - gain) / cases.n, 0)
    return rows


def _spiegelhalter(estimator: Estimator, parameters: int) -> list[Estimate]:
    sample = estimator.sample
    if sample.basis.is_learnt_from:
        risk, events, weight = _distinct(sample)
        if _matches(events, risk * weight, weight):
            return [estimator.row("spiegelhalter_z", note=SATURATED)]
        if len(risk) <= parameters:
            return [estimator.row("spiegelhalter_z", note=NO_FREEDOM)]
    statistic = calibration.spiegelhalter_z(sample.scores.values, sample.cases)
    return [estimator.row("spiegelhalter_z", statistic, note=A_TEST)] if np.isfinite(statistic) else []


def _matches(observed: Floats, expected: Floats, size: Floats) -> bool:
    """A group of one class is matched by a probability that is all but 0 or 1."""
    return bool(((observed - expected) ** 2 / np.maximum(expected * (1 - expected / size), 1)).sum() < EXACT_MATCH)


def _distinct(sample: Sample) -> tuple[Floats, Floats, Floats]:
    """The distinct probabilities from the lowest up, with the events and the cases at each."""
    events, non_events = np.diff(sample.counts.flagged[:2])[:, ::-1]
    return sample.scores.value(sample.counts.levels[::-1]), events, events + non_events


def _deciles(estimator: Estimator, parameters: int) -> tuple[Curve, Band, list[Estimate]]:
    sample = estimator.sample
    risk, events, weight = _distinct(sample)
    group = calibration.decile_groups(risk, weight)
    observed, expected, size = (np.bincount(group, values) for values in (events, risk * weight, weight))
    rate = observed / size
    lower, upper = np.transpose([intervals.wilson(*each, estimator.z) for each in zip(rate, size, strict=True)])
    statistic, rows = calibration.hosmer_lemeshow(observed, expected, size), []
    is_apparent, df, cause = sample.basis.is_learnt_from, len(size), ""
    if is_apparent and not sample.group:
        df = calibration.hosmer_lemeshow_df(len(size), len(risk), parameters)
    if not sample.cases.independent:
        lower = upper = np.full(len(rate), np.nan)
        cause = "undefined: the test assumes independent, equally weighted rows"
    if is_apparent and _matches(observed, expected, size):
        cause = SATURATED
    if cause := cause or (NO_FREEDOM if df < 1 else ""):
        rows = [estimator.row(name, note=cause) for name in ("hosmer_lemeshow", "hosmer_lemeshow_p")]
    elif np.isfinite(statistic):
        figures = {"hosmer_lemeshow": statistic, "hosmer_lemeshow_p": chi_square_p(statistic, df)}
        rows = [estimator.row(name, value, note=f"{A_TEST}, on {len(size)} groups") for name, value in figures.items()]
    return Curve(expected / size, rate), Band(expected / size, lower, upper), rows


def _smooth(estimator: Estimator, seed: int) -> tuple[Curve, Band, tuple[CalibrationGap, Floats]] | None:
    """Gives the curve, its band, and its gap from the diagonal with the rate that it gives each row."""
    sample, cases, edge = estimator.sample, estimator.sample.cases, calibration.FARTHEST_LOG_ODDS
    if len(sample.counts.levels) < FEWEST_LEVELS:
        return None
    if (found := calibration.smooth(sample.scores.log_odds().clip(-edge, edge), cases)) is None:
        return None
    fit, knots = found
    covariance = glm.covariance(fit.likelihood, cases, fit.coefficients)

    def columns_at(risks: Floats) -> Floats:
        return fit.basis.columns(calibration.spline_columns(logit(risks).clip(-edge, edge), knots))

    risk, _, weight = _distinct(sample)
    # Beyond the outermost few rows the curve would be the spline's guess.
    lowest, highest = quantiles(risk, weight, np.array([0.001, 0.999]))
    x = np.linspace(lowest, highest, CURVE_POINTS)
    columns = columns_at(x)
    middle, half = columns @ fit.coefficients, estimator.z * np.sqrt(np.vecdot(columns @ covariance, columns).clip(0))
    typical = quantiles(risk, weight, calibration_gap.SHARES)
    points, rates = (typical, columns_at(typical)), expit(fit.likelihood.columns @ fit.coefficients)
    gap = calibration_gap.of_curve(fit, covariance, sample.scores.values, points, cases, estimator.level, seed)
    return Curve(x, expit(middle)), Band(x, expit(middle - half), expit(middle + half)), (gap, rates)


def _ici(estimator: Estimator, gap: CalibrationGap) -> Estimate:
    if np.isnan(gap.upper):
        return estimator.row("ici", gap.estimate, note=NO_ERROR)
    return estimator.bounded(MEASURES["ici"], gap.estimate, (gap.lower, gap.upper), "bounded by the curve's Wald error")


def _steps(sample: Sample, group: Ints) -> Ints:
    """Each row's group, from that of each distinct probability."""
    return np.searchsorted(sample.counts.levels[::-1][np.flatnonzero(np.diff(group))], sample.scores.rank)


def _gap(estimator: Estimator, curve: tuple[CalibrationGap, Floats] | None, seed: int) -> CalibrationGap:
    sample, (distinct, _, weight) = estimator.sample, _distinct(estimator.sample)
    group = calibration.decile_groups(distinct, weight)
    if len(distinct) <= calibration_gap.MOST_STEPS:
        group = np.arange(len(distinct))
    risk, cases = sample.scores.values, sample.cases
    gap = calibration_gap.mean_gap(curve, risk, _steps(sample, group), cases, estimator.level, seed)
    if curve and len(distinct) > calibration_gap.MOST_STEPS:
        fine = calibration.decile_groups(distinct, weight, calibration_gap.fine_steps(cases))
        gap = calibration_gap.with_ripples(gap, curve[1], risk, _steps(sample, fine), cases)
    row = _ici(estimator, gap)
    return replace(gap, lower=row.lower, upper=row.upper)
