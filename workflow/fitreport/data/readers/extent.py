"""Counts a workbook's cells in a process of its own, with little memory. It imports nothing of fitreport's.

calamine allocates a sheet's whole rectangle before it can tell the size, and aborts the process if that fails.
"""

import resource
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from python_calamine import CalamineWorkbook, SheetTypeEnum


def count_cells(path: str, most_bytes: int) -> int | None:
    """From A1 to the last row and column of each sheet. None if memory ran out; RuntimeError for a damaged file."""
    command = [sys.executable, "-P", __file__, path, str(most_bytes)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if done.returncode > 0:
        raise RuntimeError(done.stderr.strip().rpartition("\n")[2].split(": ", 1)[-1])
    return None if done.returncode else int(done.stdout)


def _count(path: str, most_bytes: int) -> int:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Refused on macOS, and where the limit is lower already.
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
    with Path(path).open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    ends = [book.get_sheet_by_name(name).end for name in names]
    return sum((row + 1) * (column + 1) for row, column in filter(None, ends))


if __name__ == "__main__":
    print(_count(sys.argv[1], int(sys.argv[2])))
