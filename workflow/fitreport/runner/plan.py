"""The small files that tell Snakemake what has changed.

Snakemake goes by dates, and so misses data replaced by an older file, or an edit to the code. Each rule therefore has,
among its inputs, its slice of the config and hashes of its data and code, in files rewritten only when they differ.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from math import ceil
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from fitreport import artifacts
from fitreport.config import settings
from fitreport.config.schema import Config
from fitreport.data import folders
from fitreport.data.reduction.records import Counting
from fitreport.data.request import request_of
from fitreport.errors import InputError, check_the_path
from fitreport.report.custom.files import copy_name
from fitreport.runner import fingerprints, snapshot, upkeep
from fitreport.runner.analysis import Analysis, predictions_name
from fitreport.runner.baseline_curves import baseline_curves
from fitreport.runner.baseline_thresholds import baseline_thresholds
from fitreport.runner.batch import batch_of
from fitreport.runner.counting import counting_for
from fitreport.runner.lock import lock
from fitreport.runner.ownership import check_folder
from fitreport.settings import Batch
from fitreport.stages import declarations as declared
from fitreport.stages import publish
from fitreport.stages.graph import STAGES, graph, is_called_for, is_made
from fitreport.stages.records import Artifact, Provenance, Shape
from fitreport.stages.store import PLAN_DIGEST, REFUSAL, WORK, Folder, make_private
from fitreport.stored.baseline import read_manifest
from fitreport.stored.manifest import InputFile
from fitreport.stored.model_file import MODEL_FILE

Plan = dict[str, bytes]
"""Files by their names in the work folder."""

# Bytes of data times replicates that take about a minute. Each shard pays for its own start, so small runs get two.
SHARD_WORK = 2e10
MOST_SHARDS = 64
SLOWER = 30
MOST_READERS = 8
# Beside what the command line prints, so that one cannot be cleared away without the other.
DONE = "report/done.txt"


def take_folder(analysis: Analysis, out: Path, say: Callable[[str], None]) -> BinaryIO:
    """Check that the data can be read, and then hold the folder."""
    for role, path in analysis.input_files.items():
        _read(role, path, lambda path: folders.files_of(path)[0].open("rb").close())
    return hold_folder(analysis, out, say)


def hold_folder(analysis: Analysis, out: Path, say: Callable[[str], None]) -> BinaryIO:
    """Return the folder's lock. Plan only after this, as the run that was waited for may have added to the history."""
    try:
        check_folder(analysis, out)
        held = lock(out, say)
        upkeep.keep_private(out / WORK)
    except OSError as error:
        raise InputError(
            f"Cannot write to the output folder {out}: {error.strerror}. Choose another with --out."
        ) from None
    return held


def shape_of(config: Config, shards: int, files: tuple[int, ...] = ()) -> Shape:
    stages = tuple(
        name for name, stage in STAGES.items() if (files if stage.each == "file" else is_called_for(stage, config))
    )
    return Shape(len(config.models), min(shards, config.bootstrap.replicates), stages, files)


