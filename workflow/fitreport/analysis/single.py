"""One model's figures, computed in memory by the same functions that the stages call."""

from dataclasses import dataclass
from functools import cached_property

from fitreport.analysis.assembly import in_order
from fitreport.analysis.calibration import calibrate
from fitreport.analysis.classification import classify
from fitreport.analysis.cuts import Cuts, find_cuts
from fitreport.analysis.design import Design
from fitreport.analysis.discrimination import discriminate
from fitreport.analysis.records.estimates import Estimate
from fitreport.analysis.replicates import Replicates
from fitreport.analysis.rows import Rows
from fitreport.analysis.settings import Policy, Resampling
from fitreport.analysis.subgroups import group_estimates
from fitreport.analysis.validation import validate
from fitreport.analysis.views import Scored, View, views_of


@dataclass(frozen=True)
class Single:
    model: Scored
    design: Design | None
    rows: Rows
    policy: Policy
    resampling: Resampling

    @cached_property
    def views(self) -> list[View]:
        return views_of(self.model, self.rows)

    @cached_property
    def cuts(self) -> Cuts:
        return find_cuts(self.views[0], self.policy)

    @cached_property
    def replicates(self) -> Replicates | None:
        if not self.resampling.replicates:
            return None
        from fitreport.analysis.bootstrap import Subject, resample  # Late: these load the compiler.
        from fitreport.stats.resampling import batches

        subject = Subject(self.model, self.cuts, self.design)
        runs = batches(len(self.rows.cases), self.resampling.replicates)
        return resample(subject, self.rows, self.policy, self.resampling.seed, runs).usable()

    def estimates(self) -> list[Estimate]:
        """Its rows of measures.csv."""
        ranking = discriminate(self.views, self.cuts, self.replicates, self.resampling.level)
        calls = classify(self.views, self.cuts, self.replicates, self.policy, self.resampling)
        validation = validate(
            self.views[0], self.cuts, self.design, self.replicates, self.policy, self.resampling.level
        )
        parts = (ranking, calibrate(self.views, self.resampling, self.policy), calls, validation)
        in_groups = group_estimates(self.views, self.rows, self.cuts, self.replicates, self.policy, self.resampling)
        return in_order([row for part in parts for row in part.estimates] + in_groups)
