# What the rules share: the files of a rule's jobs, a job's command, and what it asks a cluster for.
#
# Inputs go by path. With `rules.NAME.output`, Snakemake could not find them once an importer overrides a rule.

from pathlib import Path

from fitreport.runner.jobs import command_line, data_mb, request
from fitreport.stages.declarations import SHAPE
from fitreport.stages.graph import WRITERS
from fitreport.stages.store import Folder

WORK = Path(OUT, "work")
JOBS = Folder(WORK).read(SHAPE)
LEFT_OUT = {artifact.path for artifact, stage in WRITERS.items() if stage not in JOBS.stages}


def every(path):
    """The path for every model, shard, half and data file. There is none if the config does not call for its rule."""
    if path.removeprefix("<out>/work/") in LEFT_OUT:
        return []
    return expand(path, **{name: JOBS.parts(name) for name in ("model", "shard", "half", "file")})


def stage(name):
    """The command `python -m fitreport.stages NAME {wildcards}`, run in the work folder and logged."""
    return command_line(name, WORK if IS_IMPORTED else None)
