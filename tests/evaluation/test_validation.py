import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from samples import COINS, config, row, simulated
from sklearn import metrics

from fitreport.resampling.bootstrap import Bootstrap
from fitreport.stats.cases import Cases


def test_corrected_and_out_of_bag_figures_match_a_plain_loop_of_refits(analyse):
    data, count = simulated(150), 40
    findings, _ = analyse(config("a + b", replicates=count), data)
    x, y = sm.add_constant(data[["a", "b"]]).to_numpy(), data.y.to_numpy()

    def judge(eta, rows):
        slope = sm.Logit(y[rows], sm.add_constant(eta[rows])).fit(disp=0).params[1]
        brier = metrics.brier_score_loss(y[rows], 1 / (1 + np.exp(-eta[rows])))
        return np.array([metrics.roc_auc_score(y[rows], eta[rows]), brier, slope, np.mean((eta[rows] > 0) == y[rows])])

    everyone, optimism, left_out = np.arange(150), [], []
    reported = x @ sm.Logit(y, x).fit(disp=0).params
    apparent = judge(reported, everyone)

    def luck(rows):
        """The control variate, which the slope does without."""
        return (judge(reported, rows) - apparent) * [1, 1, 0, 1]

    for weight in Bootstrap(2000, 1).draw(Cases.of(y), 0, range(count)).weight:
        drawn = np.repeat(everyone, weight.astype(int))
        eta = x @ sm.Logit(y[drawn], x[drawn]).fit(disp=0).params
        optimism.append(judge(eta, drawn) - judge(eta, everyone) - luck(drawn))
        left_out.append(judge(eta, everyone[weight == 0]) - luck(everyone[weight == 0]))
    keys = [("auc", ""), ("brier", ""), ("calibration_slope", ""), ("accuracy", "chosen")]
    assert [row(findings, *key, "corrected").estimate for key in keys] == pytest.approx(
        apparent - np.mean(optimism, 0), abs=1e-4
    )
    assert [row(findings, *key, "out_of_bag").estimate for key in keys] == pytest.approx(np.mean(left_out, 0), abs=1e-4)


@pytest.mark.parametrize("model", [{"formula": "trial"}, {"score": "trial"}])
def test_a_tuned_threshold_is_picked_again_in_each_resample(analyse, model):
    findings, _ = analyse(
        config(**model, threshold="max_accuracy", replicates=2000), COINS.rename(columns={"head": "y"})
    )
    assert row(findings, "accuracy", "chosen", "corrected").estimate == pytest.approx(0.7117, abs=0.008)  # R's figure
    assert findings.models[0].leading_basis_at_threshold == "corrected"
    assert findings.models[0].leading_basis == ("corrected" if "formula" in model else "external")


@pytest.mark.usefixtures("undrawn")
def test_noise_leads_with_out_of_bag_and_does_not_beat_chance(workflow):
    random = np.random.default_rng(3)
    data = pd.DataFrame(random.normal(size=(200, 20))).add_prefix("x").assign(y=random.integers(2, size=200))
    folder, _ = workflow(config(".", replicates=200), data, "html")
    text = folder.read("report/report.html").decode()
    assert "no evidence that the model beats chance" in text
    assert "out of bag" in text.split("Contents")[-1].lower().replace("-", " ")


def test_nothing_is_learnt_from_held_out_rows(analyse):
    data = simulated().assign(part=["train", "test"] * 150)
    settings = config("bs(a, df=4) + b", data={"holdout": {"column": "part", "value": "test"}}, threshold="youden")
    spoilt = data.copy()
    spoilt.loc[spoilt.part == "test", ["a", "y"]] = np.column_stack([data.a * 3, 1 - data.y])[1::2]
    first, second = (analyse(settings, frame)[0] for frame in (data, spoilt))
    assert first.models[0].summary.coefficients == second.models[0].summary.coefficients
    assert (
        row(first, "threshold", "chosen", "holdout").estimate == row(second, "threshold", "chosen", "holdout").estimate
    )
    assert row(first, "auc", basis="holdout").estimate > 0.5 > row(second, "auc", basis="holdout").estimate
    assert first.models[0].leading_basis == "holdout"


@pytest.mark.parametrize("threshold", [{"sensitivity": 1.0}, 0.01])
def test_a_corrected_rate_on_a_bound_gets_about_wilsons_interval(analyse, threshold):
    y = np.arange(200) < 61
    data = pd.DataFrame({"x": np.random.default_rng(0).normal(size=200) + y, "y": y * 1})
    findings, _ = analyse(config("x", threshold=threshold, replicates=200), data)
    assert row(findings, "sensitivity", "chosen").lower == pytest.approx(0.9408, abs=1e-4)
    assert 0.88 < row(findings, "sensitivity", "chosen", "corrected").lower < 0.9409


@pytest.mark.parametrize("cluster", ["site", False])
def test_with_clusters_a_fits_corrected_interval_allows_for_optimism_that_resamples_miss(analyse, cluster):
    frame = simulated(300).assign(site=np.arange(300) // 15)
    findings, _ = analyse(config("a + b", replicates=60, data={"cluster": cluster}, lack_of_fit=False), frame)
    corrected, left_out = (row(findings, "auc", basis=basis) for basis in ("corrected", "out_of_bag"))
    assert ((corrected.lower, corrected.upper) == (left_out.lower, left_out.upper)) == bool(cluster)
