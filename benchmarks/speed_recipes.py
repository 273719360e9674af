"""The CPU time of one more replicate of each slow recipe, on generated data shaped like two well-known credit files."""

from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd
from scipy.special import expit
from speed_harness import table
from threadpoolctl import threadpool_limits

FEW, MANY = 20, 120
LEVELS = (4, 5, 10, 5, 5, 4, 3, 4, 3, 3, 4, 2, 2)
GAPS = (0, 0.02, 0.12, 0.1, 0.05, 0.21)


def applicants(random: np.random.Generator) -> pd.DataFrame:
    """1,000 rows of 7 numbers and 13 categories, which make 48 coefficients. Half of the terms matter."""
    frame = pd.DataFrame(random.normal(size=(1000, 7))).add_prefix("x")
    codes = [random.integers(count, size=1000) for count in LEVELS]
    eta = 0.3 * frame.iloc[:, :4].sum(axis=1) + sum(random.normal(0, 0.5, 10)[each] for each in codes[:6])
    frame = frame.assign(**{f"c{k}": [f"level {code}" for code in each] for k, each in enumerate(codes)})
    return frame.assign(y=(random.random(1000) < expit(eta - eta.mean() - 1)) * 1)


def loans(random: np.random.Generator) -> pd.DataFrame:
    """5,960 rows of 6 numbers, with up to 21% missing."""
    x = random.normal(size=(5960, 6)) + random.normal(size=(5960, 1)) / 2
    y = random.random(5960) < expit(0.4 * x.sum(axis=1) - 1.8)
    return pd.DataFrame(np.where(random.random(x.shape) < GAPS, np.nan, x)).add_prefix("x").assign(y=y * 1)


def replicate_ms(model: dict[str, str], frame: pd.DataFrame) -> float:
    import fitreport  # Late, as it would add to the peak memory of the other parts' children.

    seconds = []
    for count in (FEW, FEW, MANY):
        start = process_time()
        fitreport.tables({"models": {"m": model}, "bootstrap": {"replicates": count}, "lack_of_fit": False}, frame)
        seconds.append(process_time() - start)
    return 1000 * (seconds[2] - seconds[1]) / (MANY - FEW)


def measure(folder: Path) -> str:
    random = np.random.default_rng(1)
    wide, long = applicants(random), loans(random)
    with threadpool_limits(1):
        rows = [
            (name, f"{replicate_ms({'formula': 'y ~ .'} | keys, frame):.0f}")
            for name, keys, frame in (
                ("A tuned lasso, 1,000 rows x 20 terms", {"penalty": "lasso"}, wide),
                ("Backward selection, the same", {"select": "backward"}, wide),
                ("Multiple imputation, 5,960 x 6", {"impute": "multiple"}, long),
            )
        ]
    return table(("One replicate of", "CPU, ms"), rows)
