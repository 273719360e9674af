"""The author's notes: from Markdown to HTML or Word, and where each one goes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup, escape

from fitreport.config.schema import SectionKey
from fitreport.report.blocks import Notice, PageBreak, Section

NOTE = Markup('<div class="authored" role="note">\n<p class="label">{}</p>\n{}</div>\n')
FIRST_LEVEL = 3
"""That of a heading within a section."""


def texts(notes: Mapping[SectionKey, str], sections: Sequence[Section]) -> dict[str, list[tuple[str, str]]]:
    """Returns each section's labelled notes. A note on a section that this run lacks joins the summary's."""
    placed: dict[str, list[tuple[str, str]]] = {section.key: [] for section in sections}
    for key, text in sorted(notes.items(), key=lambda note: note[0] not in placed):
        if text.strip():
            astray = f" on “{key}”, a section that this report does not have" if key not in placed else ""
            placed["summary" if astray else key].append((f"Author’s note{astray}", text))
    return placed


def by_section(notes: Mapping[SectionKey, str], sections: Sequence[Section]) -> dict[str, Markup]:
    found = texts(notes, sections).items()
    return {key: Markup().join(NOTE.format(label, to_html(text)) for label, text in own) for key, own in found}


def position(section: Section) -> int:
    """How many blocks precede the note. An author's words never push page one, or a warning, down."""
    if section.key != "summary":
        return 0
    return max(place + 1 for place, block in enumerate(section.blocks) if isinstance(block, Notice | PageBreak))


def to_html(text: str) -> Markup:
    parser = _parser()
    parser.add_render_rule("image", _image)
    parser.add_render_rule("table_open", lambda *_: '<div class="scroll" tabindex="0"><table>\n')
    parser.add_render_rule("table_close", lambda *_: "</table></div>\n")
    tokens = parser.parse(text)
    _demote_headings(tokens)
    return Markup(parser.renderer.render(tokens, parser.options, {}))


@dataclass(frozen=True)
class Item:
    """A paragraph's place in a list."""

    depth: int
    number: int | None = None
    """None in a list with bullets."""
    opens_list: bool = False
    opens_item: bool = False


def paragraphs(text: str) -> Iterator[tuple[str, Item | None, list[tuple[str, bool, bool]]]]:
    """Yields for Word each paragraph or table row: style, place in a list, and pieces with whether bold and italic."""
    for node in SyntaxTreeNode(_parser().parse(text)).walk():
        if node.type in ("fence", "code_block"):
            yield "Listing", _item(node), [(node.content.rstrip(), False, False)]
        elif node.type in ("paragraph", "heading", "tr"):
            yield "Normal", _item(node), [piece for part in node.walk() for piece in _pieces(part)]


def _item(node: SyntaxTreeNode) -> Item | None:
    depth, is_first = list(_enclosing(node)).count("list_item") - 1, True
    while node.parent and node.type != "list_item":
        is_first, node = is_first and not node.previous_sibling, node.parent
    if not (whole := node.parent):
        return None
    place = whole.children.index(node)
    number = int(whole.attrs.get("start", 1)) + place if whole.type == "ordered_list" else None
    return Item(depth, number, is_first and not place, is_first)


def _pieces(node: SyntaxTreeNode) -> Iterator[tuple[str, bool, bool]]:
    kinds = set(_enclosing(node))
    if node.type in ("text", "code_inline"):
        text = f"[struck out: {node.content}]" if "s" in kinds else node.content
        yield text, not kinds.isdisjoint(("strong", "heading", "th")), "em" in kinds
    elif node.type.endswith("break"):
        yield " " if node.type == "softbreak" else "\n", False, False
    elif node.type in ("td", "th") and node.previous_sibling:
        yield " | ", False, False


def _enclosing(node: SyntaxTreeNode) -> Iterator[str]:
    while node.parent:
        yield (node := node.parent).type


def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


def _demote_headings(tokens: list[Token]) -> None:
    """The PDF takes its bookmarks and running title from h1 to h6, so a note's headings are so by role alone."""
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    used = sorted({token.tag for token in headings})
    for token in headings:
        if token.type == "heading_open":
            token.attrs = {"role": "heading", "aria-level": FIRST_LEVEL + used.index(token.tag)}
        token.tag = "p"


def _image(renderer: Any, tokens: Sequence[Token], place: int, *_: Any) -> str:
    """Names an image in place of showing it, since the report loads nothing."""
    description = tokens[place].content
    return f"[image not shown: {escape(description)}]" if description else "[image not shown]"
