"""From a design matrix to a reported multinomial or proportional-odds model: its coefficients, tests and warnings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.models.chance import MOST_PERMUTED_CASES, PERMUTE_BELOW
from fitreport.models.classes.coefficients import Contrast, Pooling, coefficient, contrasts
from fitreport.models.classes.design import ClassDesign
from fitreport.models.fitting import Matrix, aliasing_alerts, likelihood_estimates
from fitreport.models.summary import Description, ModelSummary, Test
from fitreport.models.term_parts import term_parts
from fitreport.outcomes.classes.cases import ClassCases
from fitreport.settings import ModelSettings
from fitreport.stats import chained, class_fit
from fitreport.stats.basis import OrthogonalBasis
from fitreport.stats.chance import chi_square_p
from fitreport.stats.class_likelihood import Block, ClassLikelihood
from fitreport.stats.class_links import CLASS_LINKS, Kind
from fitreport.stats.class_score_test import ClassBase, permutation_test
from fitreport.stats.sample_size import FEW_EVENTS_PER_PARAMETER
from fitreport.words import first

# Each Newton step solves for all of them at once.
MOST_COEFFICIENTS = 2000


def kind_of(settings: ModelSettings) -> Kind:
    return "proportional_odds" if settings.ordered and settings.method != "multinomial" else "multinomial"


def fit_classes(
    matrix: Matrix, cases: ClassCases, settings: ModelSettings, completed: Sequence[Matrix] = ()
) -> tuple[ModelSummary, ClassDesign]:
    """With several `completed` matrices, the fits to those are pooled. The tests stay those of `matrix`."""
    basis, kind = OrthogonalBasis.of(matrix.values, cases.weight), kind_of(settings)
    likelihood = ClassLikelihood.of(basis.columns(matrix.values), cases.label, cases.classes, CLASS_LINKS[kind])
    _check(likelihood, cases, settings.classes)
    fit = class_fit.fit(likelihood, cases)
    if not fit.converged and not fit.separation:
        raise InputError(
            "the fit did not converge, so there is none to report. "
            "Try fewer terms, or a transform of predictors with extreme values."
        )
    design = ClassDesign(likelihood.block.columns, kind, fit.coefficients, fit.covariance, bool(fit.separation), basis)
    base, null = ClassBase(likelihood, fit.coefficients, cases), _null(likelihood, cases)
    design, pooling = _pooled(design, completed, cases) if len(completed) > 1 else (design, None)
    printed = list(contrasts(design, cases, matrix.names, settings.classes))
    free = fit.separation.free if fit.separation else np.empty((len(fit.coefficients), 0))
    size, slopes = likelihood.block.size, likelihood.block.size - null.likelihood.block.size
    ratio = None
    if slopes and cases.independent:
        statistic = max(null.deviance - base.deviance, 0.0)
        ratio = Test("likelihood-ratio test", statistic, slopes, chi_square_p(statistic, slopes))
    limiting, whose = _limiting_cases(cases, kind)
    per_parameter = limiting / (len(basis.kept) - 1) if slopes else np.inf
    alerts = [_separation(fit.separation, printed, matrix, likelihood, settings)] if fit.separation else []
    alerts += aliasing_alerts(matrix, basis, settings.name)
    if per_parameter < FEW_EVENTS_PER_PARAMETER:
        few = f"only {np.floor(per_parameter * 10) / 10:g} cases {whose}"
        alerts.append(Alert("caution", f"Overfitting is likely: there are {few}.", settings.name))
    deviance = likelihood.deviance(design.coefficients, cases.weight)
    summary = ModelSummary(
        name=settings.name,
        description=_description(matrix.formula, kind, cases.independent),
        source=matrix.formula,
        link=kind,
        term_parts=term_parts(matrix.encoding),
        coefficients=tuple(coefficient(each, design, free, pooling, cases, settings.level) for each in printed),
        parameters=size,
        events_per_parameter=per_parameter,
        likelihood_ratio=ratio,
        against_chance=_against_chance(null, design, ratio, cases, settings.seed) if slopes else None,
        proportional_odds=None if kind == "multinomial" or fit.separation else _proportional_odds(base),
        why_no_test="there are too few clusters for its terms" if slopes else "the model has no predictors",
        estimates=likelihood_estimates(settings.name, deviance, null.deviance, size, cases),
        cases=cases.n,
        alerts=tuple(alerts),
    )
    return summary, design


def _check(likelihood: ClassLikelihood, cases: ClassCases, classes: Sequence[str]) -> None:
    if absent := [f"'{name}'" for name, total in zip(classes, cases.totals, strict=True) if not total]:
        raise InputError(
            f"the rows that it is fitted to have no case of {first(absent, 6)}, so a formula cannot learn that class. "
            "Add such rows, or take it out of `data.classes`."
        )
    if likelihood.block.size > MOST_COEFFICIENTS:
        raise InputError(
            f"with {cases.classes} classes its terms need {likelihood.block.size:,} coefficients, and the limit is "
            f"{MOST_COEFFICIENTS:,}. Use fewer terms or levels, or trees."
        )


def _null(likelihood: ClassLikelihood, cases: ClassCases) -> ClassBase:
    null = ClassLikelihood.of(likelihood.block.columns[:, :1], cases.label, cases.classes, likelihood.link)
    return ClassBase(null, null.null(cases.weight), cases)


def _pooled(design: ClassDesign, completed: Sequence[Matrix], cases: ClassCases) -> tuple[ClassDesign, Pooling]:
    """By Rubin's rules."""
    fits = []
    for matrix in completed:
        likelihood = replace(design, columns=design.basis.columns(matrix.values)).likelihood(cases)
        estimate = likelihood.maximise(cases.weight, design.coefficients, 1e-10).coefficients
        fits.append((estimate, class_fit.covariance(likelihood, cases, estimate)))
    estimate, covariance, between = chained.rubin(*map(np.array, zip(*fits, strict=True)))
    return replace(design, coefficients=estimate, covariance=covariance), Pooling(between, len(completed))


