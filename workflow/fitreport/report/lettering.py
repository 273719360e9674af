"""How wide text is in DejaVu Sans, near enough to plan a table or place a label without laying it out."""

from collections import Counter, defaultdict
from functools import cache, lru_cache
from os.path import commonprefix
from unicodedata import combining, east_asian_width

ADVANCES = {
    "ijlI'": 0.28,
    " \u00a0\u2008,.:;/|Jf-′": 0.34,
    "rt()[]!": 0.41,
    "cszL_?*“”": 0.54,
    "aekovxyFPTY": 0.61,
    "0123456789\u2007$£€bdghnpquES": 0.64,
    "ABCKRVXZ": 0.7,
    "DGHNOQU&": 0.78,
    "wM<=>+~−×#": 0.85,
    "mW%@…—": 1.0,
}
"""In ems, as is every width here."""
BY_LETTER = {letter: advance for letters, advance in ADVANCES.items() for letter in letters}
BOLD = 1.15
AVERAGE = 0.6
LEAD_IN = 4
"""How many letters are shown before the first at which two labels differ."""


def width(text: str, bold: bool = False) -> float:
    """That of the longest line."""
    return max(sum(map(_advance, line)) for line in text.split("\n")) * (BOLD if bold else 1)


def shortened(text: str, room: float) -> str:
    """The middle goes, because long names tend to share a beginning and differ at the end."""
    if width(text) <= room:
        return text
    room -= width("…")
    tail = _leading(text[::-1], 0.4 * room)[::-1]
    return f"{_leading(text, room - width(tail)).rstrip()}…{tail.lstrip()}"


@lru_cache(maxsize=8)
def distinct(texts: tuple[str, ...], room: float) -> dict[str, str]:
    """Each text shortened, and no two alike: those that would be show where they part, or failing that a number."""
    alike = defaultdict(list)
    for text in dict.fromkeys(texts):
        alike[shortened(text, room)].append(text)
    found = {}
    for short, twins in alike.items():
        start = max(len(commonprefix(twins)) - LEAD_IN, 0)  # noqa: RUF071
        for text in twins:
            head = _leading(text[:start], 0.3 * room)
            apart = head + "…" * (len(head) < start) + text[start:]
            shown = _leading(apart, room - width("…"))
            found[text] = short if len(twins) == 1 or short == text else shown + "…" * (shown != apart)
    times, seen = Counter(found.values()), Counter[str]()
    for text, short in found.items():
        if times[short] > 1:
            seen[short] += 1
            found[text] = f"{_leading(short, room - width('… (00)')).rstrip('…')}… ({seen.total()})"
    return found


def _leading(text: str, room: float) -> str:
    for position, letter in enumerate(text):
        room -= _advance(letter)
        if room < 0:
            return text[:position]
    return text


@cache
def _advance(letter: str) -> float:
    if letter in BY_LETTER:
        return BY_LETTER[letter]
    if combining(letter):
        return 0
    return 1 if east_asian_width(letter) in "WF" else 0.8 if letter.isupper() else 0.66
