"""Gaussian naive Bayes: a whole new kind of model, as one file under `models/methods/` would hold it."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import norm

from fitreport.errors import InputError
from fitreport.models.protocols import Predictor, Recipe
from fitreport.models.summary import Description, ModelSummary
from fitreport.stats.scores import Scores


@dataclass(frozen=True)
class NormalClasses(Predictor):
    summary: ModelSummary
    means: np.ndarray
    spreads: np.ndarray

    def score(self, frame, rows):
        others, events = norm.logpdf(frame.to_numpy(), self.means[:, None], self.spreads[:, None]).sum(axis=2)
        prior = self.summary.events / (self.summary.cases - self.summary.events)
        return Scores(np.log(prior) + events - others, link="logit")


class NaiveBayes(Recipe):
    def __init__(self, formula, settings):
        self.name, self.terms = settings.name, formula.text

    def fit(self, frame, cases):
        x, weights = frame.to_numpy(), cases.weight * np.stack([~cases.outcome, cases.outcome])
        shares = weights / weights.sum(axis=1, keepdims=True)
        means = shares @ x
        spreads = np.sqrt(shares @ x**2 - means**2)
        if not (spreads > 0).all():
            raise InputError("a column is constant within a class.")
        description = Description(
            phrase="a naive Bayes classifier fitted here",
            label="naive Bayes",
            family="A Gaussian naive Bayes classifier",
            method=f"was a Gaussian naive Bayes classifier on {self.terms}.",
        )
        summary = ModelSummary(
            name=self.name, source=self.terms, description=description, cases=cases.n, events=cases.events
        )
        return NormalClasses(summary, means, spreads)


RECIPE = NaiveBayes
