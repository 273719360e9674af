import gzip
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from fitreport.data.readers.separators import SEPARATORS, find_separator
from fitreport.errors import InputError

CLEAN = "y,x,g\n0,1.5,é\n1,2,b\n1,3,b\n"


@pytest.mark.parametrize(
    ("content", "data"),
    [
        (CLEAN, {}),
        ("\ufeff" + CLEAN.replace("\n", "\r\n"), {}),
        (CLEAN.replace("\n", "\r"), {}),
        (CLEAN.replace(",", "\t"), {}),
        (CLEAN.replace(",", " , "), {}),
        (CLEAN.replace(",", "   ").replace("\n", " \n "), {}),
        (CLEAN.replace(",", ";").replace(".", ","), {}),
        ("\n" + CLEAN.replace("\n", "\n\n"), {}),
        (CLEAN.replace("\n", ",\n"), {}),
        ("y,x,g\n0,1.5,é,\n1,2,b,\n1,3,b,\n", {}),
        ('"",y,x,g,"a;b"\n1,0,1.5,é,"p,""q""\nr"\n2,1,2,b,s\n3,1,3,b,t\n', {}),
        ("0;1,5;é\n1;2,0;b\n1;3,0;b\n", {"columns": ["y", "x", "g"]}),
        (CLEAN.encode("cp1252"), {"encoding": "cp1252"}),
        (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
        (gzip.compress(CLEAN.encode(), mtime=0), {}),
        (pd.DataFrame({"y": [False, True, True], "x": [1.5, 2, 3], "g": ["é", "b", "b"]}, index=[7, 2, 4]), {}),
    ],
)
def test_each_way_of_saving_a_table_gives_the_same_rows(content, data, load):
    ingested = load(content, "y ~ x + g", **data)
    assert ingested.frame.to_dict("list") == {"x": [1.5, 2, 3], "g": ["é", "b", "b"]}
    assert ingested.rows.cases.outcome.tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("content", "data", "message"),
    [
        ("", {}, "empty"),
        ("y,x\n", {}, "no rows"),
        ("y,x,x\n0,1,2\n1,2,3\n", {}, "more than one column is named 'x'"),
        ("y,g,x\n0,a,1\n1,b,5,2\n", {}, "row 2 has 4 cells"),
        ("y,x,g\n0,1,a\n1,2\n", {}, "row 2 has 2 cells"),
        ("y,x\n1,0,1\n2,1,2\n", {}, "row 1 has 3 cells"),
        ('y,x,g\n0,1,a\n1,"b\n0,3,c\n', {}, "quote"),
        (CLEAN.encode("cp1252"), {}, "data.encoding"),
        (CLEAN, {"encoding": "klingon"}, "not a text encoding"),
        (CLEAN, {"columns": ["y", "x", "g"]}, "already names"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], {}, "to its end"),
        (b"PAR1 and no more", {}, "as Parquet"),
        (pd.DataFrame({"y": [0, 1], "x": [[1], [2]]}), {}, "not numbers or text"),
        (pd.DataFrame({"y": [0], "x": [1]})[:0], {}, "no rows"),
    ],
)
def test_a_file_that_cannot_be_read_safely_is_refused(content, data, message, load):
    with pytest.raises(InputError, match=f"^data: .*{message}"):
        load(content, **data)


@pytest.mark.parametrize(
    ("content", "separator"),
    [
        ("0,77;0,03\n0,26;0,57\n", "semicolon"),
        ("0,77\t0,03\n0,26\t0,57\n", "tab"),
        ("  y     x\n  0   1,5\n 10 112,5\n", "space"),
        ('1 "Lee, Ann" 22\n0 "Wu, Bo" 38\n', "space"),
        ("y,full name\n0,Ann B Lee\n1,Bo C Wu\n", "comma"),
        ("y, g\nyes, a\nno, b\n", "comma"),
        ("y | g\nyes | a\nno | b\n", "vertical bar"),
        ("y,tags\n0,a|b|c\n1,d|e|f\n", "comma"),
    ],
)
def test_a_separator_is_told_from_the_same_sign_within_cells(content, separator):
    assert SEPARATORS[find_separator(content.splitlines(keepends=True))] == separator


def test_two_separators_that_fit_equally_well_need_a_choice(load):
    content = "y;x|z\n0;a|b\n1;c|d\n"
    with pytest.raises(InputError, match=r"a semicolon or a vertical bar.*data\.separator"):
        load(content, "y ~ 1")
    assert load(content, "y ~ 1", separator=";").summary.rows_used == 2


@pytest.mark.parametrize("rows", ["0,1,5\n1,2\n0,3,6\n", "1,2\n0,1,5\n", "0,1,5\n1,2"])
def test_a_short_row_is_refused_as_the_lost_cell_could_be_any(rows, load):
    with pytest.raises(InputError, match=r"has 2 cells.*empty cells at its end"):
        load("y,x,z\n" + rows)


@pytest.mark.parametrize(("codec", "name"), [("utf-8", "UTF-8"), ("utf-16-le", "UTF-16"), ("utf-16-be", "UTF-16")])
def test_a_byte_order_mark_outranks_the_config(codec, name, load):
    found = load(("\ufeff" + CLEAN).encode(codec), "y ~ g", encoding="cp1252")
    assert (found.frame.g[0], found.summary.reading["Encoding"]) == ("é", name)


def test_a_repeated_name_does_no_harm_when_it_is_not_used(load):
    assert load("z,z,x,y\n9,9,1,0\n9,9,2,1\n").frame.x.tolist() == [1, 2]


@pytest.mark.parametrize("x", [np.array([0.3, 0.1], np.float32), [Decimal("0.3"), Decimal("0.1")]])
def test_narrow_parquet_numbers_equal_their_shortest_decimal(x, load):
    assert load(pd.DataFrame({"y": [0, 1], "x": x})).frame.x.tolist() == [0.3, 0.1]


def test_parquet_nulls_are_missing_and_its_categories_stay_categories(load):
    frame = pd.DataFrame(
        {
            "y": pd.array([0, 1, None, 1, 0], "Int8"),
            "x": pd.array([1, 2, 3, None, 5], "Float32"),
            "g": pd.Categorical(["2", "1", "3", "1", None]),
        }
    )
    ingested = load(frame, "y ~ .")
    assert ingested.rows.cases.row.tolist() == [1, 2]
    assert ingested.frame.g.cat.categories.tolist() == ["1", "2"]
