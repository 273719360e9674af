"""What a run leaves for programs and for later runs: summary.json, distributions.json and the history's records.

These are stored formats. A field that an older release could not safely ignore needs a new format.
"""

from dataclasses import dataclass, field, replace
from math import isclose
from typing import Literal

from fitreport.bases import Basis
from fitreport.stored.audit import StoredAudit
from fitreport.stored.curves import Attribution, StoredCurve

SUMMARY_FORMAT = 3
"""A batch with no outcomes needs format 2, as a reader of format 1 would divide by its cases.

Several classes need format 3, as an earlier reader would take one class's figure for that of all.
"""
DISTRIBUTIONS_FORMAT = 2
"""Format 1 counted all the rows that were read, those learnt from and those dropped among them."""


@dataclass(frozen=True, kw_only=True)
class StoredEstimate:
    """A measure on its leading basis. A number that is undefined or infinite is None."""

    measure: str
    point: str = ""
    group: str = ""
    class_name: str = ""
    basis: str
    estimate: float | None
    lower: float | None
    upper: float | None


@dataclass(frozen=True, kw_only=True)
class CheckOutcome(StoredEstimate):
    model: str
    rule: str
    verdict: Literal["pass", "fail", "inconclusive"]
    more_events: float | None
    column: str = ""
    """For the PSI of a predictor."""
    gap: str = ""
    """`difference` or `ratio`, where the figures are of the group against its reference."""
    standard: bool = False
    """If so, it comes with the baseline, and not from the config's `checks`."""
    batches: int = 1
    """How many of the latest batches the figures are of."""
    reason: str = ""
    """Of a standard check: a sentence with what it watches, its figure and its limit."""
    began: str = ""
    """Of a standard check that fails: the date of the batch at which the change most likely began."""

    def fails(self, inconclusive_fails: bool) -> bool:
        """`inconclusive_fails` bears on the config's own checks alone."""
        return self.verdict == "fail" or (self.verdict == "inconclusive" and inconclusive_fails and not self.standard)


@dataclass(frozen=True, kw_only=True)
class StoredVerdict:
    """One row of verdicts.csv. The figure is the one that the verdict mostly rests on, if there is one."""

    model: str
    question: str
    verdict: Literal["pass", "fail", "inconclusive", "not_examined"]
    basis: str = ""
    measure: str = ""
    estimate: float | None = None
    lower: float | None = None
    upper: float | None = None
    reason: str
    class_name: str = ""
    """That of the figure."""


@dataclass(frozen=True, kw_only=True)
class Tally:
    """How a batch's scores or one of its inputs fall into the baseline's bins, so that batches can be added up."""

    kind: Literal["score", "predictor"]
    name: str
    bins: str
    """A hash of the baseline's distribution. Only tallies with the same one add up."""
    shares: tuple[float, ...]
    """Of all the rows, as `Distribution.counts` is laid out."""
    dropped: float
    """The share of the rows that the run could not use."""
    effective_cases: float
    outside: float = 0
    """The share that lies outside the baseline's `range`."""
    commonest: float = 0
    """The share that has the commonest value."""
    commonest_bin: int = 0


