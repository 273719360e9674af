"""Refuses a table that is too large to be held, from the count of rows in its footer and before any is read."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from fitreport.data.plan import Plan
from fitreport.data.readers import RawTable
from fitreport.errors import InputError
from fitreport.numbers import counted

# A little under what the largest job takes in the benchmark, so that nothing which fits is refused.
BYTES_A_ROW, BYTES_A_CELL, BYTES_A_FITTED_CELL = 130, 8, 45
CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


def refuse_too_large(tables: Sequence[RawTable], plan: Plan) -> None:
    """Only Parquet says how many rows it has. A predictor counts once, however many terms are made of it."""
    rows, fitted = sum(getattr(table, "rows", 0) for table in tables), len(plan.learnt_columns)
    a_row = BYTES_A_ROW + BYTES_A_FITTED_CELL * fitted + BYTES_A_CELL * (len(plan.needed) - fitted)
    if rows * a_row <= (memory := total_memory()):
        return
    work = f"a fit of {rows:,} rows by {counted(fitted, 'predictor')}"
    remedy = "Fit on a sample of the rows, or fit elsewhere and give the scores as `score`"
    if not fitted:
        work, remedy = f"holding {rows:,} rows by {counted(len(plan.needed), 'column')}", "Give a sample of the rows"
    raise InputError(
        f"{work} needs at least {rows * a_row / 1e9:,.1f} GB of memory, and this machine has {memory / 1e9:,.1f} GB, "
        f"which is enough for at most {memory // a_row:,} rows. {remedy}, or use a larger machine."
    )


def total_memory() -> int:
    """In bytes: the machine's, or its container's."""
    limits = [psutil.virtual_memory().total]
    # Under Slurm the limit is this job's, and the next may be given more.
    for path in () if "SLURM_JOB_ID" in os.environ else CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(path.read_bytes()))
    return int(min(limits))
