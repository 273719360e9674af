"""From the bytes of a model file to an equation. The format goes by the content, and never by the file's name."""

import re
from collections.abc import Sequence
from functools import lru_cache

from fitreport import artifacts
from fitreport.errors import InputError, prefixed
from fitreport.formula.names import are_placeholders, as_exported, listed, quoted
from fitreport.formula.records import Encoding, Formula, Part
from fitreport.models.files.process import ModelProcess
from fitreport.models.files.protocol import damaged
from fitreport.models.matching import outputs_of
from fitreport.numbers import counted
from fitreport.settings import ModelSettings
from fitreport.stored.equations import ClassFileEquation, FileEquation
from fitreport.stored.model_file import Format, Layout, ModelFile

STARTS: dict[Format, bytes] = {"xgboost": rb"\s*\{", "lightgbm": rb"(\xef\xbb\xbf)?tree\r?\n", "onnx": rb"\x08"}
# A pickle of any protocol, or what joblib and PyTorch pack one in: zlib, gzip, bzip2, xz, lzma, lz4 or zip.
PICKLED = (
    rb"\x80[\x02-\x05]|c[\w.]+\n\w+\n|\([dl]p\d|x[\x01^\x9c\xda]|\x1f\x8b|BZh|\xfd7zXZ|]\0\0|\x04\"M\x18|ZF|PK\x03"
)
HOW_TO_EXPORT = (
    "Export the model where it was trained: XGBoost's with save_model('model.json'), LightGBM's with "
    "booster_.save_model('model.txt'), and scikit-learn's as ONNX, with skl2onnx.to_onnx."
)


def format_of(content: bytes) -> Format:
    if re.match(PICKLED, content):
        raise InputError(
            f"it is a pickle, or is compressed like one. A pickle can run code, so it is never opened. {HOW_TO_EXPORT}"
        )
    kind = next((kind for kind, start in STARTS.items() if re.match(start, content)), None)
    if kind == "xgboost" and b'"equation"' in content and b'"text_columns"' in content:
        raise InputError("it is a frozen model. Give it as `frozen`, in place of `file`.")
    if kind is None or (kind == "xgboost" and b"learner" not in content):
        raise InputError(f"it is not XGBoost's JSON or UBJSON, LightGBM's text or ONNX. {HOW_TO_EXPORT}")
    return kind


def layout_of(content: bytes, name: str, width: int = 0) -> Layout:
    """`width` is the number of inputs, for a file that leaves it open."""
    with prefixed(f"{name}: "):
        return _layout(content, width)


def equation_of(
    content: bytes, name: str, columns: Sequence[str] | None = None, settings: ModelSettings | None = None
) -> FileEquation:
    """`columns` are those of the config. For a yes/no outcome, the equation's event is yet to be settled."""
    layout = layout_of(content, name, len(columns or ()))
    with prefixed(f"{name}: "):
        names = _columns(layout, tuple(columns or ()))
    factors = tuple(map(quoted, names))
    text_columns = {column: levels for column, levels in zip(names, layout.levels, strict=True) if levels}
    formula = Formula(None, " + ".join(factors), names, False, tuple((factor,) for factor in factors))
    levels = {quoted(column): each for column, each in text_columns.items()}
    encoding = Encoding(formula, names, names, tuple((Part(factor, 0),) for factor in factors), levels, {})
    file = ModelFile(format_of(content), name, artifacts.digest(content), layout, content)
    equation = FileEquation(file, text_columns=text_columns, encoding=encoding)
    with prefixed(f"{name}: "):
        if settings and settings.classes:
            equation = ClassFileEquation(
                file,
                text_columns=text_columns,
                encoding=encoding,
                classes=settings.classes,
                ordered=settings.ordered,
                outputs=outputs_of(layout.classes, settings.classes, settings.file_classes),
            )
        elif len(layout.classes) > 2:
            raise InputError(
                f"it is a model of {len(layout.classes)} classes, not of a yes/no outcome. List the outcome's classes "
                "under `data.classes`."
            )
        equation.check()
    return equation


@lru_cache(maxsize=2)
def _layout(content: bytes, width: int) -> Layout:
    layout = ModelProcess(format_of(content), content, width).layout
    if len(layout.names or layout.levels) != len(layout.levels):
        raise damaged("its names do not match its inputs")
    return layout


def _columns(layout: Layout, columns: tuple[str, ...]) -> tuple[str, ...]:
    """The data's column for each input."""
    names, inputs = layout.names, counted(len(layout.levels), "input")
    if not (columns or names):
        raise InputError(f"it does not name its {inputs}. List the columns under `columns`, in the order of training.")
    if columns and len(columns) != len(layout.levels):
        raise InputError(f"it takes {inputs}, and `columns` lists {len(columns)}.")
    if len({*(columns or names)}) < len(layout.levels):
        raise InputError("two of its inputs have the same name. Give each its own under `columns`.")
    if not columns or {*columns} == {*names}:
        return names
    if are_placeholders(names):
        return columns
    spelt = {as_exported(column): column for column in columns}
    if len(spelt) < len(names) or spelt.keys() != {*map(as_exported, names)}:
        raise InputError(
            f"it names its inputs {listed(names)}, which `columns` contradicts. Remove `columns`, and give the "
            "data's columns those names."
        )
    return tuple(spelt[as_exported(name)] for name in names)
