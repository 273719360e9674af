"""The small files that tell Snakemake what has changed.

Snakemake goes by dates, and so misses data replaced by an older file, or an edit to the code. Each rule therefore has,
among its inputs, its slice of the config and hashes of its data and code, in files rewritten only when they differ.
"""

import os
from collections.abc import Callable
from math import ceil
from pathlib import Path
from typing import Any, BinaryIO

from fitreport import artifacts
from fitreport.config import settings
from fitreport.data.request import request_of
from fitreport.errors import InputError, check_the_path
from fitreport.report.custom.files import copy_name
from fitreport.runner import fingerprints, upkeep
from fitreport.runner.analysis import Analysis
from fitreport.runner.batch import batch_of
from fitreport.runner.lock import lock
from fitreport.runner.ownership import check_folder
from fitreport.stages import publish
from fitreport.stages.folder import HEADLINE, PDF_WARNINGS, PLAN_DIGEST, REFUSAL, Jobs, Provenance
from fitreport.stored import history
from fitreport.stored.baseline import read_manifest
from fitreport.stored.manifest import InputFile

# Bytes of data times replicates that take about a minute. Each shard pays for its own start, so small runs get two.
SHARD_WORK = 2e10
MOST_SHARDS = 64
# Beside what the command line prints, so that one cannot be cleared away without the other.
DONE = "report/done.txt"


def take_folder(analysis: Analysis, out: Path, say: Callable[[str], None]) -> BinaryIO:
    """Its lock. Plan only after this, as the run that was waited for may have added to the history."""
    for role, path in analysis.input_files.items():
        _read(role, path, lambda path: path.open("rb").close())
    try:
        check_folder(analysis, out)
        return lock(out, say)
    except OSError as error:
        raise InputError(
            f"Cannot write to the output folder {out}: {error.strerror}. Choose another with --out."
        ) from None


def make_plan(analysis: Analysis, out: Path, shards: int | None = None) -> dict[str, bytes]:
    """The plan's files by name. Nothing is written."""
    config, shown, frozen = analysis.config, analysis.portable.as_written(), analysis.frozen
    rows = {
        role: InputFile(path.name, _read(role, path, artifacts.sha256)) for role, path in analysis.input_files.items()
    }
    stored = {name: InputFile(f"inputs/{name}", artifacts.digest(content)) for name, content in analysis.kept.items()}
    inputs = rows | {name.removesuffix(".json"): file for name, file in stored.items()}
    # Not among `inputs`, which identify the run in its history.
    cosmetic = {
        role: InputFile(copy_name(role, content), artifacts.digest(content))
        for role, content in analysis.report_files.items()
    }
    versions = fingerprints.versions()
    stamps = fingerprints.code_stamps(versions)
    batch, earlier = batch_of(analysis, inputs, out)
    kept = {name: content.decode() for name, content in analysis.kept.items()}
    record = None
    if config.history is not None:
        kept["history.json"] = artifacts.to_json(earlier).decode()
        record = str(analysis.locate(config.history) / history.record_name(batch.data_sha256, batch.config_sha256))
    called_for = {
        "costs": config.costs,
        "comparison": len(config.models) > 1,
        "subgroups": config.subgroups or config.data.time,
        "grades": config.tests_grades,
    }
    jobs = Jobs(
        len(config.models), _shards(analysis, shards), tuple(stage for stage, need in called_for.items() if need)
    )
    records: dict[str, Any] = {
        "jobs": jobs,
        "inputs": rows,
        "locations": {
            role: [str(path), os.path.relpath(path.resolve(), out.resolve())]
            for role, path in analysis.input_files.items()
        },
        "policy": settings.decision_rule(config, {name: model.threshold for name, model in frozen.items()}),
        "resampling": settings.resampling(config),
        "shards": jobs.shards,
        "alternatives": settings.alternatives(config),
        "grades": config.grades.edges if config.grades else None,
        "origins": batch.origins,
        "batch": batch,
        "kept": kept,
        "history": record,
        "figures": {key: value for key, value in shown.items() if key not in ("title", "audit", "report")},
        "config": shown,
        "report-files": analysis.report_files,
        "provenance": fingerprints.provenance(inputs | cosmetic, versions, stamps),
    }
    for position, name in enumerate(config.models):
        records |= {f"model-{position}": settings.model_settings(config, name), f"frozen-{position}": frozen.get(name)}
    records |= {f"code-{name}": stamp for name, stamp in stamps.items()}
    equations = {name: artifacts.to_json(model.equation).decode() for name, model in frozen.items()}
    return {f"plan/{name}.json": artifacts.to_json(record) for name, record in records.items()} | {
        "plan/data.json": request_of(config, analysis.folder, equations).to_json(),
        "plan/baseline-distributions.json": analysis.kept.get("baseline/distributions.json", b"null"),
    }


def write_plan(plan: dict[str, bytes], out: Path) -> None:
    """The caller holds the folder's lock."""
    (out / DONE).unlink(missing_ok=True)
    afresh = upkeep.discard_unsound(out)
    for name, content in ({PLAN_DIGEST: _digest(plan)} | plan).items():
        if afresh or not (out / name).exists() or (out / name).read_bytes() != content:
            artifacts.write(out / name, content)
    upkeep.note_the_date(out)
    if not _is_whole(out):
        (out / publish.RECEIPT).unlink(missing_ok=True)
    if (pdf := out / "report/report.pdf").exists() and not pdf.stat().st_size:
        pdf.unlink()
    (out / REFUSAL).unlink(missing_ok=True)


def mark_done(out: Path) -> None:
    artifacts.write(out / DONE, (out / PLAN_DIGEST).read_bytes())


def is_done(plan: dict[str, bytes], out: Path) -> bool:
    """Whether this very plan ran to its end and its files are in place, so that Snakemake need not even start."""
    return (out / DONE).exists() and (out / DONE).read_bytes() == _digest(plan) and _is_whole(out)


def is_published(plan: dict[str, bytes], out: Path) -> bool:
    """Whether the files in place are of this plan's data, config and code, whichever run put them there."""
    if not _is_whole(out):
        return False
    manifest = read_manifest(out)
    same_inputs = Provenance.of(manifest) == artifacts.from_json(plan["plan/provenance.json"], Provenance)
    return same_inputs and manifest.config == artifacts.from_json(plan["plan/config.json"], dict)


def _is_whole(out: Path) -> bool:
    # The first two are printed. Deleting the last is how a user has the PDF laid out again, with a new font.
    needed = (HEADLINE, PDF_WARNINGS, "report/report.pdf")
    return publish.is_in_place(out) and all(upkeep.is_intact(out, name) for name in needed)


def _digest(plan: dict[str, bytes]) -> bytes:
    return artifacts.digest(b"".join(plan.values())).encode()


def _read(role: str, path: Path, reader: Callable[[Path], Any]) -> Any:
    try:
        return reader(path)
    except OSError as error:
        raise InputError(f"Cannot read the {role} file {path}: {error.strerror}. {check_the_path(path)}") from None
    except ValueError:
        raise InputError(f"The path of the {role} file holds a character that no path may. Type it again.") from None


def _shards(analysis: Analysis, asked: int | None) -> int:
    replicates = analysis.config.bootstrap.replicates
    work = analysis.input_files["data"].stat().st_size * replicates * len(analysis.config.models)
    return min(asked or min(2 * ceil(work / (2 * SHARD_WORK)), MOST_SHARDS), replicates)
