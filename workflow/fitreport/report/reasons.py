"""The reasons of the verdicts on one question, for a section that answers for all the models."""

from fitreport import words
from fitreport.report import wording
from fitreport.report.view import View


def reasons(view: View, question: str) -> str:
    """Models that share a reason are named together, and none is named if all do."""
    found = view.findings.verdicts.items()
    models = wording.grouped((each.by_question[question].reason, words.quoted(name)) for name, each in found)
    if len(models) == 1:
        return next(iter(models))
    return words.joined(*(f"For {words.few(names)}: {reason}" for reason, names in models.items()))
