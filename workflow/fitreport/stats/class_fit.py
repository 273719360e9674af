"""The reported fit of a multinomial or proportional-odds model."""

import warnings
from dataclasses import dataclass

import numpy as np

from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.class_likelihood import ClassLikelihood

# statsmodels takes no weights for these models, so counted rows are written out for it, up to so many cases.
MOST_WRITTEN_OUT = 200_000


@dataclass(frozen=True)
class Separation:
    """Where the likelihood has no maximum."""

    rows: Ints
    """Those in which some class's probability goes to 0."""
    classes: Ints
    """Those classes."""
    free: Floats
    """As columns, the directions in which the coefficients have no finite estimate."""


@dataclass(frozen=True)
class ClassFit:
    coefficients: Floats
    covariance: Floats
    converged: bool
    separation: Separation | None


def fit(likelihood: ClassLikelihood, cases: Cases) -> ClassFit:
    """Fits by statsmodels, started from our own solution. Sampling weights and separation, which it lacks, are ours."""
    ours = likelihood.maximise(cases.weight, likelihood.null(cases.weight), tolerance=1e-13)
    coefficients, found = ours.coefficients, None
    if not ours.converged or likelihood.flat_directions(ours.hessian, cases.weight):
        found = separation(likelihood)
    is_counted = cases.weighting == "frequency" and cases.n <= MOST_WRITTEN_OUT and not (cases.weight % 1).any()
    if ours.converged and not found and (cases.weighting == "none" or is_counted):
        coefficients = _by_statsmodels(likelihood, cases, coefficients)
    return ClassFit(coefficients, covariance(likelihood, cases, coefficients), ours.converged, found)


def covariance(likelihood: ClassLikelihood, cases: Cases, coefficients: Floats) -> Floats:
    """The inverse of the observed information or, with clusters or sampling weights, the sandwich estimator."""
    bread = np.linalg.inv(likelihood.hessian(coefficients, cases.weight))
    if cases.independent:
        return bread
    slope = likelihood.link.slope(likelihood.block.predictor(coefficients), likelihood.marks)
    return cases.covariance(likelihood.block.by_row(slope) @ bread)


def separation(likelihood: ClassLikelihood) -> Separation | None:
    """Looks for a direction that makes no row's class less likely against any rival, and some row's more."""
    from scipy import sparse  # Late: these load SciPy's optimisers.

    from fitreport.stats.separation import strictly_met

    block = likelihood.block
    row, rival, multipliers = likelihood.link.contrasts(likelihood.label, likelihood.classes)
    columns, coefficient = sparse.csr_array(block.columns), sparse.eye_array(block.size, format="csr")
    signed = sparse.csr_array((len(row), block.size))
    for own, places in zip(multipliers.T, block.places, strict=True):
        used = np.flatnonzero(own)
        chosen = sparse.csr_array((own[used], (used, row[used])), shape=(len(row), len(block.columns)))
        signed += chosen @ columns @ coefficient[places]
    if not (met := strictly_met(signed)).any():
        return None
    spread, directions = np.linalg.eigh((signed[~met].T @ signed[~met]).toarray())
    return Separation(np.unique(row[met]), np.unique(rival[met]), directions[:, spread <= 1e-10 * len(row)])


def _by_statsmodels(likelihood: ClassLikelihood, cases: Cases, start: Floats) -> Floats:
    rows = np.repeat(np.arange(len(cases)), cases.weight.astype(int))
    fitter = _multinomial if likelihood.link.kind == "multinomial" else _proportional_odds
    with warnings.catch_warnings():
        # Separation and convergence are judged here, and reported in words.
        warnings.simplefilter("ignore")
        found = fitter(likelihood.label[rows], likelihood.block.columns[rows], start)
        # Its exponentials overflow on extreme rows. The likelihood is the judge.
        theirs, ours = (likelihood.deviance(each, cases.weight) for each in (found, start))
    return found if theirs <= ours + 1e-12 * (1 + ours) else start


def _multinomial(label: Ints, columns: Floats, start: Floats) -> Floats:
    from statsmodels.discrete.discrete_model import MNLogit

    by_class = start.reshape(columns.shape[1], -1).ravel(order="F")
    result = MNLogit(label, columns, check_rank=False).fit(by_class, method="bfgs", disp=False, skip_hessian=True)
    return np.asarray(result.params).ravel()


def _proportional_odds(label: Ints, columns: Floats, start: Floats) -> Floats:
    """It takes slopes of the other sign, then the first cut, then the logarithms of the steps between cuts."""
    from statsmodels.miscmodels.ordinal_model import OrderedModel

    cuts, slopes = np.split(start, [label.max()])
    model = OrderedModel(label, columns[:, 1:] if len(slopes) else None, distr="logit")
    theirs = np.r_[-slopes, cuts[0], np.log(np.diff(cuts))]
    params = model.fit(theirs, method="bfgs", disp=False, skip_hessian=True).params
    return np.r_[model.transform_threshold_params(params)[1:-1], -params[: len(slopes)]]
