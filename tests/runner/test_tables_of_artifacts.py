"""The results under work/ come back exactly, and open as the tables that an analyst expects."""

import io
import json
import subprocess
import sys
from dataclasses import dataclass, fields, is_dataclass
from math import inf, nan

import msgspec
import numpy as np
import pandas as pd
import pytest

from fitreport.stages import declarations as declared
from fitreport.stages import parquet, trees
from fitreport.stages.records import Exact, Table


@dataclass(frozen=True)
class Part:
    name: str
    figure: float
    either: float | str
    target: float | None
    count: int
    is_met: bool
    arrays: dict[str, np.ndarray]


@dataclass(frozen=True)
class Whole:
    parts: tuple[Part, ...]
    by_key: dict[str, float]


ARRAYS = {
    "odd": np.array([nan, inf, -inf, -0.0, 5e-324, 0.1, 1 / 3]),
    "single": np.arange(7, dtype=np.float32) / 3,
    "small": np.arange(7, dtype=np.int8),
    "large": np.arange(7, dtype=np.uint64) + 2**63,
    "flags": np.arange(7) % 3 == 0,
    "wide": np.asfortranarray(np.arange(21.0).reshape(7, 3)),
    "wide.0": np.ones(7),
    "deep": np.arange(42).reshape(3, 2, 7),
    "short": np.array([nan, 1.0]),
    "long": np.arange(5.0),
    "empty": np.empty(0, np.int32),
    "flat": np.empty((7, 0)),
    "swapped": np.arange(7, dtype=">f8"),
}
WHOLE = Whole(
    (
        Part("é\n", nan, "inf", None, 2**62, True, ARRAYS),
        Part("", -inf, inf, 0.5, -1, False, {"odd": np.arange(3), "small": np.ones(3, np.int8)}),
        Part("none", -0.0, 1.5, nan, 0, True, {}),
    ),
    {"$float": 1.0, "$array": inf, "$$": nan, "": 0.1},
)


def spelt(value):
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    if is_dataclass(value):
        return type(value), [spelt(getattr(value, field.name)) for field in fields(value)]
    if isinstance(value, dict):
        return [(key, spelt(each)) for key, each in value.items()]
    return (type(value), list(map(spelt, value))) if isinstance(value, tuple | list) else repr(value)


@pytest.mark.parametrize("record", [WHOLE, Whole((), {})])
@pytest.mark.parametrize(
    "artifact",
    [
        Exact("", Whole),
        Table("", Whole),
        Table("", Whole, axis=-1),
        Table("", Whole, "parts"),
        Table("", Whole, "parts", -1),
    ],
)
def test_every_value_comes_back_exactly_and_gives_the_same_bytes_again(artifact, record, monkeypatch):
    monkeypatch.setattr(parquet, "GROUP_ROWS", 4)
    monkeypatch.setattr(parquet, "LONG", 5)
    again = artifact.decode(content := artifact.encode(record))
    assert spelt(again) == spelt(record)
    assert artifact.encode(again) == content


def test_json_is_strict():
    content = Exact("", Whole).encode(WHOLE)
    assert json.loads(content, parse_constant=pytest.fail)["parts"][0]["figure"] == {"$float": "nan"}


@pytest.mark.parametrize("name", ["os:system", "fitreport.settings:Batch"])
def test_a_file_cannot_name_a_class_that_is_no_kind_of_the_declared_one(name):
    with pytest.raises(msgspec.ValidationError, match="no kind of Whole"):
        trees.record_of({"parts": [], "by_key": {}, trees.CLASS: name}, Whole)


@pytest.fixture(scope="module")
def folder(workflow):
    x = np.random.default_rng(1).normal(size=(2, 60))
    config = {"data": {"outcome": "y"}, "models": {"m": {"formula": "x"}}, "bootstrap": {"replicates": 12}}
    return workflow(config, pd.DataFrame({"x": x[0], "y": (x[0] > x[1]) * 1}), "sharing")[0]


def opened(folder, artifact, **parts):
    return pd.read_parquet(io.BytesIO(folder.read(artifact.path.format(**parts))))


def test_pandas_shows_a_row_for_each_case_replicate_threshold_and_estimate(folder):
    rows, scores = opened(folder, declared.ROWS), opened(folder, declared.SCORES, model=0)
    assert rows["cases.weight"].sum() == len(scores) == 60
    assert scores["scores.rank"].corr(rows["cases.outcome"]) > 0.3
    shards = range(folder.load(declared.SHARDS))
    assert sum(len(opened(folder, declared.REPLICATES, shard=shard, model=0)) for shard in shards) == 12
    [[sweep]], table = folder.load(declared.SWEEPS, half=0), opened(folder, declared.SWEEPS, half=0)
    assert table["thresholds"].tolist() == sweep.thresholds.tolist()
    assert table["series.tp.estimate"].tolist() == sweep.series["tp"].estimate.tolist()
    assert set(table["model"]) == {"m"}
    estimates = folder.load(declared.FINDINGS).estimates
    assert opened(folder, declared.FINDINGS)["measure"].tolist() == [row.measure for row in estimates]


def test_every_result_opens_with_pandas_or_json(folder):
    made = [path for path in (folder.root / "work").glob("*/**/*.*") if not {"plan", "logs"} & {*path.parts}]
    assert len(made) > 25
    for path in made:
        pd.read_parquet(path) if path.suffix == ".parquet" else json.loads(path.read_bytes())


def test_each_name_of_a_type_is_that_of_its_annotation():
    for name, annotation in declared.__annotations__.items():
        if isinstance(kind := getattr(declared, name).kind, str) and name != "SOURCES":
            # A design is read as its base class, which finds the subclass that the file names.
            assert kind.partition(":")[2].replace("BaseDesign", "Design") in annotation, name


def test_a_table_is_read_and_written_without_pandas(folder):
    script = (
        "import sys; from fitreport.stages import parquet;"
        "parquet.encode(parquet.decode(open(sys.argv[1], 'rb'), 0), '', 0); sys.exit('pandas' in sys.modules)"
    )
    path = folder.root / "work" / declared.SWEEPS.path.format(half=0)
    assert subprocess.run([sys.executable, "-c", script, path], check=False).returncode == 0
