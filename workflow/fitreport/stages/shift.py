"""The distributions of the scores and predictors, for later runs, and their shifts from the baseline's."""

from dataclasses import replace
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fitreport.data.request import Request
from fitreport.formula.names import plain
from fitreport.monitoring.baseline import counterpart, match_models
from fitreport.monitoring.drift import Values, describe, graded, shift
from fitreport.stages.folder import Folder, Outputs
from fitreport.stages.study import Study
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import effective_size
from fitreport.stored.summary import Distribution, Distributions


def run(folder: Folder, part: int) -> Outputs:
    study = Study(folder)
    rows, origins = study.rows, folder.load("plan/origins.json", dict[str, str])
    baseline = folder.load("plan/baseline-distributions.json", Distributions | None)
    key = str if Request.from_json(folder.read("plan/data.json")).data.match_case else plain
    has_holdout = rows.held_out.any()
    judged = rows.held_out if has_holdout else ~rows.held_out
    cases, unused = rows.cases.take(judged), folder.load("ingest/unused.msgpack", np.ndarray)
    weight = np.concatenate([rows.cases.weight * judged, 0 * unused])
    dropped = np.concatenate([0 * rows.cases.weight, unused * weight.sum() / rows.cases.weight.sum()])
    # Rows of one cluster may be alike, so a cluster counts as one case: chance then gets the benefit of the doubt.
    effective = cases.n if cases.weighting == "frequency" else effective_size(cases.weight)
    effective *= 1 if cases.cluster is None else cases.units / cases.n
    shifts = []

    def take(
        kind: Literal["score", "predictor"],
        name: str,
        stored: Distribution | None,
        values: Floats,
        levels: tuple[str, ...] | None = None,
    ) -> Distribution:
        column = Values(values, weight, float(effective), levels, dropped)
        # A dropped row belongs to neither part, so it cannot count as held out.
        today = replace(column, dropped=None) if has_holdout else column
        if stored is not None and (found := shift(kind, name, stored, today, study.resampling.level, key)):
            shifts.append(found)
        return describe(column)

    scores, matched = {}, match_models(origins, baseline.scores if baseline else ())
    for model, name in enumerate(origins):
        own = study.scored(model).scores
        values = np.concatenate([own.value(own.rank), folder.load(f"fit/{model}/unused.msgpack", np.ndarray)])
        scores[name] = take("score", name, baseline.scores[matched[name]] if name in matched else None, values)
    files = [pq.ParquetFile(folder.root / f"ingest/{name}.parquet") for name in ("columns", "unused")]
    before = baseline.predictors if baseline else {}
    sources = folder.load("ingest/sources.json", dict[str, dict | str]).values()
    names = dict.fromkeys(name for source in sources if isinstance(source, dict) for name in source["columns"])
    predictors = {}
    for name in names:
        stored = before.get(counterpart(name, before.keys() - (names.keys() - {name}), plain))
        predictors[name] = take("predictor", name, stored, *_joined([file.read([name])[name] for file in files]))
    return {
        "shift/distributions.json": Distributions(scores=scores, predictors=predictors),
        "shift/shifts.msgpack": graded(shifts),
    }


def _joined(parts: list[pa.ChunkedArray]) -> tuple[Floats, tuple[str, ...] | None]:
    chunks = [chunk for part in parts for chunk in part.chunks if len(chunk)]
    if not pa.types.is_dictionary(parts[0].type):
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
