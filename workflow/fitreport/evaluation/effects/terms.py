"""Does each term matter? Type II tests, so that a spline or a category is read as one thing."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.linalg import null_space

from fitreport.evaluation.effects.records import TermTest
from fitreport.formula import Encoding
from fitreport.models.design import Design
from fitreport.stats import glm, paired, score_test
from fitreport.stats.added_columns import Base
from fitreport.stats.arrays import Bools, Floats
from fitreport.stats.cases import Cases
from fitreport.stats.chance import chi_square_p

# Terms times rows times the squared columns. Beyond it, Wald's test stands in for the refits.
MOST_WORK = 1e10


def term_tests(
    design: Design, encoding: Encoding, cases: Cases, seed: int, is_pooled: bool = False
) -> Iterator[TermTest]:
    """Each is tested beside all the others but those that contain it."""
    free = [k for k, name in enumerate(encoding.names) if name not in encoding.formula.offsets]
    factors = factors_by_term(encoding)
    terms = np.array(encoding.terms)[free][design.basis.kept]
    whole = Base(replace(design.likelihood(cases.outcome), firth=False), design.coefficients, cases)
    if np.isnan(design.covariance).all():
        void = "no test: the same rows shrank or selected the terms"
        yield from (TermTest(term, int((terms == term).sum()), note=void) for term in factors)
        return
    by_wald = is_pooled or design.firth or len(factors) * design.columns.size * len(terms) > MOST_WORK
    for term, own in factors.items():
        above, tested = np.isin(terms, [other for other in factors if factors[other] > own]), terms == term
        df = int(tested.sum())
        if not df:
            yield TermTest(term, 0, note="no test: the terms before it determine it")
        elif by_wald and not design.is_separated:
            yield _wald(term, design, tested, above, cases)
        elif by_wald:
            yield TermTest(term, df, note="no test: the outcome is separated")
        else:
            larger, smaller = _without(whole, design, above), _without(whole, design, above | tested)
            statistic = max(smaller.deviance - larger.deviance, 0.0)
            if cases.independent:
                yield TermTest(term, df, statistic, chi_square_p(statistic, df), method="likelihood-ratio test")
                continue
            columns = smaller.likelihood.columns, larger.likelihood.columns
            test = score_test.design_based(*columns, smaller.eta, design.link, cases, seed, df)
            yield TermTest(term, df, test.statistic, test.p_value, method=test.name)


def factors_by_term(encoding: Encoding) -> dict[str, set[str]]:
    """Of the terms that have coefficients to test."""
    columns = zip(encoding.names, encoding.terms, encoding.products, strict=True)
    offsets = encoding.formula.offsets
    return {term: {part.factor for part in parts} for name, term, parts in columns if parts and name not in offsets}


def _without(whole: Base, design: Design, dropped: Bools) -> Base:
    """Refitted from where one Newton step would land."""
    if not dropped.any():
        return whole
    held = _unit_rows(design.basis.to_original[dropped])
    span, start = null_space(held), design.coefficients * (not design.is_separated)
    spread = glm.inverse_information(whole.likelihood, whole.cases, start) if design.is_separated else whole.inverse
    start = start - spread @ held.T @ np.linalg.solve(held @ spread @ held.T, held @ start)
    likelihood = replace(whole.likelihood, columns=design.columns @ span, has_intercept=False)
    return (
        Base.fitted(likelihood, whole.cases, start @ span) if span.size else Base(likelihood, start @ span, whole.cases)
    )


def _wald(term: str, design: Design, tested: Bools, above: Bools, cases: Cases) -> TermTest:
    def statistic(dropped: Bools) -> float:
        rows = _unit_rows(design.basis.to_original[dropped])
        return paired.wald_statistic(rows, design.coefficients, design.covariance) if dropped.any() else 0.0

    df, found = int(tested.sum()), max(statistic(tested | above) - statistic(above), 0.0)
    if score_test.has_few_units(cases, int((tested | above).sum())):
        return TermTest(term, df, note="no test: there are too few clusters for Wald's")
    return TermTest(term, df, found, chi_square_p(found, df), method="Wald test")


def _unit_rows(rows: Floats) -> Floats:
    return np.linalg.qr((rows / np.linalg.norm(rows, axis=1, keepdims=True)).T)[0].T
