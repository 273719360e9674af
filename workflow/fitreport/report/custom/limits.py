"""Bounds on what a user's partials and style sheet may cost, so that a slip in one cannot hang a scheduled run."""

import multiprocessing
import resource
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

import psutil

from fitreport.errors import InputError

SECONDS = 5
MEMORY = 500_000_000
MOST_ADDED_CHARACTERS = 1_000_000


@contextmanager
def time_limit(seconds: float, error: Exception) -> Iterator[None]:
    """Raises `error` after so many seconds of processor time, and again should a library swallow it."""

    def stop(*_: object) -> None:
        raise error

    before = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.5)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def rehearse(work: Callable[[], object], name: str) -> None:
    """Do the work in a child process, which can be stopped even inside one huge operation, and raise its refusal."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_within_limits, args=(work, sender))
    child.start()
    sender.close()
    refusal = f"{name} takes over {SECONDS} seconds or {MEMORY // 10**6} MB of memory to render. Simplify it."
    with receiver, suppress(EOFError):
        refusal = receiver.recv()
    child.join()
    if refusal:
        raise InputError(refusal)


def _within_limits(work: Callable[[], object], sender: Connection) -> None:
    room = psutil.Process().memory_info().vms + MEMORY
    for kind, most in ((resource.RLIMIT_AS, room), (resource.RLIMIT_CPU, SECONDS + 2)):
        # A limit that is lower already cannot be raised, and need not be.
        with suppress(ValueError):
            resource.setrlimit(kind, (most, most))
    try:
        with time_limit(SECONDS, TimeoutError(f"it takes over {SECONDS} seconds to render")):
            work()
    except InputError as error:
        sender.send(str(error)[:2000])
    except (TimeoutError, MemoryError):
        return
    except Exception:
        # A fault of ours, which shows with its traceback when the work is done in earnest.
        sender.send("")
    else:
        sender.send("")
