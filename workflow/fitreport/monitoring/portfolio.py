"""Where each model stands, from its history."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from operator import attrgetter

from fitreport.bases import Basis
from fitreport.config.schema.models import BEFORE
from fitreport.estimates import Estimate
from fitreport.evaluation.since_baseline import Change
from fitreport.monitoring.audit import merged, review_due, unanswered
from fitreport.monitoring.baseline import as_estimate, change
from fitreport.monitoring.checks import AWAITS_OUTCOMES, Verdict
from fitreport.monitoring.monitor import WORST_FIRST
from fitreport.monitoring.rhythm import Rhythm, rhythm_of
from fitreport.monitoring.schedules import Schedule, schedules_of
from fitreport.stats.intervals import critical_value
from fitreport.stored.audit import StoredAudit, StoredFinding, Unanswered
from fitreport.stored.record import Filing, Record
from fitreport.stored.summary import CheckOutcome, RunSummary, StoredEstimate

CAUSES = ("stuck_share", "missing_share", "n")
"""A broken feed makes other checks fail too, so its own come first."""


@dataclass(frozen=True)
class DatedCheck:
    check: CheckOutcome
    record: Record

    @property
    def verdict(self) -> Verdict:
        return self.record.verdict_of(self.check)


@dataclass(frozen=True)
class Removal:
    """A record in which the model failed, and which is gone with no other in its place."""

    name: str
    as_of: str
    stands: bool
    """Whether the verdict would rest on it, and the latest batch has not been run without it."""


@dataclass(frozen=True, kw_only=True)
class Standing:
    history: str
    model: str
    latest: Record
    outcomes_as_of: str
    """Of the latest batch with outcomes, which the AUC and observed over expected are of."""
    checks: tuple[DatedCheck, ...]
    """Of those two batches, worst first: one that awaits its outcomes clears no failure."""
    removals: tuple[Removal, ...]
    failed_predecessor: str
    """If a config has only just taken over from one whose last batch failed, the date of that batch."""
    failed_questions: tuple[str, ...]
    """Those whose stored verdict is `fail`, in the later of the two batches that examined them."""
    rhythm: Rhythm | None
    is_batch_overdue: bool
    audit: StoredAudit
    overdue_findings: tuple[StoredFinding, ...]
    review_due: str
    is_review_overdue: bool
    is_postdated: bool
    """Whether the decision's day is still to come, as after a slip in its year."""
    auc: Estimate
    since_previous: Change | None
    since_first: Change | None
    observed_expected: Estimate
    psi: Estimate
    trend: tuple[float, ...]
    """The AUC of each batch with outcomes."""

    @property
    def as_of(self) -> str:
        return self.latest.summary.as_of

    @property
    def filing(self) -> Filing:
        return self.latest.filing or Filing()

    @property
    def verdict(self) -> str:
        """Empty if nothing was checked."""
        if any(removal.stands for removal in self.removals):
            return "fail"
        return self.checks[0].verdict if self.checks else ""

    @property
    def record_to_read(self) -> Record:
        """The batch that the verdict rests on."""
        return self.checks[0].record if self.checks and self.checks[0].check.verdict != "pass" else self.latest

    @property
    def is_overdue(self) -> bool:
        return self.is_batch_overdue or self.is_review_overdue or bool(self.overdue_findings)

    @property
    def unanswered(self) -> Unanswered:
        failed = (each.check for each in self.checks if each.verdict == "fail")
        return unanswered(self.audit, self.failed_questions, failed)

    @property
    def is_rejected(self) -> bool:
        return self.audit.decision is not None and not self.audit.decision.is_approval

    @property
    def needs_action(self) -> bool:
        return self.verdict == "fail" or self.is_overdue

    @property
    def state(self) -> str:
        """The gravest thing to say of it. Checks that pass make no `pass` of a model that is rejected or has faults."""
        if self.needs_action:
            return "fail" if self.verdict == "fail" else "overdue"
        return "rejected" if self.is_rejected else "faults" if self.failed_questions else self.verdict or "no checks"

    @property
    def is_remarkable(self) -> bool:
        return self.state != "pass" or self.is_postdated or bool(self.removals or self.failed_predecessor)

    @property
    def urgency(self) -> tuple[bool, ...]:
        """Sorts those that need action first, and those that passed last."""
        signs = self.verdict == "fail", self.is_overdue, self.is_rejected, self.unanswered, self.failed_questions
        return tuple(not sign for sign in (*signs, not self.verdict, self.verdict == "inconclusive"))


def standings(history: str, records: Sequence[Record], today: date) -> Iterator[Standing]:
    """One for each model of each schedule's latest batch. `records` are in the order written."""
    present = {record.name for record in records}
    for schedule in schedules_of(records):
        for model in schedule.batches[-1].summary.models:
            if not model.endswith(BEFORE):
                yield _standing(history, model, schedule, present, today)


