"""The distributions of the scores and predictors, for later runs, and their shifts from the baseline's."""

import numpy as np
import pyarrow as pa

from fitreport.formula.names import plain
from fitreport.monitoring.baseline import counterpart
from fitreport.monitoring.population import Column, Population
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.study import Study


def run(job: Job) -> None:
    study, origins = Study(job), job.read(declared.ORIGINS)

    data, models = job.read(declared.REQUEST).data, list(origins)
    names = tuple(data.classes or ())
    gives_probabilities = (job.read(declared.SCORES, model=at).scores.is_probability for at in study.models)
    classes = {model: names for model, each in zip(models, gives_probabilities, strict=True) if each} if names else {}

    def read(kind: str, name: str, class_name: str) -> Column | None:
        if kind == "predictor":
            if name not in study.column_names:
                return None
            return _joined([study.columns(part, [name])[name] for part in (declared.COLUMNS, declared.UNUSED_COLUMNS)])
        model = models.index(name)
        own = job.read(declared.SCORES, model=model).scores
        rank = np.concatenate([own.rank, job.read(declared.UNUSED_SCORES, model=model)])
        if class_name:
            return rank[:, names.index(class_name)], None
        # Labels alone are one category, whose levels are the classes.
        return (rank @ np.arange(len(names)), names) if names else (own.value(rank), None)

    population = Population(
        study.rows,
        job.read(declared.UNUSED_ROWS),
        job.read(declared.BASELINE_DISTRIBUTIONS),
        study.resampling.level,
        bool(data.match_case),
        bool(data.holdout and data.holdout.fraction),
    )
    distributions, shifts = population.survey(origins, inputs_of(job), read, classes)
    job.write(declared.DISTRIBUTIONS, distributions)
    job.write(declared.SHIFTS, shifts)


def inputs_of(job: Job) -> dict[str, list[str]]:
    """Each column that a model scores from or has watched, with those models. A watched one may not be in the file."""
    request, in_file = job.read(declared.REQUEST), Study(job).column_names
    users: dict[str, list[str]] = {}
    for model, source in job.read(declared.SOURCES).items():
        watched = (counterpart(name, in_file, plain) for name in request.models[model].watched)
        # Columns of the classes' probabilities come as a formula with no terms.
        inputs = () if isinstance(source, str) or (request.data.classes and not source.terms) else source.columns
        for column in dict.fromkeys((*inputs, *watched)):
            users.setdefault(column, []).append(model)
    return users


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
