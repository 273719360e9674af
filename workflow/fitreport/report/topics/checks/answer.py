"""The checks in words, for page one, the terminal and the history."""

from collections import Counter
from dataclasses import replace
from math import isfinite, isnan

from fitreport import words
from fitreport.estimates import Estimate
from fitreport.monitoring.checks import CheckResult, Verdict, is_broken_feed
from fitreport.numbers import count, counted, exact, fixed
from fitreport.report import tables, wording
from fitreport.report.blocks import Cell
from fitreport.report.formatter import bracketed, span
from fitreport.report.topics.checks import standard
from fitreport.report.view import View
from fitreport.stats.measures import MEASURES

# Worst first. A sign and a word carry each verdict, so that none rests on colour.
SIGNS: dict[Verdict, str] = {"fail": "✗", "inconclusive": "?", "pass": "✓"}
MOST_UP_FRONT, MOST_NAMED = 5, 3
POOLED: dict[Verdict, str] = {
    "pass": "which keeps to the limit",
    "fail": "which breaks the limit",
    "inconclusive": "which does not settle it either",
}


def worst_first(view: View) -> list[CheckResult]:
    return sorted(view.checks, key=lambda check: (list(SIGNS).index(check.verdict), not is_broken_feed(check)))


def own(view: View) -> list[CheckResult]:
    """Those of the config, worst first."""
    return [check for check in worst_first(view) if not check.standard]


def failed(view: View) -> list[CheckResult]:
    """Those that give the run its exit status of 3, with any that the config has it count as failures."""
    is_strict = view.config.when_inconclusive == "fail"
    unsure = [check for check in own(view) if is_strict and check.verdict == "inconclusive"]
    return [*(check for check in worst_first(view) if check.verdict == "fail"), *unsure]


def alarm(view: View, it: str) -> str:
    """Says which checks failed, if any did. `it` names a run's only model."""
    if not (found := failed(view)):
        return ""
    who = it if view.single else words.few([*dict.fromkeys(words.quoted(check.model) for check in found)])
    what = [_subject(view, check) for check in found if not check.standard]
    what = list(dict.fromkeys([*what, *standard.subjects([check for check in found if check.standard])]))
    named = standard.listed([*what[:MOST_NAMED], *(["others"] if what[MOST_NAMED:] else [])])
    how_many = "a check" if len(found) == 1 else counted(len(found), "check")
    if all(check.verdict == "fail" for check in found):
        return f"{words.capital(who)} failed {how_many}: {named}."
    return f"{words.capital(who)} did not pass {how_many}, which this run counts as a failure: {named}."


def _subject(view: View, check: CheckResult) -> str:
    if check.measure in standard.OF_THE_BATCH | standard.OF_A_COLUMN:
        return bracketed(standard.subject(check), check.group)
    label = tables.label(view, check.measure)
    label = label[0].lower() + label[1:] if label[1:].islower() else label
    return bracketed(wording.of_class(label, check.class_name), check.group)


def count_verdicts(checks: list[CheckResult]) -> str:
    """As a clause: "1 failed and 2 passed"."""
    numbers = Counter(check.verdict for check in checks)
    return words.listed(f"{numbers[each]} {_outcome(each, numbers[each])}" for each in SIGNS if numbers[each])


def _outcome(verdict: Verdict, number: int) -> str:
    return f"{'was' if number == 1 else 'were'} inconclusive" if verdict == "inconclusive" else f"{verdict}ed"


def overall(view: View) -> str:
    checks = worst_first(view)
    if not checks:
        return ""
    if standard.checks(view) and checks[0].verdict == "inconclusive" and not failed(view):
        return "No check failed."
    if checks[0].verdict != checks[-1].verdict:
        return f"Of {len(checks)} checks, {count_verdicts(checks)}."
    which = {1: "The one check", 2: "Both checks"}.get(len(checks), f"All {len(checks)} checks")
    return f"{which} {_outcome(checks[0].verdict, len(checks))}."


