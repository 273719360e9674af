"""The basis of a figure: which rows it was measured on, and how they stand to those that the model learnt from."""

from enum import StrEnum
from typing import Literal, Self

JudgedRows = Literal["learnt_from", "resampled", "folds", "held_out", "as_given", "awaited", "none"]


class Basis(StrEnum):
    """Its value is the name that the tables and stored files give it."""

    rows: JudgedRows

    APPARENT = "apparent", "learnt_from"
    EXTERNAL = "external", "as_given"
    CORRECTED = "corrected", "resampled"
    OUT_OF_BAG = "out_of_bag", "resampled"
    CROSS_VALIDATED = "cross_validated", "folds"
    HOLDOUT = "holdout", "held_out"
    EXPECTED = "expected", "awaited"
    STATED = "stated", "none"
    REFIT_ON_ORIGINAL = "refit_on_original", "none"

    def __new__(cls, value: str, rows: JudgedRows = "none") -> Self:
        member = str.__new__(cls, value)
        member._value_, member.rows = value, rows
        return member

    @property
    def is_learnt_from(self) -> bool:
        """Whether the model was fitted to these very rows, which flatters it."""
        return self.rows == "learnt_from"

    @property
    def is_as_given(self) -> bool:
        """Whether the scores are judged as they came, with nothing fitted here."""
        return self.rows == "as_given"

    @property
    def is_bootstrapped(self) -> bool:
        """Whether the figure is the bootstrap's estimate of how the model would do on new rows."""
        return self.rows == "resampled"

    @property
    def is_by_folds(self) -> bool:
        return self.rows == "folds"

    @property
    def is_held_out(self) -> bool:
        return self.rows == "held_out"

    @property
    def is_counted_on_new_rows(self) -> bool:
        """Whether each row was scored, and flagged, by what was learnt without it."""
        return self.is_by_folds or self.is_held_out

    @property
    def awaits_outcomes(self) -> bool:
        """Whether the figure is what the probabilities imply, with no outcome seen."""
        return self.rows == "awaited"
