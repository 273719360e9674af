"""The errors that reach users, and help for writing their messages."""

import sys
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path


class InputError(ValueError):
    """The data, the config or the command cannot be used. The message names the cause and the remedy."""


class WorkflowError(RuntimeError):
    """A stage failed for a reason other than its input."""


class ReportWarning(UserWarning):
    """A row of warnings.csv, for a caller who would otherwise see only the figures."""


@contextmanager
def prefixed(lead: str) -> Iterator[None]:
    """Puts `lead`, which says where the fault lies, before the message of any refusal."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{lead}{error}") from None


class _IgnoredWarnings:
    """The filters belong to the whole process, so the first call in sets them, and the last out puts them back."""

    def __init__(self) -> None:
        self.lock, self.calls, self.restore = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self.lock:
            if not self.calls:
                self.restore.enter_context(warnings.catch_warnings(action="ignore", category=RuntimeWarning))
                warnings.filterwarnings("ignore", module=r"(scipy|statsmodels)\.")
            self.calls += 1

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.calls -= 1
            if not self.calls:
                self.restore.close()


_IGNORED = _IgnoredWarnings()


@contextmanager
def without_numerical_warnings() -> Iterator[None]:
    """A figure that overflows or has no value is reported with its reason, so the libraries' warnings add nothing.

    NumPy's handling of errors is set aside too, as a caller may have made it raise. Both are as they were afterwards.
    """
    numpy = sys.modules.get("numpy")
    with _IGNORED, numpy.errstate(all="ignore") if numpy else ExitStack():
        yield


def check_the_path(path: Path) -> str:
    """The remedy for a file that cannot be read, with the nearest name in its folder."""
    beside = []
    with suppress(OSError):
        beside = [each.name for each in path.parent.iterdir()]
    hint = nearest(path.name, beside) if path.name not in beside else ""
    return f"Check the path; one in a config starts from the config's folder.{hint}"


def nearest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the known name closest to `name`, with a leading space; empty when none is close."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.6)
    return f" Did you mean '{by_folded[matches[0]]}'?" if matches else ""
