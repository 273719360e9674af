import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize(("words", "unbuffered"), [(["verify", "results"], "1"), (["--version"], "")])
def test_a_command_whose_reader_has_gone_ends_quietly(finished, words, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with os.fdopen(writer, "wb") as pipe:
        command = [sys.executable, "-m", "fitreport", *words]
        done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, env=environment)
    assert (done.returncode, done.stderr) == (141, b"")
