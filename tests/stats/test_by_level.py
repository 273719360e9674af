import numpy as np
import pytest

from fitreport.stats.basis import OrthogonalBasis
from fitreport.stats.by_level import ByLevel
from fitreport.stats.refit import CompiledLikelihood
from fitreport.stats.separation import separated_rows


def sample(levels, rows, others):
    random = np.random.default_rng(1)
    level, x = random.permutation(np.arange(rows) % levels), random.normal(size=(rows, others))
    y = random.logistic(size=rows) < x.sum(axis=1) - 0.5
    return level, np.column_stack([np.ones(rows), x, np.eye(levels)[level][:, 1:]]), y


@pytest.mark.parametrize(
    ("link", "firth", "others", "rows"),
    [("logit", False, 2, 160), ("probit", False, 1, 900), ("logit", True, 2, 160), ("logit", False, 0, 160)],
)
def test_refits_by_level_are_those_of_the_full_hessian(link, firth, others, rows):
    level, design, y = sample(35, rows, others)
    random = np.random.default_rng(2)
    weight = random.uniform(0.5, 2, rows)
    columns, weights = OrthogonalBasis.of(design, weight).columns(design), random.poisson(1, (6, rows)) * weight
    plain = CompiledLikelihood(columns, y, link, True, firth)
    quick = ByLevel(columns, y, link, True, firth, levels=level, share=weight / weight.sum())
    expected, found = (each.maximise(weights, np.zeros(columns.shape[1])) for each in (plain, quick))
    np.testing.assert_allclose(found.coefficients, expected.coefficients, atol=1e-3)
    np.testing.assert_array_equal([found.converged, found.flat], [expected.converged, expected.flat])
    np.testing.assert_array_equal(*(each.diagnose(expected.coefficients, weights) for each in (quick, plain)))


def test_among_hundreds_of_levels_just_those_of_one_class_are_separated():
    level, design, y = sample(480, 3000, 1)
    rate = np.bincount(level, y) / np.bincount(level)
    np.testing.assert_array_equal(separated_rows(design, y), np.isin(rate, (0, 1))[level])
