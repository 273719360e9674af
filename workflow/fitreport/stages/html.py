"""Write the manifest, the HTML report that embeds it, and the figures' captions."""

from dataclasses import replace

from fitreport import artifacts, clock
from fitreport.config.loading import to_yaml
from fitreport.config.schema import Config
from fitreport.monitoring.monitor import Findings
from fitreport.report.custom.files import copy_name
from fitreport.report.renderers import captions
from fitreport.report.renderers.html import render
from fitreport.report.topics.summary import terminal
from fitreport.stages.folder import FINDINGS, HEADLINE, Folder, Outputs, Provenance
from fitreport.stages.publish import tables_and_figures
from fitreport.stored.manifest import Manifest, RowCounts


def run(folder: Folder, part: int) -> Outputs:
    config = Config.model_validate_json(folder.read("plan/config.json"))
    findings = folder.load(FINDINGS, Findings)
    provenance = folder.load("plan/provenance.json", Provenance)
    manifest = Manifest(
        date=clock.today().isoformat(),
        rows=RowCounts(findings.data.rows_read, findings.data.rows_used, findings.data.dropped),
        config=config.as_written(),
        seed=config.bootstrap.seed,
        workflow=folder.load("plan/graph.json", dict[str, list[str]]),
        findings_sha256=artifacts.sha256(folder.root / FINDINGS),
        **vars(provenance),
        outputs={name: artifacts.digest(content) for name, content in tables_and_figures(folder).items()},
    )
    files, figures = folder.load("plan/report-files.json", dict[str, bytes]), folder.figures()
    extras = {copy_name(role, content): content for role, content in files.items()}
    extras[captions.FILE] = captions.to_csv(findings, config, figures, manifest, files).encode()
    hashes = {name: artifacts.digest(content) for name, content in extras.items()}
    manifest = replace(manifest, outputs=manifest.outputs | hashes)
    return {
        "report/report.html": render(findings, config, figures, manifest, files),
        "report/extras.msgpack": extras,
        "report/config.yaml": to_yaml(config),
        "report/manifest.json": manifest,
        HEADLINE: terminal.lines(findings, config),
    }
