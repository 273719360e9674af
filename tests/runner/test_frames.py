"""`fitreport.tables`, and a DataFrame in place of a data file."""

import json
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import config, simulated
from shortcuts import parquet_in_memory

import fitreport
from fitreport import artifacts
from fitreport.cli import main
from fitreport.data.frames import to_parquet
from fitreport.runner import launch
from fitreport.stages import publish

DATA = simulated(120).assign(w=np.arange(120) % 3 + 1, loss=np.arange(120.0), secret="a private word")
SETTINGS = config(
    "a + g",
    replicates=20,
    data={"weights": {"column": "w", "kind": "frequency"}},
    costs={"false_positive": 5, "false_negative": "loss"},
    subgroups=["g"],
    profile="credit",
    checks=[{"measure": "auc", "at_least": 0.5}],
    history="history",
    report={"sections": ["checks"]},
)
SETTINGS["models"]["given"] = {"score": "p"}


def assert_same(first, second):
    assert first.keys() == second.keys()
    for name in first:
        pd.testing.assert_frame_equal(first[name], second[name], check_exact=True)


@pytest.mark.usefixtures("without_snakemake", "undrawn")
def test_tables_writes_nothing_and_equals_a_run_whose_frame_is_kept_verified_and_not_shared(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with parquet_in_memory():
        tables = fitreport.tables(SETTINGS, DATA)
    assert_same(tables, fitreport.tables(SETTINGS, DATA))
    assert not list(tmp_path.iterdir())

    out = fitreport.run(SETTINGS, data=DATA)
    assert tables.keys() == {path.stem for path in out.glob("*.csv")}
    for name, table in tables.items():
        assert len(table)
        # Quartiles and levels share two columns.
        table = table.astype({"low": "str", "high": "str"}) if name == "effects" else table
        written = pd.read_csv(out / f"{name}.csv", float_precision="round_trip", dtype=table.dtypes.to_dict())
        written = written.fillna(dict.fromkeys(table.select_dtypes("str"), ""))
        pd.testing.assert_frame_equal(table, written, check_exact=True)

    manifest = json.loads((out / "manifest.json").read_text())
    assert artifacts.sha256(out / publish.SNAPSHOTS[0]) == manifest["inputs"]["data"]["sha256"]
    with monkeypatch.context() as patch:
        patch.setattr(launch, "_snakemake", lambda *arguments: pytest.fail("An unchanged frame started the workflow."))
        fitreport.run(SETTINGS, data=DATA.copy().set_axis(DATA.index[::-1].to_list()))

    moved = out.rename("moved")
    assert main(["verify", "moved", "--recompute"]) == 0
    assert main(["export", "moved", "shared"]) == 0
    shared = [path for path in Path("shared").rglob("*") if path.is_file()]
    assert not [path for path in shared if path.suffix == ".parquet" or b"private word" in path.read_bytes()]

    publish.swap(moved, {"manifest.json": b"of a run on a file"})
    assert not (moved / publish.SNAPSHOTS[0]).exists()


def test_a_frame_is_read_as_its_parquet_file_is(tmp_path):
    frame = DATA.assign(
        y=DATA.y.astype("boolean").mask(DATA.index == 3),
        a=DATA.a.astype("float32"),
        w=DATA.w.astype("Int64").mask(DATA.index == 5),
        g=pd.Categorical(DATA.g, ["w", "u", "v"]),
        day=pd.date_range("2024-01-01", periods=120, tz="Europe/Paris"),
        b=[Decimal(f"{each:.2f}") for each in DATA.b],
        site=list("xy") * 60,
    ).set_index(["site", "day"])
    frame.to_parquet(tmp_path / "d.parquet")
    settings = config("a + b + w + g + site", data={"time": "day", "period": "quarter"})
    tables = fitreport.tables(settings, frame)
    assert_same(tables, fitreport.tables(settings, tmp_path / "d.parquet"))
    assert {"g[T.u]", "site[T.y]"} <= set(tables["coefficients"].term)


def test_columns_that_parquet_has_no_name_or_type_for_are_read_as_text_and_the_frame_is_left_alone():
    frame = pd.DataFrame({0: DATA.y, 1: DATA.a, "band": pd.cut(DATA.b, [-9, 0, 9]), "mixed": [1, "two"] * 60})
    frame = frame.assign(objects=[object()] * 120, lists=[[1]] * 120, sparse=pd.arrays.SparseArray(DATA.w), z=1j)
    frame.index = [7] * 120
    before = frame.copy()
    terms = fitreport.tables(config("`1` + band + C(mixed) + sparse", data={"outcome": 0}), frame)["coefficients"].term
    assert {"band[T.(0, 9]]", "C(mixed)[T.two]", "sparse"} < set(terms)
    pd.testing.assert_frame_equal(frame, before)


def test_the_same_content_has_the_same_hash():
    assert to_parquet(pd.concat([DATA[:50], DATA[50:]])) == to_parquet(DATA)
    assert to_parquet(DATA.assign(a=DATA.a + 1e-15)) != to_parquet(DATA)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (DATA[["y", "a", "a"]], "several columns named 'a'"),
        (DATA[:0], "no rows"),
        (DATA.to_numpy(), "Give a pandas DataFrame"),
        (DATA.rename(columns={"a": "aa"}), "Did you mean 'aa'"),
        (None, "data.path"),
    ],
)
def test_bad_data_is_refused(data, message):
    with pytest.raises(fitreport.InputError, match=message):
        fitreport.tables(config("a"), data)


def test_planning_a_run_loads_no_numpy():
    code = "import sys, fitreport.runner.launch; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
