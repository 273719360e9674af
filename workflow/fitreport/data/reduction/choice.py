"""Decides whether a table's rows are counted, and by what."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from fitreport import artifacts
from fitreport.data.awaited import with_outcome_column
from fitreport.data.identifiers import named_like_identifiers
from fitreport.data.plan import Plan, plan_of, positions_of
from fitreport.data.readers import open_table
from fitreport.data.readers.parts import Dataset, dataset_of
from fitreport.data.reduction.grid import FILE_DIGITS, is_edge
from fitreport.data.reduction.records import Binned, Counting, NotCountable, Piece, Reduction
from fitreport.data.request import Request
from fitreport.formula.cutoffs import Cutoff
from fitreport.outcomes import columns_of


def counting_of(request: Request, hashes: Mapping[Path, str], cuts: Sequence[float], closed_below: bool) -> Counting:
    """`hashes` are those of the table's files. `cuts` and `closed_below` are as for a `Binned` score."""
    data, path = request.data, Path(request.data.path)
    dataset, table = dataset_of(path), open_table(data)
    awaiting = with_outcome_column(table, request)
    plan = plan_of(request, awaiting.names, awaiting.advice)
    positions_of(plan, awaiting.names)
    stored = dict(zip(table.names, dataset.schema, strict=True))
    for obstacle in _obstacles(request, plan):
        raise NotCountable(obstacle)
    [score], time = plan.columns, plan.roles.time
    outcome = plan.outcome if plan.outcome in stored else None
    shared = tuple(name for name in (outcome, plan.roles.weight) if name)
    groups = tuple(dict.fromkeys(name for name in plan.groupings if name not in shared))
    watched = [name for name in plan.watched if name not in (*shared, *groups)]
    taken = {plan.outcome, *plan.groupings, *plan.roles.columns}
    identifiers = [name for name in named_like_identifiers(table.names) if name not in taken and data.cluster is None]
    identifiers = [name for name in identifiers if not pa.types.is_nested(stored[name].type)]
    used = [name for name in dict.fromkeys((*plan.needed, *identifiers)) if name in stored]
    if not _holds_numbers(dataset, stored[score]):
        raise NotCountable(f"the score '{score}' is not stored as numbers. Store it so")
    for name in used:
        if stored[name].name in dataset.faults or pa.types.is_nested(stored[name].type):
            raise NotCountable(dataset.faults.get(stored[name].name, f"'{name}' holds lists or records").rstrip("."))
    binned = [
        Binned(name, (before.edges or ()) if before else ())
        for name, before in plan.watched.items()
        if name in watched and _holds_numbers(dataset, stored[name]) and not (before and before.levels)
    ]
    reduction = Reduction(
        score=Binned(score, tuple(sorted(set(cuts))), closed_below),
        shared=shared,
        outcome=outcome,
        groups=groups,
        watched_groups=tuple(name for name in groups if name in plan.watched),
        time=time,
        period=data.period,
        has_window=bool(data.outcome_window),
        watched=tuple(binned),
        levels=tuple(name for name in watched if name not in {each.name for each in binned}),
        identifiers=tuple(identifiers),
        missing=tuple(data.missing or ()),
        schema=pa.schema([stored[name].remove_metadata() for name in used]).serialize().to_pybytes(),
    )
    # So a new threshold of a few digits needs no file to be read again.
    missed = tuple(
        cut for cut in reduction.score.cuts if np.isfinite(cut) and not is_edge(cut, FILE_DIGITS, closed_below)
    )
    for_files = replace(reduction, score=replace(reduction.score, cuts=missed))
    folder = str(path if path.is_dir() else path.parent)
    pieces = {
        int(artifacts.digest(ascii(part.name).encode())[:12], 16): Piece(
            folder, str(part.path), hashes[part.path], for_files
        )
        for part in dataset.parts
    }
    return Counting(reduction, pieces)


def _obstacles(request: Request, plan: Plan) -> Iterator[str]:
    """What needs the rows themselves, each with its remedy."""
    data, roles = request.data, plan.roles
    if data.classes:
        yield "`data.classes` needs each row. Judge a sample of them"
    if Cutoff.of(data.positive):
        yield "a cutoff under `data.positive` needs each row. Store the outcome as 0 and 1"
    for key, is_set in {
        "data.holdout": data.holdout,
        "data.cluster": data.cluster,
        "data.trials": plan.trials,
        "data.follow_up": columns_of(data),
        "lack_of_fit.columns": plan.further,
    }.items():
        if is_set:
            yield f"`{key}` needs each row. Remove it"
    if not request.fits_nothing or not all(isinstance(source, str) for source in plan.sources.values()):
        yield "only a column of scores is judged from counts, with no formula, recalibration or cross-validation"
    if any(equation.recalibrations for equation in plan.frozen.values()):
        yield "the threshold of a recalibrated score would not fall on a bin's edge. Judge what `predict` writes"
    if len(plan.columns) > 1:
        yield "a comparison of two scores needs each row. Judge each in a run of its own"
    if data.weighting == "sampling":
        yield "sampling weights under `data.weights` need each row"
    if roles.costs:
        yield "`costs` that vary by row need each row. Give numbers"
    for name in (*plan.columns, roles.time):
        if name in (*plan.groupings, *plan.watched, roles.weight) and name:
            yield f"'{name}' has two uses in the config. Keep one"


def _holds_numbers(dataset: Dataset, field: pa.Field) -> bool:
    is_number = pa.types.is_integer(field.type) or pa.types.is_floating(field.type) or pa.types.is_decimal(field.type)
    return is_number and not any(part.notes.is_marked(field.name) for part in dataset.parts)
