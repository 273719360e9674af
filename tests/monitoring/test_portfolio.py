"""What the portfolio says of each model, and when a batch is overdue."""

import csv
import os
import sys
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from types import SimpleNamespace

import pandas as pd
import pytest
from records import keep, summary
from samples import config, simulated

from fitreport import artifacts
from fitreport.cli import main
from fitreport.monitoring.rhythm import rhythm_of
from fitreport.stored.audit import Decision, StoredAudit
from fitreport.stored.summary import StoredVerdict


@pytest.fixture
def portfolio(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "fitreport.report.renderers.pdf", SimpleNamespace(to_pdf=lambda *_: b""))

    def run(*histories, today="2026-03-05", out=tmp_path / "out"):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", f"{datetime.fromisoformat(today).replace(tzinfo=UTC).timestamp():.0f}")
        status = main(["portfolio", *map(str, histories), "--out", str(out)])
        rows = list(csv.DictReader((out / "portfolio.csv").read_text().splitlines()))
        return status, rows, capsys.readouterr().err

    return run


@pytest.mark.parametrize(
    ("dates", "name", "due", "last_day"),
    [
        (pd.date_range("2026-01-01", "2026-01-20"), "daily", "2026-01-21", "2026-01-22"),
        (pd.bdate_range("2026-01-01", "2026-01-23"), "each working day", "2026-01-26", "2026-01-28"),
        (pd.date_range("2026-01-05", periods=5, freq="7D"), "weekly", "2026-02-09", "2026-02-12"),
        (pd.date_range("2026-01-05", periods=5, freq="28D"), "every 28 days", "2026-05-25", "2026-06-08"),
        (["2025-12-31", "2026-01-31", "2026-02-28"], "monthly", "2026-03-31", "2026-04-15"),
        (["2025-12-28", "2026-01-28", "2026-02-28"], "monthly", "2026-03-28", "2026-04-12"),
        (["2026-01-01", "2026-02-01", "2026-07-01"], "monthly", "2026-08-01", "2026-08-16"),
        (["2025-03-31", "2025-06-30", "2025-09-30"], "quarterly", "2025-12-31", "2026-02-14"),
    ],
)
def test_the_next_batch_is_due_by_the_rhythm_of_the_dates(dates, name, due, last_day):
    rhythm = rhythm_of((pd.Timestamp(each).date(), None) for each in dates)
    assert (rhythm.name, str(rhythm.due), str(rhythm.last_day)) == (name, due, last_day)


@pytest.mark.parametrize("step", ["D", "B", "W", "SMS", "ME", "MS", "BME", "BMS", "QE", "BQE", "YE", "WOM-2TUE"])
def test_a_schedule_that_is_kept_is_never_overdue_and_one_that_misses_three_batches_is(step):
    dates = [each.date() for each in pd.date_range("2024-01-01", periods=60, freq=step)]
    for count in range(6, 56):
        rhythm = rhythm_of((each, None) for each in dates[:count])
        assert dates[count] <= rhythm.last_day < dates[count + 3]


def test_batches_that_are_always_judged_late_are_due_late_but_old_ones_run_in_a_day_are_not():
    dates = [date(2025, month, 1) for month in range(1, 5)]
    assert rhythm_of((each, each + timedelta(365)) for each in dates).due == date(2026, 5, 1)
    assert rhythm_of((each, date(2026, 4, 1)) for each in dates).due == date(2025, 5, 1)
    assert rhythm_of((each, None) for each in dates[:2] * 2) is None


def test_models_that_need_action_come_first_with_their_reason_and_owner(tmp_path, portfolio):
    keep(tmp_path / "sound", summary("2026-02-28"))
    keep(tmp_path / "bare", summary("2026-02-28", checked=False))
    for day in ("2025-09-30", "2025-10-31", "2025-11-30"):
        keep(tmp_path / "late", summary(day))
    keep(tmp_path / "bad", summary("2026-01-31", 0.6))
    keep(tmp_path / "bad", summary("2026-02-28", None), owner="=<b>Risk")
    status, rows, said = portfolio(*(tmp_path / name for name in ("sound", "bare", "late", "bad")))
    assert status == 3
    assert [(row["history"], row["overdue"]) for row in rows] == [
        ("bad", "false"), ("late", "true"), ("bare", "false"), ("sound", "false"),
    ]  # fmt: skip
    assert rows[0]["reason"] == "AUC on 2026-01-31: 0.600 (0.570 to 0.630); must be at least 0.7."
    assert rows[0]["owner"] == "'=<b>Risk"
    assert "<b>Risk" not in (tmp_path / "out/portfolio.html").read_text()
    assert all(row["reason"] in line for row, line in zip(rows[:3], said.splitlines()[1:], strict=False))
    assert portfolio(tmp_path / "late")[0] == 3
    assert portfolio(tmp_path / "late", today="2026-01-10")[0] == 0
    assert portfolio(tmp_path / "bare")[2].startswith("Of 1 model, 1 had no checks.\n")


