"""The verdicts, subgroups and checks of a model of several classes."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn.metrics import recall_score, roc_auc_score
from three_classes import NAMES, class_config, class_rows, scaled

import fitreport

ROWS = class_rows(12_000)


def judged(frame, model=None, **more):
    found = fitreport.tables(class_config(model, **more), frame)
    return found["verdicts"].set_index("question"), found


def test_true_probabilities_pass_and_each_class_has_the_slope_of_statsmodels():
    verdicts, found = judged(ROWS)
    assert list(verdicts.verdict[["data", "ranking", "calibration"]]) == ["pass"] * 3
    slopes = found["measures"].query("measure == 'calibration_slope'").set_index("class").estimate
    for name in NAMES:
        fit = sm.Logit(ROWS.y == name, sm.add_constant(logit(ROWS[name]))).fit(disp=0)
        assert slopes[name] == pytest.approx(fit.params.iloc[1], rel=1e-5)


def test_a_few_rows_pass_nothing_and_ask_for_cases():
    verdicts, _ = judged(ROWS[:120])
    assert verdicts.verdict["calibration"] == "inconclusive"
    assert "more cases would settle it" in verdicts.reason["calibration"]


def test_a_miscalibrated_rare_class_fails_by_name():
    verdicts, _ = judged(scaled(ROWS, "rare", 0.55))
    assert (verdicts.verdict["calibration"], verdicts["class"]["calibration"]) == ("fail", "rare")
    assert verdicts.reason["calibration"].startswith("For “rare”: the probabilities are too low on average")


def test_a_good_mean_auc_does_not_hide_a_useless_rare_class():
    others = ROWS[NAMES[:2]].div(ROWS[NAMES[:2]].sum(axis=1), axis=0)
    noise = np.random.default_rng(1).uniform(0.05, 0.1, len(ROWS))
    verdicts, found = judged(ROWS.assign(**others.mul(1 - noise, axis=0), rare=noise))
    assert found["measures"].query("measure == 'auc'").fillna({"class": ""}).set_index("class").lower[""] > 0.6
    assert (verdicts.verdict["ranking"], verdicts["class"]["ranking"]) == ("fail", "rare")


def test_a_class_with_no_case_passes_nothing():
    frame = scaled(ROWS, "rare", 1e-6)[ROWS.y != "rare"]
    verdicts, _ = judged(frame)
    assert set(verdicts.verdict[["ranking", "calibration"]]) == {"inconclusive"}
    assert "no case of “rare”" in verdicts.reason["ranking"]


def test_labels_are_ranked_by_their_rates_and_have_no_calibration():
    frame = ROWS.assign(label=(ROWS[NAMES] / ROWS[NAMES].mean()).idxmax(axis=1))
    verdicts, found = judged(frame, {"predicted": "label"})
    assert list(verdicts.verdict[["ranking", "calibration"]]) == ["pass", "not_examined"]
    rows = found["measures"].query("measure == 'balanced_accuracy'").set_index("class")
    assert rows.estimate["rare"] == pytest.approx(roc_auc_score(frame.y == "rare", frame.label == "rare"))


def test_a_fit_is_calibrated_out_of_bag_and_not_judged_without_resamples():
    with_resamples, without = (
        judged(ROWS[:600], {"formula": "u + v"}, bootstrap={"replicates": each})[0] for each in (60, 0)
    )
    assert with_resamples.basis["calibration"] == "out_of_bag"
    assert set(without.verdict[["ranking", "calibration", "new_rows"]]) == {"not_examined"}


def test_leaving_rows_out_does_not_make_a_flat_fit_seem_reversed():
    frame = ROWS[:1500].assign(w=ROWS[:1500].groupby("y").cumcount() % 2)
    verdicts, _ = judged(frame, {"formula": "w"}, bootstrap={"replicates": 200})
    assert verdicts.verdict["calibration"] != "fail"


def test_a_group_whose_rare_class_is_underrated_fails_and_its_figures_are_scikit_learns():
    frame = ROWS.assign(site=np.where(ROWS.index % 2, "north", "south"))
    frame = scaled(frame, "rare", np.where(frame.site == "north", 0.4, 1))
    verdicts, found = judged(frame, subgroups=["site"])
    assert (verdicts.verdict["groups"], verdicts["class"]["groups"]) == ("fail", "rare")
    north = frame[frame.site == "north"]
    rows = found["measures"].query("group == 'site=north' and `class` == 'b'").set_index("measure").estimate
    assert rows["auc"] == pytest.approx(roc_auc_score(north.y == "b", north.b))
    assert rows["sensitivity"] == pytest.approx(recall_score(north.y == "b", north[NAMES].idxmax(axis=1) == "b"))


def test_a_group_with_no_case_of_a_class_is_not_passed():
    frame = ROWS[:3000].assign(site=np.where((ROWS.y[:3000] == "a") & (ROWS.index[:3000] < 12), "tiny", "large"))
    verdicts, _ = judged(frame, subgroups=["site"])
    assert verdicts.verdict["groups"] == "inconclusive"
    assert verdicts.reason["groups"].endswith("Merging small groups would help.")


def test_an_unfair_sample_passes_no_check_on_how_often_a_class_is_predicted():
    frame = ROWS[:2000].assign(y=ROWS.y.mask(ROWS.u > 0.3))
    _, found = judged(frame, checks=[{"measure": "flag_rate", "class": "b", "at_most": 0.2}])
    assert found["checks"].upper[0] < 0.2 < (frame[NAMES].idxmax(axis=1) == "b").mean()
    assert found["checks"].verdict[0] == "inconclusive"


def test_a_check_at_a_cuts_threshold_allows_for_its_tuning():
    check = {"measure": "sensitivity", "class": "b or worse", "at_least": 0.1}
    _, found = judged(ROWS[:400], checks=[check], data={"ordered": True}, bootstrap={"replicates": 60})
    assert list(found["checks"].iloc[0][["basis", "point", "verdict"]]) == ["corrected", "youden", "pass"]


def test_a_check_is_of_the_class_that_it_names():
    checks = [
        {"measure": "sensitivity", "class": "a", "at_least": 0.6},
        {"measure": "sensitivity", "class": "rare", "at_least": 0.6},
        {"measure": "auc", "at_least": 0.6},
        {"measure": "auc", "class": "b or worse", "at_least": 0.6},
    ]
    _, found = judged(ROWS[:3000], checks=checks, data={"ordered": True})
    assert list(found["checks"].verdict) == ["pass", "fail", "pass", "pass"]
    assert found["checks"].estimate[3] == pytest.approx(roc_auc_score(ROWS.y[:3000] != "a", 1 - ROWS.a[:3000]))


def graded(rows=6000, first_cut=1.0):
    """Right probabilities of three grades, of which the middle one is about as likely in every row."""
    random = np.random.default_rng(3)
    x = random.choice([-1, 1], rows) * random.uniform(0.9, 1, rows)
    truth = np.diff(expit(np.c_[-1.2 - first_cut * x, 1.2 - x]), axis=1, prepend=0, append=1)
    label = (random.random((rows, 1)) > truth.cumsum(axis=1)[:, :-1]).sum(axis=1)
    frame = pd.DataFrame(truth, columns=NAMES).assign(y=np.array(NAMES)[label])
    return frame.assign(label=np.where(x > 0, "rare", "a"))


@pytest.mark.parametrize("model", [None, {"predicted": "label"}])
def test_grades_are_ranked_by_their_cuts_and_not_by_a_middle_grade(model):
    frame, holdout = graded(), {"holdout": {"fraction": 0.8}}
    as_classes, _ = judged(frame, model, data=holdout)
    assert list(as_classes.verdict[["ranking", "new_rows"]]) == ["fail", "fail"]
    assert as_classes["class"]["ranking"] == "b"
    as_grades, _ = judged(frame, model, data={"ordered": True} | holdout)
    assert list(as_grades.verdict[["ranking", "new_rows"]]) == ["pass", "pass"]


@pytest.mark.parametrize("model", [None, {"predicted": "label"}])
def test_a_useless_cut_fails_by_name_with_scikit_learns_figure(model):
    frame = graded(first_cut=0)
    verdict = judged(frame, model, data={"ordered": True})[0].loc["ranking"]
    assert (verdict.verdict, verdict["class"]) == ("fail", "b or worse")
    score = frame.label != "a" if model else (frame.b + frame.rare).round(12)
    assert verdict.estimate == pytest.approx(roc_auc_score(frame.y != "a", score))


def test_an_absent_grade_holds_back_the_verdicts_on_all_grades_together():
    frame = scaled(ROWS, "rare", 1e-6)[ROWS.y != "rare"]
    matrix = {"a": {"rare": 1, "b": 1}, "rare": {"a": 900, "b": 900}, "b": {"a": 1, "rare": 1}}
    model = {"scores": {name: name for name in NAMES}, "columns": ["u"]}
    scale = {"classes": ["a", "rare", "b"], "ordered": True}
    verdicts, _ = judged(frame, model, data=scale, costs={"matrix": matrix}, lack_of_fit=True)
    for question in ("ranking", "fit", "value"):
        assert verdicts.verdict[question] == "inconclusive"
        assert verdicts.reason[question].startswith("The rows judged have no case of “rare”")


def test_the_notes_of_a_class_speak_of_no_event_and_no_flag():
    frame = scaled(ROWS[:300], "rare", 1e-6).query("y != 'rare'")
    notes = judged(frame, data={"ordered": True}, bootstrap={"replicates": 40})[1]["measures"].note.dropna()
    assert {"undefined: the class does not occur", "undefined: it is never predicted"} <= {*notes}
    assert not notes.str.contains("event|flag").any()


def test_costs_do_not_change_the_labels_of_a_batch_with_no_outcomes():
    frame = ROWS[:200].assign(label=ROWS.y, y=None)
    matrix = {"a": {"b": 1, "rare": 1}, "b": {"a": 0, "rare": 1}, "rare": {"a": 1, "b": 1}}
    rates = judged(frame, {"predicted": "label"}, costs={"matrix": matrix})[1]["measures"].query("`class` == 'b'")
    assert list(rates.estimate) == [pytest.approx((frame.label == "b").mean())]
