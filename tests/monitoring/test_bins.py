import numpy as np
import pytest

from fitreport.monitoring.bins import Values, describe
from fitreport.monitoring.drift import graded, shift
from fitreport.stored.summary import Distribution

RANDOM = np.random.default_rng(0)
TIED = np.repeat([0, 0.1, 0.2, 0.3], 100)
LEVELS = tuple(f"L{number:02}" for number in range(90))


def column(values, levels=None):
    return Values(np.asarray(values, float), np.ones(len(values)), len(values), levels)


def between(before, now, levels=None):
    return graded([shift("predictor", "x", describe(column(before, levels)), column(now, levels), 0.95)], 0.25)[0]


@pytest.mark.parametrize(
    "values",
    [TIED, np.r_[TIED, [0.1 + 0.2] * 100], np.full(50, 0.1), TIED * 1e9 + 1, 1 - 10 ** -RANDOM.uniform(0, 12, 400)],
)
def test_a_cast_to_single_precision_is_no_shift(values):
    assert between(values, values.astype("f4")).psi == between(values.astype("f4"), values).psi == 0


def test_nor_is_it_against_the_edges_that_earlier_releases_stored():
    stored = Distribution(edges=(0, 0.1, 0.2), counts=(100, 100, 100, 100, 0), effective_cases=400)
    assert shift("predictor", "x", stored, column(TIED.astype("f4")), 0.95).psi == 0


@pytest.mark.parametrize(
    ("before", "now"),
    [
        (TIED, np.where(TIED == 0.3, 30, TIED)),
        (TIED, np.where(TIED == 0, -9, TIED)),
        (np.full(100, 5), np.full(100, 7)),
        (np.arange(1000), np.r_[np.arange(900), np.arange(900, 1000) * 100]),
        (np.arange(100) + 1e9, np.arange(100) + 1e9 + 50),
        (TIED, TIED * np.nan),
    ],
)
def test_values_far_past_an_end_bin_are_severe_drift(before, now):
    assert between(before, now).is_severe


def test_levels_past_thirty_are_told_apart_and_new_ones_are_named():
    before = np.repeat(np.arange(60), [40] * 30 + [6] * 30)
    found = between(before, np.r_[np.where(before < 30, before, before + 30)[:-2]], LEVELS)
    assert (found.is_severe, found.new_levels, found.rare_new_levels) == (True, LEVELS[60:89], 1)
    assert between(before, before.clip(max=30), LEVELS).is_severe
    assert between(before, before, LEVELS).psi == 0


def test_an_empty_column_is_held_against_a_category():
    assert shift("predictor", "x", describe(column(TIED * 10, LEVELS)), column(TIED * np.nan), 0.95).lower > 1


def test_no_edge_is_the_value_of_a_few_rows_and_no_level_of_a_few_is_named_whatever_they_weigh():
    values = np.r_[np.zeros(50), RANDOM.lognormal(size=200).round(2) + 0.01]
    distinct, rows = np.unique(values, return_counts=True)
    assert not set(describe(column(values)).edges) & set(distinct[rows < 5])
    heavy = Values(np.r_[np.zeros(20), 1, 1], np.r_[np.ones(20), 9, 9], 8, ("common", "rare"), is_sampled=True)
    assert describe(heavy).levels == ("common",)
