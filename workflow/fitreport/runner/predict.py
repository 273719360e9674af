"""Scores a table with a frozen model, some rows at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow import csv

from fitreport.config.loading import check_config
from fitreport.data.new_rows import Part, columns_named, parts_of
from fitreport.data.plan import respelt
from fitreport.data.readers import doubts_of, open_table
from fitreport.data.readers.body import FOOTER
from fitreport.data.request import FRAME_NAME
from fitreport.data.sheet import blaming
from fitreport.drafts import replacing
from fitreport.errors import InputError, prefixed
from fitreport.models.classes import predictions as of_classes
from fitreport.models.files.loading import format_of
from fitreport.models.given import frozen_predictor
from fitreport.models.predictions import column_names, predictions
from fitreport.models.protocols import Predictor
from fitreport.settings import ModelSettings
from fitreport.stored.baseline import read_frozen
from fitreport.stored.equations import FileEquation
from fitreport.stored.frozen import AnyFrozen, FrozenClasses, Reading, load_frozen
from fitreport.stored.model_file import FORMAT_NAMES

MOST_REASONS = 20
LIKE_A_FORMULA = r"^ *[=+\-@\t\r]"
A_NUMBER = r"^ *[+-]?([0-9][0-9.,]*|[.,][0-9]+)([eE][+-]?[0-9]+)?%? *$"


def predicted(
    path: Path,
    source: Path | bytes,
    keep: Sequence[str],
    reasons: int,
    reading: Mapping[str, Any],
    warn: Callable[[str], object],
) -> Iterator[pa.Table]:
    """`source` is a file, or a DataFrame as Parquet. `reading` holds keys of a config's `data`."""
    if not 0 <= reasons <= MOST_REASONS:
        raise InputError(f"Ask for up to {MOST_REASONS} reasons.")
    model = _frozen(path)
    if reasons and isinstance(model, FrozenClasses):
        raise InputError("Reasons say what raised the risk of one event, and this model has classes. Ask for none.")
    if reasons and isinstance(model.equation, FileEquation) and not model.equation.file.layout.has_contributions:
        raise InputError(
            f"The model of {model.equation.file.name} gives no reasons: of model files, only the trees of XGBoost and "
            "LightGBM do. Ask for none."
        )
    keys = asdict(model.reading or Reading()) | dict(reading)
    keys |= {"path": FRAME_NAME if isinstance(source, bytes) else str(source)}
    keys["missing"] = [*((model.reading and model.reading.missing) or ()), *_listed(reading.get("missing"))]
    data = check_config({"data": keys, "models": {"m": {"frozen": ""}}}, "The request").data
    with blaming(data.path):
        table = open_table(data, source if isinstance(source, bytes) else b"")
        with prefixed("the model's columns: "):
            as_spelt: Any = respelt(model.equation, [name for name in table.names if name])
            model = replace(model, equation=as_spelt)
        keep, own = list(dict.fromkeys(columns_named(keep, table))), _column_names(model, reasons)
        if clash := {*keep} & {*own}:
            raise InputError(f"'{clash.pop()}' is also a column of the result, so it cannot be kept. Rename it.")
        if not (keep or model.equation.formula.columns):
            raise InputError("the model uses no column, so the rows cannot be counted. Keep one.")
        for doubt in doubts_of(table, model.equation.formula.columns):
            warn(doubt.text)
        predictor, first = frozen_predictor(model, ModelSettings(name=model.name)), 1
        for part in parts_of(table, data, model.equation, keep):
            yield pa.table([*part.kept, *_predictions(model, predictor, part, first, reasons)], [*keep, *own])
            first += len(part.frame)
        if FOOTER in table.reading:
            warn(f"{FOOTER}: {table.reading[FOOTER]}.")


def save(tables: Iterator[pa.Table], out: Path) -> tuple[int, int]:
    """Writes the file whole or not at all. Returns the number of rows, and of those that have no score."""
    is_parquet, writer, rows, unscored = out.suffix.lower() in (".parquet", ".pq"), None, 0, 0
    with replacing(out) as [draft], ExitStack() as stack:
        for table in tables:
            # The flag or the predicted class stands before the note, which no kept column is named.
            rows, unscored = rows + len(table), unscored + table[table.column_names.index("note") - 1].null_count
            table = table if is_parquet else _as_text(table)
            if writer is None:
                writer = stack.enter_context((pq.ParquetWriter if is_parquet else csv.CSVWriter)(draft, table.schema))
            writer.write_table(table)
    return rows, unscored


def _column_names(model: AnyFrozen, reasons: int) -> list[str]:
    return of_classes.column_names(model) if isinstance(model, FrozenClasses) else column_names(model, reasons)


def _predictions(model: AnyFrozen, predictor: Predictor, part: Part, first: int, reasons: int) -> list[pa.Array]:
    if isinstance(model, FrozenClasses):
        return of_classes.predictions(model, predictor, part, first)
    return predictions(model, predictor, part, first, reasons)


def _frozen(path: Path) -> AnyFrozen:
    content = read_frozen(path, "the frozen model")
    try:
        kind = FORMAT_NAMES[format_of(content)]
    except InputError:
        return load_frozen(content, str(path))
    raise InputError(
        f"{path} is a model file ({kind}), which has no threshold. Judge it first, with `file` in a config, and give "
        "the frozen copy in the results' `models` folder."
    )


def _listed(words: Any) -> list[Any]:
    return [] if words is None else list(words) if isinstance(words, list | tuple) else [words]


def _as_text(table: pa.Table) -> pa.Table:
    return pa.table(list(map(_harmless, table.columns)), _harmless(pa.array(table.column_names)).to_pylist())


def _harmless(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A spreadsheet would run text that starts like a formula. The apostrophe makes it text."""
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if not (pa.types.is_string(kind) or pa.types.is_large_string(kind)):
        return column.cast(kind)
    column = column.cast(pa.string())
    runs = pc.and_not(pc.match_substring_regex(column, LIKE_A_FORMULA), pc.match_substring_regex(column, A_NUMBER))
    return pc.if_else(runs, pc.binary_join_element_wise("'", column, ""), column)