def plan_tables(
    analysis: Analysis, shards: int | None = None, last: Batch | None = None, scatters: bool = True
) -> Plan:
    """What the stages read, as far as the tables. `last` is the batch of the folder's last run.

    With `scatters`, each file of a long table is counted by a job of its own.
    """
    config, frozen = analysis.config, analysis.frozen
    hashes = {role: _read(role, path, _hashes) for role, path in analysis.input_files.items()}
    rows = {"data": InputFile(config.data.path, artifacts.digest(analysis.frame))} | {
        role: InputFile(path.name, hashes[role].get(path) or folders.combined(path, hashes[role]))
        for role, path in analysis.input_files.items()
    }
    batch, earlier, entry = batch_of(analysis, rows | _stored_inputs(analysis), last)
    kept = {name: content.decode() for name, content in analysis.kept.items() if not name.endswith(MODEL_FILE)}
    kept |= {name: artifacts.to_json(each).decode() for name, each in earlier.items()}
    equations = {name: artifacts.to_json(model.equation).decode() for name, model in frozen.items()}
    equations |= {name: artifacts.to_json(equation).decode() for name, equation in analysis.files.items()}
    remembered = {name: model.columns or () for name, model in frozen.items()}
    request = request_of(config, analysis.folder, equations, remembered, kept.get("baseline/distributions.json"))
    thresholds = {name: each.threshold for name, each in frozen.items() if each.threshold is not None}
    decision = settings.decision_rule(config, thresholds, baseline_thresholds(config, analysis.kept))
    counting = counting_for(analysis, request, decision, hashes.get("data", {}))
    pieces = counting.pieces if isinstance(counting, Counting) else {}
    shape = shape_of(config, shards or (2 if pieces else _shards(analysis)), tuple(pieces) if scatters else ())
    plan = encoded(
        {
            declared.SHAPE: shape,
            declared.REQUEST: request.model_dump(mode="json"),
            declared.FRAME: analysis.frame,
            declared.INPUTS: rows,
            declared.COUNTING: counting,
            declared.DECISION: decision,
            declared.RESAMPLING: settings.resampling(config),
            declared.FOLDS: settings.folds(config),
            declared.SHARDS: shape.shards,
            declared.ALTERNATIVES: settings.alternatives(config),
            declared.GRADE_EDGES: config.grades.edges if config.grades else None,
            declared.ORIGINS: batch.origins,
            declared.BASELINE_DISTRIBUTIONS: analysis.kept.get("baseline/distributions.json"),
            declared.BASELINE_CURVES: baseline_curves(config, analysis.kept),
            declared.BATCH: batch,
            declared.KEPT: kept,
            declared.HISTORY_RECORD: entry,
        }
    )
    for number in shape.files:
        plan |= encoded({declared.PIECE: pieces[number]}, file=number)
    for position, name in enumerate(config.models):
        model = analysis.settings_of(name)
        given = analysis.kept.get(predictions_name(position))
        stored: dict[Artifact[Any], Any] = {
            declared.FROZEN: frozen.get(name),
            declared.MODEL_FILE: analysis.files.get(name),
        }
        plan |= encoded({declared.MODEL: model, declared.GIVEN: given, **stored}, model=position)
    return plan


def make_plan(analysis: Analysis, out: Path, shards: int | None = None, scatters: bool = True) -> Plan:
    """The plan of a whole run. Nothing is written."""
    last = None
    with suppress(OSError, ValueError, msgspec.DecodeError):
        last = Folder(out / WORK).read(declared.BATCH)
    plan, shown = plan_tables(analysis, shards, last, scatters), analysis.portable.as_written()
    rows = declared.INPUTS.decode(plan[declared.INPUTS.path])
    if analysis.frame:
        # The batch keeps the hash of the whole frame, so that the history knows it under any config.
        frame = snapshot.columns_in_use(declared.REQUEST.decode(plan[declared.REQUEST.path]), analysis.frame)
        rows["data"] = InputFile(rows["data"].name, artifacts.digest(frame))
        plan |= encoded({declared.FRAME: frame, declared.INPUTS: rows})
    inputs = rows | _stored_inputs(analysis)
    # Not among the batch's inputs, which identify the run in its history.
    for role, content in analysis.report_files.items():
        inputs[role] = InputFile(copy_name(role, content), artifacts.digest(content))
    provenance, stamps = fingerprints.current(inputs)
    return plan | encoded(
        {
            declared.LOCATIONS: {
                role: [str(path), os.path.relpath(path.resolve(), out.resolve())]
                for role, path in analysis.input_files.items()
            },
            declared.CONFIG: shown,
            declared.FIGURES_CONFIG: {key: shown[key] for key in shown if key not in ("title", "audit", "report")}
            | {"report": {"sections": shown.get("report", {}).get("sections")}},
            declared.REPORT_FILES: analysis.report_files,
            declared.PROVENANCE: provenance,
            declared.GRAPH: graph(declared.SHAPE.decode(plan[declared.SHAPE.path])),
            declared.ANALYSIS_CODE: stamps["analysis"],
            declared.REPORT_CODE: stamps["report"],
            declared.TEMPLATES: stamps["templates"],
        }
    )


