"""The artifacts that the analysing stages have in common, loaded when first asked for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq

from fitreport.data.cohort import Rows
from fitreport.evaluation.operating_points import OperatingPoints
from fitreport.evaluation.replicates import Replicates, join
from fitreport.evaluation.sample import Sample
from fitreport.evaluation.samples import samples_of
from fitreport.formula import Formula
from fitreport.settings import DecisionRule, ModelSettings, Resampling
from fitreport.stages.declarations import (
    COLUMNS,
    DECISION,
    MODEL,
    OUT_OF_FOLD,
    POINTS,
    REPLICATES,
    RESAMPLING,
    ROWS,
    SCORES,
)
from fitreport.stages.job import Job
from fitreport.stages.records import Artifact

if TYPE_CHECKING:
    import pandas as pd

Sources = dict[str, Formula | str]
"""By model, its formula or its column of scores."""


@dataclass(frozen=True)
class Study:
    """Models go by position, and are loaded one at a time so that memory does not grow with their number."""

    job: Job

    @property
    def models(self) -> range:
        return range(self.job.shape.models)

    @cached_property
    def rows(self) -> Rows:
        return self.job.read(ROWS)

    @cached_property
    def decision(self) -> DecisionRule:
        return self.job.read(DECISION)

    @cached_property
    def resampling(self) -> Resampling:
        return self.job.read(RESAMPLING)

    def settings(self, model: int) -> ModelSettings:
        """The model's settings, with the imputation that the data called for."""
        given = self.job.read(MODEL, model=model)
        return (
            replace(given, impute="indicator", imputes_by_default=True) if given.name in self.rows.imputing else given
        )

    def samples(self, model: int) -> list[Sample]:
        folds = self.job.read(OUT_OF_FOLD, model=model) if self.job.has(OUT_OF_FOLD) else None
        return samples_of(self.job.read(SCORES, model=model), self.rows, folds)

    def operating(self, model: int) -> OperatingPoints:
        return self.job.read(POINTS)[model]

    def replicates(self, model: int) -> Replicates | None:
        shards = (self.job.read(REPLICATES, shard=shard, model=model) for shard in self.job.shape.parts("shard"))
        parts = [part for part in shards if part]
        return join(parts).usable() if parts else None

    def resampled(self, model: int) -> tuple[list[Sample], OperatingPoints, Replicates | None]:
        return self.samples(model), self.operating(model), self.replicates(model)

    @cached_property
    def column_names(self) -> list[str]:
        with self.job.open(COLUMNS) as file:
            return list(pq.read_schema(file).names)

    def frame(self, names: Sequence[str] | None, artifact: Artifact[bytes] = COLUMNS) -> pd.DataFrame:
        """The named columns, or all if `names` is None. The frame has the rows in use even if it has no column."""
        frame = self.columns(artifact, names).to_pandas(use_threads=False)
        # Reading takes twice the frame's size, which Arrow would keep and NumPy could not use.
        pa.default_memory_pool().release_unused()
        return frame.reindex(range(len(self.rows.cases)))

    def columns(self, artifact: Artifact[bytes], names: Sequence[str] | None) -> pa.Table:
        with self.job.open(artifact) as file:
            return pq.ParquetFile(file, pre_buffer=False).read(
                None if names is None else list(names), use_threads=False
            )
