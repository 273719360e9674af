"""What a run needs when its jobs go to a cluster."""

import shutil
from importlib.util import find_spec

from fitreport.errors import InputError
from fitreport.resources import ROOT

SLURM_PROFILE = ROOT / "workflow/profiles/slurm"
# Snakemake cancels first, and then waits out its polling interval, which can be minutes.
SECONDS_TO_CANCEL = 10


def slurm_arguments() -> list[str]:
    """Snakemake's arguments for the shipped profile."""
    if find_spec("snakemake_executor_plugin_slurm") is None:
        raise InputError("--slurm needs Snakemake's Slurm plugin. Install it: `pip install '.[slurm]'` in a clone.")
    if shutil.which("sbatch") is None:
        raise InputError("--slurm needs Slurm's sbatch, which is not on the PATH. Run this on a login node.")
    # A local run lifts the limit on the rate of jobs, and a profile cannot overrule the command line.
    return ["--profile", str(SLURM_PROFILE), "--max-jobs-per-timespan", "10/1s"]
