"""Draw half of the figures as SVG."""

from fitreport.config.schema import Config
from fitreport.monitoring.monitor import Findings
from fitreport.report.renderers.svg import draw_all
from fitreport.stages.folder import HALVES, Folder, Outputs


def run(folder: Folder, part: int) -> Outputs:
    config = Config.model_validate_json(folder.read("plan/figures.json"))
    findings = folder.load("tables/findings.msgpack", Findings)
    return {f"plots/{part}.msgpack": draw_all(findings, config, part, len(HALVES))}
