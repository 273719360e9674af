"""Which of the history's batches add up: those of one model and baseline, each set of rows once."""

from collections.abc import Sequence

from fitreport.outcomes.horizon import standard
from fitreport.stats.overlap import overlap
from fitreport.stored.summary import RunSummary

NEAREST = 24
"""A batch is searched for in this run and so many batches after it, which keeps a long history quick."""


def series(
    model: str, run: RunSummary, earlier: Sequence[RunSummary], baseline: RunSummary | None, is_dated: bool
) -> tuple[RunSummary, ...]:
    """Oldest first, ending with `run`. Unless `is_dated`, a batch's date is merely the day of its first run."""
    # Earlier releases named no series. But a config's hash covers its frozen models and its baseline.
    configs = {each.config_sha256 for each in (run, *earlier) if each.series.get(model) == run.series.get(model)}
    alike = (
        each
        for each in earlier
        if each.config_sha256 in configs
        and (each.outcome.casefold(), standard(each.horizon)) == (run.outcome.casefold(), standard(run.horizon))
        and not (baseline and each.data_sha256 == baseline.data_sha256)
    )
    kept, of_its_date = [run], [run]
    for record in sorted(alike, key=lambda each: (each.as_of, -each.pending_share, each.revision), reverse=True):
        of_its_date = [each for each in of_its_date if each.as_of == record.as_of]
        is_corrected = any(is_dated or overlap(record.sketch, each.sketch) is not False for each in of_its_date)
        if not (is_corrected or any(_stands_in(later, record) for later in (run, *kept[-NEAREST:]))):
            kept.append(record)
        of_its_date.append(record)
    return tuple(reversed(kept))


def _stands_in(later: RunSummary, record: RunSummary) -> bool:
    """A file that holds an earlier one's rows does, unless it has no outcomes and the earlier one has."""
    return bool(overlap(record.sketch, later.sketch) and (later.cases or not record.cases))


def next_revision(as_of: str, earlier: Sequence[RunSummary]) -> int:
    return max((each.revision + 1 for each in earlier if each.as_of == as_of), default=0)
