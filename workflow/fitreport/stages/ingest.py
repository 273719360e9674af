"""Read the data, and keep the rows that every model can use."""

from collections.abc import Iterator

from fitreport.data import folders
from fitreport.data.awaited import with_outcome_column
from fitreport.data.ingest import Ingested, ingest
from fitreport.data.memory import refuse_too_large
from fitreport.data.plan import plan_of
from fitreport.data.readers import open_table
from fitreport.data.reduction.records import Counting, NotCountable
from fitreport.data.request import Request
from fitreport.data.sheet import blaming
from fitreport.errors import InputError, prefixed
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job


def run(job: Job) -> None:
    counting = job.read(declared.COUNTING)
    try:
        ingested = _from_rows(job, counting) if isinstance(counting, str) else _from_counts(job, counting)
    except NotCountable as obstacle:
        ingested = _from_rows(job, str(obstacle))
    job.write(declared.COLUMNS, ingested.frame.to_parquet(compression=None, index=False))
    job.write(declared.UNUSED_COLUMNS, ingested.unused.to_parquet(compression=None, index=False))
    job.write(declared.FURTHER_COLUMNS, ingested.further.to_parquet(compression=None, index=False))
    job.write(declared.UNUSED_ROWS, ingested.unused_rows)
    job.write(declared.OUTCOME_TYPE, ingested.summary.outcome_type)
    job.write(declared.ROWS, ingested.rows)
    job.write(declared.DATA_SUMMARY, ingested.summary)
    job.write(declared.SOURCES, ingested.sources)


def _from_counts(job: Job, counting: Counting) -> Ingested:
    # Late: they load DuckDB.
    from fitreport.data.reduction.counting import Counts, count_file
    from fitreport.data.reduction.ingest import ingest_counts

    here = {number: count_file(piece) for number, piece in counting.pieces.items() if number not in job.shape.files}

    def files() -> Iterator[Counts]:
        for number in counting.pieces:
            yield here.get(number) or Counts.decode(job.read(declared.COUNTS, file=number))

    return ingest_counts(job.read(declared.REQUEST), counting, files)


def _from_rows(job: Job, obstacle: str) -> Ingested:
    """`obstacle` is what keeps a long table from being counted."""
    request, frame, planned = job.read(declared.REQUEST), job.read(declared.FRAME), job.read(declared.INPUTS)
    if obstacle:
        _check_room(request, obstacle)
    ingested = ingest(request, frame)
    for role, path in request.files.items():
        if not (frame and role == "data") and folders.sha256(path) != planned[role].sha256:
            raise InputError(f"{planned[role].name} changed while it was being read. Run again once it is complete.")
    return ingested


def _check_room(request: Request, obstacle: str) -> None:
    with blaming(request.data.path):
        table = open_table(request.data)
        plan = plan_of(request, with_outcome_column(table, request).names, table.advice)
        with prefixed(f"its rows cannot be reduced to counts: {obstacle}. As they are, "):
            refuse_too_large([table], plan)
