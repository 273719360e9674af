"""The rows in use, as every stage after ingestion sees them, and the account of what was read and dropped."""

from dataclasses import dataclass, field
from math import nan
from typing import Literal

import numpy as np

from fitreport.estimates import Alert
from fitreport.outcomes import AnyOutcome
from fitreport.outcomes.binary import Binary
from fitreport.outcomes.observed import Times
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases

LARGE_LOSS = 0.05
"""The share of the rows whose loss matters."""
LEAKING_AUC = 0.95
"""A predictor with this AUC by itself may give the outcome away."""
MISSING = "(missing)"
"""The label of the rows that have no value in a grouping's column."""
TRAINING, HELD_OUT, BASELINE, COMPETING, CENSORED = "training", "held-out", "baseline", "competing", "censored"
"""The names of some parts of the rows."""


@dataclass(frozen=True)
class Grouping:
    """A column that splits the rows into subgroups, periods or rating grades."""

    column: str
    labels: tuple[str, ...]
    codes: Ints
    """Each row's position in `labels`."""
    is_time: bool = False
    is_pooled: bool = False
    reference: str | None = None
    """Under `fairness`, the label of the group that the others are held against."""


@dataclass(frozen=True)
class Rows:
    cases: Cases
    held_out: Bools
    """True for the rows that nothing may be learnt from."""
    groupings: tuple[Grouping, ...] = ()
    grades: Grouping | None = None
    """Apart from the groupings, since no measure is worked out by grade."""
    blocks: Ints | None = None
    """Where the data set the folds: each row's value of the column, or stretch of time. -1 is in no fold."""
    times: Times | None = None
    """For the question of follow-up."""
    imputing: tuple[str, ...] = ()
    """The models that take `impute: indicator` by default, so that their rows with gaps are among these."""

    def groups(self, held_out: bool) -> dict[str, Ints]:
        """By `column=value`, the positions of each group's rows among those held out, or among the others."""
        found = {}
        for grouping in self.groupings:
            codes = grouping.codes[self.held_out == held_out]
            for code in np.unique(codes):
                found[f"{grouping.column}={grouping.labels[code]}"] = np.flatnonzero(codes == code)
        return found


@dataclass(frozen=True)
class Unused:
    """The rows that were dropped, which still show a shift in the population, and may yet get their outcomes."""

    weight: Floats
    is_pending: Bools
    """It lacks nothing but its outcome."""
    everyone: Rows | None = None
    """The rows in use and then these, with no outcomes. Only where there are periods, or outcomes to be expected."""


@dataclass(frozen=True)
class Size:
    """Of some rows. A copy for sharing has NaN for cases that it hides, and for the individuals unless they are few."""

    cases: float = 0.0
    """The sum of their weights as sampled."""
    individuals: float = 0.0
    """With sampling weights a row is one individual, however much it weighs."""


@dataclass(frozen=True)
class ColumnSummary:
    """A predictor or score on the rows used. `missing` counts cells among the rows read."""

    name: str
    kind: Literal["number", "category"]
    missing: int
    distinct: int
    quantiles: tuple[float, ...] = ()
    """Of a number: minimum, the three quartiles, maximum."""
    mean: float = nan
    deviation: float = nan
    sizes: dict[str, Size] = field(default_factory=dict)
    """Of a category's commonest levels, in the column's order; or of each value of a number that is a code."""
    present: Size = Size()
    absent: Size = Size()
    parts: "dict[str, ColumnSummary]" = field(default_factory=dict)
    """The same in each of `DataSummary.parts`, and in any `baseline`."""
    difference: float = nan
    """Standardised: between the training and held-out rows or, in the baseline's part, from that to the rows judged."""

    @property
    def unlisted(self) -> float:
        """The cases whose level is not among `sizes`."""
        rest = self.present.cases - sum(size.cases for size in self.sizes.values())
        return rest if rest > 1e-9 * self.present.cases else 0.0


@dataclass(frozen=True)
class HoldoutSummary:
    rule: str
    """Which rows were held out, as a phrase: "a random 30% of the rows, stratified by outcome"."""
    cases: float
    events: float
    class_cases: dict[str, float] = field(default_factory=dict)
    """As in `DataSummary`."""


@dataclass(frozen=True)
class MissingInColumn:
    name: str
    cases: float
    rate_if_missing: float
    rate_if_present: float
    p_value: float
    """That the two event rates are the same, adjusted by Bonferroni's rule for the number of columns with gaps."""
    class_name: str = ""
    """With several classes, the rates are the shares of this one, in which they differ most surely."""


