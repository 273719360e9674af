"""However the command ends, its processes and temporary folders end with it."""

import fcntl
import os
import signal
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

import pytest

PATIENCE_SECONDS = 120


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def heed_hangups():
    """Tests that run under nohup would hand its setting down, and the command would rightly go on."""
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGKILL])
def test_nothing_outlives_the_command(finished, ending):
    command = [sys.executable, "-m", "fitreport", "run", "c.yaml", "--out", "new", "--quiet"]
    out = finished.with_name("new")
    # A short path, as the warm process's socket needs.
    with TemporaryDirectory() as temporary:
        with subprocess.Popen(command, env=os.environ | {"TMPDIR": temporary}, preexec_fn=heed_hangups) as process:
            wait_until((out / "work/.snakemake").exists)
            assert os.listdir(temporary)  # noqa: PTH208
            process.send_signal(ending)
        # Snakemake and every job hold the lock for as long as they live.
        with (out / "work/fitreport.lock").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
        wait_until(lambda: not os.listdir(temporary))  # noqa: PTH208
    assert not (out / "manifest.json").exists()
