"""The decision with whatever stands against it, and the validator's findings."""

from collections.abc import Iterator, Sequence

from fitreport import words
from fitreport.monitoring.audit import review_due, unanswered_by_model
from fitreport.numbers import count, counted
from fitreport.report import audit_words
from fitreport.report.blocks import Cell, Column, Notice, Table
from fitreport.report.topics.checks import answer as checks_answer
from fitreport.report.topics.summary import fitting
from fitreport.report.view import View
from fitreport.stored.audit import StoredAudit, StoredFinding

MOST_MODELS = 2
TITLE_ROOM, OWNER_ROOM = 50, 12
"""On page one, in ems."""


def notice(view: View) -> Notice | None:
    if (audit := view.findings.monitoring.audit) is None:
        return None
    made, found, today = audit.decision, audit.open_findings, _today(view, audit)
    against = words.joined(*_against(view, audit))
    late, due = sum(each.is_overdue(today) for each in found), _review_due(view, audit)
    state = f"{counted(len(found), 'finding')} {'are' if found[1:] else 'is'} open" if found else "No finding is open"
    text = words.joined(
        f"It was made without {words.few([*map(words.quoted, audit.undecided)])}." if audit.undecided else "",
        against,
        "It is undated, and may be from before this batch." if _may_be_earlier(view, audit) else "",
        f"{state}, {count(late)} of them overdue."
        if late and found[1:]
        else f"{state}{' and overdue' if late else ''}.",
        due and (f"The review was due on {due}." if due < today else f"The next review is due on {due}."),
    )
    is_grave = against or (made and not made.is_approval)
    severity = "grave" if is_grave else "caution" if late or audit.undecided or "" < due < today else "note"
    return Notice(severity, words.capital(audit_words.decision(made)) if made else "No decision is recorded", text)


def _today(view: View, audit: StoredAudit) -> str:
    """The batch's date or the decision's, so that a report does not change with the day on which it is made."""
    return max(view.findings.monitoring.as_of, audit.decision.date if audit.decision else "")


def _may_be_earlier(view: View, audit: StoredAudit) -> bool:
    made = audit.decision
    may_follow_others = view.baseline or view.history[1:] or (view.config.as_of and not view.history)
    return bool(made and not (made.decided or made.is_earlier) and may_follow_others)


def _review_due(view: View, audit: StoredAudit) -> str:
    """With no history to date a decision, its review would move on with every batch."""
    is_unknown = _may_be_earlier(view, audit) and not view.history
    return "" if is_unknown else review_due(audit, view.findings.monitoring.as_of)


def _against(view: View, audit: StoredAudit) -> Iterator[str]:
    """Of every model, the leading one first, since a decision need not be for that one."""
    found = unanswered_by_model(audit, view.findings.stored_verdicts, checks_answer.failed(view))
    names = sorted(found, key=lambda name: name != view.findings.lead_model)
    for name in names[:MOST_MODELS]:
        yield audit_words.unanswered(found[name], "" if view.single else words.quoted(name))
    if rest := names[MOST_MODELS:]:
        yield f"Nor does any answer the failures of {counted(len(rest), 'more model')}."


def open_findings(view: View, most: int) -> Table | None:
    """The gravest, for page one."""
    audit = view.findings.monitoring.audit
    if not (audit and (shown := audit.open_findings[:most])):
        return None
    total = len(audit.open_findings)
    caption = "Open findings." if total <= most else f"Open findings: the gravest {most} of {total}."
    return _table(view, audit, shown, caption, is_brief=True)


def every_finding(view: View) -> Table | None:
    audit = view.findings.monitoring.audit
    if not (audit and audit.findings):
        return None
    return _table(view, audit, audit.findings, "Every finding, the open ones first.", is_brief=False)


def _table(view: View, audit: StoredAudit, found: Sequence[StoredFinding], caption: str, is_brief: bool) -> Table:
    def row(each: StoredFinding) -> tuple[Cell, ...]:
        title, owner = (" ".join(text.split()) for text in (each.title, each.owner))
        if is_brief:
            title, owner = fitting.cut(title, TITLE_ROOM), fitting.cut(owner, OWNER_ROOM)
        state = "Closed" if each.closed else "Overdue" if each.is_overdue(_today(view, audit)) else "Open"
        return (
            Cell(title, "" if each.origin == "config" or is_brief else "from an earlier run"),
            Cell(each.severity.capitalize()),
            Cell(each.question.replace("_", " ") or "–"),
            Cell(owner or "–"),
            Cell(each.due or "–"),
            Cell(state, tone="fail" if state == "Overdue" else ""),
        )

    titles = ("Finding", "Severity", "Answers", "Owner", "Due", "State")
    return Table(caption, tuple(Column(title, "text") for title in titles), tuple(map(row, found)))
