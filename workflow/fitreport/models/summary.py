"""What a model is, and how its fit went."""

from dataclasses import dataclass, field
from enum import IntFlag
from math import inf, nan
from typing import Literal

from fitreport.estimates import Alert, Estimate
from fitreport.models.written import Written
from fitreport.stats.arrays import Floats


class Trouble(IntFlag):
    """What can befall a refit."""

    FAILED = 1
    SEPARATED = 2
    LOST_LEVEL = 4


@dataclass(frozen=True, kw_only=True)
class Description:
    """A predictor in the words that the report prints, which is all that the report knows of its kind."""

    phrase: str
    """Completes "Predictions come from"."""
    label: str
    """For a table of models, with `detail` beneath it."""
    method: str
    """Follows its name in the methods: "was a ..."."""
    detail: str = ""
    family: str = ""
    """Stands before its formula in the section on the model, and `account` after it."""
    account: str = ""
    kind: str = "model"
    about_kind: str = ""
    """Said once for all the models of its kind; so are the next two, with their names in place of {}."""
    notice: str = ""
    """For page one."""
    remark: str = ""
    """For the section on the model."""
    held_elsewhere: str = ""
    """What a paper would have to add, for a reader to compute the scores."""
    fills: str = ""
    """What the model does with a missing value, if it can score such a row. The text follows its name."""
    column: str = ""
    """The data's column that holds its scores, if one does."""
    own_threshold: Literal["", "kept", "overridden"] = ""
    """What became of the threshold that it brought, if it brought one."""
    brings_costs: bool = False
    """Whether the run's cost matrix is the one that it was frozen with."""


@dataclass(frozen=True)
class Coefficient:
    """One row of coefficients.csv. Where no Wald figure is sound they are NaN, and `note` says why."""

    term: str
    estimate: float = nan
    std_error: float = nan
    lower: float = nan
    upper: float = nan
    p_value: float = nan
    note: str = ""
    class_name: str = ""
    """In a multinomial fit, the class whose log-odds against the first it belongs to."""


@dataclass(frozen=True)
class TermPart:
    """One factor of a term or of a design column."""

    term: str
    levels: tuple[str, ...] = ()
    """Its level, then any reference. Each is spelt `column[level]`, which is how a rare one is found and hidden."""
    start: int = 0
    """Where the level begins in each."""

    @property
    def in_words(self) -> str:
        forms = ("{}", "{}: {}", "{}: {} (against {})")
        return forms[len(self.levels)].format(self.term, *(each[self.start : -1] for each in self.levels))


@dataclass(frozen=True)
class Test:
    name: str
    statistic: float
    df: float
    p_value: float


@dataclass(frozen=True)
class FittedCurve:
    """A model with one numeric predictor, drawn over its data."""

    predictor: str
    x: Floats
    probability: Floats
    lower: Floats
    upper: Floats
    marks_x: Floats
    """The data: one mark for each distinct value and outcome or, if `binned`, for each bin and outcome."""
    marks_outcome: Floats
    marks_cases: Floats
    binned: bool


@dataclass(frozen=True)
class SampleSize:
    """The fewest cases that Riley's three criteria ask for, to fit this many parameters."""

    for_shrinkage: float
    """So that the slopes need shrinking by no more than 10%."""
    for_optimism: float
    """So that Nagelkerke's R² is overstated by no more than 0.05."""
    for_event_rate: float
    """So that the overall risk is known to within 0.05."""
    r_squared: float
    """The Cox and Snell R² that the first two assume."""
    r_squared_source: str
    """Where it comes from, as a phrase."""

    @property
    def needed(self) -> float:
        return max(self.for_shrinkage, self.for_optimism, self.for_event_rate)

    @property
    def strictest(self) -> str:
        """The criterion that asks for the most cases: `event_rate`, `shrinkage` or `optimism`."""
        asked = {"event_rate": self.for_event_rate, "shrinkage": self.for_shrinkage}
        return next((name for name, cases in asked.items() if cases == self.needed), "optimism")

    def is_met_by(self, cases: float) -> bool:
        return cases >= self.needed


