"""Read the data, and keep the rows that every model can use."""

from fitreport.data import folders
from fitreport.data.ingest import ingest
from fitreport.errors import InputError
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job


def run(job: Job) -> None:
    request, frame, planned = job.read(declared.REQUEST), job.read(declared.FRAME), job.read(declared.INPUTS)
    ingested = ingest(request, frame)
    for role, path in request.files.items():
        if not (frame and role == "data") and folders.sha256(path) != planned[role].sha256:
            raise InputError(f"{planned[role].name} changed while it was being read. Run again once it is complete.")
    job.write(declared.COLUMNS, ingested.frame.to_parquet(compression=None, index=False))
    job.write(declared.UNUSED_COLUMNS, ingested.unused.to_parquet(compression=None, index=False))
    job.write(declared.FURTHER_COLUMNS, ingested.further.to_parquet(compression=None, index=False))
    job.write(declared.UNUSED_ROWS, ingested.unused_rows)
    job.write(declared.OUTCOME_TYPE, ingested.summary.outcome_type)
    job.write(declared.ROWS, ingested.rows)
    job.write(declared.DATA_SUMMARY, ingested.summary)
    job.write(declared.SOURCES, ingested.sources)
