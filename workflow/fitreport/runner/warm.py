"""Snakemake beside a warm process: python -m fitreport.runner.warm SNAKEMAKE_ARGS.

Importing the libraries afresh in every job is most of a small run. Here they are imported once, while Snakemake starts,
and each job is a fork. A stage still has a process of its own, and still talks to the others only through files.
"""

import gc
import os
import socket
import sys
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from select import select
from socketserver import BaseRequestHandler, ForkingMixIn, UnixStreamServer
from typing import Any

from fitreport.config.schema import Config
from fitreport.stages.declarations import SHAPE
from fitreport.stages.entry import prepare_process, run_stage
from fitreport.stages.store import Folder

Preparation = str | Callable[[], object]
"""A module to import, or something to call."""


def _set_numba_up() -> None:
    """Numba would otherwise set itself up in each job, which takes longer than a small bootstrap."""
    import_module("numba.core.registry").cpu_target.target_context.refresh()


def _load_weasyprint() -> None:
    if "pdf" in Folder(Path.cwd()).read(SHAPE).stages:
        import_module("fitreport.report.renderers.pdf")


# In the order of need. Only a fit needs statsmodels, and it imports that itself while this process goes on.
AT_ONCE: tuple[Preparation, ...] = (
    *("fitreport.stages.ingest", "formulaic", "fitreport.stages.fit", "fitreport.stages.bootstrap", _set_numba_up),
    "fitreport.stages.questions",
)
# No job can start during an import, so these wait for a stage that leaves a core idle or takes as long.
_FOR_REPORT: tuple[Preparation, ...] = (
    *(f"fitreport.stages.{name}" for name in ("tables", "sharing", "figures", "html")),
    Config.model_rebuild,
)
ONCE_BEGUN: dict[str, tuple[Preparation, ...]] = {
    "sweep": _FOR_REPORT,
    "class_bootstrap": _FOR_REPORT,
    "html": (_load_weasyprint,),
}
SECONDS_BETWEEN_LOOKS = 0.02


class Job(BaseRequestHandler):
    """Runs one stage's job in a fork, and answers with its exit status."""

    def handle(self) -> None:
        words, (log,), _, _ = socket.recv_fds(self.request, 256, 1)
        os.dup2(log, sys.stdout.fileno())
        os.dup2(log, sys.stderr.fileno())
        try:
            status = run_stage(*words.decode().split())
        except Exception:
            traceback.print_exc()
            status = 1
        self.request.sendall(bytes([status]))


class Server(ForkingMixIn, UnixStreamServer):
    timeout = SECONDS_BETWEEN_LOOKS
    # Snakemake decides how many jobs run at once.
    max_children = request_queue_size = 1024

    def __init__(self, address: str) -> None:
        super().__init__(address, Job)
        self.to_prepare, self.waiting = deque(AT_ONCE), dict(ONCE_BEGUN)

    def verify_request(self, request: Any, _address: Any) -> bool:
        stage = request.recv(256, socket.MSG_PEEK).decode().partition(" ")[0]
        self.to_prepare += self.waiting.pop(stage, ())
        return True

    def prepare(self) -> None:
        # A library that cannot load, such as WeasyPrint without Pango, is for the stage that needs it to report.
        with suppress(Exception):
            step = self.to_prepare.popleft()
            import_module(step) if isinstance(step, str) else step()
        # A fork whose collector visits these objects has to copy every page that they lie on.
        gc.freeze()


def main(arguments: list[str]) -> int:
    prepare_process()
    with Server(os.environ["FITREPORT_WARM"]) as server:
        if not (snakemake := os.fork()):
            server.socket.close()
            os._exit(_snakemake(arguments))
        while not (ended := os.waitpid(snakemake, os.WNOHANG))[0]:
            if server.to_prepare and not select([server], [], [], 0)[0]:
                server.prepare()
            else:
                server.handle_request()
    return int(ended[1] != 0)


def _snakemake(arguments: list[str]) -> int:
    try:
        import_module("snakemake.cli").main(arguments)
    except SystemExit as ending:
        return int(bool(ending.code))
    except Exception:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return 0


if __name__ == "__main__":
    os._exit(main(sys.argv[1:]))
