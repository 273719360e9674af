import pandas as pd
import pytest

from fitreport.errors import InputError


def dated(*cells):
    return "x,y,t\n" + "".join(f'{row},{row % 2},"{cell}"\n' for row, cell in enumerate(cells))


@pytest.mark.parametrize(
    "cell",
    [
        "2024-01-31",
        "2024-01-31T23:30:00-05:00",
        "2024-01-31 00:00:00.5Z",
        "31/01/2024",
        "1/31/2024 9:05 PM",
        "31.01.2024",
        "31-Jan-2024",
        "Jan 31, 2024",
        "31 January 2024",
        "20240131",
    ],
)
def test_the_usual_spellings_give_the_day_written(load, cell):
    found = load(dated(cell, ""), time="t")
    assert found.rows.groupings[0].labels == ("2024-01-31", "(missing)")
    assert found.summary.latest_time == "2024-01-31"


@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
def test_stored_timestamps_keep_their_local_day(load, zone):
    frame = pd.DataFrame({"x": [1, 2], "y": [0, 1], "t": pd.date_range("2024-01-31", periods=2, tz=zone)})
    assert load(frame, time="t").rows.groupings[0].labels == ("2024-01-31", "2024-02-01")


@pytest.mark.parametrize("labels", [("2023", "2024"), ("2023-12", "2024-01")])
def test_a_period_is_no_finer_than_the_dates(load, labels):
    assert load(dated(*reversed(labels)), time="t").rows.groupings[0].labels == labels


@pytest.mark.parametrize(
    ("days", "first"), [(12, "2024-12-30"), (13, "2025-W01"), (200, "2024-12"), (500, "2024-Q4"), (2000, "2024")]
)
def test_the_period_is_the_shortest_that_gives_at_most_twelve(load, days, first):
    assert load(dated(*pd.date_range("2024-12-30", periods=days)), time="t").rows.groupings[0].labels[0] == first


def test_dates_that_fit_both_orders_need_a_format(load):
    text = dated("03/04/2024 10:00", "05/04/2024 11:00")
    with pytest.raises(InputError, match=r"ambiguous.*data\.date_format"):
        load(text, time="t")
    for form in ("%d/%m/%Y", "%d/%m/%Y %H:%M"):
        assert load(text, time="t", date_format=form).summary.latest_time == "2024-04-05"


def test_a_bad_date_is_named_with_its_row(load):
    with pytest.raises(InputError, match="row 3 has '2024-02-30'"):
        load(dated("2024-01-01", "2024-01-01", "2024-02-30"), time="t")


def test_after_is_strictly_later_than_that_day(load):
    text = dated("2024-01-01", "2024-01-31 23:00", "2024-02-01", "2024-03-01", "")
    found = load(text, time="t", holdout={"after": "2024-01-31"})
    assert found.rows.held_out.tolist() == [False, False, True, True]
    assert found.summary.dropped == {"missing value in t": 1}


def test_a_cut_within_a_month_needs_days(load):
    with pytest.raises(InputError, match="such as 2024-02-29"):
        load(dated("2024-01", "2024-02"), time="t", holdout={"after": "2024-02-10"})


@pytest.mark.parametrize(
    ("label", "cells"),
    [
        ("2023-Q3", ["2023Q3", "2023-q3", "2023 Q3", "Q3 2023", "Q3-23", "3Q23", "3 Q 2023", "２０２３Q３"]),
        ("2023-H2", ["2023h2", "H2 2023"]),
        ("2023-09", ["Sept-23", "Sep 23", "SEP2023", "Sept. 2023", "September 2023", "2023m9", "2023-Sep"]),
        ("2023-W36", ["2023-W36"]),
        ("2023-09-04", ["4 Sept 2023", "04-Sept-23", "Sept. 4, 2023", "2023-\u200e09-04 9:05\u202fPM"]),
    ],
)
def test_periods_are_read_as_people_write_them(load, label, cells):
    for cell in cells:
        assert load(dated(cell, cell), time="t").rows.groupings[0].labels == (label,), cell


@pytest.mark.parametrize("form", [None, "%b-%y", "%B-%y"])
def test_a_column_may_mix_short_and_long_names_of_months(load, form):
    found = load(dated("Jan-23", "June-23", "Sept-23", "February-24"), time="t", date_format=form)
    assert found.rows.groupings[0].labels == ("2023-01", "2023-06", "2023-09", "2024-02")


@pytest.mark.parametrize("cells", [("Jan-21", "Jan-22", "Jan-23"), ("Jan-05", "Feb-27", "Mar-11")])
def test_days_with_no_year_do_not_pass_for_months(load, cells):
    with pytest.raises(InputError, match=r'day with no year.*"%b-%y"'):
        load(dated(*cells), time="t")


def test_a_cut_within_a_quarter_is_refused(load):
    text = dated("2023Q1", "2023Q2", "2023Q3", "2023Q4")
    assert load(text, time="t", holdout={"after": "2023-06"}).rows.held_out.tolist() == [False, False, True, True]
    with pytest.raises(InputError, match=r"within 2023-Q2.*such as 2023-06-30"):
        load(text, time="t", holdout={"after": "2023-05-31"})
    with pytest.raises(InputError, match="gives only the quarter"):
        load(text, time="t", period="month")


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_unix_time_is_read_in_any_unit(load, unit):
    counts = pd.to_datetime(["1999-12-31 23:59", "2024-01-31 00:00"]).as_unit(unit).asi8
    found = load(dated(*counts, ""), time="t", date_format="unix")
    assert found.rows.groupings[0].labels == ("1999-12-31", "2024-01-31", "(missing)")
    with pytest.raises(InputError, match=r"it is 1999-12-31 with unix\.$"):
        load(dated(*counts), time="t")


def test_seconds_among_milliseconds_are_refused(load):
    with pytest.raises(InputError, match="row 3"):
        load(dated(1706659200000, 1706745600000, 1706659200), time="t", date_format="unix")


def test_the_advice_on_a_count_shows_what_each_choice_gives(load):
    with pytest.raises(InputError, match="1963-03-17 with excel, 2023-03-18 with sas"):
        load(dated(23087, 23087), time="t")
    assert load(dated(23087, 23087), time="t", date_format="stata").summary.latest_time == "2023-03-18"
    with pytest.raises(InputError, match=r"date_format`\.$"):
        load(dated(758, 758), time="t")


@pytest.mark.parametrize(
    ("frequency", "label"),
    [
        ("h", "2023-05-17"),
        ("D", "2023-05-17"),
        ("W-SAT", "2023-W20"),
        ("M", "2023-05"),
        ("Q-MAR", "2023-Q2"),
        ("Y", "2023"),
    ],
)
def test_parquet_periods_are_dates(load, frequency, label):
    frame = pd.DataFrame({"x": [1, 2], "y": [0, 1], "t": pd.PeriodIndex([pd.Period("2023-05-17", frequency), None])})
    assert load(frame, time="t").rows.groupings[0].labels == (label, "(missing)")


def test_a_fiscal_year_is_not_cut_at_the_end_of_the_calendar_year(load):
    frame = pd.DataFrame({"x": [1, 2], "y": [0, 1], "t": pd.period_range("2023", periods=2, freq="Y-JUN")})
    with pytest.raises(InputError, match="such as 2023-06-30"):
        load(frame, time="t", holdout={"after": "2022-12-31"})
