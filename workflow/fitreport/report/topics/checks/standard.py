"""The standard checks in words. There are several for each input, so only a failure is given in full."""

from collections.abc import Sequence

from fitreport import words
from fitreport.monitoring.checks import CheckResult, is_broken_feed
from fitreport.numbers import counted
from fitreport.report import wording
from fitreport.report.view import View

OF_THE_BATCH = {
    "auc": "the AUC",
    "observed_expected": "observed over expected",
    "calibration_slope": "the calibration slope",
    "n": "the size of the batch",
}
OF_A_COLUMN = {
    "psi": "drift",
    "missing_share": "gaps",
    "new_levels_share": "new levels",
    "outside_share": "values out of range",
    "stuck_share": "a stuck value",
}
MOST_INPUTS_NAMED = 2


def checks(view: View, verdict: str = "") -> list[CheckResult]:
    found = [check for check in view.checks if check.standard and verdict in ("", check.verdict)]
    return sorted(found, key=lambda check: not is_broken_feed(check))


def subject(check: CheckResult) -> str:
    """As in "the AUC" or "drift in “age”"."""
    return subjects([check])[0]


def subjects(found: Sequence[CheckResult]) -> list[str]:
    """What the checks watch. Kinds that watch the same columns share a phrase."""
    kinds = wording.grouped((check.measure, check) for check in found)
    shared = wording.grouped((_columns(kinds[kind]), OF_A_COLUMN[kind]) for kind in kinds if kind in OF_A_COLUMN)
    others = (OF_THE_BATCH.get(kind, kind.replace("_", " ")) for kind in kinds if kind not in OF_A_COLUMN)
    of_columns = [f"{words.listed(what)} in {where}" for where, what in shared.items()]
    return [*of_columns, *others] if found and found[0].measure in OF_A_COLUMN else [*others, *of_columns]


def listed(phrases: Sequence[str]) -> str:
    """With semicolons, if a phrase is itself a list."""
    return "; ".join(phrases) if any(" and " in each for each in phrases) else words.listed(phrases)


def _columns(found: Sequence[CheckResult]) -> str:
    """Where no input fails, the one nearest to its limit stands for all, and so is not named."""
    named = list(dict.fromkeys(words.quoted(check.column) for check in found if check.column))
    if named and all(check.standard and check.verdict != "fail" for check in found):
        named = ["the inputs"]
    elif len(named) > MOST_INPUTS_NAMED:
        named = [counted(len(named), "input")]
    return words.listed([*(["the scores"] if any(not check.column for check in found) else []), *named])


def failure(view: View, check: CheckResult) -> str:
    whose = "" if view.single else f"For {words.quoted(check.model)}:"
    return words.joined(whose, check.reason)


def without_alarm(view: View) -> str:
    """Those that did not fail, in a sentence for each state."""
    states = wording.grouped((_state(check), check) for check in checks(view) if check.verdict != "fail")
    return words.joined(*(f"{state}: {listed(subjects(found))}." for state, found in sorted(states.items())))


def _state(check: CheckResult) -> str:
    if check.verdict == "pass":
        return "Passed"
    return f"Left open ({check.note})" if check.note else "No alarm, but not yet shown to be within the limit"
