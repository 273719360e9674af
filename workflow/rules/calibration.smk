# Whether the probabilities come true.


rule calibration:
    """Hold the predicted probabilities against the observed rates."""
    input:
        SCORED,
        every("<out>/work/fit/{model}/summary.parquet"),
        "<out>/work/plan/resampling.json",
    output:
        calibration="<out>/work/calibration/calibration.parquet",
    log:
        "<out>/work/logs/calibration.log",
    benchmark:
        "<out>/work/logs/calibration.tsv"
    resources:
        **request(),
    shell:
        stage("calibration")


rule grades:
    """Test whether each rating grade's probability is high enough."""
    input:
        "<out>/work/ingest/rows.parquet",
        "<out>/work/ingest/outcome_type.json",
        every("<out>/work/fit/{model}/scores.parquet"),
        every("<out>/work/cross_validation/{model}.parquet"),
        "<out>/work/plan/resampling.json",
        "<out>/work/plan/grades.json",
    output:
        grades="<out>/work/grades/grades.parquet",
    log:
        "<out>/work/logs/grades.log",
    benchmark:
        "<out>/work/logs/grades.tsv"
    resources:
        **request(),
    shell:
        stage("grades")
