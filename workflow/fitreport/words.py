"""Lists and sentences in plain English."""

from collections.abc import Iterable, Sequence


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def few(names: Sequence[str], conjunction: str = "and", most: int = 5, rest: str = "others") -> str:
    """Lists the names in at most `most` items, of which the last may count the rest."""
    return listed(names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} {rest}"], conjunction)


def some_of(names: Iterable[str], most: int = 8) -> str:
    return few(list(dict.fromkeys(names)), most=most, rest="more")


def first(names: Sequence[str], most: int) -> str:
    """Lists the first `most` names with commas alone, and then counts any that are left."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def quoted(text: str) -> str:
    return f"“{text}”"


def one(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    """Adds a full stop. The first letter is left alone, for it may belong to a user's name for something."""
    return text if text.endswith((".", "?", "!")) else f"{text}."


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
