import numpy as np
import pandas as pd
import pytest

from fitreport.data.missing_codes import codes_in, limits_of
from fitreport.errors import InputError

RANDOM = np.random.default_rng(1)
BMI, CHANCE = RANDOM.normal(27, 4, 200).round(1), RANDOM.random(200)
FRAME = pd.DataFrame({"y": np.arange(200) % 2, "x": BMI})
CODED = np.r_[-999, -999, BMI[2:]]


@pytest.mark.parametrize(
    ("values", "added", "are_codes"),
    [
        (BMI, [-999, -999], True),
        (BMI, [-999], True),
        (BMI, [99.9, 99.9], True),
        (BMI, [-9, 997, 998, 999], True),
        (RANDOM.lognormal(10, 1, 200).round(), [-99, -99], True),
        ([1, 2] * 50, [7, 9, 9], True),
        ([], [-999] * 5, True),
        (BMI, [99], False),
        (BMI, [150, 150], False),
        ([49, 99, 149, 199, 299] * 20, [999] * 5, False),
        (RANDOM.lognormal(4, 0.8, 200).round(), [999] * 5, False),
        (np.arange(18, 97), [99] * 9, False),
        ([0, 3, 6] * 30, [9] * 30, False),
        ([0, 1] * 30, [-1] * 30, False),
    ],
)
def test_a_code_is_customary_and_far_from_the_other_values(values, added, are_codes):
    assert codes_in(np.r_[values, added] * 1.0).tolist() == (sorted(set(added)) if are_codes else [])


@pytest.mark.parametrize(("added", "found"), [([-1], [-1]), ([2, 2], [2]), ([2.07], []), ([2.07, 2.07], [])])
def test_a_whole_number_among_probabilities_is_a_code_and_a_biomarker_is_not(added, found):
    assert codes_in(np.r_[CHANCE, added], is_score=True).tolist() == found


def test_a_row_that_counts_several_cases_repeats():
    assert codes_in(np.r_[BMI, 99], counts=np.r_[np.ones(200), 4]).tolist() == [99]


def test_later_rows_are_judged_by_earlier_ones():
    assert codes_in(np.array([999.0]), limits=limits_of(BMI)).tolist() == [999]
    assert not len(codes_in(np.r_[BMI, 999, 999], limits=limits_of(np.arange(10.0, 2000))))
    assert not len(codes_in(CODED, limits=limits_of(CODED)))


@pytest.mark.parametrize("saved", [lambda frame: frame, lambda frame: frame.to_csv(index=False)])
def test_a_code_is_refused_until_the_config_says_what_it_is(load, saved):
    content = saved(FRAME.assign(x=CODED))
    with pytest.raises(InputError, match=r"'x' has -999 in 2 of its rows.*data\.missing.*data\.not_missing"):
        load(content)
    assert load(content, missing=["-999"]).frame.x.min() == BMI[2:].min()
    assert load(content, not_missing=["-999"]).frame.x.min() == load(content, "y ~ C(x)").frame.x.min() == -999


@pytest.mark.parametrize(
    "keys",
    [
        {"models": {"m": {"score": "z"}}, "outcome": "y"},
        {"weights": {"column": "z", "kind": "sampling"}},
        {"follow_up": {"column": "z", "horizon": 25}},
        {"top": {"costs": {"false_positive": 1, "false_negative": "z"}}},
        {"trials": "z"},
    ],
)
def test_a_code_is_refused_in_every_role(load, keys):
    with pytest.raises(InputError, match="'z' has 9999 in 2"):
        load(FRAME.assign(z=np.r_[9999, 9999, BMI[2:].round()]), **keys)


def test_a_code_in_a_held_out_file_is_refused_by_that_files_name(load, tmp_path):
    (tmp_path / "later.csv").write_text("y,x\n0,999\n1,25\n")
    with pytest.raises(InputError, match=r"later\.csv: the column 'x' has 999"):
        load(FRAME, holdout={"path": "later.csv"})