def encoded(records: dict[Artifact[Any], Any], **parts: int) -> Plan:
    return {artifact.path.format(**parts): artifact.encode(record) for artifact, record in records.items()}


def write_plan(plan: Plan, out: Path, importer: str = "") -> None:
    """The caller holds the folder's lock. `importer` is the folder of a workflow that has this one as a module."""
    work = out / WORK
    (work / DONE).unlink(missing_ok=True)
    afresh = upkeep.discard_unsound(work, importer)
    for name, content in ({PLAN_DIGEST: _digest(plan)} | plan).items():
        if afresh or not (work / name).exists() or (work / name).read_bytes() != content:
            artifacts.write(work / name, content)
            make_private(work / name)
    upkeep.discard_counts(work, declared.SHAPE.decode(plan[declared.SHAPE.path]).files)
    upkeep.note_the_date(work, importer)
    if not _is_whole(out):
        (work / declared.RECEIPT.path).unlink(missing_ok=True)
    if (pdf := work / declared.PDF.path).exists() and not pdf.stat().st_size:
        pdf.unlink()
    (work / REFUSAL).unlink(missing_ok=True)


def mark_done(out: Path) -> None:
    artifacts.write(out / WORK / DONE, (out / WORK / PLAN_DIGEST).read_bytes())


def is_done(plan: Plan, out: Path) -> bool:
    """Whether this very plan ran to its end and its files are in place, so that Snakemake need not even start."""
    done = out / WORK / DONE
    return done.exists() and done.read_bytes() == _digest(plan) and _is_whole(out)


def is_published(plan: Plan, out: Path) -> bool:
    """Whether the files in place are of this plan's data, config and code, whichever run put them there."""
    if not _is_whole(out):
        return False
    manifest = read_manifest(out)
    same_inputs = Provenance.of(manifest) == declared.PROVENANCE.decode(plan[declared.PROVENANCE.path])
    return same_inputs and manifest.config == artifacts.from_json(plan[declared.CONFIG.path], dict)


def _is_whole(out: Path) -> bool:
    # The first two are printed. Deleting the last is how a user has the PDF laid out again, with a new font.
    needed, work = (declared.HEADLINE, declared.PDF_WARNINGS, declared.PDF), Folder(out / WORK)
    return publish.is_in_place(out) and all(
        work.is_intact(artifact.path) for artifact in needed if is_made(artifact, work.read(declared.SHAPE))
    )


def _digest(plan: Plan) -> bytes:
    return artifacts.digest(b"".join(plan.values())).encode()


def _stored_inputs(analysis: Analysis) -> dict[str, InputFile]:
    return {
        name.removesuffix(".json"): InputFile(f"inputs/{name}", artifacts.digest(content))
        for name, content in analysis.kept.items()
    }


def _hashes(path: Path) -> dict[Path, str]:
    """Of a folder's parts, or of the one file. Hashing leaves Python's lock free, so it can use every core."""
    files = folders.files_of(path)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_READERS)) as pool:
        return dict(zip(files, pool.map(artifacts.sha256, files), strict=True))


def _read(role: str, path: Path, reader: Callable[[Path], Any]) -> Any:
    try:
        return reader(path)
    except OSError as error:
        path = Path(error.filename or path)  # It may be a part of a folder.
        raise InputError(f"Cannot read the {role} file {path}: {error.strerror}. {check_the_path(path)}") from None
    except ValueError:
        raise InputError(f"The path of the {role} file holds a character that no path may. Type it again.") from None


def _shards(analysis: Analysis) -> int:
    work = analysis.sizes["data"] * analysis.config.bootstrap.replicates * len(analysis.config.models)
    if analysis.config.is_slow:
        work *= SLOWER
    return min(2 * ceil(work / (2 * SHARD_WORK)), MOST_SHARDS)
