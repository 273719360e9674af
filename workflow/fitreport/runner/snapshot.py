"""The copy of a DataFrame or of a query's result that a run keeps."""

import io
import json

from fitreport.data.request import Request


def columns_in_use(request: Request, frame: bytes) -> bytes:
    """The Parquet file without the columns that bear on no figure.

    Ingestion also looks at columns that the config does not name, so it is run on the whole file first. That raises
    any refusal which they give rise to, and tells whether one of them marks the clusters.
    """
    # Late: a run on a data file never loads these.
    import pyarrow as pa
    import pyarrow.parquet as pq

    from fitreport.data.awaited import with_outcome_column
    from fitreport.data.ingest import ingest
    from fitreport.data.plan import plan_of
    from fitreport.data.readers import open_table
    from fitreport.data.sheet import blaming
    from fitreport.formula.names import find_column

    with blaming(request.data.path):
        table = open_table(request.data, frame)
        needed = set(plan_of(request, with_outcome_column(table, request).names).needed)
    if needed.issuperset(table.names):
        return frame
    needed.add(ingest(request, frame).summary.cluster_column)
    file = pq.ParquetFile(io.BytesIO(frame))
    fields = [
        field for field, name in zip(file.schema_arrow.names, table.names, strict=True) if name and name in needed
    ]
    # A column that only `labels` names must still be found, so its name stays, with no value.
    named = {find_column(name, table.names) for name in request.labels or ()} - needed
    blank = [field for field, name in zip(file.schema_arrow.names, table.names, strict=True) if name in named]
    kept = file.read(fields)
    for field in blank:
        kept = kept.append_column(field, pa.nulls(len(kept), pa.float64()))
    described = file.schema_arrow.pandas_metadata
    described["columns"] = [column for column in described["columns"] if column["field_name"] in fields]
    trimmed = io.BytesIO()
    pq.write_table(kept.replace_schema_metadata({"pandas": json.dumps(described)}), trimmed)
    return trimmed.getvalue()
