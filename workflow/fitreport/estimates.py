"""Figures and curves with their uncertainty, and warnings about them."""

from dataclasses import dataclass, field
from math import nan
from typing import Literal

from fitreport.bases import Basis
from fitreport.stats.arrays import Floats

Severity = Literal["grave", "caution", "note"]

# Notes that come with nearly every figure of their kind. A report's table states each once.
IGNORES_FIT = "the interval treats the fitted scores as fixed, and so ignores the fitting"
IN_ONE_CLUSTER = "the group lies within one cluster, so its rows are taken as independent"
TUNED_HERE = "the threshold was tuned on these rows"

FEWEST_SHOWN = 5
"""The fewest cases that a mark, bar, level or group may stand for. The figures of fewer could point to a person."""


def is_small(cases: float) -> bool:
    # A sum of weights may fall short by rounding.
    return round(cases, 6) < FEWEST_SHOWN


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """One row of measures.csv. A number that is undefined is NaN, and `note` says why."""

    model: str = ""
    basis: Basis = Basis.EXTERNAL
    group: str = ""
    point: str = ""
    class_name: str = ""
    """Among several classes, the one that is held against the rest, or a cut. Empty for all classes together."""
    measure: str
    estimate: float = nan
    lower: float = nan
    upper: float = nan
    method: str = ""
    note: str = ""
    no_model: float = nan
    """What the measure would be with no model, for the report."""
    rows: str = ""
    """The rows of data that the note is about, as "row 3 and 2 more". Kept apart, as a shared copy names none."""

    @property
    def full_note(self) -> str:
        """The rows belong to the note's first clause."""
        first, separator, rest = self.note.partition("; ")
        return f"{first}, in {self.rows}{separator}{rest}" if self.note and self.rows else self.note


@dataclass(frozen=True)
class Alert:
    """A warning for page one. Grave: the figures may mislead. Caution: read them with care. Note: good to know."""

    severity: Severity
    text: str
    model: str = ""
    without_rows: str = ""
    """Where the text names single rows: the text for a report that must not."""
    topic: str = field(default="", compare=False)
    """What it is about, as warnings.csv has it. It is set where the warnings are gathered."""


@dataclass(frozen=True)
class Curve:
    x: Floats
    y: Floats


@dataclass(frozen=True)
class Band:
    x: Floats
    lower: Floats
    upper: Floats
