"""Page one: the verdict, a scorecard, three pictures and what to do next. The headline measures follow overleaf."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import inf

from fitreport import words
from fitreport.numbers import count, counted
from fitreport.report import tables, wording
from fitreport.report.blocks import (
    Block,
    Figure,
    Heading,
    Notice,
    PageBreak,
    Panel,
    Paragraph,
    Section,
    Table,
    section,
    with_content,
)
from fitreport.report.topics.checks import answer as checks_answer
from fitreport.report.topics.checks.section import up_front
from fitreport.report.topics.discrimination import answer as discrimination_answer
from fitreport.report.topics.expected import answer as expected_answer
from fitreport.report.topics.expected import section as expected_section
from fitreport.report.topics.summary import decision, figures, fitting, keys, scorecard
from fitreport.report.topics.summary.gist import gist
from fitreport.report.topics.summary.headline import headline, is_in_doubt
from fitreport.report.topics.summary.steps import settings, steps, yes_no_remedies
from fitreport.report.view import View

FEW_STEPS, MOST_STEPS, MOST_FINDINGS = 3, 12, 5
EVIDENCE_ROOMS = (85, 55, 25)
"""In ems: about three lines, two and one."""


@dataclass(frozen=True)
class Kept:
    """How much stays on page one. The rest follows it, and the sign-off has every finding."""

    steps: int
    findings: int
    pictures: bool = False
    subject: bool = True
    evidence: float = inf


@dataclass(frozen=True, kw_only=True)
class Parts:
    """What each type of outcome brings to the summary."""

    amounts: str
    """Follows the verdict."""
    subject: str
    pictures: Block | None = None
    measures: Table | None = None
    remedies: dict[str, Notice] = field(default_factory=dict)
    """The steps that are worked out from the findings, by question."""


def build(view: View) -> Section:
    if not view.applies("discrimination"):
        return summary(view, _awaiting(view))
    amounts = words.joined(discrimination_answer.verdict(view), gist(view, holds_back(view)))
    parts = Parts(
        amounts=amounts,
        subject=_subject(view),
        pictures=_pictures(view),
        measures=headline_table(view),
        remedies=yes_no_remedies(view),
    )
    return summary(view, parts)


def holds_back(view: View) -> bool:
    """Whether no figure that flatters the model is offered for passing on."""
    return is_in_doubt(view) or bool(checks_answer.failed(view))


@section("summary", "Summary")
def summary(view: View, parts: Parts) -> Iterator[Block | None]:
    found = steps(view, parts.remedies)
    notices = [replace(each, text=keys.split(each.text)[0]) for each in found]
    for kept in _shorter_and_shorter(notices):
        page_one = with_content(_page_one(view, parts, notices, kept))
        if fitting.fits(view, page_one):
            break
    yield from page_one
    overleaf = with_content(_overleaf(view, parts, notices, kept))
    yield from ([PageBreak(), *overleaf] if overleaf or view.applies("classification") else [PageBreak(False)])
    yield up_front(view)
    yield parts.measures
    yield Paragraph(settings(view, found), "For whoever runs it again.", "entry")


def _shorter_and_shorter(notices: list[Notice]) -> Iterator[Kept]:
    """The pictures give way to any step but a note. The verdict, the decision and the scorecard always stay."""
    every, needed = len(notices), sum(each.severity != "note" for each in notices)
    for number in range(every, max(needed, min(every, 1)) - 1, -1):
        yield Kept(number, MOST_FINDINGS, pictures=True)
    few = min(every, FEW_STEPS)
    for number in range(min(every, MOST_STEPS), few - 1, -1):
        yield Kept(number, MOST_FINDINGS)
    for number in (3, 2, 1):
        yield Kept(min(few, number), number)
    yield Kept(min(few, 1), 1, subject=False)
    for room in EVIDENCE_ROOMS:
        yield Kept(min(few, 1), 1, subject=False, evidence=room)
    yield Kept(0, 0, subject=False, evidence=EVIDENCE_ROOMS[-1])


def _overleaf(view: View, parts: Parts, notices: list[Notice], kept: Kept) -> Iterator[Block | None]:
    if rest := notices[kept.steps :]:
        yield Heading("What to do next, continued")
        yield from rest
    if not kept.subject:
        yield Paragraph(parts.subject)
    if kept.evidence < inf:
        yield replace(scorecard.table(view), caption="The scorecard, with its evidence in full.")
    if not (kept.pictures or isinstance(parts.pictures, Paragraph)):
        yield parts.pictures


def _page_one(view: View, parts: Parts, notices: list[Notice], kept: Kept) -> Iterator[Block | None]:
    rows, said, has_failed = scorecard.rows(view), headline(view), bool(checks_answer.failed(view))
    amounts = parts.amounts
    if view.applies("discrimination") and view.verdicts.data.cause:
        amounts = f"Taken at face value, {amounts[:1].lower()}{amounts[1:]}"
    is_alarming = has_failed or said.startswith("Do not") or any(row.mark == "fail" for row in rows)
    lead = said if has_failed else words.joined(said, checks_answer.overall(view))
    yield Paragraph(amounts, lead, "alarm" if is_alarming else "verdict")
    yield decision.notice(view)
    yield Paragraph(parts.subject if kept.subject else "")
    yield scorecard.table(view, kept.evidence)
    # A caveat in place of the pictures is part of the verdict.
    yield parts.pictures if kept.pictures or isinstance(parts.pictures, Paragraph) else None
    yield decision.open_findings(view, kept.findings)
    yield Heading(f"What to do next{_how_many(len(notices), kept.steps)}")
    yield from notices[: kept.steps]
    yield Paragraph("" if notices else _with_no_step(view, rows))


def _how_many(total: int, shown: int) -> str:
    """Whoever has this page alone can then tell that some follow overleaf."""
    if shown < total:
        return f": {counted(total, 'point')}, gravest first, with {count(total - shown)} overleaf"
    return f": {count(total)} points, gravest first" if total > FEW_STEPS else ""


def _with_no_step(view: View, rows: list[scorecard.Row]) -> str:
    if not view.applies("discrimination"):
        return "Run this batch again once its outcomes are in."
    if any(row.mark == "inconclusive" for row in rows):
        return "Settle what is marked “?” before you rely on it: each row says why it is open."
    if (audit := view.findings.monitoring.audit) and audit.open_findings:
        return "Close the open findings. Nothing else that was examined calls for action."
    return "Nothing that was examined calls for action."


def _awaiting(view: View) -> Parts:
    return Parts(
        amounts=expected_answer.verdict(view),
        subject=words.joined(*(expected_answer.flags(view, each) for each in view.findings.expected[:3])),
        pictures=Paragraph(expected_answer.CAVEAT, style="aside"),
        measures=expected_section.table(view, view.findings.expected[0]) if view.single else None,
    )


def _subject(view: View) -> str:
    data = view.findings.data
    return words.joined(
        f"{words.capital(words.one(view.terms.event))} is where {wording.event(view)}.",
        source(view),
        f"The data are {counted(data.rows_used, 'row')} of {view.source}, with {wording.events(view)} "
        f"({view.numbers.percent(data.events / data.cases)}).",
        f"Before weighting, {count(data.event_rows)} of the rows are {view.terms.event}s."
        if data.effective_cases
        else "",
        rows_judged(view),
        wording.prices(view) if view.config.costs else "",
    )


def source(view: View) -> str:
    if view.single:
        return f"Predictions come from {view.lead.description.phrase}."
    return words.joined(f"Predictions come from {len(view.models)} models.", wording.naming(view, "notice", words.few))


def rows_judged(view: View) -> str:
    data = view.findings.data
    dropped = data.rows_read - data.rows_used
    return words.joined(
        expected_answer.partly_in(view) or (f"Another {counted(dropped, 'row')} could not be used." if dropped else ""),
        view.outcome.words.on_sample,
        f"The figures are from the holdout, {data.holdout.rule}." if data.holdout else "",
        f"The {view.numbers.percent(1 - missing.complete_cases / data.cases)} that have a missing value were kept."
        if (missing := data.missing_values)
        else "",
    )


def _pictures(view: View) -> Figure:
    drawn = figures.chosen(view)
    whose = "" if view.single else f" of {wording.subject(view.lead)}"
    caption = words.joined(
        f"At a glance{whose}; the dot on a curve marks the threshold in use. {wording.scope(view, [view.lead])}",
        "Except for a curve named otherwise, these are of the rows that were fitted, and so flatter the model."
        if view.lead.basis.is_learnt_from
        else "",
    )
    return Figure(caption, tuple(Panel(key, figures.PICTURES[kind][1]) for key, kind in drawn.items()), small=True)


def headline_table(view: View) -> Table:
    what = "Headline measures"
    if not view.single:
        return tables.model_table(view, view.available(view.profile.compared, view.models), what)
    if view.has_events:
        what += f"; those that need a threshold are at the one in use ({wording.threshold(view.lead.chosen)})"
    return tables.measure_table(view, view.lead, view.headline_measures(view.lead), what)
