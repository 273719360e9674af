"""One run at a time in a results folder."""

import fcntl
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

LOCK = "plan/lock"


def lock(out: Path, say: Callable[[str], None]) -> BinaryIO:
    """Wait for the folder, and hold it until the returned file is closed in every process that has it.

    The operating system keeps the lock, so a killed run leaves none behind, as Snakemake's own would.
    """
    (out / LOCK).parent.mkdir(parents=True, exist_ok=True)
    file = (out / LOCK).open("ab")
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        say(f"Waiting for another run in {out} to end")
        fcntl.flock(file, fcntl.LOCK_EX)
    return file
