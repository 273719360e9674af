"""Why a model of the portfolio stands as it does, in words."""

from collections.abc import Iterator

from fitreport import words
from fitreport.bases import Basis
from fitreport.monitoring.baseline import as_estimate
from fitreport.monitoring.portfolio import DatedCheck, Standing
from fitreport.numbers import counted, fixed
from fitreport.report import audit_words
from fitreport.report.formatter import Formatter, bracketed, span
from fitreport.stats.measures import MEASURES
from fitreport.stored.consistency import LIMIT
from fitreport.stored.summary import CheckOutcome

NUMBERS = Formatter(3)
MOST_CHECKS = {"fail": 3, "inconclusive": 1}


def reason(each: Standing) -> str:
    """What needs action comes first."""
    late = []
    if each.rhythm and each.is_batch_overdue:
        late = [f"Batches come {each.rhythm.name}, and the next was due on {each.rhythm.due}."]
    if each.is_review_overdue:
        late.append(f"The review was due on {each.review_due}.")
    if found := each.overdue_findings:
        titles = [f"{words.quoted(one.title)} (due {one.due})" for one in found]
        late.append(
            f"{counted(len(found), 'finding')} {'are' if found[1:] else 'is'} overdue: {words.first(titles, 3)}."
        )
    checks, removals = list(_checks(each)), list(_removals(each))
    sentences = [*checks, *late] if each.verdict == "fail" else [*late, *checks]
    sentences = [*removals, *sentences] if any(one.stands for one in each.removals) else [*sentences, *removals]
    if each.failed_predecessor:
        sentences.append(f"It took over from another config, whose batch of {each.failed_predecessor} failed.")
    if each.failed_questions:
        questions = words.listed(name.replace("_", " ") for name in each.failed_questions)
        sentences.append(f"The scorecard has faults in {questions}.")
    return words.joined(*sentences, *_audit(each))


def _audit(each: Standing) -> Iterator[str]:
    if decision := each.audit.decision:
        yield f"{words.capital(audit_words.decision(decision))}."
    yield "That day is still to come." if each.is_postdated else ""
    yield audit_words.unanswered(each.unanswered)
    if found := each.audit.open_findings:
        yield f"{counted(len(found), 'finding')} {'are' if found[1:] else 'is'} open."
    if each.review_due and not each.is_review_overdue:
        yield f"The next review is due on {each.review_due}."


def _removals(each: Standing) -> Iterator[str]:
    for removal in each.removals:
        if removal.stands:
            yield (
                f"The batch of {removal.as_of} failed, and its record {removal.name} is gone. Restore it, or run the "
                f"batch of {each.as_of} again to go on without it."
            )
    if dates := sorted({removal.as_of for removal in each.removals if not removal.stands}):
        yield f"A failed batch was taken out of the history: {words.few(dates)}."


def _checks(each: Standing) -> Iterator[str]:
    if not each.checks:
        yield "Nothing was checked: give the config a baseline or checks."
        return
    verdict = each.checks[0].verdict
    worst = [one for one in each.checks if one.verdict == verdict]
    if verdict == "pass":
        yield f"{counted(len(worst), 'check')} passed."
        return
    most = MOST_CHECKS[verdict]
    yield from (_check(one, each.as_of) for one in worst[:most])
    if rest := len(worst[most:]):
        state = "failed" if verdict == "fail" else f"{'is' if rest == 1 else 'are'} inconclusive"
        yield f"{counted(rest, 'more check')} {state}."


def _check(dated: DatedCheck, latest: str) -> str:
    check, as_of = dated.check, dated.record.summary.as_of
    if check.reason:
        return check.reason if as_of == latest else f"On {as_of}: {check.reason}"
    label = MEASURES[check.measure].label if check.measure in MEASURES else check.measure.replace("_", " ")
    name = words.joined(
        words.capital(label),
        check.column and f"of {check.column}",
        check.class_name and f"for {words.quoted(check.class_name)}",
        check.group and f"in {check.group}",
        "" if as_of == latest else f"on {as_of}",
    )
    state = " is inconclusive" if check.verdict == "inconclusive" else ""
    state += "" if dated.verdict == check.verdict else ", which its config counts as a failure"
    return f"{name}{state}: {_figure(check)}; {_limit(check)}."


def _is_change(check: CheckOutcome) -> bool:
    return check.gap == "difference" or check.rule.startswith(("worse_than_baseline", "better_than"))


def _figure(check: CheckOutcome) -> str:
    if Basis(check.basis).awaits_outcomes:
        return "awaits the outcomes"
    if check.estimate is None:
        return "no finite figure"
    row = as_estimate(check)
    if check.gap == "ratio" or check.measure not in MEASURES:
        text = bracketed(fixed(row.estimate, 3), span(lambda end: fixed(end, 3), row.lower, row.upper))
        return f"a ratio to the reference of {text}" if check.gap else text
    if _is_change(check):
        text = bracketed(*NUMBERS.change(check.measure, row.estimate, row.lower, row.upper))
        return f"a {'change' if 'baseline' in check.rule else 'difference'} of {text}"
    limits = [float(value) for _, value in LIMIT.findall(check.rule)]
    interval = NUMBERS.clear_of(check.measure, (row.lower, row.upper), limits) or NUMBERS.interval(row)
    return bracketed(NUMBERS.estimate(row), "" if row.lower == row.upper else interval)


def _limit(check: CheckOutcome) -> str:
    rule = check.rule.removeprefix(f"{check.gap} ").removesuffix(f" for {check.column}")
    for key in ("worse_than_baseline_by_at_most", "better_than", "by_at_least", "at_least", "at_most"):
        rule = rule.replace(f"{key} ", f"{key.replace('_', ' ')} ")
    return f"{'may' if rule.startswith('worse') else 'must'} be {rule}"
