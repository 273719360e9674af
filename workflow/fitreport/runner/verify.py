"""Holds a results folder against its manifest, and against the analysis done again."""

import csv
import io
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from fitreport import artifacts
from fitreport.config.loading import check_config
from fitreport.data import folders
from fitreport.errors import InputError, prefixed
from fitreport.outcomes import is_cut_at_as_of
from fitreport.report.custom.files import COPIES
from fitreport.runner import fingerprints, saved_config
from fitreport.runner.analysis import Analysis
from fitreport.runner.cleanup import scratch_folder
from fitreport.runner.launch import Options, launch
from fitreport.sharing import ALIAS
from fitreport.stages.declarations import BINNED_FILES, EXPORT, FILES, KEPT, LOCATIONS
from fitreport.stages.publish import DOCUMENTS, LEDGER, MANIFEST, SNAPSHOTS, TOP_LEVEL_NAMES, is_inside
from fitreport.stages.store import WORK, Folder
from fitreport.stored import signatures
from fitreport.stored.baseline import load_summary
from fitreport.stored.manifest import OCCASIONAL_TABLES, PREDICTIONS, Manifest

# Another processor or library may sum in another order. A difference beyond both of these is more than that.
RELATIVE_TOLERANCE = 1e-6
ABSOLUTE_TOLERANCE = 1e-9
KEY_COLUMNS = (
    "model", "against", "basis", "group", "grade", "point", "threshold", "measure", "test", "term", "rule",
    "column", "high", "question", "topic", "class", "actual",
)  # fmt: skip
WORDING = ("method", "note", "reason", "message")
IN_FOLDERS = ("models/*.json", "figures/*.svg")
SOURCE_MANIFEST = "inputs/source-manifest.json"
"""In an export, the manifest of the folder that it was made from."""


def altered_files(folder: Path, manifest: Manifest) -> Iterator[str]:
    for name, expected in manifest.outputs.items():
        path = folder / name
        if not is_inside(name):
            yield f"altered: manifest.json lists {name}, which is outside the folder"
        elif not path.is_file():
            yield f"missing: {name}"
        elif artifacts.sha256(path) != expected:
            yield f"altered: {name}"


def altered_snapshot(folder: Path, manifest: Manifest) -> Iterator[str]:
    """The faults of the data's snapshot. A missing work folder is no fault, as a copy made by git has none."""
    data = manifest.inputs.get("data")
    if data is None or (name := f"{WORK}/{data.name}") not in SNAPSHOTS:
        return
    # Only its owner may look into the work folder.
    with suppress(OSError, msgspec.DecodeError):
        if (folder / name).is_file():
            if artifacts.sha256(folder / name) != data.sha256:
                yield f"altered: {name}"
        elif name in artifacts.load(folder / LEDGER, list[str]):
            yield f"missing: {name}"


def lacks_snapshot(folder: Path, manifest: Manifest) -> bool:
    """Whether the run read a DataFrame or a query, and its copy of the rows is not here to be read."""
    names = {f"{WORK}/{file.name}" for file in manifest.inputs.values()}.intersection(SNAPSHOTS)
    return manifest.exported_from is None and not all(os.access(folder / name, os.R_OK) for name in names)


def added_files(folder: Path, manifest: Manifest) -> list[str]:
    """The files that the manifest does not cover. A folder that holds none of its files is named once."""
    listed = {*map(Path, (MANIFEST, *manifest.outputs)), *signatures.files_in(folder)}
    known = listed | {parent for path in listed for parent in path.parents}
    if manifest.exported_from is None:
        known.add(Path(WORK))
        known |= {Path(path.name) for path in folder.glob("config*.yaml") if saved_config.is_unedited(path)}
    parents = {parent for path in listed if is_inside(str(path)) for parent in path.parents}
    found = (path for parent in parents for path in (folder / parent).glob("*"))
    return sorted(str(name) for path in found if (name := path.relative_to(folder)) not in known)


def unlisted_results(folder: Path, manifest: Manifest) -> list[str]:
    """Other files may share a signed folder, but readers would take these for results that were signed."""
    patterns = (*DOCUMENTS, *TOP_LEVEL_NAMES, *(f"{name}.csv" for name in OCCASIONAL_TABLES), *IN_FOLDERS)
    found = (path.relative_to(folder).as_posix() for pattern in patterns for path in sorted(folder.glob(pattern)))
    names = (name for name in found if name not in (MANIFEST, *manifest.outputs))
    return [f"unsigned: {name} has the name of a result, but is not in the manifest" for name in names]


def vouched_for(folder: Path, manifest: Manifest) -> list[str] | None:
    """The files of an export that are its run's own, byte for byte. None where its claim to that run is false."""
    if SOURCE_MANIFEST not in manifest.outputs:
        return []  # An export may hold no copy.
    with suppress(OSError, msgspec.DecodeError):
        content = (folder / SOURCE_MANIFEST).read_bytes()
        if artifacts.digest(content) == manifest.exported_from:
            source = artifacts.from_json(content, Manifest).outputs
            return [name for name, sha in manifest.outputs.items() if source.get(name) == sha]
    return None


def find_input(folder: Path, manifest: Manifest, role: str, given: Path | None) -> Path:
    """The file with the recorded hash: where it was given, where it was at the time, or in or beside the folder."""
    wanted, places = manifest.inputs[role], [given] if given else []
    if not given:
        # The first release had no work folder.
        for work in (folder / WORK, folder):
            with suppress(OSError, ValueError, msgspec.DecodeError):
                places += [folder / path for path in Folder(work).read(LOCATIONS).get(role, [])]
        names = (wanted.name, check_config(manifest.config, "The manifest's config").data.files[role])
        beside = (folder / WORK, folder, folder.absolute().parent, Path.cwd())
        places += [place / name for place in beside for name in names]
    for path in places:
        with suppress(OSError, InputError):
            if (path.is_file() or path.is_dir()) and folders.sha256(path) == wanted.sha256:
                return path.absolute()
    raise InputError(
        f"{f'{given} is not' if given else 'Cannot find'} the {role} file of this run: {wanted.name}, "
        f"with SHA-256 {wanted.sha256}. Give its path with --{role}."
    )


