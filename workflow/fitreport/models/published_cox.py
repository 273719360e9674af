"""A published Cox equation: risk = 1 − S₀ ^ exp(Σ coefficient × (term − centre)), with S₀ at the horizon."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fitreport import formula as formulas
from fitreport.errors import InputError, nearest
from fitreport.formula import Encoding, Formula
from fitreport.formula.evaluation import Evaluator
from fitreport.formula.learning import INTERCEPT
from fitreport.formula.names import listed
from fitreport.models.cox_equation import LINK, CoxPredictor
from fitreport.models.encoding import text_columns_of
from fitreport.models.published import as_published, key_of, matched, published_encoding
from fitreport.models.summary import Description, ModelSummary
from fitreport.models.term_parts import term_parts
from fitreport.numbers import exact
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Floats, Ints
from fitreport.stored.equations import Baseline, Cause, CoxEquation, FrozenTerm, Strata

LEAST_HAZARD, MOST_HAZARD = 1e-5, 7
"""The average row's cumulative hazard is believable between these: a risk from 1 in 100,000 to 99.9%."""


def published_cox(formula: Formula, frame: pd.DataFrame, rows: Ints, settings: ModelSettings) -> CoxPredictor:
    assert settings.baseline_survival is not None
    if INTERCEPT in map(key_of, settings.coefficients or ()):
        raise InputError("a Cox equation has no intercept: `baseline_survival` takes its place. Remove it.")
    encoding = published_encoding(formula, frame, rows, settings)
    is_offset = np.isin(encoding.names, formula.offsets)
    is_baseline = [{part.factor for part in parts} <= {*formula.strata} for parts in encoding.products]
    free = np.flatnonzero(~(is_offset | is_baseline))
    names = [encoding.names[column] for column in free]
    values, given_centre = matched(names, settings), settings.centre or 0.0
    taken_off = given_centre if isinstance(given_centre, float) else values @ _centres(names, given_centre)
    strata, survival = _baselines(encoding, frame, rows, settings.baseline_survival)

    # Centred on these rows, as a fit is, so that a column's contribution is measured from the average row.
    centre, coefficients = np.zeros(len(encoding.names)), 1.0 * is_offset
    coefficients[free] = values
    centre[coefficients != 0] = formulas.design_matrix(encoding, frame, rows).mean(axis=0)[coefficients != 0]
    with np.errstate(over="ignore"):
        hazards = -np.log(survival) * np.exp(centre @ coefficients - taken_off)
    if not (hazards.max() > LEAST_HAZARD and hazards.min() < MOST_HAZARD):
        raise InputError(
            f"the equation gives the average row a risk of {-np.expm1(-hazards.mean()):.4g}, so it cannot be as its "
            "authors meant. If their baseline survival is that of the average patient, give the means or the mean "
            "linear predictor as `centre`. Check the units too, and that `coefficients` are log hazard ratios."
        )
    terms = tuple(map(FrozenTerm, encoding.names, centre.tolist(), coefficients.tolist()))
    event = Cause("", terms, tuple(Baseline((each,)) for each in hazards.tolist()))
    equation = CoxEquation((event,), strata, is_published=True, text_columns=text_columns_of(frame), encoding=encoding)
    parts = [f"{exact(value)} × {name}" for name, value in zip(names, values.tolist(), strict=True)]
    parts += [*formula.offsets, *([exact(float(f"{-taken_off:.10g}"))] if taken_off else [])]
    summary = ModelSummary(
        name=settings.name,
        description=_description(" + ".join(parts).replace("+ −", "− "), strata, survival),
        is_fitted=False,
        source=formula.text,
        link=LINK,
        term_parts=term_parts(encoding),
        coefficients=as_published(names, values),
    )
    return CoxPredictor(summary, equation)


def _centres(names: list[str], given: Mapping[str, float]) -> Floats:
    """A term that is not named is not centred."""
    if strays := [name for name in given if key_of(name) not in map(key_of, names)]:
        hint = nearest(strays[0], names) or f" The terms are {listed(names, 20)}."
        raise InputError(f"`centre` has {listed(strays)}, which no term matches.{hint}")
    by_key = {key_of(name): value for name, value in given.items()}
    return np.array([by_key.get(key_of(name), 0.0) for name in names])


def _baselines(
    encoding: Encoding, frame: pd.DataFrame, rows: Ints, given: float | Mapping[str, float]
) -> tuple[Strata, Floats]:
    """A stratum is named by its level or, with several factors, by their levels with commas between."""
    factors = encoding.formula.strata
    if isinstance(given, float):
        if factors:
            raise InputError("the formula has strata, so `baseline_survival` needs a value for each, by its level.")
        return Strata(), np.array([given])
    if not factors:
        raise InputError("`baseline_survival` has several values, so the formula needs `strata(...)` to choose one.")
    levels = tuple(tuple(map(str.strip, name.split(","))) if factors[1:] else (name,) for name in given)
    categories = map(Evaluator(frame, rows, encoding.state).category, factors)
    present = set(zip(*(np.array(each.labels, object)[each.codes] for each in categories), strict=True))
    if lacking := sorted(", ".join(each) for each in present - {*levels}):
        raise InputError(f"`baseline_survival` has none for the stratum {listed(lacking)}. Give one for each.")
    if {*map(len, levels)} != {len(factors)} or len({*levels}) < len(levels):
        raise InputError(f"`baseline_survival` must name each stratum once, as in '{', '.join(min(present))}'.")
    return Strata(factors, levels), np.array([*given.values()])


def _description(predictor: str, strata: Strata, survival: Floats) -> Description:
    baselines = [f"{exact(value)} for {name}" for name, value in zip(strata.names, survival.tolist(), strict=True)]
    written = f"risk = 1 − {'S' if strata.factors else exact(survival.item())} ^ exp({predictor})"
    written += f", where S is {'; '.join(baselines)}" if strata.factors else ""
    return Description(
        phrase="a published Cox equation, with nothing fitted here",
        label="published Cox equation",
        family="A published Cox equation",
        account=f"Nothing was fitted: {written}.",
        method=f"was the published Cox equation {written}. Nothing was fitted.",
        kind="published equation",
        about_kind="A published equation is not fitted here, and is judged against chance by the interval of its AUC.",
        held_elsewhere="where the equation was published",
    )
