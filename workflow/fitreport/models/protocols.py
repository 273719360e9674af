"""What a model is: a recipe that learns from rows, and the predictor that it gives."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import pandas as pd

    from fitreport.formula import Formula
    from fitreport.models.design import Design
    from fitreport.models.summary import ModelSummary
    from fitreport.settings import ModelSettings
    from fitreport.stats.arrays import Bools, Ints
    from fitreport.stats.cases import Cases
    from fitreport.stats.scores import Scores
    from fitreport.stored.frozen import Equation


class Predictor(Protocol):
    """A frame holds the model's own columns, as float64 or categories of text."""

    summary: ModelSummary
    """With the description that the report prints."""
    equation: Equation | None = None
    """The predictor as data, for one that can be frozen."""
    design: Design | None = None
    """For a GLM: what lets it be refitted in batches, and tested against a fit that it contains."""

    def score(self, frame: pd.DataFrame, rows: Ints) -> Scores:
        """`rows` gives their numbers in the user's file, for the InputError of one that cannot be scored."""

    def can_score(self, frame: pd.DataFrame) -> Bools:
        return frame.notna().all(axis=1).to_numpy()


class Recipe(Protocol):
    """Everything that is learnt from rows. Validation repeats it on every resample."""

    def __init__(self, formula: Formula, settings: ModelSettings) -> None: ...

    def fit(self, frame: pd.DataFrame, cases: Cases) -> Predictor:
        """`cases` has the rows' outcomes and weights. Rows that give no fit raise InputError."""
