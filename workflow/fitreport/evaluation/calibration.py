"""The measures of calibration, the smooth curve and the deciles."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from fitreport.estimates import Band, Curve, Estimate
from fitreport.evaluation import leaning
from fitreport.evaluation.bases import Estimates
from fitreport.evaluation.sample import Sample
from fitreport.evaluation.uncertainty import Estimator
from fitreport.settings import DecisionRule, Resampling
from fitreport.stats import calibration, calibration_gap, gap_quantiles, glm, intervals
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.calibration_gap import CalibrationGap
from fitreport.stats.chance import chi_square_p
from fitreport.stats.gap_quantiles import GapQuantiles
from fitreport.stats.measures import CALIBRATION, DEPLOYED_CALIBRATION, GAP_QUANTILES, GAP_SHARES, MEASURES, Measure
from fitreport.stats.quantiles import quantiles

BY_CONSTRUCTION = "no interval: the fit fixes it on its own rows"
A_TEST = "no interval: it is a test"
NO_ERROR = "no interval: its error cannot be estimated from these rows"
SATURATED = "undefined: the fit matches every group exactly, so there is nothing to test"
NO_FREEDOM = "undefined: the fit has too few distinct probabilities for its parameters, so there is nothing to test"
NO_SLOPE = "undefined: there is no corrected slope by which to shrink the curve"
BY_BAND = "bounded by the curve's Wald band"
BY_SLOPE = f"{BY_BAND}, shrunk by the slope"
EXACT_MATCH = 1e-6
"""Pearson's statistic is below this where only rounding parts the expected events from the observed."""
CURVE_POINTS = 80
FEWEST_LEVELS = 3
BENT, SURELY_BENT = 0.05, 0.001
"""The p-value below which a bend among rows left out is looked into, and that at which the reported fit confirms it."""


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
    gap_quantiles: GapQuantiles | None = None
    decile_sizes: tuple[float, ...] = ()
    """How many individuals each tenth stands for."""


def corrected_gaps(found: Calibration, estimates: Iterable[Estimate]) -> Iterator[Estimate]:
    """E50, E90 and Emax of a fit's apparent curve, shrunk by each slope among `estimates` that allows for optimism."""
    own = next((row for row in found.estimates if row.measure == "calibration_slope"), None)
    if not (own and found.gap_quantiles):
        return
    for slope in (row for row in estimates if row.measure == "calibration_slope" and row.basis.is_bootstrapped):
        blank = Estimate(model=slope.model, basis=slope.basis, measure="")
        if not (own.estimate > 0 and np.isfinite(slope.estimate)):
            yield from (replace(blank, measure=name, note=NO_SLOPE) for name in GAP_SHARES)
            continue
        # A fit that is too weak for its slope to have an interval may be flat on new rows.
        ends = slope.estimate, *((slope.lower, slope.upper) if np.isfinite(slope.lower) else (0.0, own.estimate))
        middle, *others = (found.gap_quantiles.figures(each / own.estimate) for each in ends)
        for name, (estimate, *band), *by_slope in zip(GAP_SHARES, middle, *others, strict=True):
            # The band is of the curve on these rows. That of a weak fit on others may be flatter still.
            bounds = np.array([*band, *(each[0] for each in by_slope)])
            row = replace(blank, measure=name, estimate=float(estimate), note=NO_ERROR)
            if np.isfinite(bounds).all():
                row = replace(row, lower=float(bounds.min()), upper=float(bounds.max()), method=BY_SLOPE, note="")
            yield row


def corrected_band(found: Calibration, curve: Curve) -> Band:
    """The apparent curve's band, moved on the log-odds to lie about the corrected `curve`."""
    assert found.smooth and found.smooth_band
    with np.errstate(invalid="ignore"):
        move = logit(curve.y) - logit(found.smooth.y)
        return Band(curve.x, *(expit(logit(end) + move) for end in (found.smooth_band.lower, found.smooth_band.upper)))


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
    if prevalence := decision.prevalence:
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
    """A bend among rows that were left out stands only if the reported fit shows it too. See leaning.py."""
    reported = sample.reported_rank
    if reported is None or not (sample.cases.has_both_classes and np.isfinite(reported + sample.scores.rank).all()):
        return _calibration(sample, sample, resampling, parameters, with_gap)
    own = None if leaning.has_large_tie(sample) else _calibration(sample, sample, resampling, parameters, with_gap)
    if own and not (own.gap and own.gap.bend_p < BENT):
        return own
    found = _calibration(sample, leaning.in_reported_order(sample), resampling, parameters, with_gap)
    return own if own and found.gap and found.gap.bend_p < SURELY_BENT else found


def _calibration(
    sample: Sample, shaped: Sample, resampling: Resampling, parameters: int, with_gap: bool
) -> Calibration:
    """The curve and the tenths are those of `shaped`. If that is another sample, they get this one's slope."""
    estimator, of_shape = Estimator(sample, resampling.level), Estimator(shaped, resampling.level)
    rows: list[Estimate] = []
    smooth = band = deciles = decile_band = curve = gap = spread = None
    sizes: tuple[float, ...] = ()
    if sample.scores.is_probability:
        deciles, decile_band, tests = _deciles(of_shape, parameters)
        rows = [*linear_calibration(estimator), *tests, *_spiegelhalter(estimator, parameters)]
        shrinkage, line_p = (1.0, np.nan) if shaped is sample else _shrinkage(of_shape, rows)
        if (fitted := _smooth(of_shape, resampling.seed)) is not None:
            smooth, band, curve, spread = fitted
            rows += [_ici(estimator, _shrunk(curve[0], shrinkage)), *_gap_quantiles(estimator, spread, shrinkage)]
            if shrinkage < 1:
                smooth, band = _shrunk_curve(smooth, band, shrinkage, sample.cases.events / sample.cases.n)
        if with_gap:
            sizes, gap = _individuals(shaped), _shrunk(_gap(of_shape, curve, resampling.seed), shrinkage)
            gap = gap if shaped is sample else replace(gap, p_value=calibration_gap.any_of(gap.bend_p, line_p))
    found = {row.measure: row for row in rows}
    # The others are in overall.py, which has the resamples.
    own = (measure for measure in CALIBRATION if not measure.is_resampled)
    estimates = [found.get(measure.name) or estimator.missing(measure) for measure in own]
    return Calibration(smooth, band, deciles, decile_band, tuple(estimates), gap, spread, sizes)


