"""Write the report for Word."""

from fitreport.report.renderers.word import to_docx
from fitreport.report.views import view_of
from fitreport.stages.declarations import CONFIG, DOCX, MANIFEST, REPORT_FILES, SHOWN
from fitreport.stages.job import Job


def run(job: Job) -> None:
    view = view_of(job.read(SHOWN), job.read(CONFIG))
    job.write(DOCX, to_docx(view, job.read(MANIFEST), job.read(REPORT_FILES).get("logo")))
