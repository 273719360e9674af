from datetime import date
from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from fitreport.config.schema import Config
from fitreport.data.ingest import ingest
from fitreport.data.request import request_of
from fitreport.errors import InputError

WRITERS = {
    "dta": pyreadstat.write_dta,
    "sav": pyreadstat.write_sav,
    "zsav": partial(pyreadstat.write_sav, compress=True),
    "por": pyreadstat.write_por,
    "xpt": pyreadstat.write_xport,
}
FRAME = pd.DataFrame({"y": [0, 1, 1, 0], "x": [1, 2, 2, 9]})


@pytest.fixture
def stored(tmp_path):
    def stored(kind, frame=FRAME, options=None, model=None, **data):
        if frame is not None:
            WRITERS[kind](frame, tmp_path / f"data.{kind}", **(options or {}))
        config = Config(
            data={"path": f"data.{kind}", **data}, models={"m": model or {"formula": "y ~ x", "impute": "none"}}
        )
        return ingest(request_of(config, tmp_path))

    return stored


def labels(**columns):
    return {"variable_value_labels": columns}


@pytest.mark.parametrize("kind", WRITERS)
def test_numbers_text_gaps_and_dates_are_read(kind, stored):
    frame = FRAME.assign(x=[1.5, 2, np.nan, 4], g=["a", "b", "a", ""], t=[date(2024, 1, 31)] * 4)
    found = stored(kind, frame, model={"formula": "y ~ x + g", "impute": "none"}, time="t")
    assert found.frame.rename(columns=str.lower).to_dict("list") == {"x": [1.5, 2], "g": ["a", "b"]}
    assert found.summary.latest_time == "2024-01-31"


@pytest.mark.parametrize("kind", ["dta", "sav", "zsav"])
@pytest.mark.parametrize("positive", [None, "oui", 1, True])
def test_a_labelled_outcome_matches_by_label_or_code(kind, positive, stored):
    found = stored(kind, options=labels(y={0: "non", 1: "oui"}), positive=positive)
    assert (found.rows.cases.outcome.tolist(), found.summary.positive) == ([False, True, True, False], ("oui",))


def test_labels_that_say_yes_and_no_outrank_their_codes(stored):
    assert stored("sav", options=labels(y={0: "Yes", 1: "No"})).rows.cases.outcome[0]


def test_labelled_codes_1_and_2_need_a_positive(stored):
    with pytest.raises(InputError, match=r"'alive', 'dead'.*data\.positive"):
        stored("sav", FRAME.assign(y=[1, 2, 2, 1]), labels(y={1: "alive", 2: "dead"}))


def test_only_a_fully_labelled_column_is_a_category(stored):
    full = labels(x={1: "low", 2: "mid", 9: "high"})
    assert stored("dta", options=full).frame.x.tolist() == ["low", "mid", "mid", "high"]
    assert stored("dta", options=full, missing=[9]).frame.x.tolist() == ["low", "mid", "mid"]
    assert stored("dta", options=full, value_labels=False).frame.x.tolist() == [1, 2, 2, 9]
    assert stored("dta", options=full, outcome="y", model={"score": "x"}).frame.x.tolist() == [1, 2, 2, 9]
    assert stored("dta", options=labels(x={9: "9 or over"})).frame.x.tolist() == [1, 2, 2, 9]


def test_declared_missing_values_are_missing(stored):
    assert stored("sav", options={"missing_ranges": {"x": [9]}}).summary.dropped == {"missing value in x": 1}
    frame, options = FRAME.assign(x=[1.0, 2.0, 2.0, "a"]), {"missing_user_values": {"x": ["a"]}}
    assert stored("dta", frame, options).frame.x.tolist() == [1, 2, 2]


@pytest.mark.parametrize("version", [5, 8])
def test_both_versions_of_sas_transport_are_read(version, stored):
    assert stored("xpt", options={"file_format_version": version}).frame.x.tolist() == [1, 2, 2, 9]


def test_a_catalog_that_cannot_be_read_is_named(stored, tmp_path):
    (tmp_path / "formats.sas7bcat").write_text("no catalog")
    with pytest.raises(InputError, match=r"data\.catalog"):
        stored("xpt", catalog="formats.sas7bcat")


@pytest.mark.parametrize("kind", WRITERS)
def test_a_file_that_is_cut_short_is_refused(kind, stored, tmp_path):
    path = tmp_path / f"data.{kind}"
    WRITERS[kind](pd.DataFrame({"y": [0, 1] * 500, "x": np.arange(1000) / 7}), path)
    path.write_bytes(path.read_bytes()[:-1003])
    with pytest.raises(InputError, match="cannot be read as"):
        stored(kind, None)


def test_a_stata_float_equals_its_shortest_decimal(stored, tmp_path):
    FRAME.assign(x=np.float32([0.3, 0.1, 1, 2])).to_stata(tmp_path / "data.dta")
    assert stored("dta", None).frame.x.tolist() == [0.3, 0.1, 1, 2]


@pytest.mark.parametrize("kind", [*WRITERS, "sas7bdat"])
def test_a_damaged_file_is_refused(kind, stored, tmp_path):
    (tmp_path / f"data.{kind}").write_text("y,x\n0,1\n")
    with pytest.raises(InputError, match="cannot be read as"):
        stored(kind, None)


def days_since(origin, day):
    return (pd.Timestamp(day) - pd.Timestamp(origin)).days


def timed(stored, kind, form, number, **data):
    frame = FRAME.assign(t=[number] * 3 + [np.nan])
    return stored(kind, frame, {"variable_format": {"t": form}}, **({"time": "t"} | data))


