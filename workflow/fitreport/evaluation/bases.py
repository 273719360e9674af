"""Which basis the verdicts and the checks rely on, and a model's figures looked up by it."""

from dataclasses import dataclass

from fitreport.bases import Basis
from fitreport.estimates import Estimate
from fitreport.stats.measures import MEASURES
from fitreport.stats.sample_size import FEW_EVENTS_PER_PARAMETER

BASES: tuple[Basis, ...] = (
    Basis.APPARENT,
    Basis.EXTERNAL,
    Basis.CORRECTED,
    Basis.OUT_OF_BAG,
    Basis.CROSS_VALIDATED,
    Basis.HOLDOUT,
)
CHOSEN = "chosen"


def leading_basis(observed: Basis, events_per_parameter: float, is_tuned: bool, has_resamples: bool) -> Basis:
    """`is_tuned` is for a measure at a threshold that a rule picked from the rows."""
    if observed.is_counted_on_new_rows or not has_resamples:
        return observed
    if observed.is_as_given:
        return Basis.CORRECTED if is_tuned else Basis.EXTERNAL
    return Basis.OUT_OF_BAG if events_per_parameter < FEW_EVENTS_PER_PARAMETER else Basis.CORRECTED


@dataclass(frozen=True, kw_only=True)
class Estimates:
    """One model's figures on all rows, subgroups aside."""

    name: str
    basis: Basis
    """Of the counts and curves: `holdout` or `cross_validated` if there is one, else `apparent` or `external`."""
    leading_bases: tuple[Basis, Basis]
    """For the measures with no threshold, and for those at the chosen one."""
    rows: dict[tuple[Basis, str, str], Estimate]
    """By basis, point and measure."""

    def find(self, measure: str, point: str = "", basis: Basis | None = None) -> Estimate | None:
        return self.rows.get((basis or self.basis, point, measure))

    def observed(self, measure: str, point: str = "") -> Estimate:
        """The figure as counted. One that the run does not hold comes back undefined."""
        return self.find(measure, point) or Estimate(
            model=self.name, basis=self.basis, point=point, measure=measure, note="it was not computed"
        )

    def leading(self, measure: str, point: str = "") -> Estimate:
        """The figure to rely on. Its own `basis` says which it is, for not every measure has a corrected one."""
        basis = self.leading_bases[bool(point)]
        if point not in ("", CHOSEN) and basis.is_as_given:
            # A rule tunes its threshold on these rows, even where the chosen one was fixed beforehand.
            basis = Basis.CORRECTED
        row = self.find(measure, point, basis) if MEASURES[measure].judges or MEASURES[measure].by_slope else None
        return row or self.observed(measure, point)
