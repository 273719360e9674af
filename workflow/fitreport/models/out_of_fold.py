"""What each fold's fit makes of the rows that it left out."""

from dataclasses import dataclass, field

from fitreport.estimates import Alert
from fitreport.models.summary import Test
from fitreport.resampling.resample import LeftOut
from fitreport.stats.arrays import Bools, Floats


@dataclass(frozen=True)
class Importance:
    """The rise in held-out log loss when one column's values are drawn from other rows."""

    column: str
    rise: float
    error: float


@dataclass(frozen=True)
class EstimatorRanks:
    """A caller's estimator's ranks: of all the rows in use, and of the folds' rows in the order of `LeftOut`.

    With several classes, a row's rank is its probability of each.
    """

    rank: Floats
    out_of_fold: Floats
    importance: tuple[Importance, ...]
    unused_places: list[int] = field(default_factory=list)
    """The positions of the rows that it could score, among those that are not in use."""
    unused_rank: list[float | list[float]] = field(default_factory=list)
    event_class: str = ""
    """What a fitted estimator calls the event, or "each class". Its ranks are probabilities, with no folds."""


@dataclass(frozen=True)
class FoldSummary:
    column: str
    folds: int
    repeats: int
    is_basis: bool
    description: str = ""
    """Completes "Cross-validation used"."""
    are_groups: bool = False
    """Whether each fold is a group of its own, such as a centre."""
    leans: bool = True
    """As in `Folds`."""
    widening: float = 1.0
    against_chance: Test | None = None
    importance: tuple[Importance, ...] = ()
    alerts: tuple[Alert, ...] = ()
    weakness: float = 0.0
    """As in `Sample`."""


@dataclass(frozen=True)
class OutOfFold:
    summary: FoldSummary
    left_out: LeftOut
    calls: dict[str, Bools]
    """By tuned point: whether the threshold that was picked without its fold flags each of those rows."""
