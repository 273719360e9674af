"""The functions for notebooks and programs. They import what they need when called, as every stage loads this file."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from fitreport.errors import InputError, ReportWarning, without_numerical_warnings
from fitreport.paths import as_path

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import ArrayLike

    from fitreport.runner.analysis import Analysis

    class ArrowStream(Protocol):
        def __arrow_c_stream__(self) -> object: ...

    DataLike: TypeAlias = pd.DataFrame | ArrowStream | str | PathLike[str]


def evaluate(
    y: ArrayLike,
    score: ArrayLike | pd.DataFrame | Mapping[Any, ArrayLike],
    *,
    threshold: float | str | Mapping[str, float] | None = None,
    replicates: int = 2000,
    seed: int = 1,
    level: float = 0.95,
    positive: object = None,
    classes: ArrayLike | None = None,
    ordered: bool = False,
    direction: str = "higher",
    positive_when: str = "above",
    beta: float = 1.0,
    costs: Mapping[str, Any] | None = None,
    prevalence: float | None = None,
    partial_auc: Mapping[str, float] | None = None,
    not_missing: Sequence[float] | None = None,
) -> pd.DataFrame:
    """The table of measures.csv for one set of scores, computed in this process.

    `y` and `score` are matched by position, and may not have missing values. The other arguments mean what the config
    keys of the same names do. Bad input raises InputError, and each row of warnings.csv is raised as a ReportWarning.

    For three or more classes, `score` is a table of probabilities whose columns are named for the classes. Or, given
    `classes`, it may be the predicted classes.

    >>> table = evaluate([0, 1, 0, 1, 0], [0.2, 0.6, 0.6, 0.8, 0.6], replicates=0)
    >>> round(table.query("measure == 'auc'").estimate.item(), 4)
    0.8333
    """
    from fitreport.config.loading import check_config, plain
    from fitreport.data.pairs import frame_of, frame_of_classes, is_table_of_classes
    from fitreport.data.request import FRAME_NAME

    written: dict[str, Any] = {
        "data": {"path": FRAME_NAME, "outcome": "y", "not_missing": not_missing},
        "models": {"score": {"score": "score", "direction": direction}},
        "threshold": threshold,
        "positive_when": positive_when,
        "beta": beta,
        "costs": costs,
        "prevalence": prevalence,
        "partial_auc": partial_auc,
        "bootstrap": {"replicates": replicates, "seed": seed, "level": level},
    }
    with without_numerical_warnings():
        frame = None
        if classes is not None or ordered or is_table_of_classes(score):
            frame, names, model = frame_of_classes(y, score, classes, ordered)
            written["data"] |= {"classes": names, "ordered": ordered, "positive": positive}
            written["models"] = {"score": model | {"direction": direction}}
        check_config(plain(written), "The call to evaluate")
        found = tables(written, frame_of(y, score, plain(positive)) if frame is None else frame)
    for message in found["warnings"].message:
        warnings.warn(message, ReportWarning, stacklevel=2)
    return found["measures"]


@without_numerical_warnings()
def tables(config: str | PathLike[str] | Mapping[str, Any], data: DataLike | None = None) -> dict[str, pd.DataFrame]:
    """Every table that `run` would write, by the name of its CSV file, such as "measures" or "verdicts".

    They are computed in this process, and nothing is written. The arguments are those of `run`.
    """
    from fitreport.runner.in_process import tables_of

    return tables_of(_analysis(config, data))


@without_numerical_warnings()
def run(
    config: str | PathLike[str] | Mapping[str, Any],
    out: str | PathLike[str] = "results",
    *,
    data: DataLike | None = None,
    as_of: str | None = None,
    cores: int | None = None,
) -> Path:
    """Do the whole job, and return the folder that holds the reports and tables.

    `config` is a YAML file, or the same keys as a dict whose paths start from the current folder. `data` stands in for
    `data.path`: a pandas DataFrame, a polars, Arrow or DuckDB table, or the path of a file or folder. Bad input raises
    InputError, and leaves an earlier report as it was. A check that fails raises nothing: its verdict is in
    summary.json and checks.csv.
    """
    from fitreport.runner.launch import Options, launch

    if cores is not None and not (str(cores).isdecimal() and int(cores) > 0):
        raise InputError(f"Give a whole number from 1 up for `cores`, not {cores!r}.")
    folder = as_path(out, "`out`")
    launch(_analysis(config, data, as_of), folder, Options(cores=cores, quiet=True))
    return folder


@without_numerical_warnings()
def predict(
    model: str | PathLike[str],
    data: DataLike,
    *,
    keep: str | Sequence[str] = (),
    reasons: int = 0,
    reading: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """The table of `fitreport predict`: one row for each row of `data`, in order, and with a DataFrame's own index.

    `model` is a frozen model's file. `reading` holds keys of a config's `data`, such as `encoding`.
    """
    import pandas as pd
    import pyarrow as pa

    from fitreport.config.loading import plain
    from fitreport.runner.predict import predicted

    keep = [keep] if isinstance(keep, str) else [str(name) for name in keep]
    parts = predicted(as_path(model, "`model`"), _source(data), keep, reasons, plain(reading or {}), warnings.warn)
    found = pa.concat_tables(parts).to_pandas(types_mapper={pa.int8(): pd.Int8Dtype(), pa.int64(): pd.Int64Dtype()}.get)
    found = found.fillna(
        {name: "" for name in found if name == "note" or (name.startswith("reason_") and name not in keep)}
    )
    if isinstance(data, pd.DataFrame):
        found = found.set_axis(data.index).assign(**{name: data[name].array for name in keep if name in data})
    return found


def _source(data: Any) -> Path | bytes:
    if isinstance(data, str | bytes | PathLike):
        return as_path(os.fsdecode(data), "`data`")
    from fitreport.data.frames import to_parquet

    return to_parquet(data)


def _analysis(config: Any, data: Any, as_of: str | None = None) -> Analysis:
    from fitreport.config.loading import plain
    from fitreport.runner.analysis import Analysis

    source: Any = plain(config) if isinstance(config, Mapping) else as_path(config, "`config`")
    stored = None if data is None else _source(data)
    models = config.get("models") if isinstance(config, Mapping) else None
    named = ((str(name), model) for name, model in models.items()) if isinstance(models, Mapping) else ()
    given = {name: model for name, model in named if isinstance(model, Mapping) and "estimator" in model}
    if not given:
        return Analysis.load(source, stored, plain(as_of))
    from fitreport.runner.estimators import keys_of, with_predictions

    for name, model in given.items():
        source["models"][name] |= keys_of(model)
    estimators = {name: model["estimator"] for name, model in given.items()}
    return with_predictions(Analysis.load(source, stored, plain(as_of)), estimators, data)
