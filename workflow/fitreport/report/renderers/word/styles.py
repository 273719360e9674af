"""An empty Word document with the report's page and styles, and the pieces of Word's XML that python-docx lacks."""

from datetime import datetime
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from fitreport.report.drawing.canvas import NOT_XML

TEXT_WIDTH = 173
"""In millimetres, as in the PDF."""
PAPERS = {"A4": (210, 297), "Letter": (215.9, 279.4)}
INK, NAVY, GREY, RED = "1D252D", "123F68", "56616C", "861616"
FIXED_WIDTH = "Courier New"
TONES = {"pass": "00634B", "fail": "A31D1D", "inconclusive": "8F4200"}
# By name: the size, the colour, whether bold, the space before and after, and the fill.
STYLES = {
    "Normal": (9.5, INK, False, 0, 6, ""),
    "Title": (17, NAVY, True, 0, 2, ""),
    "Subtitle": (9, GREY, False, 0, 0, ""),
    "Heading 1": (13, NAVY, True, 12, 5, ""),
    "Heading 2": (10.5, INK, True, 9, 4, ""),
    "Caption": (8, GREY, False, 8, 3, ""),
    "Header": (7.5, GREY, False, 0, 0, ""),
    "Footer": (7.5, GREY, False, 0, 0, ""),
    "Verdict": (10.5, NAVY, False, 0, 6, "EAF1F8"),
    "Alarm": (10.5, RED, False, 0, 6, "FBECEB"),
    "Grave": (8.5, INK, False, 0, 4, "FBECEB"),
    "Caution": (8.5, INK, False, 0, 4, "FDF4EA"),
    "Note": (8.5, INK, False, 0, 4, "F4F6F8"),
    "Entry": (8.5, INK, False, 0, 2, ""),
    "Listing": (7.5, INK, False, 0, 6, ""),
    "Table Text": (7.5, INK, False, 1, 1, ""),
    "Table Note": (7, GREY, False, 2, 8, ""),
    "Contents": (9, NAVY, False, 0, 0, ""),
}


def blank(paper: str, title: str, day: datetime) -> Document:
    document = docx.Document()
    page, about = document.sections[0], document.core_properties
    page.page_width, page.page_height = (Mm(side) for side in PAPERS[paper])
    page.left_margin = page.right_margin = Mm((PAPERS[paper][0] - TEXT_WIDTH) / 2)
    page.top_margin = page.bottom_margin = Mm(18)
    page.header_distance = page.footer_distance = Mm(9)
    page.different_first_page_header_footer = True
    about.title, about.author, about.comments, about.language = clean(title)[:255], "fitreport", "", "en-GB"
    about.created = about.modified = day
    for name, look in STYLES.items():
        _define(document, name, *look)
    page.header.paragraphs[0].text = clean(title)[:120]
    for footer in (page.footer.paragraphs[0], page.first_page_footer.paragraphs[0]):
        footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        footer.add_run("Page ")
        field(footer, "PAGE", "1")
    return document


def clean(text: str) -> str:
    """Replaces control characters, which XML cannot hold, by spaces."""
    return "\n".join(NOT_XML.sub(" ", line) for line in text.split("\n"))


def element(parent: Any, tag: str, **attributes: str) -> Any:
    child = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})
    parent.append(child)
    return child


def field(paragraph: Paragraph, code: str, shown: str, is_bold: bool = False) -> None:
    """Adds a value that Word keeps up to date, such as a page number."""
    run = paragraph.add_run(shown)
    run.bold = is_bold or None
    element(paragraph._p, "fldSimple", instr=code).append(run._r)


def _define(
    document: Document, name: str, size: float, colour: str, is_bold: bool, before: int, after: int, fill: str
) -> None:
    known = name in document.styles
    style: Any = document.styles[name] if known else document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    # The template's theme fonts would overrule any that is named.
    style.element._remove_rPr()
    style.font.name = FIXED_WIDTH if name == "Listing" else "Arial"
    style.font.size, style.font.bold, style.font.color.rgb = Pt(size), is_bold, RGBColor.from_string(colour)
    if fill:
        element(style.element.get_or_add_pPr(), "shd", val="clear", color="auto", fill=fill)
    layout = style.paragraph_format
    layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), 1.08
    layout.keep_with_next = name.startswith(("Heading", "Caption"))
