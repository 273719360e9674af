"""What a comparison needs of one model: each figure with replicates that pair up with any other model's."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitreport.analysis.calls import risk_at
from fitreport.analysis.cuts import Cuts
from fitreport.analysis.design import Design
from fitreport.analysis.optimism import trials, typical
from fitreport.analysis.records.estimates import Basis
from fitreport.analysis.replicates import Replicates
from fitreport.analysis.settings import Policy
from fitreport.analysis.views import View, applies, tables_of
from fitreport.stats import calibration, roc
from fitreport.stats.arrays import Bools, Floats
from fitreport.stats.measures import AT_THRESHOLD, OVERALL

Key = tuple[str, str]
"""Point and measure."""
VALIDATED: tuple[Basis, ...] = ("corrected", "out_of_bag")


@dataclass(frozen=True)
class Figure:
    estimate: float
    replicates: Floats
    """They scatter about the estimate as it does about the truth."""
    influence: Floats | None = None
    """By row, where a closed form gives the error."""


@dataclass(frozen=True)
class Part:
    """The figures on one view's rows, with the scores and threshold taken as fixed."""

    view: View
    figures: dict[Key, Figure]
    is_right: Bools


@dataclass(frozen=True)
class Contender:
    parts: list[Part]
    validated: dict[Basis, dict[Key, Figure]]
    design: Design | None
    events_per_parameter: float
    is_tuned: bool

    @cached_property
    def name(self) -> str:
        return self.parts[0].view.model


def contender(
    views: list[View],
    cuts: Cuts,
    design: Design | None,
    per_parameter: float,
    replicates: Replicates | None,
    policy: Policy,
) -> Contender:
    validated: dict[Basis, dict[Key, Figure]] = {}
    for trial in trials(views[0], cuts, replicates, policy, points=1) if replicates else ():
        scatter = trial.optimism - typical(trial.optimism)
        for basis in VALIDATED:
            # Always controlled, as the other model may be a score whose figure keeps the measure's own bias.
            centre = trial.centre(basis, controlled=True)
            figure = Figure(float(trial.unscaled(centre)), trial.unscaled(centre + scatter))
            validated.setdefault(basis, {})[trial.point, trial.measure.name] = figure
    parts = [_part(view, cuts, replicates, position, policy) for position, view in enumerate(views)]
    return Contender(parts, validated, design, per_parameter, cuts.points[0].is_tuned)


def _part(view: View, cuts: Cuts, replicates: Replicates | None, position: int, policy: Policy) -> Part:
    chosen, cases = cuts.points[0], view.cases
    observed, risk = view.tally(cuts.at_points[:1]), risk_at(view, chosen.threshold)
    resampled = replicates.fixed[position].tally.at(slice(1)) if replicates else None
    sources = [
        ("", OVERALL, observed, resampled),
        ("chosen", AT_THRESHOLD, tables_of(observed, policy, risk), resampled and tables_of(resampled, policy, risk)),
    ]
    figures = {
        (point, measure.name): Figure(measure(counts).item(), measure(draws).ravel() if draws else np.empty(0))
        for point, measures, counts, draws in sources
        for measure in measures
        if measure.judges and applies(measure, policy)
    }
    figures["", "auc"] = Figure(
        observed.auc.item(), figures["", "auc"].replicates, roc.auc_influence(view.ladder, view.scores.rank, cases)
    )
    if view.scores.is_probability:
        log_odds = view.scores.log_odds()
        if (shift := calibration.intercept(log_odds, cases)) is not None:
            figures["", "calibration_intercept"] = Figure(shift.estimate, np.empty(0), shift.influence)
        if (fit := calibration.slope(log_odds, cases)) is not None:
            figures["", "calibration_slope"] = Figure(fit.estimate, np.empty(0), fit.influence)
    return Part(view, figures, (view.scores.rank > chosen.cut) == cases.outcome)
