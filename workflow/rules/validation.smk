# Whether a fit will hold on new rows, and which model is better.


rule validation:
    """Correct each fit's measures for optimism."""
    input:
        RESAMPLED,
        every("<out>/work/fit/{model}/design.parquet"),
    output:
        validation="<out>/work/validation/validation.parquet",
    log:
        "<out>/work/logs/validation.log",
    benchmark:
        "<out>/work/logs/validation.tsv"
    resources:
        **request(),
    shell:
        stage("validation")


rule comparison:
    """Compare each model with each earlier one, on the same rows and resamples."""
    input:
        RESAMPLED,
        "<out>/work/ingest/sources.json",
        "<out>/work/ingest/columns.parquet",
        every("<out>/work/fit/{model}/design.parquet"),
    output:
        comparisons="<out>/work/comparison/comparisons.parquet",
    log:
        "<out>/work/logs/comparison.log",
    benchmark:
        "<out>/work/logs/comparison.tsv"
    resources:
        **request(),
    shell:
        stage("comparison")
