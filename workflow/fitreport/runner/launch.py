"""Runs the workflow in a results folder."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from fitreport import artifacts
from fitreport.errors import InputError, WorkflowError
from fitreport.resources import SNAKEFILE
from fitreport.runner.analysis import Analysis
from fitreport.runner.cleanup import process_group, scratch_folder
from fitreport.runner.cluster import SECONDS_TO_CANCEL
from fitreport.runner.large_fit import refuse_large_fit
from fitreport.runner.plan import is_done, is_published, make_plan, mark_done, take_folder, write_plan
from fitreport.runner.progress import Progress
from fitreport.runner.signed_results import watching_signatures
from fitreport.stages.declarations import HEADLINE, PDF, PDF_WARNINGS, SHAPE
from fitreport.stages.graph import is_made
from fitreport.stages.publish import MANIFEST
from fitreport.stages.store import PROGRESS, REFUSAL, WORK, Folder

LITTLE_ROOM = 1 << 20
MOST_WARM_BYTES = 100e6
# A socket's whole path must fit in 108 bytes.
LONGEST_SOCKET_FOLDER = 100
# A job that is moving the finished files into place holds off the signal until they are all there.
SECONDS_TO_STOP = 1
# A profile that was set for the user's own workflows would send this one's jobs elsewhere.
NOT_INHERITED = ("SNAKEMAKE_PROFILE", "FITREPORT_WARM")
NO_PANGO = (
    "The HTML report is written, but the PDF needs the Pango library. Install it and run again: "
    "`apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0` on Debian or Ubuntu, "
    "`brew install pango` on macOS."
)


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to run. None of these changes a byte of the results."""

    cores: int | None = None
    shards: int | None = None
    quiet: bool = False
    verbose: bool = False
    until: str | None = None
    """The last stage to run, where nothing is to be published."""
    snakemake_args: Sequence[str] = ()


@dataclass(frozen=True)
class Outcome:
    """What a run left, read under the folder's lock. One that stopped short of a current report has only `stages`."""

    stages: list[str]
    """The stages that had to run."""
    headline: Sequence[str] = ()
    summary: str = ""
    digest: str = ""


def launch(analysis: Analysis, out: Path, options: Options) -> Outcome:
    """Bring the folder up to date."""
    with (
        take_folder(analysis, out, lambda line: None if options.quiet else print(line, file=sys.stderr)) as held,
        watching_signatures(out),
    ):
        # Snakemake's arguments may send the jobs to larger machines.
        if not options.snakemake_args:
            refuse_large_fit(analysis)
        plan = make_plan(analysis, out, options.shards)
        if not options.snakemake_args and is_done(plan, out):
            return _outcome(out, [])
        write_plan(plan, out)
        config, work = analysis.config, out / WORK
        progress = Progress(work / PROGRESS, config.bootstrap.replicates, len(config.models), options.quiet)
        with scratch_folder() as private:
            status = _snakemake(_environment(analysis, work, options, private), work, options, held, progress)
        if (work / REFUSAL).exists():
            raise InputError((work / REFUSAL).read_text(encoding="utf-8"))
        if status:
            raise WorkflowError(_failure(out, progress.stages))
        if "pdf" in progress.stages and not (work / PDF.path).stat().st_size:
            raise InputError(NO_PANGO)
        if not (options.snakemake_args or options.until):
            mark_done(out)
        elif "publish" not in progress.stages and not is_published(plan, out):
            return Outcome(progress.stages)
        return _outcome(out, progress.stages)


def _outcome(out: Path, stages: list[str]) -> Outcome:
    summary = (out / "summary.json").read_text(encoding="utf-8")
    work = Folder(out / WORK)
    lines = [line for each in (HEADLINE, PDF_WARNINGS) if is_made(each, work.read(SHAPE)) for line in work.read(each)]
    return Outcome(stages, lines, summary, artifacts.sha256(out / MANIFEST))


