"""Paths as users give them, on the command line or to a Python function."""

import os
from os import PathLike
from pathlib import Path

from fitreport.errors import InputError


def as_path(given: str | PathLike[str], name: str = "a path") -> Path:
    """`~/a.csv` starts from the home folder, and `~loans.csv` is a name like any other."""
    text = os.fsdecode(given) if isinstance(given, str | bytes | PathLike) else ""
    # Path("") is the current folder, which a script with an unset variable never meant.
    if not text or "\0" in text:
        raise InputError(f"Give the name of a file or folder for {name}, not {given!r:.60}.")
    return expanded(text)


def expanded(path: str | Path) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's own raises on a name such as ~loans.csv
