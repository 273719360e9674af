"""The checks' verdicts: on page one, and in a section of their own if they are too many for it."""

from fitreport.monitoring.checks import CheckResult
from fitreport.report import tables, wording
from fitreport.report.blocks import Cell, Column, Section, Table
from fitreport.report.topics.checks import answer
from fitreport.report.view import View


def build(view: View) -> Section:
    found = answer.worst_first(view)
    is_needed = len(found) > answer.MOST_UP_FRONT
    return Section("checks", "Checks", (_table(view, found, "Every check, worst first."),) if is_needed else ())


def up_front(view: View) -> Table:
    found = answer.worst_first(view)
    shown, rest = found[: answer.MOST_UP_FRONT], found[answer.MOST_UP_FRONT :]
    if not rest:
        return _table(view, shown, "The checks.")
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
            Cell(verdict.text, answer.remark(check), tone=verdict.tone),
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
