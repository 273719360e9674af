"""The standard checks in words. There are several for each input, so only a failure is given in full."""

from collections.abc import Sequence

from fitreport import words
from fitreport.monitoring.checks import CheckResult
from fitreport.numbers import counted
from fitreport.report import wording
from fitreport.report.view import View

# What each one watches. Braces stand for the scores or an input.
SUBJECTS = {
    "auc": "the AUC",
    "observed_expected": "observed over expected",
    "calibration_slope": "the calibration slope",
    "n": "the size of the batch",
    "psi": "drift in {}",
}


def checks(view: View, verdict: str = "") -> list[CheckResult]:
    return [check for check in view.checks if check.standard and verdict in ("", check.verdict)]


def subject(check: CheckResult, columns: str = "") -> str:
    """As in "the AUC" or "drift in “age”". `columns` stands in for the check's own."""
    where = columns or (words.quoted(check.column) if check.column else "the scores")
    return SUBJECTS.get(check.measure, f"{check.measure.replace('_', ' ')} in {{}}").replace("{}", where)


def subjects(found: Sequence[CheckResult]) -> list[str]:
    """One phrase for each kind of check, which names its inputs if they are few, and otherwise counts them."""
    phrases = []
    for of_kind in wording.grouped((check.measure, check) for check in found).values():
        inputs = list(dict.fromkeys(words.quoted(check.column) for check in of_kind if check.column))
        scores = ["the scores"] if any(not check.column for check in of_kind) else []
        named = inputs if len(inputs) <= 2 else [counted(len(inputs), "input")]
        phrases.append(subject(of_kind[0], words.listed([*scores, *named])))
    return phrases


def failure(view: View, check: CheckResult) -> str:
    whose = "" if view.single else f"For {words.quoted(check.model)}:"
    return words.joined(whose, check.reason)


def without_alarm(view: View) -> str:
    """Those that did not fail, in a sentence for each state."""
    states = wording.grouped((_state(check), check) for check in checks(view) if check.verdict != "fail")
    return words.joined(*(f"{state}: {'; '.join(subjects(found))}." for state, found in sorted(states.items())))


def _state(check: CheckResult) -> str:
    if check.verdict == "pass":
        return "Passed"
    return f"Not judged ({check.note})" if check.note else "No alarm, but too few rows so far for a pass"
