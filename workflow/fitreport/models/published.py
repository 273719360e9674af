"""An equation that the config gives in full, as from a paper. Nothing is learnt from the rows."""

import re
from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import pandas as pd

from fitreport import formula as formulas
from fitreport.errors import InputError, nearest
from fitreport.formula import Encoding, Formula
from fitreport.formula.learning import INTERCEPT
from fitreport.formula.names import listed
from fitreport.models.equation import EquationPredictor
from fitreport.models.methods.maximum_likelihood import equation_of
from fitreport.models.summary import Coefficient, Description, ModelSummary
from fitreport.models.term_parts import term_parts
from fitreport.numbers import exact
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Floats, Ints

NUMBER = re.compile(r"(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?")


def published(formula: Formula, frame: pd.DataFrame, rows: Ints, settings: ModelSettings) -> EquationPredictor:
    encoding = published_encoding(formula, frame, rows, settings)
    free = np.flatnonzero(~np.isin(encoding.names, formula.offsets))
    names = [encoding.names[column] for column in free]
    values = matched(names, settings)
    # Centred, as a fit is, so that a column's contribution is measured from the average row.
    centre, centred = np.zeros(len(free)), values.copy()
    if formula.intercept:
        centre[1:] = formulas.design_matrix(encoding, frame, rows).mean(axis=0)[free[1:]]
        centred[0] += centre @ values
    equation = equation_of(encoding, frame, settings.link, free, centre, centred).with_changes(is_published=True)
    summary = ModelSummary(
        name=settings.name,
        description=_description(settings.link, dict(zip(names, values.tolist(), strict=True)), formula),
        is_fitted=False,
        source=formula.text,
        link=settings.link,
        term_parts=term_parts(encoding),
        coefficients=as_published(names, values),
    )
    return EquationPredictor(summary, equation)


def published_encoding(formula: Formula, frame: pd.DataFrame, rows: Ints, settings: ModelSettings) -> Encoding:
    encoding = formulas.learn(formula, frame, rows)
    encoding = formulas.learn(formula, frame, rows, _references_first(encoding, _given(settings)))
    _refuse_what_is_learnt(encoding)
    return encoding


def matched(names: list[str], settings: ModelSettings) -> Floats:
    """The coefficients of these design columns, which must be just those that the config gives."""
    _refuse_mismatch(names, given := _given(settings))
    return np.array([given[key_of(name)][1] for name in names])


def as_published(names: list[str], values: Floats) -> tuple[Coefficient, ...]:
    pairs = zip(names, values.tolist(), strict=True)
    return tuple(Coefficient(name, value, note="no interval: it is as published") for name, value in pairs)


def _given(settings: ModelSettings) -> dict[str, tuple[str, float]]:
    given = {key_of(name): (name, value) for name, value in (settings.coefficients or {}).items()}
    if len(given) < len(settings.coefficients or ()):
        raise InputError("`coefficients` gives one term twice, in two spellings. Remove one.")
    return given


def key_of(name: str) -> str:
    return INTERCEPT if name.strip("() ").casefold() == "intercept" else re.sub(r"[\s`]", "", name)


def _references_first(encoding: Encoding, given: Mapping[str, object]) -> dict[str, tuple[str, ...]]:
    """A factor's reference is its one level that has no coefficient, wherever that falls in the file's order."""
    orders = {}
    for factor, levels in encoding.levels.items():
        unnamed = [level for level in levels if not any(key_of(f"{factor}[T.{level}]") in name for name in given)]
        if len(unnamed) == 1:
            orders[factor] = (*unnamed, *(level for level in levels if level not in unnamed))
    return orders


def _refuse_what_is_learnt(encoding: Encoding) -> None:
    for call, state in encoding.state.items():
        stated = set()
        with suppress(ValueError):
            stated = set(map(float, NUMBER.findall(call)))
        if any(not isinstance(value, str) and abs(value) not in stated for value in state):
            raise InputError(
                f"{call} would take its centre, scale or knots from these rows, and not from those of the equation. "
                "Write the published numbers into the term, as in I((age - 60) / 10) or rcs(age, c(40, 55, 70))."
            )


def _refuse_mismatch(names: list[str], given: Mapping[str, tuple[str, float]]) -> None:
    missing = [name for name in names if key_of(name) not in given]
    strays = [name for key, (name, _) in given.items() if key not in map(key_of, names)]
    faults = []
    if missing:
        faults.append(f"`coefficients` has none for {listed(missing)}. Give each, as 0 if it has no effect.")
    if strays:
        hint = nearest(strays[0], missing) or f" The terms on these rows are {listed(names, 20)}."
        faults.append(f"`coefficients` has {listed(strays)}, which no term matches.{hint}")
    if faults:
        raise InputError(" ".join(faults))


def _description(link: str, coefficients: dict[str, float], formula: Formula) -> Description:
    parts = [exact(value) + ("" if name == INTERCEPT else f" × {name}") for name, value in coefficients.items()]
    written = f"{link}(p) = " + " + ".join([*parts, *formula.offsets]).replace("+ −", "− ")
    return Description(
        phrase="a published equation, with nothing fitted here",
        label=f"published {link} equation",
        family=f"A published equation with the {link} link",
        account=f"Nothing was fitted: {written}.",
        method=f"was the published equation {written}. Nothing was fitted.",
        kind="published equation",
        about_kind="A published equation is not fitted here, and is judged against chance by the interval of its AUC.",
        held_elsewhere="where the equation was published",
    )
