"""How a rule runs a job: its command, and what it asks a cluster for."""

import os
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fitreport.data import folders
from fitreport.errors import InputError
from fitreport.resources import PACKAGE, ROOT
from fitreport.stages.declarations import FRAME, LOCATIONS
from fitreport.stages.store import Folder

# Snakemake runs inside each job, beside the stage and its libraries.
BASE_MB = 1000
BASE_MINUTES = 30
MINUTES_PER_MB = 0.2
# A wide file is mostly columns that are never read, so a first attempt asks for no more than most nodes have.
MOST_MB = 16_000
MOST_MINUTES = 240
PLAIN_TEXT = (".csv", ".tsv", ".txt")


def command_line(stage: str, work: Path | None) -> str:
    """For a rule's `shell:`. Give the work folder unless Snakemake runs in it."""
    if work is None and "FITREPORT_WARM" in os.environ:
        program = shlex.join([sys.executable, "-I", "-S", str(PACKAGE / "runner/warm_job.py")])
    else:
        program = shlex.join([sys.executable, "-P", "-m", "fitreport.stages"])
        if PACKAGE.is_relative_to(ROOT):
            # Snakemake imports the package that lies beside a checkout's Snakefile, whichever one is installed.
            program = f"PYTHONPATH={shlex.quote(str(PACKAGE.parent))}${{PYTHONPATH:+:$PYTHONPATH}} {program}"
    if work is None:
        return f"{_literal(program)} {stage} {{wildcards}} > {{log:q}} 2>&1"
    program = f"cd {shlex.quote(str(work.absolute()))} && {program}"
    # A module has no `onerror`, so the job itself shows why it failed.
    return f"({_literal(program)} {stage} {{wildcards}}) > {{log:q}} 2>&1 || (tail -n 20 < {{log:q}} >&2; exit 1)"


def request(memory: int = 12, unlisted_mb: Callable[[], float] = lambda: 0) -> dict[str, Callable[..., int]]:
    """For a rule's `resources:`. `memory` is a multiple of the size of what the job reads. Each retry doubles both."""

    def growing(base: int, rate: float, most: int) -> Callable[..., int]:
        def amount(wildcards: Any, input: Any, attempt: int) -> int:
            return min(round(base + rate * (input.size_mb + unlisted_mb())), most) * 2 ** (attempt - 1)

        return amount

    return {"mem_mb": growing(BASE_MB, memory, MOST_MB), "runtime": growing(BASE_MINUTES, MINUTES_PER_MB, MOST_MINUTES)}


def data_mb(work: Path) -> float:
    """The size of the user's files, which `ingest` does not list. Any but plain text is taken to be halved on disk."""
    if not (work / LOCATIONS.path).stat().st_size:
        return 0  # The importer's own rule has yet to make them.
    files = [path for absolute, _ in Folder(work).read(LOCATIONS).values() if (path := Path(absolute)).exists()]
    # A DataFrame is an input, and so has been counted once already.
    sizes = [_size(path) * (1 if path.suffix.lower() in PLAIN_TEXT else 2) for path in files]
    return (sum(sizes) + (work / FRAME.path).stat().st_size) / 2**20


def _size(path: Path) -> int:
    try:
        return folders.size(path)
    except InputError:
        return 0  # The importer's rule has yet to fill the folder, or else `ingest` says what is wrong.


def _literal(text: str) -> str:
    """Snakemake would take a single brace for the start of a variable."""
    return text.replace("{", "{{").replace("}", "}}")
