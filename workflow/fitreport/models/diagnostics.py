"""Signs of trouble in a fit: too few cases for its terms, residuals with a pattern, and rows with undue pull."""

import numpy as np

from fitreport.estimates import Alert
from fitreport.models.binning import in_cells
from fitreport.models.design import Design
from fitreport.models.summary import Diagnostics, SampleSize
from fitreport.stats import glm, sample_size
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases
from fitreport.stats.intervals import critical_value
from fitreport.stats.links import LINKS
from fitreport.stats.sample_size import FEW_EVENTS_PER_PARAMETER

MOST_MARKS = 150
MOST_BINS = 40
# Where a fit explains nothing, Riley's criteria are worked for a model with this Nagelkerke R².
MODEST_R_SQUARED = 0.15


def riley(slopes: int, likelihood_ratio: float, cases: Cases) -> SampleSize:
    prevalence = cases.events / cases.n
    shrunk = (
        (1 - slopes / likelihood_ratio) * -np.expm1(-likelihood_ratio / cases.n) if likelihood_ratio > slopes else 0
    )
    modest = MODEST_R_SQUARED * sample_size.highest_r_squared(prevalence)
    r_squared, source = float(shrunk), "this fit's, shrunk for its optimism"
    if shrunk < modest / 10:
        r_squared, source = modest, "15% of the highest possible, since this fit explains next to nothing"
    return SampleSize(*sample_size.minimum_cases(slopes, r_squared, prevalence), r_squared, source)


def size_alerts(model: str, per_parameter: float, size: SampleSize | None, cases: Cases) -> list[Alert]:
    short = ""
    if size is not None and size.needed > cases.n:
        short = f" Riley's criteria ask for at least {np.ceil(size.needed):,.0f} cases, and the fit has {cases.n:,.0f}."
    if per_parameter < FEW_EVENTS_PER_PARAMETER:
        ratio = f"only {np.floor(per_parameter * 10) / 10:g} cases of the rarer class for each parameter"
        return [Alert("caution", f"Overfitting is likely: there are {ratio}.{short}", model)]
    return [Alert("note", f"The sample is small for this model.{short}", model)] if short else []


def diagnose(design: Design, cases: Cases, level: float) -> Diagnostics:
    """With frequency weights, leverage and Cook's distance are those of one counted case."""
    link, eta = LINKS[design.link], design.likelihood(cases.outcome).predictor(design.coefficients)
    risk = link.probability(eta)
    bread = glm.inverse_information(design.likelihood(cases.outcome), cases, design.coefficients)
    own_weight = cases.weight if cases.weighting == "sampling" else 1.0
    leverage = own_weight * link.information(eta) * np.vecdot(design.columns @ bread, design.columns)
    leverage = leverage.clip(0, 1 - 1e-9)
    log_likelihood = link.log_likelihood(eta, cases.outcome)
    residual = np.where(cases.outcome, 1, -1) * np.sqrt(-2 * log_likelihood)
    pearson_squared = own_weight * np.expm1(np.minimum(-log_likelihood, 700))
    cooks = pearson_squared * leverage / (len(bread) * (1 - leverage) ** 2)
    diagnostics = Diagnostics(*_binned_residuals(risk, cases, level), leverage, residual, cooks, cases.weight, False)
    return in_cells(diagnostics) if len(cases) > MOST_MARKS else diagnostics


def _binned_residuals(risk: Floats, cases: Cases, level: float) -> tuple[Floats, Floats, Floats]:
    """Rows with the same probability stay together, so that the order of the file cannot matter."""
    values, position = np.unique(risk, return_inverse=True)
    weight = np.bincount(position, cases.weight)
    count = int(np.clip(np.sqrt(cases.n), 2, MOST_BINS))
    bins = np.unique(((weight.cumsum() - weight / 2) / cases.n * count).astype(int), return_inverse=True)[1]
    size, expected = np.bincount(bins, weight), np.bincount(bins, weight * values)
    observed = np.bincount(bins[position], cases.weight * cases.outcome)
    variance = np.bincount(bins[position], cases.weight ** (1 + (cases.weighting == "sampling")) * risk * (1 - risk))
    return expected / size, (observed - expected) / size, critical_value(level) * np.sqrt(variance) / size
