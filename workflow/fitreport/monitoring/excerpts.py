"""The part of an earlier record that a run reads. A run hands on no more, or a long history would slow every stage."""

from dataclasses import replace

from fitreport.settings import Batch
from fitreport.stored.audit import StoredAudit, Trail
from fitreport.stored.summary import RunSummary, StoredEstimate

ALWAYS_READ = {
    "n", "events", "prevalence", "auc", "observed_expected", "calibration_slope", "sensitivity", "specificity",
    "flag_rate", "threshold",
}  # fmt: skip
"""By the checks that add batches up, and by the trend of a run that has no checks."""


def excerpts(records: list[RunSummary], batch: Batch) -> list[RunSummary]:
    checked = {limit.measure for limit in batch.limits}
    of_all = ALWAYS_READ | checked
    # A group's size decides whether its figures may be shown.
    of_groups = {"n", *(limit.measure for limit in batch.limits if limit.group)}

    def read(rows: tuple[StoredEstimate, ...]) -> tuple[StoredEstimate, ...]:
        return tuple(row for row in rows if row.measure in (of_groups if row.group else of_all))

    def excerpt(record: RunSummary) -> RunSummary:
        # This run may bring the outcomes that the record waited for, and then sets them beside all that it expected.
        may_be_awaited = record.pending and batch.as_of in (None, record.as_of)
        rates = {name: tuple(x for x in rows if x.measure == "flag_rate") for name, rows in record.expected.items()}
        return replace(
            record,
            models={name: read(rows) for name, rows in record.models.items()},
            expected=record.expected if may_be_awaited else rates,
            # The figures of the other checks are among the models'.
            checks=tuple(
                each for each in record.checks if each.measure in checked and (each.gap or each.measure == "psi")
            ),
            verdicts=tuple(each for each in record.verdicts if record.pending and each.question == "data"),
            attributions={
                name: replace(each, reason="", inputs=(), parts=()) for name, each in record.attributions.items()
            },
            warnings=(),
            audit=None,
        )

    return list(map(excerpt, records))


def trail_of(schedule: list[RunSummary], own: RunSummary | None, batch: Batch) -> Trail:
    """The audits of the run's own schedule, as others that share its history have their own findings.

    `own` is the record that the run will replace. It changes the trail only where it must, so that a run which is
    repeated as it was has nothing to do.
    """
    last = own.audit if own and own.audit else StoredAudit()
    echo = replace(last.decision, is_carried=True) if last.decision and not last.decision.is_carried else None
    earlier: list[tuple[str, StoredAudit]] = []
    for record in sorted(schedule, key=lambda each: each.as_of):
        if audit := record.audit:
            audit = replace(audit, undecided=(), unanswered={})
            # A run that took its decision from this one is no source of it.
            audit = replace(audit, decision=None) if audit.decision == echo else audit
            earlier += [] if earlier and earlier[-1][1] == audit else [(record.as_of, audit)]
    listed = {each.key for each in batch.audit.findings}
    dropped = (each for each in last.findings if each.origin != "carried" and each.key not in listed)
    return Trail(tuple(earlier), tuple(replace(each, origin="dropped") for each in dropped))
