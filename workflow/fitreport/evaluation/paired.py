"""What a comparison needs of one model: each figure with replicates that pair up with any other model's."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from fitreport.bases import Basis
from fitreport.evaluation.at_threshold import risk_at
from fitreport.evaluation.operating_points import OperatingPoints
from fitreport.evaluation.optimism import OptimismEstimate, optimism_estimates, typical
from fitreport.evaluation.replicates import Replicates
from fitreport.evaluation.sample import Sample, matrices_of, threshold_measures
from fitreport.models.design import Design
from fitreport.settings import DecisionRule
from fitreport.stats import calibration
from fitreport.stats.arrays import Bools, Floats
from fitreport.stats.measures import overall_measures

Key = tuple[str, str]
"""Point and measure."""
VALIDATED: tuple[Basis, ...] = (Basis.CORRECTED, Basis.OUT_OF_BAG)


@dataclass(frozen=True)
class PairedEstimate:
    estimate: float
    replicates: Floats
    """The replicates scatter about the estimate as the estimate does about the truth."""
    influence: Floats | None = None
    """Each row's influence on the estimate, where a closed form gives the error."""


@dataclass(frozen=True)
class Part:
    """The figures on one sample's rows, with the scores and threshold taken as fixed."""

    sample: Sample
    figures: dict[Key, PairedEstimate]
    is_right: Bools


@dataclass(frozen=True)
class PairedModel:
    parts: list[Part]
    validated: dict[Basis, dict[Key, PairedEstimate]]
    design: Design | None
    events_per_parameter: float
    is_tuned: bool

    @property
    def name(self) -> str:
        return self.parts[0].sample.model


def paired_model(
    samples: list[Sample],
    operating: OperatingPoints,
    replicates: Replicates | None,
    design: Design | None,
    per_parameter: float,
    decision: DecisionRule,
) -> PairedModel:
    validated = validated_figures(
        optimism_estimates(samples[0], operating, replicates, decision, 1) if replicates else ()
    )
    parts = [_part(sample, operating, replicates, position, decision) for position, sample in enumerate(samples)]
    return PairedModel(
        parts, validated, design if design and design.is_all else None, per_parameter, operating.points[0].is_tuned
    )


def validated_figures(corrections: Iterable[OptimismEstimate]) -> dict[Basis, dict[Key, PairedEstimate]]:
    validated: dict[Basis, dict[Key, PairedEstimate]] = {}
    for correction in corrections:
        scatter = correction.optimism - typical(correction.optimism)
        for basis in VALIDATED:
            # Always controlled, as the other model may be a score whose figure keeps the measure's own bias.
            centre = correction.centre(basis, controlled=True)
            figure = PairedEstimate(float(correction.unscaled(centre)), correction.unscaled(centre + scatter))
            validated.setdefault(basis, {})[correction.point, correction.measure.name] = figure
    return validated


def _part(
    sample: Sample, operating: OperatingPoints, replicates: Replicates | None, position: int, decision: DecisionRule
) -> Part:
    chosen, cases = operating.points[0], sample.cases
    observed, risk = (
        sample.with_concordance(sample.at_point(chosen.name, chosen.cut)),
        risk_at(sample, chosen.threshold),
    )
    resampled = replicates.fixed[position].statistics.at(slice(1)) if replicates else None
    tables = matrices_of(observed, decision, risk), resampled and matrices_of(resampled, decision, risk)
    observed, overall = sample.with_partial_auc(observed, operating.roc_part), overall_measures(operating.roc_part)
    sources = [("", overall, observed, resampled), ("chosen", tuple(threshold_measures(decision)), *tables)]
    figures = {
        (point, measure.name): PairedEstimate(measure(counts).item(), measure(draws).ravel() if draws else np.empty(0))
        for point, measures, counts, draws in sources
        for measure in measures
        if measure.judges and sample.gives(measure)
    }
    figures["", "auc"] = PairedEstimate(observed.auc.item(), figures["", "auc"].replicates, sample.auc_influence())
    if sample.basis.is_by_folds:
        figures["", "gini"] = replace(figures["", "gini"], influence=2 * sample.auc_influence())
    if sample.scores.is_probability:
        log_odds = sample.scores.log_odds()
        for name, fit in (("calibration_intercept", calibration.intercept), ("calibration_slope", calibration.slope)):
            if (term := fit(log_odds, cases)) is not None:
                figures["", name] = PairedEstimate(term.estimate, np.empty(0), term.influence)
    return Part(sample, figures, sample.flags(chosen.name, chosen.cut) == cases.outcome)
