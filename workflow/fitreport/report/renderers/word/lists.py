"""The lists of an author's note. Word counts on through all lists that share a numbering, so each gets its own."""

from typing import Any

from docx.document import Document
from docx.shared import Mm
from docx.text.paragraph import Paragraph

from fitreport.report.custom.notes import Item
from fitreport.report.renderers.word.styles import element

INDENT = 6.35
"""In millimetres, for each level: that of Word's own list styles."""


def list_style(item: Item) -> str:
    return "List Bullet" if item.number is None else "List Number"


class Lists:
    def __init__(self, document: Document) -> None:
        self._numbering: Any = document.part.numbering_part.element
        self._open: dict[int, tuple[int, int]] = {}
        """By depth: the numbering of the latest numbered list, and the number that it gives next."""

    def place(self, line: Paragraph, item: Item) -> None:
        line.paragraph_format.left_indent = Mm(INDENT * (item.depth + 1))
        if not item.opens_item or item.number is None:
            return
        numbering, following = self._open.get(item.depth, (0, None))
        # An empty item has no paragraph, and still takes a number.
        if item.opens_list or following != item.number:
            numbering = self._starting_at(item.number)
        self._open[item.depth] = numbering, item.number + 1
        line.paragraph_format.first_line_indent = Mm(-INDENT)
        own = line._p.get_or_add_pPr().get_or_add_numPr()
        own.get_or_add_ilvl().val, own.get_or_add_numId().val = 0, numbering

    def _starting_at(self, first: int) -> int:
        number = 1 + max(map(int, self._numbering.xpath("w:abstractNum/@w:abstractNumId")))
        definition = element(self._numbering, "abstractNum", abstractNumId=str(number))
        self._numbering.xpath("w:num")[0].addprevious(definition)
        level = element(definition, "lvl", ilvl="0")
        for tag, value in (("start", str(first)), ("numFmt", "decimal"), ("lvlText", "%1.")):
            element(level, tag, val=value)
        return self._numbering.add_num(number).numId
