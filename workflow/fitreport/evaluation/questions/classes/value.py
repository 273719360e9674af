"""Is it worth using? Its cost is held against that of giving every case the cheapest single class."""

from dataclasses import replace
from math import isnan

from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.questions.classes.evidence import AllClasses
from fitreport.evaluation.questions.settling import events_to_settle
from fitreport.evaluation.questions.value import ValueVerdict
from fitreport.evaluation.savings import ROUNDING
from fitreport.numbers import counted

NO_MODEL = "giving every case the cheapest single class"
FLATTERED = (
    "It seems to beat using no model, but only on the rows that it learnt from. "
    "Raise `bootstrap.replicates`, or set `data.holdout`."
)


def value(evidence: AllClasses) -> ValueVerdict:
    model, figures = evidence.class_model, evidence.figures
    if model.costs is None:
        return ValueVerdict(verdict="not_examined", reason="No costs were given. State the costs in `costs.matrix`.")
    row = figures.find("saving", CHOSEN, model.leading_basis) or figures.observed("saving", CHOSEN)
    found = ValueVerdict(verdict="inconclusive", reason="", figure=row, standing="unclear")
    if (model.confusion.counts.sum(axis=0) > 0).sum() == 1:
        reason = "It gives every case the same class, which needs no model."
        return replace(found, verdict="fail", reason=reason, standing="constant")
    if row.upper <= 0:
        return replace(found, verdict="fail", reason=f"It costs no less than {NO_MODEL}.", standing="loses")
    if row.lower > 0 and row.basis.is_learnt_from:
        return replace(found, reason=FLATTERED, standing="flattered")
    if row.lower > 0:
        return replace(found, verdict="pass", reason=f"It costs less than {NO_MODEL}.", standing="saves")
    if isnan(row.lower):
        return replace(found, reason="The saving has no interval. More rows, clusters or resamples would give one.")
    is_nothing = abs(row.estimate) < ROUNDING * (row.upper - row.lower)
    more = None if is_nothing else events_to_settle(row, sum(model.calibration.cases), 0)
    remedy = f"About {counted(more, 'more case')} would settle it." if more else "More cases may settle it."
    return replace(found, reason=f"The data do not show whether it beats using no model. {remedy}", more_events=more)
