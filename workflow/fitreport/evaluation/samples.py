"""The samples on which a model is judged."""

from dataclasses import replace

from fitreport.bases import Basis
from fitreport.data.cohort import Rows
from fitreport.evaluation.folded_sample import FoldedSample
from fitreport.evaluation.sample import Sample
from fitreport.models.out_of_fold import OutOfFold
from fitreport.models.repeaters import AsScored
from fitreport.models.scoring import Scored
from fitreport.outcomes.timing import times_among
from fitreport.resampling.holdout import Holdout
from fitreport.resampling.resample import LeftOut, resample


def samples_of(model: Scored, rows: Rows, folds: OutOfFold | None = None) -> list[Sample]:
    """Gives the training rows; the same as cross-validated, if they were; and any rows that were held out."""
    scores, train = model.scores, ~rows.held_out
    if scores.is_probability and not scores.link:
        scores = replace(scores, rank=rows.cases.scorable(scores.rank))
    basis = Basis.APPARENT if model.is_fitted else Basis.EXTERNAL
    training = Sample(
        model.name, basis, scores.take(train), rows.cases.take(train), times=times_among(rows.times, train)
    )
    samples = [replace(training, overfits=model.overfits, threshold=model.threshold, is_unsteady=model.is_unsteady)]
    if folds and folds.summary.is_basis:
        samples.append(FoldedSample.of(samples[0], folds))
    if rows.held_out.any():
        # The reported fit is the holdout's one fit, so nothing is learnt again.
        held = LeftOut.of(resample(AsScored(scores.rank), Holdout(rows)))
        cases, times = rows.cases.take(held.place), times_among(rows.times, held.place)
        samples.append(Sample(model.name, Basis.HOLDOUT, replace(scores, rank=held.rank), cases, times=times))
    return samples
