"""The partial AUC, E50, E90 and Emax, the prevalence in use, and the curves as tables."""

from io import StringIO

import numpy as np
import pandas as pd
import pytest
from samples import cell, config, simulated
from sklearn import metrics

import fitreport
from fitreport.errors import InputError
from fitreport.report.renderers import csv_tables
from fitreport.stats import partial_auc
from fitreport.stats.choices import RocPart

DATA = simulated(2000).pipe(lambda frame: frame.assign(p=(frame.p**1.3).round(3), coarse=frame.p.round(1)))
SMALL = DATA[:300]
PART = {"specificity": 0.8}
ALL = {"partial_auc": PART, "prevalence": 0.2, "decision_range": [0.2, 0.45], "lack_of_fit": False}
NEW = ("partial_auc", "standardized_partial_auc", "e50", "e90", "emax")
AT_CHOSEN = ("standardized_net_benefit", "precision_in_use", "npv_in_use")


@pytest.fixture(scope="module")
def scored():
    return fitreport.tables(config(score="p", threshold=0.4, replicates=400, **ALL), DATA)


@pytest.fixture(scope="module")
def fitted():
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(300, 5)), columns=list("rstuv"))
    checks = [{"measure": name, "at_most": 0.2} for name in (*NEW, *AT_CHOSEN)]
    settings = config("a + b + r + s + t + u + v", threshold=0.4, replicates=60, checks=checks, **ALL)
    return fitreport.tables(settings, SMALL.join(noise))


@pytest.mark.parametrize(
    ("score", "rate", "expected"),
    [
        ("p", "specificity", (0.0748970268139, 0.65249174115)),
        ("p", "sensitivity", (0.0725078581967, 0.645855161657)),
        ("coarse", "specificity", (0.0741239271079, 0.650344241966)),
        ("coarse", "sensitivity", (0.0706543264937, 0.640706462483)),
    ],
)
def test_the_partial_auc_is_that_of_proc(score, rate, expected):
    """pROC 1.18: auc(roc, partial.auc = c(1, 0.8), partial.auc.focus = rate), without and with its correction."""
    table = fitreport.evaluate(DATA.y, DATA[score], replicates=0, partial_auc={rate: 0.8})
    assert [cell(table, name).estimate for name in NEW[:2]] == pytest.approx(expected, rel=1e-9)


def test_its_interval_is_near_that_of_procs_bootstrap(scored):
    found = cell(scored["measures"], "partial_auc")
    assert (found.lower, found.upper) == pytest.approx((0.0673, 0.0830), abs=0.0015)


def test_each_replicates_area_is_that_of_scikit_learn_with_its_weights():
    weights = np.random.default_rng(0).poisson(1, (5, len(SMALL)))
    flags = SMALL.coarse.to_numpy()[:, None] > np.r_[np.unique(SMALL.coarse)[::-1], -1]
    tp, fp = (1.0 * weights * (SMALL.y == each).to_numpy() @ flags for each in (1, 0))
    part = RocPart("specificity", 0.7)
    expected = [metrics.roc_auc_score(SMALL.y, SMALL.coarse, sample_weight=each, max_fpr=0.3) for each in weights]
    assert partial_auc.standardized(partial_auc.area(tp, fp, part), part) == pytest.approx(expected)


def test_the_gaps_are_those_of_rs_spline_and_near_those_of_val_prob(scored):
    """R: the quantiles of |fitted(glm(y ~ rcs(qlogis(p), knots), binomial)) − p|. val.prob smooths by lowess."""
    found = [cell(scored["measures"], name).estimate for name in ("e50", "e90", "emax")]
    assert found == pytest.approx([0.0847590619813, 0.1043023776710, 0.1057920904330], rel=1e-6)
    assert found[1:] == pytest.approx([0.1020, 0.1034], abs=0.003)


def test_predictive_values_at_another_prevalence_need_no_costs(scored):
    weight, flags = np.where(DATA.y, 0.2 / DATA.y.mean(), 0.8 / (1 - DATA.y.mean())), DATA.p > 0.4
    for name, label in (("precision", 1), ("npv", 0)):
        found = [cell(scored["measures"], each, "chosen").estimate for each in (f"{name}_in_use", f"deployed_{name}")]
        assert found == pytest.approx(
            [metrics.precision_score(DATA.y, flags, pos_label=label, sample_weight=weight)] * 2
        )
    assert scored["warnings"].message.str.contains("but 20% in use").any()


@pytest.mark.filterwarnings("ignore::fitreport.ReportWarning")
def test_the_prevalence_prices_the_errors_wherever_it_is_written():
    costs = {"false_positive": 1, "false_negative": 4}
    above, within = (
        fitreport.evaluate(SMALL.y, SMALL.p, replicates=0, **keys)
        for keys in ({"costs": costs, "prevalence": 0.1}, {"costs": costs | {"prevalence": 0.1}})
    )
    pd.testing.assert_frame_equal(above, within)


def test_a_fits_figures_are_corrected_and_a_check_takes_them(fitted):
    measures, checks = fitted["measures"], fitted["checks"]
    assert list(checks.measure) == [*NEW, *AT_CHOSEN]
    assert set(checks.basis) == {"corrected"}
    assert ((checks.lower < checks.estimate) & (checks.estimate < checks.upper)).all()
    apparent, corrected = (cell(measures, "partial_auc", basis=each).estimate for each in ("apparent", "corrected"))
    assert apparent > corrected + 0.002


