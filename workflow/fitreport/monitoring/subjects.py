"""What a check is about, where it is not in measures.csv: a PSI, a gap, a paired difference, or an expectation."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from fitreport.bases import Basis
from fitreport.estimates import Estimate
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.expected import NEEDS_NO_OUTCOME
from fitreport.evaluation.findings import Evaluation
from fitreport.evaluation.since_baseline import Shift
from fitreport.formula.names import plain
from fitreport.settings import Limit
from fitreport.stats.measures import MEASURES, OVERALL

GroupKey = Callable[[str], object]
FACTS = (*NEEDS_NO_OUTCOME, "threshold")


def shifts_of(limit: Limit, model: str, shifts: list[Shift], key: GroupKey) -> list[Estimate]:
    """With several classes, a check on the scores that names none holds for each."""
    found = []
    for each in shifts:
        is_meant = plain(each.name) == plain(limit.column) if each.kind == "predictor" else not limit.column
        if is_meant and model in each.models and key(each.group) == key(limit.group):
            found += [replace(each.figure, model=model)] if limit.of_class in ("", each.class_name) else []
    row = Estimate(model=model, group=limit.group, class_name=limit.of_class, measure="psi")
    what = "distribution or period" if limit.group else "distribution"
    return found or [replace(row, note=f"this run and the baseline do not both have that {what}")]


def gaps_of(limit: Limit, model: str, findings: Evaluation, key: GroupKey) -> Iterator[Estimate]:
    own = [gap for gap in findings.leading_gaps if (gap.model, gap.measure) == (model, limit.measure)]
    own = [gap for gap in own if not limit.group or key(limit.group) in (key(gap.group), key(gap.column))]
    row = Estimate(model=model, group=limit.group, measure=limit.measure)
    for gap in own:
        figures = (
            (gap.ratio, gap.ratio_lower, gap.ratio_upper)
            if limit.gap == "ratio"
            else (gap.difference, gap.lower, gap.upper)
        )
        estimate, lower, upper = figures
        yield _counted(
            replace(
                row,
                basis=gap.basis,
                group=gap.group,
                point=gap.point,
                estimate=estimate,
                lower=lower,
                upper=upper,
                note=gap.note,
            )
        )
    if not own:
        is_awaited = limit.measure not in NEEDS_NO_OUTCOME and not findings.data.outcome_type.applies("subgroups")
        yield replace(row, basis=Basis.EXPECTED) if is_awaited else replace(row, note="no group here has such a gap")


def point_of(limit: Limit, findings: Evaluation) -> str:
    """The point of the measure that a check names. A cut of ordered grades has a threshold of its own."""
    if MEASURES[limit.measure] in OVERALL:
        return ""
    if not findings.class_models:
        return CHOSEN
    own = (row for row in findings.estimates if (row.measure, row.class_name) == (limit.measure, limit.of_class))
    return next((row.point for row in own), CHOSEN)


def difference_of(limit: Limit, findings: Evaluation) -> Estimate:
    """The check's model less the one that it must beat, as comparisons.csv has it."""
    pair = next(each for each in findings.comparisons if {each.model, each.against} == {limit.model, limit.better_than})
    point = point_of(limit, findings)
    basis = limit.basis or (pair.basis_at_threshold if point else pair.basis)
    row = Estimate(model=limit.model or "", basis=basis, point=point, measure=limit.measure)
    if limit.of_class:
        return replace(row, class_name=limit.of_class, note="models are compared over all the classes together")
    rows = {each.basis: each for each in pair.differences if (each.point, each.measure) == (point, limit.measure)}
    if (found := rows.get(basis)) is None:
        return replace(row, note=f"the two models are compared on the basis {' or '.join(rows)}, not {basis}")
    sign = 1 if pair.model == limit.model else -1
    row = replace(row, estimate=sign * found.difference + 0.0, note=found.note)
    is_tuned = any(
        each.classification.points[0].is_tuned
        for each in findings.models
        if point and each.summary.name in (pair.model, pair.against)
    )
    if not limit.basis and (basis.is_learnt_from or (basis.is_as_given and is_tuned)):
        return replace(row, note="nothing corrects for what was learnt from these rows; use resamples or a holdout")
    lower, upper = sorted((sign * found.lower + 0.0, sign * found.upper + 0.0))
    return replace(row, lower=lower, upper=upper)


def expectation_of(limit: Limit, model: str, findings: Evaluation, key: GroupKey) -> Estimate:
    rows = [row for each in findings.expected for row in each.estimates if row.model == model]
    rows = [row for row in rows if key(row.group) == key(limit.group) and row.class_name == limit.of_class]
    blank = Estimate(model=model, basis=Basis.EXPECTED, group=limit.group, measure=limit.measure)
    blank = replace(blank, class_name=limit.of_class)
    if limit.loss is not None or limit.better_than or not findings.expected:
        return blank
    if limit.measure in NEEDS_NO_OUTCOME:
        blank = replace(blank, note="its threshold needs outcomes" if rows else "no scored row is in this group")
    return _counted(next((row for row in rows if row.measure == limit.measure), blank))


def without_outcomes(findings: Evaluation) -> dict[str, list[Estimate]]:
    """By model, what is known for a fact of a batch that has no outcomes."""
    judged = {model.summary.name for model in findings.judged}
    return {
        each.summary.name: [replace(row, basis=Basis.EXTERNAL) for row in each.estimates if row.measure in FACTS]
        for each in findings.expected
        if each.summary.name not in judged
    }


def _counted(row: Estimate) -> Estimate:
    """Marks a count or flag rate as observed: it needs no outcome, so a check on it can be settled."""
    return replace(row, basis=Basis.EXTERNAL) if row.basis.awaits_outcomes and row.measure in NEEDS_NO_OUTCOME else row
