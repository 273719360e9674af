import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from report.pages import page, words
from samples import config, row, simulated, with_gaps
from scipy.special import expit
from sklearn.metrics import roc_auc_score, roc_curve

import fitreport
from fitreport.data.cohort import Rows
from fitreport.resampling.folds import folds_of
from fitreport.settings import FoldSettings
from fitreport.stats.cases import Cases

DATA = with_gaps(400).assign(part=np.arange(400) % 4, day=pd.date_range("2020-01-01", periods=400).astype(str))
CV = "cross_validated"


def by_hand(splits):
    """Each fold's held-out rows, with their probabilities and the calls at the training rows' Youden point."""
    for train, test in splits:
        train, test = (each.fillna({"b": train.b.median()}) for each in (train, test))
        fit = smf.logit("y ~ a + b", train).fit(disp=0)
        fpr, tpr, cuts = roc_curve(train.y, fit.predict(train), drop_intermediate=False)
        best = len(cuts) - 1 - np.argmax((tpr - fpr).round(12)[::-1])
        yield test.assign(q=fit.predict(test), low=cuts[best + 1], high=cuts[best])


@pytest.mark.parametrize(
    ("plan", "splits"),
    [
        ({"column": "part"}, [(DATA[DATA.part != k], DATA[DATA.part == k]) for k in range(4)]),
        ({"forward": 3}, [(DATA[:start], DATA[start : start + 100]) for start in (100, 200, 300)]),
    ],
)
def test_the_fill_the_fit_and_the_threshold_are_learnt_again_in_each_fold(analyse, plan, splits):
    settings = config("a + b", impute="simple", data={"time": "day"}, cross_validation=plan, threshold="youden")
    findings, _ = analyse(settings, DATA)
    folds = list(by_hand(splits))
    pooled, pairs = pd.concat(folds), [each.y.sum() * (1 - each.y).sum() for each in folds]
    auc = np.average([roc_auc_score(each.y, each.q) for each in folds], weights=pairs)
    assert row(findings, "auc", basis=CV).estimate == pytest.approx(auc)
    assert row(findings, "brier", basis=CV).estimate == pytest.approx(((pooled.y - pooled.q) ** 2).mean())
    flagged = row(findings, "flag_rate", "chosen", CV).estimate
    assert (pooled.q >= pooled.high).mean() - 1e-9 <= flagged <= (pooled.q > pooled.low).mean() + 1e-9
    assert findings.models[0].leading_basis == CV


