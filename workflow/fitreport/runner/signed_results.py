"""Tells the user when a run replaces results that were signed."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fitreport.stages.publish import MANIFEST
from fitreport.stored import signatures


def signatures_of(out: Path) -> Path | None:
    """The folder of the signatures of the results in place, if they have any."""
    with suppress(OSError):
        place = signatures.place_for(out, (out / MANIFEST).read_bytes())
        return place if signatures.held_in(place) else None
    return None


def say_if_replaced(out: Path, before: Path | None) -> None:
    if before is not None and signatures_of(out) != before:
        print(
            "The results have changed, so their signatures no longer hold. "
            f"They are kept in {before}, with the manifest that they signed.",
            file=sys.stderr,
        )


@contextmanager
def watching_signatures(out: Path) -> Iterator[None]:
    """Speaks in a quiet run too, and in one that fails after publishing."""
    before = signatures_of(out)
    try:
        yield
    finally:
        say_if_replaced(out, before)
