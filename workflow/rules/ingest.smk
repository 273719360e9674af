# From the user's files to the rows in use.


rule reduce:
    """Count the rows of one file of a long scored table. The plan holds the file's hash and the config's slice."""
    input:
        "<out>/work/plan/code-analysis.json",
        "<out>/work/plan/files/{file}.json",
    output:
        counts="<out>/work/reduce/{file}.arrows",
    log:
        "<out>/work/logs/reduce-{file}.log",
    benchmark:
        "<out>/work/logs/reduce-{file}.tsv"
    resources:
        **request(unlisted_mb=lambda: 80),  # It holds about that much of a file at a time.
    shell:
        stage("reduce")


rule ingest:
    """Read the data, and keep the rows that every model can use."""
    input:
        "<out>/work/plan/ready.txt" if IS_IMPORTED else [],
        "<out>/work/plan/code-analysis.json",
        "<out>/work/plan/data.json",
        "<out>/work/plan/inputs.json",
        "<out>/work/plan/frame.parquet",
        "<out>/work/plan/counting.json",
        every("<out>/work/reduce/{file}.arrows"),
    output:
        columns="<out>/work/ingest/columns.parquet",
        further_columns="<out>/work/ingest/further.parquet",
        unused_columns="<out>/work/ingest/unused.parquet",
        unused_rows="<out>/work/ingest/unused-rows.parquet",
        rows="<out>/work/ingest/rows.parquet",
        summary="<out>/work/ingest/summary.json",
        sources="<out>/work/ingest/sources.json",
        outcome_type="<out>/work/ingest/outcome_type.json",
    log:
        "<out>/work/logs/ingest.log",
    benchmark:
        "<out>/work/logs/ingest.tsv"
    resources:
        **request(memory=8, unlisted_mb=lambda: data_mb(WORK)),
    shell:
        stage("ingest")
