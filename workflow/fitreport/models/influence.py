"""Whether a fit rests on a few of its rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fitreport.estimates import Alert, Severity
from fitreport.models.chance import against_chance
from fitreport.models.design import Design
from fitreport.models.summary import Influence, Test
from fitreport.numbers import counted, significant
from fitreport.settings import ModelSettings
from fitreport.stats import glm
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.chance import chi_square_p
from fitreport.stats.links import LINKS
from fitreport.words import joined, listed

FEW_ROWS = 5
# A row is tried if one Newton step says that it alone moves some coefficient by this much of its standard error.
SUSPECT = 0.5


def influence_of(
    design: Design, names: Sequence[str], cases: Cases, test: Test | None, settings: ModelSettings
) -> Influence | None:
    """The few rows that together move a coefficient by over its standard error, or turn the verdict on chance."""
    to_original, likelihood = design.basis.to_original, design.likelihood(cases.outcome)
    errors = np.sqrt(np.vecdot(to_original @ design.covariance, to_original).clip(1e-300))
    places, cooks = _suspects(design, cases, to_original / errors[:, None])
    weight = without(cases, places)
    if not len(places) or not cases.take(weight > 0).has_both_classes:
        return None
    fit = likelihood.maximise(weight[None], design.coefficients).coefficients[0]
    shifts = np.abs(to_original @ (fit - design.coefficients)) / errors
    # The intercept moves with any slope whose column is far from 0.
    worst = int(np.argmax(shifts[design.has_intercept :])) + design.has_intercept if len(shifts) > 1 else 0
    alpha, rest = 1 - settings.level, replace(cases, weight=weight)
    turns = test is not None and (test.p_value < alpha) != (_p_value(design, rest, fit, test, settings.seed) < alpha)
    if shifts[worst] <= 1 and not turns:
        return None
    spread = to_original[worst] @ glm.inverse_information(likelihood, rest, fit) @ to_original[worst]
    is_lost = not spread < (100 * errors[worst]) ** 2
    return Influence(
        rows=tuple(sorted(set(cases.row[places].tolist()))),
        places=tuple(places.tolist()),
        count=len(places),
        term=names[design.basis.kept[worst]],
        estimate=float(to_original[worst] @ design.coefficients),
        without=np.inf if is_lost else float(to_original[worst] @ fit),
        shift=float(shifts[worst]),
        cooks_distance=cooks,
        beats_chance_without=test.p_value >= alpha if test and turns else None,
    )


def without(cases: Cases, places: Ints) -> Floats:
    """The cases' weights once these rows are left out. A row with a frequency weight loses one case."""
    weight = cases.weight.copy()
    weight[places] -= weight[places] if cases.weighting == "sampling" else 1
    return weight


def _suspects(design: Design, cases: Cases, in_errors: Floats) -> tuple[Ints, float]:
    """Returns the rows that move a coefficient most, and the largest Cook's distance among them.

    `in_errors` turns a step on the design's columns into each coefficient's move, in its standard errors.
    """
    likelihood = design.likelihood(cases.outcome)
    eta = likelihood.predictor(design.coefficients)
    bread = glm.inverse_information(likelihood, cases, design.coefficients)
    own = cases.weight if cases.weighting == "sampling" else 1.0
    reach = np.vecdot(design.columns @ bread, design.columns)
    leverage = (own * LINKS[design.link].information(eta) * reach).clip(0, 1 - 1e-6)
    pull = own * likelihood.derivatives(eta)[1] / (1 - leverage)
    distance = pull**2 * reach
    # No coefficient moves by more than the root of this distance, in the errors that `bread` gives.
    tried = np.argsort(-distance, kind="stable")[: 20 * FEW_ROWS] if distance.max() > SUSPECT**2 / 4 else np.arange(0)
    shifts = np.abs((design.columns[tried] * pull[tried, None]) @ bread @ in_errors.T).max(axis=1, initial=0)
    order = np.argsort(-shifts, kind="stable")[:FEW_ROWS]
    places = tried[order[shifts[order] > SUSPECT]]
    return places, float(distance[places].max(initial=0) / len(bread))


def _p_value(design: Design, rest: Cases, fit: Floats, test: Test, seed: int) -> float:
    """The p-value of the same test against chance, on the rows that are left."""
    keep = rest.weight > 0
    ratio, cases = None, rest.take(keep)
    if test.name == "likelihood-ratio test":
        likelihood = design.likelihood(rest.outcome)
        statistic = glm.null_deviance(likelihood, cases) - glm.deviance(likelihood, rest, fit)
        ratio = Test(test.name, statistic, test.df, chi_square_p(statistic, test.df))
    offset = None if design.offset is None else design.offset[keep]
    smaller = replace(design, columns=design.columns[keep], has_intercept=False, coefficients=fit, offset=offset)
    return found.p_value if (found := against_chance(smaller, cases, ratio, seed)) else 1.0


def in_words(found: Influence, names_rows: bool) -> str:
    is_one = found.count == 1
    who = counted(found.count, "row")
    if names_rows:
        who = f"{'rows' if len(found.rows) > 1 else 'row'} {listed(map(str, found.rows))}"
    before = f"the coefficient of {found.term}, {significant(found.estimate)},"
    moved = f"{before} has no finite estimate"
    if np.isfinite(found.without):
        moved = (
            f"{before} becomes {significant(found.without)}, a move of {significant(found.shift, 2)} standard errors"
        )
    return joined(
        f"The fit leans on {who}. Without {'it' if is_one else 'them'} {moved}.",
        {
            None: "",
            True: "The model would then beat chance.",
            False: "There would then be no evidence that it beats chance.",
        }[found.beats_chance_without],
        f"Check {'that row' if is_one else 'those rows'} for mistakes.",
    )


def influence_alerts(found: Influence | None, model: str) -> list[Alert]:
    """Page one is spared the usual case of a rare level, whose own coefficient hangs on its few rows."""
    if found is None or (found.beats_chance_without is None and found.cooks_distance < 0.5):
        return []
    severity: Severity = "caution" if found.beats_chance_without is None else "grave"
    return [Alert(severity, in_words(found, True), model, in_words(found, False))]
