import os
import signal
import socket
import sys
from contextlib import closing

import pytest

from fitreport.runner import warm, warm_worker

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has a warm process.")


def stage(name):
    os.write(1, f"{os.getpid()} {os.environ.get('LEFT_BEHIND')}".encode())
    os.environ["LEFT_BEHIND"] = name
    if name == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    return 2 if name == "refusing" else 0


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a job, and gives its answer, its process and what it found in the environment."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(warm_worker, "run_stage", stage)
    monkeypatch.setattr(warm_worker, "MOST_KEPT_KILOBYTES", sys.maxsize)
    monkeypatch.setattr(warm_worker, "sys", type("Streams", (), {"stdout": sys.__stdout__, "stderr": sys.__stderr__}))

    def job(name):
        with socket.socket(socket.AF_UNIX) as client, (tmp_path / "log").open("w") as log:
            client.connect("jobs")
            socket.send_fds(client, [name.encode()], [log.fileno()])
            server.attend()
            return client.recv(1), *(tmp_path / "log").read_text().split()

    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("jobs")
        listener.listen()
        with closing(warm.Server(listener)) as server:
            yield job


def test_a_worker_takes_the_next_job_with_its_environment_as_it_was(run):
    first = run("fit")
    assert first[::2] == (b"\0", "None")
    assert run("roc") == first


@pytest.mark.parametrize(("name", "answer"), [("refusing", b"\2"), ("killed", b"")])
def test_a_job_that_fails_says_so_and_the_next_has_a_new_worker(run, name, answer):
    failed, following = run(name), run("roc")
    assert (failed[0], following[0]) == (answer, b"\0")
    assert failed[1] != following[1]


def test_a_worker_that_was_killed_while_idle_is_replaced(run):
    worker = int(run("fit")[1])
    os.kill(worker, signal.SIGKILL)
    os.waitid(os.P_PID, worker, os.WEXITED | os.WNOWAIT)
    assert run("roc")[0] == b"\0"


def test_a_worker_that_has_grown_large_ends_with_its_job(run, monkeypatch):
    monkeypatch.setattr(warm_worker, "MOST_KEPT_KILOBYTES", 1)
    assert run("fit")[1] != run("roc")[1]
