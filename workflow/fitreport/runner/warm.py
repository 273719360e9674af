"""Snakemake beside a warm process: python -m fitreport.runner.warm SNAKEMAKE_ARGS.

Importing the libraries afresh in every job is most of a small run. Here they are imported once, while Snakemake starts,
and each job is a fork. A stage still has a process of its own, and still talks to the others only through files.
"""

import gc
import os
import socket
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from select import select
from socketserver import BaseRequestHandler, ForkingMixIn, UnixStreamServer

from fitreport.stages.entry import prepare_process, run_stage

# In the order of need. Only a fit needs statsmodels, and it imports that itself while this process goes on.
MODULES = (
    *("fitreport.stages.ingest", "formulaic", "fitreport.stages.fit", "fitreport.stages.bootstrap"),
    "fitreport.stages.questions",
    *("fitreport.stages.tables", "fitreport.stages.figures", "fitreport.stages.html", "fitreport.report.renderers.pdf"),
)
SECONDS_BETWEEN_LOOKS = 0.02


class Job(BaseRequestHandler):
    """Runs in the fork."""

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


def main(arguments: list[str]) -> int:
    prepare_process()
    with Server(os.environ["FITREPORT_WARM"], Job) as server:
        if not (snakemake := os.fork()):
            server.socket.close()
            os._exit(_snakemake(arguments))
        steps = _warm_up()
        while not (ended := os.waitpid(snakemake, os.WNOHANG))[0]:
            if select([server], [], [], 0)[0] or not next(steps, False):
                server.handle_request()
    return int(ended[1] != 0)


def _warm_up() -> Iterator[bool]:
    for name in MODULES:
        # A library that cannot load, such as WeasyPrint without Pango, is for the stage that needs it to report.
        with suppress(Exception):
            import_module(name)
        # A fork whose collector visits these objects has to copy every page that they lie on.
        gc.freeze()
        yield True
        if name == "fitreport.stages.bootstrap":
            # Numba sets itself up at the first call of any kernel, which takes longer than a small bootstrap.
            import_module("numba.core.registry").cpu_target.target_context.refresh()
            yield True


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
