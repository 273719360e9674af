"""From a design matrix to a reported model: its scores, coefficients, tests and warnings."""

from collections import Counter
from dataclasses import dataclass
from itertools import compress

import numpy as np

from fitreport.bases import Basis
from fitreport.errors import InputError
from fitreport.estimates import Alert, Estimate
from fitreport.formula import Encoding
from fitreport.models.chance import against_chance, free_predictors
from fitreport.models.design import Design
from fitreport.models.diagnostics import diagnose, riley, size_alerts
from fitreport.models.influence import influence_alerts, influence_of
from fitreport.models.summary import Coefficient, Description, ModelSummary, Test
from fitreport.models.term_parts import term_parts
from fitreport.settings import ModelSettings
from fitreport.stats import chance, glm
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.basis import OrthogonalBasis, linear_predictor
from fitreport.stats.cases import Cases
from fitreport.stats.intervals import critical_value, wald_p
from fitreport.stats.newton import Likelihood
from fitreport.words import first, joined

MANY_LEVELS = 30
# The squares of a column beyond this overflow, and it would be dropped as if it were constant. So would a tiny one.
LARGEST = 1e150
FIRTH = (
    "Firth's penalty was used for {}. It keeps coefficients finite where the outcome is separated, and tends to pull "
    "probabilities towards one half."
)

OFFSET = "The offset in {} has its coefficient fixed at 1, and the model with no predictors keeps it."


@dataclass(frozen=True)
class Matrix:
    """A design matrix with the name and the term of each column."""

    values: Floats
    names: tuple[str, ...]
    terms: tuple[str, ...]
    formula: str
    offset: Floats | None = None
    encoding: Encoding | None = None

    def of_term(self, term: str) -> Floats:
        return self.values[:, np.array(self.terms) == term]


def without_offsets(encoding: Encoding, values: Floats) -> tuple[Matrix, Bools]:
    """Returns the matrix with its offsets summed and set apart, and which of the encoding's columns are left in it."""
    reach = np.maximum(values.max(axis=0, initial=0), -values.min(axis=0, initial=0))
    if (is_extreme := (reach > LARGEST) | ((reach > 0) & (reach < 1 / LARGEST))).any():
        raise InputError(
            f"the term {encoding.names[is_extreme.argmax()]} reaches {reach[is_extreme][0]:.3g}, a size at which it "
            "cannot be fitted. Rescale it or, if that stands for a missing value, list it under `data.missing`."
        )
    free, text = ~np.isin(encoding.names, encoding.formula.offsets), encoding.formula.in_full
    if free.all():
        return Matrix(values, encoding.names, encoding.terms, text, None, encoding), free
    if not free.any():
        raise InputError("there is nothing to fit beside the offset. Keep the intercept, or judge it as a `score`.")
    names, terms = (tuple(compress(each, free)) for each in (encoding.names, encoding.terms))
    return Matrix(values[:, free], names, terms, text, values[:, ~free].sum(axis=1), encoding), free


@dataclass(frozen=True)
class Fitted:
    summary: ModelSummary
    design: Design

    @property
    def basis(self) -> OrthogonalBasis:
        return self.design.basis

    @property
    def centred_coefficients(self) -> Floats:
        return self.basis.rotation @ self.design.coefficients

    def predictor(self, matrix: Floats) -> Floats:
        return linear_predictor(matrix, self.basis.kept, self.basis.centre, self.centred_coefficients)


def fit_model(matrix: Matrix, cases: Cases, settings: ModelSettings, firth: bool = False) -> Fitted:
    basis = OrthogonalBasis.of(matrix.values, cases.weight)
    if not len(basis.kept):
        raise InputError("there is nothing to fit, as every term is 0. Add an intercept or a predictor.")
    columns = basis.columns(matrix.values)
    likelihood = Likelihood(columns, cases.outcome, settings.link, basis.has_intercept, firth, matrix.offset)
    fit = glm.fit(likelihood, cases, matrix.values)
    is_separated = bool(fit.separated.any())
    if not fit.converged and not is_separated:
        raise InputError(
            "the fit did not converge, so there is none to report. "
            "Try fewer terms, a transform of predictors with extreme values, or the logit link."
        )
    design = Design(
        likelihood.columns,
        basis.has_intercept,
        settings.link,
        firth,
        fit.coefficients,
        fit.covariance,
        is_separated,
        basis,
        _widest_category(matrix, basis),
        matrix.offset,
    )
    infinite, alerts = np.zeros(len(basis.kept), bool), aliasing_alerts(matrix, basis, settings.name)
    if is_separated:
        infinite, alert = _separation(matrix, basis, likelihood, fit.separated, settings.name)
        alerts.insert(0, alert)
    deviance = glm.deviance(likelihood, cases, fit.coefficients)
    null = glm.null_deviance(likelihood, cases)
    slopes = free_predictors(design, cases).shape[1]
    per_parameter = cases.rarer / slopes if slopes else np.inf
    ratio, statistic = None, max(null - deviance, 0.0)
    size = riley(slopes, statistic, cases) if slopes and cases.independent and not is_separated else None
    alerts += size_alerts(settings.name, per_parameter, size, cases)
    if slopes and slopes < len(basis.kept) and cases.independent and not firth:
        ratio = Test("likelihood-ratio test", statistic, slopes, chance.chi_square_p(statistic, slopes))
    test = against_chance(design, cases, ratio, settings.seed)
    influence = None if is_separated else influence_of(design, matrix.names, cases, test, settings)
    summary = ModelSummary(
        name=settings.name,
        description=glm_description(matrix.formula, settings.link, firth, cases.independent, matrix.offset is not None),
        source=matrix.formula,
        link=settings.link,
        term_parts=term_parts(matrix.encoding),
        coefficients=_coefficients(matrix, design, infinite, cases, settings.level),
        parameters=len(basis.kept),
        events_per_parameter=per_parameter,
        likelihood_ratio=ratio,
        against_chance=test,
        why_no_test="the model has no predictors",
        estimates=likelihood_estimates(settings.name, deviance, null, len(basis.kept), cases),
        cases=cases.n,
        events=cases.events,
        sample_size=size,
        diagnostics=diagnose(design, cases, settings.level),
        influence=influence,
        alerts=(*alerts, *influence_alerts(influence, settings.name)),
    )
    return Fitted(summary, design)


