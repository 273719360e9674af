"""Which model of several classes is better? The paired differences are worked out as those of yes/no models are."""

from dataclasses import dataclass, replace
from math import isnan

import numpy as np

from fitreport.bases import Basis
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.classes.bootstrap import ClassReplicates
from fitreport.evaluation.classes.measures import measures_of
from fitreport.evaluation.classes.sample import ClassSample
from fitreport.evaluation.classes.validation import corrections
from fitreport.evaluation.comparison import Comparison, Difference, compare
from fitreport.evaluation.paired import PairedEstimate, PairedModel, Part, validated_figures
from fitreport.models.summary import ModelSummary
from fitreport.stats.chance import chi_square_p
from fitreport.stats.class_statistics import ClassStatistics
from fitreport.stats.measures import CLASS_MEASURES


@dataclass(frozen=True)
class PairedClassModel:
    paired: PairedModel
    summary: ModelSummary
    training: ClassSample


def paired_class_model(
    samples: list[ClassSample], summary: ModelSummary, replicates: ClassReplicates | None
) -> PairedClassModel:
    parts = [
        _part(sample, replicates.fixed[position] if replicates else None) for position, sample in enumerate(samples)
    ]
    found = corrections(samples[0], replicates) if replicates else ()
    validated = validated_figures(each for name, each in found if not name)
    paired = PairedModel(parts, validated, None, summary.events_per_parameter, is_tuned=False)
    return PairedClassModel(paired, summary, samples[0])


def _part(sample: ClassSample, draws: ClassStatistics | None) -> Part:
    observed = sample.statistics()
    figures = {
        (point, measure.name): PairedEstimate(measure(observed).item(), measure(draws) if draws else np.empty(0))
        for point, measure in measures_of(sample)
    }
    figures["", "auc"] = PairedEstimate(sample.auc, figures["", "auc"].replicates, sample.auc_influence())
    return Part(sample.whole, figures, sample.predicted == sample.cases.label)


def compare_class_models(model: PairedClassModel, against: PairedClassModel, level: float, seed: int) -> Comparison:
    """The AUC decides or, for nested fits, the deviance. With labels alone, the cost or else the accuracy does."""
    found = compare(model.paired, against.paired, level, seed, _likelihood_test(model, against))
    found = replace(found, swaps=())
    if not (model.training.are_labels or against.training.are_labels):
        return found
    measure = CLASS_MEASURES["accuracy" if model.training.costs is None else "expected_cost"]
    place = found.basis_at_threshold, CHOSEN, measure.name
    row = next(row for row in found.differences if (row.basis, row.point, row.measure) == place)
    ahead = model if (row.difference > 0) == (measure.better == "higher") else against
    is_clear, is_flattered = row.p_value < 1 - level, row.basis.is_learnt_from and ahead.summary.is_fitted
    winner = ahead.summary.name if is_clear and not is_flattered else ""
    return replace(found, deciding=row, winner=winner, may_be_overfitted=is_clear and is_flattered)


def _likelihood_test(model: PairedClassModel, against: PairedClassModel) -> tuple[str, Difference | None]:
    """The name of the larger of two nested fits, and the row for the deviance."""
    pair = model, against
    if not all(each.summary.is_fitted and each.summary.coefficients for each in pair):
        return "", None
    first, second = (2 * each.training.statistics().log_loss.item() for each in pair)
    names = {"model": model.summary.name, "against": against.summary.name}
    row = Difference(**names, basis=Basis.APPARENT, measure="deviance", difference=first - second)  # type: ignore[arg-type]
    smaller, larger = sorted((each.summary for each in pair), key=lambda summary: summary.parameters)
    small, large = ({(each.class_name, each.term) for each in summary.coefficients} for summary in (smaller, larger))
    if not small < large or not (added := larger.parameters - smaller.parameters):
        return "", replace(row, note="no test: neither fit is the other with terms added")
    if not model.training.cases.independent or smaller.imputations or larger.imputations or isnan(row.difference):
        return larger.name, None
    note = f"no interval: it is a test, with a chi-square of {abs(row.difference):.4g} on {added} df"
    p_value = chi_square_p(abs(row.difference), added)
    return larger.name, replace(row, p_value=p_value, method="likelihood-ratio test", note=note)
