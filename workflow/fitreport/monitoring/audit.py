"""Findings and the decision, carried from run to run. Only a config that closes a finding closes it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Protocol, get_args

from fitreport.config.schema.models import BEFORE
from fitreport.monitoring.rhythm import months_after
from fitreport.settings import Batch, Severity, StatedAudit
from fitreport.stored.audit import Decision, StoredAudit, StoredFinding, Trail, Unanswered
from fitreport.stored.summary import RunSummary, StoredVerdict

DAYS, MONTHS = {"day": 1, "week": 7}, {"month": 1, "year": 12}
EVERY_CHECK = "checks"


class Check(Protocol):
    @property
    def model(self) -> str: ...
    @property
    def measure(self) -> str: ...


def audit_of(batch: Batch, as_of: str, trail: Trail, baseline: RunSummary | None) -> StoredAudit | None:
    """The config's audit, with all that the baseline and the earlier runs leave standing. None if there is nothing."""
    stated, runs = batch.audit, list(trail.earlier)
    if baseline and baseline.audit and not baseline.models.keys().isdisjoint({*batch.origins, *batch.origins.values()}):
        # A baseline with no date of its own may seem later than the batches that follow it.
        runs.insert(0, (baseline.as_of if baseline.as_of <= as_of else "", baseline.audit))
    before = merged(audit for day, audit in sorted(runs, key=lambda run: run[0]) if day <= as_of)
    findings = [
        *(replace(each, origin="carried") for each in before.findings),
        *trail.dropped,
        *(StoredFinding(**vars(each)) for each in stated.findings),
    ]
    models = {name: {name, origin} for name, origin in batch.origins.items() if not name.endswith(BEFORE)}
    made = _decision(stated, as_of, before.decision, tuple(sorted(set().union(*models.values()))))
    audit = StoredAudit(
        decision=made,
        undecided=tuple(name for name in models if made and made.models and models[name].isdisjoint(made.models)),
        review_every=stated.review_every or before.review_every,
        findings=_in_order({each.key: each for each in findings}.values()),
    )
    return None if audit == StoredAudit() else audit


def merged(audits: Iterable[StoredAudit]) -> StoredAudit:
    """The last word on everything, from audits that come oldest first.

    What a run only carried counts where no other has it, as the run that it came from may have been redone since.
    """
    decision, review_every, findings = None, "", dict[str, StoredFinding]()
    for audit in audits:
        if (new := audit.decision) and not (decision and _stands(decision, new)):
            decision = new
        review_every = audit.review_every or review_every
        for each in audit.findings:
            if each.origin != "carried" or each.key not in findings or findings[each.key].origin == "carried":
                findings[each.key] = each
    return StoredAudit(decision=decision, review_every=review_every, findings=_in_order(findings.values()))


def _stands(old: Decision, new: Decision) -> bool:
    return old.outlasts(new) or (new.is_carried and new.as_of <= old.as_of)


def _decision(stated: StatedAudit, as_of: str, before: Decision | None, models: tuple[str, ...]) -> Decision | None:
    """A config that is used again repeats its decision. Only another ruling, or another date, makes a new one."""
    if before and stated.decision in (None, before.ruling) and stated.decided in ("", before.decided):
        return replace(before, is_carried=True)
    if stated.decision is None:
        return None
    made = Decision(ruling=stated.decision, decided=stated.decided, as_of=as_of, models=models)
    return replace(before, is_carried=True) if before and before.outlasts(made) else made


def _in_order(findings: Iterable[StoredFinding]) -> tuple[StoredFinding, ...]:
    return tuple(
        sorted(findings, key=lambda each: (each.closed, get_args(Severity).index(each.severity), each.due or "9"))
    )


def review_due(audit: StoredAudit, latest: str) -> str:
    """Counts from the decision or, if there is none, from the `latest` batch. Empty without `review_every`."""
    if not audit.review_every:
        return ""
    unit = audit.review_every.lstrip("0123456789")
    number, unit = int(audit.review_every.removesuffix(unit)), unit.strip().removesuffix("s")
    try:
        start = date.fromisoformat(audit.decision.date if audit.decision else latest)
        due = start + timedelta(number * DAYS[unit]) if unit in DAYS else months_after(start, number * MONTHS[unit])
    except (ValueError, OverflowError):  # Past the calendar's last year.
        return ""
    return due.isoformat()


def unanswered(audit: StoredAudit, questions: Iterable[str], checks: Iterable[Check]) -> Unanswered:
    """What stands against an approval, of one model's failed questions and failed checks."""
    if not (audit.decision and audit.decision.is_approval):
        return Unanswered()
    answered = {each.question for each in audit.open_findings}
    measures = () if EVERY_CHECK in answered else (check.measure for check in checks)
    return Unanswered(
        questions=tuple(name for name in dict.fromkeys(questions) if name not in answered),
        checks=tuple(name for name in dict.fromkeys(measures) if name not in answered),
    )


def unanswered_by_model(
    audit: StoredAudit, verdicts: Sequence[StoredVerdict], failed: Sequence[Check]
) -> dict[str, Unanswered]:
    """Of each model that has any. One that is only shown as it was before recalibration has no fault to answer."""
    faults = [row for row in verdicts if row.verdict == "fail" and not row.model.endswith(BEFORE)]
    found = {}
    for name in dict.fromkeys([*(row.model for row in faults), *(check.model for check in failed)]):
        questions = (row.question for row in faults if row.model == name)
        if left := unanswered(audit, questions, (check for check in failed if check.model == name)):
            found[name] = left
    return found
