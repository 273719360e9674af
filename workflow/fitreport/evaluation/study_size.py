"""How a study stands against Riley's criteria for a validation."""

from dataclasses import asdict, dataclass
from math import ceil

from scipy.special import ndtri

from fitreport.data.cohort import DataSummary
from fitreport.evaluation.bases import Estimates
from fitreport.models.summary import ModelSummary
from fitreport.stats.sample_size import Widths, Z, validation_cases


@dataclass(frozen=True)
class ValidationSize:
    cases: float
    """Those that the model was judged on."""
    needed: int
    """Independent cases with known outcomes, at this study's AUC and event rate."""
    needed_events: int
    measure: str
    """The one that needs the most."""
    width: float
    """That its 95% interval is to have."""
    is_plain: bool
    """Whether these cases are of that kind. If not, their intervals decide and not their number."""
    is_enough: bool


def validation_size(model: Estimates, data: DataSummary, summary: ModelSummary, level: float) -> ValidationSize | None:
    """None where no rows were new to the model, or where its AUC gives nothing to plan by."""
    auc, rows = model.observed("auc").estimate, data.holdout or data
    if (summary.is_fitted and not model.basis.is_held_out) or not 0.5 < auc < 1:
        return None
    prevalence, widths = rows.events / rows.cases, asdict(Widths())
    needs = validation_cases(auc, prevalence, Widths())
    needs = needs if summary.is_probability else {"auc": needs["auc"]}
    measure = max(needs, key=needs.__getitem__)
    needed = ceil(needs[measure])
    is_plain = not (data.clusters or data.effective_cases or data.outcome_type.applies("follow_up"))
    to_95 = Z / ndtri((1 + level) / 2)
    are_narrow = all((row.upper - row.lower) * to_95 <= widths[row.measure] for row in map(model.observed, needs))
    is_enough = rows.cases >= needed if is_plain else are_narrow
    return ValidationSize(rows.cases, needed, ceil(needed * prevalence), measure, widths[measure], is_plain, is_enough)
