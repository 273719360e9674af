"""What a frozen model makes of a batch with missing codes or an empty column."""

import numpy as np
import pandas as pd
import pytest
from samples import config, simulated

import fitreport
from fitreport import InputError

DATA = simulated(200).assign(b=lambda rows: rows.b.mask(rows.index < 5, -999))


@pytest.fixture(scope="module")
def approved(approve):
    return approve(config("a + b + g", impute="simple", data={"not_missing": [-999]}), DATA)


def later(approved, **keys):
    return {"data": {}, "models": {"m": {"frozen": approved + "/models/m.json"}}, "bootstrap": {"replicates": 0}} | keys


def test_a_frozen_model_knows_a_code_in_one_row_and_remembers_which_are_real(approved, analyse):
    model, row = approved + "/models/m.json", DATA.iloc[:1]
    assert fitreport.predict(model, row).probability.notna().all()
    with pytest.raises(InputError, match=r"'a' has 999.*--not-missing"):
        fitreport.predict(model, row.assign(a=999))
    assert fitreport.predict(model, row.assign(a=999), reading={"missing": [999]}).note[0].startswith("a is missing")
    with pytest.raises(InputError, match=r"'a' has 999 in 200"):
        analyse(later(approved), DATA.assign(a=999))


@pytest.mark.parametrize("empty", [None, np.nan])
def test_predict_fills_a_column_that_is_wholly_empty(approved, empty, tmp_path):
    model, batch = approved + "/models/m.json", DATA.assign(a=empty, g=empty)
    expected = fitreport.predict(model, pd.concat([batch, DATA.iloc[:1]]).astype({"a": float})).probability[:-1]
    batch.to_csv(tmp_path / "batch.csv", index=False)
    for source in (batch, tmp_path / "batch.csv"):
        assert fitreport.predict(model, source).probability.tolist() == pytest.approx(expected.tolist())


def test_a_run_scores_a_batch_with_wholly_empty_columns_and_sees_the_drift(approved):
    tables = fitreport.tables(later(approved, baseline=approved), DATA.assign(a=None, g=None))
    psi = tables["stability"].groupby("column").psi.max()
    assert min(psi["a"], psi["g"]) > 0.25 > psi["b"]
