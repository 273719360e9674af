"""What a Cox model says of its terms and predictors, for the event's own hazard."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitreport import formula
from fitreport.evaluation.effects.records import TermTest
from fitreport.evaluation.effects.terms import MOST_WORK, factors_by_term
from fitreport.formula import Encoding
from fitreport.models.cox.cases import TimedCases
from fitreport.models.cox.fitting import CauseFit, fit_cause
from fitreport.models.equation import with_missing_filled
from fitreport.stats import score_test
from fitreport.stats.arrays import Bools, Floats
from fitreport.stats.chance import chi_square_p
from fitreport.stats.hazard_tests import ScoreTests
from fitreport.stored.equations import CoxEquation


def log_hazard_with_doubt(equation: CoxEquation, fit: CauseFit, frame: pd.DataFrame) -> tuple[Floats, Floats | None]:
    """The linear predictor, or NaN. The squares of each row of the second add up to its variance."""
    frame = with_missing_filled(equation, frame)
    usable = formula.scorable(equation.encoding, frame)
    matrix = np.full((len(frame), len(equation.terms)), np.nan)
    if usable.any():
        matrix[usable] = formula.design_matrix(equation.encoding, frame[usable], np.flatnonzero(usable))
    centre, coefficients = np.array([(term.centre, term.coefficient) for term in equation.terms]).T
    matrix -= centre
    if fit.infinite.any() or not np.isfinite(fit.covariance).all():
        return matrix @ coefficients, None
    errors = np.sqrt(np.diag(fit.covariance))
    spread, directions = np.linalg.eigh(fit.covariance / np.outer(errors, errors))
    return matrix @ coefficients, matrix[:, fit.kept] * errors @ (directions * np.sqrt(spread.clip(0)))


def term_tests(fit: CauseFit, encoding: Encoding, cases: TimedCases, is_pooled: bool) -> Iterator[TermTest]:
    """Each is tested beside all the others but those that contain it."""
    factors, terms = factors_by_term(encoding), np.array(encoding.terms)[fit.kept]
    by_wald = is_pooled or len(factors) * fit.x.size * len(terms) > MOST_WORK

    def without(dropped: Bools) -> CauseFit:
        return fit_cause(fit.x[:, ~dropped], fit.offset, fit.stratum, cases) if dropped.any() else fit

    for term, own in factors.items():
        above, tested = np.isin(terms, [other for other in factors if factors[other] > own]), terms == term
        if own <= {*encoding.formula.strata}:
            continue
        if not (df := int(tested.sum())):
            yield TermTest(term, 0, note="no test: the terms before it, or the strata, determine it")
        elif by_wald and fit.infinite.any():
            yield TermTest(term, df, note="no test: a coefficient has no finite estimate")
        elif not cases.independent and score_test.has_few_units(cases, int((tested | above).sum())) and by_wald:
            yield TermTest(term, df, note="no test: there are too few clusters for Wald's")
        elif by_wald:
            statistic = max(_wald(fit, tested | above) - _wald(fit, above), 0.0)
            yield TermTest(term, df, statistic, chi_square_p(statistic, df), method="Wald test")
        elif cases.independent:
            statistic = max(2 * (without(above).log_likelihood - without(above | tested).log_likelihood), 0.0)
            yield TermTest(term, df, statistic, chi_square_p(statistic, df), method="likelihood-ratio test")
        else:
            [added] = ScoreTests(without(above | tested).likelihood, cases).of_columns([(fit.x[:, tested], 0)])
            if np.isnan(added.p_value):
                yield TermTest(term, df, note="no test: there are too few clusters for its columns")
            else:
                yield TermTest(term, df, added.statistic, added.p_value, method="robust score test")


def _wald(fit: CauseFit, tested: Bools) -> float:
    covariance = fit.covariance[np.ix_(tested, tested)]
    errors = np.sqrt(np.diag(covariance))
    z = fit.coefficients[tested] / errors
    return float(z @ np.linalg.pinv(covariance / np.outer(errors, errors), hermitian=True) @ z)
