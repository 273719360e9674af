import io

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


def table(*cells):
    return "y,x\n" + "".join(f"{row % 2},{cell}\n" for row, cell in enumerate(cells * 2))


def warnings(found):
    return " ".join(alert.text for alert in found.summary.alerts)


@pytest.mark.parametrize("match_case", [False, True])
@pytest.mark.parametrize(
    "odd", ["north\u200b", "\ufeffnorth", "nor\xadth", "north \u200e", "no\u200drth", "north\x7f", "ｎｏｒｔｈ"]
)
def test_levels_that_differ_unseen_are_merged_wherever_they_are_used(load, odd, match_case):
    text = table(odd, "north", "south")
    found = load(text, top={"subgroups": ["x"]}, match_case=match_case)
    assert found.rows.groupings[0].labels == tuple(found.frame.x.cat.categories) == ("north", "south")
    assert "invisible characters or the form of a letter were merged" in warnings(found)
    assert load(text, "y ~ 1", cluster="x").summary.clusters == 2
    assert load(text, "y ~ 1", holdout={"column": "x", "value": odd}).rows.held_out.sum() == 4


def test_the_spelling_that_can_be_typed_is_kept_and_the_other_is_shown(load):
    found = load(table("a\u200b", "a\u200b", "a", "b"))
    assert list(found.frame.x.cat.categories) == ["a", "b"]
    assert "'a', 'a<U+200B>'" in warnings(found)


@pytest.mark.parametrize(
    "pair", [("x²", "x2"), ("①a", "1a"), ("👩\u200d🔬", "👩🔬"), ("نامه\u200cای", "نامهای"), ("か", "が")]
)
def test_levels_that_really_differ_stay_apart(load, pair):
    found = load(table(*pair))
    assert (set(found.frame.x), warnings(found)) == (set(pair), "")


def test_unseen_characters_spoil_no_outcome_number_or_gap(load):
    found = load("y,x,g\nyes\u200b,1\u200b,a\nｎｏ,２,b\nno,NA\u200b,a\nyes,4,\u200b\nyes,5,b\n", "y ~ x + g")
    assert (found.rows.cases.outcome.tolist(), found.frame.x.tolist()) == ([True, False, True], [1, 2, 5])


def test_a_final_full_stop_is_a_warning(load):
    found = load(table("Acme Inc", "acme inc.", "St. Ives", "St Ives"))
    assert len(found.frame.x.cat.categories) == 4
    assert "final full stop, and were kept apart: 'Acme Inc', 'acme inc.'. If" in warnings(found)


def test_a_second_file_is_spelt_as_the_first(load, tmp_path):
    (tmp_path / "later.csv").write_text(table("ａ", "b\u200b", "b."))
    found = load(table("a", "b"), "y ~ 1", top={"subgroups": ["x"]}, holdout={"path": "later.csv"}, match_case=True)
    assert found.rows.groupings[0].labels == ("a", "b", "b.")
    assert "final full stop" in warnings(found)


def parquet(levels, **options):
    return pd.DataFrame({"y": [0, 1, 1, 0], "x": pd.Categorical(levels, **options)})


def test_a_parquet_category_of_numbers_is_a_category(load):
    frame = parquet([10, 2, 2.5, None])
    assert list(load(frame).frame.x.cat.categories) == ["2", "2.5", "10"]
    assert load(frame, models={"m": {"score": "x"}}, outcome="y").frame.x.tolist() == [10, 2, 2.5]
    assert load(frame.assign(y=pd.Categorical([0, 1, 1, 0]))).rows.cases.outcome.tolist() == [False, True, True]


@pytest.mark.parametrize("ordered", [False, True])
def test_parquet_categories_keep_their_order(load, ordered):
    frame = parquet(["high", "low", "mid", "low"], categories=["low", "none", "mid", "high"], ordered=ordered)
    found = load(frame, top={"subgroups": ["x"]})
    assert found.rows.groupings[0].labels == tuple(found.frame.x.cat.categories) == ("low", "mid", "high")


def test_the_order_of_a_parquet_files_rows_does_not_choose_the_reference(load):
    file = io.BytesIO()
    pq.write_table(pa.table({"y": [0, 1, 1, 0], "x": pa.array(list("bcab")).dictionary_encode()}), file)
    assert list(load(file.getvalue()).frame.x.cat.categories) == ["a", "b", "c"]
