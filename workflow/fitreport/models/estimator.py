"""A caller's scikit-learn classifier. It is fitted in the caller's process, and the workflow gets its predictions."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from fitreport.errors import InputError
from fitreport.models.protocols import Predictor, Recipe
from fitreport.models.summary import Description, ModelSummary
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.scores import Scores

# Many classifiers give probabilities of exactly 0 or 1, which have no log-odds.
EDGE = 1e-6


@dataclass(frozen=True)
class Fitted(Predictor):
    summary: ModelSummary
    classifier: Any

    def score(self, frame: pd.DataFrame, rows: Ints) -> Scores:
        risk = np.asarray(_refusing(self.classifier.predict_proba, frame), float)[:, 1]
        if not np.isfinite(risk).all():
            raise InputError(f"the estimator gives no probability for row {rows[np.isfinite(risk).argmin()]}.")
        return Scores(logit(risk.clip(EDGE, 1 - EDGE)), "logit")


@dataclass(frozen=True)
class Cloning(Recipe):
    classifier: Any
    settings: ModelSettings

    def fit(self, frame: pd.DataFrame, cases: Cases) -> Fitted:
        from sklearn.base import clone  # Late: it is the caller's library, and no dependency.

        if not (hasattr(self.classifier, "predict_proba") and hasattr(self.classifier, "get_params")):
            raise InputError("`estimator` must be a scikit-learn classifier or pipeline that has predict_proba.")
        fresh = _refusing(clone, self.classifier)
        unseeded = [key for key, value in fresh.get_params().items() if key.endswith("random_state") and value is None]
        fresh.set_params(**dict.fromkeys(unseeded, self.settings.seed % 2**32))
        step = f"{fresh.steps[-1][0]}__" if hasattr(fresh, "steps") else ""
        weights = {} if (cases.weight == 1).all() else {f"{step}sample_weight": cases.weight}
        _refusing(fresh.fit, frame, cases.outcome.astype(int), **weights)
        return Fitted(summary_of(self.settings, "", cases), fresh)


@dataclass(frozen=True)
class Given(Predictor):
    """Its ranks of the rows in use, and of no others."""

    summary: ModelSummary
    rank: Floats

    def score(self, frame: pd.DataFrame, rows: Ints) -> Scores:
        if len(self.rank) != len(rows):
            raise InputError("its predictions are of other rows. Run it from Python again.")
        return Scores(self.rank, "logit")

    def can_score(self, frame: pd.DataFrame) -> Bools:
        return np.zeros(len(frame), bool)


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
        name=settings.name, description=description, memorises=True, is_chosen=True, source=columns, cases=cases.n,
        events=cases.events,
    )  # fmt: skip


def _refusing(call: Any, *arguments: Any, **keywords: Any) -> Any:
    try:
        return call(*arguments, **keywords)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"the estimator failed: {str(error).splitlines()[0]} It gets the columns as a DataFrame, with their gaps "
            "and text, and any weights as sample_weight."
        ) from error
