"""Draw half of the figures as SVG."""

from fitreport.report.renderers.svg import draw_all
from fitreport.stages.declarations import FIGURES, FIGURES_CONFIG, SHOWN
from fitreport.stages.job import Job


def run(job: Job) -> None:
    job.write(FIGURES, draw_all(job.read(SHOWN), job.read(FIGURES_CONFIG), job.part, len(job.shape.parts("half"))))
