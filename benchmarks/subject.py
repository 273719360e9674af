"""One simulated model, ready for the functions of evaluation/. A simulation needs a few figures, not every table."""

from dataclasses import dataclass
from functools import cached_property

from fitreport.data.cohort import Rows
from fitreport.evaluation.bootstrap import replicates_of
from fitreport.evaluation.operating_points import OperatingPoints, find_operating_points
from fitreport.evaluation.replicates import Replicates
from fitreport.evaluation.sample import Sample
from fitreport.evaluation.samples import samples_of
from fitreport.models.design import Design
from fitreport.models.refits import Batched
from fitreport.models.scoring import Scored
from fitreport.resampling.bootstrap import Bootstrap
from fitreport.settings import DecisionRule, Resampling


@dataclass(frozen=True)
class Subject:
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
    def replicates(self) -> Replicates:
        sample, plan = self.samples[0], Bootstrap(self.resampling.replicates, self.resampling.seed)
        repeater = Batched(self.design, sample.cases, sample.scores) if self.design else None
        batches = plan.batches(len(self.rows.cases))
        return replicates_of(self.samples, repeater, self.operating, self.rows, self.decision, plan, batches).usable()
