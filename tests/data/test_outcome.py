import numpy as np
import pandas as pd
import pytest

from fitreport.data.outcome import events_of
from fitreport.errors import InputError


@pytest.mark.parametrize(
    ("values", "positive"),
    [
        ([0, 1, 1], None),
        (np.array([0.0, 1.0, 1.0]), None),
        ([False, True, True], None),
        (["no", "Yes", "YES "], None),
        (pd.Series(["FALSE", "TRUE", "true"], dtype="category", index=[5, 3, 1]), "yes"),
        (["no", "yes", "yes"], True),
        ([1, 0, 0], "0"),
        ([1.0, 2.0, 2.0], ["2"]),
        ([0, 1, 3], [1, 2, 3]),
        (["EU", "NA", "NA"], "NA"),
    ],
)
def test_the_event_is_the_one_that_is_meant(values, positive):
    assert events_of(values, positive).tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("values", "positive", "message"),
    [
        ([1, 2], None, "Set `positive`"),
        (["Yes", "yes", "YES "], None, "only one class"),
        ([], None, "no values"),
        ([0, 1, None], None, "missing in row 3"),
        (["good", "bad"], "badd", "Did you mean 'bad'"),
        ([0, 1, 2], 2, "also has '0', '1'"),
        ([0, 1], [0, 1], "every value"),
    ],
)
def test_an_outcome_that_is_not_plainly_binary_is_refused(values, positive, message):
    with pytest.raises(InputError, match=message):
        events_of(values, positive)


def test_the_non_event_may_be_named_in_place_of_the_event(load):
    assert load("y,x\ngood,1\nbad,2\nbad,3\n", negative="Good").rows.cases.outcome.tolist() == [False, True, True]


@pytest.mark.parametrize(("negative", "message"), [(0, "also has '1', first in row 2"), (2, "under both")])
def test_the_two_lists_must_share_out_the_values(load, negative, message):
    with pytest.raises(InputError, match=message):
        load("y,x\n0,1\n1,2\n2,3\n", positive=2, negative=negative)


def test_the_summary_spells_the_classes_as_the_file_does(load):
    summary = load("y,x\nYes,1\nyes,2\nNo,3\nNA,4\n").summary
    assert (summary.positive, summary.negative, summary.dropped) == (("Yes", "yes"), ("No",), {"missing outcome": 1})
