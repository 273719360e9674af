# Takes what every stage found. Gives the tables, figures, reports and manifest, and puts them in place together.


# These take seconds whatever the rows, less than a wait in a queue. They also need what only the submitting machine
# may have: Pango, its fonts, and the right to write to the history.
localrules:
    tables,
    figures,
    html,
    pdf,
    publish,


rule tables:
    input:
        "plan/code-report.json",
        "ingest/summary.msgpack",
        "plan/batch.json",
        "plan/kept.json",
        "plan/data.json",
        "plan/policy.json",
        expand("fit/{model}/{name}.msgpack", model=MODELS, name=["summary", "equation"]),
        rules.shift.output,
        rules.classify.output,
        expand(rules.envelope.output, half=HALVES),
        rules.roc.output,
        rules.calibration.output,
        rules.validation.output,
        if_needed("comparison", "comparison/comparisons.msgpack"),
        if_needed("subgroups", "subgroups/subgroups.msgpack"),
        if_needed("grades", "grades/grades.msgpack"),
        if_needed("costs", "costs/costs.msgpack"),
    output:
        "tables/findings.msgpack",
        "tables/files.msgpack",
    log:
        "logs/tables.log",
    benchmark:
        "logs/tables.tsv"
    threads: 1
    resources:
        mem_mb=memory(12),
    shell:
        stage("tables")


rule figures:
    input:
        "plan/code-report.json",
        "plan/figures.json",
        "tables/findings.msgpack",
    output:
        "plots/{half}.msgpack",
    log:
        "logs/figures-{half}.log",
    benchmark:
        "logs/figures-{half}.tsv"
    threads: 1
    resources:
        mem_mb=memory(12),
    shell:
        stage("figures {wildcards.half}")


rule html:
    input:
        "plan/code-report.json",
        "plan/code-templates.json",
        "plan/config.json",
        "plan/provenance.json",
        "plan/graph.json",
        "plan/report-files.json",
        rules.tables.output,
        expand(rules.figures.output, half=HALVES),
    output:
        "report/report.html",
        "report/manifest.json",
        "report/config.yaml",
        "report/headline.json",
        "report/extras.msgpack",
    log:
        "logs/html.log",
    benchmark:
        "logs/html.tsv"
    threads: 1
    resources:
        mem_mb=memory(12),
    shell:
        stage("html")


rule pdf:
    input:
        rules.html.output,
    output:
        "report/report.pdf",
        "report/pdf-warnings.json",
    log:
        "logs/pdf.log",
    benchmark:
        "logs/pdf.tsv"
    threads: 1
    resources:
        mem_mb=memory(12),
    shell:
        stage("pdf")


rule publish:
    input:
        rules.tables.output,
        expand(rules.figures.output, half=HALVES),
        rules.html.output,
        rules.pdf.output,
        "plan/history.json",
    output:
        "publish/receipt.json",
    log:
        "logs/publish.log",
    benchmark:
        "logs/publish.tsv"
    threads: 1
    resources:
        mem_mb=memory(12),
    shell:
        stage("publish")
