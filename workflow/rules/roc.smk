# Whether each model ranks events above non-events.


rule roc:
    """Trace the ROC and precision-recall curves, and measure the areas under them."""
    input:
        RESAMPLED,
    output:
        discrimination="<out>/work/roc/discrimination.parquet",
    log:
        "<out>/work/logs/roc.log",
    benchmark:
        "<out>/work/logs/roc.tsv"
    resources:
        **request(),
    shell:
        stage("roc")
