import csv
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fitreport.config.schema import Data
from fitreport.data.readers import open_table, records, text
from fitreport.data.readers.quotes import Dialect
from fitreport.errors import InputError

ROWS = [f"{row % 2},{row % 7}.5,ok" for row in range(40)]
SIDE = [["x", "rate"], ["a", "0.5"], ["b", "0.25"]]


def table(rows=ROWS, header="y,x,note"):
    return "\n".join([header, *rows]) + "\n"


def warnings(found):
    return " ".join(alert.text for alert in found.summary.alerts)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.text('aé,;\t"\n', max_size=4), min_size=1, max_size=4), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.integers(1, 30),
)
def test_what_pythons_writer_wrote_is_read_back_wherever_the_blocks_end(rows, separator, size):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator="\n").writerows(rows)
    text = file.getvalue()
    batches = records.records((text[start : start + size] for start in range(0, len(text), size)), Dialect(separator))
    assert [batch.row(row) for batch in batches for row in range(len(batch))] == rows


@pytest.mark.parametrize(("name", "pack"), [("a.csv.gz", bytes), ("a.csv", gzip.compress)])
def test_a_name_has_no_say_in_whether_a_file_is_gzipped(name, pack, tmp_path):
    (tmp_path / name).write_bytes(pack(table().encode()))
    assert open_table(Data(path=str(tmp_path / name))).names == ("y", "x", "note")


@pytest.mark.parametrize(("separator", "last", "cell"), [(",", 4, '"'), ("\t", 30, '"'), (" ", 30, '12"')])
@pytest.mark.parametrize("order", [1, -1])
def test_rows_between_stray_quotes_are_refused_until_a_key_settles_them(separator, last, cell, order, load):
    rows = [row.split(",") for row in ["y,x,note", *ROWS]]
    rows[4][2], rows[last + 1][2] = '"', cell
    content = "".join(separator.join(row[::order]) + "\n" for row in rows)
    with pytest.raises(InputError, match=rf"like {last - 3} whole row.* line 5\. .*data\.multiline"):
        load(content, separator=separator)
    assert load(content, separator=separator, multiline=False).summary.rows_used == 40
    assert load(content, separator=separator, multiline=True).summary.rows_used == 43 - last


@pytest.mark.parametrize("later", ["1,2,ok", '1,2,"a, b"'])
def test_a_stray_quote_is_a_plain_character_where_only_that_gives_a_table(later, load):
    content = table(['1,2,"', *ROWS, later])
    summary = load(content).summary
    assert (summary.rows_used, "Stray quotes" in summary.reading) == (42, True)
    with pytest.raises(InputError, match="'note' has a stray quote"):
        load(content, "y ~ x + note")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (
            [r'"a 5\" pipe, bent"', r'"6\""', r'"C:\\a, \"b\""', r"C:\d"],
            ['a 5" pipe, bent', '6"', r'C:\a, "b"', r"C:\d"],
        ),
        (['"\\"a\\",\nb"', "c"], ['"a",\nb', "c"]),
        ([r'"C:\a\"', r'"\\b, ""c"""'], ["C:\\a\\", r'\\b, "c"']),
    ],
)
def test_backslashes_escape_quotes_only_where_the_file_bears_that_out(written, meant, tmp_path, monkeypatch):
    monkeypatch.setattr(text, "BLOCK", 1000)
    (tmp_path / "a.csv").write_text(table(["0,ok,1"] * 700 + [f"1,{cell},2" for cell in written], "y,note,x"))
    [notes] = open_table(Data(path=str(tmp_path / "a.csv"))).read([1])
    assert notes.values.to_pylist() == ["ok", *meant]


@pytest.mark.parametrize(
    "below",
    [
        ['Renewed?,"Age, in\nyears",Any note', ",".join(['"{""ImportId"":""QID1""}"'] * 3)],
        ["Did you renew?,How old are you?,Note"],
    ],
)
def test_a_surveys_questions_and_codes_below_the_names_are_skipped(below, load):
    summary = load(table([*below, *ROWS])).summary
    assert (summary.rows_read, summary.reading["Rows of descriptions skipped below the names"]) == (40, str(len(below)))


def test_an_address_over_several_lines_is_no_swallowed_row(load):
    assert not warnings(load(table([*ROWS, '1,2,"12 High St\nLeeds, Yorkshire, UK"'])))


