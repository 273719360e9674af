"""What is reported of a Cox fit: its coefficients, its test against chance, its warnings and its description."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fitreport.estimates import Alert, Severity
from fitreport.models import reported
from fitreport.models.chance import MOST_PERMUTED_CASES, PERMUTE_BELOW
from fitreport.models.cox.cases import EVENT, TimedCases
from fitreport.models.cox.fitting import CauseFit, fit_cause
from fitreport.models.cox_equation import LINK
from fitreport.models.diagnostics import FEW_EVENTS_PER_PARAMETER, MODEST_R_SQUARED
from fitreport.models.fitting import OFFSET, Matrix, likelihood_estimates
from fitreport.models.summary import Coefficient, Description, ModelSummary, SampleSize, Test
from fitreport.models.term_parts import term_parts
from fitreport.models.training_rows import IMPUTATIONS
from fitreport.settings import ModelSettings
from fitreport.stats import cox_tests, sample_size
from fitreport.stats.arrays import Floats
from fitreport.stats.chance import chi_square_p
from fitreport.stats.cox import PartialLikelihood
from fitreport.stats.intervals import critical_value, wald_p
from fitreport.stored.equations import CoxEquation
from fitreport.words import first, joined, quoted, some_of

PARTIAL = "no interval: it is from the partial likelihood, and compares only Cox models with the same strata"


def summary_of(
    equation: CoxEquation,
    matrix: Matrix,
    fits: list[CauseFit],
    test: Test | None,
    shares: Floats | None,
    cases: TimedCases,
    settings: ModelSettings,
) -> ModelSummary:
    """`shares` are those of the variances that are owed to missing values, after multiple imputation."""
    fit, strata, encoding = fits[0], {*equation.formula.strata}, equation.encoding
    parts = dict(zip(encoding.names, encoding.products, strict=True))
    # The baselines take the place of the intercept, and of the strata's own columns.
    shown = [column for column, name in enumerate(matrix.names) if {part.factor for part in parts[name]} - strata]
    found = dict(zip(fit.kept.tolist(), _coefficients(fit, matrix, shares, cases, settings.level), strict=True))
    dropped = "dropped: the strata and the terms before it determine it"
    alerts = _alerts(equation, matrix, fits, [each for each in shown if each not in found], cases)
    # As in R, the information criteria count the events and not the rows.
    deviances, events = (-2 * fit.log_likelihood, -2 * fit.null_log_likelihood), cases.take(cases.cause == EVENT)
    estimates = likelihood_estimates(settings.name, *deviances, len(fit.kept), events)
    is_plain = cases.independent and len(fit.kept) and not fit.infinite.any()
    return ModelSummary(
        name=settings.name,
        description=_description(equation, cases),
        source=matrix.formula,
        link=LINK,
        term_parts=term_parts(encoding),
        coefficients=tuple(found.get(column) or Coefficient(matrix.names[column], note=dropped) for column in shown),
        parameters=len(fit.kept),
        events_per_parameter=cases.count(EVENT) / len(fit.kept) if len(fit.kept) else np.inf,
        likelihood_ratio=_likelihood_ratio(fit) if cases.independent and len(fit.kept) and shares is None else None,
        against_chance=test,
        why_no_test="the model has no predictors",
        cases=cases.n,
        events=events.n,
        estimates=tuple(row if np.isnan(row.estimate) else replace(row, note=PARTIAL) for row in estimates),
        sample_size=_riley(fit, cases) if is_plain else None,
        alerts=tuple(Alert(severity, text, settings.name) for severity, text in alerts),
    )


def against_chance(matrix: Matrix, fit: CauseFit, cases: TimedCases, seed: int) -> Test | None:
    """Strata and an offset predict too, so here they are columns of a model with one baseline."""
    points_right = True
    if fit.stratum.any() or matrix.offset is not None:
        values = matrix.values if matrix.offset is None else np.column_stack([matrix.values, matrix.offset])
        own, fit = fit, fit_cause(values, None, np.zeros(len(cases), int), cases)
        if matrix.offset is not None:
            # An offset's sign is not fitted, so it may point the wrong way.
            predictor = own.likelihood.predictor[:, None]
            points_right = replace(own.likelihood, x=predictor, predictor=np.zeros(len(cases))).score[0] >= 0
    if not (df := len(fit.kept)):
        return None
    null = PartialLikelihood(fit.likelihood.sets, fit.x @ fit.rotation, cases.weight, np.zeros(len(cases)))
    if not cases.independent:
        robust = cox_tests.robust_score_test(null, cases, seed)
        test = Test(robust.name, robust.statistic, df, robust.p_value)
    else:
        test = _likelihood_ratio(fit)
        if cases.count(EVENT) / df < PERMUTE_BELOW and cases.n <= MOST_PERMUTED_CASES:
            # Few events mislead the one test, and censoring that depends on the predictors the other. Both must pass.
            statistic, p_value = cox_tests.permutation_test(null, seed)
            test = Test("permutation test", statistic, df, p_value) if p_value > test.p_value else test
    return test if points_right else replace(test, p_value=1.0)


def without_maximum(fit: CauseFit, matrix: Matrix) -> str:
    return (
        f"the likelihood is monotone in {_infinite(fit, matrix)}: it rises without end, as when the terms put the "
        "events in perfect order, so there is no fit to report. Check that no predictor gives the time away, or use "
        "fewer terms."
    )


def _likelihood_ratio(fit: CauseFit) -> Test:
    statistic, df = max(2 * (fit.log_likelihood - fit.null_log_likelihood), 0.0), len(fit.kept)
    return Test("likelihood-ratio test", statistic, df, chi_square_p(statistic, df))


def _riley(fit: CauseFit, cases: TimedCases) -> SampleSize:
    slopes, ratio, events = len(fit.kept), _likelihood_ratio(fit).statistic, cases.count(EVENT)
    r_squared = (1 - slopes / ratio) * -np.expm1(-ratio / cases.n) if ratio > slopes else 0.0
    modest = MODEST_R_SQUARED * sample_size.highest_r_squared_over_time(events / cases.n)
    source = "this fit's, shrunk for its optimism"
    if r_squared < modest / 10:
        r_squared, source = modest, "15% of the highest possible, since this fit explains next to nothing"
    at_risk = float(cases.weight @ cases.time)
    needed = sample_size.minimum_cases_over_time(slopes, r_squared, events / at_risk, at_risk / cases.n, cases.horizon)
    return SampleSize(*needed, float(r_squared), source)


def _coefficients(
    fit: CauseFit, matrix: Matrix, shares: Floats | None, cases: TimedCases, level: float
) -> Iterator[Coefficient]:
    z = critical_value(level, cases)
    for place, column in enumerate(fit.kept):
        name, value = matrix.names[column], float(fit.coefficients[place])
        error = float(np.sqrt(np.maximum(fit.covariance[place, place], 0)))
        if fit.infinite[place]:
            yield Coefficient(name, note="no finite estimate: the likelihood is monotone")
        elif shares is None:
            yield Coefficient(name, value, error, value - z * error, value + z * error, wald_p(value, error, cases))
        else:
            yield reported.by_rubin(name, value, error, float(shares[place]), IMPUTATIONS, cases, level)


def _infinite(fit: CauseFit, matrix: Matrix) -> str:
    return first([matrix.names[column] for column in fit.kept[fit.infinite]], 6)


def _alerts(
    equation: CoxEquation, matrix: Matrix, fits: list[CauseFit], dropped: list[int], cases: TimedCases
) -> Iterator[tuple[Severity, str]]:
    for fit, cause in zip(fits, cases.causes, strict=True):
        events = "events" if cause == EVENT else f"competing events {quoted(cases.name_of(cause))}"
        if len(fits[0].kept) and not len(fit.kept):
            yield "note", f"The {events} are too few for a model, so their hazard is taken to owe nothing to the terms."
        if fit.infinite.any():
            text = (
                f"The likelihood of the {events} is monotone in {_infinite(fit, matrix)}, as when a level has "
                f"none, so some coefficients have no finite estimate and some hazards are put at 0. "
                "Check that no predictor gives the outcome away, or merge rare levels."
            )
            yield "grave" if cause == EVENT else "caution", text
        if (ratio := cases.count(cause) / max(len(fit.kept), 1e-9)) < FEW_EVENTS_PER_PARAMETER:
            few = f"only {np.floor(ratio * 10) / 10:g} {events} for each parameter"
            yield "caution", f"Overfitting is likely: there are {few}."
    pairs = zip(equation.strata.names, equation.causes[0].baselines, strict=True)
    if empty := [name for name, baseline in pairs if not baseline.steps[-1]]:
        yield "grave", f"No row with {some_of(empty)} had the event by the horizon, so its risk is 0. Merge strata."
    if dropped:
        names = first([matrix.names[column] for column in dropped], 6)
        yield "caution", f"Dropped from the fit, as constant or determined by the strata and earlier terms: {names}."


def _description(equation: CoxEquation, cases: TimedCases) -> Description:
    errors = "Wald intervals" if cases.independent else "sandwich standard errors"
    risk = "Its probability is the risk by the horizon, from the baseline hazard"
    risk += " of the row's stratum." if equation.formula.strata else "."
    if len(equation.causes) > 1:
        risk = (
            "Each kind of competing event had its own such model on the same terms, and its probability is the "
            "absolute risk by the horizon that the cause-specific hazards give."
        )
    return Description(
        phrase="a Cox model fitted here",
        label="Cox fit",
        family="A Cox proportional hazards model",
        method=joined(
            f"was a Cox proportional hazards model with the terms {equation.formula.in_full}, fitted to the whole "
            f"follow-up (partial likelihood with Efron's method for ties, and {errors}).",
            risk,
        ),
        account=risk,
        kind="Cox model",
        about_kind="A Cox model fitted here is judged by its risk at the horizon, and against chance by a test.",
        remark=OFFSET if equation.formula.offsets else "",
    )
