"""Lists and sentences in plain English."""

from collections.abc import Iterable, Sequence

NAMED = 5

MOST_NAMED = 8


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    *first, last = items
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def few(names: Sequence[str], conjunction: str = "and") -> str:
    """As `listed`, but of many names the rest are only counted."""
    return listed(
        names if len(names) <= NAMED else [*names[: NAMED - 1], f"{len(names) - NAMED + 1} others"], conjunction
    )


def quoted(text: str) -> str:
    return f"“{text}”"


def one(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    """With a full stop. The first letter is left alone, for it may belong to a user's name for something."""
    return text if text.endswith((".", "?", "!")) else f"{text}."


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def some_of(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [f"{len(names) - MOST_NAMED + 1} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
