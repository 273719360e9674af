"""Does each term of a formula for several classes matter? Type II tests, over all the classes at once."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from fitreport.evaluation.effects.records import TermTest
from fitreport.evaluation.effects.terms import MOST_WORK
from fitreport.formula import Encoding
from fitreport.models.classes.design import ClassDesign
from fitreport.outcomes.classes.cases import ClassCases
from fitreport.stats import paired, score_test
from fitreport.stats.arrays import Bools
from fitreport.stats.basis import OrthogonalBasis
from fitreport.stats.chance import chi_square_p
from fitreport.stats.class_likelihood import ClassLikelihood
from fitreport.stats.class_links import CLASS_LINKS
from fitreport.stats.class_score_test import ClassBase

FEW_CLUSTERS = "no test: there are too few clusters for its columns"


def term_tests(design: ClassDesign, encoding: Encoding, cases: ClassCases, is_pooled: bool) -> Iterator[TermTest]:
    """Each is tested beside all the others but those that contain it."""
    columns = zip(encoding.terms, encoding.products, strict=True)
    factors = {term: {part.factor for part in parts} for term, parts in columns if parts}
    terms, link = np.array(encoding.terms)[design.basis.kept], CLASS_LINKS[design.link]
    by_wald = is_pooled or len(factors) * design.columns.size * len(design.coefficients) * cases.classes > MOST_WORK
    # The design matrix's own columns, centred, and scaled so that their units cannot matter.
    inverse = np.linalg.inv(design.basis.rotation)
    original = design.columns @ (inverse / np.linalg.norm(inverse, axis=0))

    @cache
    def without(dropped: frozenset[str]) -> ClassBase:
        kept = original[:, ~np.isin(terms, list(dropped))]
        kept[:, 0] = 1
        own = OrthogonalBasis.of(kept, cases.weight).columns(kept)
        return ClassBase.fitted(ClassLikelihood.of(own, cases.label, cases.classes, link), cases)

    for term, own in factors.items():
        above, tested = frozenset(other for other in factors if factors[other] > own), terms == term
        df = len(np.unique(link.places(cases.classes - 1, int(tested.sum()))))
        if not df:
            yield TermTest(term, 0, note="no test: the terms before it determine it")
        elif by_wald and design.is_separated:
            yield TermTest(term, df, note="no test: the classes are separated")
        elif by_wald and score_test.has_few_units(cases, df):
            yield TermTest(term, df, note=FEW_CLUSTERS)
        elif by_wald:
            containing = np.isin(terms, list(above))
            found = max(_wald(design, cases, containing | tested) - _wald(design, cases, containing), 0.0)
            yield TermTest(term, df, found, chi_square_p(found, df), method="Wald test")
        elif cases.independent:
            found = max(without(above | {term}).deviance - without(above).deviance, 0.0)
            yield TermTest(term, df, found, chi_square_p(found, df), method="likelihood-ratio test")
        else:
            smaller = without(above | {term})
            added = smaller.lone_test(smaller.as_terms(original[:, tested]))
            test = TermTest(term, added.df, added.statistic, added.p_value, method="robust score test")
            yield TermTest(term, df, note=FEW_CLUSTERS) if np.isnan(added.p_value) else test


def _wald(design: ClassDesign, cases: ClassCases, dropped: Bools) -> float:
    if not dropped.any():
        return 0.0
    held, rows = design.basis.to_original[dropped, 1:], []
    for places in np.unique(design.likelihood(cases).block.places[:, 1:], axis=0):
        rows.append(own := np.zeros((len(held), len(design.coefficients))))
        own[:, places] = np.linalg.qr((held / np.linalg.norm(held, axis=1, keepdims=True)).T)[0].T
    return paired.wald_statistic(np.vstack(rows), design.coefficients, design.covariance)
