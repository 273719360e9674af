"""A caller's scikit-learn classifier, as it stands or fitted afresh. It stays in the caller's process."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import nan
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from fitreport.data.cells import key_of
from fitreport.errors import InputError
from fitreport.formula.names import DIGITS
from fitreport.models.cloning import AS_IT_STANDS, fresh_copy
from fitreport.models.counts import written_out
from fitreport.models.protocols import Predictor, Recipe
from fitreport.models.summary import Description, ModelSummary
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.scores import ROUNDING, Scores
from fitreport.words import quoted

# Many classifiers give probabilities of exactly 0 or 1, which have no log-odds.
EDGE = 1e-6
MOST_WRITTEN_OUT = 1_000_000
NO_CLASSIFIER = "`estimator` must be a scikit-learn classifier or pipeline that has predict_proba."
EACH_CLASS = "each class"


@dataclass(frozen=True)
class Fitted(Predictor):
    summary: ModelSummary
    classifier: Any
    events: tuple[int, ...] = (1,)
    """The columns of predict_proba that are the event."""
    event_class: str = ""

    def score(self, frame: pd.DataFrame, rows: Ints) -> Scores:
        found = probabilities_by(self.classifier, frame)
        if found.ndim != 2 or len(found) != len(frame) or found.shape[1] <= max(1, *self.events):
            raise InputError("the estimator's predict_proba must give a row for each row, and a column for each class.")
        risk = found[:, self.events].sum(axis=1)
        if not (is_valid := np.abs(risk - 0.5) <= 0.5 + ROUNDING).all():
            raise InputError(f"the estimator gives no probability for row {rows[is_valid.argmin()]}.")
        return Scores(logit(risk.clip(EDGE, 1 - EDGE)), "logit") if self.summary.is_fitted else Scores(risk.clip(0, 1))


@dataclass(frozen=True)
class Cloning(Recipe):
    classifier: Any
    settings: ModelSettings

    def fit(self, frame: pd.DataFrame, cases: Cases) -> Fitted:
        fresh = fitted_afresh(self.classifier, self.settings.seed, frame, cases, cases.strata)
        return Fitted(summary_of(self.settings, "", cases), fresh)


def fitted_afresh(classifier: Any, seed: int, frame: pd.DataFrame, cases: Cases, target: np.ndarray) -> Any:
    """A clone of the classifier, fitted to the target, which has a value for each case."""
    if not (hasattr(classifier, "predict_proba") and hasattr(classifier, "get_params")):
        raise InputError(NO_CLASSIFIER)
    fresh = _refusing(fresh_copy, classifier, seed)
    if _predicts(fresh, frame.head(100)):
        raise InputError(
            f"a clone of the estimator predicts before it is fitted, so no fold may be new to it. {AS_IT_STANDS}"
        )
    # Its leaves, neighbours and inner folds go by rows, whatever their weights.
    places, written = written_out(cases, MOST_WRITTEN_OUT)
    weights = {} if (written.weight == 1).all() else {f"{_last_step(fresh)}sample_weight": written.weight}
    _refusing(fresh.fit, frame.iloc[places], target[places], **weights)
    return fresh


def probabilities_by(classifier: Any, frame: pd.DataFrame) -> Floats:
    """As the classifier gives them, unchecked."""
    if sorted(map(str, frame)) == sorted(order := list(getattr(classifier, "feature_names_in_", ()))):
        frame = frame.rename(columns=str)[order]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "X has feature names")
        return np.asarray(_refusing(classifier.predict_proba, frame), float)


def as_fitted(classifier: Any, settings: ModelSettings, positive: Sequence[str], negative: Sequence[str]) -> Fitted:
    """Its classes may be the outcome's own values, given as `positive` and `negative`, or 0 and 1 with 1 the event."""
    if not hasattr(classifier, "predict_proba"):
        raise InputError(NO_CLASSIFIER)
    names = [str(each) for each in getattr(classifier, "classes_", (0, 1))]
    classes, events, others = (
        [DIGITS.get(key, key) for key in map(key_of, each)] for each in (names, positive, negative)
    )
    if not events and len({*classes} - {*others}) == 1:
        events = [*{*classes} - {*others}]
    is_own = {*classes} & {*events} and {*classes} - {*events} and (not others or {*classes} & {*others})
    if not (is_own or sorted(classes) == ["0", "1"]):
        raise InputError(
            f"the estimator's classes are {', '.join(map(quoted, names))}, which are neither the outcome's values "
            "nor 0 and 1. Give the outcome those values, and name the event under `data.positive`."
        )
    columns = tuple(k for k, each in enumerate(classes) if each in (events if is_own else ["1"]))
    event_class = " or ".join(quoted(names[k]) for k in columns)
    return Fitted(summary_as_fitted(settings, "", f"the class {event_class}"), classifier, columns, event_class)


def summary_of(settings: ModelSettings, columns: str, cases: Cases) -> ModelSummary:
    description = Description(
        phrase="a scikit-learn classifier fitted here",
        label="scikit-learn classifier",
        detail=settings.estimator.partition("(")[0],
        family="A scikit-learn classifier",
        account=f"It is {settings.estimator}.",
        method=f"was the scikit-learn classifier {settings.estimator}, on {columns}. Its probabilities were kept "
        f"{EDGE:g} away from 0 and 1.",
        about_kind="A scikit-learn classifier may learn its rows by heart, so it is judged only on rows left out.",
        held_elsewhere="the fitted classifier, which this run did not keep",
        fills="is given the gaps as they are",
    )
    return ModelSummary(
        name=settings.name, description=description, overfits=True, is_chosen=True, source=columns, cases=cases.n,
        events=nan if settings.classes else cases.events,
    )  # fmt: skip


def summary_as_fitted(settings: ModelSettings, columns: str, judged: str) -> ModelSummary:
    """`judged` completes "its probability of"."""
    description = Description(
        phrase="a scikit-learn classifier, fitted earlier and not refitted here",
        label="fitted scikit-learn classifier",
        detail=settings.estimator.partition("(")[0],
        family="A scikit-learn classifier, as supplied",
        account=f"It is {settings.estimator}. Nothing was fitted: the report judges its probability of "
        f"{judged}. If it was fitted to these same rows, the figures will tend to flatter it.",
        method=f"was the scikit-learn classifier {settings.estimator}, on {columns}, as it was supplied.",
        kind="supplied classifier",
        about_kind="A supplied classifier is not refitted, and is judged against chance by the interval of its AUC.",
        held_elsewhere="the fitted classifier, which this run did not keep",
        fills="is given the gaps as they are",
    )
    return ModelSummary(name=settings.name, description=description, is_fitted=False, source=columns)


def _predicts(classifier: Any, frame: pd.DataFrame) -> bool:
    # One that has not been fitted may fail in any way.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        return bool(np.ptp(classifier.predict_proba(frame), axis=0).any())
    return False


def _last_step(classifier: Any) -> str:
    """What starts the names of its parameters, in a pipeline."""
    if not hasattr(classifier, "steps"):
        return ""
    name, step = classifier.steps[-1]
    return f"{name}__{_last_step(step)}"


def _refusing(call: Any, *arguments: Any, **keywords: Any) -> Any:
    try:
        return call(*arguments, **keywords)
    except InputError:
        raise
    except (TypeError, ValueError, LookupError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"the estimator failed: {cause} It gets the columns as a DataFrame, with their gaps "
            "and text, and any weights as sample_weight."
        ) from error
