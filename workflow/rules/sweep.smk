# How well each model classifies: at every threshold, and at those in use.


rule sweep:
    """Compute every threshold measure along the grid, with its envelope. Two jobs share the curves."""
    input:
        RESAMPLED,
    output:
        sweeps="<out>/work/sweep/{half}.parquet",
    log:
        "<out>/work/logs/sweep-{half}.log",
    benchmark:
        "<out>/work/logs/sweep-{half}.tsv"
    # Halves are the longest of the jobs that are ready with them, and one begun last would run alone.
    priority: 1
    resources:
        **request(),
    shell:
        stage("sweep")


rule classify:
    """Measure the confusion matrix at each operating point, with intervals."""
    input:
        RESAMPLED,
        "<out>/work/ingest/unused-rows.parquet",
        every("<out>/work/fit/{model}/unused.parquet"),
        "<out>/work/plan/data.json",
    output:
        classification="<out>/work/classify/classification.parquet",
    log:
        "<out>/work/logs/classify.log",
    benchmark:
        "<out>/work/logs/classify.tsv"
    resources:
        **request(),
    shell:
        stage("classify")
