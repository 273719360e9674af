"""What a section is made of. Every string is plain text: the templates escape it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

from fitreport.words import joined

LONG_WORD, LONG_TEXT = 20, 60
CONFIG_KEY = re.compile(r"`([a-z][a-z_.]*(?:: [a-z_]+)?)`")


def between_keys(text: str) -> list[str]:
    """Splits text into prose and config keys by turns. Keys are in backticks, and the report sets them as code."""
    return CONFIG_KEY.split(text)


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar[str] = "paragraph"
    text: str
    lead: str = ""
    """Opening words, set in bold."""
    style: Literal["plain", "verdict", "alarm", "aside", "entry", "stated"] = "plain"
    anchor: str = ""

    @classmethod
    def of(cls, *sentences: str, lead: str = "") -> Self:
        return cls(joined(*sentences), lead)


@dataclass(frozen=True)
class Heading:
    kind: ClassVar[str] = "heading"
    text: str


@dataclass(frozen=True)
class Notice:
    kind: ClassVar[str] = "notice"
    severity: str
    label: str
    text: str


@dataclass(frozen=True)
class Listing:
    """Text whose line breaks matter."""

    kind: ClassVar[str] = "listing"
    text: str


@dataclass(frozen=True)
class Cell:
    text: str
    under: str = ""
    """A second, quieter line, such as an interval."""
    mark: str = ""
    """The letter of a footnote."""
    strong: bool = False
    tone: Literal["", "pass", "fail", "inconclusive"] = ""
    link: str = ""
    """The key of a section, or the anchor of a glossary entry."""
    panel: "Panel | None" = None
    """A small picture, in place of text."""
    file: str = ""
    """The relative URL of a file that the text links to."""

    @property
    def has_long_word(self) -> bool:
        return any(len(word) > LONG_WORD for word in self.text.split())

    @property
    def is_lengthy(self) -> bool:
        return len(self.text) + len(self.under) > LONG_TEXT


@dataclass(frozen=True)
class Column:
    title: str
    style: Literal["name", "text", "number", "interval", "stacked"] = "number"
    link: str = ""
    share: float = 0
    """Its percentage of the printed width, in a table that sets them all."""


@dataclass(frozen=True)
class Table:
    """The first cell of each row is its heading."""

    kind: ClassVar[str] = "table"
    caption: str
    columns: tuple[Column, ...]
    rows: tuple[tuple[Cell, ...], ...]
    notes: tuple[tuple[str, str], ...] = ()
    """Footnotes, each with its letter, or with none if it concerns the whole table."""


@dataclass(frozen=True)
class Panel:
    key: str
    alt: str


@dataclass(frozen=True)
class Figure:
    """Panels stand two abreast, or alone if `wide`, and one above another on a phone.

    With an odd number of them, the caption takes the first place.
    """

    kind: ClassVar[str] = "figure"
    caption: str
    panels: tuple[Panel, ...]
    wide: bool = False
    small: bool = False
    """Three abreast, as on page one."""
    many: bool = False
    """Four abreast, as where each class has a panel."""

    @property
    def abreast(self) -> int:
        return 1 if self.wide else 3 if self.small else 4 if self.many else 2


@dataclass(frozen=True)
class Signatures:
    """Lines on which each role gives a name, a signature and a date."""

    kind: ClassVar[str] = "signatures"
    roles: tuple[str, ...]


@dataclass(frozen=True)
class Explorer:
    """Controls for trying other thresholds and costs. It shows only on a screen, with scripts, and takes no number."""

    kind: ClassVar[str] = "explorer"
    words: dict[str, str]
    """Labels and sentences, by the names that its template uses."""
    data: dict[str, Any]
    """What its script reads, as JSON."""


@dataclass(frozen=True)
class PageBreak:
    """The end of page one."""

    kind: ClassVar[str] = "page_break"
    is_forced: bool = True
    """Not where the page may have run over, which would leave the next one nearly empty."""


@dataclass(frozen=True)
class Detail:
    """A block that only the HTML shows, folded at the end of its section. With `report.sections` it is printed too."""

    kind: ClassVar[str] = "detail"
    block: "Block | None"


Block = Detail | PageBreak | Paragraph | Heading | Notice | Listing | Table | Figure | Signatures | Explorer


@dataclass(frozen=True)
class Section:
    key: str
    """Its anchor, and the name of a partial that replaces it."""
    title: str
    blocks: tuple[Block, ...]
    appendix: bool = False
    details: tuple[Block, ...] = ()
    """What the HTML folds, and the PDF and the Word file leave out. A section with only these is not printed."""


def section(
    key: str, title: str | Callable[..., str], appendix: bool = False
) -> Callable[[Callable[..., Iterable[Block | None]]], Callable[..., Section]]:
    """Makes a function that yields blocks return their section. A title may be a function of the same arguments."""
    named = title if callable(title) else lambda *_: title
    return lambda blocks: lambda *given: Section(key, named(*given), with_content(blocks(*given)), appendix)


def with_content(blocks: Iterable[Block | None]) -> tuple[Block, ...]:
    """Drops each paragraph with no text and each figure with no panels, so that a topic need not test for them."""
    return tuple(block for block in blocks if block and not _is_empty(block))


def _is_empty(block: Block) -> bool:
    if isinstance(block, Detail):
        return block.block is None or _is_empty(block.block)
    return (isinstance(block, Paragraph) and not block.text) or (isinstance(block, Figure) and not block.panels)
