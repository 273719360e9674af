"""What the search is run on, for a GLM fitted here and for any other model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fitreport.data.cohort import Rows
from fitreport.evaluation.lack_of_fit.records import FitTest, LackOfFit
from fitreport.evaluation.lack_of_fit.search import Subject, search
from fitreport.evaluation.lack_of_fit.variables import Variable, main_effects, of_codes, of_column
from fitreport.evaluation.sample import Sample
from fitreport.formula import Formula
from fitreport.formula.names import number_label, quoted
from fitreport.models.design import Design
from fitreport.models.equation import with_missing_filled
from fitreport.models.influence import without
from fitreport.settings import ModelSettings
from fitreport.stats import calibration
from fitreport.stats.added_columns import Base
from fitreport.stats.arrays import Ints
from fitreport.stats.splines import spline_columns
from fitreport.stored.equations import Equation

NOTHING_TO_LOOK_ALONG = "no test: there is no predictor to search along; name columns under `lack_of_fit.columns`"
NEEDS_NEW_ROWS = "no test: this kind of model needs rows that it did not learn from; set `data.holdout`"
EXTREME = 1e-6


@dataclass(frozen=True)
class Columns:
    """The columns that a model may be searched along, on all the rows used."""

    own: pd.DataFrame
    further: pd.DataFrame
    """Those of `lack_of_fit.columns`, and a score's own `columns`."""
    left_side: str
    """The outcome, as a formula spells it."""
    has_trials: bool = False
    is_of_trees: bool = False
    is_of_cox: bool = False


def lack_of_fit(
    samples: list[Sample],
    source: Formula | str,
    fit: tuple[Design, Equation] | None,
    columns: Columns,
    rows: Rows,
    settings: ModelSettings,
    influential: Sequence[int] = (),
) -> LackOfFit:
    """A GLM that was fitted here is searched on its own rows, and any other model on rows that it never saw.

    It is the whole formula that is searched, before any penalty or selection.
    """
    frame, further, left_side = columns.own, columns.further, columns.left_side
    is_fixed = (samples[0].basis.is_as_given or settings.recalibrate) and samples[-1].basis.is_by_folds
    sample = samples[0] if fit or is_fixed else samples[-1].once()
    scored = sample.positions(rows)
    others = variables_of(further.drop(columns=frame.columns, errors="ignore"), scored)
    frame = with_missing_filled(fit[1], frame) if fit else frame
    own = [] if isinstance(source, str) else variables_of(frame[list(source.columns)], scored)
    subject: Subject | str
    if fit and isinstance(source, Formula):
        design, equation = fit
        base = Base(replace(design.likelihood(sample.cases.outcome), firth=False), design.coefficients, sample.cases)
        effects = main_effects(equation.encoding, _taken(frame, scored), sample.cases.row)
        subject = Subject(
            base=base
            if design.is_all and not design.firth
            else Base.fitted(base.likelihood, base.cases, base.coefficients),
            basis=sample.basis,
            variables=[*(each for each in effects if each.uses <= {*source.columns}), *others],
            columns=[*own, *others],
            left_side=left_side,
            terms=terms_of(source),
        )
    else:
        groups = groups_among(rows, scored, {each.label for each in (*own, *others)} | set(frame.columns))
        subject = NEEDS_NEW_ROWS
        if not sample.basis.is_learnt_from or settings.recalibrate:
            subject = _recalibrated(sample, source, [*own, *groups, *others], left_side)
    if isinstance(subject, str):
        return LackOfFit(basis=sample.basis, overall=FitTest(test="overall", note=subject))
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        found = search(subject := replace(subject, has_trials=columns.has_trials), settings.level)
        if influential and found.has_wrong_shape:
            # A weight of next to nothing keeps the rows in step with the variables.
            rest = replace(subject.base.cases, weight=without(sample.cases, np.array(influential)).clip(1e-12))
            base = Base.fitted(subject.base.likelihood, rest, subject.base.coefficients)
            if not search(replace(subject, base=base), settings.level).has_wrong_shape:
                return replace(found, rests_on_rows=len(influential))
        # No formula of a GLM mends another kind of model.
        is_glm = fit or isinstance(source, str) or not (samples[0].overfits or columns.is_of_trees)
        is_glm = is_glm and not (settings.recalibrate and isinstance(source, str))
        if is_glm and columns.is_of_cox and found.overall.remedy:
            note = f"{found.overall.note}; it needs `method: cox`"
            return replace(found, method="cox", overall=replace(found.overall, note=note))
        return found if is_glm else replace(found, overall=replace(found.overall, remedy="", note=""))


def groups_among(rows: Rows, scored: Ints, named: set[str]) -> list[Variable]:
    """The columns of the subgroups, but for those that are `named` already."""
    return [
        of_codes(each.column, each.codes[scored], each.labels, f"factor({quoted(each.column)})")
        for each in rows.groupings
        if not each.is_time and each.column not in named
    ]


def _taken(frame: pd.DataFrame, rows: Ints) -> pd.DataFrame:
    return frame if np.array_equal(rows, np.arange(len(frame))) else frame.iloc[rows]


def variables_of(frame: pd.DataFrame, rows: Ints) -> list[Variable]:
    return [of_column(str(name), column) for name, column in _taken(frame, rows).items() if column.notna().any()]


def terms_of(formula: Formula) -> list[tuple[str, ...]]:
    return list(formula.terms) if formula.intercept else [("0",), *formula.terms]


def _recalibrated(
    sample: Sample, source: Formula | str, variables: Sequence[Variable], left_side: str
) -> Subject | str:
    """The scores with a new intercept and slope, or the reason why they cannot be searched.

    Without that step, a score that is merely too low would trip every test.
    """
    scores, cases = sample.scores, sample.cases
    if not variables:
        return NOTHING_TO_LOOK_ALONG
    if scores.is_probability:
        log_odds = scores.log_odds().clip(-calibration.FARTHEST_LOG_ODDS, calibration.FARTHEST_LOG_ODDS)
        fit, knots = calibration.regress(spline_columns(log_odds, np.empty(0)), cases), np.empty(0)
    else:
        # A score of any other scale is first given the curve that suits it.
        fit, knots = calibration.smooth(scores.value(scores.rank), cases) or (None, np.empty(0))
    if fit is None:
        return "no test: the scores are all alike, or separate the classes"
    if isinstance(source, Formula):
        terms = terms_of(source)
    elif not scores.is_probability:
        listed = ", ".join(map(number_label, knots))
        terms = [(f"rcs({quoted(source)}, c({listed}))" if len(knots) > 2 else quoted(source),)]
    elif np.isinf(scores.log_odds()).any():
        terms = [(f"logit(pmin(pmax({quoted(source)}, {EXTREME:f}), {1 - EXTREME:f}))",)]
    else:
        terms = [(f"logit({quoted(source)})",)]
    return Subject(
        base=Base(fit.likelihood, fit.coefficients, cases),
        basis=sample.basis,
        variables=variables,
        columns=variables,
        left_side=left_side,
        terms=terms,
        is_recalibrated=True,
        tests_link=scores.is_probability,
    )
