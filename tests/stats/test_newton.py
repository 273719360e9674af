import numpy as np
import pytest
import statsmodels.api as sm
from samples import simulated

from fitreport.resampling.bootstrap import Bootstrap
from fitreport.stats.basis import OrthogonalBasis
from fitreport.stats.cases import Cases
from fitreport.stats.glm import STATSMODELS_LINKS
from fitreport.stats.newton import Likelihood
from fitreport.stats.refit import CompiledLikelihood, Refitter


def setting(n):
    data = simulated(n)
    design = np.column_stack([np.ones(n), data.a, data.b * 1e3, data.g == "v"])
    return design, data.y.to_numpy(bool), OrthogonalBasis.of(design, np.ones(n))


@pytest.mark.parametrize("n", [300, 5000])
@pytest.mark.parametrize("link", STATSMODELS_LINKS)
def test_batched_refits_agree_with_statsmodels_on_copied_rows(link, n):
    design, y, basis = setting(n)
    likelihood = CompiledLikelihood(basis.columns(design), y, link)
    start = likelihood.maximise(np.ones((1, n)), np.zeros(4)).coefficients[0]
    weights = Bootstrap(2000, 1).draw(Cases.of(y), 0, range(4)).weight
    fits = Refitter(likelihood, Cases.of(y), start).refit(weights)
    family = sm.families.Binomial(getattr(sm.families.links, STATSMODELS_LINKS[link])())
    assert fits.converged.all()
    for weight, ours in zip(weights, fits.coefficients, strict=True):
        rows = np.repeat(np.arange(n), weight.astype(int))
        theirs = sm.GLM(y[rows] * 1.0, design[rows], family).fit(tol=1e-12)
        assert np.abs((basis.to_original @ ours - theirs.params) / theirs.bse).max() < 1e-3


def test_an_absent_level_learns_nothing_from_the_full_fit():
    design, y, basis = setting(300)
    likelihood, weights = Likelihood(basis.columns(design), y), (1 - design[:, 3])[None]
    first, second = (likelihood.maximise(weights, start) for start in (np.zeros(4), np.array([0, 1, 1, 2.0])))
    np.testing.assert_allclose(first.coefficients, second.coefficients, atol=1e-4)
    lost, separated = likelihood.diagnose(first.coefficients, weights)
    assert (first.flat[0], lost[0], separated[0]) == (True, True, False)


def test_a_separated_resample_converges_and_is_recognised():
    design, y, basis = setting(300)
    likelihood, weights = Likelihood(basis.columns(design), y), (1 - design[:, 3] * y)[None]
    fits = likelihood.maximise(weights, np.zeros(4))
    lost, separated = likelihood.diagnose(fits.coefficients, weights)
    assert (fits.converged[0], fits.flat[0], lost[0], separated[0]) == (True, True, False, True)


def test_the_compiled_series_match_the_library_functions():
    eta = np.linspace(-60, 60, 2001)[None]
    outcome = np.arange(2001) % 2 == 0
    ours = CompiledLikelihood(eta.T, outcome).derivatives(eta)
    np.testing.assert_allclose(ours, Likelihood(eta.T, outcome).derivatives(eta), rtol=0, atol=1e-12)
