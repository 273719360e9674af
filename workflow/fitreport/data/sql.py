"""A query's result, as the Parquet file that it is read, hashed and kept as."""

import os
import re
import sqlite3
from collections import Counter
from contextlib import suppress
from datetime import date
from decimal import Decimal
from pathlib import Path
from urllib.parse import quote

import pandas as pd
import sqlalchemy
from sqlalchemy.engine import URL, Connection, Engine

from fitreport.config.schema.data import Sql
from fitreport.data.frames import to_parquet
from fitreport.errors import InputError, check_the_path
from fitreport.paths import expanded

SECONDS_TO_CONNECT = 30
QUOTED_OR_COMMENT = r"""'[^']*'|"[^"]*"|`[^`]*`|--[^\n]*|/\*.*?\*/"""
AS_OF = r"(?<![:\w]):as_of\b"
SQLITE_MAY = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
READ_ONLY = {
    "postgresql": "SET TRANSACTION READ ONLY",
    "mysql": "START TRANSACTION READ ONLY",
    "mariadb": "START TRANSACTION READ ONLY",
    "oracle": "SET TRANSACTION READ ONLY",
}
PLAIN = (str, int, float, Decimal, date)


def snapshot(sql: Sql, folder: Path, as_of: date | None) -> bytes:
    url, statement = _url(sql), _statement(sql.query, as_of)
    try:
        with _engine(url, folder).connect() as connection:
            _make_read_only(connection)
            result = connection.execute(statement, {"as_of": str(as_of)}, execution_options={"stream_results": True})
            names, rows = list(result.keys()), result.all()
    except (ImportError, sqlalchemy.exc.NoSuchModuleError) as error:
        extra = " For PostgreSQL, install psycopg." * url.drivername.startswith("postgres")
        raise InputError(f"`data.sql` needs a driver that is not installed: {_said(error, url)}.{extra}") from None
    except (sqlalchemy.exc.SQLAlchemyError, sqlite3.Error, OverflowError, TypeError) as error:
        raise InputError(
            f"`data.sql` failed on {_shown(url)}: {_said(getattr(error, 'orig', None) or error, url)}. "
            "Check the connection and the query, which may only read. Any earlier report is untouched."
        ) from None
    if not rows:
        raise InputError(f"`data.sql` gave no rows{f' as of {as_of}' * bool(as_of)}. Check the query and `as_of`.")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"`data.sql` gives several columns named '{repeated[0]}'. Select one, or rename them with AS.")
    return to_parquet(pd.DataFrame(dict(zip(names, map(_column, zip(*rows, strict=True)), strict=True))))


def without_secrets(sql: Sql) -> Sql:
    return sql.model_copy(update={"url": _shown(_url(sql))}) if sql.url else sql


def _column(values: tuple[object, ...]) -> pd.Series:
    """As Python's own values, so that a long key beside a NULL does not become a float."""
    if not all(kind is type(None) or issubclass(kind, PLAIN) for kind in set(map(type, values))):
        values = tuple(None if value is None else str(value) for value in values)
    return pd.Series(values, dtype=object)


def _url(sql: Sql) -> URL:
    text = sql.url or os.environ.get(str(sql.url_env))
    if not text:
        raise InputError(f"`data.sql.url_env` names {sql.url_env}, which is not set. Set it to the database's URL.")
    with suppress(sqlalchemy.exc.ArgumentError, ValueError):
        url = sqlalchemy.make_url(text)
        # With a bare @ or / in it, part of a password would pass for the host, and be printed.
        if url.drivername.startswith("sqlite") or text.count("@") == (url.username is not None):
            return url.set(drivername="postgresql+psycopg") if url.drivername in ("postgres", "postgresql") else url
    raise InputError(
        "The URL of `data.sql` cannot be read. Write sqlite:///FILE or postgresql://USER:PASSWORD@HOST/DATABASE, with "
        "any @ in a name or password as %40."
    )


def _shown(url: URL) -> str:
    """Without the password, the options, which may hold one too, and the folders of this machine."""
    database = url.database
    if url.get_backend_name() == "sqlite" and database and expanded(database).is_absolute():
        database = Path(database).name
    return str(URL.create(url.get_backend_name(), url.username, None, url.host, url.port, database))


def _said(error: BaseException, url: URL) -> str:
    text = " ".join(str(error).strip().split("\n")[0].split())
    secrets = (url.password, *(value for values in url.normalized_query.values() for value in values))
    for secret in filter(None, secrets):
        text = text.replace(secret, "***").replace(quote(secret, safe=""), "***")
    return text.rstrip(".")[:400]


def _statement(query: str, as_of: date | None) -> sqlalchemy.TextClause:
    bare = re.sub(QUOTED_OR_COMMENT, " ", query, flags=re.S).strip().rstrip("; \n")
    if ";" in bare or not re.match(r"(?i)[\s(]*(select|with|values|table)\b", bare):
        raise InputError("`data.sql.query` is run read-only, so it must be a single SELECT. Remove all else.")
    if as_of is None and re.search(AS_OF, bare):
        raise InputError("`data.sql.query` uses :as_of. Give the date with --as-of, or as `as_of` in the config.")

    def marked(found: re.Match[str]) -> str:
        """Only :as_of is a parameter. Any other colon is the database's to read."""
        return {":as_of": "(:as_of)", ";": ""}[found[0]] if found[1] else found[0].replace(":", r"\:")

    return sqlalchemy.text(re.sub(f"{QUOTED_OR_COMMENT}|({AS_OF}|;)|:", marked, query, flags=re.S))


def _engine(url: URL, folder: Path) -> Engine:
    if url.get_backend_name() != "sqlite":
        waits = {"connect_timeout": str(SECONDS_TO_CONNECT)} if url.get_backend_name() == "postgresql" else {}
        return sqlalchemy.create_engine(url.set(query={**waits, **url.query}), poolclass=sqlalchemy.NullPool)
    if not (path := (folder / expanded(url.database or "")).absolute()).is_file():
        raise InputError(f"`data.sql` names the database {path}, which is not there. {check_the_path(path)}")
    return sqlalchemy.create_engine(
        "sqlite://",
        creator=lambda: sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True),
        poolclass=sqlalchemy.NullPool,
    )


def _make_read_only(connection: Connection) -> None:
    """Elsewhere the transaction is at least never committed."""
    if isinstance(driver := connection.connection.driver_connection, sqlite3.Connection):
        driver.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in SQLITE_MAY else sqlite3.SQLITE_DENY)
    elif connection.dialect.name in READ_ONLY:
        connection.exec_driver_sql(READ_ONLY[connection.dialect.name])
