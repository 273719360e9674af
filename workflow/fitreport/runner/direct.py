"""Planning for those who call Snakemake themselves, with this workflow as the main one."""

import atexit
import os
import signal
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from fitreport.errors import InputError
from fitreport.resources import CONFIGS
from fitreport.stages.store import WORK

_LOCKS: list[BinaryIO] = []
"""Held until Snakemake exits."""


def is_imported(workflow: Any) -> bool:
    """Whether workflow/Snakefile, which is being parsed, is part of somebody else's workflow."""
    ours = Path(str(workflow.current_basedir), "Snakefile").resolve()
    is_main = Path(workflow.main_snakefile).resolve() in (ours, ours.parent.parent / "Snakefile")
    return not (is_main and workflow.modifier.is_main_snakefile())


def begin(config: Mapping[str, Any], workflow: Any) -> str:
    """Write the plan unless `fitreport run` has, and return the work folder."""
    if config.get("planned"):
        if workflow.is_main_process and signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
            # A script's background command inherits this, and SIGINT is how `fitreport run` has jobs cancelled.
            signal.signal(signal.SIGINT, signal.default_int_handler)
        return os.curdir
    out = Path(str(config.get("out", "results"))).absolute()
    if workflow.is_main_process:
        _LOCKS.append(prepare(workflow.overwrite_configfiles or [], out, config))
        os.environ["FITREPORT_OUT"] = str(out)
    # A job on a cluster starts where Snakemake was called, but Slurm's step within it starts in the work folder.
    return str(Path(os.environ.setdefault("FITREPORT_OUT", str(out)), WORK))


def prepare(config_files: Sequence[Path], out: Path, config: Mapping[str, Any]) -> BinaryIO:
    """Write the plan, and return the folder's lock. Of Snakemake's `config`, only `shards` is used.

    The analysis is read here and not by `configfile:`, which would merge the example's models into a user's.
    """
    # Late: a job that only parses the Snakefile needs none of them.
    from fitreport.runner.analysis import Analysis
    from fitreport.runner.plan import make_plan, take_folder, write_plan
    from fitreport.runner.signed_results import say_if_replaced, signatures_of

    with refusing():
        if len(config_files) > 1:
            raise InputError("Give one --configfile: an analysis is not merged from several.")
        if not config_files:
            if strays := sorted(config.keys() - {"out", "shards"}):
                raise InputError(f"--config takes only out and shards. Put `{strays[0]}` in a --configfile.")
            say(f"No --configfile was given, so this is the coin example, {CONFIGS / 'config.yaml'}.")
        analysis = Analysis.load(Path(config_files[0]) if config_files else CONFIGS / "config.yaml")
        shards = shards_in(config)
        held = take_folder(analysis, out, say)
        atexit.register(say_if_replaced, out, signatures_of(out))
        write_plan(make_plan(analysis, out, shards), out)
    return held


def shards_in(config: Mapping[str, Any]) -> int | None:
    if (shards := config.get("shards")) is None:
        return None
    if not str(shards).isdecimal() or int(shards) < 1:
        raise InputError(f"shards: give a whole number from 1 up, not '{shards}'.")
    return int(shards)


@contextmanager
def refusing() -> Iterator[None]:
    """Bad input ends Snakemake with the message alone, and with the command's exit status."""
    try:
        yield
    except InputError as error:
        say(str(error))
        sys.exit(2)


def say(line: str) -> None:
    print(line, file=sys.stderr)
