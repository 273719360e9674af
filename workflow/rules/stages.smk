# A rule for each stage of fitreport/stages/declarations.py, which says what each takes and gives.

import os
import shlex
import sys
from pathlib import Path

from fitreport.resources import PACKAGE
from fitreport.stages.declarations import SHAPE
from fitreport.stages.graph import STAGES, inputs
from fitreport.stages.store import Folder

shape = Folder(Path()).read(SHAPE)

# Both run the same stage. The first asks a process that has the libraries loaded: see runner/warm.py.
WARM, COLD = ["-I", "-S", str(PACKAGE / "runner/warm_job.py")], ["-P", "-m", "fitreport.stages"]
PROGRAM = shlex.join([sys.executable, *(WARM if "FITREPORT_WARM" in os.environ else COLD)])
COMMAND = "%s {resources.stage} {wildcards} > {log:q} 2>&1" % PROGRAM.replace("{", "{{").replace("}", "}}")


wildcard_constraints:
    model=r"\d+",
    shard=r"\d+",
    half=r"\d",


for stage in STAGES.values():
    job = f"{stage.name}-{{{stage.each}}}" if stage.each else stage.name

    rule:
        name:
            stage.name
        input:
            inputs(stage, shape),
        output:
            stage.paths(stage.writes, shape),
        log:
            f"logs/{job}.log",
        benchmark:
            f"logs/{job}.tsv"
        # Halves are the longest of the jobs that are ready with them, and one begun last would run alone.
        priority: int(stage.each == "half")
        localrule: stage.is_local
        threads: 1
        resources:
            mem_mb=growing(stage, BASE_MB, stage.memory, MOST_MB),
            runtime=growing(stage, BASE_MINUTES, 0.2, MOST_MINUTES),
            # Not under `params`: Snakemake imports pandas to record those, which takes half a second.
            stage=stage.name,
        shell:
            COMMAND
