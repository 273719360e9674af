import numpy as np
import pandas as pd
import pytest

from fitreport.errors import InputError

ROWS = pd.DataFrame({"x": range(400), "y": np.arange(400) < 80, "c": np.arange(400) // 4})
PARTS = "x,y,p\na,0,train\nb,1,train\na,1,test\nb,0,test\nc,1,test\n"


def test_a_fraction_is_stratified_and_follows_the_seed(load):
    one, again, two = (load(ROWS, holdout={"fraction": 0.3}, top={"bootstrap": {"seed": seed}}) for seed in (1, 1, 2))
    assert (one.summary.holdout.cases, one.summary.holdout.events) == (120, 24)
    assert one.rows.held_out.tolist() == again.rows.held_out.tolist() != two.rows.held_out.tolist()


@pytest.mark.parametrize("fraction", [0.3, 0.7])
def test_a_fraction_takes_whole_clusters(load, fraction):
    found = load(ROWS, cluster="c", holdout={"fraction": fraction})
    assert set(found.rows.held_out.reshape(-1, 4).sum(axis=1)) == {0, 4}
    assert (found.summary.holdout.cases, found.summary.holdout.events) == (400 * fraction, 80 * fraction)


def test_a_fraction_splits_the_cases_of_a_table_of_counts(load):
    text = "x,y,w\n0,0,300\n0,1,100\n1,0,100\n1,1,300\n"
    found = load(text, weights={"column": "w", "kind": "frequency"}, holdout={"fraction": 0.25})
    assert np.bincount(found.rows.cases.row, found.rows.cases.weight)[1:].tolist() == [300, 100, 100, 300]
    assert (found.summary.rows_used, found.summary.holdout.cases, found.summary.holdout.events) == (4, 200, 100)
    assert found.frame["x"].tolist() == [0] * 4 + [1] * 4


def test_a_value_that_matches_nothing_names_the_nearest(load):
    with pytest.raises(InputError, match="Did you mean 'test'"):
        load(PARTS, holdout={"column": "p", "value": "tset"})


def test_a_part_with_one_class_is_named(load):
    with pytest.raises(InputError, match="held-out part has one class"):
        load(PARTS, holdout={"column": "x", "value": "c"})


def test_an_unseen_level_is_refused_or_else_dropped_and_counted(load):
    holdout = {"column": "p", "value": "test"}
    with pytest.raises(InputError, match=r"x has the level 'c' in held-out row 5.*unseen_levels: drop"):
        load(PARTS, holdout=holdout)
    found = load(PARTS, "y ~ .", holdout=holdout, unseen_levels="drop")
    assert found.summary.dropped == {"level of x not in the training rows": 1}
    assert (list(found.frame), list(found.frame["x"].cat.categories)) == (["x"], ["a", "b"])


def test_a_second_file_is_counted(load, tmp_path):
    (tmp_path / "new.csv").write_text("y;c;x\nyes;b;2,5\nno;c;3\nno;c;\n")
    found = load("x,y,c\n1,0,a\n2,1,b\n", cluster="c", split_clusters=True, holdout={"path": "new.csv"})
    assert (found.summary.rows_read, found.summary.rows_used, found.frame["x"].tolist()) == (5, 4, [1, 2, 2.5, 3])
    assert found.rows.cases.outcome[found.rows.held_out].tolist() == [True, False]


@pytest.mark.parametrize(
    ("cells", "second", "message"),
    [
        ("12", "x,y\na,0\nb,1\n", "must hold numbers"),
        ("ab", "x,y\n1,0\n2,1\n", "holds numbers"),
        ("12", "z,y\n1,0\n2,1\n", "no column 'x'"),
        ("ab", "x,y\na,0\nc,1\n", "level 'c' in held-out row 2"),
    ],
)
def test_a_fault_in_the_second_file_names_it(load, tmp_path, cells, second, message):
    (tmp_path / "new.csv").write_text(second)
    with pytest.raises(InputError, match=rf"^new\.csv: .*{message}"):
        load("x,y\n{},0\n{},1\n".format(*cells), holdout={"path": "new.csv"})
