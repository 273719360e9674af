"""Starts the worker that holds a model, and asks it for scores. Whatever befalls the worker is an InputError here."""

import os
import selectors
import signal
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np

from fitreport.errors import InputError
from fitreport.models.files import worker
from fitreport.stats.arrays import Floats
from fitreport.stored.model_file import FORMAT_NAMES, Format, Layout

SECONDS, SECONDS_A_MEGABYTE = 20, 2
"""The processor time for loading, or for one batch of rows."""
MEMORY, MEMORY_A_BYTE = 2 * 2**30, 100
PATIENCE = 30
"""A worker that waits uses no processor time, so the clock may show so many times as much."""
BATCH = {"outputs": 2048, "contributions": 128}
"""In rows. They are fixed, since the last bits of a matrix product can depend on its size."""
ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "ORT_DISABLE_TELEMETRY": "1"}


class ModelProcess:
    """The worker ends when this object is dropped."""

    def __init__(self, kind: Format, content: bytes, width: int) -> None:
        self.kind, self.lock = kind, threading.Lock()
        self.seconds = SECONDS + SECONDS_A_MEGABYTE * len(content) // 10**6
        limits = str(self.seconds), str(MEMORY + MEMORY_A_BYTE * len(content))
        # It imports from where this process does, and not from the current folder, where the model's files may lie.
        paths = os.pathsep.join([*filter(os.path.isabs, sys.path), str(Path(__file__).absolute().parents[3])])
        self.child = subprocess.Popen(
            [sys.executable, "-P", "-m", worker.__name__, kind, *limits],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | ENVIRONMENT | {"PYTHONPATH": paths},
        )
        self.close = weakref.finalize(self, _end, self.child, os.getpid())
        self.layout = msgspec.convert(self._ask(content, width), Layout)

    def compute(self, what: Literal["outputs", "contributions"], values: Floats) -> Floats:
        """Calls that method of the format's `Scorer`."""
        width = len(self.layout.classes) if what == "outputs" else values.shape[1]
        found = np.empty((len(values), width))
        for start in range(0, len(values), BATCH[what]):
            rows = slice(start, start + BATCH[what])
            found[rows] = np.frombuffer(self._ask(what, values[rows].tobytes())).reshape(-1, width)
        return found

    def _ask(self, *request: Any) -> Any:
        with self.lock:
            try:
                reply = self._exchange(request)
                if "refusal" in reply:
                    raise InputError(reply["refusal"])
            except BaseException:
                # After an interrupt, its late reply would be taken for that to the next request.
                self.close()
                raise
        return reply["result"]

    def _exchange(self, request: tuple[Any, ...]) -> dict[str, Any]:
        assert self.child.stdin and self.child.stdout
        with suppress(BrokenPipeError):
            worker.send(self.child.stdin, request)
        with selectors.DefaultSelector() as selector:
            selector.register(self.child.stdout, selectors.EVENT_READ)
            has_answered = selector.select(self.seconds * PATIENCE)
        if has_answered and (reply := worker.receive(self.child.stdout)):
            return reply
        if not has_answered or self.child.wait() == -signal.SIGXCPU:
            raise InputError(f"it was stopped after {self.seconds} seconds without a result. It may be damaged.")
        raise InputError(f"it made {FORMAT_NAMES[self.kind]} crash or run out of memory. It may be damaged.")


def _end(child: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() == owner:
        child.kill()
        with suppress(BrokenPipeError), child:
            pass
