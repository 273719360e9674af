"""Hands the counted rows to the ordinary ingestion, and states what the bins may have cost."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np
import pyarrow as pa

from fitreport.data.cells import Cells, as_text
from fitreport.data.cohort import Binning, Rows
from fitreport.data.confidence import may_be_confidence
from fitreport.data.ingest import CountedRows, Ingested, ingest
from fitreport.data.readers import open_table
from fitreport.data.readers.parquet import Columnar
from fitreport.data.reduction import subjects
from fitreport.data.reduction.bins import Bins
from fitreport.data.reduction.counting import count_file, gaps_in
from fitreport.data.reduction.joining import Files, Joined, Reader, join, share_tied, survey
from fitreport.data.reduction.records import Counting, NotCountable, Reduction
from fitreport.data.reduction.tallies import BIN, GAP, LOW, own
from fitreport.data.request import Request
from fitreport.data.sheet import blaming
from fitreport.errors import InputError
from fitreport.stats.arrays import Floats


class _Table:
    """The table's own header over the counted rows. A column that was not counted is empty."""

    def __init__(self, table: Columnar, joined: Joined) -> None:
        self.names, self.reading, self.advice, self._joined = table.names, table.reading, table.advice, joined
        self.cautions = getattr(table, "cautions", {})

    def read(self, positions: Sequence[int]) -> Iterator[Cells]:
        empty = np.full(len(self._joined.rows), np.nan)
        return (self._joined.cells.get(self.names[position], empty) for position in positions)


def ingest_counts(request: Request, counting: Counting, files: Files) -> Ingested:
    """Raises NotCountable where the counts show that the rows themselves are needed."""
    reduction, table = counting.reduction, cast(Columnar, open_table(request.data))

    def read(name: str, column: pa.ChunkedArray) -> Cells:
        return table.cells(table.names.index(name), column)

    try:
        with blaming(request.data.path):
            joined, bins = _joined(request, counting, files, read)
        alone = request.model_copy(update={"data": request.data.model_copy(update={"cluster": False})})
        found = ingest(alone, counted=CountedRows(_Table(table, joined), joined.rows))
    except InputError as error:
        # The number would be that of a counted row.
        raise InputError(re.sub(r"\b(in|Only|but) row \d+", r"\1 some row", str(error))) from None
    score = found.frame[reduction.score.name].to_numpy()
    _check_confidence(request, reduction, table.names, joined)
    _check_identifiers(reduction, joined, read, found.summary.positive)
    summary = replace(found.summary, binning=_binning(bins, score, found.rows, reduction))
    return replace(found, summary=summary, rows=_numbered(found.rows, joined))


def _joined(request: Request, counting: Counting, files: Files, read: Reader) -> tuple[Joined, Bins]:
    found = survey(files, counting.reduction, read)
    if len(found.quantiles):
        finer = [count_file(piece, found.quantiles) for piece in counting.pieces.values()]
        files = finer.__iter__
        found = survey(files, counting.reduction, read)
    return join(files, counting.reduction, found, read, request.data, request.as_of), found.bins


def _check_confidence(request: Request, reduction: Reduction, names: Sequence[str], joined: Joined) -> None:
    name, is_counted = reduction.score.name, {"", *reduction.shared, *reduction.groups, reduction.time}
    doubtful = [model for model, source in request.models.items() if source.is_undeclared_score]
    score = np.asarray(joined.cells[name])
    if doubtful and {*names} - {name, *is_counted} and may_be_confidence(score[~gaps_in(score, reduction)]):
        raise NotCountable(
            f"the score '{name}' is never under 0.5, so it may be a model's confidence in a class that another column "
            f"holds. If it is the probability of the event, set `models.{doubtful[0]}.probability: true`"
        )


def _check_identifiers(reduction: Reduction, joined: Joined, read: Reader, positive: Sequence[str]) -> None:
    for name, sample in joined.samples.items():
        sample = sample.filter(~sample[GAP].to_numpy())
        event: Any = np.zeros(len(sample), bool)
        if reduction.outcome and len(sample):
            outcome = as_text(read(reduction.outcome, sample[own(reduction.outcome)]))
            event = outcome.among(list(positive))[outcome.codes]
        if len(sample) and subjects.are_alike(name, sample[BIN].to_numpy(), event, sample[LOW].to_numpy()):
            raise NotCountable(
                f"rows with the same '{name}' are alike, and such clusters need each row. Keep one row for each "
                f"'{name}', or set `data.cluster: false` to take the rows as independent"
            )


def _binning(bins: Bins, score: Floats, rows: Rows, reduction: Reduction) -> Binning:
    cases = rows.cases

    def bound(members: Any) -> float:
        event, weight = cases.outcome[members], cases.weight[members]
        return share_tied(bins, score[members], weight * event, weight * ~event) / 2

    sizes = np.bincount(bins.places(score), cases.weight, len(bins.high))
    return Binning(
        bins=len(bins.high),
        auc_bound=bound(slice(None)),
        group_auc_bound=max(map(bound, rows.groups(False).values()), default=0.0),
        mean_width=float(sizes @ (bins.high - bins.low) / max(sizes.sum(), 1)),
        fullest=float((sizes * bins.is_mixed).max(initial=0) / max(sizes.sum(), 1)),
        apart=(*(each.name for each in reduction.watched), *reduction.levels),
    )


def _numbered(rows: Rows, joined: Joined) -> Rows:
    return replace(rows, cases=replace(rows.cases, row=joined.first[rows.cases.row - 1]))
