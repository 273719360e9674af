"""The history: a folder with one file for each run's data and config.

A record's name follows from those two hashes, and it is written in one step. So a rerun replaces its own record, a
crash leaves none half-written, and two runs at once need no lock.
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from fitreport import artifacts
from fitreport.errors import InputError
from fitreport.stored.baseline import load_summary
from fitreport.stored.reading import read_stored
from fitreport.stored.summary import RunSummary


def record_name(data_sha256: str, config_sha256: str) -> str:
    return f"run-{artifacts.digest((data_sha256 + config_sha256).encode())[:20]}.json"


def read_history(folder: Path) -> dict[str, RunSummary]:
    """By file name. A folder that is not there yet is an empty history."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"`history` must name a folder, and {folder} is a file. Name another.")
    paths = sorted(folder.glob("run-*.json"))
    return {path.name: load_summary(read_stored(path, "a record of the history"), str(path)) for path in paths}


def as_record(summary: RunSummary) -> RunSummary:
    """Without the subgroups that no check is about, which would make up most of it."""
    kept = {"", *(check.group for check in summary.checks)}
    models = {name: tuple(each for each in figures if each.group in kept) for name, figures in summary.models.items()}
    return replace(summary, models=models)


def is_superseded(record: RunSummary, others: Iterable[RunSummary]) -> bool:
    """Whether more of its date's outcomes have come in since."""
    return any(other.as_of == record.as_of and other.pending_share < record.pending_share for other in others)


def keep(folder: Path, summary: RunSummary) -> None:
    path = folder / record_name(summary.data_sha256, summary.config_sha256)
    try:
        artifacts.save(path, as_record(summary))
    except OSError as error:
        raise InputError(
            f"The report is written, but not its record {path}: {error.strerror}. Mend that and run again."
        ) from None
