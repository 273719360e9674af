"""Lets a query through only if it reads, and puts the batch's date into it."""

import logging
import re
from datetime import date

from sqlglot import exp
from sqlglot.dialects.dialect import Dialect
from sqlglot.errors import ParseError, SqlglotError
from sqlglot.tokens import Token, TokenType

from fitreport.errors import InputError

# sqlglot logs the text that it cannot parse, literals and all.
logging.getLogger("sqlglot").disabled = True

DIALECTS = {"postgresql": "postgres", "cockroachdb": "postgres", "mssql": "tsql", "mariadb": "mysql"}
"""Where sqlglot's name is not SQLAlchemy's."""
ENFORCE_READING = ("sqlite", "postgresql")
"""These refuse a write themselves, so they may be sent a query that is beyond sqlglot."""
WRITES = (exp.DML, exp.DDL, exp.Drop, exp.Alter, exp.Into, exp.Lock, exp.NextValueFor, exp.Command)
WRITING_WORDS = {TokenType[word] for word in ("INSERT", "UPDATE", "DELETE", "MERGE", "INTO", "CREATE", "DROP")}
WRITING_FUNCTIONS = (
    r"(?i)nextval|setval|set_config|dblink_exec|lo_(creat|create|import|export|unlink|put|from_bytea)|writefile"
)
FIRST_WORDS = ("SELECT", "WITH", "VALUES", "TABLE", "(")
AS_OF = r"(?<![:\w]):as_of\b"
MARK = "fitreport_as_of_"


def statement_of(query: str, backend: str, as_of: date | None) -> str:
    """The text to send. It is the user's own, but for `:as_of` and a final semicolon."""
    dialect = Dialect.get_or_raise(name if Dialect.get(name := DIALECTS.get(backend, backend)) else None)
    try:
        tokens = dialect.tokenize(query)
    except SqlglotError:
        raise InputError("`data.sql.query` cannot be read as SQL. Close each quote and comment in it.") from None
    while tokens and tokens[-1].token_type == TokenType.SEMICOLON:
        query = query[: tokens.pop().start]
    # MySQL runs what stands in such a comment.
    hides_code = name == "mysql" and re.search(r"/\*M?!", query)
    if not tokens or hides_code or any(token.token_type == TokenType.SEMICOLON for token in tokens):
        raise _not_a_select()
    starts = {token.start for token in tokens}
    places = [found.start() for found in re.finditer(AS_OF, query) if found.start() in starts]
    tree = _checked(_filled(query, {place: f"{MARK}{place}" for place in places}), dialect, backend)
    if places and as_of is None:
        raise InputError("`data.sql.query` uses :as_of. Give the date with --as-of, or as `as_of` in the config.")
    computed = _in_date_arithmetic(tree) if tree else {}
    if backend == "sqlite" and any(isinstance(use, exp.Add | exp.Sub) for use in computed.values()):
        raise InputError(
            "`data.sql.query` does arithmetic on :as_of, which SQLite would take for the number of its year. "
            "Write date(:as_of, '-30 days'), or use julianday(:as_of)."
        )
    # Bare text takes the type of the column that it is compared with, be that date, timestamp or text.
    typed = () if backend == "sqlite" else computed
    return _filled(query, {each: f"CAST('{as_of}' AS DATE)" if each in typed else f"'{as_of}'" for each in places})


def _filled(query: str, texts: dict[int, str]) -> str:
    return re.sub(AS_OF, lambda found: texts.get(found.start(), found[0]), query)


def _checked(query: str, dialect: Dialect, backend: str) -> exp.Expr | None:
    """The query's tree, or None for one that only the database can parse."""
    tokens = dialect.tokenize(query)
    if any(map(_is_writing_function, tokens, tokens[1:])):
        raise _not_a_select()
    try:
        [tree] = dialect.parser().parse(list(tokens), query)
    except (SqlglotError, RecursionError, ValueError) as error:
        if tokens[0].text.upper() not in FIRST_WORDS or any(each.token_type in WRITING_WORDS for each in tokens):
            raise _not_a_select() from None
        if backend in ENFORCE_READING:
            return None
        line = f" in line {error.errors[0]['line']}" if isinstance(error, ParseError) and error.errors else ""
        raise InputError(
            f"`data.sql.query` cannot be parsed{line}, so it is not known to be read-only. Correct it, or keep it in "
            "the database as a view, and select from that."
        ) from None
    is_table = len(tokens) > 1 and tokens[0].token_type == TokenType.TABLE and backend in ENFORCE_READING
    if tree is None or tree.find(*WRITES) or not (is_table or isinstance(tree, exp.Query | exp.Values | exp.Pivot)):
        raise _not_a_select()
    return tree


def _is_writing_function(token: Token, following: Token) -> bool:
    return following.token_type == TokenType.L_PAREN and bool(re.fullmatch(WRITING_FUNCTIONS, token.text))


def _in_date_arithmetic(tree: exp.Expr) -> dict[int, exp.Expr]:
    """By its place in the query, each `:as_of` that no column gives a type to, and what is done with it."""
    found = {}
    for mark in tree.find_all(exp.Column, exp.Var):
        use = mark.parent
        while isinstance(use, exp.Paren):
            use = use.parent
        on_dates = isinstance(use, exp.Add | exp.Sub | exp.Extract | exp.TimestampTrunc | exp.DateTrunc | exp.TimeToStr)
        is_named = isinstance(use, exp.Anonymous) and use.name.lower() == "age"
        if use and mark.name.startswith(MARK) and (on_dates or is_named):
            found[int(mark.name.removeprefix(MARK))] = use
    return found


def _not_a_select() -> InputError:
    return InputError("`data.sql.query` may only read, so it must be a single SELECT that writes and locks nothing.")
