"""A folder of Parquet files, or another library's table, gives what the same rows give as a DataFrame."""

import json
import shutil
from datetime import date, timedelta

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import yaml
from sklearn.linear_model import LogisticRegression

import fitreport
from fitreport.cli import main
from fitreport.data import folders, memory
from fitreport.data.frames import to_parquet
from fitreport.data.readers.parquet import Parquet
from fitreport.errors import InputError
from fitreport.runner import large_fit, verify
from fitreport.runner.analysis import Analysis
from fitreport.runner.plan import is_done, make_plan
from fitreport.stored.baseline import read_manifest

QUICK = {"bootstrap": {"replicates": 0}, "report": {"formats": ["html"], "sections": ["summary"]}}


@pytest.fixture
def rows():
    rng = np.random.default_rng(3)
    x = rng.normal(size=240)
    y = (rng.random(240) < 1 / (1 + np.exp(-x))).astype(int)
    return pd.DataFrame({"y": y, "x": x, "site": np.repeat(["007", "7"], 120)})


@pytest.fixture
def lake(rows, tmp_path):
    rows.to_parquet(tmp_path / "lake", partition_cols=["site"], basename_template="{i}.parquet", index=False)
    return tmp_path / "lake"


def config(path, model=None, **data):
    return QUICK | {"data": {"path": str(path), "outcome": "y", **data}, "models": {"m": model or {"formula": "y ~ x"}}}


@pytest.mark.usefixtures("without_snakemake", "undrawn")
def test_a_folder_that_holds_its_own_results_is_proposed_run_verified_and_scored(lake, rows, tmp_path):
    pd.DataFrame({"note": [1], "y": [1], "x": [0.5]}).to_parquet(lake / "site=7/1.parquet")
    pd.DataFrame({"note": ["a"], "y": [0], "x": [0.5]}).to_parquet(lake / "site=7/2.parquet")
    assert main(["init", str(lake), "--out", str(lake / "config.yaml")]) == 0
    assert "Left out note" in (lake / "config.yaml").read_text()
    written, out = config(lake, {"formula": "y ~ x + site"}), lake / "results"
    before = folders.sha256(lake)
    fitreport.run(written, out)
    assert json.loads((out / "summary.json").read_text())["data_sha256"] == before == folders.sha256(lake)
    assert main(["verify", str(out), "--data", str(lake)]) == 0
    assert verify.find_input(out, read_manifest(out), "data", None) == lake
    scored = fitreport.predict(out / "models/m.json", lake, keep="site")[:240]
    pd.testing.assert_frame_equal(scored, fitreport.predict(out / "models/m.json", rows, keep="site"))
    assert main(["predict", str(out / "models/m.json"), str(lake), "--out", str(lake / "scores.parquet")]) == 2
    assert is_done(make_plan(Analysis.load(written), out), out)
    (lake / "site=7/1.parquet").unlink()
    assert not is_done(make_plan(Analysis.load(written), out), out)
    assert main(["verify", str(out), "--data", str(lake)]) == 3


@pytest.mark.parametrize("out", ["", "site=7"])
def test_results_may_not_lie_among_the_parts(lake, out):
    with pytest.raises(InputError, match="among the parts"):
        fitreport.run(config(lake), lake / out)
    assert not (lake / out / "work").exists()


def test_a_holdout_may_be_a_folder_but_not_one_within_the_data(lake, tmp_path):
    with pytest.raises(InputError, match="both the data and the holdout"):
        fitreport.tables(config(lake, holdout={"path": str(lake / "site=7")}))
    later = shutil.move(lake / "site=7", tmp_path / "later")
    measures = fitreport.tables(config(lake, holdout={"path": str(later)}))["measures"]
    assert set(measures.query("basis == 'holdout' and measure == 'n'").estimate) == {120}


def test_an_estimator_gets_a_folder_as_it_gets_the_frame(lake, rows):
    model = {"estimator": LogisticRegression().fit(rows[["x"]], rows.y), "columns": ["x"]}
    found, expected = (fitreport.tables(config(lake, model), data)["measures"] for data in (None, rows))
    pd.testing.assert_frame_equal(found, expected)


@pytest.mark.parametrize("library", ["arrow", "reader", "duckdb", "polars"])
def test_a_table_of_another_library_is_kept_as_the_bytes_of_the_equal_frame(library):
    columns = {
        "score": [0.25, None, 0.5],
        "id": [2**53, 2**53 + 1, None],
        "text": ["007", None, "é"],
        "flag": [True, False, True],
        "day": [date(9999, 12, 31), None, date(2024, 1, 1)],
        "span": [timedelta(days=1.5), None, timedelta(days=-2)],
    }
    table = pa.table(columns)
    make = {
        "arrow": lambda: table,
        "reader": lambda: table.to_reader(2),
        "duckdb": lambda: duckdb.connect().from_arrow(table),
        "polars": lambda: pl.DataFrame(columns),
    }
    assert to_parquet(make[library]()) == to_parquet(pd.DataFrame(columns | {"id": pd.array(columns["id"], "Int64")}))


def test_the_levels_of_polars_keep_an_order_only_where_it_was_chosen():
    words = ["low", "high", "mid"]
    table = pl.DataFrame({"a": words, "b": words}, schema={"a": pl.Categorical, "b": pl.Enum(["low", "mid", "high"])})
    stored = pd.read_parquet(pa.BufferReader(to_parquet(table)))
    assert [list(stored[name].cat.categories) for name in "ab"] == [["high", "low", "mid"], ["low", "mid", "high"]]


@pytest.mark.parametrize(
    "given", [pa.chunked_array([[1]]), pd.Series([1]), {"a": [1]}, pa.table([[1], [2]], ["a", "a"])]
)
def test_what_is_no_table_is_refused(given):
    with pytest.raises(InputError, match=r"for `data`|as `data`|several columns"):
        to_parquet(given)


def test_a_fit_that_memory_cannot_hold_is_refused_with_its_size_before_a_row_is_read(rows, tmp_path, monkeypatch):
    rows.to_parquet(path := tmp_path / "rows.parquet")
    monkeypatch.setattr(memory, "total_memory", lambda: 10_000)
    monkeypatch.delattr(Parquet, "read")
    with pytest.raises(InputError, match=r"rows\.parquet: a fit of 240 rows by 2 predictors needs at least .* GB"):
        fitreport.tables(config(path, {"formula": "y ~ ."}))


def test_a_large_folder_is_refused_before_it_is_hashed(lake, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(memory, "total_memory", lambda: 10_000)
    monkeypatch.setattr(large_fit, "QUICK_TO_HASH_BYTES", 0)
    monkeypatch.delattr(folders, "sha256")
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config(lake)))
    assert main(["run", str(tmp_path / "config.yaml"), "--out", str(tmp_path / "out")]) == 2
    assert "a fit of 240 rows by 1 predictor" in capsys.readouterr().err


def test_a_container_limits_the_memory_but_a_slurm_job_does_not(tmp_path, monkeypatch):
    for name, text in (("limited", "1000\n"), ("free", "max\n")):
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(memory, "CONTAINER_LIMITS", [tmp_path / name for name in ("limited", "free", "absent")])
    monkeypatch.delenv("SLURM_JOB_ID", raising=False)
    assert memory.total_memory() == 1000
    monkeypatch.setenv("SLURM_JOB_ID", "1")
    assert memory.total_memory() > 1000
