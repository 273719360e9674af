"""The summary of a GLM whose rows also filled its missing values, or chose its penalty or its terms."""

from dataclasses import replace

import numpy as np
from scipy.special import stdtr, stdtrit

from fitreport.estimates import Alert
from fitreport.models.choosing import Choice
from fitreport.models.design import Design
from fitreport.models.fitting import Fitted, Matrix, glm_description, likelihood_estimates
from fitreport.models.imputation import FILLS
from fitreport.models.summary import Coefficient, CompleteCases, ModelSummary
from fitreport.models.term_parts import term_parts
from fitreport.settings import ModelSettings
from fitreport.stats import chained, glm
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.basis import OrthogonalBasis
from fitreport.stats.cases import Cases
from fitreport.stored.equations import Imputation
from fitreport.words import joined

CHOSEN = "no error or p-value: the same rows shrank or selected it"
RUNAWAY = 25


def chosen(
    matrix: Matrix,
    kept: Ints,
    centre: Floats,
    coefficients: Floats,
    choice: Choice,
    terms: list[str],
    cases: Cases,
    settings: ModelSettings,
) -> tuple[ModelSummary, Design]:
    """Summarises a penalised or selected fit. The design returned is that of the whole formula, with no covariance."""
    basis = OrthogonalBasis.of(matrix.values, cases.weight)
    columns, eta = basis.columns(matrix.values), (matrix.values[:, kept] - centre) @ coefficients
    projected, unknown = (cases.weight * eta) @ columns / cases.n, np.full((len(basis.kept),) * 2, np.nan)
    design = Design(columns, True, settings.link, False, projected, unknown, False, basis, offset=matrix.offset)
    likelihood, plain = design.likelihood(cases.outcome), np.zeros(len(matrix.names))
    plain[kept] = coefficients
    plain[0] -= centre @ coefficients
    null = glm.null_deviance(likelihood, cases)
    estimates = likelihood_estimates(settings.name, glm.deviance(likelihood, cases, projected), null, 1, cases)
    uncounted = "undefined: the rows chose how many coefficients there are, or how far they are shrunk"
    base = glm_description(matrix.formula, settings.link, False, True, matrix.offset is not None)
    description = replace(
        base,
        phrase=f"{base.phrase}, with {choice.label}",
        detail=choice.label,
        account=choice.account,
        method=f"{base.method.rpartition(' (')[0]}, with {choice.label}. {choice.account}",
    )
    text = "The terms kept all but separate the outcome, so some coefficients mean nothing. Try `penalty` instead."
    summary = ModelSummary(
        name=settings.name,
        description=description,
        is_chosen=True,
        source=matrix.formula,
        link=settings.link,
        term_parts=term_parts(matrix.encoding),
        coefficients=tuple(
            Coefficient(name, float(value), note=CHOSEN if value else "left out")
            for name, value in zip(matrix.names, plain, strict=True)
        ),
        parameters=len(kept),
        events_per_parameter=cases.rarer / (len(kept) - 1) if len(kept) > 1 else np.inf,
        estimates=tuple(
            row if "deviance" in row.measure else replace(row, estimate=np.nan, note=uncounted) for row in estimates
        ),
        cases=cases.n,
        events=cases.events,
        path=choice.path,
        terms_kept=None if choice.terms_kept is None else dict(zip(terms, choice.terms_kept.tolist(), strict=True)),
        alerts=(Alert("caution", text, settings.name),) if settings.select and np.abs(eta).max() > RUNAWAY else (),
    )
    return summary, design


def pooled(fitted: Fitted, completed: list[Matrix], cases: Cases, settings: ModelSettings) -> Fitted:
    """Pools the fits to the completed rows by Rubin's rules.

    `fitted` is the fit to the rows as filled without the outcome. Its test against chance is kept.
    """
    design, basis, fits = fitted.design, fitted.basis, []
    for matrix in completed:
        likelihood = replace(
            design.likelihood(cases.outcome), columns=basis.columns(matrix.values), offset=matrix.offset
        )
        estimate = likelihood.maximise(cases.weight[None], design.coefficients, 1e-10).coefficients[0]
        fits.append((estimate, glm.covariance(likelihood, cases, estimate)))
    estimate, covariance, between = chained.rubin(*map(np.array, zip(*fits, strict=True)))
    rows = list(fitted.summary.coefficients)
    for column, contrast in zip(basis.kept, basis.to_original, strict=True):
        if np.isfinite(rows[column].estimate):
            value, variance = float(contrast @ estimate), float(contrast @ covariance @ contrast)
            share = contrast @ between @ contrast / variance
            rows[column] = by_rubin(
                rows[column].term, value, variance**0.5, share, len(completed), cases, settings.level
            )
    found = {row.measure: row.estimate for row in fitted.summary.estimates}
    deviance = glm.deviance(design.likelihood(cases.outcome), cases, estimate)
    estimates = likelihood_estimates(settings.name, deviance, found["null_deviance"], len(basis.kept), cases)
    summary = replace(fitted.summary, coefficients=tuple(rows), estimates=estimates, influence=None)
    return Fitted(summary, replace(design, coefficients=estimate, covariance=covariance))


def by_rubin(
    term: str, value: float, error: float, share: float, draws: int, cases: Cases, level: float
) -> Coefficient:
    """`share` is that of the variance which lies between the imputations."""
    df = min((draws - 1) / max(share, 1e-6) ** 2, cases.clusters - 1 if cases.clusters else np.inf)
    half, p_value = stdtrit(df, (1 + level) / 2) * error, 2 * stdtr(df, -abs(value) / error)
    note = f"pooled by Rubin's rules; {share:.0%} of its variance is owed to the gaps"
    return Coefficient(term, value, error, value - half, value + half, p_value, note)


def imputed(summary: ModelSummary, imputation: Imputation, draws: int, complete: CompleteCases | None) -> ModelSummary:
    fills, described = FILLS[imputation.method], summary.description
    times = f"There were {draws} imputations, and one in each resample or fold." if draws > 1 else ""
    description = replace(
        described,
        detail=", ".join(filter(None, [described.detail, f"{imputation.method} imputation"])),
        method=joined(described.method, f"It {fills}.", times),
        fills=fills,
    )
    return replace(summary, description=description, complete_cases=complete, imputations=draws)
