import json
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from report.pages import page, words
from samples import cell, config, row, simulated
from sklearn.metrics import roc_auc_score

import fitreport
from fitreport.monitoring.portfolio import standings
from fitreport.stored.history import read_records

DATA = simulated(1200).assign(day=np.repeat(pd.date_range("2025-01-15", periods=12, freq="31D").astype(str), 100))
CHECKS = [{"measure": "auc", "at_least": 0.5}, {"measure": "flag_rate", "at_most": 0.1}]


@pytest.mark.parametrize(
    "frame", [DATA.assign(y=None), DATA.drop(columns="y"), DATA.assign(y=DATA.y.where(DATA.y == 1))]
)
def test_a_batch_with_no_usable_outcomes_gets_sums_of_probabilities_and_no_check_passes_on_them(analyse, frame):
    settings = config(score="p", checks=CHECKS, fairness={"g": "u"})
    tables = fitreport.tables(settings, frame)
    flagged, twice = DATA.p[DATA.p > 0.5], (np.repeat([1, 0], 1200), np.tile(DATA.p, 2))
    assert set(tables["measures"].basis) == {"expected"}
    assert cell(tables["measures"], "tp", "chosen", "expected").estimate == pytest.approx(flagged.sum())
    auc = roc_auc_score(*twice, sample_weight=np.r_[DATA.p, 1 - DATA.p])
    assert cell(tables["measures"], "auc", "", "expected").estimate == pytest.approx(auc)
    assert list(tables["checks"].verdict) == ["inconclusive", "fail"]
    assert set(tables["gaps"].measure) == {"flag_rate", "approval_rate"}
    text = words(page(*analyse(settings, frame)))
    assert "performance cannot be judged" in text
    assert "better than chance" not in text


def test_the_range_holds_the_realised_figure_about_as_often_as_it_says():
    measures = fitreport.tables(config(score="p"), DATA.assign(y=None))["measures"]
    outcomes, flags = np.random.default_rng(0).random((400, 1200)) < DATA.p.to_numpy(), DATA.p.to_numpy() > 0.5
    realised = {
        ("sensitivity", "chosen"): outcomes[:, flags].sum(axis=1) / outcomes.sum(axis=1),
        ("auc", ""): np.array([roc_auc_score(each, DATA.p) for each in outcomes]),
    }
    for key, values in realised.items():
        found = cell(measures, *key, "expected")
        assert 0.92 < np.mean((found.lower <= values) & (values <= found.upper)) < 0.98


def test_a_misspelt_outcome_and_a_fit_with_no_outcomes_are_still_refused():
    with pytest.raises(fitreport.InputError, match="Did you mean 'default'"):
        fitreport.tables(config(score="p", data={"outcome": "defualt"}), DATA.rename(columns={"y": "default"}))
    with pytest.raises(fitreport.InputError, match="has no values"):
        fitreport.tables(config("a"), DATA.assign(y=None))


def test_the_window_keeps_unripe_rows_out_whatever_their_cells_say(analyse):
    young = DATA.day > "2025-06-30"
    frame = DATA.assign(y=DATA.y.astype(object).mask(young & (DATA.y == 0), "open"))
    data = {"time": "day", "outcome_window": "6 months"}
    findings, checked = analyse(config(score="p", data=data, as_of="2025-12-31"), frame)
    assert row(findings, "prevalence").estimate == pytest.approx(DATA.y[~young].mean())
    assert findings.data.dropped == {"too recent for an outcome": young.sum()}
    assert (findings.expected[0].cases, findings.alerts) == (1200, ())
    assert "younger than 6 months" in words(page(findings, checked))
    unknown = DATA.assign(y=DATA.y.mask(young & (DATA.y == 0)))
    assert "may not be typical" in analyse(config(score="p"), unknown)[0].alerts[0].text


def test_outcomes_replace_the_earlier_run_in_the_trend_and_its_record_is_kept(approve, analyse, tmp_path):
    folder = tmp_path / "history"
    settings = config(score="p", history=str(folder), checks=[{"measure": "observed_expected", "at_most": 1.1}])
    for day in ("2026-01-31", "2026-02-28"):
        approve(settings | {"as_of": day}, DATA.assign(y=None, day=day))
    worse, january = DATA.assign(y=np.maximum(DATA.y, DATA.index % 3 == 0)), settings | {"as_of": "2026-01-31"}
    approve(january, worse)
    findings, checked = analyse(january, worse)
    assert [each.cases for each in findings.monitoring.history] == [1200]
    assert "Outside the expected range: Prevalence" in words(page(findings, checked))
    february = analyse(settings | {"as_of": "2026-02-28"}, DATA.assign(y=None, day="2026-02-28"))[0]
    assert [each.cases for each in february.monitoring.history] == [1200, 0]
    assert sorted(json.loads(path.read_text())["format"] for path in folder.iterdir()) == [1, 2, 2]
    [standing] = standings("h", list(read_records(folder).values()), date(2026, 3, 1))
    assert (standing.as_of, standing.outcomes_as_of, standing.verdict) == ("2026-02-28", "2026-01-31", "fail")


def test_drift_in_one_period_is_found_where_the_whole_hides_it_and_checks_take_three_verdicts(approve, analyse):
    approved = approve(config("a + b"), simulated(3000, 1))
    last = DATA.day == DATA.day.max()
    frame = DATA.assign(y=None, a=DATA.a + 2 * last, b=DATA.b.mask(DATA.index < 4))
    month = f"day={DATA.day.max()[:7]}"
    checks = [{"measure": "psi", "at_most": 0.25, **more} for more in ({}, {"column": "A", "group": month})]
    checks.append({"measure": "psi", "at_most": 0.1, "group": "day=2025-03"})
    settings = config(data={"time": "day", "period": "month"}, baseline=approved, checks=checks, standard_checks=False)
    settings["models"] = {"m": {"frozen": str(Path(approved) / "models/m.json")}}
    findings, checked = analyse(settings, frame)
    assert [each.verdict for each in findings.monitoring.checks] == ["pass", "fail", "inconclusive"]
    assert any("single periods" in alert.text and month in alert.text for alert in findings.alerts)
    assert "Each period against the baseline" in words(page(findings, checked))
    table = fitreport.tables(settings, frame)["stability"].set_index(["group", "column"])
    assert table.psi["", "a"] < 0.25 < 2 < table.psi[month, "a"]
    assert table.missing_share["day=2025-01", "b"] == 0.04
