# Takes the scores and predictors of all rows, used or not. Gives their distributions, and shifts from the baseline.


rule shift:
    input:
        rules.ingest.output,
        expand("fit/{model}/{name}.msgpack", model=MODELS, name=["scores", "unused"]),
        "plan/data.json",
        "plan/origins.json",
        "plan/resampling.json",
        "plan/baseline-distributions.json",
    output:
        "shift/distributions.json",
        "shift/shifts.msgpack",
    log:
        "logs/shift.log",
    benchmark:
        "logs/shift.tsv"
    threads: 1
    resources:
        mem_mb=memory(12),
        runtime=minutes(),
    shell:
        stage("shift")
