"""Measures text in DejaVu Sans, and shortens it to fit. Widths are in ems."""

from collections import Counter, defaultdict
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import repeat
from os.path import commonprefix
from pathlib import Path
from unicodedata import combining, east_asian_width

from PIL import ImageFont

UNITS = 2048
"""The font's own units to the em. At this size no width is rounded."""
AVERAGE = 0.6
"""The width allowed for a letter, where room is counted in letters."""
LEAD_IN = 4
"""How many letters are shown before the first at which two labels differ."""


def width(text: str, bold: bool = False) -> float:
    """Returns the width of the longest line. Kerning, which nearly always narrows text, is left out."""
    return max(sum(map(_advance, line, repeat(bold))) for line in text.split("\n"))


def shortened(text: str, room: float) -> str:
    """Cuts out the middle, because long names tend to share a beginning and differ at the end."""
    if width(text) <= room:
        return text
    room -= width("…")
    tail = _leading(text[::-1], 0.4 * room)[::-1]
    return f"{_leading(text, room - width(tail)).rstrip()}…{tail.lstrip()}"


@lru_cache(maxsize=8)
def distinct(texts: tuple[str, ...], room: float) -> dict[str, str]:
    """Shortens each text. Two that would then look the same show where they differ, or else are numbered."""
    by_short_form = defaultdict(list)
    for text in dict.fromkeys(texts):
        by_short_form[shortened(text, room)].append(text)
    found = {}
    for short, twins in by_short_form.items():
        start = max(len(commonprefix(twins)) - LEAD_IN, 0)  # noqa: RUF071
        for text in twins:
            head = _leading(text[:start], 0.3 * room)
            apart = f"{head}…{text[start:]}" if len(head) < start else text
            shown = _leading(apart, room - width("…"))
            shown += "…" if shown != apart else ""
            found[text] = short if len(twins) == 1 or short == text else shown
    times, seen = Counter(found.values()), Counter[str]()
    for text, short in found.items():
        if times[short] > 1:
            seen[short] += 1
            found[text] = f"{_leading(short, room - width('… (00)')).rstrip('…')}… ({seen.total()})"
    return found


def _leading(text: str, room: float) -> str:
    for position, letter in enumerate(text):
        room -= _advance(letter, False)
        if room < 0:
            return text[:position]
    return text


@cache
def _advance(letter: str, bold: bool) -> float:
    if combining(letter):
        return 0
    # DejaVu lacks the East Asian scripts, whose fonts set each letter in a square.
    return 1 if east_asian_width(letter) in "WF" else _font(bold).getlength(letter) / UNITS


@cache
def _font(bold: bool) -> ImageFont.FreeTypeFont:
    """Opens matplotlib's copy of the font, which every installation has, without the slow import of matplotlib."""
    package = find_spec("matplotlib")
    assert package and package.origin
    path = Path(package.origin).parent / "mpl-data/fonts/ttf" / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")
    return ImageFont.truetype(path, UNITS, layout_engine=ImageFont.Layout.BASIC)
