"""A folder of Parquet files, read as one table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from fitreport.config.schema import Data
from fitreport.data.cells import Cells, Text
from fitreport.data.numerals import matches
from fitreport.data.readers.parquet import Columnar, Notes
from fitreport.data.readers.parts import dataset_of
from fitreport.numbers import counted


class ParquetFolder(Columnar):
    def __init__(self, data: Data) -> None:
        self._dataset = dataset = dataset_of(Path(data.path))
        super().__init__(dataset.schema.names, self._common_notes(), dataset.rows)
        self.reading["Format"] = f"Parquet, a folder of {counted(len(dataset.parts), 'part')}"
        if dataset.keys:
            self.reading["Columns from the names of folders"] = ", ".join(dataset.keys)
        self.unjoined = tuple(name.strip() for name in dataset.faults)
        self.cautions = dict(self._absences())

    def read(self, positions: Sequence[int]) -> Iterator[Cells]:
        for position in positions:
            columns = (self._dataset.column(part, self._stored[position]) for part in self._dataset.parts)
            yield self.cells(position, _end_to_end(list(columns)))
            pa.default_memory_pool().release_unused()

    def parts(self, positions: Sequence[int], size: int) -> Iterator[list[pa.ChunkedArray]]:
        """Small files are taken together, so that the first rows are as many as they would be in one file."""
        fields = [self._stored[position] for position in positions]
        waiting: list[list[pa.ChunkedArray]] = []
        rows = 0
        for part in self._dataset.parts:
            for batch in self._dataset.batches(part, fields, size):
                waiting.append(batch)
                if (rows := rows + len(batch[0])) >= size:
                    yield list(map(_end_to_end, zip(*waiting, strict=True)))
                    waiting, rows = [], 0
        if waiting:
            yield list(map(_end_to_end, zip(*waiting, strict=True)))

    def cells(self, position: int, column: pa.ChunkedArray) -> Cells:
        cells = super().cells(position, column)
        if self._stored[position] in self._dataset.keys and isinstance(cells, Text):
            # A key such as 007 is a code, and not the number 7.
            return replace(cells, is_category=bool(matches(cells.values, "^0[0-9]+$").any()))
        return cells

    def _common_notes(self) -> Notes:
        """A column is categorical if any part says so. Each part decodes its own durations."""
        notes = [part.notes for part in self._dataset.parts]
        described = [pair for each in notes for pair in each.in_pandas.items()]
        marked = {name: said for each in notes for name, said in each.in_pandas.items() if each.is_marked(name)}
        return Notes(dict(described) | marked, frozenset().union(*(each.intervals for each in notes)), {})

    def _absences(self) -> Iterator[tuple[str, str]]:
        parts = self._dataset.parts
        for name in self._stored:
            if lacking := [part for part in parts if name not in part.types and name not in part.keys]:
                text = (
                    f"The column '{name}' is absent from {len(lacking):,} of the folder's {len(parts):,} parts, "
                    "and was read as missing in their rows."
                )
                yield name.strip(), text


def _end_to_end(columns: Sequence[pa.ChunkedArray]) -> pa.ChunkedArray:
    return pa.chunked_array([chunk for column in columns for chunk in column.chunks], columns[0].type)
