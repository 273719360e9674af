import gzip

import pytest

from fitreport.data.readers import text
from fitreport.errors import InputError

ROWS = "a,0,1.5\nb,1,2\nb,1,3\na,0,4\n"
CLEAN = "g,y,x\n" + ROWS
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.mark.parametrize(
    ("content", "data"),
    [
        ("Loans, by region\n\n" + CLEAN, {}),
        ("Loans,,\nExported:,2024-01-31,\n,,\n" + CLEAN, {}),
        ("# made by a, b, c and d\n" + CLEAN, {}),
        ("Loans, 2024\nDraft, again\n" + SEMICOLONS, {}),
        ("\ufeffsep=;\r\n" + SEMICOLONS, {}),
        ("".join(f",{line.replace(',', ',,', 1)},\n" for line in CLEAN.splitlines()), {}),
        (CLEAN.replace("\n", "\n,,\n"), {}),
        (CLEAN + "Total,2,10.5\n", {}),
        (CLEAN + "Average,,2.6\nTotal,,10.5\n\nSource: the ledger\n", {}),
        (CLEAN + "(4 rows affected)\n", {}),
        (CLEAN.replace("g,y,x", " G , Y ,X"), {}),
        ("".join(f'"{name}",{line}\n' for name, line in zip(["a\nb", *"1234"], CLEAN.split(), strict=True)), {}),
        ("y,x,g\n" + '0,1.5,  "a"\n1,2,  "b"\n1,3,  "b"\n0,4,  "a"\n', {}),
        ('"g" "y" "x"\n"1" "a" 0 1.5\n"2" "b" 1 2\n"3" "b" 1 3\n"4" "a" 0 4\n', {}),
        (CLEAN.replace(",", "\t").encode("utf-16"), {}),
        (gzip.compress(CLEAN.encode("utf-16"), mtime=0), {}),
        (("Größe\n" + CLEAN).encode("cp1252"), {"encoding": "cp1252"}),
        ("Loans\n" + ROWS, {"columns": ["g", "y", "x"]}),
        ("p,q,r\n" + CLEAN, {"header_row": 2}),
        ("p,q,r\n" + ROWS, {"header_row": 1, "columns": ["g", "y", "x"]}),
    ],
)
def test_what_stands_round_the_table_changes_no_figure(content, data, load):
    found = load(content, "y ~ x + g", **data)
    assert list(found.frame.to_dict("list").values()) == [[1.5, 2, 3, 4], ["a", "b", "b", "a"]]
    assert (found.summary.rows_read, found.summary.events) == (4, 2)


def test_a_gap_below_the_header_does_not_make_the_first_row_a_header(load):
    assert load("g,h,y,x\n\na,c,no,1\nb,d,yes,2\nb,d,yes,3\n").summary.rows_used == 3


def test_the_summary_says_what_was_skipped(load):
    reading = load("Loans\n" + CLEAN + ",,\nTotal,2,10.5\n").summary.reading
    assert (reading["Column names"], reading["Rows skipped above the table"]) == ("from row 2", "1")
    assert (reading["Empty rows skipped"], reading["Totals and notes skipped below the table"]) == ("1", "'Total'")


@pytest.mark.parametrize("name", ["Average", "Total Recall"])
def test_a_full_last_row_that_only_sounds_like_a_total_is_kept(name, load):
    assert load(f"{CLEAN}{name},1,5\n").summary.rows_used == 5


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ROWS, r"looks like data.*data\.columns"),
        (CLEAN + ",2,10.5\n", "Only row 5 has '2'"),
        (CLEAN + CLEAN, "row 5 repeats the header"),
        (CLEAN + "a note\n" + ROWS, "row 5 has 1 cells"),
        (CLEAN + ROWS * 100 + 'a,"0\n' + ROWS, "quote"),
        (CLEAN + "a,0,1\0\n", "line 6 holds a NUL"),
        ("<html><table></table></html>", "web page"),
        ("," * 30_000 + "x\n", "the limit is 20,000"),
    ],
    ids=lambda value: value[-20:].replace("\0", ""),
)
def test_what_cannot_be_skipped_safely_is_refused(content, message, load):
    with pytest.raises(InputError, match=message):
        load(content)


def test_a_gzipped_file_may_expand_only_so_far(load, monkeypatch):
    monkeypatch.setattr(text, "FREE_EXPANSION_BYTES", 1000)
    with pytest.raises(InputError, match="200 times its size"):
        load(gzip.compress((CLEAN + ROWS * 50_000).encode()))


def test_every_misspelt_column_is_named_at_once_with_its_key(load):
    models = {"a": {"formula": "bda ~ agee + incme"}, "b": {"score": "scor"}}
    with pytest.raises(InputError) as refusal:
        load("bad,age,income,score,site\n0,1,2,3,a\n", models=models, cluster="stie", top={"subgroups": ["sit"]})
    for part in ("'bad'?", "'age'?", "'income'?", "'score'?", "models.a.formula", "models.b.score", "data.cluster"):
        assert part in str(refusal.value)
    assert str(refusal.value).count("'site'?") == 2


def test_identifiers_01_and_1_are_two_subgroups(load):
    assert load("y,x,g\n0,1,01\n1,2,1\n", top={"subgroups": ["g"]}).rows.groupings[0].labels == ("01", "1")


def test_a_score_saved_as_a_percentage_is_a_fraction(load):
    assert load("y,s\n0,12.5%\n1,80%\n", outcome="y", models={"m": {"score": "s"}}).frame.s.tolist() == [0.125, 0.8]


@pytest.mark.parametrize(("cell", "form"), [("45322.5", "excel"), ("1706700000", "unix"), ("31JAN2024:10:00:00", None)])
def test_counts_of_time_and_sas_timestamps_are_dates(cell, form, load):
    assert load(f"y,x,t\n0,1,{cell}\n1,2,\n", time="t", date_format=form).summary.latest_time == "2024-01-31"
