"""What was found of one model of several classes. Arrays follow the order of the classes in the config."""

from dataclasses import dataclass, field
from math import nan

from fitreport.bases import Basis
from fitreport.estimates import Alert, Curve, Estimate
from fitreport.evaluation.calibration import Calibration
from fitreport.evaluation.classification import ResampleCounts
from fitreport.evaluation.effects.records import Effects
from fitreport.evaluation.lack_of_fit.records import LackOfFit
from fitreport.models.out_of_fold import FoldSummary
from fitreport.models.summary import ModelSummary
from fitreport.stats.arrays import Floats

CUT_POINT = "youden"
"""The point of a cut's threshold, and of its measures there."""


@dataclass(frozen=True)
class Confusion:
    """The confusion matrix of one basis. Each array has shape (actual, predicted)."""

    basis: Basis
    counts: Floats
    shares: Floats
    """Of the actual class. NaN for a class with no case."""
    lower: Floats
    upper: Floats
    ties: float
    """The cases for which two classes were equally good, and that went to the earlier one."""


@dataclass(frozen=True)
class Mistake:
    """A cell off the diagonal. With no cost matrix, every mistake costs 1."""

    actual: str
    predicted: str
    cases: float
    share_of_class: float
    cost_each: float
    """What it costs beyond the right prediction."""
    share_of_cost: float
    """Of what all the mistakes cost."""


@dataclass(frozen=True)
class Cut:
    """A grade and all later ones against the earlier ones. Its estimates have `name` for their class."""

    name: str
    roc: Curve
    threshold: float
    """Youden's, on the summed probability, from the rows that may be learnt from. NaN if none beats chance."""


@dataclass(frozen=True)
class WithoutModel:
    """The best that can be done by giving every case one class: the cheapest or, with no costs, the commonest."""

    predicted: str
    cost: float
    """For each case. With no cost matrix, the share of errors."""


@dataclass(frozen=True)
class ClassCalibration:
    """Each class against the rest."""

    basis: Basis = Basis.EXTERNAL
    """Of the curves: the observed one or, if the model learnt from those rows and was resampled, `out_of_bag`."""
    by_class: tuple[Calibration, ...] = ()
    """Labels alone have none."""
    cases: tuple[float, ...] = ()
    """How many of each class are judged. With sampling weights, the rows."""
    overcertain: tuple[str, ...] = ()
    """The classes for which a probability of exactly 0 or 1 proved wrong."""
    estimates: tuple[Estimate, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ClassModel:
    """Its tables and curves are on the observed basis."""

    summary: ModelSummary
    names: tuple[str, ...]
    ordered: bool
    are_labels: bool
    """Whether it gives labels alone. It then has no curves, and no measure that needs probabilities."""
    observed_basis: Basis
    """The first it has of `holdout`, `cross_validated`, `apparent` and `external`."""
    leading_basis: Basis
    """The basis for the measures that judge predictions."""
    confusions: tuple[Confusion, ...]
    """One for each basis on which rows were counted. The last is on the observed basis."""
    mistakes: tuple[Mistake, ...]
    """Costliest first."""
    without_model: WithoutModel
    resamples: ResampleCounts
    rocs: tuple[Curve, ...] = ()
    """Of each class against the rest: false positive rate and sensitivity. That of an absent class is empty."""
    cuts: tuple[Cut, ...] = ()
    costs: Floats | None = None
    """The config's matrix, with shape (actual, predicted)."""
    cost_of_most_probable: float = nan
    """With costs and probabilities: the cost per case if the most probable class were predicted, not the cheapest."""
    calibration: ClassCalibration = ClassCalibration()
    folds: FoldSummary | None = None
    effects: Effects = field(default_factory=Effects)
    lack_of_fit: LackOfFit | None = None
    estimates: tuple[Estimate, ...] = ()
    """On the way to `tables`, which moves them to `Evaluation.estimates`. So too the alerts."""
    alerts: tuple[Alert, ...] = ()

    @property
    def confusion(self) -> Confusion:
        return self.confusions[-1]

    @property
    def leading_basis_at_threshold(self) -> Basis:
        """No threshold is tuned for the predicted class, so its measures lead on the same basis as the others."""
        return self.leading_basis
