import numpy as np
import pandas as pd
import pytest
from report.pages import page, words
from samples import config, row

import fitreport

COUNTS = pd.DataFrame({"u": [0, 1, 2, 3], "y": [1, 6, 4, 9], "n": 10}).assign(rest=lambda frame: frame.n - frame.y)
ROWS = pd.DataFrame({"u": np.repeat(COUNTS.u, 10), "y": [int(k < y) for y in COUNTS.y for k in range(10)]})
WAYS = [config("u", data={"trials": "n"}), config("cbind(y, rest) ~ u"), config("cbind(y, n - y) ~ u")]


@pytest.mark.parametrize("way", WAYS)
def test_counts_give_the_figures_of_one_row_a_case(way):
    counted, written_out = fitreport.tables(way, COUNTS), fitreport.tables(config("u"), ROWS)
    for name in ("coefficients", "terms", "effects"):
        pd.testing.assert_frame_equal(counted[name], written_out[name], atol=1e-6)
    for column in ("estimate", "lower"):
        ours, theirs = (each["measures"].query("measure != 'lack_of_fit_p'")[column] for each in (counted, written_out))
        assert list(ours) == pytest.approx(list(theirs), abs=1e-6, nan_ok=True)
    assert counted["coefficients"].estimate[1] == pytest.approx(1.0319, abs=1e-4)
    [spread] = counted["fit_tests"].query("test == 'dispersion'").itertuples()
    assert (spread.statistic * spread.df, spread.df) == pytest.approx((5.158, 2), abs=1e-3)


def test_each_row_of_the_file_counts_once_and_the_report_speaks_of_trials(analyse):
    odd = pd.DataFrame({"u": [1, np.nan, 2, 3], "y": [0, 2, np.nan, 0], "n": [0, 5, 5, 4]})
    findings, checked = analyse(WAYS[0] | {"profile": "teaching"}, pd.concat([COUNTS, odd]))
    data = findings.data
    assert (data.rows_read, data.rows_used, data.cases, data.columns[0].missing) == (8, 6, 49, 1)
    assert data.dropped == {"weight of 0": 1, "missing outcome": 1}
    assert "Each row counts the events in “y” among the trials in “n”" in words(page(findings, checked))


def test_a_dot_leaves_out_both_counts_and_a_holdout_draws_cases(analyse):
    findings, _ = analyse(config("cbind(y, rest) ~ .", data={"holdout": {"fraction": 0.5}}), COUNTS.drop(columns="n"))
    assert [each.term for each in findings.models[0].summary.coefficients] == ["Intercept", "u"]
    assert row(findings, "n", basis="holdout").estimate == 20


@pytest.mark.parametrize(
    ("way", "frame", "message"),
    [
        (WAYS[0], COUNTS.assign(n=8), "row 4 has 9 events in 'y', but only 8 trials"),
        (WAYS[0], COUNTS.assign(y=COUNTS.y / 10), "is 0.1 in row 1.*If it is a share"),
        (WAYS[1], COUNTS.assign(rest=0), "one class only"),
        (config("cbind(y, rest) ~ u + rest"), COUNTS, "part of the outcome"),
        (config("cbind(y, rest) ~ u", data={"trials": "n"}), COUNTS, "in different ways"),
        (config("cbind(y, rest) ~ u", data={"weights": {"column": "n", "kind": "frequency"}}), COUNTS, "no `data.weig"),
        (config("u"), COUNTS, "set `data.trials`"),
    ],
)
def test_counts_that_cannot_be_are_refused(way, frame, message):
    with pytest.raises(fitreport.InputError, match=message):
        fitreport.tables(way, frame)
