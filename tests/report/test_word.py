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
LISTS = "1. a\n2. b\n\n   more on b\n\n   1. inner\n3. c\n\nThen:\n\n7. d\n8. e"
NOTES = {"data": "Checked **twice**.\n\n- by hand\n\n1. first", "calibration": LISTS}
REPORT = {"sections": ["data", "calibration"], "notes": NOTES}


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


def test_each_numbered_list_counts_from_its_own_first_number(written):
    document, following, shown = docx.Document(BytesIO(written)), {}, {}
    numbering = document.part.numbering_part.element
    for line in (line for line in document.paragraphs if line.style.name == "List Number"):
        (own,) = line._p.xpath("w:pPr/w:numPr/w:numId/@w:val")
        (shared,) = numbering.xpath(f"w:num[@w:numId={own}]/w:abstractNumId/@w:val")
        (start,) = numbering.xpath(f"w:abstractNum[@w:abstractNumId={shared}]/w:lvl/w:start/@w:val")
        shown[line.text] = following.get(shared, int(start))
        following[shared] = shown[line.text] + 1
    assert shown == {"first": 1, "a": 1, "b": 2, "inner": 1, "c": 3, "d": 7, "e": 8}


def test_the_same_inputs_give_the_same_bytes_with_no_time_of_day(view, written):
    assert to_docx(view, MANIFEST, None) == written
    assert {member.date_time for member in ZipFile(BytesIO(written)).infolist()} == {(1980, 1, 1, 0, 0, 0)}
