"""Replaces the name of each level that only a few rows have, wherever a record's text holds it."""

import re
from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any, TypeVar

from fitreport.data.cohort import MISSING
from fitreport.estimates import is_small
from fitreport.formula.names import plain, shortened
from fitreport.report.sharing import ALIAS
from fitreport.report.sharing.rows import RowValues

Record = TypeVar("Record")
Aliases = dict[str, dict[str, str]]
"""By column, what stands for each of its rare levels."""

OPENING, CLOSING = "'\"“‘", "'\"”’"


def aliases_of(rows: RowValues) -> Aliases:
    rare = {
        column: [level for level, size in sizes.items() if is_small(size) and level != MISSING]
        for column, sizes in rows.levels.items()
    }
    return {
        column: {level: f"{ALIAS}{number})" for number, level in enumerate(levels, 1)}
        for column, levels in rare.items()
        if levels
    }


def other_meanings(rows: RowValues) -> frozenset[str]:
    """The names that a text may quote without meaning a rare level."""
    common = (level for sizes in rows.levels.values() for level, size in sizes.items() if not is_small(size))
    return frozenset(map(plain, (*common, *rows.names)))


def renamed(record: Record, aliases: Aliases, others: frozenset[str]) -> Record:
    """A level is found as `column=level`, as a term's `column[T.level]`, and in quotes.

    One that is among the `others` too is replaced in quotes only where the text also names its column.
    """
    if not aliases:
        return record
    steps = [_renamer(column, levels, others) for column, levels in aliases.items()]

    @cache
    def rename(text: str) -> str:
        for step in steps:
            text = step(text)
        return text

    return _with_texts(record, rename)


def _renamer(column: str, levels: dict[str, str], others: frozenset[str]) -> Callable[[str], str]:
    # Messages cut a long name short, and quote the spellings that were merged into a level.
    spellings = {plain(shortened(level, most)): alias for level, alias in levels.items() for most in (40, 80, 10**6)}
    written = {shortened(level, most) for level in levels for most in (40, 80, 10**6)}
    names = "|".join(r"\s+".join(map(re.escape, each.split())) for each in sorted(written, key=len, reverse=True))
    own = rf"(?<!\w){re.escape(column)}"
    as_group = re.compile(rf"({own}\s*=\s*)({names})(?=$|[{CLOSING},;:)]|\.?\s|\.$)", re.IGNORECASE)
    as_term = re.compile(rf"({own}(?!\w)[^\[:]*\[(?:T\.)?)({names})(?=\])")
    in_quotes = re.compile(rf"([{OPENING}])({names})(?=[{CLOSING}])", re.IGNORECASE)
    mention = re.compile(rf"{own}(?!\w)")

    def alias(found: re.Match[str]) -> str:
        return found[1] + levels.get(found[2], spellings.get(plain(found[2]), found[2]))

    def group(found: re.Match[str]) -> str:
        # The rare level "New" is not meant in "state=New York", nor the rare "aa" in "gene=AA".
        rest, length = plain(found.string[found.start(2) :]), len(found[2])
        is_longer = len(rest) > length and any(len(other) > length and rest.startswith(other) for other in others)
        return found[0] if is_longer or (found[2] not in levels and plain(found[2]) in others) else alias(found)

    def quoted(found: re.Match[str]) -> str:
        is_level = plain(found[2]) not in others or (found[2] in levels and mention.search(found.string))
        return alias(found) if is_level else found[0]

    return lambda text: in_quotes.sub(quoted, as_term.sub(alias, as_group.sub(group, text)))


def _with_texts(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, tuple | list):
        return type(value)(_with_texts(each, change) for each in value)
    if isinstance(value, dict):
        return {_with_texts(key, change): _with_texts(each, change) for key, each in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{each.name: _with_texts(getattr(value, each.name), change) for each in fields(value)})
    return value
