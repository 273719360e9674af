import numpy as np
import pytest

from fitreport.errors import InputError


def table(*cells):
    return "y\tx\n" + "".join(f"{row % 2}\t{cell}\n" for row, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "data", "expected"),
    [
        (["1", "2", "", " ", "NA", "N/A", "NaN", "null"], {}, [1, 2]),
        (["1", "+2.", "?", "-999.0"], {"missing": ["?", "-999"]}, [1, 2]),
        (["1", "2", "-Inf"], {"missing": ["inf"]}, [1, 2]),
        (["12.5%", "0.7 %", "0"], {}, [0.125, 0.007, 0]),
        (["$1,234.50", "-$2", "$ 3"], {}, [1234.5, -2, 3]),
        (["1.234,5", "0,25"], {}, [1234.5, 0.25]),
        (["1,234", "5"], {"decimal": "."}, [1234, 5]),
        (["1,234", "5"], {"decimal": ","}, [1.234, 5]),
        (["(1,234.50)", "USD 2", "1,00,000", "4-"], {}, [-1234.5, 2, 100_000, -4]),
        (["1", "2", ".", "?", "#DIV/0!"], {}, [1, 2]),
        (["a", "b", "#REF!"], {}, ["a", "b"]),
        (["a", "None"], {}, ["a", "None"]),
        (["EU", "NA"], {"missing": []}, ["EU", "NA"]),
        (["EU", "AS", "NA"], {"missing": ["NA"]}, ["EU", "AS"]),
    ],
)
def test_cells_are_read_as_they_are_meant(cells, data, expected, load):
    ingested = load(table(*cells), **data)
    assert ingested.frame.x.tolist() == expected
    assert ingested.summary.columns[0].missing == len(cells) - len(expected)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1", "2", "oops", "4"], "'x' holds numbers, but row 3 has 'oops'"),
        (["1", "2", "-", "-", "-", "-"], "row 3 has '-'.*data.missing"),
        (["1", "inf"], "infinite in row 2"),
        (["1", "1e999"], "infinite in row 2"),
        (["1,234", "5"], "data.decimal"),
        (["1.5", "2.5", "3,5"], "one decimal mark"),
        (["$1", "2 €"], "mixes the currencies"),
        (["10%", "20"], "row 2 has '20'"),
        (["EU", "NA"], "'NA' in row 2.*data.missing"),
    ],
)
def test_a_doubtful_cell_is_refused_by_row(cells, message, load):
    with pytest.raises(InputError, match=message):
        load(table(*cells))


def test_full_precision_survives_the_text(load):
    numbers = np.random.default_rng(1).random(500).tolist()
    assert load(table(*numbers)).frame.x.tolist() == numbers


def test_na_is_missing_in_text_where_an_unused_numeric_column_has_it_too(load):
    assert load("y,x,z\n0,a,NA\n1,b,1\n1,NA,2\n").summary.dropped == {"missing value in x": 1}


@pytest.mark.parametrize("cells", [["1", "2", "3+"], ["01", "1"]])
def test_c_keeps_codes_as_they_are_written(cells, load):
    assert load(table(*cells), "y ~ C(x)").frame.x.tolist() == cells


def test_a_score_must_hold_numbers(load):
    with pytest.raises(InputError, match="must hold numbers, but row 1 has 'low'"):
        load(table("low", "high"), outcome="y", models={"m": {"score": "x"}})


def test_levels_that_differ_in_case_or_spacing_are_merged_under_the_commonest_and_named(load):
    found = load(table("NEW  YORK", "New York", "New York ", "Rome"), top={"subgroups": ["x"]})
    assert found.frame.x.tolist() == ["New York"] * 3 + ["Rome"]
    assert found.rows.groupings[0].labels == ("New York", "Rome")
    assert "merged: 'NEW  YORK', 'New York'" in found.summary.alerts[0].text


def test_match_case_keeps_genotypes_apart_and_clusters_always_are(load):
    assert load(table("AA", "Aa"), match_case=True).frame.x.tolist() == ["AA", "Aa"]
    assert load(table("aB3", "Ab3"), "y ~ 1", cluster="x").summary.clusters == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("y\tx\tz\n0\t1.234\t0,5\n1\t5\t1\n", 1234),
        ("y;x;z\n0;1,234;0,5\n1;5;1\n", 1.234),
        ("y;x;z\n0;1.234;0.5\n1;5;1\n", 1.234),
        ('y,x,z\n0,"1,234",0.5\n1,5,1\n', 1234),
    ],
)
def test_another_column_settles_a_doubtful_mark(text, expected, load):
    assert load(text).frame.x[0] == expected
