"""A Cox model's equation as a predictor: one just fitted, a published one, or one from a frozen file."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitreport import formula
from fitreport.errors import InputError
from fitreport.formula.evaluation import Evaluator
from fitreport.formula.expressions import columns_of
from fitreport.formula.names import find_column, listed
from fitreport.models.design import Design
from fitreport.models.equation import (
    fitted_earlier,
    frozen_description,
    term_contributions,
    whose_threshold,
    with_missing_filled,
)
from fitreport.models.imputation import FILLS
from fitreport.models.protocols import Predictor
from fitreport.models.summary import ModelSummary
from fitreport.settings import ModelSettings
from fitreport.stats import absolute_risk
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.basis import linear_predictor
from fitreport.stats.links import LINKS
from fitreport.stats.scores import Scores
from fitreport.stored.equations import Baseline, CoxEquation
from fitreport.stored.frozen import FrozenModel

LINK = "cox"
"""What a Cox model's summary gives as its link. Its scores are on the scale of the cloglog."""


@dataclass(frozen=True)
class CoxPredictor(Predictor):
    """A fit and its frozen form both score here, so their probabilities agree to the last bit."""

    summary: ModelSummary
    equation: CoxEquation
    design: Design | None = None

    def score(self, frame: pd.DataFrame, rows: Ints) -> Scores:
        return Scores(rank_of(self.equation, *inputs_of(self.equation, frame, rows)), "cloglog")

    def can_score(self, frame: pd.DataFrame) -> Bools:
        return can_score(self.equation, frame)

    def contributions(self, frame: pd.DataFrame, rows: Ints) -> dict[str, Floats]:
        """With competing events, what a column does to the risk through all the causes, the others at their centres."""
        equation, stratum = self.equation, inputs_of(self.equation, frame, rows)[1]
        by_cause = [term_contributions(equation, cause.terms, frame, rows) for cause in equation.causes]
        strata = len(equation.strata.levels)
        at_centre = rank_of(equation, np.zeros((len(by_cause), strata)), np.arange(strata))
        found = {
            name: rank_of(equation, np.array([each[name] for each in by_cause]), stratum) - at_centre[stratum]
            for name in frame.columns
        }
        for name in (names := columns_of(equation.strata.factors, equation.formula.columns)):
            found[find_column(name, list(found))] += (at_centre[stratum] - np.median(at_centre)) / len(names)
        return found


def rank_of(equation: CoxEquation, predictors: Floats, stratum: Ints) -> Floats:
    """The risk by the horizon, as log(−log(1 − risk))."""
    steps = np.array([[each.steps for each in cause.baselines] for cause in equation.causes])
    return absolute_risk.log_cumulative_hazard(predictors, steps, stratum)


def baselines_of(cumulative: Floats, time: Floats, horizon: float) -> list[Baseline]:
    """One stratum's, by cause. `cumulative` is by cause and `time`, which rises and does not pass the horizon."""
    steps, over_time = absolute_risk.in_even_steps(cumulative), absolute_risk.at_even_times(cumulative, time, horizon)
    return [Baseline(tuple(a), tuple(b)) for a, b in zip(steps.tolist(), over_time.tolist(), strict=True)]


def inputs_of(equation: CoxEquation, frame: pd.DataFrame, rows: Ints) -> tuple[Floats, Ints]:
    """The linear predictors, by cause and row, and each row's stratum."""
    frame = with_missing_filled(equation, frame)
    matrix, predictors = formula.design_matrix(equation.encoding, frame, rows), []
    for cause in equation.causes:
        centre, coefficients = np.array([(term.centre, term.coefficient) for term in cause.terms]).T
        predictors.append(linear_predictor(matrix, np.arange(len(centre)), centre, coefficients))
    stratum = _stratum(equation, Evaluator(frame, rows, equation.encoding.state))
    if (stratum < 0).any():
        raise InputError(
            f"Row {rows[stratum.argmin()]} is in a stratum that the Cox model has no baseline for. It has "
            f"{listed(equation.strata.names)}. Recode or remove such rows, or fit the model to rows of that stratum."
        )
    return np.array(predictors), stratum


def can_score(equation: CoxEquation, frame: pd.DataFrame) -> Bools:
    frame = with_missing_filled(equation, frame)
    mask = formula.scorable(equation.encoding, frame)
    if mask.any():
        bad = np.zeros(np.count_nonzero(mask), bool)
        evaluator = Evaluator(frame[mask], np.flatnonzero(mask) + 1, equation.encoding.state, undefined=bad)
        mask[mask] = (_stratum(equation, evaluator) >= 0) & ~bad
    return mask


def risks_over_time(equation: CoxEquation, frame: pd.DataFrame, rows: Ints) -> Floats | None:
    """By even time from 0 to the horizon, and row. None for an equation that has its baseline at the horizon alone."""
    baselines = np.array([[each.over_time for each in cause.baselines] for cause in equation.causes])
    if not baselines.size or equation.recalibrations:
        return None
    predictors, stratum = inputs_of(equation, frame, rows)
    found = absolute_risk.risks(predictors, baselines, stratum)
    # With competing events the two sets of steps differ a little, and the curve must end at the risk that is scored.
    scored = LINKS["cloglog"].probability(rank_of(equation, predictors, stratum))
    return found * (scored / found[-1].clip(1e-300))


def _stratum(equation: CoxEquation, evaluator: Evaluator) -> Ints:
    """Each row's position among the strata, or -1."""
    strata = equation.strata
    if not strata.factors:
        return np.zeros(len(evaluator.frame), int)
    labels: list[Sequence[str]] = []
    for category in map(evaluator.category, strata.factors):
        labels.append(np.array(category.labels, object)[category.codes].tolist())
    return pd.MultiIndex.from_tuples(strata.levels).get_indexer(pd.MultiIndex.from_arrays(labels))


def from_frozen(model: FrozenModel, equation: CoxEquation, settings: ModelSettings) -> CoxPredictor:
    terms = equation.formula.in_full
    origin = "taken from a published equation" if equation.is_published else fitted_earlier(model)
    causes = ", one for each kind of event" if len(equation.causes) > 1 else ""
    description = frozen_description(
        model,
        settings,
        origin,
        "coefficients and baseline",
        phrase=f"a frozen Cox model, {origin} and not refitted here",
        label="frozen Cox model",
        family=f"A frozen Cox model{causes}",
        method=f"was a Cox proportional hazards model{causes}, with the terms {terms}, {origin} and then frozen. "
        f"Nothing was refitted. {whose_threshold(model, settings)}",
        fills=FILLS[equation.imputation.method] if equation.imputation else "",
        held_elsewhere="where the frozen model's coefficients and baseline can be had",
    )
    summary = ModelSummary(name=settings.name, source=terms, description=description, is_fitted=False, link=LINK)
    return CoxPredictor(summary, equation)
