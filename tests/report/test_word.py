"""report.docx, read back with python-docx and as the archive that it is."""

from io import BytesIO
from zipfile import ZipFile

import docx
import pytest
from report.pages import MANIFEST, rows, settings

from fitreport.report import topics
from fitreport.report.renderers.word import to_docx
from fitreport.report.view import View

TITLE = "Riesgo </w:t> & 風險 $x^2$"
REPORT = {"sections": ["data", "calibration"], "notes": {"data": "Checked **twice**.\n\n- by hand"}}


@pytest.fixture(scope="module")
def view(analyse):
    return View(*analyse(settings({"m": {"formula": "x"}}, title=TITLE, report=REPORT), rows()))


@pytest.fixture(scope="module")
def written(view):
    return to_docx(view, MANIFEST, None)


def styled(document, style):
    return [line.text for line in document.paragraphs if line.style.name == style]


def test_it_has_real_headings_with_a_place_for_the_decision_and_users_text_as_text(written):
    document = docx.Document(BytesIO(written))
    assert styled(document, "Heading 1") == ["1 Summary", "2 Data", "3 Calibration", "4 Findings and decision"]
    assert styled(document, "Title") == [TITLE] == [document.core_properties.title]
    assert styled(document, "List Bullet") == ["by hand"]


def test_its_tables_and_pictures_are_those_of_the_other_formats_with_captions_and_alt_text(view, written):
    document, blocks = (
        docx.Document(BytesIO(written)),
        [b for each in topics.build(view, MANIFEST) for b in each.blocks],
    )
    tables, figures = ([block for block in blocks if block.kind == kind] for kind in ("table", "figure"))
    for table, block in zip(document.tables, tables, strict=True):
        shown = [[cell.text.split("\n")[0] for cell in row.cells] for row in table.rows[1:]]
        assert shown == [[cell.text + cell.mark for cell in row] for row in block.rows]
    assert document.element.xpath("//wp:docPr/@descr") == [panel.alt for each in figures for panel in each.panels]
    assert len(document.element.xpath("//w:fldSimple[starts-with(@w:instr, 'SEQ')]")) == len(tables) + len(figures)
    assert set(document.element.xpath("//w:hyperlink/@w:anchor")) <= set(
        document.element.xpath("//w:bookmarkStart/@w:name")
    )


def test_the_same_inputs_give_the_same_bytes_with_no_time_of_day(view, written):
    assert to_docx(view, MANIFEST, None) == written
    assert {member.date_time for member in ZipFile(BytesIO(written)).infolist()} == {(1980, 1, 1, 0, 0, 0)}
