"""Tells whoever shows progress how far a job's resampling has come."""

from time import monotonic

from fitreport.resampling.folds import Folds
from fitreport.resampling.resample import Progress
from fitreport.stages.job import Job

SECONDS_BETWEEN_REPORTS = 0.2


def replicate_counter(job: Job) -> Progress:
    """Call it with 0 at the end, to report what is left."""
    unreported, reported_at = 0, monotonic()

    def count(replicates: int) -> None:
        nonlocal unreported, reported_at
        unreported += replicates
        if not replicates or monotonic() - reported_at > SECONDS_BETWEEN_REPORTS:
            job.store.announce(f"replicates {unreported}")
            unreported, reported_at = 0, monotonic()

    return count


def fold_counter(job: Job, folds: Folds) -> Progress:
    done = 0

    def count(more: int) -> None:
        nonlocal done
        done += more
        job.store.announce(f"folds {job.part} {done / (folds.count * folds.repeats)}")

    return count
