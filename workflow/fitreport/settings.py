"""The choices that the analysis depends on. Plain records, so that planning a run need not load NumPy."""

from dataclasses import dataclass, field
from typing import Literal

from fitreport.bases import Basis
from fitreport.stats.choices import Prices, RocPart, Rule

DISPARITY_MEASURES = (
    "flag_rate", "approval_rate", "sensitivity", "specificity", "fpr", "precision", "auc", "observed_expected",
)  # fmt: skip


@dataclass(frozen=True)
class Learner:
    kind: Literal["boosting", "forest"]
    trees: int | None = None
    leaves: int | None = None
    rows_per_leaf: int | None = None
    learning_rate: float = 0.1


@dataclass(frozen=True, kw_only=True)
class ModelSettings:
    name: str
    link: str = "logit"
    method: str = "maximum_likelihood"
    impute: Literal["simple", "indicator", "multiple"] | None = None
    imputes_by_default: bool = False
    """Whether the data called for `impute`, and not the config."""
    penalty: tuple[float, float | None] | None = None
    """Its alpha, and its lambda unless that is tuned."""
    select: bool = False
    learner: Learner | None = None
    estimator: str = ""
    """What a caller's own classifier calls itself."""
    event_class: str = ""
    """The class of a model file that is the event, if the config says."""
    coefficients: dict[str, float] | None = None
    baseline_survival: float | dict[str, float] | None = None
    centre: float | dict[str, float] | None = None
    recalibrate: Literal["intercept", "slope"] | None = None
    parent: str = ""
    """The model that it recalibrates."""
    general_threshold: float | None = None
    """For a recalibrated score with no threshold of its own: the config's, if that is a number."""
    overrides_threshold: bool = False
    """Whether the config gives a frozen model another threshold, or with classes other costs, than its own."""
    brings_costs: bool = False
    """Whether the run's cost matrix is the one that this model was frozen with."""
    has_holdout: bool = False
    direction: Literal["higher", "lower"] = "higher"
    probability: bool | None = None
    level: float = 0.95
    seed: int = 1
    classes: tuple[str, ...] = ()
    """The outcome's scale, unless it is yes or no."""
    ordered: bool = False
    file_classes: tuple[str, ...] = ()
    """The classes that a model's own codes stand for, if the config says."""
    given_as: Literal["scores", "predicted", ""] = ""
    """With classes, the key under which the config names columns that hold the model's predictions."""

    @property
    def per_row(self) -> tuple[int, ...]:
        """The shape of one row's prediction."""
        return (len(self.classes),) if self.classes else ()


@dataclass(frozen=True)
class EarlierThreshold:
    value: float
    is_probability: bool


@dataclass(frozen=True, kw_only=True)
class DecisionRule:
    """How scores become calls, and how classifications are valued."""

    rules: dict[str, Rule] = field(default_factory=dict)
    """By model. One that has none gets the default."""
    earlier: dict[str, EarlierThreshold] = field(default_factory=dict)
    """By model, the baseline's."""
    inclusive: bool = False
    beta: float = 1.0
    prices: Prices | None = None
    matrix: tuple[tuple[float, ...], ...] | None = None
    """With classes, in place of `prices`: the costs by actual and then predicted class, in the scale's order."""
    prevalence: float | None = None
    """The event rate in use, if the config states it."""
    roc_part: RocPart | None = None
    decision_range: tuple[float, float] | None = None
    """The thresholds between which net benefit is judged."""


@dataclass(frozen=True)
class Resampling:
    replicates: int = 2000
    seed: int = 1
    level: float = 0.95
    is_slow: bool = False
    """Whether some recipe is refitted one resample at a time."""


@dataclass(frozen=True)
class FoldSettings:
    kind: Literal["random", "column", "forward"] = "random"
    folds: int | None = None
    repeats: int | None = None
    column: str = ""
    seed: int = 1
    is_basis: bool = True
    """If not, the folds serve only to test a penalised or selected fit against chance."""
    splits_clusters: bool = False


Alternatives = dict[str, tuple[float, float]]
"""Classifiers known by their false positive and false negative rates."""


@dataclass(frozen=True, kw_only=True)
class Limit:
    """One of the config's checks."""

    measure: str
    at_least: float | None = None
    at_most: float | None = None
    loss: float | None = None
    """The most by which it may be worse than the baseline."""
    model: str | None = None
    of_class: str = ""
    """A class or a cut."""
    group: str = ""
    basis: Basis | None = None
    column: str = ""
    gap: Literal["difference", "ratio", ""] = ""
    better_than: str = ""
    """The model that it is paired with."""
    lead: float = 0.0
    """The least by which it must be the better of the two."""

    @property
    def text(self) -> str:
        if self.better_than:
            return f"better_than {self.better_than} by_at_least {self.lead:.12g}"
        parts = {"at_least": self.at_least, "at_most": self.at_most, "worse_than_baseline_by_at_most": self.loss}
        rule = " and ".join(f"{key} {value:.12g}" for key, value in parts.items() if value is not None)
        return f"{self.gap} {rule}".strip() + (f" for {self.column}" if self.column else "")


@dataclass(frozen=True, kw_only=True)
class Margins:
    """The size of the fault that matters, as the config's keys of the same names give it."""

    auc: float
    auc_loss: float
    auc_gap: float
    calibration: float
    ratio: float
    psi: float


Ruling = Literal["approved", "approved_with_conditions", "rejected"]
Severity = Literal["high", "medium", "low"]


@dataclass(frozen=True, kw_only=True)
class AuditFinding:
    title: str
    severity: Severity
    owner: str = ""
    due: str = ""
    question: str = ""
    closed: bool = False

    @property
    def key(self) -> str:
        """Runs know a finding by its title, whatever its letter case and spacing."""
        return " ".join(self.title.casefold().split())


@dataclass(frozen=True, kw_only=True)
class StatedAudit:
    decision: Ruling | None = None
    decided: str = ""
    review_every: str = ""
    findings: tuple[AuditFinding, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Batch:
    """What identifies and dates this run, and what it is held to."""

    data_sha256: str
    config_sha256: str
    as_of: str | None
    first_run: str
    level: float
    origins: dict[str, str]
    """By model: the name that it was frozen under, or else its own."""
    margins: Margins
    limits: tuple[Limit, ...] = ()
    standard_checks: bool = True
    identities: dict[str, str] = field(default_factory=dict)
    """By model: a hash of what gives its scores."""
    unchecked: tuple[str, ...] = ()
    """The models that stand only beside their recalibration, and that a check must name."""
    stated: dict[str, str] = field(default_factory=dict)
    """As in `RunSummary`."""
    bin_rows: bool | Literal["report"] = False
    audit: StatedAudit = StatedAudit()
