"""Clears away the stages' files that the first release kept among the results, and nothing else."""

import re
import shutil
from base64 import urlsafe_b64decode
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from fitreport import artifacts
from fitreport.runner.analysis import Analysis
from fitreport.runner.lock import lock
from fitreport.stages.store import WORK

MARK = "plan/jobs.json"
FILES = {
    "plan": r"lock|(digest|date)\.txt|(alternatives|baseline-distributions|batch|config|data|figures|grades|graph"
    r"|code-(analysis|report|templates|workflow)|history|inputs|jobs|kept|locations|origins|policy|provenance"
    r"|report-files|resampling|shards|(model|frozen)-\d+)\.json",
    "logs": r"(snakemake|progress|refusal|ingest|sweep|classify|roc|calibration|grades|validation|comparison|subgroups"
    r"|shift|costs|tables|html|pdf|publish|(fit|bootstrap|envelope|figures)-\d+)\.(log|tsv)",
    "ingest": r"(columns|unused)\.parquet|(unused|rows|summary)\.msgpack|sources\.json",
    "shift": r"distributions\.json|shifts\.msgpack",
    "report": r"report\.(html|pdf)|(manifest|headline|pdf-warnings)\.json|config\.yaml|done\.txt|extras\.msgpack",
    "publish": r"(receipt|names)\.json|staging/.+",
    "fit": r"\d+/(summary|scores|design|equation|unused)\.msgpack",
    "bootstrap": r"\d+/\d+\.msgpack",
    "tables": r"(findings|files)\.msgpack",
    "sweep": r"cuts\.msgpack",
    "classify": r"classification\.msgpack",
    "roc": r"discrimination\.msgpack",
    "comparison": r"comparisons\.msgpack",
    **dict.fromkeys(("envelope", "plots"), r"[01]\.msgpack"),
    **{name: rf"{name}\.msgpack" for name in ("calibration", "grades", "validation", "subgroups", "costs")},
}
"""By folder, the names of what it wrote there."""
# The day of the batch's first run, what is in place, and where the data lay. No run could work these out again.
STILL_OF_USE = ("plan/batch.json", "publish/names.json", "plan/locations.json")


def folders(out: Path) -> list[str]:
    """Those that the first release used here, if it did."""
    with suppress(OSError, ValueError):
        if artifacts.load(out / MARK, dict).keys() == {"models", "shards", "optional"}:
            return [*FILES, ".snakemake"]
    return []


def tidy(analysis: Analysis, out: Path, say: Callable[[str], None]) -> None:
    if not folders(out):
        return
    with lock(out, say, "plan/lock"):
        for name in STILL_OF_USE:
            if (out / name).is_file() and not (out / WORK / name).exists():
                artifacts.write(out / WORK / name, (out / name).read_bytes())
        if _has_only_our_snakemake(out):
            shutil.rmtree(out / ".snakemake", ignore_errors=True)
        found = [path for name in FILES for path in (out / name, *(out / name).rglob("*"))]
        in_use = {path.resolve() for path in (analysis.folder / "config.yaml", *analysis.input_files.values())}
        ours = [path for path in found if path.is_file() and _is_ours(path.relative_to(out).as_posix())]
        # The mark goes last, so that the next run finishes what an interrupted one began.
        for path in sorted(ours, key=lambda path: path == out / MARK):
            if path.resolve() not in in_use:
                path.unlink()
        for folder in sorted({out / parent for path in ours for parent in path.relative_to(out).parents[:-1]})[::-1]:
            with suppress(OSError):
                folder.rmdir()


def _is_ours(name: str) -> bool:
    folder, _, rest = name.removeprefix("plan/sha256/").partition("/")
    return folder in FILES and bool(re.fullmatch(FILES[folder], rest))


def _has_only_our_snakemake(out: Path) -> bool:
    """Not where the user runs a workflow of their own in this folder. Snakemake names each note after its output."""
    if (out / "Snakefile").exists() or (out / "workflow").exists():
        return False
    try:
        return all(_is_ours(urlsafe_b64decode(note.name).decode()) for note in out.glob(".snakemake/metadata/*"))
    except ValueError:
        return False
