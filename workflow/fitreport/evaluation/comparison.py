"""Which model is better? Paired differences, and the test that decides."""

from collections import defaultdict
from dataclasses import dataclass, replace
from math import isnan, nan

import numpy as np

from fitreport.bases import Basis
from fitreport.estimates import IGNORES_FIT
from fitreport.evaluation.bases import leading_basis
from fitreport.evaluation.optimism import finite_or_nan, typical
from fitreport.evaluation.paired import VALIDATED, Key, PairedEstimate, PairedModel, Part
from fitreport.evaluation.uncertainty import NO_RESAMPLES, NO_SPREAD
from fitreport.stats import intervals, paired, score_test
from fitreport.stats.cases import Cases
from fitreport.stats.chance import SHARED_ROWS, chi_square_p
from fitreport.stats.grades import holm
from fitreport.stats.links import LINKS
from fitreport.stats.measures import MEASURES
from fitreport.stats.sample_size import FEW_EVENTS_PER_PARAMETER

SMALLEST_P = "the p-value is the smallest that this many resamples can give"

NESTED = "no test: it is unsound for nested fits on their own rows; see the row for deviance"
ROUNDING = 1e-11


@dataclass(frozen=True, kw_only=True)
class Difference:
    """One row of comparisons.csv: `model` less `against`."""

    model: str
    against: str
    basis: Basis
    point: str = ""
    measure: str
    difference: float = nan
    lower: float = nan
    upper: float = nan
    p_value: float = nan
    adjusted_p: float = nan
    """By Holm's method, over the pairs of models."""
    method: str = ""
    note: str = ""


@dataclass(frozen=True)
class Region:
    """By how much the flexible model's log loss is the lower, on rows that had no part in finding the region."""

    flexible: str
    rule: str
    share: float
    gain_inside: float
    gain_outside: float
    p_value: float
    stands_out: bool


@dataclass(frozen=True)
class Swap:
    """The cases that two models classify in one of the four ways, with Wilson's interval for their event rate."""

    cases: float
    events: float
    lower: float = nan
    upper: float = nan


@dataclass(frozen=True)
class Comparison:
    model: str
    against: str
    larger: str
    """The one whose terms include all of the other's; empty unless they are nested fits."""
    basis: Basis
    """The basis to rely on for this pair's measures with no threshold."""
    basis_at_threshold: Basis
    deciding: Difference
    """The row for `auc` on `basis` or, for nested fits with no holdout, that for `deviance`, unless the smaller fit
    ranks clearly better. The p-value is NaN where no test can be made."""
    winner: str
    """Empty where the adjusted test does not tell them apart, or favours a fit whose lead may be overfitting."""
    may_be_overfitted: bool
    """The test tells them apart, but there is no winner, because the lead may be overfitting."""
    differences: tuple[Difference, ...]
    swaps: tuple[Swap, ...] = ()
    """The cases that are flagged by neither, by `against` alone, by `model` alone, and by both."""
    where: Region | None = None
    """For a flexible model against a regression."""

    @property
    def is_tested(self) -> bool:
        return not isnan(self.deciding.p_value)

    @property
    def is_tie(self) -> bool:
        """Whether the two rank the cases alike, which leaves nothing to test."""
        return self.deciding.difference == 0 and not self.is_tested


def compare(
    model: PairedModel,
    against: PairedModel,
    level: float,
    seed: int,
    nested: tuple[str, Difference | None] | None = None,
) -> Comparison:
    """`nested` stands in for `_likelihood_test`, for fits that are no GLMs."""
    cases, pair = model.parts[0].sample.cases, (model, against)
    own_rows: Basis = (
        Basis.APPARENT if any(each.parts[0].sample.basis.is_learnt_from for each in pair) else Basis.EXTERNAL
    )
    blank = Difference(model=model.name, against=against.name, basis=own_rows, measure="")
    larger, deviance = nested or _likelihood_test(model, against, blank, cases, seed)
    # Figures on rows that one of them knows by heart compare nothing.
    is_fair = not any(each.parts[0].sample.overfits for each in pair)
    rows = _observed(model.parts[0], against.parts[0], blank, level) if is_fair else []
    if larger:
        rows = [replace(row, lower=np.nan, upper=np.nan, p_value=np.nan, method="", note=NESTED) for row in rows]
    rows += [deviance] if deviance else []
    for basis in (model.validated or against.validated) if is_fair else ():
        first, second = (each.parts[0].figures | each.validated.get(basis, {}) for each in pair)
        keys = model.validated.get(basis, {}) | against.validated.get(basis, {})
        rows += [_difference(replace(blank, basis=basis), key, first[key], second[key], cases, level) for key in keys]
    for ours, theirs in zip(model.parts[1:], against.parts[1:], strict=True):
        rows += _observed(ours, theirs, replace(blank, basis=ours.sample.basis), level)
    overall, at_threshold = (
        leading_basis(
            model.parts[-1].sample.basis if len(model.parts) > 1 else own_rows,
            min(each.events_per_parameter for each in pair),
            is_tuned,
            bool(model.validated or against.validated),
        )
        for is_tuned in (False, model.is_tuned or against.is_tuned)
    )
    leading = {row.measure: row for row in rows if (row.basis, row.point) == (overall, "")}
    deciding, winner = _decide(pair, leading, larger, deviance, 1 - level)
    doubted = bool(deciding.p_value < 1 - level) and not winner
    swaps = _swaps(model.parts[-1], against.parts[-1], level)
    return Comparison(
        model.name, against.name, larger, overall, at_threshold, deciding, winner, doubted, tuple(rows), swaps
    )


