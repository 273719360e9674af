# Whether each model fits, and what it says of its predictors.


rule lack_of_fit:
    """Search the residuals for what each model has missed."""
    input:
        "<out>/work/ingest/rows.parquet",
        "<out>/work/ingest/summary.json",
        "<out>/work/ingest/sources.json",
        "<out>/work/ingest/columns.parquet",
        "<out>/work/ingest/further.parquet",
        "<out>/work/ingest/outcome_type.json",
        every("<out>/work/fit/{model}/summary.parquet"),
        every("<out>/work/fit/{model}/scores.parquet"),
        every("<out>/work/fit/{model}/design.parquet"),
        every("<out>/work/fit/{model}/equation.json"),
        every("<out>/work/cross_validation/{model}.parquet"),
        every("<out>/work/plan/model-{model}.json"),
        every("<out>/work/plan/frozen-{model}.json"),
        "<out>/work/plan/data.json",
    output:
        lack_of_fit="<out>/work/lack_of_fit/searches.parquet",
    log:
        "<out>/work/logs/lack_of_fit.log",
    benchmark:
        "<out>/work/logs/lack_of_fit.tsv"
    resources:
        **request(memory=20),
    shell:
        stage("lack_of_fit")


rule effects:
    """Test each term, and trace each predictor's effect."""
    input:
        "<out>/work/ingest/rows.parquet",
        "<out>/work/ingest/columns.parquet",
        "<out>/work/ingest/outcome_type.json",
        every("<out>/work/fit/{model}/design.parquet"),
        every("<out>/work/fit/{model}/equation.json"),
        every("<out>/work/fit/{model}/summary.parquet"),
        "<out>/work/plan/resampling.json",
        "<out>/work/ingest/sources.json",
        every("<out>/work/plan/model-{model}.json"),
    output:
        effects="<out>/work/effects/effects.parquet",
    log:
        "<out>/work/logs/effects.log",
    benchmark:
        "<out>/work/logs/effects.tsv"
    resources:
        **request(),
    shell:
        stage("effects")
