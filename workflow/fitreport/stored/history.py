"""The history: a folder with one file for each run's data and config.

A record's name follows from those two hashes, and it is written in one step. So a rerun replaces its own record, a
crash leaves none half-written, and two runs at once need no lock. Each record notes some that its run found there, and
none depends on being noted.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from fitreport import artifacts, clock
from fitreport.errors import InputError
from fitreport.stored.baseline import load_summary
from fitreport.stored.reading import read_stored
from fitreport.stored.record import Filing, Record, Seen, edited, encode_record, read_record, record_name
from fitreport.stored.summary import RunSummary

LATEST_SEEN = 6
REPORTS = ("report.html", "report.pdf", "report.docx")


@dataclass(frozen=True)
class Entry:
    """Where a run's record is to go, and with what."""

    path: str
    filing: Filing


def read_records(folder: Path, own: str = "") -> dict[str, Record]:
    """By file name. A folder that is not there yet is an empty history.

    `own` names the record that the caller is about to replace. If that one is damaged, it is only left out.
    """
    if folder.exists() and not folder.is_dir():
        raise InputError(f"`history` must name a folder, and {folder} is a file. Name another.")
    records = {path.name: read_record(path) for path in sorted(folder.glob("run-*.json")) if path.name != own}
    if own and (found := intact(folder / own)):
        records[own] = found
    for later in records.values():
        for name, seen in later.seen.items():
            record = records.get(name)
            if record and name != own and record.filing is None and record.sha256 != seen.sha256:
                raise edited(folder / name, record.summary, f"it is not as the run of {later.summary.as_of} found it")
    return records


def read_history(folder: Path) -> dict[str, RunSummary]:
    return {name: record.summary for name, record in read_records(folder).items()}


def intact(path: Path) -> Record | None:
    with suppress(InputError):
        return read_record(path)
    return None


def is_kept(path: Path) -> bool:
    """Whether the record is there with its checksum, and unchanged."""
    record = intact(path)
    return record is not None and record.filing is not None


def to_note(others: dict[str, Record]) -> dict[str, Seen]:
    """The records that a new one notes: the latest, the latest with outcomes, and any that no other notes.

    To note them all would make a history grow with the square of its length.
    """
    by_date = sorted(others, key=lambda name: (others[name].summary.as_of, name))
    with_outcomes = [name for name in by_date if others[name].summary.cases]
    unnoted = others.keys() - {name for record in others.values() for name in record.seen}
    names = {*by_date[-LATEST_SEEN:], *with_outcomes[-LATEST_SEEN:], *unnoted}
    return {name: others[name].as_seen() for name in sorted(names)}


def in_order_written(folder: Path, records: dict[str, Record]) -> list[Record]:
    """Of one date's records, the later has noted the earlier. The files' dates, which a copy loses, only break ties."""

    def place(name: str) -> tuple[str, int, int]:
        as_of = records[name].summary.as_of
        noted = sum(seen.as_of == as_of for other, seen in records[name].seen.items() if other in records)
        return as_of, noted, (folder / name).stat().st_mtime_ns

    return [records[name] for name in sorted(records, key=place)]


def report_of(folder: Path, record: Record) -> Path | None:
    """None if it is gone, or another run has taken over its results folder."""
    if not (record.filing and record.filing.results):
        return None
    results = (folder / record.filing.results).resolve()
    with suppress(InputError):
        summary = load_summary(read_stored(results / "summary.json", "a summary"), "summary.json")
        if as_record(summary) == record.summary:
            return next((path for name in REPORTS if (path := results / name).is_file()), None)
    return None


def as_record(summary: RunSummary) -> RunSummary:
    """Without the curves, and the subgroups that no check is about, which would make up most of it."""
    kept = {"", *(check.group for check in summary.checks)}
    models = {name: tuple(each for each in figures if each.group in kept) for name, figures in summary.models.items()}
    return replace(summary, models=models, curves={})


def is_superseded(record: RunSummary, others: Iterable[RunSummary]) -> bool:
    """Whether more of its date's outcomes have come in since."""
    return any(other.as_of == record.as_of and other.pending_share < record.pending_share for other in others)


def keep(folder: Path, summary: RunSummary, filing: Filing | None = None) -> None:
    path = folder / record_name(summary.data_sha256, summary.config_sha256)
    earlier, written = intact(path), clock.today().isoformat()
    if earlier and earlier.filing and earlier.summary.as_of == summary.as_of:
        written = earlier.filing.written
    try:
        artifacts.write(path, encode_record(as_record(summary), replace(filing or Filing(), written=written)))
    except OSError as error:
        raise InputError(
            f"The report is written, but not its record {path}: {error.strerror}. Mend that and run again."
        ) from None
