"""PostgreSQL's `infinity`, the end of what is still open. psycopg refuses it, as Python has no such date."""

from datetime import UTC, date, datetime

from psycopg import Connection
from psycopg.abc import Buffer
from psycopg.types.datetime import DateLoader, TimestampLoader, TimestamptzLoader


class _Date(DateLoader):
    def load(self, data: Buffer) -> date:
        return date.max if data == b"infinity" else super().load(data)


class _Timestamp(TimestampLoader):
    def load(self, data: Buffer) -> datetime:
        return datetime(9999, 12, 31) if data == b"infinity" else super().load(data)


class _ZonedTimestamp(TimestamptzLoader):
    def load(self, data: Buffer) -> datetime:
        return datetime(9999, 12, 31, tzinfo=UTC) if data == b"infinity" else super().load(data)


def read_infinity_as_last_day(connection: Connection) -> None:
    for kind, loader in (("date", _Date), ("timestamp", _Timestamp), ("timestamptz", _ZonedTimestamp)):
        connection.adapters.register_loader(kind, loader)
