import numpy as np
import pandas as pd
import pytest

from fitreport.errors import InputError

RANDOM = np.random.default_rng(1)
CHANCE = RANDOM.random(400)
FRAME = pd.DataFrame({"y": (RANDOM.random(400) < CHANCE) * 1, "s": np.maximum(CHANCE, 1 - CHANCE)})
CLASSES = np.where(CHANCE > 0.5, "sick", "well")


def judged(load, frame, **keys):
    return load(frame, models={"m": {"score": "s", **keys}}, outcome="y")


@pytest.mark.parametrize("frame", [FRAME.assign(label=CLASSES), FRAME.assign(pred=CLASSES, y=np.nan)])
def test_a_confidence_beside_its_class_is_refused_until_it_is_declared(load, frame):
    with pytest.raises(InputError, match=r"confidence in the class.*models\.m\.probability: true"):
        judged(load, frame)
    assert judged(load, frame, probability=True).summary.rows_read == 400


def test_a_confidence_is_seen_in_counts(load):
    chance = np.linspace(0.05, 0.95, 10)
    frame = pd.DataFrame({"y": (100 * chance).round(), "n": 100, "s": abs(chance - 0.5) + 0.5, "call": chance > 0.5})
    with pytest.raises(InputError, match="'call'"):
        load(frame, models={"m": {"score": "s"}}, outcome="y", trials="n")


def test_a_probability_that_is_never_under_a_half_is_judged(load):
    event = (np.random.default_rng(2).random(400) < FRAME.s) * 1
    frame = FRAME.assign(y=event, pred=FRAME.s > 0.8, other_pred=CLASSES, sex=np.arange(400) % 2)
    assert judged(load, frame).summary.rows_used == 400