@dataclass(frozen=True, kw_only=True)
class RunSummary:
    format: int = 1
    as_of: str
    data_sha256: str
    config_sha256: str
    """Of the keys that bear on the figures."""
    outcome: str
    positive: tuple[str, ...] = ()
    """The values that count as an event. The first release stored neither these, `negative` nor `positive_when`."""
    negative: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    """The scale of an outcome with several classes. It has no `positive` or `negative`, and `events` is 0."""
    ordered: bool = False
    positive_when: Literal["above", "at_or_above"] | None = None
    cases: float
    events: float
    level: float
    verdict: Literal["pass", "fail", "inconclusive"] | None
    """The worst of the checks; None if there are none."""
    checks: tuple[CheckOutcome, ...]
    lead_model: str = ""
    """The model that page one is about. Earlier releases stored neither this nor `verdicts`."""
    verdicts: tuple[StoredVerdict, ...] = ()
    warnings: tuple[str, ...]
    models: dict[str, tuple[StoredEstimate, ...]]
    """The measures with no threshold, and those at the chosen one. With no outcomes, those that need none."""
    horizon: str = ""
    roc_part: str = ""
    """What the partial AUC is over, if there is one."""
    stated: dict[str, str] = field(default_factory=dict)
    """The prevalence, costs and β that some measures rest on. Earlier releases have them in the manifest alone."""
    series: dict[str, str] = field(default_factory=dict)
    """By model, a hash of it and the baseline. Batches add up only within a series."""
    revision: int = 0
    """Among the records of one date, a later run has a higher number."""
    sketch: str = ""
    """Tells whether two batches share rows. Empty without a history, where the scores cannot tell, and in an export."""
    pending: float = 0
    """The cases that were scored but have no outcome yet. `cases` and `events` are of the others."""
    expected: dict[str, tuple[StoredEstimate, ...]] = field(default_factory=dict)
    """By model, of both together."""
    psi: dict[str, StoredEstimate] = field(default_factory=dict)
    """Of each model's scores, against the baseline. With classes, of the class that moved most."""
    tallies: tuple[Tally, ...] = ()
    """An export has none, as they count rare levels too."""
    curves: dict[str, StoredCurve] = field(default_factory=dict)
    """By model, for the runs that take this one as their baseline."""
    attributions: dict[str, Attribution] = field(default_factory=dict)
    """By model: why its figures differ from the baseline's."""
    audit: StoredAudit | None = None
    """It stays the last field: a baseline is known by the text before it."""

    @property
    def pending_share(self) -> float:
        return self.pending / (self.pending + self.cases) if self.pending else 0

    def figures(self, model: str) -> tuple[StoredEstimate, ...]:
        """Earlier releases kept the flag rate of all the rows under `expected` alone, and none such for a group."""
        own = self.models.get(model, ())
        if self.classes:
            return own
        rate = next((each for each in self.expected.get(model, ()) if each.measure == "flag_rate"), None)
        stored = next((each for each in own if (each.measure, each.group) == ("flag_rate", "")), None)
        if rate is None or (stored and isclose(stored.estimate or 0, rate.estimate or 0)):
            return own
        return (*(each for each in own if each.measure != "flag_rate"), replace(rate, basis=Basis.EXTERNAL))


@dataclass(frozen=True, kw_only=True)
class Distribution:
    """Cases by bin. The bins are those between `edges`, closed on the right, or else the `levels` and all others.

    A last bin counts the missing values.
    """

    edges: tuple[float, ...] | None = None
    levels: tuple[str, ...] | None = None
    counts: tuple[float, ...]
    """Of the rows that the run's figures are of: those held out, if any are."""
    dropped: tuple[float, ...] | None = None
    """Of the rows that it could not use, or the held-out part's share of those. None in format 1."""
    effective_cases: float
    """How many independent, equally weighted rows they are worth."""
    range: tuple[float, float] | None = None
    """Of numbers: it holds all but the few most extreme at each end. Earlier releases stored none."""
    outside: float = 0
    """The share of all the rows that lies outside `range`."""
    effective_in_bins: float | None = None
    """With sampling weights: as `effective_cases`, but so few that no bin counts as more rows than it is worth."""

    @property
    def is_empty(self) -> bool:
        """Whether it had only gaps, and so is of neither type."""
        return not any(self.counts[:-1]) and not any((self.dropped or ())[:-1])


@dataclass(frozen=True)
class Spread:
    """Of a column of numbers, on the rows that the run's figures are of."""

    mean: float
    deviation: float
    quartiles: tuple[float, float, float]


@dataclass(frozen=True, kw_only=True)
class Distributions:
    format: int = DISTRIBUTIONS_FORMAT
    scores: dict[str, Distribution]
    """By model or, for the probabilities of several classes, by `score_name`."""
    predictors: dict[str, Distribution]
    spreads: dict[str, Spread] = field(default_factory=dict)
    """Earlier releases stored none. They stand apart, as a history knows a `Distribution` by its hash."""


def score_name(model: str, class_name: str) -> str:
    return f"{model}: {class_name}" if class_name else model