@dataclass(frozen=True)
class Diagnostics:
    """Residuals and influence, on the rows that were fitted."""

    bin_risk: Floats
    """The mean fitted probability in bins of equal size."""
    bin_residual: Floats
    """The mean of outcome less probability in each."""
    bin_limit: Floats
    """A right model keeps this far from 0, in either direction, in the config's share of bins."""
    leverage: Floats
    """One mark for each row or, if `binned`, for each cell of a grid that holds any."""
    residual: Floats
    """Deviance residuals."""
    cooks_distance: Floats
    """In a cell, the largest."""
    marks_cases: Floats
    binned: bool


@dataclass(frozen=True)
class Influence:
    """A few rows, and what fitting again without them does. Of a row with a frequency weight, one case goes."""

    rows: tuple[int, ...]
    """Their numbers in the user's file. Emptied for a report that shows no single row."""
    places: tuple[int, ...]
    """Among the rows that were fitted; emptied likewise."""
    count: int
    term: str
    """The coefficient that moves most, in its standard errors."""
    estimate: float
    without: float
    """Infinite where the other rows leave it no finite estimate."""
    shift: float
    cooks_distance: float
    """The largest among them."""
    beats_chance_without: bool | None
    """Whether the model beats chance without these rows. None unless that differs from the verdict with them."""


@dataclass(frozen=True)
class PenaltyPath:
    strengths: Floats
    """λ, falling."""
    coefficients: Floats
    """Shape (λ, column), for one standard deviation of each."""
    names: tuple[str, ...]
    chosen: float


@dataclass(frozen=True)
class CompleteCases:
    """The same recipe on the training rows that have no missing value, judged on those rows."""

    cases: float
    events: float
    auc: float


@dataclass(frozen=True, kw_only=True)
class ModelSummary:
    name: str
    description: Description
    is_fitted: bool = True
    """Whether it was learnt from this run's rows, and so needs validating."""
    overfits: bool = False
    """Whether it may learn its rows by heart. No correction can then mend its apparent figures."""
    is_chosen: bool = False
    """Whether the rows chose its terms or its settings. Only rows left out can then test it against chance."""
    imputations: int = 0
    parent: str = ""
    """The model that it recalibrates, and whose ranking it keeps."""
    restated: tuple[float, float] | None = None
    """That model's threshold, and the one that flags the same rows here."""
    source: str
    """The formula's right side, or the score's column."""
    is_probability: bool = True
    has_net_benefit: bool = True
    direction: Literal["higher", "lower"] = "higher"
    link: str = ""
    coefficients: tuple[Coefficient, ...] = ()
    term_parts: dict[str, tuple[TermPart, ...]] = field(default_factory=dict)
    """By the name of a term or of a coefficient."""
    parameters: int = 0
    """Estimated coefficients, the intercept included."""
    events_per_parameter: float = inf
    """Cases of the rarer class for each coefficient beside the intercept."""
    likelihood_ratio: Test | None = None
    """Against the model with no predictors."""
    against_chance: Test | None = None
    """The test that decides whether the report says that the fit beats chance."""
    proportional_odds: Test | None = None
    """For ordered grades: against a model whose slopes differ from cut to cut."""
    why_no_test: str = "the model has no test of its own"
    estimates: tuple[Estimate, ...] = ()
    """The deviance and the information criteria."""
    cases: float = nan
    """Of the rows that were fitted; `events` likewise."""
    events: float = nan
    sample_size: SampleSize | None = None
    diagnostics: Diagnostics | None = None
    influence: Influence | None = None
    path: PenaltyPath | None = None
    terms_kept: dict[str, bool] | None = None
    """Whether each term was kept, for a recipe that may drop terms."""
    complete_cases: CompleteCases | None = None
    curve: FittedCurve | None = None
    written: Written | None = None
    """Its whole equation, if it is a sum of terms."""
    alerts: tuple[Alert, ...] = ()

    def term_in_words(self, term: str) -> str:
        """Writes `factor(sex)[T.M]:age` as a paper would: "sex: M (against F) × age"."""
        return " × ".join(part.in_words for part in self.term_parts.get(term, ())) or term

    @property
    def is_cox(self) -> bool:
        return self.link == "cox"

    @property
    def learns_ranking(self) -> bool:
        """If not, its AUC owes nothing to these rows, and that AUC's interval tests it against chance."""
        return self.is_fitted and not self.parent
