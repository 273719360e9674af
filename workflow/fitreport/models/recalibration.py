"""Another predictor's log-odds, shifted, or shifted and stretched, to suit these rows."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import logit

from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.models.design import Design
from fitreport.models.fitting import Matrix, fit_model
from fitreport.models.protocols import Predictor
from fitreport.models.summary import Description, ModelSummary
from fitreport.numbers import exact, significant
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.links import LINKS
from fitreport.stats.scores import Scores
from fitreport.stored.equations import Equation, Recalibration
from fitreport.words import joined

EDGE = 1e-6
"""A column's probabilities are kept this far from 0 and 1, which have no log-odds."""
REGRESSIONS = {
    "logit": "a logistic regression on its predictions",
    "cloglog": "a regression of the event by the horizon on the log of its cumulative hazard",
}


@dataclass(frozen=True, kw_only=True)
class Recalibrated(Predictor):
    """A fit and its frozen form both score here, so their probabilities agree to the last bit."""

    summary: ModelSummary
    equation: Equation
    parent: Predictor
    step: Recalibration
    design: Design | None = None

    def score(self, frame: pd.DataFrame, rows: Ints) -> Scores:
        link = self.equation.recalibration_link
        return Scores(self.step.intercept + self.step.slope * _predictor(self.parent.score(frame, rows), link), link)

    def can_score(self, frame: pd.DataFrame) -> Bools:
        return self.parent.can_score(frame)

    def contributions(self, frame: pd.DataFrame, rows: Ints) -> dict[str, Floats]:
        return self.parent.contributions(frame, rows)


def recalibrated(
    parent: Predictor, frame: pd.DataFrame, cases: Cases, settings: ModelSettings, threshold: float | None
) -> Recalibrated:
    """`threshold` is one on the parent's scale, to be restated."""
    scores, has_slope = parent.score(frame, cases.row), settings.recalibrate == "slope"
    if not (scores.is_probability or has_slope):
        raise InputError(f"{scores.not_probability}, so a shift alone cannot mend it. Set `recalibrate: slope`.")
    assert parent.equation
    link = LINKS[parent.equation.recalibration_link]
    x, ones = _predictor(scores, link.name), np.ones((len(cases), 1))
    names = ("Intercept", "slope")[: 1 + has_slope]
    matrix = Matrix(np.c_[ones, x] if has_slope else ones, names, names, "", None if has_slope else x)
    fitted = fit_model(matrix, cases, replace(settings, link=link.name))
    step = Recalibration(*(*(each.estimate for each in fitted.summary.coefficients), 1.0)[:2])
    if not step.slope * scores.sign > 0:
        raise InputError(
            "it cannot be recalibrated: on these rows its scores are all alike, separate the classes or point the "
            "wrong way. Check `direction` and `data.positive`, or fit a new model."
        )
    restated = None
    if threshold is not None:
        old = replace(scores, rank=scores.cut(np.array([threshold]), False))
        at = link.predictor(np.array(threshold)) if scores.link else _predictor(old, link.name).item()
        # Rounding could move a score that equals the threshold, as a column's often does, to its other side.
        digits = 7 if scores.link and np.abs(x - at).min() > 1e-4 else 13
        restated = threshold, float(f"{link.probability(step.intercept + step.slope * at):.{digits}g}")
    alerts = [*parent.summary.alerts, *fitted.summary.alerts]
    if scores.is_probability and not scores.link and (extreme := np.count_nonzero(np.abs(x) >= logit(1 - EDGE) - 1e-6)):
        text = f"{extreme:,} probabilities were at or near 0 or 1, and were taken as {EDGE:f} from it."
        alerts.append(Alert("caution", text, settings.name))
    summary = replace(
        fitted.summary,
        description=_description(parent.summary.description, step, has_slope, restated, link.name),
        link=parent.summary.link if parent.summary.is_cox else link.name,
        parent=settings.parent,
        restated=restated,
        source=parent.summary.source,
        sample_size=None,
        likelihood_ratio=None,
        against_chance=None,
        alerts=tuple(alerts),
    )
    equation = parent.equation.with_changes(recalibrations=(*(parent.equation.recalibrations or ()), step))
    return Recalibrated(summary=summary, equation=equation, parent=parent, step=step, design=fitted.design)


def from_frozen(parent: Predictor, equation: Equation, step: Recalibration) -> Recalibrated:
    old = parent.summary.description
    said = f"It was recalibrated earlier, by {_in_words(step)}."
    description = replace(
        old,
        phrase=f"a frozen recalibration of {old.phrase.partition(',')[0]}",
        label=f"{old.label}, recalibrated",
        account=joined(old.account, said),
        method=joined(old.method, said),
        column="",
    )
    summary = replace(
        parent.summary, description=description, is_probability=True, has_net_benefit=True, direction="higher"
    )
    return Recalibrated(summary=summary, equation=equation, parent=parent, step=step)


def _predictor(scores: Scores, link: str) -> Floats:
    if scores.link == link:
        return scores.rank
    if not scores.is_probability:
        return scores.values
    return scores.log_odds() if scores.link else logit(scores.rank.clip(EDGE, 1 - EDGE))


def _in_words(step: Recalibration) -> str:
    return f"an intercept of {significant(step.intercept)} and a slope of {significant(step.slope)}"


def _description(
    parent: Description, step: Recalibration, has_slope: bool, restated: tuple[float, float] | None, link: str
) -> Description:
    what = "an intercept and a slope" if has_slope else "an intercept alone"
    account = joined(
        f"It recalibrates the {parent.kind}: {REGRESSIONS[link]} fitted {what}, which keeps "
        f"their order, and gave {_in_words(step)}.",
        f"The threshold of {exact(restated[0])} is restated, so that it flags the same cases." if restated else "",
    )
    return Description(
        phrase=f"a {parent.kind}, recalibrated here",
        label=f"recalibrated {parent.kind}",
        detail=what,
        account=account,
        method=f"was recalibrated here. {account}",
        kind="recalibrated model",
        about_kind="A recalibrated model is a fit, but keeps its ranking, and is judged against chance by its AUC.",
        held_elsewhere=parent.held_elsewhere,
        fills=parent.fills,
        own_threshold="kept" if restated else "",
    )
