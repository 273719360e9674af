from pathlib import Path

import pandas as pd
import pytest
from samples import config, simulated

import fitreport
from fitreport.stages import declarations as declared

ROWS = simulated(60).assign(stay=lambda rows: pd.to_timedelta((rows.a + 5).round(1), "D"))


def frozen(workflow, tmp_path, rows):
    rows.to_parquet(tmp_path / "rows.parquet")
    folder, _ = workflow(config("stay", data={"path": str(tmp_path / "rows.parquet")}))
    (path := tmp_path / "m.json").write_text(folder.load(declared.FILES)["models/m.json"])
    return path


def test_a_model_frozen_on_durations_takes_them_in_any_unit(workflow, tmp_path):
    in_seconds = ROWS.assign(stay=ROWS.stay.dt.round("s").dt.as_unit("s"))
    expected = fitreport.predict(frozen(workflow, tmp_path, ROWS), ROWS).probability.to_numpy()
    stored = Path(__file__).parent / "format-5/durations.json"
    assert fitreport.predict(stored, in_seconds).probability.to_numpy() == pytest.approx(expected)


def test_a_model_frozen_on_plain_numbers_refuses_durations(workflow, tmp_path):
    model = frozen(workflow, tmp_path, ROWS.assign(stay=ROWS.stay.dt.total_seconds()))
    with pytest.raises(fitreport.InputError, match="'stay' holds durations"):
        fitreport.predict(model, ROWS)
    with pytest.raises(fitreport.InputError, match="'stay' holds durations"):
        fitreport.tables({"models": {"m": {"frozen": str(model)}}}, ROWS)
