"""Whether censoring depends on some columns, and the terms and strata of a model of it where it does.

The tests are log-rank tests, as sums of martingale residuals. Each takes the larger of two p-values: by the model's
variance, which fails under clustering, and by the spread among rows or clusters, which fails where few are censored.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import chdtrc, ndtr, ndtri, stdtr

from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.censoring_model import CensoringModel

FEWEST_IN_LEVEL, FEWEST_IN_STRATUM = 10, 40
BINS, MOST_INDICATORS, MOST_TERMS, CENSORED_PER_TERM, MOST_STRATIFIED = 5, 12, 40, 10, 3
KNOTS = (-0.7, 0.7)
WORTH_MODELLING = 0.01
"""Once censoring is known to depend on something, the p-value under which a bend or a stratum is added."""


@dataclass(frozen=True)
class Candidate:
    """A score or predictor, in the forms in which censoring may depend on it."""

    name: str
    levels: Ints
    """A category's levels, with the rare ones together, or the fifths of a number. Missing values are one more."""
    normal_scores: Floats | None = None
    """Of a number's ranks, so that neither its scale nor an outlier matters; 0 where it is missing."""
    is_missing: Floats | None = None

    @classmethod
    def of_category(cls, name: str, codes: Ints) -> Self:
        _, codes, counts = np.unique(codes, return_inverse=True, return_counts=True)
        return cls(name, np.unique(np.where(counts[codes] < FEWEST_IN_LEVEL, -1, codes), return_inverse=True)[1])

    @classmethod
    def of_number(cls, name: str, values: Floats) -> Self:
        missing = np.isnan(values)
        _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
        if len(counts) <= BINS:
            return cls.of_category(name, codes)
        share = np.where(missing, 0.5, (counts.cumsum() - counts / 2)[codes] / np.count_nonzero(~missing))
        levels = cls.of_category(name, np.where(missing, -1, share * BINS).astype(int)).levels
        return cls(name, levels, ndtri(share).clip(-3, 3), missing.astype(float) if missing.any() else None)


class Residuals:
    """Martingale residuals: each row's censoring less its cumulative hazard, with the times weighted or not."""

    def __init__(self, model: CensoringModel, cluster: Ints | None, by_time: bool = False) -> None:
        sets, (lost, held, outlasting), rows = model.sets, model.risk_sets, len(model.codes)
        factor = np.ones(len(lost))
        if by_time:
            at_code = np.bincount(model.codes, model.base * sets.event)
            factor[sets.cell] = ((at_code.cumsum() - at_code / 2) / at_code.sum() - 0.5)[model.codes]
        at_risk = (held + outlasting).clip(1e-300)
        steps, hazard = lost / at_risk, np.exp(model.log_hazard)
        self.expected = model.base * hazard * sets.so_far(factor * steps)[sets.cell]
        self.residual = model.base * sets.event * factor[sets.cell] - self.expected
        spread = factor**2 * steps * outlasting / at_risk
        self.variance = model.base**2 * hazard * sets.so_far(spread)[sets.cell]
        unit = np.arange(rows) if cluster is None else cluster
        self.by_unit = csr_array((self.residual, (unit, np.arange(rows))))

    def _p_values(self, z: csr_array) -> Floats:
        """Tests each column of z for having nothing to do with the residuals."""
        total, units = max(self.variance.sum(), 1e-300), self.by_unit.shape[0]
        mean, sums, plain = self.variance @ z / total, self.by_unit @ z, self.by_unit.sum(axis=1)
        score = np.abs(sums.sum(axis=0))
        by_model = self.variance @ (z * z) - total * mean**2
        by_units = (sums * sums).sum(axis=0) - 2 * mean * (plain @ sums) + mean**2 * (plain @ plain) - score**2 / units
        with np.errstate(divide="ignore", invalid="ignore"):
            p = 2 * ndtr(-score / np.sqrt(by_model))
            if units > 1:
                p = np.maximum(p, 2 * stdtr(units - 1, -score / np.sqrt(by_units.clip(0) * units / (units - 1))))
        return np.where(by_model > 1e-9 * total, np.nan_to_num(p, nan=1), 1)

    def p_of_trend(self, values: Floats) -> float:
        return float(self._p_values(csr_array(values[:, None]))[0])

    def p_of_levels(self, levels: Ints) -> float:
        """Tests that no one level stands out, and that many do not each differ a little."""
        p = self._p_values(csr_array((np.ones(len(levels)), (np.arange(len(levels)), levels))))
        if len(p) <= 2:
            return float(p.max())
        squares = np.square(ndtri(p.clip(1e-300) / 2)).sum()
        return min(1.0, 2 * len(p) * p.min(), 2 * float(chdtrc(len(p), squares)))