def test_the_corrected_gap_is_that_of_the_corrected_curve(fitted):
    curve = fitted["calibration"].query("basis == 'corrected'")
    widest = (curve.observed - curve.predicted).abs().max()
    assert cell(fitted["measures"], "emax", basis="corrected").estimate == pytest.approx(widest, abs=0.01)
    assert ((curve.lower < curve.observed) & (curve.observed < curve.upper)).all()


def test_the_decision_curve_is_net_benefit_at_the_prevalence_in_use(scored):
    curve = scored["decision_curve"]
    assert list(curve.threshold) == pytest.approx(np.arange(20, 46) / 100)
    hits, alarms = (
        (DATA.p[DATA.y == each].to_numpy()[:, None] > curve.threshold.to_numpy()).mean(0) for each in (1, 0)
    )
    odds = curve.threshold / (1 - curve.threshold)
    assert list(curve.net_benefit) == pytest.approx(list(0.2 * hits - 0.8 * alarms * odds))
    assert list(curve.flag_all) == pytest.approx(list(0.2 - 0.8 * odds), abs=1e-12)
    assert ((curve.lower < curve.net_benefit) & (curve.net_benefit < curve.upper)).all()


def test_counts_give_the_figures_of_their_rows():
    counted = SMALL.groupby(["coarse", "y"]).size().reset_index(name="n")
    ways = (({}, SMALL), ({"weights": {"column": "n", "kind": "frequency"}}, counted))
    rows, counts = (fitreport.tables(config(score="coarse", data=data, **ALL), frame) for data, frame in ways)
    for name in NEW:
        assert cell(rows["measures"], name).estimate == pytest.approx(cell(counts["measures"], name).estimate)
    for name in ("decision_curve", "calibration"):
        pd.testing.assert_frame_equal(rows[name], counts[name])


@pytest.mark.parametrize(
    "keys",
    [
        {"data": {"weights": {"column": "w", "kind": "sampling"}, "cluster": "site"}},
        {"data": {"follow_up": {"column": "t", "horizon": 5}}},
        {"data": {"holdout": {"fraction": 0.4}}, "subgroups": ["g"]},
        {"cross_validation": {"folds": 3, "repeats": 2}},
    ],
)
def test_every_design_gives_each_figure_with_an_interval(keys):
    frame = SMALL.assign(w=1 + SMALL.index % 3, site=SMALL.index // 5, t=1 + SMALL.index % 13)
    tables = fitreport.tables(config("a + b", threshold=0.2, replicates=30, **ALL | keys), frame)
    rows = tables["measures"].query("measure in @NEW or measure in @AT_CHOSEN and point == 'chosen'")
    assert set(rows.measure) == {*NEW, *AT_CHOSEN}
    assert (rows.lower < rows.upper).all()
    assert (tables["decision_curve"].gain_lower < tables["decision_curve"].gain_upper).all()


def test_a_shared_calibration_curve_points_to_no_single_row(analyse):
    frame = DATA[:45]
    runs = (analyse(config(score="p", bin_rows=each, lack_of_fit=False), frame)[0] for each in (False, True))
    whole, shared = (pd.read_csv(StringIO(csv_tables.files(each)["calibration.csv"])) for each in runs)
    tenths, sizes = whole.query("curve == 'tenths'").predicted, pd.qcut(frame.p, 10).value_counts(sort=False)
    assert list(shared.query("curve == 'tenths'").predicted) == list(tenths[sizes.to_numpy() >= 5])
    assert shared.predicted.between(tenths.min(), tenths.max()).all()
    assert not whole.predicted.between(tenths.min(), tenths.max()).all()


def test_a_partial_auc_is_not_held_against_a_baselines_over_another_range(approve):
    baseline = approve(config(score="p", partial_auc=PART, lack_of_fit=False), SMALL)
    for part, is_compared in ((PART, True), ({"specificity": 0.5}, False)):
        changes = fitreport.tables(config(score="p", partial_auc=part, baseline=baseline), SMALL)["changes"]
        assert ("partial_auc" in set(changes.measure)) == is_compared


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"prevalence": 0.1, "costs": {"false_positive": 1, "false_negative": 2, "prevalence": 0.2}}, "remove one"),
        ({"partial_auc": PART | {"sensitivity": 0.9}}, "either `specificity` or `sensitivity`"),
        ({"decision_range": [0.4, 0.1]}, "then a higher one"),
        ({"decision_range": [5, 40]}, "decision_range"),
        ({"checks": [{"measure": "partial_auc", "at_least": 0.1}]}, "needs `partial_auc`"),
        ({"checks": [{"measure": "npv_in_use", "at_least": 0.9}]}, "needs `prevalence`"),
        ({"partial_auc": PART, "checks": [{"measure": "partial_auc", "at_least": 0.7}]}, "0.2 at most"),
    ],
)
def test_keys_that_cannot_work_are_refused(keys, words):
    with pytest.raises(InputError, match=words):
        fitreport.tables(config(score="p", **keys), SMALL)
