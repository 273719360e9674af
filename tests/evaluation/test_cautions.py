import numpy as np
import pytest
import statsmodels.api as sm
from report.pages import rows, settings
from scipy.special import expit


def warns(found, words):
    return any(words in alert.text for alert in found[0].alerts)


@pytest.mark.parametrize(("prevalence", "expected"), [(0.02, True), (0.41, False), (None, False)])
def test_another_prevalence_in_use_is_warned_of(analyse, prevalence, expected):
    costs = {"false_positive": 1, "false_negative": 2, "prevalence": prevalence}
    assert warns(analyse(settings(costs=costs, replicates=0), rows()), "too high in use") is expected


def test_probabilities_fitted_to_the_same_rows_are_told_from_true_ones(analyse):
    frame = rows(n=2000)
    fitted = sm.Logit(frame.y, sm.add_constant(frame.x)).fit(disp=0).predict().round(4)
    true = expit(np.log(0.4 / 0.6) + 1.5 * frame.x - 1.5**2 / 2)
    assert warns(analyse(settings(replicates=0), frame.assign(s=fitted)), "fitted to these same rows")
    assert not warns(analyse(settings(replicates=0), frame.assign(s=true)), "fitted to these same rows")


@pytest.mark.parametrize(("drop", "expected"), [(0, False), (1.5, True)])
def test_a_target_that_the_holdout_misses_is_warned_of(analyse, drop, expected):
    frame = rows(n=1000).assign(part=np.arange(1000) % 2)
    config = settings(threshold={"sensitivity": 0.9}, replicates=0)
    config["data"]["holdout"] = {"column": "part", "value": 1}
    assert warns(analyse(config, frame.assign(s=frame.x - drop * frame.part)), "misses its target") is expected


@pytest.mark.parametrize(("events", "weight", "expected"), [(200, 0.02, False), (20, 50, True)])
def test_with_sampling_weights_few_events_means_few_rows(analyse, events, weight, expected):
    frame = rows(n=500, prevalence=events / 500)
    config = settings(threshold="youden")
    config["data"]["weights"] = {"column": "w", "kind": "sampling"}
    found = analyse(config, frame.assign(w=np.where(frame.y, weight, 1)))
    assert warns(found, f"only {events} cases" if expected else "cases to learn from") is expected
