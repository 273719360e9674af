"""The standard checks, and the config's own: these follow page one, and come again here if they are too many for it."""

from collections.abc import Iterator

from fitreport import words
from fitreport.monitoring.checks import CheckResult
from fitreport.numbers import count
from fitreport.report import tables, wording
from fitreport.report.blocks import Block, Cell, Column, Notice, Paragraph, Table, section
from fitreport.report.formatter import bracketed
from fitreport.report.topics.checks import answer, standard
from fitreport.report.view import View

MOST_FAILURES = 8


@section("checks", "Checks")
def build(view: View) -> Iterator[Block]:
    if standard.checks(view):
        yield from _standard(view)
    if len(found := answer.own(view)) > answer.MOST_UP_FRONT:
        yield _table(view, found, "Every check that was set for this run, worst first.")


def _standard(view: View) -> Iterator[Block]:
    every, failed = standard.checks(view), standard.checks(view, "fail")
    assert view.baseline
    yield Paragraph.of(
        f"They hold the batches against the baseline of {view.baseline.as_of}, and fail on a change that is both "
        "beyond chance and large enough to matter.",
        lead=f"{count(len(failed)) if failed else 'None'} of the {count(len(every))} standard checks failed.",
    )
    for check in failed[:MOST_FAILURES]:
        yield Notice("grave", "Failed", words.joined(standard.failure(view, check), _change(view, check)))
    if rest := failed[MOST_FAILURES:]:
        yield Notice(
            "grave", f"{count(len(rest))} more failed", f"{words.capital(standard.listed(standard.subjects(rest)))}."
        )
    yield Paragraph.of(standard.without_alarm(view), "checks.csv has every figure and limit.")


def _change(view: View, check: CheckResult) -> str:
    if not check.against_baseline:
        return ""
    estimate, interval = view.numbers.change(check.measure, check.estimate, check.lower, check.upper)
    return f"It amounts to {bracketed(estimate, interval and f'{view.level} interval {interval}')}."


def up_front(view: View) -> Table | None:
    if not (found := answer.own(view)):
        return None
    shown, rest = found[: answer.MOST_UP_FRONT], found[answer.MOST_UP_FRONT :]
    if not rest:
        return _table(view, shown, "The checks that were set for this run.")
    return _table(
        view,
        shown,
        f"The worst {len(shown)} of {len(found)} checks. Of the rest, {answer.count_verdicts(rest)}; "
        "the section on the checks has all.",
    )


def _table(view: View, found: list[CheckResult], what: str) -> Table:
    table = tables.TableBuilder(
        view,
        "Check",
        Column("Verdict", "text"),
        Column("Must be", "text"),
        "Estimate",
        tables.interval_column(view),
        Column("Basis", "text"),
    )
    for check in found:
        estimate, interval = answer.figures(view, check)
        verdict = answer.verdict_cell(check.verdict)
        table.add(
            answer.name(view, check),
            Cell(
                verdict.text,
                answer.remark(view, check),
                table.mark(words.capital(answer.pooled(view, check))),
                tone=verdict.tone,
            ),
            answer.limit(view, check).replace(" ", "\u00a0"),
            estimate,
            interval,
            wording.BASIS_NAMES[check.basis],
        )
    is_open = any(check.verdict == "inconclusive" for check in found)
    return table.build(
        what,
        "One passes when its whole interval keeps to the limit, and fails when the whole interval breaks it.",
        "Otherwise these rows cannot tell, which is not a pass." if is_open else "",
        "This run is set to treat that as a failure." if is_open and view.config.when_inconclusive == "fail" else "",
    )
