"""What each fold's fit makes of the rows that it left out."""

from dataclasses import dataclass, field

from fitreport.estimates import Alert
from fitreport.models.summary import Test
from fitreport.stats.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Importance:
    """The rise in held-out log loss when one column's values are drawn from other rows."""

    column: str
    rise: float
    error: float


@dataclass(frozen=True)
class Predictions:
    """Of a caller's estimator: for all the rows in use, and in the order of `OutOfFold.rank`."""

    rank: Floats
    out_of_fold: Floats
    importance: tuple[Importance, ...]
    unused_places: list[int] = field(default_factory=list)
    """Those that it could score, among the rows that are not in use."""
    unused_rank: list[float] = field(default_factory=list)
    event_class: str = ""
    """Of an estimator that came fitted: its own name for the event. Its ranks are probabilities, with no folds."""


@dataclass(frozen=True)
class FoldSummary:
    kind: str
    column: str
    folds: int
    repeats: int
    is_basis: bool
    widening: float = 1.0
    against_chance: Test | None = None
    importance: tuple[Importance, ...] = ()
    alerts: tuple[Alert, ...] = ()


@dataclass(frozen=True)
class OutOfFold:
    """Each array has an entry for each row that a fold leaves out, fold by fold and repeat by repeat."""

    summary: FoldSummary
    place: Ints
    """Among the training rows."""
    weight: Floats
    fold: Ints
    """Counted on through the repeats."""
    rank: Floats
    calls: dict[str, Bools]
    """By tuned point: whether the threshold that was picked without this fold flags the row."""