def glm_description(terms: str, link: str, firth: bool, independent: bool, has_offset: bool) -> Description:
    method = "Firth's penalised likelihood" if firth else "maximum likelihood"
    errors = "Wald intervals" if independent else "sandwich standard errors"
    return Description(
        phrase=f"a {link} model fitted here",
        label=f"{link} fit",
        family=f"A binomial model with the {link} link",
        method=f"was a binomial generalised linear model with the {link} link and the terms {terms} "
        f"({method}, with {errors}).",
        about_kind="A model fitted here is a binomial regression, judged against chance by a test.",
        remark=joined(FIRTH if firth else "", OFFSET if has_offset else ""),
    )


def _widest_category(matrix: Matrix, basis: OrthogonalBasis) -> Ints | None:
    """Each row's level, for the term with the most columns among those that are indicators of many levels."""
    for term, width in Counter(matrix.terms).most_common():
        if width < MANY_LEVELS:
            break
        own = matrix.of_term(term)
        marks = np.count_nonzero(own, axis=1)
        if marks.max() == 1 and (own.sum(axis=1) == marks).all() and (basis.has_intercept or marks.all()):
            return np.unique(own.argmax(axis=1) + marks, return_inverse=True)[1]
    return None


def _coefficients(
    matrix: Matrix, design: Design, infinite: Bools, cases: Cases, level: float
) -> tuple[Coefficient, ...]:
    to_original, z = design.basis.to_original, critical_value(level, cases)
    estimates = to_original @ design.coefficients
    with np.errstate(invalid="ignore"):
        errors = np.sqrt(np.vecdot(to_original @ design.covariance, to_original))
    found = {}
    for column, estimate, error, runs_away in zip(
        design.basis.kept, estimates.tolist(), errors.tolist(), infinite, strict=True
    ):
        name = matrix.names[column]
        if runs_away:
            found[column] = Coefficient(name, note="no finite estimate: the outcome is separated")
        else:
            p_value = wald_p(estimate, error, cases)
            found[column] = Coefficient(name, estimate, error, estimate - z * error, estimate + z * error, p_value)
    dropped = "dropped: the terms before it determine it"
    return tuple(found.get(column) or Coefficient(name, note=dropped) for column, name in enumerate(matrix.names))


def likelihood_estimates(
    model: str, deviance: float, null: float, parameters: int, cases: Cases
) -> tuple[Estimate, ...]:
    values = {"deviance": deviance, "null_deviance": null}
    values |= glm.information_criteria(deviance, parameters, cases.n)
    rows = []
    for name, value in values.items():
        note = "no interval: it describes this fit to these rows"
        if np.isnan(value):
            note = "undefined: there are too few cases for the parameters"
        if not cases.independent and name in ("aic", "aicc", "bic"):
            value, note = np.nan, "undefined: it assumes independent, equally weighted rows"
        rows.append(Estimate(model=model, basis=Basis.APPARENT, measure=name, estimate=value, note=note))
    return tuple(rows)


def _listed(names: list[str]) -> str:
    return first(list(dict.fromkeys(names)), 6)


def aliasing_alerts(matrix: Matrix, basis: OrthogonalBasis, model: str) -> list[Alert]:
    dropped = [name for column, name in enumerate(matrix.names) if column not in basis.kept]
    text = f"Dropped from the fit, as constant or determined by earlier terms: {_listed(dropped)}."
    return [Alert("caution", text, model)] if dropped else []


def _separation(
    matrix: Matrix, basis: OrthogonalBasis, likelihood: Likelihood, rows: Bools, model: str
) -> tuple[Bools, Alert]:
    from fitreport.stats import separation  # Late: it loads SciPy's optimisers.

    infinite = separation.undetermined(likelihood.columns, rows, basis.to_original)
    suspects = [column for column in basis.kept[infinite] if matrix.names[column] != "Intercept"]
    culprits = suspects
    if len({matrix.terms[column] for column in suspects}) > 1:
        # Complete separation leaves every coefficient free. Name the terms that suffice alone, if any do.
        alone = set()
        for term in {matrix.terms[column] for column in suspects}:
            if separation.separated_rows(np.c_[np.ones(len(rows)), matrix.of_term(term)], likelihood.outcome).any():
                alone.add(term)
        culprits = [column for column in suspects if matrix.terms[column] in alone] or suspects
    text = (
        f"The outcome is separated by {_listed([matrix.names[column] for column in culprits])}: "
        f"{rows.sum():,} of {len(rows):,} rows are predicted perfectly, so some coefficients have no finite estimate "
        "and no Wald test. Check that no predictor gives the outcome away, merge rare levels, or use `method: firth`."
    )
    return infinite, Alert("grave", text, model)
