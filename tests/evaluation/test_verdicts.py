"""Verdicts, on data with a planted fault and on data with none."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from samples import config, row, simulated
from scipy.special import expit, logit
from statsmodels.stats.oneway import anova_generic
from statsmodels.stats.proportion import proportion_confint

from fitreport.report.topics.comparison import answer as comparison_answer
from fitreport.report.topics.discrimination import answer as discrimination_answer
from fitreport.report.topics.subgroups import answer as subgroups_answer
from fitreport.report.topics.summary import terminal
from fitreport.report.topics.summary.gist import gist
from fitreport.report.topics.threshold import answer as threshold_answer
from fitreport.report.view import View
from fitreport.stats import score_test
from fitreport.stats.cases import Cases
from fitreport.stats.homogeneity import welch_p


def sites(seed, signal, clusters=12, size=50):
    """Eight predictors, half of whose variance is their site's, and an effect of the site itself."""
    random, site = np.random.default_rng(seed), np.repeat(np.arange(clusters), size)
    x = (random.normal(size=(len(site), 8)) + random.normal(size=(clusters, 8))[site]) / np.sqrt(2)
    risk = expit(signal * x[:, 0] - 0.7)
    y = random.random(len(site)) < expit(logit(risk) + 0.5 * random.normal(size=clusters)[site])
    return pd.DataFrame(x).add_prefix("x").assign(site=site, risk=risk, y=y * 1)


def several(models, replicates=200, **top):
    return {"data": {"outcome": "y"}, "models": models, "bootstrap": {"replicates": replicates}} | top


def warnings(findings):
    return " ".join(alert.text for alert in findings.alerts if alert.severity != "note")


def test_a_fit_and_a_score_that_rank_alike_tie_on_every_basis(analyse):
    data = simulated(400).assign(s=lambda frame: expit(frame.a - 0.5))
    findings, checked = analyse(several({"old": {"score": "s"}, "new": {"formula": "a"}}), data)
    [pair] = findings.comparisons
    assert {each.difference for each in pair.differences if each.measure in ("auc", "ks")} == {0}
    assert all(not (each.difference < each.lower or each.difference > each.upper) for each in pair.differences)
    for basis in ("corrected", "out_of_bag"):
        assert row(findings, "auc", "", basis, "new").estimate == pytest.approx(
            row(findings, "auc").estimate, abs=1e-12
        )
    assert comparison_answer.overview(View(findings, checked)) == "“new” and “old” rank the cases alike."


def test_a_score_that_ranks_almost_as_the_fit_does_is_not_beaten(analyse):
    data = simulated(400).assign(s=lambda frame: expit(frame.a - 0.5).round(3))
    findings, _ = analyse(several({"old": {"score": "s"}, "new": {"formula": "a"}}), data)
    assert findings.comparisons[0].winner == ""


def test_an_overfitted_larger_model_is_not_named_for_its_likelihood_ratio(analyse):
    random = np.random.default_rng(4)
    data = pd.DataFrame(random.normal(size=(150, 25))).add_prefix("x")
    data["y"] = (random.random(150) < expit(1.2 * data.x0 + 0.24 * data.iloc[:, 1:].sum(axis=1))) * 1
    findings, checked = analyse(several({"small": {"formula": "x0"}, "large": {"formula": "."}}), data)
    [pair] = findings.comparisons
    assert next(each for each in pair.differences if each.measure == "deviance").p_value < 0.05
    assert pair.winner != "large"
    assert "“large” fits better" not in comparison_answer.overview(View(findings, checked)) + gist(
        View(findings, checked)
    )


def test_a_larger_model_with_a_real_gain_is_named(analyse):
    findings, checked = analyse(several({"small": {"formula": "b"}, "large": {"formula": "a + b"}}, 50), simulated())
    assert gist(View(findings, checked)).startswith("“large” fits better than “small”.")


def test_the_better_ranking_does_not_hide_wrong_probabilities(analyse):
    data = simulated(800).assign(low=lambda frame: frame.p / 3, weak=lambda frame: expit(-0.4 - 0.4 * frame.b))
    view = View(*analyse(several({"weak": {"score": "weak"}, "low": {"score": "low"}}, 0), data))
    assert gist(view).startswith("“low” ranks cases better than “weak”. But its probabilities are too low")


