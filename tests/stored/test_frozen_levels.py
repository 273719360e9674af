"""A model frozen when its columns were read differently goes on scoring as it was fitted."""

import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from samples import config, simulated

from fitreport.config.schema import Config
from fitreport.data.ingest import ingest
from fitreport.data.request import request_of
from fitreport.stages import declarations as declared

FRAME = simulated(300, 0).assign(k=np.arange(300) % 3 + 758.0, m=np.arange(300) % 4)


@pytest.fixture(scope="module")
def frozen(workflow):
    folder, _ = workflow(config("g + C(k) + m", bootstrap={"replicates": 0}), FRAME)
    return folder.load(declared.FILES)["models/m.json"]


def read(folder, frozen, path):
    settings = Config(data={"path": path, "outcome": "y"}, models={"m": {"frozen": "m.json"}})
    return ingest(request_of(settings, folder, {"m": json.dumps(json.loads(frozen)["equation"])}))


def test_levels_that_it_knows_apart_stay_apart_with_a_warning(frozen, tmp_path):
    frame = FRAME.replace({"g": {"w": "v\u200b"}})
    frame.replace({"g": {"u": "ｕ"}}).to_csv(tmp_path / "data.csv")
    found = read(tmp_path, frozen.replace('"w"', '"v\\u200b"').replace("T.w", "T.v\\u200b"), "data.csv")
    assert found.frame.g.tolist() == frame.g.tolist()
    assert "a frozen model knows each: 'v', 'v<U+200B>'" in found.summary.alerts[0].text


def test_it_goes_on_with_the_numbers_behind_categories_and_dates(frozen, tmp_path):
    FRAME.astype({"k": "category", "m": "category"}).to_parquet(tmp_path / "data.parquet")
    pyreadstat.write_dta(FRAME, tmp_path / "data.dta", variable_format={"k": "%tm"})
    pyreadstat.write_sav(
        FRAME, tmp_path / "data.sav", variable_value_labels={"g": {"u": "up"} | dict.fromkeys("vw", "down")}
    )
    assert read(tmp_path, frozen, "data.sav").frame.g.tolist() == FRAME.g.tolist()
    for path in ("data.parquet", "data.dta"):
        np.testing.assert_array_equal(read(tmp_path, frozen, path).frame[["k", "m"]], FRAME[["k", "m"]])


def test_coefficients_follow_the_files_own_order_of_levels(workflow, tmp_path):
    FRAME.assign(g=pd.Categorical(FRAME.g, list("wuv"))).to_parquet(tmp_path / "data.parquet")
    settings = config("g", data={"path": str(tmp_path / "data.parquet")}, bootstrap={"replicates": 0})
    folder, _ = workflow(settings)
    model = json.loads(folder.load(declared.FILES)["models/m.json"])
    assert [term["name"] for term in model["equation"]["terms"]] == ["Intercept", "g[T.u]", "g[T.v]"]
