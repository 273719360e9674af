"""Processes and temporary folders that end with this process, however it ends.

A process that is killed outright runs no code. So each is watched by a shell that waits on a pipe from this process,
which the operating system closes at its end.
"""

import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def process_group(stop: signal.Signals, seconds: int) -> Iterator[subprocess.Popen[bytes]]:
    """Yield a new group's leader. Once its stdin closes, the members get `stop`, and `seconds` later are killed."""
    name = stop.name.removeprefix("SIG")
    script = f"trap '' INT TERM HUP; read line; kill -s {name} 0; sleep {seconds}; kill -s KILL 0"
    with _watcher(script) as leader:
        yield leader


@contextmanager
def scratch_folder() -> Iterator[Path]:
    # Twice, as a job that is still being stopped may write there.
    script = 'read line; rm -rf "$1"; sleep 2; rm -rf "$1"'
    temporary = TemporaryDirectory(prefix="fitreport-", ignore_cleanup_errors=True)
    with _watcher(script, temporary.name), temporary:
        yield Path(temporary.name)


@contextmanager
def _watcher(script: str, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
    silent = subprocess.DEVNULL
    command = ["/bin/sh", "-c", script, "fitreport", *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=silent, stderr=silent, process_group=0) as shell:
        try:
            yield shell
        finally:
            # macOS answers with PermissionError for a group that has ended.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(shell.pid, signal.SIGKILL)
