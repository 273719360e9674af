"""Planning for those who call Snakemake themselves."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from fitreport.errors import InputError
from fitreport.resources import CONFIGS
from fitreport.runner.analysis import Analysis
from fitreport.runner.plan import make_plan, take_folder, write_plan


def prepare(config_files: Sequence[Path], out: Path, shards: object = None) -> BinaryIO:
    """Write the plan, and return the folder's lock.

    The config is read here and not by `configfile:`, which would merge the example's models into a user's analysis.
    """
    try:
        if len(config_files) > 1:
            raise InputError("Give one --configfile: an analysis is not merged from several.")
        analysis = Analysis.load(Path(config_files[0]) if config_files else CONFIGS / "config.yaml")
        if shards is not None and not (str(shards).isdecimal() and int(str(shards)) > 0):
            raise InputError(f"--config shards: give a whole number from 1 up, not '{shards}'.")
        held = take_folder(analysis, out, lambda line: print(line, file=sys.stderr))
        plan = make_plan(analysis, out, None if shards is None else int(str(shards)))
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    write_plan(plan, out)
    return held