def _standing(history: str, model: str, schedule: Schedule, present: set[str], today: date) -> Standing:
    batches = schedule.batches
    with_auc = [record for record in batches if _figure(record.summary, model, "auc")]
    # Labels alone have outcomes, but no AUC.
    with_outcomes = with_auc or [record for record in batches if record.summary.classes and record.summary.cases]
    latest, last = batches[-1], (with_outcomes or batches)[-1]
    auc, rhythm = _row(_figure(last.summary, model, "auc")), rhythm_of(_days(schedule))
    changes = [
        change(auc, figure, critical_value(last.summary.level) / critical_value(record.summary.level))
        for record in (with_auc[:1] + with_auc[-2:-1] if with_auc[1:] else ())
        if (figure := _figure(record.summary, model, "auc"))
    ]
    outcomes_as_of = last.summary.as_of if with_outcomes else ""
    audit = _audit(schedule)
    due = review_due(audit, latest.summary.as_of)
    if latest.summary.audit and model in latest.summary.audit.undecided:
        audit = replace(audit, decision=None)
    return Standing(
        history=history,
        model=model,
        latest=latest,
        outcomes_as_of=outcomes_as_of,
        checks=_checks(model, latest, last),
        removals=_removals(model, schedule, present, outcomes_as_of),
        failed_predecessor=_failed_predecessor(model, schedule),
        failed_questions=_failed_questions(model, latest.summary, last.summary),
        rhythm=rhythm,
        is_batch_overdue=rhythm is not None and today > rhythm.last_day,
        audit=audit,
        overdue_findings=tuple(each for each in audit.findings if each.is_overdue(today.isoformat())),
        review_due=due,
        is_review_overdue="" < due < today.isoformat(),
        is_postdated=audit.decision is not None and audit.decision.decided > today.isoformat(),
        auc=auc,
        since_previous=changes[-1] if changes else None,
        since_first=changes[0] if changes else None,
        observed_expected=_row(_figure(last.summary, model, "observed_expected")),
        psi=_row(latest.summary.psi.get(model)),
        trend=tuple(_row(_figure(record.summary, model, "auc")).estimate for record in with_auc),
    )


def _audit(schedule: Schedule) -> StoredAudit:
    """Of every record, since an old batch may have been run again, with new findings, after the latest."""
    records = sorted((record.summary for record in schedule.records), key=attrgetter("as_of"))
    audit, latest = merged(each.audit for each in records if each.audit), schedule.batches[-1].summary.audit
    if audit.decision and audit.decision != (latest and latest.decision):
        return replace(audit, decision=replace(audit.decision, is_carried=True))
    return audit


def _failed_predecessor(model: str, schedule: Schedule) -> str:
    *earlier, latest = schedule.batches
    if not earlier or schedule.own_since != latest.summary.as_of:
        return ""
    before = earlier[-1]
    is_another = before.summary.config_sha256 != latest.summary.config_sha256
    return before.summary.as_of if is_another and model in before.as_seen().failed else ""


def _days(schedule: Schedule) -> Iterator[tuple[date, date | None]]:
    for record in schedule.records:
        with suppress(ValueError):
            written = date.fromisoformat(record.filing.written) if record.filing else None
            yield date.fromisoformat(record.summary.as_of), written


def _checks(model: str, latest: Record, with_outcomes: Record) -> tuple[DatedCheck, ...]:
    found = [
        DatedCheck(check, record)
        for record in ((latest,) if latest is with_outcomes else (latest, with_outcomes))
        for check in record.summary.checks
        if check.model == model
    ]
    if with_outcomes.summary.cases:
        found = [each for each in found if not _awaits_outcomes(each.check)] or found
    subject = attrgetter("check.measure", "check.column", "check.group", "check.class_name", "check.rule", "verdict")
    in_latest = {subject(each) for each in found if each.record is latest}
    found = [each for each in found if each.record is latest or subject(each) not in in_latest]
    return tuple(sorted(found, key=lambda each: (WORST_FIRST.index(each.verdict), each.check.measure not in CAUSES)))


def _awaits_outcomes(check: CheckOutcome) -> bool:
    return Basis(check.basis).awaits_outcomes or (check.verdict == "inconclusive" and AWAITS_OUTCOMES in check.reason)


def _removals(model: str, schedule: Schedule, present: set[str], outcomes_as_of: str) -> tuple[Removal, ...]:
    batches = schedule.batches
    configs = {"", *(record.filing.config for record in schedule.records if record.filing)}
    pending = {record.summary.as_of: record.summary.pending_share for record in batches}
    gone = {
        name: seen.as_of
        for record in schedule.records
        for name, seen in record.seen.items()
        if name not in present and model in seen.failed and seen.config in configs
        if seen.as_of not in pending or pending[seen.as_of] > seen.pending_share
    }
    return tuple(
        Removal(name, as_of, stands=name in batches[-1].seen and as_of >= outcomes_as_of)
        for name, as_of in gone.items()
    )


def _failed_questions(model: str, latest: RunSummary, with_outcomes: RunSummary) -> tuple[str, ...]:
    rows = (row for record in (with_outcomes, latest) for row in record.verdicts if row.model == model)
    examined = {row.question: row.verdict for row in rows if row.verdict != "not_examined"}
    return tuple(question for question, verdict in examined.items() if verdict == "fail")


def _figure(record: RunSummary, model: str, measure: str) -> StoredEstimate | None:
    rows = (row for row in record.models.get(model, ()) if not (row.group or row.class_name))
    return next((row for row in rows if row.measure == measure and row.estimate is not None), None)


def _row(figure: StoredEstimate | None) -> Estimate:
    return as_estimate(figure) if figure else Estimate(measure="auc")
