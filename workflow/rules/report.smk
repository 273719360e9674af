# From the findings to the published files. These rules take seconds, less than a wait in a queue, and need what only
# the submitting machine may have: Pango, its fonts, and the right to write to the history. So they are local.


rule tables:
    """Gather the findings, decide the verdicts, and write the CSV and JSON files."""
    input:
        "<out>/work/ingest/summary.json",
        every("<out>/work/fit/{model}/summary.parquet"),
        every("<out>/work/fit/{model}/equation.json"),
        every("<out>/work/fit/{model}/scores.parquet"),
        every("<out>/work/fit/{model}/unused.parquet"),
        every("<out>/work/cross_validation/{model}.parquet"),
        every("<out>/work/sweep/{half}.parquet"),
        every("<out>/work/classify/classification.parquet"),
        every("<out>/work/roc/discrimination.parquet"),
        every("<out>/work/calibration/calibration.parquet"),
        every("<out>/work/grades/grades.parquet"),
        every("<out>/work/validation/validation.parquet"),
        every("<out>/work/comparison/comparisons.parquet"),
        every("<out>/work/subgroups/subgroups.parquet"),
        every("<out>/work/costs/costs.parquet"),
        every("<out>/work/lack_of_fit/searches.parquet"),
        every("<out>/work/effects/effects.parquet"),
        "<out>/work/shift/distributions.json",
        "<out>/work/shift/shifts.parquet",
        every("<out>/work/expected/expected.parquet"),
        every("<out>/work/expected/against-curves.json"),
        every("<out>/work/curves/curves.json"),
        every("<out>/work/follow_up/follow_up.json"),
        every("<out>/work/class_measures/models.parquet"),
        every("<out>/work/class_comparison/comparisons.parquet"),
        every("<out>/work/class_calibration/calibration.parquet"),
        every("<out>/work/class_lack_of_fit/searches.parquet"),
        every("<out>/work/class_terms/terms.parquet"),
        every("<out>/work/class_expected/expected.parquet"),
        every("<out>/work/class_subgroups/subgroups.parquet"),
        "<out>/work/plan/code-report.json",
        "<out>/work/plan/data.json",
        "<out>/work/plan/decision.json",
        "<out>/work/plan/batch.json",
        "<out>/work/plan/kept.json",
        every("<out>/work/plan/frozen-{model}.json"),
    output:
        findings="<out>/work/tables/findings.parquet",
        files="<out>/work/tables/files.json",
    log:
        "<out>/work/logs/tables.log",
    benchmark:
        "<out>/work/logs/tables.tsv"
    localrule: True
    shell:
        stage("tables")


rule sharing:
    """Leave single rows and small groups out of what the report and an export show."""
    input:
        "<out>/work/ingest/rows.parquet",
        "<out>/work/ingest/unused-rows.parquet",
        "<out>/work/ingest/sources.json",
        "<out>/work/ingest/columns.parquet",
        "<out>/work/ingest/unused.parquet",
        "<out>/work/ingest/further.parquet",
        every("<out>/work/fit/{model}/scores.parquet"),
        every("<out>/work/fit/{model}/unused.parquet"),
        "<out>/work/tables/findings.parquet",
        "<out>/work/tables/files.json",
        "<out>/work/plan/batch.json",
        "<out>/work/plan/data.json",
        "<out>/work/plan/decision.json",
        "<out>/work/plan/origins.json",
    output:
        shown="<out>/work/sharing/shown.parquet",
        attachments="<out>/work/sharing/attachments.json",
        binned_files="<out>/work/sharing/binned.json",
        export="<out>/work/sharing/export.parquet",
    log:
        "<out>/work/logs/sharing.log",
    benchmark:
        "<out>/work/logs/sharing.tsv"
    localrule: True
    shell:
        stage("sharing")


rule figures:
    """Draw half of the figures."""
    input:
        "<out>/work/sharing/shown.parquet",
        "<out>/work/plan/code-report.json",
        "<out>/work/plan/figures.json",
    output:
        figures="<out>/work/plots/{half}.json",
    log:
        "<out>/work/logs/figures-{half}.log",
    benchmark:
        "<out>/work/logs/figures-{half}.tsv"
    priority: 1
    localrule: True
    shell:
        stage("figures")


rule html:
    """Write the report as one HTML file, with its manifest."""
    input:
        "<out>/work/sharing/shown.parquet",
        "<out>/work/sharing/export.parquet",
        "<out>/work/tables/files.json",
        "<out>/work/sharing/binned.json",
        every("<out>/work/plots/{half}.json"),
        "<out>/work/plan/code-report.json",
        "<out>/work/plan/code-templates.json",
        "<out>/work/plan/config.json",
        "<out>/work/plan/provenance.json",
        "<out>/work/plan/graph.json",
        "<out>/work/plan/report-files.json",
        every("<out>/work/plan/file-{model}.json"),
    output:
        html="<out>/work/report/report.html",
        manifest="<out>/work/report/manifest.json",
        config_yaml="<out>/work/report/config.yaml",
        headline="<out>/work/report/headline.json",
        extras="<out>/work/report/extras.json",
    log:
        "<out>/work/logs/html.log",
    benchmark:
        "<out>/work/logs/html.tsv"
    localrule: True
    shell:
        stage("html")


rule pdf:
    """Lay the HTML out as a PDF."""
    input:
        "<out>/work/report/report.html",
        "<out>/work/report/manifest.json",
        "<out>/work/report/config.yaml",
        "<out>/work/sharing/attachments.json",
        "<out>/work/plan/report-files.json",
    output:
        pdf="<out>/work/report/report.pdf",
        pdf_warnings="<out>/work/report/pdf-warnings.json",
    log:
        "<out>/work/logs/pdf.log",
    benchmark:
        "<out>/work/logs/pdf.tsv"
    localrule: True
    shell:
        stage("pdf")


rule docx:
    """Write the report for Word."""
    input:
        "<out>/work/sharing/shown.parquet",
        "<out>/work/report/manifest.json",
        "<out>/work/plan/config.json",
        "<out>/work/plan/report-files.json",
    output:
        docx="<out>/work/report/report.docx",
    log:
        "<out>/work/logs/docx.log",
    benchmark:
        "<out>/work/logs/docx.tsv"
    localrule: True
    shell:
        stage("docx")


rule publish:
    """Swap the finished files into <out>/, all together. A run that fails earlier leaves the last report whole."""
    input:
        "<out>/work/tables/files.json",
        "<out>/work/sharing/binned.json",
        every("<out>/work/plots/{half}.json"),
        "<out>/work/report/extras.json",
        "<out>/work/report/manifest.json",
        "<out>/work/report/report.html",
        every("<out>/work/report/report.pdf"),
        every("<out>/work/report/report.docx"),
        "<out>/work/plan/config.json",
        "<out>/work/plan/frame.parquet",
        "<out>/work/plan/history.json",
    output:
        receipt="<out>/work/publish/receipt.json",
    log:
        "<out>/work/logs/publish.log",
    benchmark:
        "<out>/work/logs/publish.tsv"
    localrule: True
    shell:
        stage("publish")
