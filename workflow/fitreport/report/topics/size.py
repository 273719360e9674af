"""How the study stands against Riley's criteria, for the section on the data."""

from math import ceil, isfinite

from fitreport.evaluation.groups import COMPARED
from fitreport.evaluation.study_size import ValidationSize, validation_size
from fitreport.numbers import count, counted, significant, trimmed
from fitreport.report import wording
from fitreport.report.blocks import Paragraph
from fitreport.report.view import ModelView, View
from fitreport.words import joined

AIMS = {
    "event_rate": "to know the overall risk to within 0.05",
    "shrinkage": "to keep the shrinkage that the slopes need within 10%",
    "optimism": "to keep the optimism of Nagelkerke's R² within 0.05",
}


def standing(view: View) -> Paragraph | None:
    """That of the leading model."""
    if not (view.has_events and view.applies("discrimination")):
        return None
    text = joined(_development(view, view.lead), _validation(view, view.lead))
    return Paragraph(text, "Is the sample large enough?") if text else None


def needed(model: ModelView) -> str:
    """The cases that its fit needs, or nothing where the criteria do not apply."""
    size = model.summary.sample_size
    return count(ceil(size.needed)) if size and isfinite(size.needed) else ""


def to_validate(view: View, model: ModelView) -> ValidationSize | None:
    return validation_size(model, view.findings.data, model.summary, view.config.bootstrap.level)


def _development(view: View, model: ModelView) -> str:
    summary, size = model.summary, model.summary.sample_size
    if size is None or not needed(model):
        if not (summary.learns_ranking and summary.parameters > 1):
            return ""
        return (
            f"Riley's criteria cannot say whether there were enough cases to fit {wording.subject(model)}: they do not "
            "cover clusters, weights for sampling or censoring, penalties, selection or separation."
        )
    return (
        f"To fit {wording.subject(model)}, Riley's criteria ask for at least {needed(model)} cases, "
        f"{AIMS[size.strictest]}; the fit had {count(summary.cases)}, which is "
        f"{'enough' if size.is_met_by(summary.cases) else 'too few'}. That assumes a Cox and Snell R² of "
        f"{significant(size.r_squared, 2)} ({size.r_squared_source})."
    )


def _validation(view: View, model: ModelView) -> str:
    if (size := to_validate(view, model)) is None:
        return ""
    asked = (
        f"To validate {wording.subject(model)} at this AUC and {view.terms.event} rate, Riley's criteria ask for about "
        f"{count(size.needed)} cases with {counted(size.needed_events, view.terms.event)}, so that the 95% interval "
        f"of {COMPARED[size.measure].words} is {trimmed(size.width)} wide"
    )
    had = f"{'the holdout' if view.has_holdout else 'the study'} has {count(size.cases)}"
    if size.is_plain:
        return f"{asked}; {had}, which is {'enough' if size.is_enough else 'too few'}."
    return (
        f"{asked}. That is for independent, unweighted, uncensored cases; {had} of another kind, and its intervals "
        f"{'are' if size.is_enough else 'are not all'} as narrow as the criteria ask."
    )
