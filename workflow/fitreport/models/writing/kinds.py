"""How each kind of equation gets from its linear predictors to probabilities. A new kind registers here."""

from dataclasses import dataclass, replace
from functools import singledispatch
from math import exp

import numpy as np

from fitreport.models.writing.factors import condition
from fitreport.models.written import Constants, Written
from fitreport.stats.arrays import Floats
from fitreport.stored.equations import BaseEquation, ClassGlmEquation, CoxEquation, FrozenTerm, GlmEquation
from fitreport.words import quoted

SURVIVAL_DIGITS = 8
"""More than a hazard needs, since a survival near 1 spends its first digits on nines."""
PROBABILITY = {
    "logit": "1 / (1 + exp(−{}))",
    "probit": "Φ({})",
    "cloglog": "1 − exp(−exp({}))",
    "loglog": "exp(−exp(−{}))",
    "cauchit": "0.5 + arctan({}) / π",
}


@dataclass(frozen=True)
class Linear:
    centres: Floats
    coefficients: Floats
    """Design column by linear predictor."""
    written: Written
    """With no lines yet."""


@singledispatch
def linear(equation: BaseEquation) -> Linear | None:
    """None for a kind that is no sum of terms, as trees are not."""
    return None


def _of_terms(written: Written, *predictors: tuple[FrozenTerm, ...]) -> Linear:
    centres = np.array([[term.centre for term in terms] for terms in predictors]).T
    return Linear(centres, np.array([[term.coefficient for term in terms] for terms in predictors]).T, written)


@linear.register
def _glm(equation: GlmEquation) -> Linear:
    notes = ("Φ is the standard normal distribution function.",) if equation.link == "probit" else ()
    steps = (f"risk = {PROBABILITY[equation.link].format('LP')}",)
    return _of_terms(Written(predictors=("LP",), steps=steps, notes=notes), equation.terms)


@linear.register
def _classes(equation: ClassGlmEquation) -> Linear:
    count = len(equation.classes)
    symbols, centres = [f"LP{k}" for k in range(1, count + 1)], np.array([[term.centre] for term in equation.terms])
    coefficients = np.array([term.coefficients for term in equation.terms])
    key = "; ".join(f"P{k}, {quoted(name)}" for k, name in enumerate(equation.classes, 1))
    if equation.link == "multinomial":
        predictors = symbols[1:]
        steps = [f"P1 = 1 / (1 + {' + '.join(f'exp({each})' for each in predictors)})"]
        steps += [f"P{k} = P1 × exp({each})" for k, each in enumerate(predictors, 2)]
    else:
        predictors = symbols[:-1]
        steps = [f"C{k} = {PROBABILITY['logit'].format(each)}" for k, each in enumerate(predictors, 1)]
        steps += ["P1 = C1", *(f"P{k} = C{k} − C{k - 1}" for k in range(2, count)), f"P{count} = 1 − C{count - 1}"]
    notes = (f"The probabilities of the classes are {key}.",)
    return Linear(centres, coefficients, Written(predictors=tuple(predictors), steps=tuple(steps), notes=notes))


@linear.register
def _cox(equation: CoxEquation) -> Linear:
    causes, strata = equation.causes, equation.strata
    names = [
        " × ".join(condition(*pair, equation.encoding).text for pair in zip(strata.factors, levels, strict=True))
        for levels in strata.levels
    ]
    if len(causes) == 1:
        rows = tuple(
            (name or "All", (exp(-each.steps[-1]),)) for name, each in zip(names, causes[0].baselines, strict=True)
        )
        constants = Constants(
            "The baseline survival at the horizon, where LP is 0.", ("Stratum", "S0"), rows, SURVIVAL_DIGITS
        )
        written = Written(predictors=("LP",), steps=("risk = 1 − S0^exp(LP)",), constants=constants)
        return _of_terms(written, causes[0].terms)
    numbers = range(1, len(causes) + 1)
    rises = np.diff([[each.steps for each in cause.baselines] for cause in causes], prepend=0).transpose(1, 2, 0)
    rows = tuple(
        (f"{name} {step}".strip(), tuple(hazards.tolist()))
        for name, own in zip(names, rises, strict=True)
        for step, hazards in enumerate(own, 1)
        if hazards.any()
    )
    caption = "The baseline hazard of each cause in each step up to the horizon, where its LP is 0."
    steps = (
        "risk = 0",
        "S = 1",
        "for each step in turn:",
        f"  h = {' + '.join(f'H{k} × exp(LP{k})' for k in numbers)}",
        "  risk = risk + S × (1 − exp(−h)) × H1 × exp(LP1) / h",
        "  S = S × exp(−h)",
    )
    written = Written(predictors=tuple(f"LP{k}" for k in numbers), steps=steps)
    written = replace(
        written,
        notes=("Cause 1 is the event, and the rest compete with it.",),
        constants=Constants(
            caption, ("Stratum and step" if strata.factors else "Step", *(f"H{k}" for k in numbers)), rows
        ),
    )
    return _of_terms(written, *(cause.terms for cause in causes))
