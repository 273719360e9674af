import csv
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fitreport.config.schema import Data
from fitreport.data.readers import open_table, records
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
    batches = records.records((text[start : start + size] for start in range(0, len(text), size)), separator)
    assert [batch.row(row) for batch in batches for row in range(len(batch))] == rows


@pytest.mark.parametrize(("name", "pack"), [("a.csv.gz", bytes), ("a.csv", gzip.compress)])
def test_a_name_has_no_say_in_whether_a_file_is_gzipped(name, pack, tmp_path):
    (tmp_path / name).write_bytes(pack(table().encode()))
    assert open_table(Data(path=str(tmp_path / name))).names == ("y", "x", "note")


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize(("last", "cell"), [(4, '"'), (30, '"'), (30, '12"')])
@pytest.mark.parametrize("order", [1, -1])
def test_rows_between_stray_quotes_are_counted_in_a_warning(separator, last, cell, order, load):
    rows = [row.split(",") for row in ["y,x,note", *ROWS]]
    rows[4][2], rows[last + 1][2] = '"', cell
    found = load("".join(separator.join(row[::order]) + "\n" for row in rows), separator=separator)
    assert f"like {40 - found.summary.rows_read} whole row" in warnings(found)
    assert "at line 5" in warnings(found)


def test_an_address_over_several_lines_is_no_swallowed_row(load):
    assert not warnings(load(table([*ROWS, '1,2,"12 High St\nLeeds, Yorkshire, UK"'])))


@pytest.mark.parametrize("header", ["y,x,note", '"y","x","note"'])
@pytest.mark.parametrize("last", ["1,2,ok", '1,2,"a, b"', '1,2,"a"'])
def test_an_unclosed_quote_in_a_title_is_named(header, last, load):
    with pytest.raises(InputError, match=r"[Ll]ine 2 opens a quote"):
        load('Loans\n"By region, 2024\n' + table([*ROWS, last, *ROWS], header))


def test_a_last_row_that_an_open_quote_makes_one_cell_is_not_taken_for_a_note(load):
    with pytest.raises(InputError, match="line 42 opens a quote"):
        load(table([*ROWS, '"1,2,ok']))


def test_an_open_quote_is_not_followed_without_end(load, monkeypatch):
    monkeypatch.setattr(records, "MAX_ROW_CHARACTERS", 100)
    with pytest.raises(InputError, match=r"row at line 2 .* the limit"):
        load(table(['0,1,"', *ROWS]))


@pytest.mark.parametrize("again", ["y,x,note", '\ufeff"y","x","note"', "Y, X, NOTE", "Page 2\ny,x,note"])
def test_a_repeated_header_is_named(again, load):
    with pytest.raises(InputError, match="repeats the header"):
        load(table([*ROWS, again, *ROWS]))


@pytest.mark.parametrize("name", ["{}", '"case {}"'])
def test_row_names_before_an_empty_last_column_draw_a_warning_that_a_key_settles(name, load):
    content = table([f"{name.format(row + 1)},{row // 20},{row % 2},{row}," for row in range(40)], "z,y,x,note")
    assert "row names" in warnings(load(content))
    named, plain = load(content, row_names=True), load(content, row_names=False)
    assert (named.frame.x.tolist(), plain.frame.x.tolist()) == (list(range(40)), [0, 1] * 20)
    assert not warnings(named) + warnings(plain)


@pytest.mark.parametrize("note", ["", "ok"])
def test_a_refusal_that_row_names_cause_offers_the_key(note, load):
    content = table([f"car {row},{row % 2},{row},{note}" for row in range(40)])
    with pytest.raises(InputError, match=r"data\.row_names"):
        load(content)
    assert load(content, row_names=True).summary.events == 20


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


@pytest.mark.parametrize(("other", "warns"), [("x.", True), ("x\u200b", True), ("X", False), ("note.", False)])
def test_a_column_in_use_is_told_from_its_near_namesake(other, warns, load):
    assert ("full stop" in warnings(load(table(header=f"y,x,{other}")))) == warns


def test_a_side_table_is_skipped_in_a_sheet_saved_as_text(load):
    side = [*SIDE, *[["", ""]] * 38]
    found = load("".join(f"{row},,{a},{b}\n" for row, (a, b) in zip(["y,x,note", *ROWS], side, strict=True)), "y ~ .")
    assert (list(found.frame), found.summary.rows_used) == (["x", "note"], 40)