def without_terms(codes: Ints, base: Floats) -> CensoringModel:
    """One Kaplan-Meier curve."""
    return CensoringModel(codes, base, np.empty((len(codes), 0)), np.zeros(len(codes), int), np.zeros(len(codes)))


def dependence(codes: Ints, base: Floats, cluster: Ints | None, candidates: list[Candidate]) -> Floats:
    """For each candidate, the p-value that censoring owes it nothing, adjusted by Bonferroni's rule for them all."""
    if not (codes % 2).any():
        return np.ones(len(candidates))
    model = without_terms(codes, base)
    overall, by_time, found = Residuals(model, cluster), Residuals(model, cluster, by_time=True), []
    for each in candidates:
        level, shape = overall.p_of_levels(each.levels), by_time.p_of_levels(each.levels)
        if each.normal_scores is None:
            found.append(min(level / 0.75, shape / 0.25))
        else:
            found.append(min(overall.p_of_trend(each.normal_scores) / 0.6, level / 0.2, shape / 0.2))
    return np.minimum(np.array(found) * len(found), 1)


def modelled(
    codes: Ints, base: Floats, cluster: Ints | None, candidates: list[Candidate]
) -> tuple[CensoringModel, list[str]]:
    """The model, and the names of the candidates that give it strata. `candidates` has the clearest first.

    Every candidate enters while the censored rows can bear more terms, since many slight effects may add up.
    """
    model = without_terms(codes, base)
    null, most = Residuals(model, cluster), min(max((codes % 2).sum() // CENSORED_PER_TERM, 3), MOST_TERMS)
    columns: list[Floats] = []
    for each in candidates:
        if len(columns) < most:
            columns += _terms(each, null)
    terms = np.column_stack([model.terms, *columns])
    model, stratified = CensoringModel.fitted(codes, base, terms, model.strata), list[str]()
    for _ in range(MOST_STRATIFIED):
        tests = Residuals(model, cluster), Residuals(model, cluster, by_time=True)
        splits = [
            (min(test.p_of_levels(each.levels) for test in tests), each.normal_scores is not None, place)
            for place, each in enumerate(candidates)
            if each.name not in stratified
        ]
        for p, _, place in sorted(splits):
            if p * len(splits) < WORTH_MODELLING:
                strata = _split(model.strata, candidates[place].levels)
                if strata.max() > model.strata.max():
                    model = CensoringModel.fitted(codes, base, terms, strata)
                    stratified.append(candidates[place].name)
                    break
        else:
            break
    return model, stratified


def strata_by_group(codes: Ints, base: Floats, strata: Ints, group: Ints) -> Ints:
    """`strata`, split further by `group` if censoring depends on it."""
    candidate = Candidate.of_category("", group)
    return (
        _split(strata, candidate.levels) if dependence(codes, base, None, [candidate])[0] < WORTH_MODELLING else strata
    )


def _terms(candidate: Candidate, null: Residuals) -> list[Floats]:
    """A number bends at two knots if it matters. A category of many levels enters by each one's rate of censoring."""
    levels, x = candidate.levels, candidate.normal_scores
    matters = null.p_of_levels(levels) < WORTH_MODELLING
    if x is not None:
        bends = [np.maximum(np.sign(knot) * (x - knot), 0) for knot in KNOTS] if matters else []
        return [x, *bends] if candidate.is_missing is None else [x, *bends, candidate.is_missing]
    if levels.max() < MOST_INDICATORS:
        # Scaled up, so that the prior lets a small level differ as much as its rows say.
        commonest = np.bincount(levels).argmax()
        return [2.0 * (levels == level) for level in range(levels.max() + 1) if level != commonest]
    expected = np.bincount(levels, null.expected) + 1
    return [np.log1p(np.bincount(levels, null.residual) / expected)[levels]] if matters else []


def _split(strata: Ints, levels: Ints) -> Ints:
    """Each stratum by the levels. Those too small to stand alone stay together, or else join the largest."""
    found = np.empty(len(strata), np.int64)
    for stratum in range(strata.max() + 1):
        own = levels[rows := strata == stratum]
        counts = np.bincount(own)
        small = counts[own] < FEWEST_IN_STRATUM
        rest = own[small][0] if small.sum() >= FEWEST_IN_STRATUM else counts.argmax()
        found[rows] = stratum * (levels.max() + 1) + np.where(small, rest, own)
    return np.unique(found, return_inverse=True)[1]
