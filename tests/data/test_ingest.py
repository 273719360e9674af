import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from fitreport.config.schema import Config
from fitreport.data.ingest import ingest
from fitreport.data.request import request_of
from fitreport.errors import InputError

TABLE = "y,x,g,s,unused\n0,1,b,.1,\n1,2,a,.9,\n,3,a,.5,\n1,,c,,\n0,5,a,,\n0,6,a,.2,\n"
MODELS = {"fit": {"formula": "y ~ x + g"}, "vendor": {"score": "S"}}


def test_a_row_that_one_model_cannot_use_is_dropped_for_all_and_counted_once(load):
    ingested = load(TABLE, models=MODELS)
    assert ingested.rows.cases.row.tolist() == [1, 2, 6]
    assert ingested.summary.dropped == {"missing outcome": 1, "missing value in s": 2}
    assert ingested.sources["vendor"] == "s"
    assert ingested.summary.columns[0].quantiles == (1, 1.5, 2, 4, 6)
    assert {level: size.cases for level, size in ingested.summary.columns[1].sizes.items()} == {"a": 2, "b": 1}


def test_the_frame_survives_parquet(load, tmp_path):
    frame = load(TABLE, models=MODELS).frame
    frame.to_parquet(tmp_path / "frame.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "frame.parquet"), frame)


@pytest.mark.parametrize(
    ("gaps", "expected"),
    [
        (slice(0, 30), []),
        (slice(0, 100), [("caution", False)]),
        (slice(0, 300, 10), [("grave", True)]),
    ],
)
def test_a_large_or_lopsided_loss_is_a_warning_that_names_the_column(gaps, expected, load):
    x = np.arange(1000.0)
    x[gaps] = np.nan
    alerts = load(pd.DataFrame({"y": np.arange(1000) % 10 == 0, "x": x})).summary.alerts
    assert [(alert.severity, "event rate" in alert.text) for alert in alerts] == expected
    assert all("x is missing" in alert.text for alert in alerts)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"formula": "x"}, "data.outcome"),
        ({"outcome": "g"}, "one outcome"),
        ({"outcome": "y", "formula": "x + y"}, "cannot also predict"),
        ({"outcome": "y", "models": {"m": {"score": "unsued"}}}, "models.m.score.*Did you mean 'unused'"),
        ({"formula": "y ~ unused"}, "no rows are left.*unused is missing in 6"),
        ({"missing": ["2"]}, "only one class"),
    ],
)
def test_a_config_that_does_not_suit_the_file_is_refused(options, message, load):
    with pytest.raises(InputError, match=message):
        load(TABLE, **options)


def test_a_missing_file_is_refused_with_the_nearest_name(tmp_path):
    (tmp_path / "loans.csv").touch()
    with pytest.raises(InputError, match=r"Did you mean 'loans\.csv'"):
        ingest(request_of(Config(data={"path": "loan.csv"}, models=MODELS), tmp_path))


def test_the_request_ignores_what_ingestion_does_not_need(tmp_path):
    plain = Config(data={"path": "a.csv"}, models={"m": {"formula": "y ~ x"}})
    other = Config(
        title="T", threshold=0.2, data={"path": "a.csv"}, models={"m": {"formula": "y ~ x", "link": "probit"}}
    )
    assert request_of(plain, tmp_path) == request_of(other, tmp_path)


def test_the_request_loads_no_numerical_library():
    code = "import sys, fitreport.data.request; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
