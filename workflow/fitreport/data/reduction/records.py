"""What a reduction depends on. Plain records, so that a run that needs none does not load NumPy for them."""

from dataclasses import dataclass


class NotCountable(Exception):
    """Counts would give wrong figures for these rows. The message says why, and what would let counts serve."""


@dataclass(frozen=True)
class Binned:
    """A column whose numbers are put in bins."""

    name: str
    cuts: tuple[float, ...] = ()
    """No bin holds both a number above one of these and a number that is not."""
    closed_below: bool = False
    """Whether a number on an edge belongs to the bin above it."""


@dataclass(frozen=True, kw_only=True)
class Reduction:
    """The config's slice. Columns are named as the table spells them."""

    score: Binned
    shared: tuple[str, ...]
    """The columns by which everything is counted: the outcome, if the table has it, and the weights."""
    outcome: str | None
    groups: tuple[str, ...] = ()
    """Counted jointly, since the search for lack of fit looks at their combinations."""
    watched_groups: tuple[str, ...] = ()
    """Those of the `groups` that are watched for drift, which is also measured by period."""
    time: str | None = None
    period: str | None = None
    has_window: bool = False
    """Whether a row's date decides if it has an outcome."""
    watched: tuple[Binned, ...] = ()
    """Each is counted on its own, as are the watched columns that hold `levels`."""
    levels: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    schema: bytes
    """Arrow's, of these columns, in types that hold the values of every file."""

    @property
    def is_time_apart(self) -> bool:
        """No figure is by period and subgroup at once, so each has its own counts, unless dates drop rows."""
        return bool(self.time and self.groups and not self.has_window)


@dataclass(frozen=True)
class Piece:
    """What one file's job depends on."""

    folder: str
    path: str
    sha256: str
    reduction: Reduction


@dataclass(frozen=True)
class Counting:
    """How a table's rows are counted."""

    reduction: Reduction
    """With every cut. A file's job is given only those that its bins would otherwise miss."""
    pieces: dict[int, Piece]
    """By a number that follows from its path, so that a new file leaves the others' jobs as they are."""
