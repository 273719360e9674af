# What a job asks a cluster for. Each retry doubles the request. A local run ignores both figures.

from pathlib import Path

from fitreport.stages.declarations import FRAME, LOCATIONS
from fitreport.stages.store import Folder

# Snakemake runs inside each job, beside the stage and its libraries.
BASE_MB = 1000
BASE_MINUTES = 30
# A wide file is mostly columns that are never read, so a first attempt asks for no more than most nodes have.
MOST_MB = 16_000
MOST_MINUTES = 240
PLAIN_TEXT = (".csv", ".tsv", ".txt")


def growing(stage, base, rate, most):
    def request(wildcards, input, attempt):
        size_mb = input.size_mb + (data_mb() if stage.name == "ingest" else 0)
        return min(round(base + rate * size_mb), most) * 2 ** (attempt - 1)

    return request


def data_mb():
    """The user's files are no rule's inputs. Any but plain text is taken to be compressed to half."""
    files = [path for absolute, _ in Folder(Path()).read(LOCATIONS).values() if (path := Path(absolute)).exists()]
    # A DataFrame is an input, and so has been counted once already.
    sizes = [path.stat().st_size * (1 if path.suffix.lower() in PLAIN_TEXT else 2) for path in files]
    return (sum(sizes) + Path(FRAME.path).stat().st_size) / 2**20
