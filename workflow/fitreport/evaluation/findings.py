"""The figures of every stage, gathered for the questions to judge."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from math import inf, isnan
from typing import TypeVar

from fitreport.bases import Basis
from fitreport.data.cohort import DataSummary
from fitreport.estimates import Alert, Estimate
from fitreport.evaluation.bases import Estimates
from fitreport.evaluation.calibration import Calibration
from fitreport.evaluation.classes.records import ClassModel
from fitreport.evaluation.classification import Classification
from fitreport.evaluation.comparison import Comparison
from fitreport.evaluation.costs import CostAnalysis
from fitreport.evaluation.decision_curve import DecisionCurve, leading_curve
from fitreport.evaluation.discrimination import Discrimination
from fitreport.evaluation.effects.records import Effects
from fitreport.evaluation.expected import Expectation
from fitreport.evaluation.fairness import Gap, GroupCalibration
from fitreport.evaluation.follow_up import FollowUp
from fitreport.evaluation.grades import GradeTests
from fitreport.evaluation.groups import Group, GroupTest
from fitreport.evaluation.lack_of_fit.records import LackOfFit
from fitreport.evaluation.pooled import Pooled
from fitreport.evaluation.since_baseline import Shift
from fitreport.evaluation.sweep import Sweep
from fitreport.evaluation.validation import Validation
from fitreport.models.out_of_fold import FoldSummary
from fitreport.models.summary import ModelSummary
from fitreport.stored.curves import Attribution

Figures = TypeVar("Figures", bound=Estimates)


@dataclass(frozen=True)
class ModelFindings:
    summary: ModelSummary
    observed_basis: Basis
    """Of the counts and curves to show: the first it has of `holdout`, `cross_validated`, `apparent` and `external`."""
    leading_basis: Basis
    """The basis for the summary's measures that judge predictions and have no threshold."""
    leading_basis_at_threshold: Basis
    """The same for those at the chosen threshold."""
    classification: Classification
    sweeps: tuple[Sweep, ...]
    discrimination: Discrimination
    """On the observed basis."""
    calibration: Calibration
    """On the observed basis."""
    validation: Validation
    seen_in_training: bool = False
    """A model that was not fitted here ranks the training rows clearly better than those held out."""
    folds: FoldSummary | None = None
    effects: Effects = field(default_factory=Effects)
    grades: GradeTests | None = None
    """Only where the config calls for them."""
    lack_of_fit: LackOfFit | None = None
    """Unless the config turns the search off."""

    @property
    def decision_curve(self) -> DecisionCurve | None:
        """On the leading basis. Its thresholds are given, so none was tuned."""
        return leading_curve(self.classification.decision_curves, self.leading_basis)


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    data: DataSummary
    models: tuple[ModelFindings, ...] = ()
    """In the config's order."""
    class_models: tuple[ClassModel, ...] = ()
    """In place of `models`, for an outcome with several classes."""
    estimates: tuple[Estimate, ...] = ()
    """The rows of measures.csv, but for the expected ones."""
    costs: CostAnalysis | None = None
    comparisons: tuple[Comparison, ...] = ()
    """Each model against each earlier one."""
    groups: tuple[Group, ...] = ()
    group_tests: tuple[GroupTest, ...] = ()
    alerts: tuple[Alert, ...] = ()
    """From every stage, gravest first."""
    gaps: tuple[Gap, ...] = ()
    group_calibrations: tuple[GroupCalibration, ...] = ()
    pooled: tuple[Pooled, ...] = ()
    follow_up: FollowUp | None = None
    expected: tuple[Expectation, ...] = ()
    """One for each model, where some outcomes are not in. Where none is, `models` is empty."""
    attributions: dict[str, Attribution] = field(default_factory=dict)
    """By model, where it has outcomes and the baseline has its curve: why its figures moved."""
    why_no_attribution: dict[str, str] = field(default_factory=dict)
    """By model, a clause."""
    holdout_shifts: tuple[Shift, ...] = ()
    """With no baseline: of the held-out rows from the training rows. Their bins name no level."""

    @property
    def judged(self) -> tuple[ModelFindings | ClassModel, ...]:
        """The models that have figures, whatever the type of outcome."""
        return (*self.models, *self.class_models)

    @property
    def roc_part(self) -> str:
        """In words, what the partial AUC is over. Those over other parts cannot be compared with it."""
        return next((model.discrimination.roc_part for model in self.models), "")

    @property
    def leading_gaps(self) -> list[Gap]:
        """The disparities on the basis that each model's counts and curves have."""
        bases = {model.summary.name: model.observed_basis for model in self.models}
        return [gap for gap in self.gaps if gap.basis == bases.get(gap.model, Basis.EXPECTED)]


def indexed(
    models: Sequence[ModelFindings | ClassModel], estimates: Iterable[Estimate], class_name: str = ""
) -> list[Estimates]:
    """Each model's figures: for the outcome as a whole, or for one class or cut."""
    rows: dict[str, dict[tuple[Basis, str, str], Estimate]] = {}
    for row in (row for row in estimates if not row.group and row.class_name == class_name):
        rows.setdefault(row.model, {})[row.basis, row.point, row.measure] = row
    return [
        Estimates(
            name=model.summary.name,
            basis=model.observed_basis,
            leading_bases=(model.leading_basis, model.leading_basis_at_threshold),
            rows=rows.get(model.summary.name, {}),
        )
        for model in models
    ]


def by_auc(models: Iterable[Figures]) -> list[Figures]:
    """The models from the highest AUC down, each on its leading basis."""
    return sorted(models, key=lambda model: inf if isnan(auc := model.leading("auc").estimate) else -auc)


def on_topic(topic: str, alerts: Iterable[Alert]) -> list[Alert]:
    return [replace(alert, topic=topic) for alert in alerts]
