"""What the search for lack of fit finds."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import nan
from typing import Literal, get_args

from fitreport.bases import Basis
from fitreport.stats.arrays import Bools, Floats

Family = Literal[
    "overall",
    "curvature",
    "interaction",
    "link",
    "omitted",
    "slice",
    "dispersion",
    "proportional_odds",
    "proportional_hazards",
]
# Worst first.
Verdict = Literal["misfit", "slight", "no_sign", ""]
# A significant fault is a misfit from this change in probability up, as a share of the rarer class's.
SIZEABLE = 0.05
# In the column `term`: the test of all the terms at once, and what follows a term of a competing event's hazard.
WHOLE_MODEL, COMPETING = "(all terms)", "(competing event)"


@dataclass(frozen=True, kw_only=True)
class FitTest:
    """One row of fit_tests.csv."""

    test: Family
    term: str = ""
    statistic: float = nan
    df: float = nan
    p_value: float = nan
    adjusted_p: float = nan
    """For the whole search."""
    change: float = nan
    """The mean absolute change in probability that the remedy makes."""
    verdict: Verdict = ""
    """Empty where no test could be made."""
    remedy: str = ""
    note: str = ""


def worst(rows: Iterable[FitTest]) -> Verdict:
    verdicts = {row.verdict for row in rows}
    return next((verdict for verdict in get_args(Verdict) if verdict in verdicts), "")


@dataclass(frozen=True)
class Axis:
    """A variable in bins."""

    name: str
    middles: Floats
    """For a number: its mean in each bin, which is NaN in that of its missing values."""
    labels: tuple[str, ...]
    is_number: bool


@dataclass(frozen=True)
class Residuals:
    """Observed less predicted, in the bins of one variable or the cells of two. NaN where the cases are too few."""

    axes: tuple[Axis, ...]
    mean: Floats
    limit: Floats
    """A right model keeps this far from 0, in the config's share of bins."""
    mended: Floats
    """What the remedy adds to the probability."""

    @property
    def is_beyond_chance(self) -> Bools:
        return abs(self.mean) > self.limit


@dataclass(frozen=True)
class Finding:
    """One step of the remedy: the test as it stood once the findings before it were mended."""

    test: FitTest
    along: tuple[str, ...]
    """The one or two terms that it concerns, if any."""
    residuals: Residuals | None
    """None in a shared copy, if its marks stood for single rows."""
    of_class: str = ""
    """With several classes: the class or the cut in which it shows most, and which the residuals are of."""
    is_competing: bool = False
    """Whether it lies in a Cox model's hazard of a competing event."""


@dataclass(frozen=True, kw_only=True)
class LackOfFit:
    basis: Basis
    overall: FitTest
    """Its remedy is a whole formula."""
    tests: tuple[FitTest, ...] = ()
    """Each against the model as it stands."""
    findings: tuple[Finding, ...] = ()
    """Strongest first."""
    link: str = ""
    """The link that goes with the remedy, if it is another."""
    method: str = ""
    """Likewise the `method`."""
    columns: tuple[str, ...] = ()
    """The columns that the search looked along."""
    left_open: float = nan
    """The mean change in probability of the largest fault that may have gone unfound."""
    unexplained: float = 0
    """The same for a pattern in the residuals that is beyond chance. It is not looked for beside a misfit."""
    events: float = nan
    """Among the rows searched."""
    rarest: str = ""
    """With several classes: the class or cut that is rarest, or whose rest is. `events` are the cases of that side."""
    cases: float = nan
    """With several classes: all that were searched."""
    flattery: float = nan
    """About how much the remedy's AUC on these rows is overstated, because they chose it."""
    left_out: str = ""
    """What the budget had no room for, as a sentence."""
    is_recalibrated: bool = False
    """Whether the tests are of the scores with a new intercept and slope."""
    sizeable: float = nan
    """The mean change in probability from which a fault is a misfit."""
    is_unfinished: bool = False
    """The remedy stopped at its limit of steps, with a fault still showing."""
    rests_on_rows: int = 0
    """The number of influential rows, if the search finds no fault without them; otherwise 0."""

    @property
    def misfits(self) -> list[Finding]:
        return [finding for finding in self.faults if finding.test.verdict == "misfit"]

    @property
    def overdispersion(self) -> FitTest | None:
        """The test that shows it. None if it goes once the other faults are mended, or clusters allow for it."""
        tests = (finding.test for finding in self.findings)
        return next((test for test in tests if test.test == "dispersion" and test.remedy), None)

    @property
    def rarer_share(self) -> float:
        return self.sizeable / SIZEABLE

    @property
    def faults(self) -> list[Finding]:
        """The findings, but for overdispersed counts that are already taken as clusters."""
        return [each for each in self.findings if each.test.test != "dispersion" or each.test.remedy]

    @property
    def standing(self) -> Verdict:
        """The overall verdict, without overdispersion that clusters allow for or that other faults explain."""
        rows = [*(row for row in self.tests if row.test != "dispersion"), *(each.test for each in self.faults)]
        return worst(rows)

    @property
    def has_wrong_shape(self) -> bool:
        """Whether a misfit lies in the probabilities themselves, and not only in the spread of the counts."""
        return any(finding.test.test != "dispersion" for finding in self.misfits)
