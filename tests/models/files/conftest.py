import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def rows():
    random = np.random.default_rng(5)
    frame = pd.DataFrame(
        {
            "age": random.integers(20, 70, 400).astype(float),
            "ratio": random.random(400).round(2),
            "job": pd.Categorical(random.choice(["shop", "farm", "office"], 400), ["shop", "farm", "office"]),
            "zone": pd.Categorical(random.choice([30, 10, 20], 400)),
        }
    )
    log_odds = (frame.age - 45) / 20 + 2 * frame.ratio - 1.5 + (frame.job == "farm") + (frame.zone == 20)
    return frame.assign(y=(random.logistic(size=400) < log_odds).astype(int))
