"""The text of a query, read with sqlglot. Nothing here touches a database."""

import logging

from sqlglot import exp
from sqlglot.dialects.dialect import Dialect
from sqlglot.errors import SqlglotError
from sqlglot.tokens import Token, TokenType

# sqlglot logs the text that it cannot parse, literals and all.
logging.getLogger("sqlglot").disabled = True

PLACEHOLDER = "?"
NOT_SHOWN = "(not shown)"
DIALECTS = ("postgres", "sqlite", "mysql", "tsql", "oracle", "duckdb", "snowflake", "bigquery")
LITERALS = {TokenType.NUMBER, TokenType.HINT} | {kind for kind in TokenType if kind.name.endswith("STRING")}


def without_literals(query: str) -> str:
    """The query with `?` for each string and number, and no comments. Nothing of a query that cannot be parsed.

    The database is not always known, so what any dialect takes for a literal or a comment is hidden. That includes
    names in double quotes, which SQLite and MySQL may take for strings.
    """
    readings = [tokens for dialect in DIALECTS if (tokens := _tokens_if_parsed(query, dialect))]
    if not readings:
        return NOT_SHOWN
    shown = set.intersection(*(_positions_of_syntax(query, tokens) for tokens in readings))
    parts, end = [], 0
    for token in readings[0]:
        if between := query[end : token.start]:
            parts.append(between if between.isspace() else "\n" if "\n" in between else " ")
        end = token.end + 1
        text = query[token.start : end]
        # A comment may stand inside a keyword of two words, such as ORDER BY.
        if any(mark in text for mark in ("--", "/*", "#")):
            text = token.text
        parts.append(text if shown.issuperset(range(token.start, end)) else PLACEHOLDER)
    return "".join(parts).strip()


def _tokens_if_parsed(query: str, dialect: str) -> list[Token]:
    reader = Dialect.get_or_raise(dialect)
    try:
        tokens = reader.tokenize(query)
        trees = reader.parser().parse(list(tokens), query)
    except (SqlglotError, RecursionError):
        return []
    return [] if any(tree and tree.find(exp.Command) for tree in trees) else tokens


def _positions_of_syntax(query: str, tokens: list[Token]) -> set[int]:
    return {
        position
        for token in tokens
        if token.token_type not in LITERALS and query[token.start] != '"' and not query[token.start].isdigit()
        for position in range(token.start, token.end + 1)
    }