@dataclass(frozen=True)
class MissingValues:
    """The missing values in the rows used."""

    columns: tuple[MissingInColumn, ...]
    """Most first."""
    patterns: tuple[tuple[tuple[str, ...], float, float], ...]
    """The commonest sets of columns that are missing together, each with its cases and their events.

    With several classes, the events are the cases of the rarest.
    """
    complete_cases: float


@dataclass(frozen=True)
class FoundClusters:
    """Why rows were taken to belong together, though the config named no `data.cluster`."""

    kind: Literal["identifier", "copies", "counts"]
    column: str = ""

    @property
    def members(self) -> str:
        """Completes "clusters of"."""
        return {"identifier": f"one {self.column}", "copies": "identical rows", "counts": "one row's trials"}[self.kind]


@dataclass(frozen=True)
class Coverage:
    """How well the rows that are judged stand for the file. Those inside `data.outcome_window` do not count."""

    unscored: float = 0.0
    """The share that lack a score, or another value that is needed, among all the rows or those with an outcome."""
    shifts_event_rate: bool = False
    """Whether leaving those out does so, beyond chance and by enough to matter."""
    no_outcome: float = 0.0
    """The share of the other rows that lack their outcome."""
    is_selective: bool = False
    """Whether those differ from the rows that have one, beyond chance and by enough to matter."""
    bias: float = 0.0
    """The excess of events among the rows with an outcome that their difference implies, over the rarer share."""
    bias_error: float = 0.0


@dataclass(frozen=True)
class Leak:
    """A predictor that may give the outcome away, with the AUC of its values or gaps alone."""

    column: str
    models: tuple[str, ...]
    kind: Literal["values", "gaps", "perhaps"]
    """`perhaps`: its AUC is under the limit, but the interval reaches that."""
    auc: float
    lower: float
    upper: float
    class_name: str = ""
    """With several classes: the class or cut that it tells from the rest."""


@dataclass(frozen=True)
class Binning:
    """How the scores of a long table were counted in bins, and the most that this can have changed."""

    bins: int
    auc_bound: float
    """Half the share of the pairs of an event and a non-event that a bin made into ties."""
    group_auc_bound: float
    """The largest such bound of any subgroup or period."""
    mean_width: float
    """Of a case's bin. It bounds the mean distance by which the scores were moved."""
    fullest: float
    """The largest share of the cases in a bin whose scores are not all equal."""
    apart: tuple[str, ...] = ()
    """The watched columns. They were counted apart from the scores, so nothing shows how the two go together."""


@dataclass(frozen=True)
class DataSummary:
    file_name: str
    reading: dict[str, str]
    """How the file was read, as labels and values for the report: {"Format": "delimited text", ...}."""
    rows_read: int
    rows_used: int
    dropped: dict[str, int]
    """Rows by reason. Each row counts once, so these and `rows_used` add up to `rows_read`."""
    outcome: str
    positive: tuple[str, ...]
    """The values that count as an event, as the file spells them; `negative` likewise."""
    negative: tuple[str, ...]
    cases: float
    events: float
    """With several classes, the cases of the rarest that occurs."""
    columns: tuple[ColumnSummary, ...]
    class_cases: dict[str, float] = field(default_factory=dict)
    """With several classes, the cases of each, in the scale's order."""
    parts: dict[str, Size] = field(default_factory=dict)
    """Of the `events`, `non-events`, any `competing` or `censored`, or each `class NAME`; and of any two samples."""
    alerts: tuple[Alert, ...] = ()
    coverage: Coverage = Coverage()
    leaks: tuple[Leak, ...] = ()
    """The surest first."""
    holdout: HoldoutSummary | None = None
    """`cases` and `events` above include these."""
    clusters: int = 0
    cluster_column: str = ""
    """The column that marks the clusters, if one does."""
    found_clusters: FoundClusters | None = None
    effective_cases: float | None = None
    """With sampling weights: how many equally weighted rows would be as informative, by Kish's formula."""
    event_rows: int = 0
    """How many rows are events, whatever their weights."""
    latest_time: str | None = None
    """The last day in `data.time` among the rows used or awaiting their outcomes, as 2024-01-31."""
    left_side: str = ""
    """The outcome, as a formula spells it."""
    trials: str = ""
    """Where each row of the file counts events out of trials: the column or sum that gives the trials."""
    missing_values: MissingValues | None = None
    durations: tuple[str, ...] = ()
    """The columns that hold lengths of time, read as days."""
    imputes_by_default: bool = False
    pending_rows: int = 0
    """Those that lack nothing but their outcome."""
    binning: Binning | None = None
    """Where the rows were reduced to counts. Each case is then a counted row, and has a frequency weight."""
    outcome_type: AnyOutcome = field(default_factory=Binary)
    """It says which questions apply, and has the words that depend on the type."""
