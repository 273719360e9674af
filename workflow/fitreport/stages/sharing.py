"""Work out what the report may show, and what an export may hold."""

import re
from collections import defaultdict
from functools import cache, partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from fitreport import artifacts
from fitreport.config.schema.classes import cut_name
from fitreport.estimates import is_small
from fitreport.formula.expressions import columns_in, tree_of
from fitreport.formula.names import number_label, plain
from fitreport.monitoring.monitor import Findings
from fitreport.report.renderers import csv_tables
from fitreport.sharing.export import export_of
from fitreport.sharing.redaction import SUMMARY, Redaction
from fitreport.sharing.rows import RowValues
from fitreport.stages import declarations as declared
from fitreport.stages.job import Job
from fitreport.stages.records import Artifact
from fitreport.stages.shift import inputs_of
from fitreport.stages.study import Study
from fitreport.stats.arrays import Floats
from fitreport.stats.class_decisions import at_least
from fitreport.stored.summary import score_name

AS_CATEGORY = re.compile(r"(C|factor|relevel)\(")


def run(job: Job) -> None:
    findings, files = job.read(declared.FINDINGS), job.read(declared.FILES)
    bin_rows = job.read(declared.BATCH).bin_rows
    redaction = Redaction.of(findings, files, _row_values(job, findings))
    job.write(declared.EXPORT, export_of(redaction, files))
    whole = {name: text for name, text in files.items() if name.endswith(".csv")}
    tables, binned = whole, {}
    if bin_rows:
        findings, tables = redaction.findings, csv_tables.files(redaction.findings)
    if bin_rows is True:
        summaries = {SUMMARY: redaction.summary} | redaction.earlier_runs()
        # A table that has lost all its rows must still take the whole one's place.
        emptied = {name: text.splitlines(keepends=True)[0] for name, text in whole.items()}
        binned = emptied | tables | {name: artifacts.to_json(each).decode() for name, each in summaries.items()}
    job.write(declared.SHOWN, findings)
    job.write(declared.ATTACHMENTS, tables)
    job.write(declared.BINNED_FILES, binned)


def _row_values(job: Job, findings: Findings) -> RowValues:
    study, sources = Study(job), job.read(declared.SOURCES)
    formulas = [source for source in sources.values() if not isinstance(source, str)]
    predictors = [name for name in inputs_of(job) if name in study.column_names]
    spelt, models = {plain(name): name for name in predictors}, list(job.read(declared.ORIGINS))

    def parts(name: str) -> list[pa.ChunkedArray]:
        return [study.columns(artifact, [name])[name] for artifact in (declared.COLUMNS, declared.UNUSED_COLUMNS)]

    def numbers(name: str) -> Floats:
        name = name if name in predictors else spelt.get(plain(name), "")
        if not name or name in text:
            return np.empty(0)
        return _sorted(np.concatenate([part.to_numpy() for part in parts(name)]))

    classes = job.read(declared.REQUEST).data.classes or []
    views = {name: partial(np.take, indices=k, axis=1) for k, name in enumerate(classes)}
    views |= {cut_name(name): partial(at_least, position=k) for k, name in enumerate(classes) if k}
    places = {score_name(model, part): (at, part) for at, model in enumerate(models) for part in views or [""]}

    @cache
    def scores(name: str) -> Floats:
        if name not in places:
            return np.empty(0)
        model, part = places[name]
        own, others = job.read(declared.SCORES, model=model).scores, job.read(declared.UNUSED_SCORES, model=model)
        rank = np.concatenate([own.rank, others])
        return _sorted(views[part](rank) if part else own.value(rank))

    cases, unused = study.rows.cases, job.read(declared.UNUSED_ROWS)
    is_counted = job.read(declared.REQUEST).data.weighting == "frequency" or bool(findings.data.trials)
    weights = [each if is_counted else np.ones(len(each)) for each in (cases.base_weight, unused.weight)]
    text = _text_columns(job, declared.COLUMNS) + _text_columns(job, declared.UNUSED_COLUMNS)
    factors = (factor for formula in formulas for factor in formula.factors if AS_CATEGORY.match(factor))
    coded = {plain(node.id) for factor in factors for node in columns_in(tree_of(factor))}
    levels = {name: _sizes(parts(name), weights) for name in predictors if name in text or plain(name) in coded}
    for name in _text_columns(job, declared.FURTHER_COLUMNS):
        levels.setdefault(name, _sizes([study.columns(declared.FURTHER_COLUMNS, [name])[name]], weights[:1]))
    everyone = unused.everyone or study.rows
    weight = everyone.cases.base_weight if is_counted else None
    for grouping in (grouping for grouping in everyone.groupings if not grouping.is_time):
        sizes = np.bincount(grouping.codes, weight, len(grouping.labels)).astype(float).tolist()
        levels[grouping.column] = levels.get(grouping.column, {}) | dict(zip(grouping.labels, sizes, strict=True))
    names = frozenset((*predictors, *levels, *models, *classes, findings.data.outcome))
    rarely_missing = frozenset(each.name for each in findings.data.columns if each.missing and is_small(each.missing))
    return RowValues(levels, scores, numbers, names, job.read(declared.DECISION).inclusive, rarely_missing)


def _text_columns(job: Job, artifact: Artifact[bytes]) -> list[str]:
    with job.open(artifact) as file:
        return [field.name for field in pq.read_schema(file) if pa.types.is_dictionary(field.type)]


def _sizes(parts: list[pa.ChunkedArray], weights: list[Floats]) -> dict[str, float]:
    """The total weight of each level, in the order of the column's levels."""
    sizes: dict[str, float] = defaultdict(float)
    for part, weight in zip(parts, weights, strict=True):
        for level, size in pd.Series(weight).groupby(part.to_pandas(), observed=True).sum().items():
            sizes[level if isinstance(level, str) else number_label(level)] += size
    return dict(sizes)


def _sorted(values: Floats) -> Floats:
    return np.sort(values[np.isfinite(values)])
