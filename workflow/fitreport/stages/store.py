"""Where artifacts are kept: in the work folder of a run's results, or in memory."""

import io
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from fitreport import artifacts
from fitreport.stages.records import Artifact, Record

WORK = "work"
"""The folder, within the results, for all that a run does not publish. The paths below start from it."""
HASHES = "plan/sha256"
"""Holds the hash of each artifact, under the artifact's own name."""
PLAN_DIGEST = "plan/digest.txt"
PROGRESS = "logs/progress.log"
REFUSAL = "logs/refusal.log"


def make_private(path: Path) -> None:
    """Take away all access but the owner's, on any file system that has modes."""
    with suppress(PermissionError):
        path.chmod(path.stat().st_mode & ~0o077)


class Store(ABC):
    @abstractmethod
    def open(self, path: str) -> BinaryIO: ...

    @abstractmethod
    def put(self, path: str, content: bytes) -> None: ...

    def announce(self, event: str) -> None:  # noqa: B027
        """Leave a line for whoever shows progress, if anyone does. They may be on another machine."""

    def read(self, artifact: Artifact[Record]) -> Record:
        with self.open(artifact.path) as file:
            return artifact.load(file)


@dataclass(frozen=True)
class Memory(Store):
    """A store that holds the bytes that a folder would, so that the stages see the very same values."""

    files: dict[str, bytes] = field(default_factory=dict)

    def open(self, path: str) -> BinaryIO:
        return io.BytesIO(self.files[path])

    def put(self, path: str, content: bytes) -> None:
        self.files[path] = content


@dataclass(frozen=True)
class Folder(Store):
    work: Path
    plan: bytes | None = None
    """For a job, the digest of the plan that it began under."""

    def open(self, path: str) -> BinaryIO:
        return (self.work / path).open("rb")

    def put(self, path: str, content: bytes) -> None:
        # A job can outlive a run that was killed. What it worked out for that run must not pass for the next one's.
        if self.plan is not None and (self.work / PLAN_DIGEST).read_bytes() != self.plan:
            raise RuntimeError("A later run has taken over this folder.")
        artifacts.write(self.work / HASHES / path, artifacts.digest(content))
        artifacts.write(self.work / path, content)
        make_private(self.work / path)

    def announce(self, event: str) -> None:
        with (self.work / PROGRESS).open("a", encoding="utf-8") as log:
            log.write(f"{event}\n")

    def is_intact(self, path: str) -> bool:
        try:
            return (self.work / HASHES / path).read_bytes() == artifacts.sha256(self.work / path).encode()
        except OSError:
            return False
