import numpy as np
import pandas as pd
import pytest
from report.pages import page, words
from samples import cell, config, row, simulated

import fitreport
from fitreport.sharing.follow_up import without_single_times


def followed(n):
    """Whole months, so that events fall on the very times at which they are counted."""
    frame, random = simulated(n), np.random.default_rng(1)
    means = np.stack([25 * np.exp(frame.b), 20 * np.exp(-frame.a), 40 + 0 * frame.a])
    ends = np.ceil(random.exponential(means))
    return frame.assign(t=ends.min(axis=0), y=2 - ends[::-1].argmin(axis=0))


def asked(horizon=12, **more):
    return {"positive": "1", "follow_up": {"column": "t", "horizon": horizon, "competing": ["2"]} | more}


DATA = followed(400)


@pytest.mark.parametrize("censoring", [{}, {"censoring": "independent"}])
def test_the_auc_at_each_time_is_that_of_a_run_with_that_horizon(censoring):
    found = fitreport.tables(config(score="p", data=asked(**censoring)), DATA)["over_time"]
    assert list(found.columns) == ["model", "basis", "time", "measure", "estimate", "lower", "upper"]
    assert (list(found.time), set(found.measure)) == ([3, 6, 9, 12], {"auc"})
    own = cell(fitreport.tables(config(score="p", data=asked(6, **censoring)), DATA)["measures"], "auc")
    # The shorter run chooses the terms of its model of censoring anew.
    figures = ["estimate", "lower", "upper"]
    assert list(found.loc[1, figures]) == pytest.approx(list(own[figures]), abs=1e-9 if censoring else 0.005)


def test_each_sample_has_its_rows_and_ends_at_its_own_auc():
    data = asked() | {"holdout": {"fraction": 0.3}}
    found = fitreport.tables(config("a", data=data, cross_validation={"folds": 3, "repeats": 2}), DATA)
    by_time = found["over_time"]
    assert by_time.notna().all(axis=None)
    for basis in ("apparent", "cross_validated", "holdout"):
        [last] = by_time[(by_time.basis == basis) & (by_time.time == 12)].estimate
        assert last == cell(found["measures"], "auc", basis=basis).estimate


def test_shared_curves_join_the_span_in_which_one_row_alone_has_its_event(analyse):
    time = np.tile(np.r_[np.linspace(3.1, 5.9, 20), np.linspace(9.1, 11.9, 20), np.full(20, 15.0)], 3)
    frame = pd.DataFrame({"p": np.repeat([0.2, 0.4, 0.6], 60), "t": time, "y": (time < 12) * 1})
    data = {"follow_up": {"column": "t", "horizon": 12}}
    runs = [frame.assign(t=frame.t.mask(frame.index == 0, moved)) for moved in (1.0, 5.0)]
    whole = [analyse(config(score="p", data=data), rows)[0].follow_up for rows in runs]
    assert not np.array_equal(*(each.models[0].groups[0].incidence for each in whole))
    early, late = (without_single_times(each, against_subtraction=True) for each in whole)
    assert (list(early.edges), list(early.spans[:, 1])) == ([0, 6, 9, 12], [60, 0, 60])
    assert [each.time for each in early.models[0].over_time] == [6, 9, 12]
    for ours, theirs in zip(early.models[0].groups, late.models[0].groups, strict=True):
        assert list(np.flatnonzero(np.isfinite(ours.incidence))) == [0, 30, 45, 60]
        np.testing.assert_allclose(ours.incidence[30::15], theirs.incidence[30::15])
        assert np.isnan(ours.at_risk[1])
    findings, checked = analyse(config(score="p", data=data, bin_rows=True), runs[0])
    low, middle, _ = findings.follow_up.models[0].groups
    assert [np.isfinite(each.incidence).sum() for each in (low, middle)] == [4, 13]
    assert "Times that would set fewer than 5 cases apart are left out." in words(page(findings, checked))


def test_a_cox_models_brier_score_and_curves_are_those_of_the_same_fit_with_an_earlier_horizon(analyse):
    """A Cox fit uses all the follow-up, whatever the horizon."""
    runs = [config("a + b", method="cox", data=asked(horizon, censoring="independent")) for horizon in (12, 6)]
    (findings, checked), (earlier, _) = (analyse(each, DATA) for each in runs)
    own, short = findings.follow_up.models[0], earlier.follow_up.models[0]
    brier = {each.time: each for each in own.over_time if each.measure == "brier"}
    assert brier[6].estimate == pytest.approx(row(earlier, "brier").estimate, rel=1e-3)
    assert brier[12].estimate == pytest.approx(row(findings, "brier").estimate)
    assert all(each.lower < each.estimate < each.upper for each in brier.values())
    for ours, theirs in zip(own.groups, short.groups, strict=True):
        assert ours.predicted_over_time[[30, 60]] == pytest.approx([theirs.predicted, ours.predicted], rel=0.02)
    assert "Dashed lines and rings are the mean predicted risk." in words(page(findings, checked))
