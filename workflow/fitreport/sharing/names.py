"""Replaces the name of each level that only a few rows have, wherever a record's text holds it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache, reduce
from typing import Any, TypeVar

from fitreport.data.cohort import MISSING
from fitreport.estimates import is_small
from fitreport.formula.names import plain, shortened
from fitreport.sharing import ALIAS
from fitreport.sharing.rows import RowValues

Record = TypeVar("Record")
OPENING, CLOSING = "'\"“‘", "'\"”’"


@dataclass(frozen=True)
class Aliases:
    by_column: dict[str, dict[str, str]]
    """What stands for each of a column's rare levels."""
    other_meanings: tuple[str, ...]
    """The names that a text may quote without meaning a rare level."""

    @classmethod
    def of(cls, rows: RowValues) -> "Aliases":
        by_column, common = {}, set(rows.names)
        for column, sizes in rows.levels.items():
            common |= {level for level, size in sizes.items() if not is_small(size)}
            if rare := [level for level, size in sizes.items() if is_small(size) and level != MISSING]:
                by_column[column] = {level: f"{ALIAS}{number})" for number, level in enumerate(rare, 1)}
        return cls(by_column, tuple(sorted(set(map(plain, common)))))

    def name(self, column: str, level: str) -> str:
        """The level's alias if it is rare, and otherwise its own name."""
        return self.by_column.get(column, {}).get(level, level)

    def applied(self, record: Record) -> Record:
        """Replaces each rare level that a text holds as `column=level`, as a term's `column[T.level]`, or in quotes.

        One that has another meaning too is replaced in quotes only where the text also names its column.
        """
        others = frozenset(self.other_meanings)
        steps = [_renamer(column, levels, others) for column, levels in self.by_column.items()]
        rename = cache(lambda text: reduce(lambda renamed, step: step(renamed), steps, text))
        return _with_texts(record, rename) if steps else record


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
    if type(value) is str:  # A basis is a string too, and must stay a basis.
        return change(value)
    if isinstance(value, tuple | list):
        return type(value)(_with_texts(each, change) for each in value)
    if isinstance(value, dict):
        return {_with_texts(key, change): _with_texts(each, change) for key, each in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{each.name: _with_texts(getattr(value, each.name), change) for each in fields(value)})
    return value
