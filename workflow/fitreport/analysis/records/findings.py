"""Everything that a report is written from."""

from dataclasses import dataclass

from fitreport.analysis.records.calibration import Calibration
from fitreport.analysis.records.comparison import Comparison
from fitreport.analysis.records.costs import CostAnalysis
from fitreport.analysis.records.curves import Classification, Discrimination, Sweep
from fitreport.analysis.records.data import DataSummary
from fitreport.analysis.records.estimates import Alert, Basis, Estimate
from fitreport.analysis.records.grades import GradeTests
from fitreport.analysis.records.models import ModelSummary
from fitreport.analysis.records.monitoring import Monitoring
from fitreport.analysis.records.subgroups import Group, GroupTest
from fitreport.analysis.records.validation import Validation


@dataclass(frozen=True)
class ModelFindings:
    summary: ModelSummary
    observed_basis: Basis
    """The basis of the counts and curves to show: `holdout` if there is one, else `apparent` or `external`."""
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
    grades: GradeTests | None = None
    """Only where the config calls for them."""


@dataclass(frozen=True)
class Findings:
    data: DataSummary
    models: tuple[ModelFindings, ...]
    """In the config's order."""
    estimates: tuple[Estimate, ...]
    """All the rows of measures.csv."""
    costs: CostAnalysis | None
    comparisons: tuple[Comparison, ...]
    """Each model against each earlier one."""
    groups: tuple[Group, ...]
    group_tests: tuple[GroupTest, ...]
    alerts: tuple[Alert, ...]
    """From every stage, gravest first."""
    monitoring: Monitoring | None = None
