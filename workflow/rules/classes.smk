# An outcome with several classes. These rules take the place of those that ask yes/no questions.


rule class_folds:
    """Give each row the probabilities of a fit of one model that left the row out."""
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
        out_of_fold="<out>/work/class_folds/{model}.parquet",
    log:
        "<out>/work/logs/class_folds-{model}.log",
    benchmark:
        "<out>/work/logs/class_folds-{model}.tsv"
    resources:
        **request(memory=20),
    shell:
        stage("class_folds")


# What any question about the classes starts from.
CLASSES = [
    "<out>/work/ingest/outcome_type.json",
    "<out>/work/ingest/rows.parquet",
    *every("<out>/work/fit/{model}/scores.parquet"),
    *every("<out>/work/class_folds/{model}.parquet"),
    "<out>/work/plan/decision.json",
    "<out>/work/plan/resampling.json",
]


rule class_bootstrap:
    """Draw one shard of the resamples, and refit and count every model on each."""
    input:
        CLASSES,
        "<out>/work/ingest/sources.json",
        "<out>/work/ingest/columns.parquet",
        every("<out>/work/fit/{model}/design.parquet"),
        every("<out>/work/fit/{model}/summary.parquet"),
        "<out>/work/plan/shards.json",
        every("<out>/work/plan/model-{model}.json"),
    output:
        replicates=expand("<out>/work/class_bootstrap/{{shard}}/{model}.parquet", model=JOBS.parts("model")),
        out_of_bag=expand("<out>/work/class_bootstrap/{{shard}}/left-out-{model}.parquet", model=JOBS.parts("model")),
    log:
        "<out>/work/logs/class_bootstrap-{shard}.log",
    benchmark:
        "<out>/work/logs/class_bootstrap-{shard}.tsv"
    resources:
        **request(memory=20),
    shell:
        stage("class_bootstrap")


# The same, with bootstrap intervals.
CLASSES_RESAMPLED = [
    *CLASSES,
    *every("<out>/work/class_bootstrap/{shard}/{model}.parquet"),
    *every("<out>/work/class_bootstrap/{shard}/left-out-{model}.parquet"),
]


rule class_measures:
    """Measure each model: its ranking, its confusion matrix, its cuts and its costs, corrected for optimism."""
    input:
        CLASSES_RESAMPLED,
        every("<out>/work/fit/{model}/summary.parquet"),
    output:
        models="<out>/work/class_measures/models.parquet",
    log:
        "<out>/work/logs/class_measures.log",
    benchmark:
        "<out>/work/logs/class_measures.tsv"
    resources:
        **request(),
    shell:
        stage("class_measures")


rule class_comparison:
    """Compare each pair of models on the same rows and resamples."""
    input:
        CLASSES_RESAMPLED,
        every("<out>/work/fit/{model}/summary.parquet"),
    output:
        comparisons="<out>/work/class_comparison/comparisons.parquet",
    log:
        "<out>/work/logs/class_comparison.log",
    benchmark:
        "<out>/work/logs/class_comparison.tsv"
    resources:
        **request(),
    shell:
        stage("class_comparison")


rule class_calibration:
    """Hold each class's probabilities against how often it occurs."""
    input:
        CLASSES,
        every("<out>/work/class_bootstrap/{shard}/left-out-{model}.parquet"),
    output:
        calibration="<out>/work/class_calibration/calibration.parquet",
    log:
        "<out>/work/logs/class_calibration.log",
    benchmark:
        "<out>/work/logs/class_calibration.tsv"
    resources:
        **request(),
    shell:
        stage("class_calibration")


rule class_subgroups:
    """Measure each model within each subgroup and period, class by class."""
    input:
        CLASSES,
    output:
        subgroups="<out>/work/class_subgroups/subgroups.parquet",
    log:
        "<out>/work/logs/class_subgroups.log",
    benchmark:
        "<out>/work/logs/class_subgroups.tsv"
    resources:
        **request(),
    shell:
        stage("class_subgroups")


rule class_lack_of_fit:
    """Search the residuals of all the classes for what each model has missed."""
    input:
        CLASSES,
        "<out>/work/ingest/summary.json",
        "<out>/work/ingest/sources.json",
        "<out>/work/ingest/columns.parquet",
        "<out>/work/ingest/further.parquet",
        every("<out>/work/fit/{model}/design.parquet"),
        every("<out>/work/fit/{model}/equation.json"),
        "<out>/work/plan/data.json",
    output:
        lack_of_fit="<out>/work/class_lack_of_fit/searches.parquet",
    log:
        "<out>/work/logs/class_lack_of_fit.log",
    benchmark:
        "<out>/work/logs/class_lack_of_fit.tsv"
    resources:
        **request(memory=20),
    shell:
        stage("class_lack_of_fit")


rule class_terms:
    """Test each term of a formula, over all the classes at once."""
    input:
        "<out>/work/ingest/outcome_type.json",
        "<out>/work/ingest/rows.parquet",
        every("<out>/work/fit/{model}/design.parquet"),
        every("<out>/work/fit/{model}/equation.json"),
        every("<out>/work/fit/{model}/summary.parquet"),
    output:
        terms="<out>/work/class_terms/terms.parquet",
    log:
        "<out>/work/logs/class_terms.log",
    benchmark:
        "<out>/work/logs/class_terms.tsv"
    resources:
        **request(memory=20),
    shell:
        stage("class_terms")


rule class_expected:
    """Count the rows that go to each class, where no outcome is in yet."""
    input:
        "<out>/work/ingest/outcome_type.json",
        "<out>/work/ingest/unused-rows.parquet",
        every("<out>/work/fit/{model}/unused.parquet"),
        every("<out>/work/fit/{model}/summary.parquet"),
        "<out>/work/plan/decision.json",
        "<out>/work/plan/resampling.json",
    output:
        expected="<out>/work/class_expected/expected.parquet",
    log:
        "<out>/work/logs/class_expected.log",
    benchmark:
        "<out>/work/logs/class_expected.tsv"
    resources:
        **request(memory=20),
    shell:
        stage("class_expected")
