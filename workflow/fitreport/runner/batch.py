"""What identifies a run among others, when it was first made, and the history that it joins."""

import hashlib
import os
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from fitreport import artifacts, clock
from fitreport.config import settings
from fitreport.config.schema.models import BEFORE
from fitreport.monitoring.excerpts import excerpts, trail_of
from fitreport.monitoring.schedules import schedule_of
from fitreport.monitoring.stated import stated_in
from fitreport.outcomes import declared_in, uses_as_of
from fitreport.runner.analysis import Analysis
from fitreport.settings import Batch, Margins, StatedAudit
from fitreport.stored import history
from fitreport.stored.audit import TRAIL
from fitreport.stored.manifest import InputFile
from fitreport.stored.model_file import model_file_name
from fitreport.stored.record import Filing, Record, record_name
from fitreport.stored.summary import RunSummary

# A change to one of these alters no figure, so it makes no new record.
COSMETIC = {
    "title", "profile", "report", "grades", "audit", "bin_rows", "history", "as_of", "when_inconclusive",
    "standard_checks", "labels",
}  # fmt: skip
AUDIT = b',\n  "audit": '


def batch_of(
    analysis: Analysis, inputs: dict[str, InputFile], last: Batch | None
) -> tuple[Batch, dict[str, Any], history.Entry | None]:
    """The batch, the history's excerpts by file name, and its own entry. `last` is that of the folder's last run."""
    config = analysis.config
    # Without the defaults, so that a key which a later release adds leaves the hash as it was.
    written = analysis.portable.model_dump(mode="json", exclude=COSMETIC, exclude_defaults=True)
    written["data"] |= {"path": ""}
    # The baseline's manifest bears on no figure, and changes with the day on which the baseline was run.
    others = {role: file.sha256 for role, file in inputs.items() if role not in ("data", "baseline/manifest")}
    if AUDIT in (text := analysis.kept.get("baseline/summary.json", b"")):
        # Nor does its audit, the summary's last key, which changes as its findings are closed.
        others["baseline/summary"] = artifacts.digest(text.partition(AUDIT)[0] + b"\n}\n")
    data = inputs["data"].sha256
    if uses_as_of(config.data) and config.as_of:
        # The same rows on another date have other outcomes.
        data = artifacts.digest(f"{data} {config.as_of}".encode())
    batch = Batch(
        data_sha256=data,
        config_sha256=hashlib.sha256(artifacts.to_json([written, others])).hexdigest(),
        as_of=config.as_of.isoformat() if config.as_of else None,
        first_run=clock.today().isoformat(),
        level=config.bootstrap.level,
        origins={name: analysis.frozen[name].name if name in analysis.frozen else name for name in config.models},
        margins=Margins(**config.margins.model_dump()),
        limits=settings.limits(config),
        standard_checks=config.standard_checks,
        identities={
            name: _identity(model, position, analysis.kept)
            for position, (name, model) in enumerate(written["models"].items())
        },
        unchecked=tuple(name + BEFORE for name, model in config.models.items() if model.recalibrate),
        stated=stated_in(config.as_written()),
        bin_rows=config.bin_rows,
        audit=config.audit.stated if config.audit else StatedAudit(),
    )
    if last and last.data_sha256 == batch.data_sha256:
        batch = replace(batch, first_run=last.first_run)
    if "history.json" in analysis.kept:
        return batch, {"history.json": artifacts.from_json(analysis.kept["history.json"], list[RunSummary])}, None
    if config.history is None:
        return batch, {}, None
    folder, name = analysis.locate(config.history), record_name(batch.data_sha256, batch.config_sha256)
    records = history.read_records(folder, own=name)
    own = records.pop(name, None)
    earlier = [record.summary for record in records.values()]
    dated = [own.summary] if own else [record for record in earlier if record.data_sha256 == batch.data_sha256]
    if dated and batch.as_of is None and config.data.time is None:
        batch = replace(batch, first_run=min(record.as_of for record in dated))
    filing = _filing(analysis, folder, records)
    schedule = schedule_of(_foreseen(analysis, batch, filing), history.in_order_written(folder, records))
    trail = trail_of([record.summary for record in schedule], own.summary if own else None, batch)
    return batch, {"history.json": excerpts(earlier, batch), TRAIL: trail}, history.Entry(str(folder / name), filing)


def _foreseen(analysis: Analysis, batch: Batch, filing: Filing) -> Record:
    """As much of the run's record as places it in a schedule. One that the rows will date is taken as the latest."""
    data = analysis.config.data
    summary = RunSummary(
        as_of=batch.as_of or (date.max.isoformat() if data.time else batch.first_run),
        data_sha256=batch.data_sha256,
        config_sha256=batch.config_sha256,
        outcome=data.outcome or "",
        horizon=declared_in(data).period,
        models=dict.fromkeys(batch.origins, ()),
        cases=0, events=0, level=batch.level, verdict=None, checks=(), warnings=(),
    )  # fmt: skip
    return Record(summary, filing, "")


def _filing(analysis: Analysis, folder: Path, others: dict[str, Record]) -> Filing:
    config, file = analysis.config, analysis.file_name
    return Filing(
        title=config.title or "",
        owner=(config.audit and config.audit.owner) or "",
        config=file and os.path.relpath(analysis.folder.resolve() / file, folder.resolve()),
        models_sha256=artifacts.digest(artifacts.to_json(analysis.portable.as_written()["models"])),
        inconclusive_fails=config.when_inconclusive == "fail",
        seen=history.to_note(others),
    )


def _identity(model: dict[str, Any], position: int, kept: dict[str, bytes]) -> str:
    """A frozen model or a file goes by its content. A threshold, or the columns that are watched, change no score."""
    idle = ("file", "threshold") if "file" in model else ("frozen", "threshold", "columns")
    content = kept.get(f"frozen-{position + 1}.json") or kept.get(model_file_name(position), b"")
    return artifacts.digest(artifacts.to_json({key: model[key] for key in model if key not in idle}) + content)
