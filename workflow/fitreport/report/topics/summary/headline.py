"""The first words of the report, which follow the gravest verdict."""

from fitreport import words
from fitreport.evaluation import remarks
from fitreport.numbers import counted
from fitreport.report import wording
from fitreport.report.topics.checks import answer as checks_answer
from fitreport.report.view import View

FAULTS = {
    "calibration": "its probabilities",
    "fit": "its fit",
    "value": "its value at this threshold",
    "new_rows": "how it does on new rows",
    "groups": "gaps between groups",
}


def is_in_doubt(view: View) -> bool:
    """Whether the figures may mislead, so that none which flatters the model is offered for passing on."""
    has_warning = any(alert.severity == "grave" for alert in view.findings.alerts)
    return has_warning or view.verdicts.data.verdict in ("fail", "inconclusive")


def headline(view: View) -> str:
    """It names the failed checks exactly when the run exits with 3. Only "Do not" comes before them."""
    said = _on_questions(view)
    if not checks_answer.failed(view):
        return said
    if said.startswith("Do not"):
        return words.joined(said, checks_answer.alarm(view, "it" if _it(view) in said else _it(view)))
    is_drift_named = any(check.measure == "psi" for check in checks_answer.failed(view))
    faults = [fault for fault in _faults(view) if not (fault == "drift" and is_drift_named)]
    who = "It" if view.single else words.capital(_it(view))
    also = (
        f"{who} also has {'faults' if faults[1:] else 'a fault'} to settle: {words.listed(faults)}." if faults else ""
    )
    doubt = "The data that judge it are not shown to be sound." if view.verdicts.data.verdict == "inconclusive" else ""
    return words.joined(checks_answer.alarm(view, _it(view)), also, doubt)


def _it(view: View) -> str:
    return wording.subject(view.lead) if view.applies("discrimination") else "the model"


def _on_questions(view: View) -> str:
    """It approves only where the data pass, as does every question that was examined and every check."""
    verdicts, has_outcomes = view.verdicts, view.applies("discrimination")
    answers = [each.verdict for each in verdicts.by_question.values()]
    checks = {check.verdict for check in view.checks}
    it = _it(view)
    if verdicts.data.verdict == "fail":
        return f"Do not rely on {it} yet: the data that judge it have a fault."
    if verdicts.ranking.verdict == "fail":
        return f"Do not use {it}{' as it stands' if verdicts.ranking.standing == 'worse' else ''}."
    if faults := _faults(view):
        found = f"{words.capital(it)} has {'faults' if faults[1:] else 'a fault'} to settle before use"
        doubt = " Nor are the data that judge it shown to be sound." if verdicts.data.verdict == "inconclusive" else ""
        return f"{found}: {words.listed(faults)}.{doubt}"
    if not has_outcomes:
        return ""
    if verdicts.data.verdict != "pass":
        return f"Do not rely on {it} yet: the data that judge it are not shown to be sound."
    if remarks.separates_classes(view.lead):
        return f"Do not rely on {it} yet: it may be too good to be true."
    if is_in_doubt(view):
        return "Do not rely on these figures before you have read the warning."
    if verdicts.ranking.verdict != "pass" or verdicts.value.verdict == "inconclusive" or view.lead.decides_alike:
        return f"{words.capital(it)} is not shown to be of use."
    if unsure := answers.count("inconclusive") + ("inconclusive" in checks):
        return f"{words.capital(it)} is not yet shown to be sound: the data leave {counted(unsure, 'question')} open."
    if left := answers.count("not_examined"):
        rest = f"{left} {'was' if left == 1 else 'were'} not examined"
        return f"{words.capital(it)} passes on {len(answers) - left} of {len(answers)} questions; {rest}."
    return f"{words.capital(it)} passes on all {len(answers)} questions."


def _faults(view: View) -> list[str]:
    faults = FAULTS if view.has_events else FAULTS | {"value": "its value"}
    return [faults.get(name, name) for name, each in view.verdicts.by_question.items() if each.verdict == "fail"]
