"""Write the manifest, the HTML report that embeds it, and the figures' captions."""

from dataclasses import replace

from fitreport import artifacts, clock
from fitreport.config.loading import to_yaml
from fitreport.report.custom.files import copy_name
from fitreport.report.renderers import captions
from fitreport.report.renderers.html import page_and_captions
from fitreport.report.topics.summary import terminal
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.publish import all_figures, hashes_of, tables_and_figures
from fitreport.stored.manifest import Manifest, RowCounts
from fitreport.stored.model_file import model_file_name


def run(job: Job) -> None:
    config, findings, files = job.read(declared.CONFIG), job.read(declared.SHOWN), job.read(declared.REPORT_FILES)
    extras = {copy_name(role, content): content for role, content in files.items()}
    for model in job.shape.parts("model"):
        if equation := job.read(declared.MODEL_FILE, model=model):
            extras[f"inputs/{model_file_name(model)}"] = equation.file.content
    manifest = Manifest(
        date=clock.today().isoformat(),
        rows=RowCounts(findings.data.rows_read, findings.data.rows_used, findings.data.dropped),
        config=config.as_written(),
        seed=config.bootstrap.seed,
        workflow=job.read(declared.GRAPH),
        findings_sha256=artifacts.digest(job.content(declared.EXPORT)),
        **vars(job.read(declared.PROVENANCE)),
        outputs=hashes_of(tables_and_figures(job) | extras),
    )
    page, table = page_and_captions(findings, config, all_figures(job), manifest, files)
    extras[captions.FILE] = table.encode()
    job.write(declared.HTML, page.encode())
    job.write(declared.EXTRAS, extras)
    job.write(declared.CONFIG_YAML, to_yaml(config).encode())
    job.write(declared.MANIFEST, replace(manifest, outputs=manifest.outputs | hashes_of(extras)))
    job.write(declared.HEADLINE, terminal.lines(findings, config))
