"""Whether a frozen model, a baseline or a record of the history means the same event as this run."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol, Self

from fitreport.formula.cutoffs import Cutoff
from fitreport.formula.names import DIGITS, number_label, plain


class Labelled(Protocol):
    @property
    def outcome(self) -> str | None: ...
    @property
    def positive(self) -> Iterable[str] | None: ...
    @property
    def negative(self) -> Iterable[str] | None: ...


@dataclass(frozen=True)
class Event:
    """An outcome's column and its labels, as far as they are known: either list of labels may be empty."""

    outcome: str
    positive: tuple[str, ...]
    negative: tuple[str, ...]

    @classmethod
    def of(cls, record: Labelled) -> Self:
        return cls(record.outcome or "", tuple(record.positive or ()), tuple(record.negative or ()))

    @property
    def is_plain(self) -> bool:
        """Whether it is the event that a config need not name."""
        return _keys(self.positive) <= {"1"}

    def shares_outcome(self, other: Self) -> bool:
        return plain(self.outcome) == plain(other.outcome)

    def shares_labels(self, other: Self) -> bool:
        return bool(_keys(self.positive) & _keys(other.positive) or _keys(self.negative) & _keys(other.negative))

    def opposed(self, other: Self) -> list[str]:
        """Its labels that the other puts in the opposite class."""
        sides = (self.positive, _keys(other.negative)), (self.negative, _keys(other.positive))
        return [label for labels, theirs in sides for label in labels if _key(label) in theirs]

    def contradiction(self, other: Self) -> str:
        """A phrase such as "takes 'a' for an event", or empty. In another column 0 and 1 may rightly swap."""
        labels = [each for each in self.opposed(other) if self.shares_outcome(other) or _key(each) not in ("0", "1")]
        if self.shares_outcome(other) and (self._is_cut_unlike(other) or other._is_cut_unlike(self)):
            labels = [*self.positive, *self.negative]
        return f"takes '{labels[0]}' for {'an ' if labels[0] in self.positive else 'a non-'}event" if labels else ""

    def _is_cut_unlike(self, other: Self) -> bool:
        """Whether its event is a cutoff, and the other has another, or has numbers on the wrong side of this one."""
        if (cutoff := Cutoff.of(self.positive)) is None:
            return False
        if theirs := Cutoff.of(other.positive):
            return theirs != cutoff
        sides = (other.positive, cutoff.opposite), (other.negative, cutoff)
        with suppress(ValueError):
            return any(wrong.holds(float(key)) for labels, wrong in sides for key in _keys(labels))
        return False


def _keys(labels: Iterable[str]) -> set[str]:
    return set(map(_key, labels))


def _key(label: str) -> str:
    with suppress(ValueError):
        return number_label(float(label.replace(",", ".")))
    return DIGITS.get(plain(label), plain(label))
