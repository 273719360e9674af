"""Matches the cells of an outcome, or of a column of predictions, to the classes that the config names."""

from collections.abc import Sequence

import numpy as np

from fitreport.data.cells import MARKERS, Cells, Text, as_number, as_text, key_of
from fitreport.data.letter_case import GENOTYPE
from fitreport.errors import InputError, nearest
from fitreport.formula.names import listed
from fitreport.stats.arrays import Bools, Ints

NO_CLASS, _STRAY = -1, -2


def positions_in(
    cells: Cells,
    names: Sequence[str],
    what: str,
    missing: Sequence[str] = (),
    match_case: bool | None = None,
    unread: Bools | None = None,
) -> Ints:
    """Each row's position among the classes, or `NO_CLASS` where it has none or is `unread`. `what` names the column.

    A cell is the class that is spelt as it is; or else the only one from which it differs just in letter case, spacing
    or the form of a number; or else the one that is its code, where the file has value labels. Any other is refused.
    """
    text = as_text(cells)
    is_read = np.bincount(text.codes if unread is None else text.codes[~unread], minlength=len(text.values)) > 0
    labels = text.values.to_pylist()
    absent = {"", *map(key_of, (*missing, *MARKERS))}
    by_key: dict[str, list[int]] = {}
    for position, name in enumerate(names):
        by_key.setdefault(key_of(name), []).append(position)
    spelt = {label for label, read in zip(labels, is_read, strict=True) if read}

    def position_of(label: str, code: str) -> int:
        if label in names:
            return names.index(label)
        if len(alike := by_key.get(key_of(label), [])) == 1 and _may_merge(label, names[alike[0]], spelt, match_case):
            return alike[0]
        if alike:
            return _STRAY
        if key_of(label) in absent or (code and key_of(code) in absent):
            return NO_CLASS
        coded = by_key.get(key_of(code), []) if code else []
        return coded[0] if len(coded) == 1 else _STRAY

    found = np.full(len(labels), NO_CLASS)
    for at in np.flatnonzero(is_read):
        found[at] = position_of(labels[at], text.labelled[at] if text.labelled else "")
    positions = found[text.codes] if unread is None else np.where(unread, NO_CLASS, found[text.codes])
    if (positions == _STRAY).any():
        raise _refusal(text, found == _STRAY, int(np.argmax(positions == _STRAY)), names, what)
    return positions


def _may_merge(label: str, name: str, spelt: set[str], match_case: bool | None) -> bool:
    """Where a file has both AA and Aa, they are two genotypes or ratings, unless the config says otherwise."""
    if as_number(label) is not None or label.split() == name.split():
        return True
    return not (name in spelt and GENOTYPE.fullmatch(label)) if match_case is None else not match_case


def _refusal(text: Text, is_stray: Bools, first: int, names: Sequence[str], what: str) -> InputError:
    strays, label = text.values.filter(is_stray).to_pylist(), text.values[int(text.codes[first])].as_py()
    fact = f"{what} has {listed(strays)}, first in row {first + 1}, but `data.classes` is {listed(names, len(names))}."
    if sum(key_of(name) == key_of(label) for name in names) == 1:
        return InputError(f"{fact} Add it there, or set `data.match_case` to false if letter case means nothing.")
    remedy = "Add each that is a class, correct the cell, or list it under `data.missing`."
    return InputError(f"{fact}{nearest(label, names)} {remedy}")
