"""Where outcomes are pending, counts give the figures of one row a case."""

import numpy as np
import pandas as pd
import pytest
from samples import config

import fitreport

RANDOM = np.random.default_rng(0)
LINES = pd.DataFrame({"p": np.linspace(0.05, 0.9, 20).round(3), "n": RANDOM.integers(5, 40, 20)})
LINES = LINES.assign(y=RANDOM.binomial(LINES.n, LINES.p), day=np.tile(["2025-01-15", "2025-12-15"], 10))
WINDOW = {"time": "day", "outcome_window": "6 months"}


def by_case(lines):
    cases = lines.loc[lines.index.repeat(lines.n)]
    return cases.assign(y=(cases.groupby(level=0).cumcount() < cases.y).astype(float).mask(cases.y.isna()))


@pytest.fixture(scope="module")
def baseline(approve):
    return approve(config(score="p", lack_of_fit=False), by_case(LINES).assign(p=lambda rows: rows.p**1.5))


@pytest.mark.parametrize(
    ("lines", "data"),
    [(LINES.assign(y=LINES.y.mask(LINES.p > 0.6)), {}), (LINES, WINDOW), (LINES.assign(y=np.nan), {})],
    ids=["empty cells", "window", "no outcomes"],
)
def test_trials_and_frequency_weights_give_the_figures_of_one_row_a_case(baseline, lines, data):
    def figures(frame, **more):
        settings = config(score="p", data=data | more, baseline=baseline, lack_of_fit=False, threshold=0.5)
        tables = fitreport.tables(settings, frame)
        rows = tables["measures"].query("basis == 'expected' or measure == 'flag_rate'")
        return np.r_[rows[["estimate", "lower", "upper"]], tables["stability"][["psi", "lower", "upper"]]]

    cases = by_case(lines)
    weighted = cases.groupby(["p", "day", "y"], dropna=False).size().rename("w").reset_index()
    wanted = pytest.approx(figures(cases), nan_ok=True)
    assert figures(lines, trials="n") == wanted
    assert figures(weighted, weights={"column": "w", "kind": "frequency"}) == wanted


def test_trials_with_no_column_of_events_await_their_outcomes():
    tables = fitreport.tables(config(score="p", data={"trials": "n"}), LINES.drop(columns="y"))
    assert tables["measures"].set_index("measure").estimate["events"] == pytest.approx(LINES.n @ LINES.p)