def _shrinkage(of_shape: Estimator, rows: list[Estimate]) -> tuple[float, float]:
    """The slope among `rows` as a share of that of the shape, and the p-value of a fault in that slope or the level."""
    own, shrinkage, distance = calibration.slope(of_shape.sample.scores.log_odds(), of_shape.sample.cases), 1.0, 0.0
    for row in rows:
        # Below 0, a slope shows only the leaning.
        if is_slope := row.measure == "calibration_slope":
            shrinkage = min(max(row.estimate, 0) / own.estimate, 1) if own and own.estimate > 0 else 1.0
        if (is_slope or row.measure == "calibration_intercept") and row.upper > row.estimate:
            fault = max(row.estimate, 0) - 1 if is_slope else row.estimate
            distance = max(distance, abs(fault) * of_shape.z / (row.upper - row.estimate))
    return shrinkage, min(2 * chi_square_p(distance**2, 1), 1)


def _shrunk(gap: CalibrationGap, shrinkage: float) -> CalibrationGap:
    if shrinkage == 1:
        return gap
    estimate = gap.stretched(shrinkage)
    lower, upper = (np.array([gap.lower, gap.upper]) + estimate - gap.estimate).clip(0, 1).tolist()
    # The slope has its own error, so shrinking by it proves no larger gap.
    return replace(gap, estimate=estimate, lower=min(lower, gap.lower), upper=upper)


def _shrunk_curve(smooth: Curve, band: Band, shrinkage: float, rate: float) -> tuple[Curve, Band]:
    log_odds = logit(smooth.y).clip(-calibration.FARTHEST_LOG_ODDS, calibration.FARTHEST_LOG_ODDS)
    move = (shrinkage - 1) * (log_odds - logit(rate))
    middle, lower, upper = (expit(logit(each) + move) for each in (smooth.y, band.lower, band.upper))
    return Curve(smooth.x, middle), Band(smooth.x, lower, upper)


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


def _smooth(estimator: Estimator, seed: int) -> tuple[Curve, Band, tuple[CalibrationGap, Floats], GapQuantiles] | None:
    """Gives the curve, its band, its mean gap from the diagonal with each row's rate, and the gap's quantiles."""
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
    x = np.linspace(*_rounded_inwards(*quantiles(risk, weight, np.array([0.001, 0.999]))), CURVE_POINTS)
    columns = columns_at(x)
    middle, half = columns @ fit.coefficients, estimator.z * np.sqrt(np.vecdot(columns @ covariance, columns).clip(0))
    typical = quantiles(risk, weight, calibration_gap.SHARES)
    points, rates = (typical, columns_at(typical)), expit(fit.likelihood.columns @ fit.coefficients)
    gap = calibration_gap.of_curve(fit, covariance, sample.scores.values, points, cases, estimator.level, seed)
    shares = np.array(list(GAP_SHARES.values()))
    sizes = gap_quantiles.of_cases(np.abs(rates - sample.scores.values), cases.weight, shares)
    even = gap_quantiles.of_cases(risk, weight, np.linspace(0, 1, gap_quantiles.POINTS))
    at_even = columns_at(even), fit.coefficients, covariance
    spread = GapQuantiles.of(shares, sizes, even, at_even, estimator.level, estimator.z, seed)
    return Curve(x, expit(middle)), Band(x, expit(middle - half), expit(middle + half)), (gap, rates), spread


def _rounded_inwards(low: float, high: float) -> tuple[float, float]:
    """To the fewest digits that keep nearly all the range. In a small sample its ends are the scores of single rows."""
    for digits in range(2, 15):
        below, above = (10.0 ** (digits - 1 - np.floor(np.log10(max(end, 1e-6)))) for end in (low, high))
        ends = np.ceil(low * below) / below, np.floor(high * above) / above
        if ends[1] - ends[0] >= 0.9 * (high - low):
            return ends
    return low, high


def _gap_quantiles(estimator: Estimator, spread: GapQuantiles, shrinkage: float) -> Iterator[Estimate]:
    for measure, (estimate, lower, upper) in zip(GAP_QUANTILES, spread.figures(shrinkage), strict=True):
        if np.isnan(upper):
            yield estimator.row(measure.name, estimate, note=NO_ERROR)
        else:
            yield estimator.bounded(measure, estimate, (lower, upper), BY_BAND)


def _individuals(sample: Sample) -> tuple[float, ...]:
    """In each tenth. Only a frequency weight makes a row stand for several."""
    risk, _, weight = _distinct(sample)
    group, cases = calibration.decile_groups(risk, weight), sample.cases
    sizes = np.bincount(group, weight)
    if cases.weighting != "frequency":
        sizes = np.minimum(sizes, np.bincount(_steps(sample, group), cases.weight > 0, len(sizes)))
    return tuple(sizes.tolist())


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
