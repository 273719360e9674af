"""What the search needs of a fit, whatever its outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

from fitreport.evaluation.lack_of_fit.candidates import Candidate
from fitreport.evaluation.lack_of_fit.records import Finding, FitTest
from fitreport.stats.added_columns import Added
from fitreport.stats.arrays import Floats


@dataclass(frozen=True)
class Change:
    """The mean absolute change in probability from one fit to another."""

    moved: float
    """The probability that passes from some classes to others."""
    by_side: Floats
    """For each yes/no question that the fit answers."""


@dataclass(frozen=True)
class Scanned:
    candidate: Candidate
    added: Added
    change: Change
    """After one Newton step."""


class Fit(Protocol):
    @property
    def work(self) -> float:
        """Of one refit: the rows times the squared columns."""

    @property
    def refit_budget(self) -> float:
        """The work that may go into confirming one round of tests."""

    @property
    def sizeable(self) -> Floats:
        """For each side, the least change that matters."""

    def scan(self, candidates: Sequence[Candidate]) -> Iterator[Scanned]:
        """The score test of each candidate that adds anything."""

    def dispersion(self) -> FitTest | None:
        """The test for overdispersion, with no verdict yet. None if there is none."""

    @property
    def is_independent(self) -> bool: ...

    def refit(self, scanned: Scanned) -> tuple[Change, float]:
        """What mending this fault changes, and the fall in deviance."""

    def gain_of(self, scanned: Sequence[Scanned]) -> float:
        """The fall in deviance from mending all these at once, less 2 for each coefficient."""

    def mend(self, candidate: Candidate, row: FitTest, level: float) -> tuple[Finding, Self]:
        """The fault with its picture, and the fit without it. The finding has no remedy if none mends it."""

    def flattery(self, mended: Self, luck: float) -> float:
        """About how much these rows overstate the mended fit's AUC."""
