"""The figure of each verdict is in a table of its own kind too, where an auditor can find it."""

import numpy as np
import pytest
from samples import config, simulated

import fitreport
from fitreport.report.renderers import csv_tables
from fitreport.stages import declarations as declared

DATA = simulated(600).assign(g=np.resize(["a", "a", "b", "b"], 600), part=np.resize([0, 1], 600))
COSTS = {"threshold": 0.3, "costs": {"false_positive": 1, "false_negative": 2}}
COLUMNS = {
    "measures": "estimate", "contrasts": "estimate", "gaps": "ratio", "changes": "change", "stability": "psi",
    "leaks": "auc",
}  # fmt: skip


def sources(settings, frame):
    """By question that has a figure, the tables that hold it."""
    tables = fitreport.tables(settings, frame)
    return {
        row.question: {
            name for name, column in COLUMNS.items() if name in tables and row.estimate in set(tables[name][column])
        }
        for row in tables["verdicts"].dropna(subset="estimate").itertuples()
    }


def test_of_a_holdout_with_costs_and_groups():
    settings = config(score="p", subgroups=["g"], data={"holdout": {"column": "part", "value": 1}}, **COSTS)
    found = sources(settings, DATA)
    assert all(found.values())
    assert [found[each] for each in ("value", "groups", "drift")] == [{"measures"}, {"contrasts"}, {"stability"}]


def test_no_contrast_is_given_in_a_column_with_a_hidden_group(workflow):
    frame = DATA.assign(job=DATA.g.mask(DATA.index < 2, "rare"))
    folder, _ = workflow(config(score="p", subgroups=["g", "job"], lack_of_fit=False, **COSTS), frame, "sharing")
    whole, shared = folder.load(declared.FINDINGS), folder.load(declared.EXPORT).findings
    assert "job=a" in csv_tables.files(whole)["contrasts.csv"]
    assert {row.group for row in shared.verdicts["m"].groups.contrasts} == {"g=a", "g=b"}


def test_of_a_resampled_fit_with_a_leak():
    frame = DATA.assign(calls=np.random.default_rng(2).normal(size=600) + 3 * DATA.y)
    found = sources(config("a + calls", threshold=0.3, bootstrap={"replicates": 30}, lack_of_fit=False), frame)
    assert all(found.values())
    assert [found[each] for each in ("data", "calibration", "value")] == [{"leaks"}, {"measures"}, {"measures"}]


def test_of_a_loss_since_the_baseline(approve):
    settings = config(score="p", threshold=0.3, lack_of_fit=False)
    later = DATA.assign(p=DATA.p.to_numpy()[::-1])
    assert sources(settings | {"baseline": approve(settings, DATA)}, later)["new_rows"] == {"changes"}


def test_a_gap_that_is_taken_in_steps_is_not_called_the_ici():
    frame = DATA.assign(p=np.where(DATA.p > 0.3, 0.7, 0.1))
    tables = fitreport.tables(config(score="p", threshold=0.3, lack_of_fit=False), frame)
    expected = pytest.approx((frame.groupby("p").y.transform("mean") - frame.p).abs().mean())
    for name in ("verdicts", "measures"):
        assert list(tables[name].estimate[tables[name].measure == "ece"]) == [expected]


def test_the_saving_is_the_cheaper_policys_cost_less_the_models():
    measures = fitreport.tables(config(score="p", lack_of_fit=False, **COSTS), DATA)["measures"]
    flagged, event = DATA.p > 0.3, DATA.y == 1
    saving = min(2 * event.mean(), (~event).mean()) - (flagged & ~event).mean() - 2 * (~flagged & event).mean()
    assert list(measures.estimate[measures.measure == "saving"]) == [pytest.approx(saving)]
    assert list(measures.measure).count("net_benefit_gain") == 1
