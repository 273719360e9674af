# From the scores to the thresholds in use.


rule thresholds:
    """Find each model's operating points: the threshold of each rule, and the grid that is swept."""
    input:
        SCORED,
        "<out>/work/ingest/unused-rows.parquet",
        every("<out>/work/fit/{model}/unused.parquet"),
        "<out>/work/plan/data.json",
    output:
        points="<out>/work/thresholds/points.parquet",
    log:
        "<out>/work/logs/thresholds.log",
    benchmark:
        "<out>/work/logs/thresholds.tsv"
    resources:
        **request(),
    shell:
        stage("thresholds")
