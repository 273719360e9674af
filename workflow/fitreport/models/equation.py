"""A GLM's equation as a predictor: one just fitted, or one from a frozen file."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fitreport import formula
from fitreport.formula.expressions import columns_in, columns_of, tree_of
from fitreport.formula.names import find_column, quoted
from fitreport.models.design import Design
from fitreport.models.imputation import FILLS, filled
from fitreport.models.protocols import Predictor
from fitreport.models.summary import Description, ModelSummary
from fitreport.numbers import counted, exact
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.basis import linear_predictor
from fitreport.stats.links import LINKS
from fitreport.stats.scores import Scores
from fitreport.stored.equations import Equation, FrozenTerm, GlmEquation
from fitreport.stored.frozen import FrozenModel


@dataclass(frozen=True)
class EquationPredictor(Predictor):
    """A fit and its frozen form both score here, so their probabilities agree to the last bit."""

    summary: ModelSummary
    equation: GlmEquation
    design: Design | None = None

    def score(self, frame: pd.DataFrame, rows: Ints) -> Scores:
        matrix = formula.design_matrix(self.equation.encoding, with_missing_filled(self.equation, frame), rows)
        centre, coefficients = np.array([(term.centre, term.coefficient) for term in self.equation.terms]).T
        return Scores(linear_predictor(matrix, np.arange(len(centre)), centre, coefficients), self.equation.link)

    def can_score(self, frame: pd.DataFrame) -> Bools:
        return formula.scorable(self.equation.encoding, with_missing_filled(self.equation, frame))

    def contributions(self, frame: pd.DataFrame, rows: Ints) -> dict[str, Floats]:
        return term_contributions(self.equation, self.equation.terms, frame, rows)


def term_contributions(
    equation: Equation, terms: tuple[FrozenTerm, ...], frame: pd.DataFrame, rows: Ints
) -> dict[str, Floats]:
    """What each column adds to the linear predictor. A term of several columns is shared equally among them."""
    found = {name: np.zeros(len(frame)) for name in frame.columns}
    matrix = formula.design_matrix(equation.encoding, with_missing_filled(equation, frame), rows)
    fills = equation.imputation
    marked = dict(zip(fills.indicators, fills.marked, strict=True)) if fills else {}
    for term, parts, values in zip(terms, equation.encoding.products, matrix.T, strict=True):
        names = {marked.get(node.id, node.id) for part in parts for node in columns_in(tree_of(part.factor))}
        for name in names:
            found[find_column(name, list(found))] += term.coefficient * (values - term.centre) / len(names)
    return found


def with_missing_filled(equation: Equation, frame: pd.DataFrame) -> pd.DataFrame:
    return filled(equation.imputation, frame, equation.encoding) if equation.imputation else frame


def log_odds_with_doubt(equation: GlmEquation, design: Design, frame: pd.DataFrame) -> tuple[Floats, Floats | None]:
    """NaN where a row has none. The squares of each row of the second add up to the variance, by the delta method."""
    frame = with_missing_filled(equation, frame)
    usable, link = formula.scorable(equation.encoding, frame), LINKS[equation.link]
    matrix = np.full((len(frame), len(equation.terms)), np.nan)
    if usable.any():
        matrix[usable] = formula.design_matrix(equation.encoding, frame[usable], np.flatnonzero(usable))
    centre, coefficients = np.array([(term.centre, term.coefficient) for term in equation.terms]).T
    eta = (matrix - centre) @ coefficients
    log_odds = link.log_probability(eta) - link.log_complement(eta)
    if design.is_separated or np.isnan(design.covariance).any():
        return log_odds, None
    spread, directions = np.linalg.eigh(design.covariance)
    columns = design.basis.columns(matrix[:, ~np.isin(equation.encoding.names, equation.formula.offsets)])
    slope = np.exp(link.log_density(eta) - link.log_probability(eta) - link.log_complement(eta))
    return log_odds, slope[:, None] * columns @ (directions * np.sqrt(spread.clip(0)))


def reference_levels(equation: Equation) -> dict[str, str]:
    """For each column that has a coefficient: its reference level, or nothing for a number."""
    found: dict[str, str] = {}
    marks = map(quoted, equation.imputation.indicators if equation.imputation else ())
    passed_over = {*equation.formula.offsets, *equation.formula.strata, *marks}
    for factor in (each for each in equation.formula.factors if each not in passed_over):
        for name in columns_of([factor], equation.formula.columns):
            found[name] = found.get(name) or equation.encoding.levels.get(factor, ("",))[0]
    return found


def from_frozen(model: FrozenModel, equation: GlmEquation, settings: ModelSettings) -> EquationPredictor:
    link, terms = equation.link, equation.formula.in_full
    origin = "taken from a published equation" if equation.is_published else fitted_earlier(model)
    description = frozen_description(
        model,
        settings,
        origin,
        "coefficients",
        phrase=f"a frozen {link} model, {origin} and not refitted here",
        label=f"frozen {link} fit",
        family=f"A frozen binomial model with the {link} link",
        method=f"was a binomial generalised linear model with the {link} link and the terms {terms}, {origin} and "
        f"then frozen. Nothing was refitted. {whose_threshold(model, settings)}",
        fills=FILLS[equation.imputation.method] if equation.imputation else "",
        held_elsewhere="where the frozen model's coefficients can be had",
    )
    summary = ModelSummary(name=settings.name, source=terms, description=description, is_fitted=False, link=link)
    return EquationPredictor(summary, equation)


def fitted_earlier(model: FrozenModel) -> str:
    return f"fitted earlier to {counted(model.cases, 'case')} with {counted(model.events, 'event')}"


def frozen_description(model: FrozenModel, settings: ModelSettings, origin: str, parts: str, **own: Any) -> Description:
    """The words that all frozen fits share. `parts` names what was stored, and `own` has the other fields."""
    return Description(
        detail=origin,
        account=f"It was {origin}. Nothing was refitted: its stored {parts} scored these rows. "
        f"{whose_threshold(model, settings)} "
        "If any of these rows were among those that it was fitted to, the figures will tend to flatter it.",
        kind="frozen model",
        about_kind="A frozen model was fitted earlier and is not refitted; it brings its own threshold, unless the "
        "configuration gives it another, and is judged against chance by the interval of its AUC.",
        notice="Frozen, and not refitted here: {}.",
        own_threshold="overridden" if settings.overrides_threshold else "kept",
        **own,
    )


def whose_threshold(model: FrozenModel, settings: ModelSettings) -> str:
    if settings.overrides_threshold:
        return "The configuration overrides the threshold that came with it."
    return f"Its threshold, {exact(model.threshold)}, came with it."