def test_with_no_resamples_a_fit_does_not_win_on_its_own_rows(analyse):
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.normal(size=(150, 25))).add_prefix("x").assign(y=random.integers(2, size=150))
    findings, _ = analyse(several({"score": {"score": "x0"}, "noise": {"formula": "."}}, 0), data)
    assert findings.comparisons[0].deciding.p_value < 0.05
    assert findings.comparisons[0].winner == ""


@pytest.mark.parametrize(("signal", "least", "most"), [(0, 0.02, 0.08), (1, 0.85, 1)])
def test_the_test_against_chance_keeps_size_and_power_in_twelve_clusters(signal, least, most):
    rejected = []
    for seed in range(150 if signal == 0 else 30):
        data = sites(seed, signal)
        cases = replace(Cases.of(data.y.to_numpy()), cluster=data.site.to_numpy())
        null = np.full(len(data), logit(data.y.mean()))
        test = score_test.design_based(np.ones((len(data), 1)), data.iloc[:, :8].to_numpy(), null, "logit", cases, 1)
        rejected.append(test.p_value < 0.05)
    assert least <= np.mean(rejected) <= most


def test_a_strong_fit_in_twelve_clusters_beats_chance(analyse):
    view = View(*analyse(config(". - risk", data={"cluster": "site"}), sites(1, 1)))
    assert discrimination_answer.verdict(view) == "The model predicts better than chance."


def test_a_headline_that_differs_from_its_interval_says_why(analyse):
    view = View(*analyse(config("x0", data={"cluster": "site"}), sites(1, 3, clusters=4, size=150)))
    assert "no evidence" in discrimination_answer.verdict(view)
    assert "a test on 4 clusters can show little" in discrimination_answer.verdict(view)


def test_a_group_within_one_cluster_has_the_intervals_of_independent_rows(analyse):
    data = sites(0, 1, clusters=3, size=100)
    findings, _ = analyse(config(score="risk", data={"cluster": "site"}, subgroups=["site"], replicates=50), data)
    own = data[data.site == 1]
    found = row(findings, "prevalence", group="site=1")
    assert (found.lower, found.upper) == pytest.approx(proportion_confint(own.y.sum(), 100, method="wilson"))
    assert "taken as independent" in found.note
    brier = row(findings, "brier", group="site=1")
    assert brier.upper - brier.lower == pytest.approx(3.92 * ((own.y - own.risk) ** 2).sem(), rel=0.35)


def test_welchs_test_is_that_of_statsmodels():
    means, variances, sizes = np.array([1.0, 1.6, 0.7]), np.array([1.0, 2.5, 0.4]), np.array([8, 15, 11])
    expected = anova_generic(means, variances, sizes, use_var="unequal").pvalue
    assert welch_p(means, np.sqrt(variances / sizes), sizes - 1) == pytest.approx(expected)


@pytest.mark.parametrize("shift", [0, 0.8])
def test_groups_that_differ_only_in_calibration_are_warned_of(analyse, shift):
    data = simulated(1500).assign(half=np.arange(1500) % 2)
    data["y"] = (np.random.default_rng(5).random(1500) < expit(logit(data.p) + shift * (2 * data.half - 1))) * 1
    findings, checked = analyse(config(score="p", subgroups=["g", "half"]), data)
    assert ("Calibration differs by half" in warnings(findings)) == bool(shift)
    assert any("“half”" in line for line in terminal.lines(findings, checked)) == bool(shift)
    assert not shift or "It fails on: observed over expected" in subgroups_answer.answer(View(findings, checked))


@pytest.mark.parametrize("memory", [0, 0.9, 1])
def test_a_score_that_was_trained_on_the_training_rows_is_warned_of(analyse, memory):
    data = simulated(800).assign(part=np.arange(800) % 2)
    data["s"] = np.where(data.part == 0, memory * 0.6 * data.y + (1 - memory * 0.6) * data.p, data.p)
    holdout = {"holdout": {"column": "part", "value": 1}}
    findings, checked = analyse(config(score="s", data=holdout, threshold="youden"), data)
    assert any(alert.severity == "grave" and "built on" in alert.text for alert in findings.alerts) == bool(memory)
    view = View(findings, checked)
    assert threshold_answer.threshold(view, view.models[0]).startswith("None can be advised") == bool(memory)
