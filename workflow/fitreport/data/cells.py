"""A column as a reader hands it over, before anything is decided about its meaning."""

import re
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitreport.data.periods import LABELS, Dates
from fitreport.formula.characters import visible
from fitreport.formula.names import number_label, plain
from fitreport.stats.arrays import Bools, Floats, Ints

ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#NV", "#WERT!")
"""What a spreadsheet writes for a formula that failed. Missing wherever they stand."""
MARKERS = ("NA", "N/A", "n/a", "n.a.", "N.A.", "<NA>", "NaN", "nan", "null", "NULL", "(null)", "\\N", "?", ".", *ERRORS)
"""Missing among numbers. Among words they may be real, as NA is for North America."""


@dataclass(frozen=True)
class Text:
    """Each distinct cell is held, and so examined, once."""

    values: pa.Array
    """In order of first appearance, without outer spaces. An absent cell is the empty string."""
    codes: Ints
    """Each row's position in `values`."""
    is_category: bool = False
    """The file itself says that these are labels, even if they look like numbers."""
    stored: Floats | None = None
    """Where the file holds numbers, and the values are their labels or dates, the number behind each."""
    labelled: tuple[str, ...] = ()
    """Where the values are the labels of a Stata, SPSS or SAS file, the code behind each, be it a number or text."""
    rank: Floats | None = None
    """Where the file gives its levels an order, each value's place in it."""
    dates: Dates | None = None
    """Where the file itself says that its numbers are dates, the date of each value."""
    is_duration: bool = False
    """The file says that its numbers are lengths of time, and `stored` has them in days."""

    @classmethod
    def of(cls, cells: pa.Array | pa.ChunkedArray, is_category: bool = False) -> Self:
        encoded = pc.utf8_trim_whitespace(cells.cast(pa.large_string()).fill_null("")).dictionary_encode()
        if isinstance(encoded, pa.ChunkedArray):
            encoded = encoded.combine_chunks()
        return cls(encoded.dictionary, encoded.indices.to_numpy(), is_category)

    def among(self, words: tuple[str, ...] | list[str]) -> Bools:
        """Which of the values are one of `words`, in any letter case."""
        wanted = pa.array([word.strip() for word in words], pa.large_string())
        found = pc.is_in(pc.utf8_lower(as_seen(self.values)), pc.utf8_lower(as_seen(wanted)))
        return found.to_numpy(zero_copy_only=False)

    def first(self, chosen: Bools) -> tuple[int, str]:
        """The number and the cell of the first row that holds one of the chosen values."""
        position = int(np.argmax(chosen[self.codes]))
        return position + 1, self.values[int(self.codes[position])].as_py()


Cells: TypeAlias = Text | Floats
"""Numbers come only from formats that store them as such, with NaN where one is absent."""


def as_text(cells: Cells) -> Text:
    """Stored numbers are spelt as a text file would have them: 2.0 as 2."""
    if isinstance(cells, Text):
        return cells
    encoded = pa.array(cells + 0.0, from_pandas=True).dictionary_encode(null_encoding="encode")
    numbers = encoded.dictionary.to_numpy(zero_copy_only=False)
    whole = (numbers == np.round(numbers)) & (np.abs(numbers) < 1e16)
    integers = pa.array(np.where(whole, numbers, 0).astype(np.int64)).cast(pa.large_string())
    values = pc.if_else(whole, integers, encoded.dictionary.cast(pa.large_string()))
    return Text(values.fill_null(""), encoded.indices.to_numpy())


def true_as_one(cells: Cells) -> Cells:
    """True and false as 1 and 0, which is how a model that was trained elsewhere took them."""
    if not isinstance(cells, Text) or cells.stored is not None:
        return cells
    words, values = pc.utf8_lower(cells.values), cells.values
    for word, digit in (("true", "1"), ("false", "0")):
        values = pc.if_else(pc.equal(words, word), pa.scalar(digit, values.type), values)
    return replace(cells, values=values)


def as_coded(numbers: Floats) -> tuple[Text, Floats]:
    """The numbers as text that keeps them and their order, and the distinct numbers."""
    text = as_text(numbers)
    stored = np.empty(len(text.values))
    stored[text.codes] = numbers
    return replace(text, stored=stored, rank=stored), stored


def as_dated(text: Text, dates: Dates) -> Text:
    """Each value is spelt as its date, unless it has none."""
    days = zip(dates.named_days.tolist(), text.values.to_pylist(), strict=True)
    values = [LABELS[dates.precision](day) if day else value for day, value in days]
    return replace(text, values=pa.array(values, pa.large_string()), dates=dates)


def as_seen(values: pa.Array) -> pa.Array:
    """`visible` of each value. Few can need it, and only those leave Arrow."""
    if pc.all(pc.ascii_is_printable(values)).as_py():
        return values
    odd = pc.match_substring_regex(values, r"[\p{C}\p{M}\x{3000}\x{3164}\x{ff01}-\x{ffee}]")
    return pc.replace_with_mask(values, odd, pa.array(map(visible, values.filter(odd).to_pylist()), values.type))


def as_printed(column: pa.Array | pa.ChunkedArray) -> Floats:
    """Widened directly, a float32 0.3 is 0.30000001 and lies above a threshold of 0.3."""
    numbers, batch = np.empty(len(column)), 1 << 18
    for start in range(0, len(column), batch):
        printed = column.slice(start, batch).cast(pa.string())
        numbers[start : start + batch] = printed.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return numbers


def as_number(label: str) -> float | None:
    """A label such as 1, -9.0 or 1,0 as a number."""
    label = label.strip()
    if re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?|[+-]?[0-9]+,[0-9]{1,2}", label):
        return float(label.replace(",", "."))
    return None


def key_of(label: str) -> str:
    """What two spellings of one label share: Yes and "YES ", or 1 and 1.0."""
    number = as_number(label := visible(label))
    return plain(label) if number is None else number_label(number)


def natural(label: str) -> tuple[bool, float, list[str | float], str]:
    """Numbers by value, then words, with "band 2" before "band 10"."""
    number = as_number(label)
    pieces = re.split("([0-9]+)", label.casefold())
    return number is None, number or 0, [float(each) if odd % 2 else each for odd, each in enumerate(pieces)], label
