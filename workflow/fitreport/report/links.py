"""Links within the report: from a measure's name to the glossary, and from the scorecard to its sections."""

from collections.abc import Sequence
from dataclasses import replace

from fitreport.report.blocks import Block, Cell, Paragraph, Section, Table


def resolved(sections: Sequence[Section]) -> list[Section]:
    """Links measures to the glossary. A link to a section takes its title, or is plain text if that is absent."""
    titles = {section.key: section.title for section in sections}
    blocks = (block for section in sections for block in (*section.blocks, *section.details))
    entries = (block for block in blocks if isinstance(block, Paragraph))
    terms = {entry.lead.casefold(): entry.anchor for entry in entries if entry.anchor}

    def cell(each: Cell) -> Cell:
        if each.link:
            return replace(each, text=titles[each.link]) if each.link in titles else Cell(each.text)
        return replace(each, link=terms[key]) if (key := each.text.casefold()) in terms else each

    def block(each: Block) -> Block:
        if not isinstance(each, Table):
            return each
        columns = tuple(replace(column, link=terms.get(column.title.casefold(), "")) for column in each.columns)
        return replace(each, columns=columns, rows=tuple(tuple(map(cell, row)) for row in each.rows))

    return [
        replace(each, blocks=tuple(map(block, each.blocks)), details=tuple(map(block, each.details)))
        for each in sections
    ]
