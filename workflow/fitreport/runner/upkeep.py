"""Looks after the work folder: keeps it private, and discards the artifacts that Snakemake would wrongly trust."""

import json
import os
import re
from base64 import urlsafe_b64encode
from pathlib import Path

from fitreport import artifacts
from fitreport.stages.declarations import COUNTS, PIECE, RECEIPT
from fitreport.stages.graph import WRITERS
from fitreport.stages.store import HASHES, PLAN_DIGEST, PROGRESS, WORK, Folder, make_private

PLAN_DATE = "plan/date.txt"


def keep_private(work: Path) -> None:
    """The work folder holds rows of data, so other users may not enter it and git does not see it."""
    make_private(work)
    if not (work / ".gitignore").exists():
        artifacts.write(work / ".gitignore", "*\n")


def discard_unsound(work: Path, importer: str) -> bool:
    """Delete damaged and misdated artifacts. Return whether the dates mislead, so that the plan needs new ones too."""
    artifacts.write(work / PROGRESS, "")
    # By the file system's clock, which on a network need not be this machine's.
    now = (work / PROGRESS).stat().st_mtime_ns
    made = [path for artifact in WRITERS for path in work.glob(re.sub(r"{\w+}", "*", artifact.path))]
    dates = (path.stat().st_mtime_ns for path in (*made, *work.glob("plan/*")))
    misleading = not _has_its_own_dates(work, importer) or any(date > now for date in dates)
    for path in made:
        name = path.relative_to(work).as_posix()
        note = work / ".snakemake/metadata" / urlsafe_b64encode(f"../{WORK}/{name}".encode()).decode()
        if misleading or not Folder(work).is_intact(name) or _is_unreadable(note):
            # Without the receipt, Snakemake looks for what is missing.
            for unsound in (path, note, work / RECEIPT.path):
                unsound.unlink(missing_ok=True)
    # An earlier release kept its artifacts in this format. They hold rows of data, and nothing reads them.
    for digest in list((work / HASHES).rglob("*.msgpack")):
        (work / digest.relative_to(work / HASHES)).unlink(missing_ok=True)
        digest.unlink()
    return misleading


def discard_counts(work: Path, files: tuple[int, ...]) -> None:
    """Delete what is left of any data file but these."""
    for artifact in (PIECE, COUNTS):
        for folder in (work, work / HASHES):
            current = {folder / artifact.path.format(file=number) for number in files}
            for path in set(folder.glob(artifact.path.format(file="*"))) - current:
                path.unlink()


def note_the_date(work: Path, importer: str) -> None:
    artifacts.write(work / PLAN_DATE, _plan_date(work, importer))


def _is_unreadable(note: Path) -> bool:
    """Whether Snakemake's note on an artifact is so damaged that Snakemake would stop at it."""
    try:
        return note.is_file() and not isinstance(json.loads(note.read_bytes()), dict)
    except ValueError:
        return True


def _has_its_own_dates(work: Path, importer: str) -> bool:
    """Whether the plan kept its date. A copy or an archive that changed it may have put the others in any order."""
    try:
        return (work / PLAN_DATE).read_bytes() == _plan_date(work, importer)
    except OSError:
        return False


def _plan_date(work: Path, importer: str) -> bytes:
    """The plan's date and its importer. Each workflow keeps its own notes, which another's run would leave stale."""
    return os.fsencode(f"{(work / PLAN_DIGEST).stat().st_mtime_ns}{importer}")
