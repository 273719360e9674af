"""Run one job in the work folder: python -m fitreport.stages NAME [WILDCARD=PART]."""

import os
import sys

from fitreport.stages.entry import prepare_process, run_stage

if __name__ == "__main__":
    prepare_process()
    # Every file is closed by then, and tearing down the big libraries would take a good part of a second.
    os._exit(run_stage(*sys.argv[1:]))