@pytest.mark.parametrize("header", ["y,x,note", '"y","x","note"'])
@pytest.mark.parametrize("last", ["1,2,ok", '1,2,"a, b"', '1,2,"a"'])
def test_an_unclosed_quote_in_a_title_is_passed_over_or_named(header, last, load):
    content = 'Loans\n"By region, 2024\n' + table([*ROWS, last, *ROWS], header)
    if '"' in header or last.endswith('"a"'):
        with pytest.raises(InputError, match=r"Line 2 opens a quote|first at line 2"):
            load(content)
    else:
        assert load(content).summary.rows_used == 81


def test_a_last_row_that_an_open_quote_makes_one_cell_is_not_taken_for_a_note(load):
    with pytest.raises(InputError, match="row 41"):
        load(table([*ROWS, '"1,2,ok']))


def test_an_open_quote_is_not_followed_without_end(load, monkeypatch):
    monkeypatch.setattr(records, "MAX_ROW_CHARACTERS", 100)
    with pytest.raises(InputError, match=r"row at line 2 .* the limit"):
        load(table(['0,1,"', *ROWS]), multiline=True)


@pytest.mark.parametrize("again", ["y,x,note", '\ufeff"y","x","note"', "Y, X, NOTE", "Page 2\ny,x,note"])
def test_a_repeated_header_is_named(again, load):
    with pytest.raises(InputError, match="repeats the header"):
        load(table([*ROWS, again, *ROWS]))


@pytest.mark.parametrize("name", ["{}", '"case {}"'])
def test_row_names_before_an_empty_last_column_are_refused_until_a_key_settles_them(name, load):
    content = table([f"{name.format(row + 1)},{row // 20},{row % 2},{row}," for row in range(40)], "z,y,x,note")
    with pytest.raises(InputError, match=r"data\.row_names"):
        load(content, outcome="y")
    named, plain = load(content, row_names=True), load(content, row_names=False)
    assert (named.frame.x.tolist(), plain.frame.x.tolist()) == (list(range(40)), [0, 1] * 20)
    assert not warnings(named) + warnings(plain)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("y,x,note", "car {k},{y},{k},"),
        ("y,x,note", "car {k},{y},{k},ok"),
        ('"y","x","note"', '"car {k}",{y},{k},"ok"'),
        ("serial,y,x", "{k},{y},{k},"),
        ("x,y", "{k},{y},"),
    ],
)
def test_row_names_are_taken_or_not_where_only_one_reading_has_an_outcome(header, row, load):
    found = load(table([row.format(k=k, y=k % 2) for k in range(40)], header), outcome="y")
    assert (found.summary.events, found.frame.x.tolist()) == (20, list(range(40)))


def test_short_rows_are_padded_and_counted_when_asked(load):
    content = table(["1,2", *ROWS, "0", "0,3"])
    with pytest.raises(InputError, match=r"data\.pad_short_rows"):
        load(content)
    summary = load(content, pad_short_rows=True).summary
    assert (summary.rows_read, summary.dropped) == (43, {"missing value in x": 1})
    assert summary.reading["Short rows filled with empty cells"] == "3"
    with pytest.raises(InputError, match="has 4 cells"):
        load(table([*ROWS, "1,2,3,4"]), pad_short_rows=True)


@pytest.mark.parametrize("header", ["y\u200b,\ufeffx,note", "ｙ,ｘ,note"])
def test_a_name_matches_through_invisible_characters_and_full_width_letters(header, load):
    assert load(table(header=header)).summary.rows_used == 40


@pytest.mark.parametrize(("other", "warns"), [("x.", True), ("X", False), ("note.", False)])
def test_a_column_in_use_is_told_from_its_near_namesake(other, warns, load):
    assert ("full stop" in warnings(load(table(header=f"y,x,{other}")))) == warns


def test_a_column_in_use_whose_name_looks_just_like_anothers_is_refused(load):
    with pytest.raises(InputError, match="invisible character"):
        load(table(header="y,x,x\u200b"))


def test_a_side_table_is_skipped_in_a_sheet_saved_as_text(load):
    side = [*SIDE, *[["", ""]] * 38]
    found = load("".join(f"{row},,{a},{b}\n" for row, (a, b) in zip(["y,x,note", *ROWS], side, strict=True)), "y ~ .")
    assert (list(found.frame), found.summary.rows_used) == (["x", "note"], 40)
