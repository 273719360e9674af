"""The types of outcome. Each gives the cases and their weights, says which questions apply, and has its own words.

Importing this package loads no NumPy, as Snakemake imports it.
"""

from collections.abc import Mapping
from typing import Any

from fitreport.config.schema import Data
from fitreport.outcomes.binary import Binary
from fitreport.outcomes.censored import Censored
from fitreport.outcomes.classes import Classes
from fitreport.outcomes.pending import Pending
from fitreport.outcomes.protocol import OutcomeType, Question, Words

__all__ = [
    "AnyOutcome",
    "OutcomeType",
    "Question",
    "Words",
    "columns_of",
    "declared_in",
    "is_cut_at_as_of",
    "uses_as_of",
]

AnyOutcome = Binary | Censored | Classes | Pending
"""The tagged union in which an `OutcomeType` is stored."""


def declared_in(data: Data) -> Binary | Censored | Classes:
    """The type that the config gives the outcome, before any row is read."""
    if data.classes:
        return Classes.of(data)
    return Censored.of(data.follow_up) if data.follow_up else Binary()


def columns_of(data: Data) -> dict[str, str]:
    """The columns that the outcome needs besides its own, by the config keys that name them."""
    named = {f"data.follow_up.{key}": getattr(data.follow_up, key, None) for key in ("column", "start", "end")}
    return {key: column for key, column in named.items() if column is not None}


def uses_as_of(data: Data) -> bool:
    """Whether the outcomes that are read may depend on `as_of`."""
    return bool(data.outcome_window or data.follow_up)


def is_cut_at_as_of(written: Mapping[str, Any]) -> bool:
    """Whether giving a run an `as_of` would discard what happened later. `written` is a config's `data`, unchecked."""
    return bool((written.get("follow_up") or {}).get("start"))
