# The resamples behind the intervals. A replicate depends only on the seed and its own number, never on its shard.


rule bootstrap:
    """Draw one shard of the resamples, and refit and count every model on each."""
    input:
        SCORED,
        "<out>/work/ingest/sources.json",
        "<out>/work/ingest/columns.parquet",
        every("<out>/work/fit/{model}/design.parquet"),
        every("<out>/work/fit/{model}/summary.parquet"),
        "<out>/work/thresholds/points.parquet",
        "<out>/work/plan/resampling.json",
        "<out>/work/plan/shards.json",
        every("<out>/work/plan/model-{model}.json"),
    output:
        replicates=expand("<out>/work/bootstrap/{{shard}}/{model}.parquet", model=JOBS.parts("model")),
    log:
        "<out>/work/logs/bootstrap-{shard}.log",
    benchmark:
        "<out>/work/logs/bootstrap-{shard}.tsv"
    resources:
        **request(),
    shell:
        stage("bootstrap")


# What any question with bootstrap intervals starts from.
RESAMPLED = [
    *SCORED,
    "<out>/work/thresholds/points.parquet",
    *every("<out>/work/bootstrap/{shard}/{model}.parquet"),
    "<out>/work/plan/resampling.json",
]
