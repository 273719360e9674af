"""Snakemake beside a warm process: python -m fitreport.runner.warm SNAKEMAKE_ARGS.

Importing the libraries afresh in every job is most of a small run. Here they are imported once, while Snakemake starts,
and the jobs run in forks. A stage still talks to the others only through files.
"""

import gc
import os
import socket
import sys
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path
from select import select

from fitreport.config.schema import Config
from fitreport.runner.warm_worker import Worker
from fitreport.stages.declarations import SHAPE
from fitreport.stages.entry import prepare_process
from fitreport.stages.store import Folder

Preparation = str | Callable[[], object]
"""A module to import, or something to call."""


def _set_numba_up() -> None:
    """Numba would otherwise set itself up in each job, which takes longer than a small bootstrap."""
    import_module("numba.core.registry").cpu_target.target_context.refresh()


def _load_weasyprint() -> None:
    if "pdf" in Folder(Path.cwd()).read(SHAPE).stages:
        import_module("fitreport.report.renderers.pdf")


def _stages(*names: str) -> tuple[str, ...]:
    return tuple(f"fitreport.stages.{name}" for name in names)


# In the order of need. Only a fit needs statsmodels, and it imports that itself while this process goes on.
FOR_ANALYSIS: tuple[Preparation, ...] = (
    *_stages("ingest"),
    "formulaic",
    *_stages("fit", "bootstrap"),
    _set_numba_up,
    *_stages("questions", "lack_of_fit", "effects", "curves", "tables", "sharing"),
)
# No job can start during an import, so the largest libraries come in pieces.
FOR_DRAWING = ("matplotlib", "matplotlib.text", "matplotlib.image", "matplotlib.axes", "matplotlib.figure")
FOR_HTML: tuple[Preparation, ...] = (*FOR_ANALYSIS, *FOR_DRAWING, *_stages("figures", "html"), Config.model_rebuild)
FOR_PDF = ("cffi.cparser", "tinyhtml5", "fontTools.ttLib.tables.otTables", "fontTools.subset")
STEPS = (*FOR_HTML, *FOR_PDF, _load_weasyprint)
NEEDED = {"figures": len(FOR_HTML), "html": len(FOR_HTML), "pdf": len(STEPS)}
"""How many of the steps a stage waits for."""
BEGUN_BY = {"fit": len(FOR_HTML), "tables": len(STEPS) - 1, "html": len(STEPS)}
"""How many may be taken once a stage has started. These stages leave a core idle."""
SECONDS_BETWEEN_LOOKS = 0.02


class Server:
    """Takes the steps while no job is asking, and hands each job to a worker that has what it needs."""

    def __init__(self, listener: socket.socket) -> None:
        self.listener, self.taken, self.allowed = listener, 0, len(FOR_ANALYSIS)
        self.workers: dict[Worker, int] = {}
        """Each with the number of steps that were taken before its fork."""

    def attend(self) -> None:
        has_steps = self.taken < self.allowed
        if select([self.listener], [], [], 0 if has_steps else SECONDS_BETWEEN_LOOKS)[0]:
            with self.listener.accept()[0] as request:
                self._hand_over(request)
        elif has_steps:
            self._prepare()

    def close(self) -> None:
        for worker in self.workers:
            worker.dismiss()
        for worker in self.workers:
            os.waitpid(worker.pid, 0)

    def _hand_over(self, request: socket.socket) -> None:
        stage = request.recv(256, socket.MSG_PEEK).decode().partition(" ")[0]
        self.allowed = max(self.allowed, BEGUN_BY.get(stage, 0))
        while self.taken < NEEDED.get(stage, 0):
            self._prepare()
        needed = NEEDED.get(stage, min(self.taken, len(FOR_ANALYSIS)))
        for worker, taken in self.workers.items():
            if worker.is_free():
                if taken >= needed and worker.take(request):
                    return
                worker.dismiss()
        worker = Worker([self.listener, request, *(each.line for each in self.workers)])
        self.workers[worker] = self.taken
        worker.take(request)

    def _prepare(self) -> None:
        step, self.taken = STEPS[self.taken], self.taken + 1
        # A library that cannot load, such as WeasyPrint without Pango, is for the stage that needs it to report.
        with suppress(Exception):
            import_module(step) if isinstance(step, str) else step()
        # A fork whose collector visits these objects has to copy every page that they lie on.
        gc.freeze()


def main(arguments: list[str]) -> int:
    prepare_process()
    # No stage uses polars, but statsmodels loads it wherever it is installed.
    sys.modules["polars"] = None  # type: ignore[assignment]
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(os.environ["FITREPORT_WARM"])
        # Snakemake decides how many jobs run at once.
        listener.listen(1024)
        if not (snakemake := os.fork()):
            listener.close()
            os._exit(_snakemake(arguments))
        with closing(Server(listener)) as server:
            while not (ended := os.waitpid(snakemake, os.WNOHANG))[0]:
                server.attend()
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
