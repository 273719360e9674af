"""A baseline that states another horizon, prevalence, cost or range."""

import json
from pathlib import Path

import numpy as np
import pytest
from timed import config, cox, follow_up

import fitreport
from fitreport import artifacts
from fitreport.outcomes.horizon import is_another_length

DATA = follow_up().assign(p=lambda rows: 1 / (1 + np.exp(1 - 0.6 * rows.x)), months=lambda rows: rows.t)
STATED = {
    "prevalence": 0.1,
    "costs": {"false_positive": 1, "false_negative": 5},
    "partial_auc": {"specificity": 0.8},
    "beta": 2,
}
WATCHED = {"auc", "harrell_c", "precision_in_use", "expected_cost", "partial_auc", "f_beta"}


def scored(horizon=12, **keys):
    found = config({"m": {"score": "p", "threshold": 0.3}}, horizon) | STATED | keys
    found["data"]["follow_up"]["column"] = "months"
    return found


@pytest.fixture(scope="module")
def baseline(approve):
    return str(approve(scored(), DATA))


def without_change(keys, rows=DATA):
    return WATCHED - set(fitreport.tables(keys, rows)["changes"].measure)


@pytest.mark.parametrize(
    ("keys", "unlike"),
    [
        ({"prevalence": 0.2}, {"precision_in_use", "expected_cost"}),
        ({"costs": {"false_positive": 1, "false_negative": 9}, "beta": 3}, {"expected_cost", "f_beta"}),
        ({"partial_auc": {"specificity": 0.9}}, {"partial_auc"}),
    ],
)
def test_figures_that_rest_on_something_restated_have_no_change(baseline, keys, unlike):
    assert without_change(scored(baseline=baseline, **keys)) == unlike


def test_an_earlier_release_states_them_in_its_manifest(approve):
    folder = Path(approve(scored(), DATA))
    summary, manifest = (json.loads((folder / name).read_text()) for name in ("summary.json", "manifest.json"))
    del summary["stated"]
    (folder / "summary.json").write_text(json.dumps(summary))
    manifest["outputs"]["summary.json"] = artifacts.digest((folder / "summary.json").read_bytes())
    (folder / "manifest.json").write_text(json.dumps(manifest))
    assert without_change(scored(baseline=str(folder), prevalence=0.2)) == {"precision_in_use", "expected_cost"}


@pytest.mark.parametrize(
    ("one", "other", "differs"),
    [
        ("12 months", "1 year", False),
        ("365 days", "1year", False),
        ("2 weeks", "14 days", False),
        ("1,826 days", "5 years", False),
        ("12 units of “t”", "12 months", False),
        ("6 units of “t”", "12 units of “t”", True),
        ("12 days", "12 months", True),
        ("1 hour", "2 hours", True),
    ],
)
def test_horizons_are_compared_by_their_length(one, other, differs):
    assert is_another_length(one, other) == differs


def test_c_has_a_change_though_outcomes_are_pending_and_the_horizon_is_in_years(baseline):
    keys = scored(1, baseline=baseline)
    keys["data"]["follow_up"]["column"] = "years"
    waiting = DATA.head(40).assign(status=np.nan, months=np.nan)
    rows = DATA.reindex(range(340)).fillna(waiting.set_axis(range(300, 340))).assign(years=lambda d: d.months / 12)
    tables = fitreport.tables(keys, rows)
    assert "expected" in set(tables["measures"].basis)
    changes = tables["changes"].set_index("measure")
    assert changes.change[["harrell_c", "uno_c"]].tolist() == pytest.approx([0, 0])


def test_a_baseline_of_another_horizon_is_refused(baseline):
    with pytest.raises(fitreport.InputError, match="within 12 months, but this run is of the event within 6 months"):
        fitreport.tables(scored(6, baseline=baseline), DATA)


def test_a_frozen_cox_model_is_refused_where_outcomes_have_no_horizon(approve):
    keys = config({"m": {"frozen": f"{approve(config(cox()) | {'lack_of_fit': False}, DATA)}/models/m.json"}})
    del keys["data"]["follow_up"]
    with pytest.raises(fitreport.InputError, match="this run has no horizon"):
        fitreport.tables(keys, DATA)
