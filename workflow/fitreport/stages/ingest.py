"""Read the data file, and keep the rows that every model can use."""

from fitreport import artifacts
from fitreport.data.ingest import ingest
from fitreport.data.request import Request
from fitreport.errors import InputError
from fitreport.stages.folder import Folder, Outputs
from fitreport.stored.manifest import InputFile


def run(folder: Folder, part: int) -> Outputs:
    request = Request.from_json(folder.read("plan/data.json"))
    ingested = ingest(request)
    planned = folder.load("plan/inputs.json", dict[str, InputFile])
    for role, path in request.files.items():
        if artifacts.sha256(path) != planned[role].sha256:
            raise InputError(f"{planned[role].name} changed while it was being read. Run again once it is complete.")
    return {
        "ingest/columns.parquet": ingested.frame.to_parquet(compression=None, index=False),
        "ingest/unused.parquet": ingested.unused.to_parquet(compression=None, index=False),
        "ingest/unused.msgpack": ingested.unused_weight,
        "ingest/rows.msgpack": ingested.rows,
        "ingest/summary.msgpack": ingested.summary,
        "ingest/sources.json": ingested.sources,
    }
