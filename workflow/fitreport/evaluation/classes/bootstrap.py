"""What the bootstrap keeps of each resample of several classes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fitreport.bases import Basis
from fitreport.evaluation.classes.sample import ClassSample
from fitreport.evaluation.operating_points import OperatingPoint
from fitreport.models.protocols import Repeater
from fitreport.models.repeaters import AsScored
from fitreport.models.summary import Trouble
from fitreport.resampling.bootstrap import Bootstrap, BootstrapPlan
from fitreport.resampling.protocols import Splits
from fitreport.resampling.resample import Predictions, Progress, resample
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.class_counts import REFIT_TIE, ClassCounts
from fitreport.stats.class_statistics import ClassStatistics

UNIT = 2.0**40
"""Out-of-bag probabilities are summed as whole multiples of 1 / UNIT, so that the order of the shards changes none."""


@dataclass(frozen=True)
class ClassReplicates:
    """Every array has the replicate as its first axis."""

    fixed: tuple[ClassStatistics, ...]
    """The reported predictions and thresholds on resampled rows: one for each sample."""
    repeated: tuple[ClassStatistics, ...]
    """The fit and the thresholds, learnt again and judged on the resample, on the original rows and on those left out.

    Last come the reported ones, on the rows left out. It is empty where nothing was learnt.
    """
    thresholds: Floats
    """Those that each resample picked, by cut."""
    trouble: Ints

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        fixed, repeated = (
            tuple(ClassStatistics.joined(list(each)) for each in zip(*records, strict=True))
            for records in ([part.fixed for part in parts], [part.repeated for part in parts])
        )
        thresholds = np.concatenate([part.thresholds for part in parts])
        return cls(fixed, repeated, thresholds, np.concatenate([part.trouble for part in parts]))


def tuning_sample(samples: list[ClassSample]) -> ClassSample:
    """The sample on which the cuts' thresholds are picked: the folds, for a model that may know its rows by heart."""
    return samples[int(samples[0].overfits)]


def class_replicates(
    samples: list[ClassSample],
    recipe: Repeater | None,
    bootstrap: Bootstrap,
    batches: Sequence[range],
    on_progress: Progress = lambda done: None,
) -> tuple[ClassReplicates, Ints | None]:
    """The resamples depend on the rows and the seed alone, so the differences between models are paired.

    With a `recipe` it also sums each row's out-of-bag probabilities. With none, only thresholds are learnt again.
    """
    training, tuning = samples[0], tuning_sample(samples)
    points, plan = tuning.cut_points, BootstrapPlan(bootstrap, training.cases, batches)
    predictions = resample(recipe or AsScored(training.probabilities), plan, on_progress)
    parts, sums = [], np.zeros(training.probabilities.shape, np.int64)
    for found, batch in zip(predictions, batches, strict=True):
        fixed = []
        for sample in samples:
            is_apart = sample.basis.is_held_out
            drawn = bootstrap.draw(sample.cases, 1, batch) if is_apart else sample.whole.spread(found.splits)
            ranks = recipe is not None and sample is training
            fixed.append(sample.counts.under(drawn.weight, sample.cut_flags(points), ranks))
        if recipe:
            failed = ((found.trouble & Trouble.FAILED) > 0) | (fixed[0].classes_present < 2)
            rank = np.where(failed[:, None, None], training.probabilities, found.rank) if failed.any() else found.rank
            refits = replace(training.counts, probabilities=rank, tie=REFIT_TIE)
            thresholds, repeated = _learnt_again(refits, training, found.splits, points, ranks=True)
            thresholds[failed] = np.nan
            repeated = tuple(_without_lost_classes(each.blanked(failed), fixed[0]) for each in repeated)
            sums += _out_of_bag_sums(replace(found, rank=rank), training, failed)
        elif points and not training.overfits:
            thresholds, repeated = _learnt_again(training.counts, training, found.splits, points, ranks=False)
        else:
            thresholds, repeated = tuning.counts.thresholds(tuning.whole.spread(found.splits).weight), ()
        parts.append(ClassReplicates(tuple(fixed), repeated, thresholds, np.asarray(found.trouble, np.int64)))
    return ClassReplicates.joined(parts), sums if recipe else None


def _learnt_again(
    counts: ClassCounts, training: ClassSample, splits: Splits, points: list[OperatingPoint], ranks: bool
) -> tuple[Floats, tuple[ClassStatistics, ...]]:
    thresholds = counts.thresholds(splits.weight)
    flags, original = counts.flags(thresholds), np.tile(training.cases.weight, (len(thresholds), 1))
    judged = [counts.under(weight, flags, ranks) for weight in (splits.weight, original, splits.left_out)]
    return thresholds, (*judged, training.counts.under(splits.left_out, training.cut_flags(points), ranks))


def _without_lost_classes(statistics: ClassStatistics, drawn: ClassStatistics) -> ClassStatistics:
    """A refit that met no case of a class gives it no chance, so its log loss says nothing of the reported fit's."""
    return replace(statistics, log_loss=np.where(drawn.lacks_a_class, np.nan, statistics.log_loss))


def _out_of_bag_sums(found: Predictions, training: ClassSample, failed: Bools) -> Ints:
    share = found.splits.left_out / training.cases.weight * ~failed[:, None]
    return np.ceil(np.einsum("ri,rik->ik", share, found.rank) * UNIT).astype(np.int64)


def out_of_bag_sample(training: ClassSample, sums: Ints) -> ClassSample | None:
    """Each row's mean probabilities from the refits that left it out. A row that none left out is dropped."""
    total = sums.sum(axis=1)
    if not (seen := total > 0).any():
        return None
    whole = training.whole.take(seen, training.cases.take(seen))
    scores = replace(whole.scores, rank=sums[seen] / total[seen, None])
    whole = replace(whole, basis=Basis.OUT_OF_BAG, scores=scores, reported_rank=whole.scores.rank)
    return replace(training, whole=whole)
