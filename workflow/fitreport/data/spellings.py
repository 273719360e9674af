"""Merges the spellings of a label that differ only in letter case, spacing, width or characters that nobody sees."""

import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fitreport.data.cells import Text, as_seen
from fitreport.data.letter_case import Spellings
from fitreport.stats.arrays import Bools, Ints


def folded(values: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(pc.utf8_lower(pc.utf8_normalize(values, "NFD")), r"[\s\p{Zs}]+", " ")


def keys_of(values: pa.Array, fold: bool) -> pa.Array:
    """What the spellings of one label share. Without `fold`, letter case and inner spacing tell labels apart."""
    return folded(as_seen(values)) if fold else as_seen(values)


def usual_spellings(cells: Text, fold: bool, known: Sequence[str] = ()) -> Ints:
    """For each value, the position of the commonest one that means the same. Row order has no say.

    Spellings that are different `known` levels stay apart.
    """
    keys = keys_of(cells.values, fold)
    if len(known):
        levels = _known_levels(cells.values, known, fold)
        keys = pc.coalesce(levels, keys)
    keys = keys.dictionary_encode()
    if len(keys.dictionary) == len(cells.values):
        return np.arange(len(cells.values))
    group, counts = keys.indices.to_numpy(), np.bincount(cells.codes, minlength=len(cells.values))
    # A label that can be typed is preferred, however rare.
    hidden = pc.count_substring_regex(cells.values, r"\p{C}").to_numpy()
    order = np.lexsort((pc.rank(cells.values).to_numpy(), -counts, hidden, group))
    return order[np.unique(group[order], return_index=True)[1]][group]


def case_variants(cells: Text, usual: Ints, present: Bools) -> Spellings | None:
    """The values that `usual` merges though they differ in letter case, and not only in spacing."""
    cased = pc.replace_substring_regex(pc.utf8_normalize(as_seen(cells.values), "NFC"), r"[\s\p{Zs}]+", " ")
    values = pd.DataFrame({"label": cased.to_pylist(), "level": usual})[present]
    values = values[values.groupby("level").label.transform("nunique") > 1]
    if values.empty:
        return None
    codes, labels = np.full(len(usual), -1), values.drop_duplicates("label")
    codes[values.index] = pd.factorize(values.label)[0]
    return Spellings(tuple(labels.label), labels.level.to_numpy(), codes[cells.codes])


def spelt_like(column: pd.Categorical, known: Sequence[str], fold: bool) -> pd.Categorical:
    """The levels of a second file, in the spelling of the first or of a frozen model."""
    own = pa.array(list(column.categories), pa.large_string())
    return column.rename_categories(
        pd.Index(pc.coalesce(_known_levels(own, known, fold), own).to_pylist(), dtype="str")
    )


def lookalikes(levels: pa.Array, fold: bool) -> list[str]:
    """Those levels that differ from another by no more than a final full stop, which may or may not be a slip."""
    stems = pc.replace_substring_regex(keys_of(levels, fold), r"(.) ?[.。]$", r"\1").dictionary_encode()
    group = stems.indices.to_numpy()
    order = np.argsort(group, kind="stable")
    return levels.take(order[np.bincount(group)[group[order]] > 1]).to_pylist()


def revealed(label: str) -> str:
    """Writes the invisible characters as <U+200B>, for a message."""
    hidden = ("Cc", "Cf")
    return "".join(f"<U+{ord(each):04X}>" if unicodedata.category(each) in hidden else each for each in label)


def _known_levels(values: pa.Array, known: Sequence[str], fold: bool) -> pa.Array:
    """The known level that each value is, or null. The closest wins: a frozen model may know two that look alike."""
    levels = pa.array(list(known), pa.large_string())
    keys = (lambda text: text, *([folded] if fold else []), lambda text: keys_of(text, fold))
    return levels.take(pc.coalesce(*(pc.index_in(key(values), key(levels)) for key in keys)))
