"""What a process does to run one job in the work folder."""

import ctypes
import gc
import os
import platform
import sys
from pathlib import Path

from fitreport import artifacts
from fitreport.errors import InputError
from fitreport.stages.declarations import SHAPE
from fitreport.stages.graph import STAGES
from fitreport.stages.job import Job
from fitreport.stages.store import PLAN_DIGEST, REFUSAL, Folder

M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4


def prepare_process() -> None:
    """Call it before numpy is imported, and never in a process of the user's."""
    # Cores are shared out by job. A threaded BLAS would also sum in an order that depends on their number.
    os.environ |= dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")
    # Imports make millions of objects that never die, and the collector would visit them again and again.
    gc.set_threshold(200_000, 20, 20)
    # Left to itself, glibc hands each large array's memory back, and fresh pages cost more than the arithmetic on them.
    if platform.libc_ver()[0] == "glibc":
        library = ctypes.CDLL(None)
        library.mallopt(M_MMAP_MAX, 0)
        library.mallopt(M_TRIM_THRESHOLD, -1)


def run_stage(name: str, part: str = "0") -> int:
    """`part` is as Snakemake gives a wildcard: model=1. The exit status is 2 where the stage refuses its input."""
    folder = Folder(Path.cwd(), Path(PLAN_DIGEST).read_bytes())
    folder.announce(f"stage {name}")
    try:
        Job(STAGES[name], folder, folder.read(SHAPE), int(part.rpartition("=")[2])).run()
    except InputError as error:
        artifacts.write(Path(REFUSAL), str(error))
        print(error, file=sys.stderr)
        return 2
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return 0