def adjusted(pairs: list[Comparison], level: float) -> list[Comparison]:
    """Allows for the number of pairs. The deciding tests are one family, and so are the other rows of each figure."""
    by_figure = defaultdict(list)
    for row in (row for pair in pairs for row in pair.differences):
        by_figure[row.basis, row.point, row.measure].append(row)
    p_values: dict[tuple[str, ...], float] = {}
    for family in (*by_figure.values(), [pair.deciding for pair in pairs]):
        tested = [row for row in family if not isnan(row.p_value)]
        found = holm(np.array([_unfloored_p(row, level) for row in tested]))
        p_values |= {_place(row): max(float(p), row.p_value) for row, p in zip(tested, found, strict=True)}

    def filled(row: Difference) -> Difference:
        return replace(row, adjusted_p=p_values.get(_place(row), nan))

    pairs = [replace(p, deciding=filled(p.deciding), differences=tuple(map(filled, p.differences))) for p in pairs]
    return [p if p.deciding.adjusted_p < 1 - level else replace(p, winner="", may_be_overfitted=False) for p in pairs]


def _place(row: Difference) -> tuple[str, ...]:
    return row.model, row.against, row.basis, row.point, row.measure


def _unfloored_p(row: Difference, level: float) -> float:
    """Few resamples put a floor under a p-value, which many pairs would raise beyond any lead. Below it, go by z."""
    margin = row.difference - row.lower if row.difference > 0 else row.upper - row.difference
    if row.note != SMALLEST_P or not margin > 0:
        return row.p_value
    return min(row.p_value, chi_square_p((intervals.critical_value(level) * row.difference / margin) ** 2, 1))


def _swaps(first: Part, second: Part, level: float) -> tuple[Swap, ...]:
    cases, z = first.sample.cases, intervals.critical_value(level)
    cell = 2 * (first.is_right == cases.outcome) + (second.is_right == cases.outcome)
    sizes, events = (np.bincount(cell, cases.weight * each, 4).tolist() for each in (1, cases.outcome))
    return tuple(
        Swap(size, hits, *intervals.wilson(hits / size, size, z)) if size and cases.independent else Swap(size, hits)
        for size, hits in zip(sizes, events, strict=True)
    )


def _decide(
    pair: tuple[PairedModel, PairedModel],
    leading: dict[str, Difference],
    larger: str,
    test: Difference | None,
    alpha: float,
) -> tuple[Difference, str]:
    """The row that decides, and the model that it favours beyond chance, if either."""
    auc = leading["auc"]
    ahead, behind = pair if auc.difference > 0 else pair[::-1]
    winner = ahead.name if auc.p_value < alpha else ""
    if not (larger and test) or auc.basis.is_held_out:
        is_flattered = auc.basis.is_learnt_from and ahead.events_per_parameter < behind.events_per_parameter
        return auc, "" if is_flattered else winner
    # Added terms can carry information, and still cost more in overfitting than they bring.
    sign = 1 if larger == pair[0].name else -1
    if auc.basis.is_learnt_from:
        holds_up = min(each.events_per_parameter for each in pair) >= FEW_EVENTS_PER_PARAMETER
    else:
        holds_up = sign * auc.difference >= 0 and sign * leading["log_loss"].difference < 0
    if winner not in ("", larger):
        return auc, winner
    return test, larger if test.p_value < alpha and holds_up else ""