def is_of_this_release(manifest: Manifest) -> bool:
    return manifest.source_sha256 == fingerprints.current({})[0].source_sha256


@contextmanager
def recomputed(folder: Path, manifest: Manifest, given: dict[str, Path]) -> Iterator[Folder]:
    """Runs the recorded config again as far as the tables, with the folder's copies of its baseline and models."""
    if ALIAS in str(manifest.config):
        raise InputError(f"The config of the export {folder} hides the name of a rare level. Recompute its source.")
    roles = [role for role in ("data", "holdout", "catalog") if role in manifest.inputs]
    files = {role: str(find_input(folder, manifest, role, given.get(role))) for role in roles}
    data = manifest.config["data"] | {"path": files["data"], "sql": None}
    if "holdout" in files:
        data["holdout"] = {"path": files["holdout"]}
    if "catalog" in files:
        data["catalog"] = files["catalog"]
    written = manifest.config | {"data": data}
    # Or else a batch with no date of its own would be today's.
    # Not with follow-up between dates, which an `as_of` that the run never had would cut short.
    if not is_cut_at_as_of(data):
        with suppress(InputError, OSError):
            written.setdefault("as_of", load_summary((folder / "summary.json").read_bytes(), "summary.json").as_of)
    config = check_config(written, "The manifest's config")
    names = [name for name in manifest.outputs if name.startswith("inputs/") and is_inside(name)]
    # The logo, CSS and partials change no figure.
    names = [name for name in names if not name.startswith(COPIES) and name != SOURCE_MANIFEST]
    if lost := [name for name in names if not (folder / name).is_file()]:
        raise InputError(f"Cannot recompute without {folder / lost[0]}. Restore it.")
    if withheld := [name for name in manifest.left_out or () if name.startswith(("inputs/frozen-", "inputs/file-"))]:
        raise InputError(f"The export {folder} leaves out {withheld[0]}. Recompute its source.")
    kept = {name.removeprefix("inputs/"): (folder / name).read_bytes() for name in names}
    analysis = Analysis(config, folder, _predictions(folder, manifest) | kept)
    lead = "" if is_of_this_release(manifest) else f"Another release made {folder}, and this one refuses its input. "
    with scratch_folder() as scratch:
        with prefixed(lead):
            # Stopping short of the report also keeps this run out of the history.
            launch(analysis, scratch, Options(quiet=True, until="sharing"))
        yield Folder(scratch / WORK)


def _predictions(folder: Path, manifest: Manifest) -> dict[str, bytes]:
    """The predictions of a caller's estimators, which `bin_rows` keeps in the work folder."""
    with suppress(OSError, msgspec.DecodeError):
        kept = {name: text.encode() for name, text in Folder(folder / WORK).read(KEPT).items()}
        hashes = {file.name: file.sha256 for role, file in manifest.inputs.items() if role.startswith(PREDICTIONS)}
        return {name: text for name, text in kept.items() if hashes.get(f"inputs/{name}") == artifacts.digest(text)}
    return {}


def compare(folder: Path, manifest: Manifest, again: Folder) -> tuple[list[str], list[str]]:
    """The figures that differ, and the rows and tables that only another release writes, which are no difference."""
    from fitreport.report.renderers import csv_tables  # Late: it loads NumPy, which a check of hashes does not need.

    if manifest.left_out is None:
        tables = again.read(FILES) | again.read(BINNED_FILES)
    else:
        tables = csv_tables.files(again.read(EXPORT).findings)
    differences: list[str] = []
    additions = differences if is_of_this_release(manifest) else []
    for name in dict.fromkeys([*tables, *manifest.outputs]):
        path = folder / name
        # A table that is listed but missing has been reported as such.
        if not name.endswith(".csv") or "/" in name or (name in manifest.outputs and not path.is_file()):
            continue
        if name not in manifest.outputs:
            additions.append(f"differs: only the recomputation has {name}")
            continue
        old = dict(_keyed(path.read_text("utf-8", "replace")))
        new = dict(_keyed(tables.get(name, "")))
        for key in old | new:
            where = f"differs: {name}, {' '.join(filter(None, key[0]))}"
            if key not in old:
                additions.append(f"{where}: only the recomputation has this row")
            elif key not in new:
                differences.append(f"{where}: the recomputation has no such row")
            else:
                differences += (f"{where}: {cell}" for cell in _differing_cells(old[key], new[key]))
    return differences, [] if additions is differences else additions


def _differing_cells(stored: dict[str, str], recomputed: dict[str, str]) -> Iterator[str]:
    for column, value in stored.items():
        if column not in WORDING and not _agree(value or "", recomputed.get(column, "")):
            yield f"{column} is {value or 'empty'}, recomputed {recomputed.get(column) or 'empty'}"


def _keyed(text: str) -> Iterator[tuple[tuple[tuple[str, ...], int], dict[str, str]]]:
    seen: dict[tuple[str, ...], int] = {}
    for row in csv.DictReader(io.StringIO(text)):
        # A column that an earlier release did not write counts as empty.
        key = tuple(row.get(column) or "" for column in KEY_COLUMNS)
        seen[key] = seen.get(key, 0) + 1
        yield (key, seen[key]), row


def _agree(first: str, second: str) -> bool:
    try:
        return math.isclose(float(first), float(second), rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE)
    except (TypeError, ValueError):
        return first == second
