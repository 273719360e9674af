"""Move the finished set of files to the names that users know.

No rule declares those names, because Snakemake deletes a rule's outputs before it runs and after it fails.
"""

import os
import shutil
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from fitreport import artifacts
from fitreport.config.schema.data import QUERY_NAME
from fitreport.data.request import FRAME_NAME
from fitreport.drafts import copy_permissions, uninterrupted
from fitreport.errors import InputError
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.store import WORK, Folder, make_private
from fitreport.stored import history
from fitreport.stored.baseline import read_manifest
from fitreport.stored.summary import RunSummary

MANIFEST = "manifest.json"
DOCUMENTS = {"report.html": declared.HTML, "report.pdf": declared.PDF, "report.docx": declared.DOCX}
TOP_LEVEL_NAMES = (
    *(MANIFEST, "summary.json", "distributions.json"),
    *("measures.csv", "sweep.csv", "coefficients.csv", "comparisons.csv", "checks.csv", "fit_tests.csv"),
    *("terms.csv", "effects.csv", "verdicts.csv", "warnings.csv"),
)
"""The names that every run publishes."""
SNAPSHOTS = (f"{WORK}/{FRAME_NAME}", f"{WORK}/{QUERY_NAME}")
"""The DataFrame or query's result that the results are of. The manifest lists it only as an input."""
# Every name that may be in place, kept apart from the manifest so that a publication cut short can be cleared up.
LEDGER = f"{WORK}/publish/names.json"


def run(job: Job) -> None:
    assert isinstance(job.store, Folder)
    files = results(job)
    if frame := job.read(declared.FRAME):
        files[f"{WORK}/{job.read(declared.MANIFEST).inputs['data'].name}"] = frame
    swap(job.store.work.parent, files)
    if (entry := job.read(declared.HISTORY_RECORD)) is not None:
        folder = Path(entry.path).parent
        filing = replace(entry.filing, results=os.path.relpath(job.store.work.parent.resolve(), folder.resolve()))
        history.keep(folder, artifacts.from_json(files["summary.json"], RunSummary), filing)
    job.write(declared.RECEIPT, hashes_of(files))


def results(job: Job) -> dict[str, bytes]:
    """The manifest and all that it lists, by their names in the results folder."""
    reports = {name: job.read(DOCUMENTS[name]) for name in job.read(declared.CONFIG).report.documents}
    files = tables_and_figures(job) | job.read(declared.EXTRAS) | {name: each for name, each in reports.items() if each}
    return files | {MANIFEST: artifacts.to_json(replace(job.read(declared.MANIFEST), outputs=hashes_of(files)))}


def tables_and_figures(job: Job) -> dict[str, bytes]:
    texts = job.read(declared.FILES) | job.read(declared.BINNED_FILES)
    texts |= {f"figures/{key}.svg": svg for key, svg in all_figures(job).items()}
    return {name: text.encode() for name, text in texts.items()}


def all_figures(job: Job) -> dict[str, str]:
    halves = [job.read(declared.FIGURES, half=half) for half in job.shape.parts("half")]
    return dict(sorted(pair for half in halves for pair in half.items()))


def hashes_of(files: dict[str, bytes]) -> dict[str, str]:
    return {name: artifacts.digest(content) for name, content in files.items()}


def is_in_place(root: Path) -> bool:
    """Whether the last publication is whole and unaltered."""
    work = Folder(root / WORK)
    try:
        receipt = work.read(declared.RECEIPT)
        entry = work.read(declared.HISTORY_RECORD)
        return (
            (entry is None or history.is_kept(Path(entry.path)))
            and receipt.keys() >= {*work.read(declared.CONFIG).report.documents}
            and all(artifacts.sha256(root / name) == sha for name, sha in receipt.items())
        )
    except (OSError, ValueError, msgspec.DecodeError):
        return False


def published_names(root: Path) -> list[str]:
    """The files that earlier runs put in place, by the manifest or the ledger, as either may have been deleted."""
    names = []
    with suppress(InputError):
        names += [MANIFEST, *SNAPSHOTS, *read_manifest(root).outputs]
    with suppress(OSError, ValueError, msgspec.DecodeError):
        names += artifacts.load(root / LEDGER, list[str])
    return [name for name in dict.fromkeys(names) if is_inside(name)]


def is_inside(name: str) -> bool:
    return not Path(name).is_absolute() and ".." not in Path(name).parts


def refuse_to_replace(root: Path, names: Iterable[str]) -> None:
    """Raises InputError unless each name is free, or holds a file that an earlier run wrote."""
    paths = [Path(name) for name in names]
    taken = [path for path in paths if os.path.lexists(root / path)]
    # Where the file system ignores case, a model renamed from M to m meets its own earlier file.
    ours = {name.casefold() for name in published_names(root)}
    blocked = [path for path in taken if path.as_posix().casefold() not in ours or (root / path).is_dir()]
    folders = {folder for path in paths for folder in path.parents[:-1]}
    blocked += [folder for folder in folders if os.path.lexists(root / folder) and not (root / folder).is_dir()]
    if blocked:
        raise not_ours(blocked[0])


def not_ours(name: Path) -> InputError:
    return InputError(
        f"The output folder holds {name}, which no earlier run wrote and which the results would replace or mix with. "
        "Move it, or choose another --out."
    )


def swap(root: Path, files: dict[str, bytes]) -> None:
    """Replaces the published files. The new ones are written aside first, so a full disk harms nothing.

    The old files all go before any new one comes. They go aside too, and come back if a step fails.
    """
    refuse_to_replace(root, files)
    staging, earlier = root / WORK / "publish/staging", published_names(root)
    shutil.rmtree(staging, ignore_errors=True)
    for name, content in files.items():
        artifacts.write(staging / "new" / name, content)
        copy_permissions(root / name, staging / "new" / name)
        if name in SNAPSHOTS:
            make_private(staging / "new" / name)
    moves = [(root / name, staging / "old" / name) for name in earlier if _must_go(root, name, files)]
    moves += [(staging / "new" / name, root / name) for name in files]
    artifacts.save(root / LEDGER, list(dict.fromkeys([MANIFEST, *earlier, *files])))
    with uninterrupted():
        with ExitStack() as undo:
            undo.callback(artifacts.save, root / LEDGER, earlier)
            for source, target in moves:
                target.parent.mkdir(parents=True, exist_ok=True)
                source.replace(target)
                undo.callback(target.replace, source)
            undo.pop_all()
        artifacts.save(root / LEDGER, list(files))
    shutil.rmtree(staging)


def _must_go(root: Path, name: str, files: dict[str, bytes]) -> bool:
    """A file that this run does not write, and that has been edited since it was published, is now the user's."""
    if not (root / name).is_file():
        return False
    with suppress(InputError, KeyError):
        return name in files or artifacts.sha256(root / name) == read_manifest(root).outputs[name]
    return True
