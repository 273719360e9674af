"""The record of a run: what went in, what came out and what did the work."""

from dataclasses import dataclass, field
from typing import Any

MANIFEST_FORMAT = 1
PREDICTIONS = "predictions-"
"""Starts the name of each input that holds an estimator's predictions, row by row."""
OCCASIONAL_TABLES = (
    "findings", "confusion", "calibration", "decision_curve", "leaks", "contrasts", "changes", "attribution", "grades",
    "gaps", "pooled", "over_time", "stability",
)  # fmt: skip
"""The tables that a run publishes only where they have rows."""


@dataclass(frozen=True)
class RowCounts:
    read: int
    used: int
    dropped: dict[str, int]


@dataclass(frozen=True)
class InputFile:
    name: str
    sha256: str


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """manifest.json. The reports embed it as it stands before their own two hashes are added."""

    format: int = MANIFEST_FORMAT
    date: str
    """The day on which the report was made, as YYYY-MM-DD."""
    rows: RowCounts
    config: dict[str, Any]
    """The config, with the defaults that apply filled in, and no absolute path."""
    seed: int
    versions: dict[str, str]
    platform: str = ""
    """The operating system and the processor's architecture."""
    source_revision: str | None = None
    """The git commit of fitreport, where it is known."""
    source_sha256: str = ""
    """Of fitreport's code, rules and templates as they ran."""
    workflow: dict[str, list[str]] = field(default_factory=dict)
    """Each rule of the run, with those whose outputs it reads."""
    exported_from: str | None = None
    """In an export, the digest of the folder that it was made from."""
    left_out: dict[str, str] | None = None
    """In an export, each file of that folder that was not safe to pass on, with why. Earlier exports have None."""
    findings_sha256: str = ""
    """Of the artifact that an export is written from."""
    inputs: dict[str, InputFile]
    """By role, such as `data`, `logo` or `partial-header`."""
    outputs: dict[str, str]
    """SHA-256 by path within the results folder."""