@pytest.mark.parametrize(
    ("ruling", "decided", "verdict", "state", "remark"),
    [
        ("rejected", "", "pass", "REJECTED", "The decision on 1 is a rejection."),
        ("approved", "", "fail", "FAULTS", "The approval of 1 leaves a failure unanswered."),
        ("approved", "2062-03-01", "pass", "PASS", "That day is still to come."),
    ],
)
def test_checks_that_pass_hide_no_rejection_fault_or_slip(tmp_path, portfolio, ruling, decided, verdict, state, remark):
    audit = StoredAudit(decision=Decision(ruling=ruling, decided=decided, as_of="2026-02-28"))
    verdicts = (StoredVerdict(model="m", question="calibration", verdict=verdict, reason=""),)
    keep(tmp_path / "h", replace(summary("2026-02-28"), audit=audit, verdicts=verdicts))
    status, [row], said = portfolio(tmp_path / "h")
    assert (status, row["verdict"], said.splitlines()[1].split()[0]) == (0, "pass", state)
    assert remark in said
    assert ("✓" in (tmp_path / "out/portfolio.html").read_text()) is (state == "PASS")


def test_two_models_of_one_name_in_one_history_each_have_a_row(tmp_path, portfolio):
    for month in ("01", "02"):
        keep(tmp_path / "h", summary(f"2026-{month}-10", 0.6, config="a"), config="../cards.yaml")
        keep(tmp_path / "h", summary(f"2026-{month}-20", config="b"), config="../loans.yaml")
    status, rows, said = portfolio(tmp_path / "h")
    assert (status, [(row["config"], row["verdict"]) for row in rows]) == (
        3, [("cards.yaml", "fail"), ("loans.yaml", "pass")],
    )  # fmt: skip
    assert "m [h, cards.yaml]" in said


def test_a_config_that_takes_over_has_the_only_row_and_tells_of_the_failure_before(tmp_path, portfolio):
    keep(tmp_path / "h", summary("2026-01-31", 0.6))
    keep(tmp_path / "h", summary("2026-02-28", config="new"), config="../recalibrated.yaml")
    status, [row], _ = portfolio(tmp_path / "h")
    assert status == 0
    assert "whose batch of 2026-01-31 failed" in row["reason"]


def test_deleting_a_failed_record_clears_nothing_until_the_latest_batch_is_run_without_it(tmp_path, portfolio):
    folder = tmp_path / "h"
    keep(folder, summary("2025-12-31"))
    keep(folder, summary("2026-01-31", None))
    failed = keep(folder, summary("2026-01-31", 0.6))
    keep(folder, summary("2026-02-28", None))
    failed.unlink()
    status, [row], _ = portfolio(folder)
    assert (status, row["verdict"]) == (3, "fail")
    assert failed.name in row["reason"]
    keep(folder, summary("2026-02-28", None))
    assert portfolio(folder)[0] == 0


def test_the_later_run_of_a_date_counts_whatever_the_dates_of_the_files(tmp_path, portfolio):
    keep(tmp_path / "h", summary("2026-02-28"))
    os.utime(keep(tmp_path / "h", summary("2026-02-28", 0.6)), (0, 0))
    assert portfolio(tmp_path / "h")[0] == 3


def test_the_link_survives_a_move_and_never_leads_to_another_batch(tmp_path, portfolio):
    run = summary("2026-02-28")
    keep(tmp_path / "old/h", run, results="../feb #1")
    artifacts.save(tmp_path / "old/feb #1/summary.json", run)
    artifacts.write(tmp_path / "old/feb #1/report.html", "")
    tree = (tmp_path / "old").rename(tmp_path / "new")
    assert portfolio(tree / "h", out=tree / "out")[1][0]["report"] == "../feb #1/report.html"
    assert 'href="./../feb%20%231/report.html"' in (tree / "out/portfolio.html").read_text()
    artifacts.save(tree / "feb #1/summary.json", summary("2026-03-31"))
    assert portfolio(tree / "h", out=tree / "out")[1][0]["report"] == ""


def test_standard_checks_that_await_outcomes_leave_the_last_verdict_as_it_was(tmp_path, portfolio, approve):
    settings = config(score="p", margins={"auc_loss": 0.2, "calibration": 0.4})
    settings |= {"baseline": approve(settings, simulated(3000, 1)), "history": str(tmp_path / "h")}
    approve(settings | {"as_of": "2026-01-31"}, simulated(3000, 2))
    approve(settings | {"as_of": "2026-02-28"}, simulated(3000, 3).assign(y=None))
    status, [row], _ = portfolio(tmp_path / "h")
    assert (status, row["verdict"], row["outcomes_as_of"]) == (0, "pass", "2026-01-31")
