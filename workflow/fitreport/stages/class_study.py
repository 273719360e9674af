"""The artifacts that the stages for several classes have in common."""

from dataclasses import dataclass

import numpy as np

from fitreport.evaluation.classes.bootstrap import ClassReplicates, out_of_bag_sample
from fitreport.evaluation.classes.sample import ClassSample
from fitreport.evaluation.samples import samples_of
from fitreport.models.out_of_fold import OutOfFold
from fitreport.outcomes.classes import Classes
from fitreport.stages.declarations import CLASS_FOLDS, CLASS_OUT_OF_BAG, CLASS_REPLICATES, OUTCOME_TYPE, SCORES
from fitreport.stages.study import Study


@dataclass(frozen=True)
class ClassStudy(Study):
    def class_samples(self, model: int) -> list[ClassSample]:
        """The training rows; the same as cross-validated, if they were; and any rows that were held out."""
        return self._samples(model, self.job.read(CLASS_FOLDS, model=model) if self.job.has(CLASS_FOLDS) else None)

    def training(self, model: int) -> ClassSample:
        return self._samples(model, None)[0]

    def class_replicates(self, model: int) -> ClassReplicates | None:
        shards = (self.job.read(CLASS_REPLICATES, shard=shard, model=model) for shard in self.job.shape.parts("shard"))
        parts = [part for part in shards if part]
        return ClassReplicates.joined(parts) if parts else None

    def out_of_bag(self, model: int) -> ClassSample | None:
        """The training rows, each with its mean probabilities from the refits that left it out."""
        shards = (self.job.read(CLASS_OUT_OF_BAG, shard=shard, model=model) for shard in self.job.shape.parts("shard"))
        parts = [part for part in shards if part is not None]
        return out_of_bag_sample(self.training(model), np.sum(parts, axis=0)) if parts else None

    def _samples(self, model: int, folds: OutOfFold | None) -> list[ClassSample]:
        scale, matrix = self.job.read(OUTCOME_TYPE), self.decision.matrix
        assert isinstance(scale, Classes)
        costs = None if matrix is None else np.array(matrix, float)
        samples = samples_of(self.job.read(SCORES, model=model), self.rows, folds)
        return [ClassSample(each, scale.names, scale.ordered, costs) for each in samples]
