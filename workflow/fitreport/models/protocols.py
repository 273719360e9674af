"""What a model is: a recipe that learns from rows, and the predictor that it gives."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, Protocol

if TYPE_CHECKING:
    import pandas as pd

    from fitreport.formula import Formula
    from fitreport.models.design import Design
    from fitreport.models.out_of_fold import Importance
    from fitreport.models.summary import ModelSummary
    from fitreport.resampling.protocols import Splits
    from fitreport.resampling.resample import Predictions
    from fitreport.settings import ModelSettings
    from fitreport.stats.arrays import Bools, Floats, Ints
    from fitreport.stats.cases import Cases
    from fitreport.stats.scores import Scores
    from fitreport.stored.equations import Equation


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

    def contributions(self, frame: pd.DataFrame, rows: Ints) -> dict[str, Floats]:
        """By column, how far it lifts each row's rank above that of the average row."""
        return {}


class Recipe(Protocol):
    """Everything that is learnt from rows. Validation repeats it on every resample."""

    models_time: ClassVar[bool] = False
    """Whether it learns from `TimedCases`, with their whole follow-up and no weights for censoring."""

    def __init__(self, formula: Formula, settings: ModelSettings) -> None: ...

    def fit(self, frame: pd.DataFrame, cases: Cases) -> Predictor:
        """`cases` has the rows' outcomes and weights. Rows that give no fit raise InputError."""

    def refitter(self, frame: pd.DataFrame, cases: Cases) -> Callable[[Floats], Refit]:
        """Gives a function that refits under other weights and ranks all the rows. A recipe may know a quicker way."""
        return lambda weight: Refit(self.fit(*weighted(frame, cases, weight)).score(frame, cases.row).rank)


class Repeater(Protocol):
    """A recipe together with its training rows, as `resample` takes it."""

    ranks_all_rows: bool = True
    """False if it ranks only the rows that a split leaves out."""

    def __call__(self, splits: Splits) -> Predictions: ...

    def importance(self) -> tuple[Importance, ...]:
        """Each column's importance in the splits so far, greatest first, if this repeater measures it."""
        return ()


@dataclass(frozen=True)
class Refit:
    rank: Floats
    terms_kept: Bools | None = None
    trouble: int = 0


def weighted(frame: pd.DataFrame, cases: Cases, weight: Floats) -> tuple[pd.DataFrame, Cases]:
    """Selects the rows whose weight is above 0, and gives their cases that weight."""
    stays = cases.weighting == "sampling" or (cases.weighting == "none" and weight.max() == 1)
    drawn = replace(cases, weight=weight.astype(float), weighting=cases.weighting if stays else "frequency")
    return frame[weight > 0], drawn.take(weight > 0)
