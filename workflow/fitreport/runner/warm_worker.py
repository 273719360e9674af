"""A fork of the warm process, which runs one job after another.

Forking for every job, and giving it fresh memory, would cost more than most small jobs do.
"""

import os
import resource
import socket
import sys
import traceback
from collections.abc import Iterable
from contextlib import suppress
from select import select

from fitreport.stages.entry import run_stage

MOST_KEPT_KILOBYTES = 600_000
"""A worker that has grown beyond this ends with its job, and so gives the memory back."""


class Worker:
    def __init__(self, inherited: Iterable[socket.socket]) -> None:
        """The fork closes the `inherited` sockets, whose peers must see them end when their owners do."""
        self.line, theirs = socket.socketpair()
        if not (pid := os.fork()):
            try:
                for each in (self.line, *inherited):
                    each.close()
                _serve(theirs)
            finally:
                os._exit(0)
        theirs.close()
        self.pid, self.is_idle, self.is_dismissed = pid, True, False

    def is_free(self) -> bool:
        if not (self.is_idle or self.is_dismissed) and select([self.line], [], [], 0)[0]:
            with suppress(OSError):
                self.is_idle = bool(self.line.recv(1))
            if not self.is_idle:
                self.dismiss()
        return self.is_idle

    def take(self, request: socket.socket) -> bool:
        """Hand it a job's connection. It fails if the worker was killed while idle."""
        self.is_idle = False
        with suppress(OSError):
            return bool(socket.send_fds(self.line, [b"."], [request.fileno()]))
        return False

    def dismiss(self) -> None:
        """It ends once it has no job."""
        self.is_idle, self.is_dismissed = False, True
        self.line.close()


def _serve(line: socket.socket) -> None:
    goes_on = True
    while goes_on and (handed := socket.recv_fds(line, 1, 1)[1]):
        with socket.socket(fileno=handed[0]) as request:
            request.set_inheritable(False)
            status = _run(request)
            goes_on = not status and resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < MOST_KEPT_KILOBYTES
            # Before the answer, so that the next job finds this worker free.
            if goes_on:
                line.sendall(b".")
            request.sendall(bytes([status]))


def _run(request: socket.socket) -> int:
    words, (log,), _, _ = socket.recv_fds(request, 256, 1)
    os.dup2(log, sys.stdout.fileno())
    os.dup2(log, sys.stderr.fileno())
    os.close(log)
    environment = dict(os.environ)
    try:
        return run_stage(*words.decode().split())
    except Exception:
        traceback.print_exc()
        return 1
    finally:
        if os.environ != environment:
            os.environ.clear()
            os.environ.update(environment)
