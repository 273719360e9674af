"""A query's result, as the Parquet file that it is read, hashed and kept as."""

import sqlite3
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from math import ceil
from pathlib import Path
from threading import Thread
from typing import Any

import pandas as pd
import sqlalchemy
from sqlalchemy.engine import URL, Engine

from fitreport.config.schema.data import Sql
from fitreport.data.frames import to_parquet
from fitreport.data.sql_guard import statement_of
from fitreport.data.sql_url import masked, shown, url_of, without_options
from fitreport.errors import InputError, check_the_path
from fitreport.paths import expanded

SECONDS_TO_CONNECT, SECONDS_TO_CANCEL = 30, 5
READ_ONLY = {
    "sqlite": "PRAGMA query_only = ON",
    "postgresql": "SET TRANSACTION READ ONLY",
    "mysql": "START TRANSACTION READ ONLY",
    "mariadb": "START TRANSACTION READ ONLY",
    "oracle": "SET TRANSACTION READ ONLY",
}
"""A second guard, against a function that writes. Elsewhere the transaction is at least never committed."""
PLAIN = (str, bytes, int, float, Decimal, date, timedelta)


def snapshot(sql: Sql, folder: Path, as_of: date | None) -> bytes:
    url = url_of(sql)
    query = _Query(url, folder, statement_of(sql.query, url.get_backend_name(), as_of), sql.timeout)
    query.start()
    try:
        query.join(sql.timeout)
    finally:
        if is_late := query.is_alive():
            query.cancel()
    if is_late:
        raise InputError(
            f"`data.sql` took over {sql.timeout:g} seconds on {shown(url)}, and was stopped. "
            "Narrow the query, or raise `data.sql.timeout`."
        )
    if query.error:
        raise _explained(query.error, url)
    if not query.rows:
        raise InputError(f"`data.sql` gave no rows{f' as of {as_of}' if as_of else ''}. Check the query and `as_of`.")
    if repeated := [name for name, count in Counter(query.names).items() if count > 1]:
        raise InputError(f"`data.sql` gives several columns named '{repeated[0]}'. Select one, or rename them with AS.")
    columns = map(_column, zip(*query.rows, strict=True))
    return to_parquet(pd.DataFrame(dict(zip(query.names, columns, strict=True))))


def without_secrets(sql: Sql) -> Sql:
    return sql.model_copy(update={"url": shown(url_of(sql))}) if sql.url else sql


class _Query(Thread):
    """Runs a query in its own thread, so that the time limit and Ctrl-C hold whatever the driver is waiting for."""

    def __init__(self, url: URL, folder: Path, statement: str, timeout: float) -> None:
        super().__init__(daemon=True)
        self._url, self._folder, self._statement, self._timeout = url, folder, statement, timeout
        self._driver: Any = None
        self._is_cancelled = False
        self.names: list[str] = []
        self.rows: Sequence[Any] = ()
        self.error: Exception | None = None

    def run(self) -> None:
        try:
            with _engine(self._url, self._folder).connect() as connection:
                self._driver = connection.connection.driver_connection
                if connection.dialect.driver == "psycopg":
                    from fitreport.data.sql_infinity import read_infinity_as_last_day  # Late: psycopg is an extra.

                    read_infinity_as_last_day(self._driver)
                if read_only := READ_ONLY.get(self._url.get_backend_name()):
                    connection.exec_driver_sql(read_only)
                if self._url.get_backend_name() == "postgresql":
                    # So that the server gives up by itself if this process is killed.
                    connection.exec_driver_sql(f"SET LOCAL statement_timeout = {1000 * ceil(self._timeout + 1)}")
                if not self._is_cancelled:
                    options = {"stream_results": True, "no_parameters": True}
                    result = connection.exec_driver_sql(self._statement, execution_options=options)
                    self.names, self.rows = list(result.keys()), result.all()
        except Exception as error:  # A driver may raise anything, and a traceback could show the URL.
            self.error = error

    def cancel(self) -> None:
        """A driver that cannot cancel is left behind, and its connection ends with the process."""
        self._is_cancelled = True
        for method in ("interrupt", "cancel_safe", "cancel"):
            with suppress(Exception):
                getattr(self._driver, method)()
                return self.join(SECONDS_TO_CANCEL)
        return None


def _explained(error: Exception, url: URL) -> InputError:
    if isinstance(error, InputError):
        return error
    said = masked(str(getattr(error, "orig", None) or error), url)
    said = " ".join(said.strip().split("\n")[0].split()).rstrip(".")[:400]
    if isinstance(error, ImportError | sqlalchemy.exc.NoSuchModuleError):
        extra = " For PostgreSQL, install psycopg." if url.drivername.startswith("postgres") else ""
        return InputError(f"`data.sql` needs a driver that is not installed: {said}.{extra}")
    return InputError(
        f"`data.sql` failed on {shown(url)}: {said or type(error).__name__}. "
        "Check the connection and the query, which may only read. Any earlier report is untouched."
    )


def _column(values: tuple[object, ...]) -> pd.Series:
    """Builds a column from Python's own values, so that a long key beside a NULL does not become a float."""
    if not all(kind is type(None) or issubclass(kind, PLAIN) for kind in set(map(type, values))):
        values = tuple(None if value is None else str(value) for value in values)
    return pd.Series(values, dtype=object)


def _engine(url: URL, folder: Path) -> Engine:
    backend, database = url.get_backend_name(), url.database or ""
    options: dict[str, Any] = {}
    if backend == "sqlite":
        path = _existing(folder, database.removeprefix("file:") if "uri" in url.query else database)
        url = URL.create("sqlite")
        options = {"creator": lambda: sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)}
    elif backend == "duckdb" and database and not database.startswith((":memory:", "md:", "motherduck:")):
        url, options = url.set(database=str(_existing(folder, database))), {"connect_args": {"read_only": True}}
    elif backend == "postgresql":
        url = url.set(query={"connect_timeout": str(SECONDS_TO_CONNECT), **url.query})
    return sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, **options)


def _existing(folder: Path, database: str) -> Path:
    """A driver would create the file that it does not find."""
    if (path := (folder / expanded(database)).absolute()).is_file():
        return path
    path = (folder / expanded(without_options(database))).absolute()
    if without_options(database) != database:
        raise InputError(f"`data.sql` names the database {path} with more after it. Put any options after a ?.")
    raise InputError(f"`data.sql` names the database {path}, which is not there. {check_the_path(path)}")