def _limiting_cases(cases: ClassCases, kind: Kind) -> tuple[float, str]:
    """Each class of a multinomial fit must bear its own slopes. Ordered grades share theirs."""
    if kind == "multinomial":
        return cases.rarer, "of the rarest class for each of its slopes"
    return cases.take(
        cases.label != cases.totals.argmax()
    ).effective_cases, "outside the commonest grade for each slope"


def _against_chance(
    null: ClassBase, design: ClassDesign, ratio: Test | None, cases: ClassCases, seed: int
) -> Test | None:
    predictors = design.columns[:, 1:]
    if ratio is None:
        return _score_test(null, null.as_terms(predictors))
    if cases.rarer / predictors.shape[1] >= PERMUTE_BELOW or cases.n > MOST_PERMUTED_CASES:
        return ratio
    statistic, p_value = permutation_test(null.likelihood, predictors, cases, seed)
    return Test("permutation test", statistic, ratio.df, p_value)


def _proportional_odds(base: ClassBase) -> Test | None:
    predictors = base.likelihood.block.columns[:, 1:]
    block = base.by_cut(predictors) if predictors.size else None
    return _score_test(base, block) if block and 0 < block.size <= MOST_COEFFICIENTS else None


def _score_test(base: ClassBase, block: Block) -> Test | None:
    found, name = base.lone_test(block), "score test" if base.cases.independent else "robust score test"
    return None if np.isnan(found.p_value) else Test(name, found.statistic, found.df, found.p_value)


def _separation(
    found: class_fit.Separation,
    printed: Sequence[Contrast],
    matrix: Matrix,
    likelihood: ClassLikelihood,
    settings: ModelSettings,
) -> Alert:
    columns = sorted({each.column for each in printed if each.column and each.is_among(found.free)})
    if len(terms := {matrix.terms[column] for column in columns}) > 1:
        # Complete separation leaves every coefficient free. Name the terms that suffice alone, if any do.
        alone = {term for term in terms if _separates(matrix, term, likelihood)}
        columns = [column for column in columns if matrix.terms[column] in alone] or columns
    classes = first([f"'{settings.classes[k]}'" for k in found.classes], 6)
    text = (
        f"The classes are separated by {first([matrix.names[column] for column in columns], 6)}: in "
        f"{len(found.rows):,} of {len(likelihood.label):,} rows the fit rules out "
        f"{'the class' if len(found.classes) == 1 else 'some of the classes'} {classes}, so some coefficients have no "
        "finite estimate and no Wald test. Check that no predictor gives the outcome away, or merge rare levels or "
        "classes."
    )
    return Alert("grave", text, settings.name)


def _separates(matrix: Matrix, term: str, likelihood: ClassLikelihood) -> bool:
    ones = np.ones(len(likelihood.label))
    values = np.column_stack([ones, matrix.of_term(term)])
    columns = OrthogonalBasis.of(values, ones).columns(values)
    return bool(
        class_fit.separation(ClassLikelihood.of(columns, likelihood.label, likelihood.classes, likelihood.link))
    )


def _description(terms: str, kind: Kind, independent: bool) -> Description:
    name, form = "proportional-odds", "in which logit P(grade ≤ j) is cut j less the sum of the terms"
    if kind == "multinomial":
        name, form = "multinomial logit", "for the log-odds of each class against the first"
    errors = "Wald intervals" if independent else "sandwich standard errors"
    return Description(
        phrase=f"a {name} model fitted here",
        label=f"{name} fit",
        family=f"A {name} model, {form}",
        method=f"was a {name} model, {form}, with the terms {terms} (maximum likelihood, with {errors}).",
        about_kind="A model fitted here is a regression of the classes on the terms of its formula.",
    )
