"""The candidates' tests against one fit, with one false-alarm rate for them all."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import fdtrc

from fitreport.evaluation.lack_of_fit.candidates import Candidate
from fitreport.evaluation.lack_of_fit.flattery import luck
from fitreport.evaluation.lack_of_fit.power import nearness
from fitreport.evaluation.lack_of_fit.protocol import Fit, Scanned
from fitreport.evaluation.lack_of_fit.records import Family, FitTest, Verdict
from fitreport.stats import dispersion
from fitreport.stats.added_columns import Added
from fitreport.stats.chance import chi_square_p

# How the false-alarm rate is shared among the families that are present. Within one, each test has an equal part.
SHARES: dict[Family, int] = {
    "curvature": 3,
    "interaction": 4,
    "omitted": 3,
    "link": 1,
    "slice": 1,
    "dispersion": 1,
    "proportional_odds": 3,
    "proportional_hazards": 4,
}
FEWEST_REFITS = 2
"""The strongest tests are always confirmed, whatever the work."""


def charge(candidate: Candidate, added: Added) -> float:
    """A penalty on its gain, as in the AIC. A link or a region can stand in for other faults, so must beat them."""
    return 2 * added.df + 4 * (candidate.family in ("link", "slice")) + float(np.log(candidate.choices))


@dataclass(frozen=True)
class Result:
    scanned: Scanned
    row: FitTest
    alpha: float
    """This test's own part of the false-alarm rate."""
    scale: float
    """The overdispersion that it allows for."""
    strength: float
    nearness: float
    luck: float

    @property
    def candidate(self) -> Candidate:
        return self.scanned.candidate


@dataclass(frozen=True)
class Tester:
    families: tuple[Family, ...]
    """One entry for each test of the search."""
    alpha: float
    share: float = 1
    """The part of `alpha` that this search may spend."""

    @cached_property
    def multipliers(self) -> dict[Family, float]:
        """Bonferroni's rule, with weights."""
        counts = Counter(self.families)
        total = sum(SHARES[family] for family in counts)
        return {family: count * total / SHARES[family] / self.share for family, count in counts.items()}

    def judge(self, fit: Fit, scanned: Sequence[Scanned]) -> list[Result]:
        """Strongest first. The score test rejects too often far out in its tail, so a refit must confirm it."""
        spread, results = self.dispersion(fit), []
        refits = max(fit.refit_budget // fit.work, FEWEST_REFITS)
        for each in sorted(scanned, key=lambda each: charge(each.candidate, each.added) - each.added.gain):
            candidate, added, change = each.candidate, each.added, each.change
            multiplier = self.multipliers.get(candidate.family, np.nan) * candidate.choices
            p_value, scale = added.p_value, 1.0
            note = "the p-value allows for the choice of the region" if candidate.family == "slice" else ""
            if spread and spread.verdict != "no_sign" and fit.is_independent:
                p_value, note = _quasi_binomial_p(added, spread), "the p-value is on the quasi-binomial scale"
                scale = spread.statistic
            confirmed, gain = p_value, added.gain
            if p_value * multiplier < self.alpha and (not candidate.adds_columns or (refits := refits - 1) >= 0):
                change, gain = fit.refit(each)
                confirmed = max(p_value, chi_square_p(gain, added.df))
                if confirmed * multiplier >= self.alpha and candidate.adds_columns:
                    note = "the likelihood-ratio test does not confirm it"
            adjusted = float(np.minimum(confirmed * multiplier, 1))
            row = FitTest(
                test=candidate.family,
                term=candidate.term,
                statistic=added.statistic,
                df=added.df,
                p_value=float(np.minimum(p_value * candidate.choices, 1)),
                adjusted_p=adjusted,
                change=change.moved,
                verdict=self.verdict(adjusted, bool((change.by_side >= fit.sizeable).any())),
                remedy=":".join(candidate.adds[-1]) if candidate.adds and adjusted < self.alpha else "",
                note="no test: there are too few clusters for its columns" if np.isnan(p_value) else note,
            )
            alpha = self.alpha / multiplier
            near, lucky = nearness(confirmed, alpha), luck(confirmed, alpha)
            results.append(Result(each, row, alpha, scale, gain - charge(candidate, added), near, lucky))
        return sorted(results, key=lambda result: -result.strength)

    def dispersion(self, fit: Fit) -> FitTest | None:
        if "dispersion" not in self.multipliers or (row := fit.dispersion()) is None:
            return None
        adjusted = min(row.p_value * self.multipliers["dispersion"], 1)
        verdict = self.verdict(adjusted, row.statistic >= dispersion.OVERDISPERSED)
        return replace(row, adjusted_p=adjusted, verdict=verdict)

    def verdict(self, adjusted_p: float, is_sizeable: bool) -> Verdict:
        if np.isnan(adjusted_p):
            return ""
        return "no_sign" if adjusted_p >= self.alpha else "misfit" if is_sizeable else "slight"


def _quasi_binomial_p(added: Added, spread: FitTest) -> float:
    """The F test, against the dispersion that the added columns would leave."""
    if (spare := spread.df - added.df) < 1:
        return added.p_value
    scale = max((spread.statistic * spread.df - added.gain - added.gain_before) / spare, 1)
    return added.p_value if scale == 1 else float(fdtrc(added.df, spare, added.gain / added.df / scale))
