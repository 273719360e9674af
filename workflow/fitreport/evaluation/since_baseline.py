"""How a run differs from its baseline. `monitoring` fills these records in, and the questions read them."""

from dataclasses import dataclass, replace
from math import isnan, nan
from operator import attrgetter
from typing import Literal

from fitreport.bases import Basis
from fitreport.data.cohort import MISSING
from fitreport.estimates import FEWEST_SHOWN, Estimate
from fitreport.stored.summary import Distribution, Tally
from fitreport.words import quoted, some_of

KINDS = {"score": "the scores of", "predictor": "the predictor"}
ShareKind = Literal["missing", "new_levels", "outside", "stuck"]
Fault = Literal["", "absent", "now_text", "now_numbers"]
FAULTS = {
    "absent": "is not in the file",
    "now_text": "holds text, where the baseline had numbers",
    "now_numbers": "holds numbers, where the baseline had text",
}
SHARES = {
    "missing": "gaps",
    "new_levels": "new levels",
    "outside": "values outside the baseline's range",
    "stuck": "rows at one value",
}


@dataclass(frozen=True, kw_only=True)
class Share:
    """A share of the rows that rises when a feed breaks. That of `stuck` is among the rows with a value."""

    what: ShareKind
    before: float
    """For `stuck`, it is that of the value's whole bin, and so at least the value's."""
    now: float
    lower: float
    upper: float
    limit: float
    """Above this the rise matters."""
    p_value: float
    """How often chance alone gives a rise as large."""

    @property
    def matters(self) -> bool:
        return self.now > self.limit


@dataclass(frozen=True, kw_only=True)
class Watch:
    """A column's tally, with what it is held against."""

    tally: Tally
    baseline: Distribution
    """With its levels merged as today's are, and sized by what today's rows show of their weights and clusters."""
    is_clustered: bool


@dataclass(frozen=True, kw_only=True)
class Shift:
    """How far a distribution has moved from the baseline's. Rows with no outcome yet count too."""

    kind: Literal["score", "predictor"]
    name: str
    """Of the model, or of the column."""
    class_name: str = ""
    """Of several classes, the one whose probabilities the scores are."""
    models: tuple[str, ...] = ()
    """Those that it bears on."""
    group: str = ""
    """A period, as `column=value`; empty for all the rows."""
    psi: float
    lower: float = nan
    """The interval is of the PSI between the two populations."""
    upper: float = nan
    by_chance: float
    """The mean PSI of two samples of these sizes from one population."""
    chance_limit: float
    """Chance alone keeps the PSI below this, as often as the config's level."""
    p_value: float
    """How often chance alone gives a PSI as large."""
    is_severe: bool = False
    """It reaches the margin, far beyond chance, and a model that it bears on fails on drift."""
    is_coarse: bool = False
    """The baseline is of format 1, and counted levels that differ in letter case as one."""
    cases: float
    bins: tuple[str, ...]
    before: tuple[float, ...]
    """Shares by bin, as `now`."""
    now: tuple[float, ...]
    new_levels: tuple[str, ...] = ()
    """Those that the baseline does not name, commonest first, where their share has grown."""
    rare_new_levels: int = 0
    """How many more have too few cases to be named."""
    shares: tuple[Share, ...] = ()
    """Those that the baseline holds enough for. A period has none, and no `watch`."""
    watch: Watch | None = None
    fault: Fault = ""
    """If there is one, all its values count as gaps."""

    @property
    def subject(self) -> str:
        return f"the input {quoted(self.name)}" if self.kind == "predictor" else f"the scores{self._for_class}"

    @property
    def full_name(self) -> str:
        return f"{KINDS[self.kind]} '{self.name}'{self._for_class}"

    @property
    def _for_class(self) -> str:
        return f" for {quoted(self.class_name)}" if self.class_name else ""

    @property
    def figure(self) -> Estimate:
        row = Estimate(class_name=self.class_name, group=self.group, measure="psi")
        return replace(row, estimate=self.psi, lower=self.lower, upper=self.upper)

    def share(self, what: ShareKind) -> Share | None:
        return next((each for each in self.shares if each.what == what), None)

    def on_share(self, share: Share) -> str:
        """What a rise in this share means, as a clause."""
        if self.fault:
            return f"{self.subject} {FAULTS[self.fault]}"
        if share.what == "stuck":
            verb = "is" if self.kind == "predictor" else "are"
            return f"{self.subject} {verb} stuck at one value, which {percent(share.now)} of the rows have"
        rise = f"{percent(share.now)} of the rows, up from {percent(share.before)}"
        if (self.kind, share.what) == ("score", "missing"):
            return f"there is no score in {rise}"
        return f"{self.subject} {'has' if self.kind == 'predictor' else 'have'} {SHARES[share.what]} in {rise}"

    def missing(self, shares: tuple[float, ...]) -> float:
        """The share of gaps, in `before` or `now`."""
        return shares[-1] if self.bins[-1] == MISSING else 0.0

    @property
    def is_beyond_chance(self) -> bool:
        return self.psi > self.chance_limit

    @property
    def has_new_levels(self) -> bool:
        return bool(self.new_levels or self.rare_new_levels)

    @property
    def on_new_levels(self) -> str:
        names = [some_of(map(quoted, self.new_levels))] if self.new_levels else []
        if self.rare_new_levels:
            names.append(f"{self.rare_new_levels:,} of fewer than {FEWEST_SHOWN} cases")
        return f"{quoted(self.name)} has levels that were absent or rare in the baseline: {'; also '.join(names)}."


def percent(share: float) -> str:
    return f"{share:.1%}".replace(".0%", "%")


@dataclass(frozen=True, kw_only=True)
class Change:
    """A figure on its leading basis, less the baseline's on its own. The two samples are taken as independent."""

    model: str
    class_name: str = ""
    group: str = ""
    point: str = ""
    measure: str
    basis: Basis
    baseline_basis: str
    now: float
    before: float
    change: float
    lower: float
    upper: float

    @property
    def direction(self) -> str:
        """`higher` or `lower` if the interval leaves out 0, `unclear` if it holds 0, and empty if there is none."""
        if isnan(self.lower) or isnan(self.upper):
            return ""
        return "higher" if self.lower > 0 else "lower" if self.upper < 0 else "unclear"


@dataclass(frozen=True)
class SinceBaseline:
    as_of: str
    """The baseline's date; `cases` and `events` are the baseline's too."""
    cases: float
    events: float
    matched: dict[str, str]
    """For each model that has a counterpart in the baseline, its name there."""
    changes: tuple[Change, ...]
    """That of the measure `prevalence` is the shift in the event rate."""
    shifts: tuple[Shift, ...]
    """Of all the rows."""
    by_period: tuple[Shift, ...] = ()

    def find(self, model: str, measure: str, point: str = "", group: str = "", class_name: str = "") -> Change | None:
        key, place = (
            (model, measure, point, group, class_name),
            attrgetter("model", "measure", "point", "group", "class_name"),
        )
        return next((each for each in self.changes if place(each) == key), None)
