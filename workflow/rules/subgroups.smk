# Whether each model does as well in every group.


rule subgroups:
    """Measure each model within each subgroup and period, and compare the groups."""
    input:
        RESAMPLED,
        "<out>/work/ingest/unused-rows.parquet",
        every("<out>/work/fit/{model}/unused.parquet"),
        "<out>/work/plan/data.json",
    output:
        subgroups="<out>/work/subgroups/subgroups.parquet",
    log:
        "<out>/work/logs/subgroups.log",
    benchmark:
        "<out>/work/logs/subgroups.tsv"
    resources:
        **request(),
    shell:
        stage("subgroups")
