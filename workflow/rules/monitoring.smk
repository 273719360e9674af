# What a batch shows as time passes: its shift, its follow-up, and the outcomes to expect.


rule shift:
    """Summarise the distributions, and measure their shift from the baseline."""
    input:
        "<out>/work/ingest/rows.parquet",
        "<out>/work/ingest/sources.json",
        "<out>/work/ingest/columns.parquet",
        "<out>/work/ingest/unused.parquet",
        "<out>/work/ingest/unused-rows.parquet",
        every("<out>/work/fit/{model}/scores.parquet"),
        every("<out>/work/fit/{model}/unused.parquet"),
        "<out>/work/plan/data.json",
        "<out>/work/plan/origins.json",
        "<out>/work/plan/resampling.json",
        "<out>/work/plan/baseline-distributions.json",
    output:
        distributions="<out>/work/shift/distributions.json",
        shifts="<out>/work/shift/shifts.parquet",
    log:
        "<out>/work/logs/shift.log",
    benchmark:
        "<out>/work/logs/shift.tsv"
    resources:
        **request(),
    shell:
        stage("shift")


rule follow_up:
    """Describe who was censored and when, and how each model fares over time."""
    input:
        "<out>/work/ingest/rows.parquet",
        "<out>/work/ingest/outcome_type.json",
        every("<out>/work/fit/{model}/scores.parquet"),
        every("<out>/work/cross_validation/{model}.parquet"),
        "<out>/work/plan/resampling.json",
        every("<out>/work/fit/{model}/equation.json"),
        "<out>/work/ingest/sources.json",
        "<out>/work/ingest/columns.parquet",
    output:
        follow_up="<out>/work/follow_up/follow_up.json",
    log:
        "<out>/work/logs/follow_up.log",
    benchmark:
        "<out>/work/logs/follow_up.tsv"
    resources:
        **request(),
    shell:
        stage("follow_up")


rule expected:
    """Work out the figures to expect, and hold the outcomes that are in against the baseline's curve."""
    input:
        "<out>/work/ingest/rows.parquet",
        "<out>/work/ingest/unused-rows.parquet",
        every("<out>/work/fit/{model}/scores.parquet"),
        every("<out>/work/fit/{model}/unused.parquet"),
        every("<out>/work/fit/{model}/summary.parquet"),
        "<out>/work/thresholds/points.parquet",
        "<out>/work/plan/decision.json",
        "<out>/work/plan/resampling.json",
        "<out>/work/ingest/summary.json",
        "<out>/work/plan/baseline-curves.json",
        "<out>/work/plan/batch.json",
        "<out>/work/plan/kept.json",
    output:
        expected="<out>/work/expected/expected.parquet",
        against_curves="<out>/work/expected/against-curves.json",
    log:
        "<out>/work/logs/expected.log",
    benchmark:
        "<out>/work/logs/expected.tsv"
    resources:
        **request(),
    shell:
        stage("expected")


rule curves:
    """Fit each model's calibration curve, for the runs that take this one as their baseline."""
    input:
        "<out>/work/ingest/rows.parquet",
        "<out>/work/ingest/outcome_type.json",
        "<out>/work/ingest/sources.json",
        "<out>/work/ingest/columns.parquet",
        every("<out>/work/fit/{model}/scores.parquet"),
        every("<out>/work/fit/{model}/summary.parquet"),
        every("<out>/work/fit/{model}/design.parquet"),
        every("<out>/work/cross_validation/{model}.parquet"),
        "<out>/work/thresholds/points.parquet",
        every("<out>/work/plan/model-{model}.json"),
        "<out>/work/plan/resampling.json",
    output:
        curves="<out>/work/curves/curves.json",
    log:
        "<out>/work/logs/curves.log",
    benchmark:
        "<out>/work/logs/curves.tsv"
    resources:
        **request(),
    shell:
        stage("curves")
