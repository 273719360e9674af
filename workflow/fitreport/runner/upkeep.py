"""Discards the artifacts that Snakemake would wrongly take for good: damaged ones, and those whose dates mislead."""

import json
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from pathlib import Path

from fitreport import artifacts
from fitreport.stages.folder import HASHES, PLAN_DIGEST, PROGRESS, STAGE_FOLDERS
from fitreport.stages.publish import RECEIPT

PLAN_DATE = "plan/date.txt"


def discard_unsound(out: Path) -> bool:
    """Whether the dates mislead, in which case the plan needs new ones too."""
    artifacts.write(out / PROGRESS, "")
    # By the file system's clock, which on a network need not be this machine's.
    now = (out / PROGRESS).stat().st_mtime_ns
    files = [path for name in STAGE_FOLDERS if name != "logs" for path in (out / name).rglob("*") if path.is_file()]
    unsound = list(_damaged(out))
    if misleading := not _has_its_own_dates(out) or any(path.stat().st_mtime_ns > now for path in files):
        # Every stage up to the HTML writes one of these, so all run again.
        unsound += [out / "plan/graph.json", *(path for path in files if path.suffix == ".msgpack")]
    for path in (out / RECEIPT, *unsound) if unsound else ():
        path.unlink(missing_ok=True)
    return misleading


def note_the_date(out: Path) -> None:
    artifacts.write(out / PLAN_DATE, _plan_date(out))


def is_intact(out: Path, name: str) -> bool:
    try:
        return (out / HASHES / name).read_bytes() == artifacts.sha256(out / name).encode()
    except OSError:
        return False


def _damaged(out: Path) -> Iterator[Path]:
    for record in (out / HASHES).rglob("*"):
        name = record.relative_to(out / HASHES).as_posix()
        if record.is_file() and (out / name).is_file() and not is_intact(out, name):
            yield out / name
        # Snakemake stops at a note of its own on an artifact that it cannot read.
        note = out / ".snakemake/metadata" / urlsafe_b64encode(name.encode()).decode()
        if note.is_file() and not _is_json(note):
            yield from (note, out / name)


def _is_json(path: Path) -> bool:
    try:
        return isinstance(json.loads(path.read_bytes()), dict)
    except ValueError:
        return False


def _has_its_own_dates(out: Path) -> bool:
    """A copy or an archive that changed this date may have put the others in any order."""
    try:
        return (out / PLAN_DATE).read_bytes() == _plan_date(out)
    except OSError:
        return False


def _plan_date(out: Path) -> bytes:
    return str((out / PLAN_DIGEST).stat().st_mtime_ns).encode()
