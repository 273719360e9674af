"""The subgroups and periods of a run. Their figures are the estimates that carry their names."""

from dataclasses import dataclass
from typing import Literal

from fitreport.analysis.records.estimates import Estimate


@dataclass(frozen=True)
class Group:
    name: str
    """`column=value`, as in measures.csv."""
    column: str
    label: str
    is_time: bool
    held_out: bool
    """Whether these are the group's held-out rows, on basis `holdout`, or its others. A group may have both."""
    cases: float
    events: float
    caveat: str
    """That it is too small to judge, or holds one class; otherwise empty."""
    clusters: int = 0
    """How many it has rows of. Within a single one, the rows are judged as independent."""


@dataclass(frozen=True, kw_only=True)
class GroupTest:
    """Whether one measure of one model differs between a column's groups, of those large enough to judge."""

    model: str
    column: str
    groups: int
    highest: Estimate
    """The figure whose interval starts highest; `lowest` is the one whose interval ends lowest."""
    lowest: Estimate
    p_value: float
    adjusted_p: float
    """By Holm's method, over the model's measures and columns."""
    verdict: Literal["differs", "slight", "no_sign"]


@dataclass(frozen=True)
class Subgroups:
    groups: tuple[Group, ...]
    estimates: tuple[Estimate, ...]
    tests: tuple[GroupTest, ...] = ()
    """For each model, the clearest difference first."""
