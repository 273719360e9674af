import numpy as np
from report.pages import rows, settings


def sweep_of(analyse, frame, column):
    findings, _ = analyse(settings({"m": {"score": column}}, replicates=0), frame)
    return findings.models[0].sweeps[0]


def test_the_grid_of_a_score_follows_a_rare_class_in_small_steps(analyse):
    sweep = sweep_of(analyse, rows(n=40_000, shift=3, prevalence=0.005), "x")
    assert np.abs(np.diff(sweep.series["sensitivity"].estimate)).max() < 0.03


def test_the_grid_of_a_probability_goes_below_a_hundredth_only_for_a_rare_event(analyse):
    hundredths = [k / 100 for k in range(1, 101)]
    assert sweep_of(analyse, rows(), "s").thresholds.tolist() == hundredths
    finer = [k / scale for scale in (10_000, 1000) for k in range(1, 10)]
    assert sweep_of(analyse, rows(n=5000, prevalence=0.002), "s").thresholds.tolist() == finer + hundredths