def _environment(analysis: Analysis, work: Path, options: Options, private: Path) -> dict[str, str]:
    """Snakemake's environment. `private` is a folder that only this user can enter, and goes when the run ends."""
    environment = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
    if not os.access(os.path.expanduser("~"), os.W_OK):  # noqa: PTH111 - Path.home() fails where there is no home
        environment.setdefault("XDG_CACHE_HOME", str(work.absolute() / ".snakemake/cache"))
    # Snakemake's arguments may send the jobs to other machines, which have no such folder.
    if not options.snakemake_args:
        environment["TMPDIR"] = str(private)
        is_small = sum(analysis.sizes.values()) < MOST_WARM_BYTES or Folder(work).read(SHAPE).files
        # A warm process, where it is worth its memory. macOS's system libraries do not survive a fork.
        if is_small and sys.platform == "linux" and len(os.fsencode(private)) < LONGEST_SOCKET_FOLDER:
            environment["FITREPORT_WARM"] = str(private / "jobs")
    return environment


def _snakemake(environment: dict[str, str], work: Path, options: Options, held: BinaryIO, progress: Progress) -> int:
    program = "fitreport.runner.warm" if "FITREPORT_WARM" in environment else "snakemake"
    command = [
        *(sys.executable, "-P", "-m", program, "--snakefile", str(SNAKEFILE), "--config", "planned=1"),
        *("--cores", str(options.cores or "all"), "--nolock", "--rerun-incomplete", "--workflow-profile", "none"),
        *("--scheduler", "greedy", "--max-jobs-per-timespan", "1000/1s", "--rerun-triggers", "mtime", "input"),
        *(("--until", options.until) if options.until else ()),
        *options.snakemake_args,
    ]
    # SIGINT has Snakemake cancel what it has submitted, which killing it would leave running.
    stop, seconds = (signal.SIGINT, SECONDS_TO_CANCEL) if options.snakemake_args else (signal.SIGTERM, SECONDS_TO_STOP)
    with (work / "logs/snakemake.log").open("wb") as log, process_group(stop, seconds) as leader:
        chatter = sys.stderr if options.verbose else log
        # Snakemake inherits the lock, so the folder stays ours for as long as it lives, even if we are killed.
        child = subprocess.Popen(
            command,
            cwd=work,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=chatter,
            stderr=chatter,
            pass_fds=[held.fileno()],
            process_group=leader.pid,
        )
        try:
            while child.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    child.wait(0.05)
                progress.catch_up()
                # Snakemake takes a refusal for any other failure, and would queue the job again for each retry.
                if options.snakemake_args and (work / REFUSAL).exists():
                    break
            progress.catch_up()
        finally:
            if child.poll() is None and leader.stdin:
                leader.stdin.close()
                if not options.snakemake_args:
                    leader.wait()
                child.wait()
            progress.close()
    return child.returncode


def _failure(out: Path, stages: list[str]) -> str:
    """The message for a failed run, with the end of the log that shows a traceback, or else of Snakemake's."""
    full = f"The disk that holds {out} is full. Any earlier report is untouched. Free some space and run again."
    logs = [log for stage in stages for log in sorted((out / WORK / "logs").glob(f"{stage}*.log"))]
    crashed = [log for log in logs if b"Traceback" in log.read_bytes()]
    if shutil.disk_usage(out).free < LITTLE_ROOM or any(b"No space left" in log.read_bytes() for log in crashed):
        return full
    log = crashed[0] if crashed else out / WORK / "logs/snakemake.log"
    ending = log.read_text(encoding="utf-8", errors="replace").splitlines()[-12:]
    if not ending:
        # A verbose run writes nothing to Snakemake's log, and a job that a cluster kills leaves no traceback.
        return "The workflow failed; any earlier report is untouched. See Snakemake's output above."
    return "\n".join([f"The workflow failed; any earlier report is untouched. The end of {log}:", *ending])
