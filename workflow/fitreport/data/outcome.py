"""Decides which values of the outcome are events. It is never guessed from their order."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fitreport.config.schema.data import MAX_CLASSES
from fitreport.data.cells import MARKERS, Cells, Text, key_of
from fitreport.errors import InputError, nearest
from fitreport.formula.names import DIGITS, PAIRS, listed, number_label
from fitreport.outcomes.observed import Observed
from fitreport.stats.arrays import Bools, Ints
from fitreport.words import capital

MAX_VALUES = 1_000


def is_yes_no(keys: Iterable[str]) -> bool:
    return set(keys) in map(set, PAIRS)


def events_of(y: Any, positive: Any = None) -> Bools:
    """True for each event in a sequence with no missing values. `positive` is a value or a list."""
    codes, distinct = pd.factorize(pd.Series(y), use_na_sentinel=False)
    try:
        _refuse_many("y", len(distinct))
        labels = ["" if pd.isna(value) else _label(value) for value in distinct]
        outcome = _classify("y", codes, labels, labels_of(positive), [], [], prefix="")
    except InputError as error:
        raise InputError(capital(str(error))) from None
    if not outcome.known.all():
        raise InputError(f"The outcome 'y' is missing in row {outcome.known.argmin() + 1}. Drop such rows first.")
    return outcome.event


def outcome_in(
    name: str,
    cells: Cells,
    positive: list[str],
    negative: list[str],
    missing: list[str],
    pool: bool = False,
    unripe: Bools | None = None,
    may_wait: bool = False,
) -> Observed:
    """The outcome of every row of a file. With `pool`, all unlisted values are one class, as in `y == 'a'`.

    The cells of `unripe` rows are not read. With `may_wait`, the outcomes, or one class of them, may be yet to come.
    """
    if isinstance(cells, Text):
        _refuse_many(name, len(cells.values))
        codes, labels = cells.codes, cells.values.to_pylist()
        if cells.labelled:
            positive, negative, missing = _by_label(labels, cells.labelled, positive, negative, missing)
    else:
        codes, numbers = pd.factorize(cells, use_na_sentinel=False)
        _refuse_many(name, len(numbers))
        labels = ["" if np.isnan(number) else number_label(number) for number in numbers]
    if unripe is not None:
        is_read = np.bincount(codes[~unripe], minlength=len(labels)) > 0
        labels = [*(label if read else "" for label, read in zip(labels, is_read, strict=True)), ""]
        codes = np.where(unripe, len(labels) - 1, codes)
    absent = _absent(positive, negative, missing)
    known = np.array([key_of(label) not in absent for label in labels])[codes]
    if may_wait and not known.all() and len(set(map(key_of, labels)) - absent) < 2:
        events = positive or ([f"not {each}" for each in negative[:1]] or ["1"])
        none = np.zeros(len(codes), bool)
        return Observed(none, none, tuple(events), tuple(negative), int(known.sum()))
    if unripe is not None and unripe.all():
        raise InputError("no row is older than `data.outcome_window`, so none has an outcome to fit. Check `as_of`.")
    return _classify(name, codes, labels, positive, negative, missing, prefix="data.", pool=pool)


def _absent(positive: list[str], negative: list[str], missing: list[str]) -> set[str]:
    return {"", *map(key_of, missing)} | (set(map(key_of, MARKERS)) - set(map(key_of, positive + negative)))


def _by_label(
    labels: list[str], coded: Sequence[str], positive: list[str], negative: list[str], missing: list[str]
) -> tuple[list[str], list[str], list[str]]:
    """The three lists, with the label in place of any code. A coding of 0 and 1 speaks for itself under any labels."""
    by_code = {key_of(code): label for code, label in zip(coded, labels, strict=True) if code}
    keys = set(map(key_of, labels))

    def spelt(words: list[str]) -> list[str]:
        return [word if key_of(word) in keys else by_code.get(key_of(word), word) for word in words]

    missing = spelt(missing)
    absent = set(map(key_of, [*missing, *MARKERS]))
    known = {code: key_of(label) for code, label in by_code.items() if key_of(label) not in absent}
    if set(known) == {"0", "1"} and not is_yes_no(known.values()):
        by_code |= {word: by_code[code] for word, code in DIGITS.items()}
        positive = positive or ([] if negative else ["1"])
    return spelt(positive), spelt(negative), missing


def _classify(
    name: str,
    codes: Ints,
    labels: list[str],
    positive: list[str],
    negative: list[str],
    missing: list[str],
    prefix: str,
    pool: bool = False,
) -> Observed:
    keys = [key_of(label) for label in labels]
    absent = _absent(positive, negative, missing)
    spelt = {key: label for key, label in sorted(zip(keys, labels, strict=True), reverse=True) if key not in absent}
    values, shown = set(spelt), sorted(spelt.values())
    if not values:
        raise InputError(f"the outcome '{name}' has no values. Check that it is the right column.")
    if len(values) == 1:
        raise InputError(f"the outcome '{name}' has only one class, {listed(shown)}. It needs events and non-events.")

    events = _matching(positive, spelt, name, "the formula's event" if pool else f"`{prefix}positive`")
    others = _matching(negative, spelt, name, "the formula's non-event" if pool else f"`{prefix}negative`")
    if both := events & others:
        raise InputError(f"'{spelt[min(both)]}' is under both `{prefix}positive` and `{prefix}negative`. Remove one.")
    if not events and not others:
        events = {yes for yes, no in PAIRS if values == {yes, no}}
        if not events:
            also = f", and list any that mean 'unknown' under `{prefix}missing`" if prefix and len(values) > 2 else ""
            if also and all(map(str.isdecimal, values)):
                also += "; or, if they count events, set `data.trials`"
            raise InputError(
                f"the outcome '{name}' has the values {listed(shown)}. "
                f"Set `{prefix}positive` to the value or values that mark an event{also}."
                f"{_as_classes(len(values), prefix)}{_odd_one(codes, labels, keys, values)}"
            )
    rest = values - events - others
    if (len(rest) == 1 or pool) and not (events and others):
        events, others = events or rest, others or rest
    elif rest:
        row = int(np.argmax(np.array([key in rest for key in keys])[codes])) + 1
        keys_to_use = f"`{prefix}positive` or `{prefix}negative`" + (f", or under `{prefix}missing`" if prefix else "")
        raise InputError(
            f"the outcome '{name}' also has {listed(sorted(spelt[key] for key in rest))}, first in row {row}. "
            f"List each under {keys_to_use}."
        )
    if not events or not others:
        key = "positive" if events else "negative"
        raise InputError(f"`{prefix}{key}` lists every value of '{name}', which leaves one class. Remove some.")
    return Observed(
        event=np.array([key in events for key in keys])[codes],
        known=np.array([key in values for key in keys])[codes],
        positive=tuple(sorted(label for label, key in zip(labels, keys, strict=True) if key in events)),
        negative=tuple(sorted(label for label, key in zip(labels, keys, strict=True) if key in others)),
    )


def _as_classes(values: int, prefix: str) -> str:
    """The other way on."""
    return f" To judge each value as a class, list them under `{prefix}classes`." if 2 < values <= MAX_CLASSES else ""


def _odd_one(codes: Ints, labels: list[str], keys: list[str], values: set[str]) -> str:
    """Points at a value that stands in one row only: a slip, a total or a repeated header."""
    counts = np.bincount(codes, minlength=len(labels))
    lone = [code for code, key in enumerate(keys) if key in values and counts[code] == 1 == keys.count(key)]
    if len(values) < 3 or not 0 < len(lone) <= len(values) - 2:
        return ""
    row = int(np.argmax(codes == lone[0])) + 1
    return f" Only row {row} has {listed([labels[lone[0]]])}: if it is a slip or a total, correct or delete it."


def _matching(wanted: Sequence[str], spelt: dict[str, str], name: str, setting: str) -> set[str]:
    """The keys that `wanted` names. Part of a list may be absent, as a rare grade may be from one batch."""
    keys = set(map(key_of, wanted))
    if is_yes_no(spelt):
        keys |= {own for own in spelt if DIGITS[own] in map(DIGITS.get, keys)}
    if wanted and not keys & spelt.keys():
        raise InputError(
            f"{setting} is {listed(wanted)}, but the outcome '{name}' has the values "
            f"{listed(sorted(spelt.values()))}.{nearest(wanted[0], spelt.values()) or ' Choose among those.'}"
        )
    return keys & spelt.keys()


def _refuse_many(name: str, count: int) -> None:
    if count > MAX_VALUES:
        raise InputError(f"the outcome '{name}' has {count:,} different values. Choose a column with a few.")


def _label(value: Any) -> str:
    return number_label(float(value)) if isinstance(value, float | np.floating) else str(value).strip()


def labels_of(values: Any) -> list[str]:
    """A caller's value or values, as a file would spell them."""
    if values is None:
        return []
    return [_label(value) for value in (values if pd.api.types.is_list_like(values) else [values])]
