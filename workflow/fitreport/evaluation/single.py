"""One model's figures, computed in memory by the same functions that the stages call."""

from dataclasses import dataclass
from functools import cached_property

from fitreport.data.cohort import Rows
from fitreport.estimates import Estimate
from fitreport.evaluation.assembly import in_order
from fitreport.evaluation.calibration import calibrate
from fitreport.evaluation.classification import classify
from fitreport.evaluation.discrimination import discriminate
from fitreport.evaluation.groups import group_estimates
from fitreport.evaluation.operating_points import OperatingPoints, find_operating_points
from fitreport.evaluation.replicates import Replicates
from fitreport.evaluation.sample import Sample, Scored, samples_of
from fitreport.evaluation.validation import validate
from fitreport.models.design import Design
from fitreport.settings import DecisionRule, Resampling


@dataclass(frozen=True)
class Single:
    model: Scored
    design: Design | None
    rows: Rows
    decision: DecisionRule
    resampling: Resampling

    @cached_property
    def samples(self) -> list[Sample]:
        return samples_of(self.model, self.rows)

    @cached_property
    def operating(self) -> OperatingPoints:
        return find_operating_points(self.samples[0], self.decision)

    @cached_property
    def replicates(self) -> Replicates | None:
        if not self.resampling.replicates:
            return None
        from fitreport.evaluation.bootstrap import resample  # Late: these load the compiler.
        from fitreport.models.refits import Batched
        from fitreport.resampling.bootstrap import Bootstrap

        sample, plan = self.samples[0], Bootstrap(self.resampling.replicates, self.resampling.seed)
        repeater = Batched(self.design, sample.cases, sample.scores) if self.design else None
        runs = plan.batches(len(self.rows.cases))
        return resample(self.model, repeater, self.operating, self.rows, self.decision, plan, runs).usable()

    def estimates(self) -> list[Estimate]:
        """Its rows of measures.csv."""
        ranking = discriminate(self.samples, self.operating, self.replicates, self.resampling.level)
        calls = classify(self.samples, self.operating, self.replicates, self.decision, self.resampling)
        validation = validate(
            self.samples[0], self.operating, self.design, self.replicates, self.decision, self.resampling.level
        )
        parts = (ranking, calibrate(self.samples, self.resampling, self.decision), calls, validation)
        in_groups = group_estimates(
            self.samples, self.rows, self.operating, self.replicates, self.decision, self.resampling
        )
        return in_order([row for part in parts for row in part.estimates] + in_groups)
