# Takes the scores. Gives the smooth calibration curve, its measures and its tests.


rule calibration:
    input:
        SCORED_ROWS,
        "plan/resampling.json",
        "plan/policy.json",
    output:
        "calibration/calibration.msgpack",
    log:
        "logs/calibration.log",
    benchmark:
        "logs/calibration.tsv"
    threads: 1
    resources:
        mem_mb=memory(12),
        runtime=minutes(),
    shell:
        stage("calibration")
