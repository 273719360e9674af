# Whether each model is worth using.


rule costs:
    """Price each model's errors at every threshold, beside the alternatives."""
    input:
        SCORED,
        "<out>/work/thresholds/points.parquet",
        "<out>/work/plan/alternatives.json",
    output:
        costs="<out>/work/costs/costs.parquet",
    log:
        "<out>/work/logs/costs.log",
    benchmark:
        "<out>/work/logs/costs.tsv"
    resources:
        **request(),
    shell:
        stage("costs")
