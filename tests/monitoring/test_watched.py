"""A score's inputs: how `columns` reads them, what is watched, and what the drift verdict makes of it."""

import io
import json

import numpy as np
import pandas as pd
import pytest
import yaml
from samples import config, simulated
from statsmodels.stats.proportion import proportion_confint

from fitreport.data.starter import starter_config
from fitreport.errors import InputError
from fitreport.monitoring.bins import Values, describe
from fitreport.report.renderers import csv_tables
from fitreport.stages.declarations import DISTRIBUTIONS, EXPORT

ROWS = simulated(1500)
LATER = simulated(1500, seed=1).assign(y=None)


def scored(columns=("a", "b", "g"), **keys):
    return config(lack_of_fit=False, **keys) | {"models": {"m": {"score": "p", "columns": columns and list(columns)}}}


@pytest.fixture(scope="module")
def approved(approve):
    return approve(scored(), ROWS)


def stability(findings):
    return pd.read_csv(io.StringIO(csv_tables.files(findings)["stability.csv"])).set_index("column")


def test_a_gap_in_an_input_drops_no_row_and_is_counted_with_wilsons_interval(approved, analyse):
    frame = simulated(1500, seed=1)
    findings, _ = analyse(scored(baseline=approved), frame.assign(b=frame.b.mask(frame.index < 120)))
    row = stability(findings).loc["b"]
    assert (findings.data.rows_used, row.missing_share, row.missing_before) == (1500, 0.08, 0)
    assert [row.missing_lower, row.missing_upper] == pytest.approx(proportion_confint(120, 1500, method="wilson"))
    assert findings.verdicts["m"].drift.reason == "The input “b” has gaps in 8% of the rows, up from 0%."


def test_a_frozen_score_remembers_its_inputs(approved, analyse):
    later = scored(baseline=approved) | {"models": {"m": {"frozen": f"{approved}/models/m.json"}}}
    drift = analyse(later, LATER)[0].verdicts["m"].drift
    assert (drift.verdict, drift.reason.endswith("the scores and 3 inputs.")) == ("pass", True)


def test_with_no_inputs_the_verdict_says_that_it_saw_only_the_scores(approved, analyse):
    drift = analyse(scored(None, baseline=approved), LATER.assign(b=99))[0].verdicts["m"].drift
    assert (drift.verdict, "It saw only the scores" in drift.reason) == ("pass", True)


def test_new_levels_and_values_out_of_range_are_counted_and_fail_the_verdict(approved, analyse):
    frame = LATER.assign(g=LATER.g.mask(LATER.index < 150, "new"), b=LATER.b.mask(LATER.index < 105, -999))
    findings, _ = analyse(scored(baseline=approved), frame)
    table = stability(findings)
    assert table.new_levels_share["g"] == 0.1
    assert table.outside_share["b"] == pytest.approx(0.07, abs=0.01)
    assert findings.verdicts["m"].drift.verdict == "fail"


def test_an_input_that_vanished_or_changed_type_is_named(approved, analyse):
    frame = LATER.drop(columns="a").assign(b=LATER.g, g=LATER.b)
    findings, _ = analyse(scored(baseline=approved), frame)
    assert stability(findings).fault.dropna().to_dict() == {"a": "absent", "b": "now_text", "g": "now_numbers"}
    assert "The input “a” is not in the file. Check the data feed." in [each.text for each in findings.alerts]
    assert findings.verdicts["m"].drift.verdict == "fail"


@pytest.mark.parametrize(("column", "message"), [("aa", "there is no column 'aa'"), ("y", "'y' is the outcome")])
def test_a_slip_in_columns_is_refused(approved, analyse, column, message):
    with pytest.raises(InputError, match=f"`models.m.columns`: {message}"):
        analyse(scored([column], baseline=approved), ROWS)


def test_an_export_names_no_rare_level_of_an_input_and_holds_no_tally(approved, workflow):
    frame = LATER.assign(g=LATER.g.replace("w", "v").mask(LATER.index < 2, "w"))
    export = workflow(scored(baseline=approved), frame, "sharing")[0].load(EXPORT)
    assert json.loads(export.records["summary.json"])["tallies"] == []
    assert "w" not in json.loads(export.records["distributions.json"])["predictors"]["g"]["levels"]


@pytest.mark.parametrize("seed", range(5))
def test_the_stored_range_is_no_rows_value_and_leaves_out_four_at_each_end(seed):
    values = np.random.default_rng(seed).lognormal(size=200)
    stored = describe(Values(values, np.ones(200), 200))
    assert not np.isin(stored.range, values).any()
    assert [(values < stored.range[0]).sum(), (values > stored.range[1]).sum(), stored.outside] == [4, 4, 0.04]


def test_init_proposes_the_inputs_but_no_identifier_date_outcome_or_other_score(tmp_path):
    frame = simulated(300)
    frame = frame.assign(
        sparse=frame.a.round(1).where(frame.index % 10 == 0),
        loan_id=frame.index * 7 + 3,
        opened=pd.date_range("2026-01-01", periods=10).repeat(30).strftime("%Y-%m-%d"),
        cohort=202601 + frame.index % 3,
        batch=frame.index % 2 + 5,
        old_score=frame.p**2,
        loss=frame.b.where(frame.y == 1),
    )
    frame.to_csv(tmp_path / "rows.csv", index=False)
    models = yaml.safe_load(starter_config(tmp_path / "rows.csv", tmp_path))["models"]
    assert models["p"]["columns"] == ["a", "b", "g", "sparse"]


def test_a_mixture_of_numbers_and_words_is_read_as_codes_if_they_are_few_and_else_with_gaps(workflow):
    frame = ROWS.assign(b=ROWS.b.astype(object).mask(ROWS.index < 30, "error"), g=np.resize(["1", "2", "3", "X"], 1500))
    stored = workflow(scored(), frame)[0].load(DISTRIBUTIONS).predictors
    assert (stored["b"].counts[-1], stored["g"].levels) == (30, ("1", "2", "3", "X"))


def test_a_score_is_searched_along_its_inputs_and_the_data_table_has_them(analyse):
    frame = ROWS.assign(y=ROWS.y.mask(ROWS.b > 1, 1), a=ROWS.a.mask(ROWS.index < 30))
    findings, _ = analyse(scored() | {"lack_of_fit": True}, frame)
    assert findings.verdicts["m"].fit.verdict == "fail"
    assert "b" in findings.models[0].lack_of_fit.overall.remedy
    assert {each.name: each.missing for each in findings.data.columns} == {"p": 0, "a": 30, "b": 0, "g": 0}
