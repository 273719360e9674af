from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from samples import simulated, with_gaps

from fitreport.formula import parse
from fitreport.models.scoring import recipe_of
from fitreport.settings import ModelSettings
from fitreport.stats.cases import Cases

ROWS = simulated(300)


def recipe(frame, **keys):
    return recipe_of(parse(" + ".join(frame), list(frame)), ModelSettings(name="m", **{"impute": "multiple"} | keys))


def coefficients(frame, cases, **keys):
    return {each.term: each for each in recipe(frame, **keys).fit(frame, cases).summary.coefficients}


@pytest.mark.parametrize("gappy", ["a", "twice"])
@pytest.mark.parametrize("gaps", [[ROWS.a.argmax()], range(60)])
def test_a_multiple_of_another_column_is_dropped_by_name_and_no_row_is_lost(gappy, gaps):
    frame, cases = ROWS[["a"]].assign(twice=2 * ROWS.a), Cases.of(ROWS.y)
    frame.loc[gaps, gappy] = np.nan
    fit, expected = recipe(frame).fit(frame, cases), smf.logit("y ~ a", ROWS).fit(disp=0)
    _, a, twice = fit.summary.coefficients
    assert (a.estimate, a.std_error) == pytest.approx((expected.params["a"], expected.bse["a"]), rel=1e-5)
    assert twice.note.startswith("dropped")
    assert fit.score(frame, cases.row).values == pytest.approx(expected.predict(), abs=1e-5)
    assert recipe(frame).refitter(frame, cases)(np.ones(300)).rank == pytest.approx(expected.fittedvalues, abs=1e-4)


def test_a_gap_in_both_of_two_collinear_columns_is_drawn_as_if_there_were_one():
    rows = simulated(2000)
    frame = rows[["a", "b"]].assign(a=rows.a.mask(rows.index < 800))
    alone, both = (coefficients(each, Cases.of(rows.y)) for each in (frame, frame.assign(twice=2 * frame.a)))
    assert both["a"].estimate == pytest.approx(alone["a"].estimate, abs=alone["a"].std_error / 2)
    assert both["twice"].note.startswith("dropped")


def test_a_total_and_a_coarser_category_are_dropped_too():
    frame = with_gaps()[["a", "b", "g"]].assign(total=ROWS.a + ROWS.b, is_u=(ROWS.g == "u").map(str))
    found = coefficients(frame.astype({"g": "category", "is_u": "category"}), Cases.of(ROWS.y))
    assert [name for name, each in found.items() if each.note.startswith("dropped")] == ["total", "is_u[T.True]"]


COUNTED = pd.DataFrame({"a": [0.0, 1] * 6, "b": np.repeat([0, 1, np.nan] * 2, 2)})
COUNTS = np.array([20, 35, 30, 70, 30, 45, 80, 50, 40, 30, 55, 35])


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"impute": "simple", "penalty": (0.0, None)},
        {"impute": "indicator", "select": True},
        {"penalty": (1.0, None)},
    ],
)
def test_counts_give_the_fit_of_one_row_a_case(keys):
    outcome, each = np.arange(12) < 6, np.repeat(np.arange(12), COUNTS)
    counted = replace(Cases.of(outcome), weight=COUNTS * 1.0, weighting="frequency")
    found, expected = (
        coefficients(COUNTED, counted, **keys),
        coefficients(COUNTED.iloc[each], Cases.of(outcome[each]), **keys),
    )
    slack = 1e-6 if "impute" in keys else 0.08
    for term, own in found.items():
        assert own.estimate == pytest.approx(expected[term].estimate, abs=slack)
        assert own.std_error == pytest.approx(expected[term].std_error, rel=slack, nan_ok=True)
    refit = recipe(COUNTED, **keys).refitter(COUNTED, counted)
    whole = recipe(COUNTED, **keys).fit(COUNTED, counted)
    assert len(whole.design.columns) == 12
    for weight in (COUNTS + 1.0, COUNTS - 1.0):
        assert refit(weight).rank == pytest.approx(whole.score(COUNTED, counted.row).rank, abs=0.3)
