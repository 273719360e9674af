"""Warnings that only the stages' results, taken together, can give."""

from collections.abc import Iterator
from math import hypot
from typing import Literal

from fitreport.bases import Basis
from fitreport.estimates import Alert, Estimate
from fitreport.evaluation.bases import Estimates
from fitreport.evaluation.findings import Evaluation, ModelFindings, on_topic
from fitreport.evaluation.operating_points import OperatingPoint
from fitreport.stats.measures import MEASURES

OTHER_ODDS = 1.25
"""Beyond this ratio, the odds of an event in use are taken to differ from those of the rows."""
FAR_OFF = 2 / 3
TOO_EXACT = 0.01
"""As a share of its interval's width. Chance brings one figure this close to its ideal about once in thirty."""


def cautions(findings: Evaluation, by_model: list[Estimates]) -> Iterator[Alert]:
    yield from on_topic("data", _other_prevalence(findings, by_model[0].observed("prevalence").estimate))
    for model, figures in zip(findings.models, by_model, strict=True):
        yield from on_topic("new_rows", _fitted_elsewhere_to_these_rows(figures))
        yield from on_topic("new_rows", _parts_differ(model))
        yield from on_topic("model", _perhaps_odds_ratios(model, figures))
        yield from on_topic("classification", _missed_target(model.classification.points[0], figures))


def holdout_gap(rows: tuple[Estimate, ...]) -> Literal["lower", "higher", ""]:
    """How the held-out AUC of a model that was not fitted here stands to its AUC on the other rows, beyond chance."""
    figures = {(row.basis, row.measure): row for row in rows}
    if not {(Basis.EXTERNAL, "auc"), (Basis.HOLDOUT, "auc")} <= figures.keys():
        return ""
    (training, below, above), (held_out, held_below, held_above) = (
        _with_margins(*(figures[basis, name] for name in ("auc", "n", "events")))
        for basis in (Basis.EXTERNAL, Basis.HOLDOUT)
    )
    if training - held_out > hypot(below, held_above):
        return "lower"
    return "higher" if held_out - training > hypot(above, held_below) else ""


def _with_margins(auc: Estimate, n: Estimate, events: Estimate) -> tuple[float, float, float]:
    if auc.estimate == 1:
        # It has no interval. By the rule of three, at most this share of the rarer class could be out of order.
        return 1, 3 / min(events.estimate, n.estimate - events.estimate), 0
    return auc.estimate, auc.estimate - auc.lower, auc.upper - auc.estimate


def _parts_differ(model: ModelFindings) -> Iterator[Alert]:
    rows = model.discrimination.estimates
    if not holdout_gap(rows):
        return
    training, held_out = (row.estimate for row in rows if row.measure == "auc" and not row.basis.is_by_folds)
    is_tuned = model.classification.points[0].is_tuned
    text = f"The AUC is {training:.4g} on the training rows and {held_out:.4g} on those held out, a gap beyond chance. "
    if model.seen_in_training:
        text += "The model was probably built on the training rows, or the two parts differ in kind. Those rows are "
        text += "then no evidence of its performance, and "
    else:
        text += "The two parts differ in kind, so "
    text += f"{'the threshold in use, which was' if is_tuned else 'the optimal thresholds, which were'} tuned on them, "
    text += "may not suit new cases. Tune on rows like those held out: run on these alone, with no `data.holdout`."
    yield Alert("grave" if is_tuned and model.seen_in_training else "caution", text, model.summary.name)


def _other_prevalence(findings: Evaluation, here: float) -> Iterator[Alert]:
    in_use = next((model.classification.stated_prevalence for model in findings.models), None)
    if in_use is None or not 0 < here < 1:
        return
    ratio = in_use / (1 - in_use) / (here / (1 - here))
    if 1 / OTHER_ODDS <= ratio <= OTHER_ODDS:
        return
    text = (
        f"The event rate is {100 * here:.3g}% in these rows, but {100 * in_use:.3g}% in use. "
        f"{'Costs and the' if findings.costs else 'The'} measures “in deployment” allow for that. The others, such as "
        "accuracy and lift, describe these rows, and do not carry over."
    )
    if any(model.summary.is_probability for model in findings.models):
        text += f" Probabilities that suit these rows will be too {'low' if ratio > 1 else 'high'} in use."
    yield Alert("caution", text)


def seems_fitted_to_these_rows(figures: Estimates) -> bool:
    """Whether given probabilities have the ideal intercept and slope that only a fit to the same rows brings about."""
    ideals = {"calibration_intercept": 0, "calibration_slope": 1}
    rows = [figures.observed(measure) for measure in ideals]
    return figures.basis.is_as_given and all(
        abs(row.estimate - ideals[row.measure]) < TOO_EXACT * (row.upper - row.lower) for row in rows
    )


def _fitted_elsewhere_to_these_rows(figures: Estimates) -> Iterator[Alert]:
    if seems_fitted_to_these_rows(figures):
        text = (
            "The calibration intercept is 0 and the slope 1 more exactly than chance would give, so the probabilities "
            "were probably fitted to these same rows. If so, the figures flatter them, and say little of new rows."
        )
        yield Alert("caution", text, figures.name)


def _perhaps_odds_ratios(model: ModelFindings, figures: Estimates) -> Iterator[Alert]:
    slopes = [each.estimate for each in model.summary.coefficients if each.term != "Intercept"]
    ratio, slope = figures.observed("observed_expected"), figures.observed("calibration_slope")
    is_far_off = ratio.upper < FAR_OFF or ratio.lower > 1 / FAR_OFF or slope.upper < FAR_OFF
    if not model.summary.is_fitted and slopes and min(slopes) > 0 and is_far_off:
        ratios, level = (
            ("hazard", "`baseline_survival`, `centre`") if model.summary.is_cox else ("odds", "the intercept")
        )
        text = (
            f"Every coefficient is positive, and the calibration is far off. If the source gives {ratios} ratios, take "
            f"their natural logarithms for `coefficients`. Check {level} and the columns' units too."
        )
        yield Alert("grave", text, figures.name)


def _missed_target(point: OperatingPoint, figures: Estimates) -> Iterator[Alert]:
    if point.target is None or not figures.basis.is_held_out:
        return
    row = figures.observed(point.rule, point.name)
    if row.lower > point.target if point.rule == "flag_rate" else row.upper < point.target:
        text = (
            f"The threshold misses its target on the held-out rows: the {MEASURES[point.rule].label.lower()} is "
            f"{row.estimate:.3g} there, against {point.target:g}, a gap that its interval does not cover."
        )
        yield Alert("caution", text, figures.name)
