"""The fit of one cause's hazard to a design matrix."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitreport.models.cox.cases import EVENT, TimedCases
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.basis import ALIASED, OrthogonalBasis
from fitreport.stats.cox import PartialLikelihood, RiskSets
from fitreport.stats.cox_refit import STILL_MOVING, SortedRows


@dataclass(frozen=True)
class CauseFit:
    kept: Ints
    """The matrix's columns that have a coefficient. The other arrays go by these."""
    centre: Floats
    coefficients: Floats
    covariance: Floats
    """The inverse information or, with clusters or sampling weights, Lin and Wei's sandwich."""
    infinite: Bools
    """The coefficients along which the likelihood is monotone."""
    converged: bool
    rotation: Floats
    """From `x` to uncorrelated columns of unit variance."""
    offset: Floats
    stratum: Ints
    likelihood: PartialLikelihood

    @property
    def x(self) -> Floats:
        return self.likelihood.x

    @property
    def log_likelihood(self) -> float:
        return self.likelihood.log_likelihood

    @cached_property
    def null_log_likelihood(self) -> float:
        """With the strata and the offset alone."""
        return PartialLikelihood(
            self.likelihood.sets, self.x[:, :0], self.likelihood.weight, self.offset
        ).log_likelihood

    def predictor(self, values: Floats) -> Floats:
        """Of any rows of the same design, without their offset."""
        return (values[:, self.kept] - self.centre) @ self.coefficients


def fit_cause(
    values: Floats,
    offset: Floats | None,
    stratum: Ints,
    cases: TimedCases,
    cause: int = EVENT,
    copies: Floats | None = None,
) -> CauseFit:
    """Other causes count as censoring. Columns that the strata and the earlier columns determine are dropped.

    `offset` should be centred.
    """
    event, weight = cases.cause == cause, cases.weight
    copies = cases.copies(weight) if copies is None else copies
    kept, rotation = _identified(values, stratum, weight * _ever_at_risk(cases.time, event, stratum))
    centre = weight @ values[:, kept] / cases.n
    offset = np.zeros(len(cases)) if offset is None else offset
    x, rows = values[:, kept] - centre, SortedRows.of(cases.time, event, stratum)
    columns, sets = x @ rotation, RiskSets.of(cases.time, event, stratum, copies)
    problem = columns[rows.order], offset[rows.order], weight, copies
    found = rows.maximise(*problem, np.zeros(len(kept)))
    infinite = np.zeros(len(kept), bool)
    if found.runaway is None:
        found = rows.maximise(*problem, found.coefficients)
    if found.runaway is not None:
        reach = np.abs(rotation @ found.runaway) * np.ptp(x, axis=0)
        infinite = reach >= STILL_MOVING * reach.max(initial=0)
    predictor = columns @ found.coefficients + offset
    bread = np.linalg.pinv(np.nan_to_num(found.information), 1e-9 if infinite.any() else 1e-15, hermitian=True)
    if len(kept) and found.converged and not cases.independent:
        bread = cases.covariance(PartialLikelihood(sets, columns, weight, predictor).score_residuals @ bread)
    return CauseFit(
        kept,
        centre,
        rotation @ found.coefficients,
        rotation @ bread @ rotation.T,
        infinite,
        found.converged,
        rotation,
        offset,
        stratum,
        PartialLikelihood(sets, x, weight, predictor),
    )


def _ever_at_risk(time: Floats, event: Bools, stratum: Ints) -> Bools:
    """A row that leaves before its stratum's first event adds nothing to the likelihood."""
    first = np.full(stratum.max() + 1, np.inf)
    np.minimum.at(first, stratum[event], time[event])
    return time >= first[stratum]


def _identified(values: Floats, stratum: Ints, weight: Floats) -> tuple[Ints, Floats]:
    """The columns that vary within the strata, beyond what earlier ones do, and the rotation that whitens them."""
    if not weight.any():
        return np.empty(0, int), np.empty((0, 0))
    values, stratum, weight = values[weight > 0], stratum[weight > 0], weight[weight > 0]
    # Differences from a stratum's first row are exactly 0 for a column that is constant in it, where a mean's are not.
    _, first, place = np.unique(stratum, return_index=True, return_inverse=True)
    within = values - values[first[place]]
    within[:, np.ptp(within, axis=0) <= ALIASED**2 * np.abs(values).max(axis=0)] = 0
    basis = OrthogonalBasis.of(np.column_stack([np.ones(len(within)), within]), weight)
    return basis.kept[1:] - 1, basis.rotation[1:, 1:]
