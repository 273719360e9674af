"""The candidates' tests against one fit, with one false-alarm rate for them all."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import fdtrc

from fitreport.evaluation.lack_of_fit.candidates import Candidate
from fitreport.evaluation.lack_of_fit.flattery import luck
from fitreport.evaluation.lack_of_fit.power import Reach, nearness, reach
from fitreport.evaluation.lack_of_fit.records import SIZEABLE, Family, FitTest, Verdict
from fitreport.stats import dispersion
from fitreport.stats.added_columns import Added, Base
from fitreport.stats.arrays import Floats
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
CELLS_AT_ONCE, SETS_AT_ONCE, MOST_ROWS_FOR_A_CHANGE = 1 << 23, 64, 20_000
# Refits that confirm a test, times the rows, times the squared columns. The strongest two are always refitted.
MOST_REFIT_WORK, FEWEST_REFITS = 5e8, 2


@dataclass(frozen=True)
class Scanned:
    candidate: Candidate
    added: Added
    change: float
    """In probability, after one Newton step."""


def charge(candidate: Candidate, added: Added) -> float:
    """A penalty on its gain, as in the AIC. A link or a region can stand in for other faults, so must beat them."""
    return 2 * added.df + 4 * (candidate.family in ("link", "slice")) + float(np.log(candidate.choices))


@dataclass(frozen=True)
class Result:
    candidate: Candidate
    row: FitTest
    strength: float
    reach: Reach | None
    """None for a region, whose shape the residuals chose."""
    nearness: float
    luck: float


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

    def judge(self, base: Base, scanned: Sequence[Scanned]) -> list[Result]:
        """Strongest first. The score test rejects too often far out in its tail, so a refit must confirm it."""
        spread, results = self.dispersion(base), []
        refits = max(MOST_REFIT_WORK // (base.likelihood.columns.size * len(base.coefficients)), FEWEST_REFITS)
        for each in sorted(scanned, key=lambda each: charge(each.candidate, each.added) - each.added.gain):
            candidate, added, change = each.candidate, each.added, each.change
            multiplier = self.multipliers.get(candidate.family, np.nan) * candidate.choices
            p_value, scale = added.p_value, 1.0
            note = "the p-value allows for the choice of the region" if candidate.family == "slice" else ""
            if spread and spread.verdict != "no_sign" and base.cases.independent:
                p_value, note = _quasi_binomial_p(added, spread), "the p-value is on the quasi-binomial scale"
                scale = spread.statistic
            confirmed, gain = p_value, added.gain
            if p_value * multiplier < self.alpha and not candidate.adds_columns:
                change = mean_change(base, candidate.mend(base).risk) if candidate.adds else change
                confirmed = max(p_value, chi_square_p(gain, added.df))
            elif p_value * multiplier < self.alpha and (refits := refits - 1) >= 0:
                columns = candidate.columns(base)
                before = base.with_columns(columns[:, : candidate.given]) if candidate.given else base
                after = base.with_columns(columns)
                change = mean_change(before, after.risk)
                gain = max(before.deviance - after.deviance, 0)
                confirmed = max(p_value, chi_square_p(gain, added.df))
                if confirmed * multiplier >= self.alpha:
                    note = "the likelihood-ratio test does not confirm it"
            adjusted = float(np.minimum(confirmed * multiplier, 1))
            row = FitTest(
                test=candidate.family,
                term=candidate.term,
                statistic=added.statistic,
                df=added.df,
                p_value=float(np.minimum(p_value * candidate.choices, 1)),
                adjusted_p=adjusted,
                change=change,
                verdict=self.verdict(adjusted, change >= sizeable(base)),
                remedy=":".join(candidate.adds[-1]) if candidate.adds and adjusted < self.alpha else "",
                note="no test: there are too few clusters for its columns" if np.isnan(p_value) else note,
            )
            alpha = self.alpha / multiplier
            within = None if candidate.family == "slice" else reach(base, added, each.change, alpha, scale)
            near, lucky = nearness(confirmed, alpha), luck(confirmed, alpha)
            results.append(Result(candidate, row, gain - charge(candidate, added), within, near, lucky))
        return sorted(results, key=lambda result: -result.strength)

    def dispersion(self, base: Base) -> FitTest | None:
        """Pearson's chi-square over its degrees of freedom. The groups are the rows of the user's file."""
        if "dispersion" not in self.multipliers or (df := spare_groups(base)) < 1:
            return None
        groups = trial_groups(base)
        pearson = float(np.square(dispersion.pearson_residuals(*groups)).sum())
        p_value, scale = dispersion.pearson_p(pearson, df, *groups[1:]), pearson / df
        adjusted = min(p_value * self.multipliers["dispersion"], 1)
        row = FitTest(test="dispersion", statistic=scale, df=df, p_value=p_value, adjusted_p=adjusted)
        return replace(row, verdict=self.verdict(adjusted, scale >= dispersion.OVERDISPERSED))

    def verdict(self, adjusted_p: float, is_sizeable: bool) -> Verdict:
        if np.isnan(adjusted_p):
            return ""
        return "no_sign" if adjusted_p >= self.alpha else "misfit" if is_sizeable else "slight"


def scan(base: Base, candidates: Sequence[Candidate]) -> Iterator[Scanned]:
    """Each candidate that adds anything."""
    rows = base.cases.thinned(MOST_ROWS_FOR_A_CHANGE)
    weight, waiting = base.cases.weight[rows], list(candidates)
    while waiting:
        chunk: list[tuple[Candidate, Floats]] = []
        while waiting and sum(columns.size for _, columns in chunk) < CELLS_AT_ONCE and len(chunk) < SETS_AT_ONCE:
            chunk.append((candidate := waiting.pop(0), candidate.columns(base)))
        together = iter(base.test([(z, each.given) for each, z in chunk if each.adds_columns]))
        for candidate, columns in chunk:
            added = next(together) if candidate.adds_columns else candidate.test(base)
            change = weight @ np.abs(base.risk_after_step(columns, added, rows) - base.risk[rows]) / weight.sum()
            if added.df:
                yield Scanned(candidate, added, float(change))
        del columns  # Or it would outlive the making of the next chunk.


def sizeable(base: Base) -> float:
    return SIZEABLE * min(rate := base.judged.events / base.judged.n, 1 - rate)


def mean_change(base: Base, risk: Floats) -> float:
    return float(base.cases.weight @ np.abs(risk - base.risk) / base.cases.n)


def trial_groups(base: Base) -> tuple[Floats, Floats, Floats]:
    """The events, trials and probability of each."""
    _, first, group = np.unique(base.cases.row, return_index=True, return_inverse=True)
    weight = base.cases.weight
    return np.bincount(group, weight * base.cases.outcome), np.bincount(group, weight), base.risk[first]


def spare_groups(base: Base) -> int:
    return len(np.unique(base.cases.row)) - base.own.shape[1]


def _quasi_binomial_p(added: Added, spread: FitTest) -> float:
    """The F test, against the dispersion that the added columns would leave."""
    if (spare := spread.df - added.df) < 1:
        return added.p_value
    scale = max((spread.statistic * spread.df - added.gain - added.gain_before) / spare, 1)
    return added.p_value if scale == 1 else float(fdtrc(added.df, spare, added.gain / added.df / scale))
