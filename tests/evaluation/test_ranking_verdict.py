"""The ranking's verdict against its margin, and the events that would settle an open question."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtri

from fitreport.estimates import Estimate
from fitreport.evaluation.questions.settling import events_to_settle


def ranking(analyse, events, others, shift, model=None, **top):
    scores = [ndtri((np.arange(size) + 0.5) / size) for size in (events, others)]
    frame = pd.DataFrame({"y": np.repeat([1, 0], [events, others]), "s": np.r_[scores[0] + shift, scores[1]]})
    config = {"data": {"outcome": "y"}, "models": {"m": model or {"score": "s"}}, "bootstrap": {"replicates": 0}}
    return analyse(config | {"lack_of_fit": False} | top, frame)[0].verdicts["m"].ranking


@pytest.mark.parametrize(
    ("events", "others", "shift", "verdict"),
    [
        (100, 100, 1, "pass"),
        (100, 100, 0, "inconclusive"),
        (600, 600, 0, "fail"),
        (7, 50, 20, "pass"),
        (6, 50, 20, "inconclusive"),
        (50, 6, 20, "inconclusive"),
        (3, 50, 3, "inconclusive"),
        (5, 50, -20, "fail"),
        (2, 50, -20, "inconclusive"),
    ],
)
def test_the_auc_must_be_shown_to_lie_on_one_side_of_the_margin(analyse, events, others, shift, verdict):
    assert ranking(analyse, events, others, shift).verdict == verdict


def test_a_score_that_beats_chance_fails_a_higher_margin(analyse):
    found = ranking(analyse, 100, 100, 1, margins={"auc": 0.9})
    assert (found.standing, found.verdict, found.reason) == ("better", "fail", "The AUC is shown to be under 0.9.")


def test_a_fit_does_not_pass_on_its_own_rows(analyse):
    assert ranking(analyse, 100, 100, 1, {"formula": "s"}).verdict == "not_examined"


def test_the_events_asked_for_do_settle_it(analyse):
    size = 100 + round(1.05 * ranking(analyse, 100, 100, 0.36).more_events)
    assert [ranking(analyse, n, n, 0.36).verdict for n in (size * 3 // 4, size)] == ["inconclusive", "pass"]


@pytest.mark.parametrize(("limits", "more"), [((2,), 300), ((2, -1), 78), ((1,), None), ((9,), None)])
def test_the_limit_that_is_cleared_first_settles_it(limits, more):
    assert events_to_settle(Estimate(measure="auc", estimate=1, lower=-5 / 3, upper=3), 100, *limits) == more
