"""What the search is run on, for a formula fitted here and for any other model of several classes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fitreport.data.cohort import Rows
from fitreport.evaluation.classes.lack_of_fit.search import Subject, search
from fitreport.evaluation.classes.sample import ClassSample
from fitreport.evaluation.lack_of_fit.records import FitTest, LackOfFit
from fitreport.evaluation.lack_of_fit.subjects import (
    NEEDS_NEW_ROWS,
    NOTHING_TO_LOOK_ALONG,
    Columns,
    groups_among,
    variables_of,
)
from fitreport.evaluation.lack_of_fit.variables import Variable, main_effects
from fitreport.models.classes.design import ClassDesign
from fitreport.models.equation import with_missing_filled
from fitreport.outcomes.classes.cases import ClassCases
from fitreport.stats.arrays import Floats
from fitreport.stats.class_likelihood import Block, ClassLikelihood
from fitreport.stats.class_links import CLASS_LINKS
from fitreport.stats.class_score_test import ClassBase
from fitreport.stored.equations import Equation

LABELS_ALONE = "no test: labels alone have no residuals; give probabilities under `scores`"
ONE_CLASS = "no test: these rows are all of one class"
LEAST_PROBABILITY = 1e-12


def lack_of_fit(
    samples: list[ClassSample], fit: tuple[ClassDesign, Equation] | None, columns: Columns, rows: Rows, level: float
) -> LackOfFit:
    """A formula that was fitted here is searched on its own rows, and any other model on rows that it never saw."""
    is_fixed = samples[0].basis.is_as_given and samples[-1].basis.is_by_folds
    sample = samples[0] if fit or is_fixed else samples[-1].once()
    scored, cases = sample.positions(rows), sample.cases
    frame = with_missing_filled(fit[1], columns.own) if fit else columns.own
    own = variables_of(frame[list(columns.own)], scored)
    others = variables_of(columns.further.drop(columns=frame.columns, errors="ignore"), scored)
    subject: Subject | str
    if fit:
        design, equation = fit
        effects = main_effects(equation.encoding, frame.iloc[scored], cases.row)
        base = ClassBase(design.likelihood(cases), design.coefficients, cases)
        subject = Subject(
            base=base if design.is_all else ClassBase.fitted(base.likelihood, cases, base.coefficients),
            classes=sample.names,
            basis=sample.basis,
            variables=[*(each for each in effects if each.uses <= {*columns.own}), *others],
            columns=[*own, *others],
            left_side=columns.left_side,
            terms=[term for term in equation.formula.terms if not term[0].startswith("`missing(")],
        )
    else:
        groups = groups_among(rows, scored, {*frame.columns, *(each.label for each in others)})
        subject = _as_given(sample, [*own, *groups, *others])
    if isinstance(subject, str):
        return LackOfFit(basis=sample.basis, overall=FitTest(test="overall", note=subject))
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return search(subject, level)


def _as_given(sample: ClassSample, variables: Sequence[Variable]) -> Subject | str:
    """Or else the reason why there can be no search."""
    if sample.are_labels or sample.basis.is_learnt_from:
        return LABELS_ALONE if sample.are_labels else NEEDS_NEW_ROWS
    if not variables or len(present := sample.cases.occurring) < 2:
        return ONE_CLASS if variables else NOTHING_TO_LOOK_ALONG
    cases = replace(sample.cases, label=np.searchsorted(present, sample.cases.label), classes=len(present))
    return Subject(
        base=recalibrated(sample.probabilities[:, present], cases),
        classes=tuple(sample.names[k] for k in present),
        basis=sample.basis,
        variables=variables,
        columns=variables,
        is_recalibrated=True,
    )


def recalibrated(probabilities: Floats, cases: ClassCases) -> ClassBase:
    """The fit in which class k has odds in proportion to exp(a_k + b_k log p_k).

    Without that step, probabilities that are merely too low or too sure would trip every test.
    """
    logs = np.log(probabilities.clip(LEAST_PROBABILITY))
    logs = np.where(np.ptp(logs, axis=0) > 1e-9, logs - logs.mean(axis=0), 0)
    logs /= np.where((spread := logs.std(axis=0)) > 0, spread, 1)
    null = ClassLikelihood.of(np.ones((len(cases), 1)), cases.label, cases.classes, CLASS_LINKS["multinomial"])
    return ClassBase.fitted(null.with_block(Block.one_for_each_class(logs)), cases)