def verdict_cell(verdict: Verdict) -> Cell:
    return Cell(f"{SIGNS[verdict]}\u00a0{verdict.capitalize()}", tone=verdict)


def name(view: View, check: CheckResult) -> Cell:
    what = "change since the baseline" if check.against_baseline else check.gap and f"{check.gap} from the reference"
    label = wording.of_class(tables.label(view, check.measure), check.class_name)
    if check.better_than:
        return Cell(label, f"{check.model} − {check.better_than}")
    details = (what or check.column, scope(view, check.model, check.group))
    return Cell(label, "; ".join(filter(None, details)))


def scope(view: View, model: str, group: str) -> str:
    """Empty for all the rows of a run's only model."""
    return ", ".join(filter(None, ("" if view.single else model, group)))


def limit(view: View, check: CheckResult) -> str:
    write = view.numbers.price if MEASURES[check.measure].unit == "money" else exact
    if isnan(check.at_most):
        return f"at least {write(check.at_least)}"
    high = write(check.at_most)
    return f"at most {high}" if isnan(check.at_least) else f"{write(check.at_least)} to {high}"


def figures(view: View, check: CheckResult) -> tuple[str, str]:
    """The estimate and its interval, with more digits where rounding would put an end on a limit."""
    ends = (check.lower, check.upper)
    limits = [each for each in (check.at_least, check.at_most) if not isnan(each)]
    numbers = view.numbers
    if check.basis.awaits_outcomes and isnan(check.estimate):
        return "not known", ""
    if check.gap == "ratio":
        estimate, interval = fixed(check.estimate, 2), span(lambda end: fixed(end, 2), *ends)
    elif check.against_baseline or check.gap or check.better_than:
        estimate, interval = numbers.change(check.measure, check.estimate, *ends)
    else:
        row = Estimate(measure=check.measure, estimate=check.estimate, lower=check.lower, upper=check.upper)
        estimate, interval = numbers.estimate(row), numbers.interval(row)
    return estimate, numbers.clear_of(check.measure, ends, limits) or interval


def remark(view: View, check: CheckResult) -> str:
    """What would settle an inconclusive check, or else its note."""
    if check.verdict == "inconclusive" and isfinite(check.more_events):
        of = " of that class" if check.class_name else ""
        return f"about {counted(check.more_events, f'more {wording.units(view)}')}{of} would settle it"
    return check.full_note


def pooled(view: View, check: CheckResult) -> str:
    """What the latest batches show together, for a check that this one leaves open."""
    if not (found := check.pooled):
        return ""
    together = bracketed(*figures(view, replace(check, estimate=found.estimate, lower=found.lower, upper=found.upper)))
    return f"the latest {found.batches} batches together give {together}, {POOLED[found.verdict]}"


def failure(view: View, check: CheckResult) -> str:
    """A sentence with the figure and the limit."""
    if check.standard:
        return standard.failure(view, check)
    what = name(view, check)
    return (
        f"{bracketed(what.text, what.under)} is {bracketed(*figures(view, check))}, and must be {limit(view, check)}."
    )


def lines(view: View) -> list[str]:
    """A line for each of the config's checks and each standard one that failed, as far as there is room."""
    checks = [check for check in worst_first(view) if check.verdict == "fail" or not check.standard]
    shown, rest = checks[:MOST_UP_FRONT], checks[MOST_UP_FRONT:]
    text = [overall(view), *(_line(view, check) for check in shown)] if view.checks else []
    return [*text, f"  and {count(len(rest))} more in checks.csv: {count_verdicts(rest)}"] if rest else text


def _line(view: View, check: CheckResult) -> str:
    if check.standard:
        return f"  {check.verdict.upper():<12} {standard.failure(view, check)}"
    what, note = name(view, check), "; ".join(filter(None, (remark(view, check), pooled(view, check))))
    return (
        f"  {check.verdict.upper():<12} {what.text}{f' [{what.under}]' if what.under else ''}: "
        f"{bracketed(*figures(view, check))}, {wording.BASIS_NAMES[check.basis]}; must be {limit(view, check)}"
        f"{f'; {note}' if note else ''}"
    )
