"""One run at a time in a results folder."""

import fcntl
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from fitreport.stages.store import WORK

LOCK = f"{WORK}/fitreport.lock"
"""The first file that a run makes, and so the mark of a work folder that is ours."""


def lock(out: Path, say: Callable[[str], None], name: str = LOCK) -> BinaryIO:
    """Wait for the folder, and hold it until the returned file is closed in every process that has it.

    The operating system keeps the lock, so a killed run leaves none behind, as Snakemake's own would.
    """
    (out / name).parent.mkdir(parents=True, exist_ok=True)
    file = (out / name).open("ab")
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        say(f"Waiting for another run in {out} to end")
        fcntl.flock(file, fcntl.LOCK_EX)
    return file
