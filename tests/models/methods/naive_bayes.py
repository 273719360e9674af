"""Gaussian naive Bayes: a whole new kind of model, as one file under `models/methods/` would hold it."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import norm

from fitreport.errors import InputError
from fitreport.formula import design_matrix, learn
from fitreport.models.protocols import Predictor, Recipe
from fitreport.models.summary import Description, ModelSummary
from fitreport.stats.scores import Scores


@dataclass(frozen=True)
class NormalClasses(Predictor):
    summary: ModelSummary
    encoding: object
    means: np.ndarray
    spreads: np.ndarray

    def score(self, frame, rows):
        x = design_matrix(self.encoding, frame, rows)[:, 1:]
        others, events = norm.logpdf(x, self.means[:, None], self.spreads[:, None]).sum(axis=2)
        prior = self.summary.events / (self.summary.cases - self.summary.events)
        return Scores(np.log(prior) + events - others, link="logit")


class NaiveBayes(Recipe):
    def __init__(self, formula, settings):
        self.name, self.formula = settings.name, formula

    def fit(self, frame, cases):
        encoding, terms = learn(self.formula, frame, cases.row), self.formula.text
        x = design_matrix(encoding, frame, cases.row)[:, 1:]
        weights = cases.weight * np.stack([~cases.outcome, cases.outcome])
        shares = weights / weights.sum(axis=1, keepdims=True)
        means = shares @ x
        spreads = np.sqrt(shares @ x**2 - means**2)
        if not (spreads > 0).all():
            raise InputError("a column is constant within a class.")
        description = Description(
            phrase="a naive Bayes classifier fitted here",
            label="naive Bayes",
            family="A Gaussian naive Bayes classifier",
            method=f"was a Gaussian naive Bayes classifier on {terms}.",
        )
        summary = ModelSummary(
            name=self.name, source=terms, description=description, cases=cases.n, events=cases.events
        )
        return NormalClasses(summary, encoding, means, spreads)


RECIPE = NaiveBayes
