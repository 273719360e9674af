"""Where each model stands, from its history."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fitreport.bases import Basis
from fitreport.config.schema.models import BEFORE
from fitreport.estimates import Estimate
from fitreport.evaluation.since_baseline import Change
from fitreport.monitoring.baseline import as_estimate, change
from fitreport.monitoring.monitor import WORST_FIRST
from fitreport.stats.intervals import critical_value
from fitreport.stored.summary import RunSummary, StoredEstimate


@dataclass(frozen=True, kw_only=True)
class Standing:
    history: str
    model: str
    as_of: str
    outcomes_as_of: str
    """Of the latest batch with outcomes, which the AUC and observed over expected are of."""
    verdict: str
    """The worst of its checks in those two batches: one that awaits its outcomes clears no failure."""
    failed_questions: tuple[str, ...]
    """Those whose stored verdict is `fail`, in the later of the two batches that examined them."""
    auc: Estimate
    since_previous: Change | None
    since_first: Change | None
    observed_expected: Estimate
    psi: Estimate
    trend: tuple[float, ...]
    """The AUC of each batch with outcomes."""


def standings(history: str, records: Sequence[RunSummary]) -> Iterator[Standing]:
    """One for each model of the latest batch. `records` are in the order written, so that a date's last one stands."""
    ranked = sorted(records, key=lambda record: (record.as_of, -record.pending_share))
    batches = list({record.as_of: record for record in ranked}.values())
    latest = batches[-1]
    for model in (name for name in latest.models if not name.endswith(BEFORE)):
        with_auc = [record for record in batches if _figure(record, model, "auc")]
        last = with_auc[-1] if with_auc else latest
        auc, verdicts = _row(_figure(last, model, "auc")), _verdicts(model, latest, last)
        changes = [
            change(auc, figure, critical_value(last.level) / critical_value(record.level))
            for record in with_auc[:-1]
            if (figure := _figure(record, model, "auc"))
        ]
        yield Standing(
            history=history,
            model=model,
            as_of=latest.as_of,
            outcomes_as_of=last.as_of if with_auc else "",
            verdict=min(verdicts, key=WORST_FIRST.index, default=""),
            failed_questions=_failed_questions(model, latest, last),
            auc=auc,
            since_previous=changes[-1] if changes else None,
            since_first=changes[0] if changes else None,
            observed_expected=_row(_figure(last, model, "observed_expected")),
            psi=_row(latest.psi.get(model)),
            trend=tuple(_row(_figure(record, model, "auc")).estimate for record in with_auc),
        )


def _verdicts(model: str, latest: RunSummary, with_outcomes: RunSummary) -> list[str]:
    checks = [check for record in (latest, with_outcomes) for check in record.checks if check.model == model]
    settled = [check for check in checks if not Basis(check.basis).awaits_outcomes]
    return [check.verdict for check in (settled if with_outcomes.cases else checks)]


def _failed_questions(model: str, latest: RunSummary, with_outcomes: RunSummary) -> tuple[str, ...]:
    rows = (row for record in (with_outcomes, latest) for row in record.verdicts if row.model == model)
    examined = {row.question: row.verdict for row in rows if row.verdict != "not_examined"}
    return tuple(question for question, verdict in examined.items() if verdict == "fail")


def _figure(record: RunSummary, model: str, measure: str) -> StoredEstimate | None:
    rows = record.models.get(model, ())
    return next((row for row in rows if (row.measure, row.group) == (measure, "") and row.estimate is not None), None)


def _row(figure: StoredEstimate | None) -> Estimate:
    return as_estimate(figure) if figure else Estimate(measure="auc")
