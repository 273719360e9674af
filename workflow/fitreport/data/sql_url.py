"""A database's URL, and what may be shown of it. A secret may stand in the password, in an option or after a `;`."""

import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, quote_plus, unquote

import sqlalchemy
from sqlalchemy.engine import URL

from fitreport.config.schema.data import Sql
from fitreport.errors import InputError
from fitreport.paths import expanded

IN_A_FILE = ("sqlite", "duckdb")
_OPTIONS = re.compile(r"(?is)(;|%3b|\?|[&#:,\s][\w.-]*(=|%3d)|[\w.-]*=(?!.*/)).*")
"""From the first sign of an option to the end. A folder such as year=2024/ is none."""


def url_of(sql: Sql) -> URL:
    text = sql.url or os.environ.get(str(sql.url_env))
    if not text:
        raise InputError(f"`data.sql.url_env` names {sql.url_env}, which is not set. Set it to the database's URL.")
    with suppress(sqlalchemy.exc.ArgumentError, ValueError):
        url = sqlalchemy.make_url(text)
        if not _is_split_wrongly(text, url):
            return url.set(drivername="postgresql+psycopg") if url.drivername in ("postgres", "postgresql") else url
    raise InputError(
        "The URL of `data.sql` cannot be read. Write sqlite:///FILE or postgresql://USER:PASSWORD@HOST/DATABASE, with "
        "any options after a ?, and any @ in a name or password as %40."
    )


def _is_split_wrongly(text: str, url: URL) -> bool:
    """With a bare @ in a password or an option, part of it would pass for the host, and be printed."""
    if url.username is None:
        return "@" in text and url.get_backend_name() not in IN_A_FILE
    before_host = text.partition("://")[2].partition("@")[0]
    return text.count("@") > 1 or bool(re.match(r"[^:]*(:\d+([/,][^;?]*)?)?[;?].*=", before_host))


def without_options(part: str) -> str:
    return _OPTIONS.sub("", part)


def shown(url: URL) -> str:
    """The URL without the password, the options, and the folders of this machine."""
    user, host, database = (part and without_options(part) for part in (url.username, url.host, url.database))
    if host != url.host:
        # What passed for the port and the database is then the rest of an option.
        return str(URL.create(url.get_backend_name(), user, None, host))
    if url.get_backend_name() in IN_A_FILE and database and expanded(database.removeprefix("file:")).is_absolute():
        database = Path(database).name
    return str(URL.create(url.get_backend_name(), user, None, host, url.port, database))


def masked(text: str, url: URL) -> str:
    """A driver's message, without the secrets of the URL."""
    parts = [part for part in (url.username, url.host, url.database) if part and part != without_options(part)]
    for part in parts:
        # A server may cut a long name short, and so leave only the start of a secret.
        text = re.sub(re.escape(part[: len(without_options(part)) + 2]) + r"[^\"']*", "***", text)
    options = [part.removeprefix(without_options(part)) for part in parts]
    options += [value for values in url.normalized_query.values() for value in values]
    options += [url.database] if url.database and url.host in parts else []
    values = [value.strip("{}'\" ") for each in options for value in re.findall(r"=({[^}]*}|[^;&]*)", unquote(each))]
    for secret in sorted(filter(None, {url.password, *options, *values}), key=len, reverse=True):
        for form in (secret, quote(secret, safe=""), quote_plus(secret)):
            # A short value, such as the 5 of connect_timeout=5, would otherwise be cut out of other words.
            text = re.sub(re.escape(form) if len(form) > 3 else rf"(?<!\w){re.escape(form)}(?!\w)", "***", text)
    return text