@pytest.mark.parametrize(
    ("unit", "label"),
    [
        ("tc", "2023-08-16"),
        ("td", "2023-08-16"),
        ("tw", "2023-W33"),
        ("tm", "2023-08"),
        ("tq", "2023-Q3"),
        ("th", "2023-H2"),
        ("ty", "2023"),
    ],
)
def test_stata_dates_agree_with_pandas(unit, label, stored, tmp_path):
    FRAME.assign(t=pd.to_datetime(["2023-08-16"] * 3 + [None])).to_stata(
        tmp_path / "data.dta", convert_dates={"t": unit}
    )
    assert stored("dta", None, time="t").rows.groupings[0].labels == (label, "(missing)")


@pytest.mark.parametrize(
    ("kind", "forms", "origin", "units"),
    [
        ("dta", "%tdDD/NN/CCYY %-tdMon_dd,_CCYY %dD_m_Y", "1960", 1),
        ("dta", "%tcDDmonCCYY_HH:MM %tCCCYY", "1960", 86_400_000),
        ("xpt", "MONYY7. YYMMN6. YYQ6. YEAR4. WORDDATE18. JULIAN7. NLDATE20. EURDFDE9. DATE11.", "1960", 1),
        ("xpt", "DTDATE9. DTMONYY7. E8601DN10. E8601DZ25. NLDATM30. DATETIME22.3", "1960", 86_400),
        ("sav", "MOYR8 QYR8 WKYR10 ADATE10 DATETIME23.2", "1582-10-14", 86_400),
    ],
)
def test_any_format_of_a_day_gives_that_day(kind, forms, origin, units, stored):
    for form in forms.split():
        number = float(days_since(origin, "2023-08-16") * units)
        assert timed(stored, kind, form, number).rows.groupings[0].labels == ("2023-08-16", "(missing)"), form


@pytest.mark.parametrize(
    ("kind", "form", "label"),
    [
        ("xpt", "MONYY7.", "2023-07"),
        ("xpt", "YYQ6.", "2023-Q3"),
        ("sav", "MOYR8", "2023-07"),
        ("sav", "QYR8", "2023-Q3"),
    ],
)
def test_first_days_stand_for_the_period_that_is_shown(kind, form, label, stored):
    number = days_since("1960", "2023-07-01") if kind == "xpt" else days_since("1582-10-14", "2023-07-01") * 86_400
    assert timed(stored, kind, form, float(number)).rows.groupings[0].labels[0] == label


def test_the_files_own_format_outranks_date_format(stored):
    assert timed(stored, "dta", "%tdDD/NN/CCYY", 23087.0, date_format="excel").summary.latest_time == "2023-03-18"


def test_a_number_that_is_no_date_is_refused_until_listed(stored):
    frame, options = FRAME.assign(t=[758.0, 758, 759, 999999]), {"variable_format": {"t": "%tm"}}
    with pytest.raises(InputError, match="'999999' in row 4"):
        stored("dta", frame, options, time="t")
    assert stored("dta", frame, options, time="t", missing=[999999]).summary.latest_time == "2023-04-01"


def test_a_month_is_a_trend_as_a_predictor_and_a_date_as_a_category(stored):
    frame, options = FRAME.assign(x=[758.0, 758, 759, 759]), {"variable_format": {"x": "%tm"}}
    assert stored("dta", frame, options).frame.x.tolist() == [758, 758, 759, 759]
    assert list(stored("dta", frame, options, {"formula": "y ~ C(x)"}).frame.x.cat.categories) == ["2023-03", "2023-04"]


def test_moments_of_one_day_are_different_clusters(stored):
    frame = FRAME.assign(t=2e12 + np.arange(4) * 1000)
    assert stored("dta", frame, {"variable_format": {"t": "%tcCCYY_HH:MM:SS"}}, cluster="t").summary.clusters == 4


@pytest.mark.parametrize("form", ["SEXF.", "SEXF8.", "sexf8.2"])
def test_a_sas_formats_width_does_not_lose_its_labels(form, stored, tmp_path, monkeypatch):
    # No open library writes a catalog.
    catalog = SimpleNamespace(value_labels={"SEXF": {1.0: "male", 2.0: "female", 9.0: "other"}})
    monkeypatch.setattr(pyreadstat, "read_sas7bcat", lambda path: (None, catalog))
    (tmp_path / "formats.sas7bcat").touch()
    found = stored("xpt", options={"variable_format": {"x": form}}, catalog="formats.sas7bcat")
    assert found.frame.x.tolist() == ["male", "female", "female", "other"]


@pytest.mark.parametrize("keys", [{"positive": "D"}, {"positive": "dead"}, {"negative": "A"}])
def test_labelled_text_matches_by_label_or_code(keys, stored):
    frame = pd.DataFrame({"y": list("ADDAUA"), "x": ["2", "10", "1", "1", "1", "X"]})
    options = labels(y={"A": "alive", "D": "dead", "U": "unknown"}, x={"1": "low", "2": "mid", "10": "high", "X": "no"})
    found = stored("sav", frame, options, missing=["U", "X"], **keys)
    assert found.rows.cases.outcome.tolist() == [False, True, True, False]
    assert list(found.frame.x.cat.categories) == ["low", "mid", "high"]


def test_labelled_levels_keep_the_order_of_their_codes(stored, tmp_path):
    pyreadstat.write_sav(FRAME, tmp_path / "data.sav", **labels(x={1: "low", 2: "mid", 9: "high"}))
    data = {"path": "data.sav", "holdout": {"path": "data.sav"}}
    found = ingest(request_of(Config(data=data, models={"m": {"formula": "y ~ x"}}, subgroups=["x"]), tmp_path))
    assert found.rows.groupings[0].labels == tuple(found.frame.x.cat.categories) == ("low", "mid", "high")
    assert list(found.summary.columns[0].sizes) == ["low", "mid", "high"]
