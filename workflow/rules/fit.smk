# From the rows to each model's scores. Models go by position, so no name of the user's reaches a rule.


rule fit:
    """Fit one model, or take its scores as they are given, and score every row."""
    input:
        "<out>/work/ingest/columns.parquet",
        "<out>/work/ingest/unused.parquet",
        "<out>/work/ingest/unused-rows.parquet",
        "<out>/work/ingest/rows.parquet",
        "<out>/work/ingest/sources.json",
        "<out>/work/ingest/summary.json",
        "<out>/work/plan/model-{model}.json",
        "<out>/work/plan/frozen-{model}.json",
        "<out>/work/plan/file-{model}.json",
        "<out>/work/plan/predictions-{model}.json",
    output:
        summary="<out>/work/fit/{model}/summary.parquet",
        scores="<out>/work/fit/{model}/scores.parquet",
        design="<out>/work/fit/{model}/design.parquet",
        equation="<out>/work/fit/{model}/equation.json",
        unused_scores="<out>/work/fit/{model}/unused.parquet",
    log:
        "<out>/work/logs/fit-{model}.log",
    benchmark:
        "<out>/work/logs/fit-{model}.tsv"
    resources:
        **request(memory=20),
    shell:
        stage("fit")


rule cross_validation:
    """Score each row by a fit of one model that left the row out."""
    input:
        "<out>/work/ingest/rows.parquet",
        "<out>/work/ingest/sources.json",
        "<out>/work/ingest/columns.parquet",
        "<out>/work/ingest/outcome_type.json",
        "<out>/work/fit/{model}/scores.parquet",
        "<out>/work/fit/{model}/design.parquet",
        "<out>/work/fit/{model}/summary.parquet",
        "<out>/work/plan/decision.json",
        "<out>/work/plan/folds.json",
        "<out>/work/plan/predictions-{model}.json",
        "<out>/work/plan/model-{model}.json",
    output:
        out_of_fold="<out>/work/cross_validation/{model}.parquet",
    log:
        "<out>/work/logs/cross_validation-{model}.log",
    benchmark:
        "<out>/work/logs/cross_validation-{model}.tsv"
    resources:
        **request(memory=20),
    shell:
        stage("cross_validation")


# What any question about the scores starts from.
SCORED = [
    "<out>/work/ingest/outcome_type.json",
    "<out>/work/ingest/rows.parquet",
    *every("<out>/work/fit/{model}/scores.parquet"),
    *every("<out>/work/cross_validation/{model}.parquet"),
    "<out>/work/plan/decision.json",
]
