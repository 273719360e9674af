"""The verdict on value, over `decision_range`."""

import numpy as np
import pandas as pd
import pytest
from samples import config, simulated

DATA = simulated(1500)
COSTS = {"false_positive": 1, "false_negative": 2}


@pytest.fixture
def value(analyse):
    def judged(ends, frame=DATA, **keys):
        keys = keys if "formula" in keys else {"score": "p"} | keys
        return analyse(config(decision_range=ends, lack_of_fit=False, **keys), frame)[0].verdicts["m"].value

    return judged


def test_true_risks_pass_where_they_decide_and_not_where_all_are_flagged(value):
    assert (value([0.3, 0.6]).verdict, value([0.001, 0.6]).verdict) == ("pass", "inconclusive")


def test_a_loss_at_one_end_fails_though_the_threshold_in_use_gains(value):
    verdict = value([0.4, 0.75], DATA.assign(p=DATA.p.mask(DATA.p > 0.5, 0.8)), threshold=0.4)
    assert (verdict.verdict, verdict.by_benefit, verdict.figure.upper < 0) == ("fail", "pass", True)


def test_a_loss_between_two_thresholds_of_the_grid_earns_no_pass(value):
    # It gains at 0.30 and at 0.31. Between them it misses the second cell's events, and still flags the third.
    cells = [(0.05, 20, 1500), (0.303, 900, 0), (0.307, 0, 2000), (0.9, 500, 20)]
    frame = pd.DataFrame(
        [(p, y, n) for p, *ns in cells for y, n in zip((1, 0), ns, strict=True) if n], columns=list("pyn")
    )
    verdict = value([0.25, 0.4], frame, data={"weights": {"column": "n", "kind": "frequency"}})
    assert verdict.verdict == "inconclusive"
    assert verdict.figure.estimate == pytest.approx((500 - 2020 * 0.307 / 0.693) / frame.n.sum())


def test_flagging_none_at_one_end_fails_only_where_that_is_no_accident(value):
    many = simulated(5000).pipe(lambda frame: frame.assign(p=np.minimum(frame.p, 0.55)))
    assert [value([0.4, 0.6], frame).verdict for frame in (many, many[:300])] == ["fail", "inconclusive"]


def test_a_fit_passes_only_once_its_optimism_is_taken_off(value):
    plain, corrected = (value([0.3, 0.6], formula="a + b + g", replicates=n) for n in (0, 40))
    assert (plain.standing, corrected.verdict, corrected.figure.basis) == ("flattered", "pass", "corrected")
    assert corrected.figure.estimate < plain.figure.estimate


def test_with_costs_both_must_hold(value):
    costly = value([0.3, 0.6], threshold=0.7, costs=COSTS | {"false_negative": 10})
    assert (costly.verdict, costly.in_range.verdict) == ("fail", "pass")
    wide = value([0.001, 0.6], threshold=0.33, costs=COSTS)
    assert (wide.verdict, wide.of_costs.verdict) == ("inconclusive", "pass")


def test_a_score_that_is_no_probability_has_no_verdict_over_a_range(value):
    assert value([0.3, 0.6], score="a").verdict == "not_examined"