@pytest.mark.parametrize(
    "design",
    [{}, {"cluster": "id"}, *({"weights": {"column": "w", "kind": kind}} for kind in ("frequency", "sampling"))],
)
def test_repeats_are_averaged_and_add_no_certainty(design):
    frame = simulated(300).assign(id=np.arange(300) // 3, w=np.arange(300) % 3 + 1)
    widths = []
    for repeats in (1, 4):
        settings = config("a + b", replicates=100, data=design, cross_validation={"folds": 5, "repeats": repeats})
        measures = fitreport.tables(settings, frame)["measures"].query("point in ('', 'chosen')")
        found = measures[measures.basis == CV].set_index("measure")
        assert found.estimate["n"] == pytest.approx(measures.estimate.iloc[0])
        widths.append((found.upper - found.lower)[["auc", "brier", "sensitivity", "calibration_slope"]])
    assert list(widths[1] / widths[0]) == pytest.approx([1] * 4, abs=0.15)


def test_folds_are_stratified_keep_clusters_whole_and_deal_counted_cases_apart():
    def judged(cases):
        return [fold.judged for fold in folds_of(FoldSettings(), Rows(cases, np.zeros(len(cases), bool))).splits()]

    outcome = np.arange(200) < 40
    plain = Cases.of(outcome)
    assert {(each @ outcome, each.sum()) for each in judged(plain)} == {(4, 20)}
    for each in judged(Cases(outcome, plain.weight, plain.row, cluster=np.arange(200) % 25)):
        assert set(np.bincount(np.arange(200) % 25, each)) == {0, 8}
    counted = Cases(np.array([True, False]), np.array([30.0, 70.0]), np.arange(2), "frequency")
    assert {tuple(each) for each in judged(counted)} == {(3, 7)}


def test_leaving_one_row_out_of_a_model_with_no_predictor_gives_no_auc_of_0(analyse):
    findings, _ = analyse(config("1", cross_validation={"folds": 40, "repeats": 1}), simulated(40))
    assert "no fold holds both classes" in row(findings, "auc", basis=CV).note


def test_it_serves_sweeps_groups_comparisons_grades_and_checks():
    settings = config(
        replicates=30,
        cross_validation={"folds": 4, "repeats": 2},
        subgroups=["g"],
        profile="credit",
        threshold="youden",
        costs={"false_positive": "w", "false_negative": 5},
        checks=[{"measure": "auc", "at_least": 0.5}, {"measure": "sensitivity", "at_least": 0.1, "group": "g=u"}],
    )
    tables = fitreport.tables(
        settings | {"models": {"m": {"formula": "a + b"}, "s": {"score": "p"}}}, simulated().assign(w=2)
    )
    assert all(CV in set(tables[name].basis) for name in ("sweep", "comparisons", "grades"))
    assert set(zip(tables["checks"].basis, tables["checks"].verdict, strict=True)) == {(CV, "pass")}
    found = (
        tables["measures"].query("basis == @CV and model == 'm' and point == 'chosen'").set_index(["measure", "group"])
    )
    assert found.estimate["tp"].drop("").sum() == pytest.approx(found.estimate["tp", ""])
    cost = (2 * found.estimate["fp", ""] + 5 * found.estimate["fn", ""]) / 300
    assert found.estimate["expected_cost", ""] == pytest.approx(cost)


def test_trees_turn_it_on_beat_a_regression_that_misses_a_region_and_say_where(analyse):
    frame = simulated(2000)
    frame["y"] = (np.random.default_rng(1).random(2000) < expit(frame.b / 2 - 1 + 4 * (frame.a.abs() > 1.3))) * 1
    trees = {"formula": "a + b + g", "learner": "boosting", "settings": {"trees": 30}}
    models = {"line": {"formula": "a + b"}, "trees": trees}
    findings, checked = analyse(config(replicates=20) | {"models": models}, frame)
    [pair] = findings.comparisons
    assert (pair.winner, {each.basis for each in pair.differences}) == ("trees", {CV})
    assert (pair.where.stands_out, pair.where.rule.split()[0]) == (True, "a")
    assert "Where does flexibility help?" in words(page(findings, checked))
    assert [each.column for each in findings.models[1].folds.importance] == ["a", "b", "g"]
    assert {each.basis for each in findings.estimates if each.model == "trees"} == {"apparent", CV}


@pytest.mark.parametrize("learner", ["boosting", "forest"])
def test_trees_split_thirty_rows_and_warn_where_they_cannot(analyse, learner):
    frame, plan = pd.DataFrame({"x": range(1, 31), "y": [0] * 15 + [1] * 15}), {"folds": 3, "repeats": 1}
    findings, _ = analyse(config("x", learner=learner, cross_validation=plan), frame)
    assert row(findings, "auc", basis=CV).estimate > 0.9
    stunted = config("x", learner=learner, settings={"rows_per_leaf": 20}, cross_validation=plan)
    assert any("No tree could split" in each.text for each in analyse(stunted, frame)[0].alerts)


def test_a_forest_that_overfits_noise_does_not_beat_chance(analyse):
    frame = simulated(200).assign(y=np.arange(200) % 2)
    settings = config(
        "a + b", learner="forest", settings={"rows_per_leaf": 1, "trees": 30}, cross_validation={"repeats": 1}
    )
    findings, _ = analyse(settings, frame)
    assert row(findings, "auc", basis="apparent").estimate > 0.9
    assert findings.verdicts[findings.lead_model].ranking.standing == "unproven"
