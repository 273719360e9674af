import io
import struct
import sys
import zipfile
from datetime import date, datetime

import openpyxl
import pytest

from fitreport.data.readers import workbook
from fitreport.errors import InputError

TABLE = [["y", "x"], [0, 1.5], [1, 2], [1, 3]]


def saved(edit=lambda sheet: None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        edit(sheet)
    book.save(file)
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def ods(stray=None):
    """TABLE, and a number at the row and column `stray`."""

    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in TABLE)
    if stray:
        rows += f'<table:table-row table:number-rows-repeated="{stray[0]}"><table:table-cell/></table:table-row>'
        rows += f'<table:table-row><table:table-cell table:number-columns-repeated="{stray[1]}"/>{cell(1)}'
        rows += "</table:table-row>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="Data">{rows}</table:table>',
        }
    )


def xlsb(stray=None):
    """The same, in the fewest records that make a binary workbook."""

    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    def cell(row, column, value):
        kind, body = (6, wide(value)) if isinstance(value, str) else (5, struct.pack("<d", value))
        return record(0, struct.pack("<I13x", row)) + record(kind, struct.pack("<I4x", column) + body)

    cells = b"".join(cell(row, *each) for row, values in enumerate(TABLE) for each in enumerate(values))
    cells += cell(*stray, 1) if stray else b""
    link = '<Relationships><Relationship Id="r" Type="{}" Target="{}"/></Relationships>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
    return zipped(
        {
            "_rels/.rels": link.format(kinds + "officeDocument", "xl/workbook.bin"),
            "xl/_rels/workbook.bin.rels": link.format(kinds + "worksheet", "worksheets/sheet1.bin"),
            "xl/workbook.bin": record(156, bytes(8) + wide("r") + wide("Data")) + record(144) + record(132) * 2,
            "xl/worksheets/sheet1.bin": record(148, bytes(16)) + record(145) + cells + record(146),
        }
    )


def test_a_table_is_found_among_titles_gaps_errors_and_totals(load):
    rows = [
        [],
        [None, "Loans"],
        [None, "t", "y", None, "x"],
        [None, date(2024, 1, 30), False, None, 0.1 + 0.7],
        [],
        [None, datetime(2024, 1, 31, 23), True, None, " 2 "],
        [None, "2024-01-02", True, None, "#DIV/0!"],
        [None, "Total", 2, None, 2.8],
    ]
    found = load(saved(Data=rows), time="t")
    assert found.frame.x.tolist() == [0.1 + 0.7, 2]
    assert (found.summary.dropped, found.summary.latest_time) == ({"missing value in x": 1}, "2024-01-31")
    assert found.summary.reading["Column names"] == "from row 3"


def test_the_largest_sheet_is_read_and_the_others_are_named(load):
    reading = load(saved(Notes=[["Read me"]], Data=TABLE)).summary.reading
    assert reading["Sheet"] == "Data"
    assert "'Notes'" in reading["Sheets not read"]


def test_sheets_with_the_same_columns_need_a_choice(load):
    content = saved(Train=TABLE, Test=TABLE[:3])
    with pytest.raises(InputError, match=r"'Train', 'Test'.*data\.sheet"):
        load(content)
    with pytest.raises(InputError, match="Did you mean 'Test'"):
        load(content, sheet="Tset")
    assert load(content, sheet="test").summary.rows_read == load(content, sheet=3).summary.rows_read == 2


def test_a_cell_merged_down_a_column_fills_its_rows(load):
    assert load(saved(lambda sheet: sheet.merge_cells("B2:B3"), Data=TABLE)).frame.x.tolist() == [1.5, 1.5, 3]


def test_stored_numbers_are_not_changed_by_a_decimal_comma(load):
    assert load(saved(Data=[["y", "x"], [0, 1.234], [1, "2,5"]]), decimal=",").frame.x.tolist() == [1.234, 2.5]


def test_a_stray_cell_far_from_the_table_is_refused_before_it_is_loaded(load):
    with pytest.raises(InputError, match="stray cell"):
        load(saved(lambda sheet: sheet.cell(1_000_000, 16_000, "x"), Data=TABLE))


@pytest.mark.parametrize("write", [ods, xlsb])
def test_other_kinds_of_workbook_are_read(write, load):
    assert load(write()).frame.x.tolist() == [1.5, 2, 3]


@pytest.mark.parametrize("write", [ods, xlsb])
def test_the_limit_on_cells_holds_for_other_kinds_of_workbook(write, load, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_SHEET_CELLS", 1000)
    with pytest.raises(InputError, match="span over 1,000 cells"):
        load(write(stray=(100, 100)))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux bounds a process's memory")
@pytest.mark.parametrize("write", [ods, xlsb])
def test_a_sheet_too_large_to_load_is_refused_and_does_not_abort_the_run(write, load):
    with pytest.raises(InputError, match=r"900 MB to load.*stray cell"):
        load(write(stray=(90_000, 1_000)))


def test_a_damaged_xls_is_refused(load):
    with pytest.raises(InputError, match="as a workbook"):
        load(b"\xd0\xcf\x11\xe0" + bytes(600))


def test_a_workbook_may_unpack_only_so_far(load, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_WORKBOOK_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to"):
        load(saved(Data=TABLE))


def test_a_damaged_workbook_is_refused(load):
    with pytest.raises(InputError, match="as a workbook"):
        load(saved(Data=TABLE)[:-200])


LONG = [["y", "x"], *([row % 2, row] for row in range(40))]


@pytest.mark.parametrize(("top", "left", "height"), [(1, 4, 3), (8, 5, 4), (1, 4, 25), (1, 4, 60)])
def test_a_side_table_is_skipped(top, left, height, load):
    def add(sheet):
        for row in range(height):
            sheet.cell(top + row, left, f"code {row}" if row else "x")

    found = load(saved(add, Data=LONG), "y ~ .")
    assert (found.frame.to_dict("list"), found.summary.rows_read) == ({"x": list(range(40))}, 40)
    assert found.summary.reading["Side table skipped"] == f"column {'DE'[left - 4]}"


def test_a_column_beyond_a_spacer_stays_though_its_last_rows_are_empty(load):
    rows = [["y", "z", None, "x"], *([row % 2, 1, None, row if row < 35 else None] for row in range(40))]
    assert load(saved(Data=rows)).summary.rows_used == 35


def test_hidden_rows_are_read_and_counted(load):
    def hide(sheet):
        for row in (3, 4, 99) if sheet.title == "Data" else (2,):
            sheet.row_dimensions[row].hidden = True

    summary = load(saved(hide, Notes=[["a"], ["b"]], Data=LONG)).summary
    assert (summary.rows_used, summary.reading["Hidden rows read"]) == (40, "2")
    assert "hidden" in summary.alerts[0].text


def test_filtered_rows_are_counted_in_an_open_document(load):
    with zipfile.ZipFile(io.BytesIO(ods())) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    members["content.xml"] = members["content.xml"].replace(
        "<table:table-row", '<table:table-row table:visibility="filter"', 2
    )
    assert load(zipped(members)).summary.reading["Hidden rows read"] == "1"
