import numpy as np
import pandas as pd
import pytest

from fitreport.data.outcome import events_of
from fitreport.errors import InputError


@pytest.mark.parametrize(
    ("values", "positive", "negative"),
    [
        ([0, 1, 1], None, None),
        (np.array([0.0, 1.0, 1.0]), None, None),
        ([False, True, True], None, None),
        (["no", "Yes", "YES "], None, None),
        (pd.Series(["FALSE", "TRUE", "true"], dtype="category", index=[5, 3, 1]), "yes", None),
        (["no", "yes", "yes"], True, None),
        ([1, 0, 0], "0", None),
        ([1.0, 2.0, 2.0], ["2"], None),
        ([0, 1, 3], [1, 2, 3], None),
        (["good", "bad", "bad"], None, "Good"),
        (["EU", "NA", "NA"], "NA", None),
    ],
)
def test_the_event_is_the_one_that_is_meant(values, positive, negative):
    assert events_of(values, positive, negative).tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("values", "positive", "negative", "message"),
    [
        ([1, 2], None, None, "Set `positive`"),
        (["Yes", "yes", "YES "], None, None, "only one class"),
        ([], None, None, "no values"),
        ([0, 1, None], None, None, "missing in row 3"),
        (["good", "bad"], "badd", None, "Did you mean 'bad'"),
        ([0, 1, 2], 2, None, "also has '0', '1'"),
        ([0, 1, 2], 2, 0, "also has '1', first in row 2"),
        ([0, 1], [0, 1], None, "every value"),
        ([0, 1], 1, 1, "under both"),
        ([[0, 1], [1, 0]], None, None, "one sequence"),
    ],
)
def test_an_outcome_that_is_not_plainly_binary_is_refused(values, positive, negative, message):
    with pytest.raises(InputError, match=message):
        events_of(values, positive, negative)


def test_the_summary_spells_the_classes_as_the_file_does(load):
    summary = load("y,x\nYes,1\nyes,2\nNo,3\nNA,4\n").summary
    assert (summary.positive, summary.negative, summary.dropped) == (("Yes", "yes"), ("No",), {"missing outcome": 1})