def _observed(first: Part, second: Part, blank: Difference, level: float) -> list[Difference]:
    cases, rows = first.sample.cases, []
    among = {
        "accuracy": cases.weight,
        "sensitivity": cases.weight * cases.outcome,
        "specificity": cases.weight * ~cases.outcome,
    }
    for key, figure in first.figures.items():
        # A fit is calibrated on its own rows by construction.
        if blank.basis.is_learnt_from and isinstance(MEASURES[key[1]].better, float):
            continue
        row = _difference(blank, key, figure, second.figures[key], cases, level)
        if row.measure in among and cases.independent and not first.sample.basis.is_by_folds:
            only = (among[row.measure] @ (a.is_right & ~b.is_right) for a, b in ((first, second), (second, first)))
            method = ", and ".join(filter(None, [row.method, "McNemar's exact test"]))
            row = replace(row, p_value=paired.mcnemar_p(*only), method=method, note=row.note.replace(SMALLEST_P, ""))
        if blank.basis.is_learnt_from and not np.isnan(row.lower):
            row = replace(row, note=IGNORES_FIT)
        rows.append(row)
    return rows


def _difference(
    blank: Difference, key: Key, first: PairedEstimate, second: PairedEstimate, cases: Cases, level: float
) -> Difference:
    row, difference = replace(blank, point=key[0], measure=key[1]), first.estimate - second.estimate
    if not np.isfinite(difference):
        return replace(row, note="undefined: one of the models has no value for it")
    widening = SHARED_ROWS if blank.basis.is_by_folds else 1.0
    row = replace(row, difference=0.0 if abs(difference) < ROUNDING else difference)
    if first.influence is not None and second.influence is not None:
        error = widening * cases.standard_error(first.influence - second.influence)
        if not error > 1e-12:
            return replace(row, note="no interval: the models agree on every row, or the rows are too few")
        half, p_value = intervals.critical_value(level, cases) * error, intervals.wald_p(difference, error, cases)
        method = "DeLong, paired" if row.measure == "auc" else "Wald, paired"
        return replace(row, lower=difference - half, upper=difference + half, p_value=p_value, method=method)
    if not len(first.replicates) or not len(second.replicates):
        is_observed = blank.basis not in VALIDATED
        return replace(
            row, note=NO_RESAMPLES if is_observed else "no interval: the two are estimated in different ways"
        )
    with np.errstate(invalid="ignore"):
        differences = finite_or_nan(first.replicates - second.replicates)
    if blank.basis in VALIDATED:
        differences += row.difference - typical(differences)
    elif widening > 1:
        differences = row.difference + widening * (differences - row.difference)
    lower, upper = (float(bound) for bound in intervals.percentiles(differences, level))
    if not upper - lower > ROUNDING:
        return replace(row, note=NO_SPREAD)
    lower, upper = min(lower, row.difference), max(upper, row.difference)
    row = replace(row, lower=lower, upper=upper, p_value=float(paired.bootstrap_p(differences)))
    is_one_sided = not np.nanmin(differences) <= 0 <= np.nanmax(differences)
    return replace(row, method="paired bootstrap percentile", note=SMALLEST_P if is_one_sided else "")


def _likelihood_test(
    model: PairedModel, against: PairedModel, blank: Difference, cases: Cases, seed: int
) -> tuple[str, Difference | None]:
    """The name of the larger of two nested fits, and the row for the deviance."""
    if model.design is None or against.design is None:
        return "", None
    deviances = [
        -2 * cases.weight @ LINKS[design.link].log_likelihood(each.parts[0].sample.scores.rank, cases.outcome)
        for each, design in ((model, model.design), (against, against.design))
    ]
    row = replace(blank, measure="deviance", difference=float(deviances[0] - deviances[1]))
    (smaller, small), (larger, large) = sorted(
        [(model, model.design), (against, against.design)], key=lambda each: each[1].columns.shape[1]
    )
    added = paired.added_directions(large.columns, small.columns, cases.weight)
    same_form = (small.link, small.firth) == (large.link, large.firth) and np.array_equal(small.offset, large.offset)  # type: ignore[arg-type]
    if added is None or not len(added) or not same_form:
        return "", replace(row, note="no test: neither fit is the other with terms added")
    if cases.independent and not large.firth:
        statistic, method = abs(row.difference), "likelihood-ratio test"
    elif large.is_separated:
        return larger.name, replace(row, note="no test: the outcome is separated")
    else:
        statistic, method = paired.wald_statistic(added, large.coefficients, large.covariance), "Wald test"
    p_value, size = chi_square_p(statistic, len(added)), f"a chi-square of {statistic:.4g} on {len(added)} df"
    if score_test.has_few_units(cases, len(added)):
        eta = smaller.parts[0].sample.scores.rank
        test = score_test.design_based(small.columns, large.columns @ added.T, eta, small.link, cases, seed)
        p_value, method, size = test.p_value, test.name, f"{len(added)} df"
    return larger.name, replace(row, p_value=p_value, method=method, note=f"no interval: it is a test, with {size}")
