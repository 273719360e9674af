"""What a caller's estimator predicted in the caller's process, as a predictor for the workflow."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitreport.data.cohort import Rows
from fitreport.errors import InputError
from fitreport.models.estimator import EACH_CLASS, summary_as_fitted, summary_of
from fitreport.models.out_of_fold import EstimatorRanks
from fitreport.models.protocols import Predictor
from fitreport.models.summary import ModelSummary
from fitreport.settings import ModelSettings
from fitreport.stats.arrays import Floats, Ints
from fitreport.stats.class_scores import ClassScores
from fitreport.stats.scores import Scores


@dataclass(frozen=True)
class EstimatorScores(Predictor):
    """Its frame is those predictions. One column is log-odds if it was fitted here; all else is probabilities."""

    summary: ModelSummary

    def score(self, frame: pd.DataFrame, rows: Ints) -> Scores:
        if frame.shape[1] > 1:
            return ClassScores(np.ascontiguousarray(frame))
        return Scores(frame.iloc[:, 0].to_numpy(), "logit" if self.summary.is_fitted else None)


def from_predictions(
    given: EstimatorRanks | None, settings: ModelSettings, rows: Rows, unused: pd.DataFrame
) -> tuple[EstimatorScores, pd.DataFrame, pd.DataFrame]:
    """Returns the predictor, and its frames of the used and unused rows. `unused` has the latter's own columns."""
    if given is None:
        raise InputError("an `estimator` is a Python object, so only fitreport.run and fitreport.tables can take one.")
    if len(given.rank) != len(rows.cases) or (given.unused_places or [-1])[-1] >= len(unused):
        raise InputError("its predictions are of other rows. Run it from Python again.")
    width = len(settings.classes) or 1
    others: Floats = np.full((len(unused), width), np.nan)
    others[given.unused_places] = np.reshape(np.array(given.unused_rank), (-1, width))
    columns = ", ".join(unused)
    if given.event_class:
        summary = summary_as_fitted(
            settings, columns, EACH_CLASS if settings.classes else f"the class {given.event_class}"
        )
    else:
        summary = summary_of(settings, columns, rows.cases.take(~rows.held_out))
    return EstimatorScores(summary), pd.DataFrame(given.rank.reshape(-1, width)), pd.DataFrame(others)
