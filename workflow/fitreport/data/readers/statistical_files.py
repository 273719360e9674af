"""The files of Stata, SPSS and SAS, with their value labels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat

from fitreport.config.schema import Data
from fitreport.data.cells import Cells, Text, as_coded, as_dated, as_printed, natural
from fitreport.data.readers.date_formats import dates_of, format_name
from fitreport.errors import InputError

_FORMATS: dict[str, tuple[str, Callable[..., Any]]] = {
    ".dta": ("Stata", pyreadstat.read_dta),
    ".sav": ("SPSS", pyreadstat.read_sav),
    ".zsav": ("SPSS", pyreadstat.read_sav),
    ".por": ("SPSS portable", pyreadstat.read_por),
    ".sas7bdat": ("SAS", pyreadstat.read_sas7bdat),
    ".xpt": ("SAS transport", pyreadstat.read_xport),
}
_TRANSPORT_RECORD = 80


class Package:
    advice = ""

    def __init__(self, data: Data, suffix: str) -> None:
        self._data, (self._format, self._reader) = data, _FORMATS[suffix]
        self._options = {"encoding": data.encoding} if data.encoding and suffix != ".por" else {}
        self._meta = self._call(self._reader, data.path, metadataonly=True)[1]
        # This format stores no count of its rows, so only its length can show that some are lost.
        if suffix == ".xpt" and Path(data.path).stat().st_size % _TRANSPORT_RECORD:
            raise InputError(f"it cannot be read as {self._format} (it is cut short). Copy or export it again.")
        self._labels = self._meta.variable_value_labels
        self._forms = {name: form or "" for name, form in self._meta.original_variable_types.items()}
        if data.catalog is not None:
            formats = self._call(pyreadstat.read_sas7bcat, data.catalog)[1].value_labels
            by_name = {format_name(form): labels for form, labels in formats.items()}
            self._labels = {name: by_name.get(format_name(form), {}) for name, form in self._forms.items()}
        self.names = tuple(name.strip() for name in self._meta.column_names)
        self.reading = {"Format": f"{self._format}, with the missing values that it declares"}

    def read(self, positions: Sequence[int]) -> Iterator[Cells]:
        names = [self._meta.column_names[position] for position in positions]
        # pyreadstat converts only the commonest formats of dates, and takes the seconds of this one for days.
        raw = any(format_name(self._forms[name]) == "DTDATE" for name in names)
        frame = self._call(self._reader, self._data.path, usecols=names, disable_datetime_conversion=raw)[0]
        if frame.empty:
            raise InputError("it has columns but no rows. Check `data.path`.")
        for name in names:
            yield self._cells(name, frame[name])

    def _cells(self, name: str, column: pd.Series) -> Cells:
        labels = self._labels.get(name, {}) if self._data.value_labels else {}
        if not pd.api.types.is_numeric_dtype(column := column.infer_objects()):
            text = Text.of(pa.array(column.map(str, na_action="ignore")))
            return _labelled(text, text.values.to_pylist(), {str(code).strip(): labels[code] for code in labels})
        numbers = column.to_numpy(float)
        if self._meta.readstat_variable_types[name] == "float":
            numbers = as_printed(pa.array(numbers.astype(np.float32)))
        if not labels and dates_of(numbers[:0], self._format, self._forms[name]) is None:
            return numbers
        text, stored = as_coded(numbers)
        labelled = _labelled(text, stored.tolist(), labels)
        if not labelled.is_category and (dates := dates_of(stored, self._format, self._forms[name])):
            return as_dated(text, dates)
        return labelled if labelled.labelled else numbers

    def _call(self, reader: Callable[..., Any], path: str, **options: Any) -> Any:
        try:
            return reader(path, **self._options, **options)
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
            remedy = "Export it again, or, if its text is at fault, set `data.encoding`: try WINDOWS-1252."
            if path == self._data.catalog:
                raise InputError(f"its `data.catalog` cannot be read ({error}). Correct the key.") from None
            raise InputError(f"it cannot be read as {self._format} ({error}). {remedy}") from None


def _labelled(text: Text, codes: list[Any], labels: dict[Any, str]) -> Text:
    """A category if every value has a label. Otherwise the labels only annotate a few numbers, as `90 or over` does."""
    if not labels or not any(found := [labels.get(code, "").strip() for code in codes]):
        return text
    spelt = text.values.to_pylist()
    rank = text.rank
    if rank is None:
        rank = np.argsort(sorted(range(len(spelt)), key=lambda at: natural(spelt[at]))).astype(float)
    return replace(
        text,
        values=pa.array([label or code for label, code in zip(found, spelt, strict=True)], pa.large_string()),
        is_category=text.stored is not None
        and all(label or not code for label, code in zip(found, spelt, strict=True)),
        labelled=tuple(spelt),
        rank=rank,
    )
