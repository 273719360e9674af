"""Fit one model on the training rows, or take its frozen form or its column of scores, and score all the rows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pyarrow.parquet as pq

from fitreport import formula
from fitreport.data.cohort import Rows
from fitreport.errors import InputError
from fitreport.evaluation.sample import Scored
from fitreport.formula.limits import MAX_LEVELS
from fitreport.models.design import Design
from fitreport.models.fitted_curve import fitted_curve
from fitreport.models.fitting import Fitted, Matrix, fit_model
from fitreport.models.score_column import read_scores
from fitreport.models.summary import ModelSummary
from fitreport.settings import ModelSettings
from fitreport.stages.folder import Folder, Outputs
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.basis import linear_predictor
from fitreport.stats.cases import Cases
from fitreport.stats.scores import Scores
from fitreport.stored.frozen import Equation, FrozenModel, FrozenTerm

if TYPE_CHECKING:
    import pandas as pd

CURVE_POINTS = 200
MOST_REPEATED_ROWS = 2_000_000


@dataclass(frozen=True)
class _Result:
    summary: ModelSummary
    scored: Scored
    design: Design | None = None
    equation: Equation | None = None


def run(folder: Folder, part: int) -> Outputs:
    settings = folder.load(f"plan/model-{part}.json", ModelSettings)
    source = folder.load("ingest/sources.json", dict[str, formula.Formula | str])[settings.name]
    frozen = folder.load(f"plan/frozen-{part}.json", FrozenModel | None)
    names = [source] if isinstance(source, str) else list(source.columns)
    used, unused = (
        pq.ParquetFile(folder.root / f"ingest/{name}.parquet").read(names) for name in ("columns", "unused")
    )
    try:
        rows = folder.load("ingest/rows.msgpack", Rows)
        if isinstance(source, str):
            result, others = _score_column(used[source].to_numpy(), source, rows, settings), unused[source].to_numpy()
        else:
            frame = used.to_pandas().reindex(range(len(rows.cases)))
            result = _frozen(frozen, frame, rows, settings) if frozen else _formula(source, frame, rows, settings)
            others = _score_unused(result.equation or frozen.equation, unused.to_pandas())
    except InputError as error:
        raise InputError(f"Model '{settings.name}': {error}") from None
    names_and_records = {
        "summary": result.summary,
        "scores": result.scored,
        "design": result.design,
        "equation": result.equation,
        "unused": others,
    }
    return {f"fit/{part}/{name}.msgpack": record for name, record in names_and_records.items()}


def _score_column(values: Floats, name: str, rows: Rows, settings: ModelSettings) -> _Result:
    scores, alerts = read_scores(values, name, settings, rows.cases.events / rows.cases.n)
    summary = ModelSummary(
        name=settings.name,
        kind="score",
        source=name,
        is_probability=scores.is_probability,
        has_net_benefit=scores.has_net_benefit,
        direction=settings.direction,
        alerts=tuple(alerts),
    )
    return _Result(summary, Scored(settings.name, scores))


def _frozen(model: FrozenModel, frame: pd.DataFrame, rows: Rows, settings: ModelSettings) -> _Result:
    equation = model.equation
    summary = ModelSummary(
        name=settings.name,
        kind="frozen",
        source=equation.encoding.formula.text,
        is_probability=True,
        link=equation.link,
        cases=model.cases,
        events=model.events,
    )
    matrix = formula.design_matrix(equation.encoding, frame, rows.cases.row)
    return _Result(summary, Scored(settings.name, _score(equation, matrix)))


def _formula(source: formula.Formula, frame: pd.DataFrame, rows: Rows, settings: ModelSettings) -> _Result:
    train = ~rows.held_out
    cases, learnt_from = rows.cases.take(train), frame if train.all() else frame[train]
    teaching = _as_counted(cases)
    encoding = formula.learn(source, learnt_from.iloc[teaching], cases.row[teaching])
    values = formula.design_matrix(encoding, frame, rows.cases.row)
    fitted = fit_model(
        Matrix(values if train.all() else values[train], encoding.names, encoding.terms, source.text), cases, settings
    )
    centre, coefficients = np.zeros((2, len(encoding.names)))
    centre[fitted.basis.kept], coefficients[fitted.basis.kept] = fitted.basis.centre, fitted.centred_coefficients
    terms = tuple(map(FrozenTerm, encoding.names, centre.tolist(), coefficients.tolist()))
    text_columns = {
        name: tuple(column.cat.remove_unused_categories().cat.categories[:MAX_LEVELS])
        for name, column in learnt_from.items()
        if column.dtype != np.float64
    }
    equation = Equation(settings.link, terms, text_columns, encoding)
    summary = fitted.summary
    if len(source.columns) == 1 and not text_columns:
        summary = _with_curve(fitted, encoding, learnt_from, cases, settings.level)
    scored = Scored(settings.name, _score(equation, values), True, summary.events_per_parameter)
    return _Result(summary, scored, fitted.design, equation)


def _score(equation: Equation, matrix: Floats) -> Scores:
    """A fit and its frozen form both come through here, so their probabilities agree to the last bit."""
    centre, coefficients = np.array([(term.centre, term.coefficient) for term in equation.terms]).T
    return Scores(linear_predictor(matrix, np.arange(len(centre)), centre, coefficients), equation.link)


def _score_unused(equation: Equation, frame: pd.DataFrame) -> Floats:
    """NaN for a row that the model cannot score."""
    risks = np.full(len(frame), np.nan)
    rows = np.flatnonzero(formula.scorable(equation.encoding, frame))
    if len(rows):
        scores = _score(equation, formula.design_matrix(equation.encoding, frame.iloc[rows], rows))
        risks[rows] = scores.value(scores.rank)
    return risks


def _with_curve(
    fitted: Fitted, encoding: formula.Encoding, frame: pd.DataFrame, cases: Cases, level: float
) -> ModelSummary:
    [name] = frame.columns
    x = frame[name].to_numpy()
    grid = np.linspace(x.min(), x.max(), CURVE_POINTS)
    on_grid = type(frame)({name: grid})
    # A formula such as C(x) has no value between the observed ones.
    if not formula.scorable(encoding, on_grid).all():
        return fitted.summary
    matrix = formula.design_matrix(encoding, on_grid, np.arange(len(grid)))
    return replace(fitted.summary, curve=fitted_curve(name, fitted, x, cases, grid, matrix, level))


def _as_counted(cases: Cases) -> Ints | slice:
    """Each row as often as its frequency weight, so that knots and means are those of the rows written out.

    Beyond a size, the counts are scaled down in proportion.
    """
    if cases.weighting != "frequency":
        return slice(None)
    return np.repeat(np.arange(len(cases)), np.ceil(cases.weight * min(MOST_REPEATED_ROWS / cases.n, 1)).astype(int))
