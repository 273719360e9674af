import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from samples import config, simulated, with_gaps

import fitreport
from fitreport.cli import main
from fitreport.data import new_rows
from fitreport.data.readers import text

DATA = simulated().assign(b=lambda rows: np.exp(rows.b))
FORMULA = "a + log(b) + g"


@pytest.fixture(scope="module")
def model(approve):
    return approve(config(FORMULA, threshold=0.4, data={"missing": ["-99"]}), DATA) + "/models/m.json"


def test_probabilities_are_those_of_statsmodels_in_any_order_of_columns_and_with_one_level(model):
    rows = DATA[DATA.g == "w"][["g", "b", "a"]]
    found = fitreport.predict(model, rows)
    expected = smf.logit("y ~ a + np.log(b) + g", DATA).fit(disp=0).predict(rows)
    pd.testing.assert_series_equal(found.probability, expected, check_names=False, rtol=1e-6)
    assert list(found.flagged) == list(expected > 0.4)


def test_every_row_comes_back_in_order_with_its_identifier_and_the_reason_it_has_no_score(model, tmp_path):
    lines = ["id,a,b,g", "007,3,1,V", "=1+1,,1,u", "", "-5,n/k,1,u", ",,,", "b,1,0,u", "c,1,1,new", "d,-99,1,NA"]
    (tmp_path / "new.csv").write_text("\n".join(lines))
    assert (
        main(
            [
                "predict",
                model,
                str(tmp_path / "new.csv"),
                "--out",
                str(tmp_path / "out.csv"),
                "--keep",
                "id",
                "--reasons",
                "2",
            ]
        )
        == 0
    )
    found = pd.read_csv(tmp_path / "out.csv", dtype=str, keep_default_na=False)
    assert list(found.id) == ["007", "'=1+1", "-5", "", "b", "c", "d"]
    assert list(found.flagged) == ["1", *[""] * 6]
    assert list(found.iloc[0, -2:]) == ["a", "g"]
    assert list(found.note) == [
        "", "a is missing", "a is not a number", "a is missing; b is missing; g is missing", "log(b) is undefined",
        "g has a level that the model never met", "a is missing; g is missing",
    ]  # fmt: skip


@pytest.mark.parametrize("suffix", ["csv", "parquet", "xlsx"])
def test_a_file_read_in_parts_gives_what_the_whole_does(model, tmp_path, monkeypatch, suffix):
    rows, source, out = (
        DATA.round(6).assign(id=[f"={k:03}" if suffix != "xlsx" else f"{k:03}" for k in range(300)]),
        tmp_path / f"d.{suffix}",
        tmp_path / "o.parquet",
    )
    getattr(rows, f"to_{suffix.replace('xlsx', 'excel')}")(source, index=False)
    whole = fitreport.predict(model, rows, keep="id")
    monkeypatch.setattr(new_rows, "PART_ROWS", 40)
    monkeypatch.setattr(text, "BLOCK", 1500)
    assert main(["predict", model, str(source), "--out", str(out), "--keep", "id"]) == 0
    found = pd.read_parquet(out)
    assert (list(found.id), list(found.probability)) == (list(rows.id), list(whole.probability))


@pytest.mark.parametrize("keys", [{"impute": "indicator"}, {"impute": "multiple"}, {"learner": "boosting"}])
def test_a_filled_gap_is_noted_and_the_strongest_column_is_the_first_reason(approve, keys):
    path = approve(config("a + b + g", cross_validation={"folds": 2, "repeats": 1}, **keys), with_gaps())
    rows = pd.read_csv(io.StringIO("a,b,g\n3,,u\n,0,u\n0,0,new"))
    found = fitreport.predict(f"{path}/models/m.json", rows, reasons=1)
    assert list(found.probability.notna()) == [True, True, False]
    assert [note[:12] for note in found.note] == ["b is missing", "a is missing", "g has a leve"]
    assert found.reason_1[0] == "a"


def test_a_refusal_leaves_an_earlier_file_whole(model, tmp_path, capsys):
    source, out = tmp_path / "d.csv", tmp_path / "out.csv"
    out.write_text("earlier")
    DATA.drop(columns="b").to_csv(source, index=False)
    assert main(["predict", model, str(source), "--out", str(out)]) == 2
    assert "no column 'b'" in capsys.readouterr().err
    assert main(["predict", model, str(source), "--out", str(source)]) == 2
    assert (out.read_text(), len(list(tmp_path.iterdir()))) == ("earlier", 2)
