"""The search for lack of fit in a Cox model that was fitted here: in the event's hazard, and in that of any rival."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fitreport.evaluation.lack_of_fit.cox_base import CoxBase
from fitreport.evaluation.lack_of_fit.drift import drifts, whole_test
from fitreport.evaluation.lack_of_fit.mending import Remedy, overall_of
from fitreport.evaluation.lack_of_fit.records import COMPETING, FitTest, LackOfFit
from fitreport.evaluation.lack_of_fit.search import Subject, searched
from fitreport.evaluation.lack_of_fit.subjects import Columns, terms_of, variables_of
from fitreport.evaluation.lack_of_fit.variables import main_effects
from fitreport.evaluation.sample import Sample
from fitreport.formula import design_matrix
from fitreport.models.cox.cases import EVENT, TimedCases
from fitreport.models.cox.fitting import fit_cause
from fitreport.models.cox_equation import inputs_of, rank_of
from fitreport.models.equation import with_missing_filled
from fitreport.stats.arrays import Ints
from fitreport.stored.equations import CoxEquation

OF_RIVALS = 0.25
"""The part of the false-alarm rate that the competing events' hazards have."""
FEWEST_RIVALS = 20
"""Fewer competing events than this are too few to search."""
NUDGE = 1e-3


def lack_of_fit(
    sample: Sample, equation: CoxEquation, columns: Columns, scored: Ints, cases: TimedCases, level: float
) -> LackOfFit:
    """`sample` and `cases` are of the training rows, which `scored` picks from the columns."""
    formula, encoding, frame = equation.formula, equation.encoding, columns.own.iloc[scored]
    filled, (predictors, stratum) = with_missing_filled(equation, frame), inputs_of(equation, frame, cases.row)
    further = variables_of(columns.further.drop(columns=frame.columns, errors="ignore"), scored)
    own = variables_of(filled[list(formula.columns)], np.arange(len(cases)))
    effects = [each for each in main_effects(encoding, filled, cases.row) if each.uses <= {*formula.columns}]
    matrix, is_offset = design_matrix(encoding, filled, cases.row), np.isin(encoding.names, formula.offsets)
    causes = [each for each in cases.causes if each == EVENT or cases.count(each) >= FEWEST_RIVALS]
    offset, found = matrix[:, is_offset].sum(axis=1), []
    for cause in causes:
        fit = fit_cause(matrix[:, ~is_offset], offset - offset.mean(), stratum, cases, cause)
        nudged = predictors + NUDGE * (np.array(cases.causes) == cause)[:, None]
        leverage = (rank_of(equation, nudged, stratum) - sample.scores.rank) / NUDGE
        base = CoxBase.of(fit, cause, cases, sample.cases, sample.scores.rank, leverage)
        labels = np.array(encoding.terms)[~is_offset][fit.kept].tolist()
        subject = Subject(
            base=base,
            basis=sample.basis,
            variables=[*effects, *further],
            columns=[*own, *further],
            left_side=columns.left_side,
            terms=terms_of(replace(formula, intercept=True)),
            further=list(drifts(base, labels, effects, formula.terms)),
            share=1 - OF_RIVALS * (len(causes) > 1) if cause == EVENT else OF_RIVALS / (len(causes) - 1),
        )
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            result, remedy = searched(subject, level)
            if cause != EVENT:
                result = _of_rival(result, f"for {cases.name_of(cause)} {COMPETING}" if causes[2:] else COMPETING)
            elif labels and result.tests:
                result = replace(result, tests=(*result.tests, whole_test(base)))
        found.append((subject, result, remedy))
    return _together(found)


def _together(found: Sequence[tuple[Subject, LackOfFit, Remedy]]) -> LackOfFit:
    """One formula serves every cause, so one remedy holds the steps of them all."""
    (subject, first, _), results = found[0], [each for _, each, _ in found if each.tests]
    if not first.tests:
        return first
    tests, findings = (
        [row for each in results for row in each.tests],
        [one for each in results for one in each.findings],
    )
    overall = overall_of(tests, findings)
    remedy = Remedy(
        [step for *_, each in found for step in each.steps], flattery=sum(each.flattery for *_, each in found)
    )
    if remedy.steps:
        overall = remedy.named_in(overall, subject.left_side, subject.terms, "method: cox")
        overall = replace(overall, change=float(np.nansum([each.overall.change for each in results])))
    return replace(
        first,
        overall=overall,
        tests=tuple(tests),
        findings=tuple(findings),
        method="cox",
        left_open=float(np.max([each.left_open for each in results])),
        unexplained=max(each.unexplained for each in results),
        flattery=remedy.flattery if remedy.steps else np.nan,
        is_unfinished=any(each.is_unfinished for each in results),
    )


def _of_rival(found: LackOfFit, label: str) -> LackOfFit:
    def labelled(test: FitTest) -> FitTest:
        return replace(test, term=f"{test.term} {label}".strip())

    findings = (replace(each, test=labelled(each.test), is_competing=True) for each in found.findings)
    return replace(found, tests=tuple(map(labelled, found.tests)), findings=tuple(findings))
