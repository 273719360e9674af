import re

import numpy as np
import pandas as pd
import pytest

from fitreport.config.schema import Config
from fitreport.data.request import request_of
from fitreport.errors import InputError

COUNTS, SAMPLING = {"column": "w", "kind": "frequency"}, {"column": "w", "kind": "sampling"}


def rounded(record):
    """As text, to 12 digits: a weighted sum and a plain one may differ in the last bit."""
    return re.sub(r"\d+\.\d+", lambda number: f"{float(number[0]):.12g}", repr(record))


def test_a_table_of_counts_is_summarised_as_its_rows_written_out(load):
    counted = load("x,g,y,w\n1,a,0,3\n2,b,1,1\n5,b,0,1\n9,a,1,3\n7,c,1,0\n7,a,1,\n", "y ~ .", weights=COUNTS).summary
    written = load("x,g,y\n" + "1,a,0\n" * 3 + "2,b,1\n5,b,0\n" + "9,a,1\n" * 3, "y ~ .").summary
    assert (counted.cases, counted.events, rounded(counted.columns)) == (8, 4, rounded(written.columns))
    assert counted.dropped == {"weight of 0": 1, "missing value in w": 1}


@pytest.mark.parametrize("weight", ["1.5", "-1"])
def test_a_frequency_that_is_no_count_points_to_sampling_weights(load, weight):
    with pytest.raises(InputError, match=r"row 2.*kind: sampling"):
        load(f"x,y,w\n1,0,1\n2,1,{weight}\n", weights=COUNTS)


def test_sampling_weights_average_one_in_each_part(load):
    text = "x,y,w,p\n1,0,1,a\n2,1,3,a\n3,0,50,b\n4,1,50,b\n"
    found = load(text, weights=SAMPLING, holdout={"column": "p", "value": "B"})
    assert found.rows.cases.weight.tolist() == [0.5, 1.5, 1, 1]
    assert found.summary.effective_cases == pytest.approx(16 / 4.5)


def test_clusters_are_compared_as_written(load):
    found = load("x,y,c\n1,0,01\n2,1,1\n3,0,\n4,1,01\n", cluster="c")
    assert found.rows.cases.cluster.tolist() == [0, 1, 0]
    assert found.summary.dropped == {"missing value in c": 1}
    assert "only 2 clusters" in found.summary.alerts[-1].text
    with pytest.raises(InputError, match="one cluster"):
        load("x,y,c\n1,0,a\n2,1,a\n", cluster="c")


def test_long_stored_identifiers_stay_apart(load):
    frame = pd.DataFrame({"x": [1, 2], "y": [0, 1], "c": [2**60, 2**60 + 1]})
    assert load(frame, cluster="c").summary.clusters == 2


def test_subgroups_sort_naturally_and_drop_no_row(load):
    text = "x,y,g\n10,0,b10\n2,1,b2\n2,0,\n1,1,b2\n"
    by_x, by_g = load(text, top={"subgroups": ["x", "g"]}).rows.groupings
    assert by_x.labels == ("1", "2", "10")
    assert (by_g.labels, by_g.codes.tolist()) == (("b2", "b10", "(missing)"), [1, 0, 2, 0])


def test_stored_numbers_label_subgroups_as_text_would(load):
    frame = pd.DataFrame({"x": [1, 2, 3], "y": [0, 1, 0], "g": [2.0, np.nan, 0.5]})
    assert load(frame, top={"subgroups": ["g"]}).rows.groupings[0].labels == ("0.5", "2", "(missing)")


def test_an_identifier_is_no_subgroup(load):
    with pytest.raises(InputError, match="101 different values"):
        load(pd.DataFrame({"x": range(101), "y": np.arange(101) % 2}), top={"subgroups": ["x"]})


def test_a_missing_cost_drops_a_row_only_where_it_can_apply(load):
    top = {"costs": {"false_positive": 2, "false_negative": "loss"}}
    cases = load("x,y,loss\n1,0,\n2,1,\n3,1,7\n", "y ~ .", top=top).rows.cases
    assert cases.row.tolist() == [1, 3]
    assert (cases.cost_if_wrong.tolist(), cases.cost_if_right.tolist()) == ([2, 7], [0, 0])
    with pytest.raises(InputError, match="cost 'loss' is -1 in row 2"):
        load("x,y,loss\n1,0,1\n2,1,-1\n", top=top)


def test_a_plain_cost_or_an_unused_seed_leaves_the_request_alone(tmp_path):
    base = {"data": {"path": "a.csv"}, "models": {"m": {"formula": "y ~ x"}}}
    other = Config(**base, costs={"false_positive": 1, "false_negative": 2}, bootstrap={"seed": 5})
    assert request_of(Config(**base), tmp_path) == request_of(other, tmp_path)
