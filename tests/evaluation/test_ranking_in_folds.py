import numpy as np
import pytest
from samples import config, row, simulated

from fitreport.stats import roc
from fitreport.stats.cases import Cases
from fitreport.stats.threshold_counts import ThresholdCounts


def test_a_model_with_no_predictor_ranks_as_chance_in_every_measure_curve_and_resample(analyse):
    frame = simulated(300).assign(site=lambda rows: (rows.p.rank() - 1) // 60)
    findings, _ = analyse(config("1", cross_validation={"column": "site"}, subgroups=["g"], replicates=40), frame)
    for group in ("", "g=v"):
        ks, precision, prevalence = (
            row(findings, name, basis="cross_validated", group=group)
            for name in ("ks", "average_precision", "prevalence")
        )
        assert ks.estimate == pytest.approx(0, abs=1e-9)
        assert not ks.upper > 1e-9
        assert precision.estimate == pytest.approx(prevalence.estimate)
    found = findings.models[0].discrimination
    assert found.roc.y == pytest.approx(found.roc.x)
    assert found.gains.y == pytest.approx(found.gains.x)
    assert [each.lift for each in found.top_shares] == pytest.approx([1] * len(found.top_shares))


def test_folds_that_differ_in_score_and_event_rate_give_no_more_than_the_best_fold_alone():
    random, fold = np.random.default_rng(0), np.arange(2000) % 2
    rank, outcome = 3 * fold + random.normal(size=2000), random.random(2000) < 0.1 + 0.6 * fold
    weight = roc.balanced(fold, outcome, np.ones((1, 2000)))[0]
    alone = [roc.ks(ThresholdCounts.of(rank[fold == each], Cases.of(outcome[fold == each]))) for each in (0, 1)]
    assert roc.ks(ThresholdCounts.of(rank, Cases(outcome, weight, fold))) <= max(alone) < 0.15
    assert weight @ outcome == pytest.approx(outcome.sum())


def test_leaving_one_row_out_gives_no_ks_statistic(analyse):
    findings, _ = analyse(config("1", cross_validation={"folds": 30, "repeats": 1}), simulated(30))
    found = row(findings, "ks", basis="cross_validated")
    assert np.isnan(found.estimate)
    assert "no fold holds both classes" in found.note
