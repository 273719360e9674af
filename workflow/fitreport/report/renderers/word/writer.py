"""Each kind of block, in Word's own headings, tables, captions and pictures."""

from collections import Counter
from io import BytesIO
from itertools import count
from typing import Any

from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH as ALIGN
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph as Line
from docx.text.run import Run

from fitreport.report import blocks, table_layout
from fitreport.report.custom import logo, notes
from fitreport.report.renderers.word.lists import Lists, list_style
from fitreport.report.renderers.word.pictures import Pictures
from fitreport.report.renderers.word.styles import FIXED_WIDTH, GREY, STYLES, TEXT_WIDTH, TONES, clean, element, field

PARAGRAPHS = {"verdict": "Verdict", "alarm": "Alarm", "aside": "Caution", "entry": "Entry"}
ALIGNMENTS = {"number": ALIGN.RIGHT, "stacked": ALIGN.RIGHT, "interval": ALIGN.CENTER}
SIGNED = ("Name", "Signature", "Date")
WIDTHS = {1: 0.88, 2: 0.495, 3: 0.33, 4: 0.245}
"""A panel's share of the line, by how many stand abreast."""


class Writer:
    def __init__(self, document: Document, pictures: Pictures) -> None:
        self._document, self._pictures = document, pictures
        self._numbers, self._bookmarks, self._starts_page = Counter[str](), count(1), False
        # To look a style up by name takes python-docx longer than all else.
        names = (*STYLES, "List Bullet", "List Number")
        self._styles = {name: document.styles[name].style_id for name in names}

    def header(self, title: str, about: str, picture: bytes | None) -> None:
        if picture and logo.format_of(picture) != "svg":
            _describe(self._line("Normal").add_run().add_picture(BytesIO(picture), height=Mm(10)), "Logo")
        self._line("Title", title)
        self._line("Subtitle", about)

    def section(self, key: str, title: str) -> None:
        self._bookmark(self._line("Heading 1", title), key)

    def contents(self, titles: dict[str, str]) -> None:
        self._line("Heading 2", "Contents")
        for key, title in titles.items():
            _linked(self._line("Contents"), title, key)

    def note(self, label: str, markdown: str) -> None:
        self._line("Caption", label)
        lists = Lists(self._document)
        for style, item, spans in notes.paragraphs(markdown):
            line = self._line(list_style(item) if item and item.opens_item and style == "Normal" else style)
            if item:
                lists.place(line, item)
            for text, is_strong, is_stressed in spans:
                run = line.add_run(clean(text))
                run.bold, run.italic = is_strong or None, is_stressed or None

    def add(self, block: blocks.Block) -> None:
        """Writes a block. The explorer has no form on paper, and is passed over."""
        match block:
            case blocks.Paragraph():
                self._bookmark(self._line(PARAGRAPHS.get(block.style, "Normal"), block.text, block.lead), block.anchor)
            case blocks.Heading():
                self._line("Heading 2", block.text)
            case blocks.Notice():
                self._line(block.severity.capitalize(), block.text, f"{block.label}.")
            case blocks.Listing():
                self._line("Listing", block.text)
            case blocks.Table():
                self._table(block)
            case blocks.Figure():
                self._figure(block)
            case blocks.Signatures():
                for role in block.roles:
                    line = self._line("Normal", "  ".join(f"{each} {'_' * 16}" for each in SIGNED), f"{role}\n\n")
                    line.paragraph_format.keep_together = True
            case blocks.PageBreak():
                self._starts_page = block.is_forced

    def _line(self, style: str, text: str = "", lead: str = "") -> Line:
        line = self._document.add_paragraph()
        line._p.style = self._styles[style]
        line.paragraph_format.page_break_before, self._starts_page = self._starts_page or None, False
        if lead:
            line.add_run(clean(lead if lead.endswith("\n") else f"{lead} ")).bold = True
        for place, part in enumerate(blocks.between_keys(text) if text else ()):
            run = line.add_run(clean(part))
            if place % 2:
                run.font.name = FIXED_WIDTH
        return line

    def _bookmark(self, line: Line, anchor: str) -> None:
        if anchor:
            number = str(next(self._bookmarks))
            element(line._p, "bookmarkStart", id=number, name=_bookmark_name(anchor))
            element(line._p, "bookmarkEnd", id=number)

    def _caption(self, kind: str, text: str) -> None:
        self._numbers[kind] += 1
        line = self._line("Caption", lead=kind)
        field(line, f"SEQ {kind} \\* ARABIC", str(self._numbers[kind]), is_bold=True)
        line.add_run(clean(f". {text}"))

    def _figure(self, figure: blocks.Figure) -> None:
        self._caption("Figure", figure.caption)
        for first in range(0, len(figure.panels), figure.abreast):
            line = self._line("Normal")
            line.alignment = ALIGN.CENTER
            for panel in figure.panels[first : first + figure.abreast]:
                width = Mm(TEXT_WIDTH * WIDTHS[figure.abreast])
                _describe(line.add_run().add_picture(self._pictures.png(panel.key), width=width), panel.alt)

    def _table(self, block: blocks.Table) -> None:
        self._caption("Table", block.caption)
        layout, table = table_layout.plan(block), self._document.add_table(0, len(block.columns))
        table.autofit = False
        margins = element(table._tbl.tblPr, "tblCellMar")
        table._tbl.tblPr.xpath("w:tblLook")[0].addprevious(margins)
        for side in ("left", "right"):
            element(margins, side, w="50", type="dxa")
        for column, share in zip(table.columns, layout.shares, strict=True):
            column.width = Mm(TEXT_WIDTH * share / 100)
        size = Pt(round(STYLES["Table Text"][0] * layout.size / 50) / 2) if layout.size < 100 else None
        titles = tuple(blocks.Cell(column.title, strong=True) for column in block.columns)
        for place, cells in enumerate((titles, *block.rows)):
            row, is_last = table.add_row(), place == len(block.rows)
            for tag in ("cantSplit",) if place else ("cantSplit", "tblHeader"):
                element(row._tr.get_or_add_trPr(), tag)
            for box, cell, column in zip(row.cells, cells, block.columns, strict=True):
                if not place or is_last:
                    rules = element(box._tc.get_or_add_tcPr(), "tcBorders")
                    for side in ("bottom",) if place else ("top", "bottom"):
                        element(rules, side, val="single", sz="4", color=GREY)
                line = box.paragraphs[0]
                line._p.style, line.alignment = self._styles["Table Text"], ALIGNMENTS.get(column.style)
                if column.style == "text" and column is not block.columns[0]:
                    line.paragraph_format.left_indent = Mm(1.5)
                if not is_last and (layout.is_short or not place or place - 1 in layout.held):
                    line.paragraph_format.keep_with_next = True
                runs = self._cell(line, cell)
                for run in runs if size else ():
                    run.font.size = min(filter(None, (size, run.font.size)))
        line = self._line("Table Note")
        for mark, note in block.notes:
            line.add_run(mark).font.superscript = True
            line.add_run(clean(f" {note} " if mark else f"{note} "))

    def _cell(self, line: Line, cell: blocks.Cell) -> list[Run]:
        runs = [run := _linked(line, cell.text, cell.link)]
        if cell.strong or cell.tone:
            run.bold = True
        if cell.tone:
            run.font.color.rgb = RGBColor.from_string(TONES[cell.tone])
        if cell.mark:
            runs.append(line.add_run(cell.mark))
            runs[-1].font.superscript = True
        if cell.under:
            runs.append(line.add_run(clean(f"\n{cell.under}")))
            runs[-1].font.color.rgb, runs[-1].font.size = RGBColor.from_string(GREY), Pt(6.5)
        return runs


def _linked(line: Line, text: str, anchor: str) -> Run:
    run = line.add_run(clean(text))
    if anchor:
        element(line._p, "hyperlink", anchor=_bookmark_name(anchor)).append(run._r)
    return run


def _bookmark_name(anchor: str) -> str:
    return anchor.replace("-", "_")[:40]


def _describe(picture: Any, alt: str) -> None:
    picture._inline.docPr.set("descr", clean(alt))
    # LibreOffice would leave a gap on each side, and pictures that stand abreast would no longer fit.
    picture._inline.attrib.update({"distL": "0", "distR": "0"})
