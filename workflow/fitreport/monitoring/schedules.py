"""Sorts the records of one history by the schedule that wrote them, since several configs may share a folder."""

from collections.abc import Sequence
from dataclasses import dataclass

from fitreport.outcomes.horizon import standard
from fitreport.stored.record import Filing, Record

Key = tuple[str, ...]


@dataclass(frozen=True)
class Schedule:
    records: tuple[Record, ...]
    """With those of the configs that it took over from."""
    own_since: str
    """The date of the latest config's first batch."""

    @property
    def batches(self) -> list[Record]:
        """One for each date, oldest first: that with the most outcomes, and of those the last in `records`."""
        ranked = sorted(self.records, key=lambda record: (record.summary.as_of, -record.summary.pending_share))
        return list({record.summary.as_of: record for record in ranked}.values())


def schedules_of(records: Sequence[Record]) -> list[Schedule]:
    """`records` are in the order written."""
    by_key: dict[Key, list[Record]] = {}
    filed = [record for record in records if record.filing]
    for record in records:
        by_key.setdefault(_key(record if record.filing else _counterpart(record, filed)), []).append(record)
    found: list[Schedule] = []
    for own in sorted(by_key.values(), key=_dates):
        ended = [each for each in found if _takes_over(own, each)]
        # Of several, the one with the same title, or else the last to end.
        before = max(ended, key=lambda each: _likeness(own[-1], each.batches[-1]), default=None)
        found = [each for each in found if each is not before]
        found.append(Schedule((*(before.records if before else ()), *own), _dates(own)[0]))
    return found


def schedule_of(new: Record, records: Sequence[Record]) -> list[Record]:
    """The records of the schedule that a new one would join."""
    joined = next(each for each in schedules_of([*records, new]) if any(record is new for record in each.records))
    return [record for record in joined.records if record is not new]


def _key(record: Record) -> Key:
    summary, filing = record.summary, record.filing
    if filing is None:
        return *_outcome(record), "", *sorted(summary.models)
    return *_outcome(record), *((filing.config,) if filing.config else (filing.title, filing.models_sha256))


def _outcome(record: Record) -> Key:
    return record.summary.outcome.casefold(), standard(record.summary.horizon)


def _counterpart(old: Record, filed: list[Record]) -> Record:
    """An old record names no config, and goes with the first new one that has its hash, or else its models."""
    alike = [each for each in filed if _shares_a_model(old, each)]
    return min(alike, key=lambda each: each.summary.config_sha256 != old.summary.config_sha256, default=old)


def _shares_a_model(one: Record, other: Record) -> bool:
    return _outcome(one) == _outcome(other) and not one.summary.models.keys().isdisjoint(other.summary.models)


def _dates(records: Sequence[Record]) -> tuple[str, str]:
    dates = [record.summary.as_of for record in records]
    return min(dates), max(dates)


def _takes_over(records: list[Record], earlier: Schedule) -> bool:
    """Whether they go on, with a model of the same name, from where the earlier schedule stopped."""
    (first, last), end = _dates(records), earlier.batches[-1]
    new, old = records[0].filing or Filing(), end.filing or Filing()
    is_anothers = all((new.owner, old.owner)) and new.owner != old.owner and new.title != old.title
    follows = end.summary.as_of <= first and end.summary.as_of < last
    return follows and _shares_a_model(records[0], end) and not is_anothers


def _likeness(new: Record, old: Record) -> tuple[bool, str]:
    return (new.filing or Filing()).title == (old.filing or Filing()).title, old.summary.as_of
