"""Follow-up from dates and durations, against what is known of the cases that were drawn."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.duration.survfunc import SurvfuncRight

from fitreport.errors import InputError

RANDOM = np.random.default_rng(3)
DAYS = np.ceil(RANDOM.exponential(500, 300))
OPENED = pd.Series(pd.Timestamp("2022-01-01") + pd.to_timedelta(RANDOM.integers(0, 700, 300), "D"))
WHOLE = pd.DataFrame({"y": 1, "p": RANDOM.random(300), "opened": OPENED, "closed": OPENED + pd.to_timedelta(DAYS, "D")})
DATES = {"start": "opened", "end": "closed", "horizon": "365 days"}
SCORE = {"m": {"score": "p"}}


def drawn_on(day, status=0):
    """The table as it stood on that day."""
    rows = WHOLE[WHOLE.opened <= day]
    return rows.assign(y=rows.y.where(rows.closed <= day, status), closed=rows.closed.where(rows.closed <= day))


def kaplan_meier(day):
    rows = drawn_on(day)
    curve = SurvfuncRight((rows.closed.fillna(pd.Timestamp(day)) - rows.opened).dt.days, rows.y)
    return 1 - curve.surv_prob[curve.surv_times <= 365][-1]


@pytest.fixture
def risk(load):
    def risk(content, as_of=None, follow_up=DATES, **data):
        follow_up = follow_up | {"censoring": "independent"}
        found = load(content, None, SCORE, {"as_of": as_of}, outcome="y", follow_up=follow_up, **data)
        return np.average(found.rows.cases.outcome, weights=found.rows.cases.weight), found.summary.rows_used

    return risk


def test_open_cases_are_censored_at_as_of(risk):
    expected, rows = pytest.approx(kaplan_meier("2024-01-31"), abs=1e-3), drawn_on("2024-01-31")
    assert risk(rows, "2024-01-31") == (expected, 300)
    assert risk(rows.to_csv(index=False).replace(",\n", ",9999-12-31\n"), "2024-01-31") == (expected, 300)
    twice = risk(rows.assign(n=2), "2024-01-31", weights={"column": "n", "kind": "frequency"})
    assert twice == (expected, 300)


def test_an_open_case_needs_no_status(risk):
    rows = drawn_on("2024-01-31")
    some_blank = rows.assign(y=rows.y.mask((rows.y == 0) & (rows.p < 0.5)))
    assert risk(some_blank, "2024-01-31") == risk(rows, "2024-01-31")


def test_nothing_after_as_of_counts(risk):
    then, later = (risk(drawn_on(day), "2023-06-30") for day in ("2023-06-30", "2025-01-01"))
    assert later == then == (pytest.approx(kaplan_meier("2023-06-30"), abs=1e-3), (OPENED <= "2023-06-30").sum())


def test_open_cases_need_as_of_unless_all_have_reached_the_horizon(risk):
    with pytest.raises(InputError, match="Set `as_of`"):
        risk(drawn_on("2024-01-31"))
    assert risk(drawn_on("2025-06-30")) == (pytest.approx(np.mean(DAYS <= 365)), 300)


def test_an_event_with_no_date_is_no_open_case(risk):
    rows = drawn_on("2025-06-30")
    events = rows.index[rows.y == 1]
    assert risk(rows.assign(closed=rows.closed.drop(events[:1])), "2025-06-30")[1] == 299
    with pytest.raises(InputError, match="would bias the risk"):
        risk(rows.assign(closed=rows.closed.drop(events[:100])), "2025-06-30")


def test_open_cases_with_no_duration_are_not_dropped(risk):
    rows = drawn_on("2024-01-31")
    with pytest.raises(InputError, match="`start` and `end`, with `as_of`"):
        risk(rows.assign(days=(rows.closed - rows.opened).dt.days), follow_up={"column": "days", "horizon": 365})


@pytest.mark.parametrize(
    ("unit", "horizon"),
    [("s", "365 days"), ("ms", "12 months"), ("us", "1 year"), ("ns", "8760 hours"), ("", "365 days")],
)
def test_durations_are_time_in_any_unit(risk, unit, horizon):
    rows = drawn_on("2024-01-31")
    lasted = rows.closed.fillna(pd.Timestamp("2024-01-31")) - rows.opened
    content = rows.assign(lasted=lasted.dt.as_unit(unit)) if unit else rows.assign(lasted=lasted).to_csv(index=False)
    assert risk(content, follow_up={"column": "lasted", "horizon": horizon}) == pytest.approx(risk(rows, "2024-01-31"))
    with pytest.raises(InputError, match="a bare number is no horizon"):
        risk(content, follow_up={"column": "lasted", "horizon": 365})


def test_numbers_take_no_unit_from_the_horizon(risk):
    with pytest.raises(InputError, match="numbers with no unit"):
        risk(drawn_on("2024-01-31").assign(t=DAYS), follow_up={"column": "t", "horizon": "365 days"})


@pytest.mark.parametrize(("event", "keys"), [("1", {}), ("yes", {}), ("churned", {"positive": "churned"})])
def test_a_status_may_name_only_the_event(risk, event, keys):
    rows = drawn_on("2024-01-31")
    assert risk(rows.assign(y=rows.y.map({1: event})), "2024-01-31", **keys) == risk(rows, "2024-01-31")


def test_a_case_that_starts_after_as_of_is_counted_out_and_is_not_awaited(load):
    later = (OPENED > "2023-06-30").sum()
    summary = load(
        WHOLE.assign(y=[0, 1] * 150), None, SCORE, {"as_of": "2023-06-30"}, outcome="y", follow_up=DATES
    ).summary
    assert (summary.rows_read, summary.dropped, summary.pending_rows) == (300, {"started after 2023-06-30": later}, 0)


def test_an_open_case_inside_the_outcome_window_is_still_awaited(load):
    rows, keys = drawn_on("2024-01-31", np.nan), {"time": "opened", "outcome_window": "6 months"}
    summary = load(rows, None, SCORE, {"as_of": "2024-01-31"}, outcome="y", follow_up=DATES, **keys).summary
    assert summary.pending_rows == 300 - summary.rows_used == (OPENED > "2023-07-31").sum()


def test_a_batch_of_open_cases_with_no_status_awaits_its_outcomes(load):
    rows = WHOLE.assign(y=np.nan, closed=None)
    assert load(rows, None, SCORE, outcome="y", follow_up=DATES).summary.pending_rows == 300
