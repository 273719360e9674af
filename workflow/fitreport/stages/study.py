"""The artifacts that the analysing stages have in common, loaded when first asked for."""

from dataclasses import dataclass
from functools import cached_property

from fitreport.data.cohort import Rows
from fitreport.evaluation.operating_points import OperatingPoints
from fitreport.evaluation.replicates import Replicates, join
from fitreport.evaluation.sample import Sample, Scored, samples_of
from fitreport.models.design import Design
from fitreport.settings import DecisionRule, Resampling
from fitreport.stages.folder import Folder


@dataclass(frozen=True)
class Study:
    """Models go by position, and are loaded one at a time so that memory does not grow with their number."""

    folder: Folder

    @property
    def models(self) -> range:
        return range(self.folder.jobs.models)

    @cached_property
    def rows(self) -> Rows:
        return self.folder.load("ingest/rows.msgpack", Rows)

    @cached_property
    def decision(self) -> DecisionRule:
        return self.folder.load("plan/policy.json", DecisionRule)

    @cached_property
    def resampling(self) -> Resampling:
        return self.folder.load("plan/resampling.json", Resampling)

    def scored(self, model: int) -> Scored:
        return self.folder.load(f"fit/{model}/scores.msgpack", Scored)

    def samples(self, model: int) -> list[Sample]:
        return samples_of(self.scored(model), self.rows)

    def design(self, model: int) -> Design | None:
        return self.folder.load(f"fit/{model}/design.msgpack", Design | None)

    def operating(self, model: int) -> OperatingPoints:
        return self.folder.load("sweep/cuts.msgpack", list[OperatingPoints])[model]

    def replicates(self, model: int) -> Replicates | None:
        shards = (f"bootstrap/{shard}/{model}.msgpack" for shard in range(self.folder.jobs.shards))
        parts = [part for shard in shards if (part := self.folder.load(shard, Replicates | None))]
        return join(parts).usable() if parts else None
