"""The part of an earlier record that a run reads. A run hands on no more, or a long history would slow every stage."""

from dataclasses import replace

from fitreport.settings import Batch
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
        )

    return list(map(excerpt, records))
