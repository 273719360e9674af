"""The errors that reach users, and help for writing their messages."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path


class InputError(ValueError):
    """The data, the config or the command cannot be used. The message names the cause and the remedy."""


class WorkflowError(RuntimeError):
    """A stage failed for a reason other than its input."""


@contextmanager
def prefixed(lead: str) -> Iterator[None]:
    """Puts `lead`, which says where the fault lies, before the message of any refusal."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{lead}{error}") from None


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
