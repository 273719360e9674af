"""The distributions of the scores and predictors, for later runs, and their shifts from the baseline's."""

import numpy as np
import pyarrow as pa

from fitreport.monitoring.population import Column, Population
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.study import Study


def run(job: Job) -> None:
    study, origins = Study(job), job.read(declared.ORIGINS)
    users: dict[str, list[str]] = {}
    for model, source in job.read(declared.SOURCES).items():
        for column in () if isinstance(source, str) else source.columns:
            users.setdefault(column, []).append(model)

    def read(kind: str, name: str) -> Column:
        if kind == "predictor":
            return _joined([study.columns(part, [name])[name] for part in (declared.COLUMNS, declared.UNUSED_COLUMNS)])
        model = list(origins).index(name)
        own = job.read(declared.SCORES, model=model).scores
        return own.value(np.concatenate([own.rank, job.read(declared.UNUSED_SCORES, model=model)])), None

    data = job.read(declared.REQUEST).data
    population = Population(
        study.rows,
        job.read(declared.UNUSED_ROWS),
        job.read(declared.BASELINE_DISTRIBUTIONS),
        study.resampling.level,
        bool(data.match_case),
        bool(data.holdout and data.holdout.fraction),
    )
    distributions, shifts = population.survey(origins, users, read)
    job.write(declared.DISTRIBUTIONS, distributions)
    job.write(declared.SHIFTS, shifts)


def _joined(parts: list[pa.ChunkedArray]) -> Column:
    chunks = [chunk for part in parts for chunk in part.chunks if len(chunk)]
    if not any(pa.types.is_dictionary(part.type) for part in parts):
        return np.concatenate([chunk.to_numpy(zero_copy_only=False) for chunk in chunks]), None
    levels = sorted(
        {level for chunk in chunks if chunk.null_count < len(chunk) for level in chunk.dictionary.to_pylist()}
    )
    position, codes = {level: float(k) for k, level in enumerate(levels)}, []
    for chunk in chunks:
        if chunk.null_count == len(chunk):
            codes.append(np.full(len(chunk), np.nan))
        else:
            recoded = np.array([*(position[level] for level in chunk.dictionary.to_pylist()), np.nan])
            codes.append(recoded[chunk.indices.fill_null(-1).to_numpy()])
    return np.concatenate(codes), tuple(levels)
