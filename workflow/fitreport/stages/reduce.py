"""Count the rows of one file of a long scored table."""

from fitreport.data.reduction.counting import count_file
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job


def run(job: Job) -> None:
    job.write(declared.COUNTS, count_file(job.read(declared.PIECE)).encode())
