"""One file of the history: a run's summary, where it came from, and a checksum of both.

Only the summary goes on to a run's `inputs` folder, so no path and no owner of another run reaches an export.
"""

import json
from codecs import BOM_UTF8
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from fitreport import artifacts
from fitreport.errors import InputError
from fitreport.stored.baseline import load_summary
from fitreport.stored.consistency import contradiction
from fitreport.stored.reading import decode_stored, read_stored
from fitreport.stored.summary import SUMMARY_FORMAT, CheckOutcome, RunSummary

WHAT = "a record of the history"
TEXT_CHECKSUM = b',\n  "text_sha256": '
KEYS_BEFORE_CHECKSUMS = {
    "format", "as_of", "data_sha256", "config_sha256", "outcome", "positive", "negative", "positive_when", "cases",
    "events", "level", "verdict", "checks", "warnings", "models", "horizon", "pending", "expected", "psi",
}  # fmt: skip
"""A file with any other key was written with a checksum."""


@dataclass(frozen=True, kw_only=True)
class Seen:
    """Another record, as a run found it."""

    as_of: str
    config: str = ""
    pending_share: float = 0
    failed: tuple[str, ...] = ()
    """The models that failed a check."""
    sha256: str = ""
    """Of a record that has no checksum of its own."""


@dataclass(frozen=True, kw_only=True)
class Filing:
    """Paths start from the history's folder."""

    title: str = ""
    owner: str = ""
    config: str = ""
    """The config's file, if it had one."""
    models_sha256: str = ""
    """Of the config's `models`."""
    inconclusive_fails: bool = False
    """Whether the config has `when_inconclusive: fail`."""
    results: str = ""
    written: str = ""
    """The day on which the record was first written, as YYYY-MM-DD."""
    seen: dict[str, Seen] = field(default_factory=dict)
    """By file name."""


@dataclass(frozen=True)
class Record:
    summary: RunSummary
    filing: Filing | None
    """None in the records of releases that wrote no checksum."""
    sha256: str

    @property
    def name(self) -> str:
        return record_name(self.summary.data_sha256, self.summary.config_sha256)

    @property
    def seen(self) -> dict[str, Seen]:
        return self.filing.seen if self.filing else {}

    def verdict_of(self, check: CheckOutcome) -> Literal["pass", "fail", "inconclusive"]:
        """As its run counted it."""
        return "fail" if check.fails(bool(self.filing and self.filing.inconclusive_fails)) else check.verdict

    def as_seen(self) -> Seen:
        failed = dict.fromkeys(check.model for check in self.summary.checks if self.verdict_of(check) == "fail")
        return Seen(
            as_of=self.summary.as_of,
            config=self.filing.config if self.filing else "",
            pending_share=self.summary.pending_share,
            failed=tuple(failed),
            sha256="" if self.filing else self.sha256,
        )


@dataclass(frozen=True)
class _Envelope:
    filing: Filing | None = None
    sha256: str = ""


def record_name(data_sha256: str, config_sha256: str) -> str:
    return f"run-{artifacts.digest((data_sha256 + config_sha256).encode())[:20]}.json"


def encode_record(summary: RunSummary, filing: Filing) -> bytes:
    fields = vars(summary) | {"filing": filing}
    fields["sha256"] = _checksum(_fields(artifacts.to_json(fields)))
    return _with_text_checksum(artifacts.to_json(fields).removesuffix(b"\n}\n"))


def read_record(path: Path) -> Record:
    """Raises InputError unless the file is as a run wrote it, but for its layout."""
    content = read_stored(path, WHAT).removeprefix(BOM_UTF8)
    summary = load_summary(content, str(path))
    envelope = decode_stored(content, _Envelope, SUMMARY_FORMAT, str(path), WHAT)
    is_untouched = content == _with_text_checksum(content.rpartition(TEXT_CHECKSUM)[0])
    record = Record(summary, envelope.filing, envelope.sha256 if is_untouched else _verified(path, content, summary))
    if path.name != record.name:
        way_on = "Delete the copy" if path.with_name(record.name).exists() else "Give it that name again"
        raise InputError(
            f"The history's record {path} was copied or renamed: it is the record {record.name}. {way_on}."
        )
    return record


def edited(path: Path, summary: RunSummary, sign: str) -> InputError:
    return InputError(
        f"The history's record {path}, dated {summary.as_of}, has changed since it was written: {sign}. "
        "Restore the file, or delete it and run that batch again."
    )


def _with_text_checksum(text: bytes) -> bytes:
    """Closes the record with a hash of its bytes, which is many times quicker to verify than that of its values."""
    return b'%s%s"%s"\n}\n' % (text, TEXT_CHECKSUM, artifacts.digest(text).encode())


def _verified(path: Path, content: bytes, summary: RunSummary) -> str:
    """The checksum of the values, once they are found to be unchanged."""
    try:
        fields = _fields(content)
    except (ValueError, RecursionError):
        raise edited(path, summary, "it is not plain JSON in UTF-8") from None
    is_old = fields.keys() <= KEYS_BEFORE_CHECKSUMS
    stated, _ = fields.pop("sha256", None), fields.pop("text_sha256", None)
    found = _checksum(fields)
    if is_old and (fault := contradiction(summary)):
        raise edited(path, summary, fault)
    if not is_old and stated != found:
        raise edited(path, summary, "it does not match its checksum" if stated else "its checksum is missing")
    return found


def _fields(content: bytes) -> dict[str, Any]:
    # Some formatters write 150.0 as 150.
    fields: dict[str, Any] = json.loads(content, parse_int=float)
    return fields


def _checksum(fields: dict[str, Any]) -> str:
    """Of the values, those of later releases' keys among them, whatever their order, spacing and line ends."""
    return artifacts.digest(json.dumps(fields, sort_keys=True, separators=(",", ":")).encode())
