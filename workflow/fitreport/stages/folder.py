"""The results folder, as a stage sees it."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from types import UnionType
from typing import Any, Self, TypeVar

from fitreport import artifacts
from fitreport.stored.manifest import InputFile, Manifest

Record = TypeVar("Record")
Outputs = dict[str, Any]

STAGE_FOLDERS = (
    *("plan", "logs", "ingest", "fit", "sweep", "bootstrap", "classify", "envelope", "roc", "calibration", "grades"),
    *("validation", "comparison", "subgroups", "shift", "costs", "tables", "plots", "report", "publish"),
)
"""All that a run writes, other than the files that it publishes and Snakemake's own .snakemake."""
HASHES = "plan/sha256"
"""Holds the hash of each artifact, under the artifact's own name."""
FINDINGS = "tables/findings.msgpack"
HEADLINE = "report/headline.json"
PDF_WARNINGS = "report/pdf-warnings.json"
PROGRESS = "logs/progress.log"
REFUSAL = "logs/refusal.log"
PLAN_DIGEST = "plan/digest.txt"
HALVES = range(2)
"""The envelopes and the figures are each made by two jobs, as all else waits for them and a core would stand idle."""


@dataclass(frozen=True)
class Jobs:
    """plan/jobs.json: the shape of the workflow. Users' names never reach a rule, so models go by position."""

    models: int
    shards: int
    optional: tuple[str, ...]
    """The stages that run only when the config calls for them."""


@dataclass(frozen=True)
class Provenance:
    """plan/provenance.json: what the manifest says of the run's inputs."""

    inputs: dict[str, InputFile]
    versions: dict[str, str]
    platform: str
    source_revision: str | None
    source_sha256: str
    exported_from: str | None = None

    @classmethod
    def of(cls, manifest: Manifest) -> Self:
        return cls(**{field.name: getattr(manifest, field.name) for field in fields(cls)})


@dataclass(frozen=True)
class Folder:
    root: Path

    def load(self, name: str, kind: type[Record] | UnionType) -> Record:
        return artifacts.load(self.root / name, kind)

    def read(self, name: str) -> bytes:
        return (self.root / name).read_bytes()

    @property
    def jobs(self) -> Jobs:
        return self.load("plan/jobs.json", Jobs)

    def figures(self) -> dict[str, str]:
        halves = [self.load(f"plots/{half}.msgpack", dict[str, str]) for half in HALVES]
        return dict(sorted(pair for half in halves for pair in half.items()))

    def run(self, stage: Callable[["Folder", int], Outputs], part: int) -> None:
        """Run a stage and store what it returns: text and bytes as they are, and records as artifacts."""
        plan = self.read(PLAN_DIGEST)
        outputs = stage(self, part)
        # A job can outlive a run that was killed. What it worked out for that run must not pass for the next one's.
        if self.read(PLAN_DIGEST) != plan:
            raise RuntimeError("A later run has taken over this folder.")
        for name, output in outputs.items():
            content = output if isinstance(output, bytes | str) else artifacts.encode(Path(name), output)
            content = content.encode() if isinstance(content, str) else content
            artifacts.write(self.root / HASHES / name, artifacts.digest(content))
            artifacts.write(self.root / name, content)

    def announce(self, event: str) -> None:
        """Leave a line for whoever shows progress, who may be on another machine."""
        with (self.root / PROGRESS).open("a", encoding="utf-8") as log:
            log.write(f"{event}\n")

    def refuse(self, message: str) -> None:
        artifacts.write(self.root / REFUSAL, message)
