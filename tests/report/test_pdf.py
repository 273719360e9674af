import re
from base64 import b64encode
from datetime import UTC, datetime
from io import BytesIO

import pytest
from PIL import Image
from pypdf import PdfReader
from report.pages import rows, settings
from shortcuts import blank_figures

from fitreport.report.renderers.pdf import to_pdf
from fitreport.stages.declarations import PDF_WARNINGS

DAY = datetime(2024, 5, 1, tzinfo=UTC)
FILES = {"measures.csv": "a,é\r\n1,2\r\n".encode(), "config.yaml": b"title: x\n", "manifest.json": b"{}"}


def test_attachments_come_back_byte_for_byte_with_their_types_and_relationships():
    document = PdfReader(BytesIO(to_pdf("<p>text</p>", FILES, DAY)))
    assert dict(document.attachments) == {name: [content] for name, content in FILES.items()}
    files = [file.get_object() for file in document.root_object["/AF"]]
    assert [(file["/UF"], file["/EF"]["/F"]["/Subtype"], file["/AFRelationship"]) for file in files] == [
        ("config.yaml", "/application/yaml", "/Source"),
        ("manifest.json", "/application/json", "/Supplement"),
        ("measures.csv", "/text/csv", "/Data"),
    ]


def test_the_metadata_declare_pdf_a_3b():
    metadata = PdfReader(BytesIO(to_pdf("<p>text</p>", FILES, DAY))).xmp_metadata
    assert (metadata.pdfaid_part, metadata.pdfaid_conformance) == ("3", "B")


def test_the_same_input_gives_the_same_bytes(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(int(DAY.timestamp())))
    assert to_pdf("<p>text</p>", FILES, DAY) == to_pdf("<p>text</p>", dict(reversed(FILES.items())), DAY)


def test_the_pdf_reads_no_file(tmp_path):
    sheet = tmp_path / "outside.css"
    sheet.write_text("p::after { content: 'outside' }")
    document = to_pdf(f'<link rel="stylesheet" href="{sheet.as_uri()}"><p>inside</p>', {}, DAY)
    assert PdfReader(BytesIO(document)).pages[0].extract_text().strip() == "inside"


def image(content, kind):
    return f'<img src="data:image/{kind};base64,{b64encode(content).decode()}">'


@pytest.mark.parametrize(("kind", "mode"), [("png", "RGBA"), ("png", "P"), ("jpeg", "RGB")])
def test_no_picture_asks_to_be_smoothed_which_pdf_a_forbids(kind, mode):
    Image.new(mode, (8, 8)).save(content := BytesIO(), kind)
    document = to_pdf(image(content.getvalue(), kind), {}, DAY)
    assert len(PdfReader(BytesIO(document)).pages[0].images) == 1
    assert b"/Interpolate" not in document


@pytest.mark.parametrize("word", ["القاهرة", "ירושלים"])
def test_a_figure_sets_right_to_left_text_with_the_glyphs_and_order_of_running_text(word):
    def glyphs(html):
        page = PdfReader(BytesIO(to_pdf(html, {}, DAY))).pages[0]
        streams = [page.get_contents(), *(each.get_object() for each in page["/Resources"]["/XObject"].values())]
        return b"".join(re.findall(rb"<([0-9a-f]+)>", b"".join(each.get_data() for each in streams)))

    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 99 30"><text y="20" font-family="DejaVu Sans">{word}'
    in_figure = glyphs(image(f"{svg}</text></svg>".encode(), "svg+xml"))
    assert in_figure == glyphs(f'<p style="font-family: DejaVu Sans">{word}</p>') != b""


def test_a_character_that_no_font_has_is_named(workflow):
    config = settings(replicates=0, title="Unassigned: \u0378", report={"sections": ["summary"]})
    with blank_figures():
        folder, _ = workflow(config, rows(), "pdf")
    [warning] = folder.load(PDF_WARNINGS)
    assert "no installed font has (U+0378)." in warning


def test_a_drawing_that_holds_a_picture_shows_it_and_a_broken_one_is_passed_over():
    Image.new("RGB", (8, 8)).save(content := BytesIO(), "png")
    inner = f'<image width="8" height="8" href="data:image/png;base64,{b64encode(content.getvalue()).decode()}"/>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8">{inner}</svg>'
    document = to_pdf(image(svg.encode(), "svg+xml") + image(b"<svg", "svg+xml"), {}, DAY)
    assert len(PdfReader(BytesIO(document)).pages[0].images) == 1
