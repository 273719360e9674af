# From a data file to a goodness-of-fit report. Its stages are in workflow/fitreport/stages/declarations.py.
#
#     snakemake --cores 2                                   the coin example, into results/
#     snakemake --cores 2 --configfile my.yaml              another analysis
#     snakemake --cores 2 --configfile my.yaml --config out=elsewhere
#     snakemake --profile workflow/profiles/slurm --configfile my.yaml --config shards=32
#
# Rules run in the results folder's work/, under fixed names, so no path or name of the user's reaches a rule or a shell.
#
# `snakemake --lint` asks each rule for a conda environment or a container. None has one: every rule runs a module of
# the package that this file imports, so all share the one locked environment that holds it.
#
# Headers are comments, here and in the rules, because snakefmt cannot parse a module docstring.

import os
import signal
import sys
from pathlib import Path

from fitreport.stages.store import REFUSAL, WORK

# `fitreport run` has written the plan and changed folder already.
if not config.get("planned"):
    OUT = Path(str(config.get("out", "results"))).absolute()
    if workflow.is_main_process:
        from fitreport.runner.direct import prepare

        LOCK = prepare(workflow.overwrite_configfiles or [], OUT, config.get("shards"))
        os.environ.update(FITREPORT_OUT=str(OUT))

    # A job on a cluster starts where Snakemake was called, but Slurm's step within it starts in the work folder.
    workdir: os.path.join(os.environ.setdefault("FITREPORT_OUT", str(OUT)), WORK)

elif workflow.is_main_process and signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    # A script's background command inherits this, and SIGINT is how `fitreport run` has submitted jobs cancelled.
    signal.signal(signal.SIGINT, signal.default_int_handler)


include: "workflow/rules/resources.smk"
include: "workflow/rules/stages.smk"


rule all:
    default_target: True
    input:
        rules.publish.output,


onerror:
    if Path(REFUSAL).exists():
        print(Path(REFUSAL).read_text(encoding="utf-8"), file=sys.stderr)
