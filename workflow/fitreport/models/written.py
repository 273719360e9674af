"""An equation as the report prints it."""

from dataclasses import dataclass

Level = tuple[str, str]
"""A column and one of its levels."""


@dataclass(frozen=True)
class Line:
    """A linear predictor is the sum of each line's expression times its coefficient."""

    expression: str
    """Empty for the constant."""
    coefficients: tuple[float, ...]
    """One for each of the equation's `predictors`."""
    levels: tuple[Level, ...] = ()
    """Those that the expression names."""


@dataclass(frozen=True)
class Input:
    name: str
    """As the expressions spell it."""
    source: str
    """The column, as the data spell it."""
    known_levels: tuple[str, ...] = ()
    fill: str = ""
    """What stands for a missing value."""
    limits: str = ""
    """The least and greatest that a fill may be, which are the values of single rows."""


@dataclass(frozen=True)
class Constants:
    """A table of further figures that the steps refer to."""

    caption: str
    titles: tuple[str, ...]
    rows: tuple[tuple[str, tuple[float, ...]], ...]
    digits: int = 6


@dataclass(frozen=True, kw_only=True)
class Written:
    predictors: tuple[str, ...] = ()
    """The symbol of each linear predictor."""
    lines: tuple[Line, ...] = ()
    steps: tuple[str, ...] = ()
    """Assignments that lead from the linear predictors to the probabilities."""
    notes: tuple[str, ...] = ()
    constants: Constants | None = None
    takes: tuple[Input, ...] = ()
    digits: int = 0
    """The significant digits that keep each linear predictor within `TOLERANCE` on rows like the run's."""
    at_extremes: tuple[str, ...] = ()
    """The columns that have a knot on their least and greatest values."""
    is_private: bool = False
    """Whether it is `bin_rows` that withholds all of it."""
    withheld: str = ""
    """Why all of it, or some lines, cannot be shown."""
