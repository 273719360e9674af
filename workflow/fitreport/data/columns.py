"""Decides whether a column holds numbers or categories, and which of its cells are missing."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fitreport.config.schema import Data
from fitreport.data.cells import ERRORS, MARKERS, Cells, Text, as_number, as_seen, as_text
from fitreport.data.conventions import Conventions, conventions_of
from fitreport.data.letter_case import Spellings
from fitreport.data.numerals import Numerals, currencies, matches, plain_numbers, read_numerals
from fitreport.data.readers import RawTable
from fitreport.data.spellings import case_variants, keys_of, lookalikes, revealed, spelt_like, usual_spellings
from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.formula.characters import visible
from fitreport.formula.names import listed, quoted, shortened
from fitreport.stats.arrays import Bools, Floats

Column: TypeAlias = Floats | pd.Categorical


class Interpreter:
    """Reads the columns of one file, and remembers the choices that the report must state."""

    def __init__(self, table: RawTable, data: Data) -> None:
        self._table, self._data = table, data
        self._missing_numbers = [number for word in data.missing or () if (number := as_number(word)) is not None]
        self.notes: dict[str, list[str]] = {}
        """Columns by what was assumed of them."""
        self.merged: dict[str, Spellings] = {}
        """By column, the spellings that were merged across letter case without the config's word."""
        self._cautions: dict[tuple[str, str], str] = {}

    @property
    def alerts(self) -> tuple[Alert, ...]:
        return tuple(Alert("caution", text) for text in self._cautions.values())

    def caution(self, name: str, text: str) -> None:
        self._cautions[name, text] = text

    def column(self, name: str, cells: Cells, *, category: bool = False, number: bool = False) -> Column:
        """`category` allows a mixture of numbers and words; `number` allows no words."""
        if not isinstance(cells, Text):
            return self._checked(name, cells)
        if cells.stored is not None and (number or not (category or cells.is_category)):
            if cells.dates:
                self._note("Dates used as the numbers that the file stores", name)
            return self._checked(name, np.where(self._blank(cells), np.nan, cells.stored)[cells.codes])
        if not (category or cells.is_category) and (numbers := self._plain(cells)) is not None:
            return self._checked(name, numbers[cells.codes])
        blank = self._blank(cells)
        present = ~(blank | cells.among(MARKERS))
        if (cells.is_category or cells.stored is not None) and not number:
            return self._categories(name, cells, blank)
        mark, numerals = self._numerals(cells, present)
        words = present & ~numerals.readable
        if category and (words.any() or _has_padded_codes(cells)):
            return self._categories(name, cells, blank | np.isin(numerals.numbers, self._missing_numbers))
        if not words.any():
            return self._numbers(name, cells, present, mark, numerals)
        if not number and not _mostly_numbers(cells, present, words):
            return self._categories(name, cells, blank)
        row, word = cells.first(words)
        mixed_marks = read_numerals(cells.values.filter(words), "," if mark == "." else ".").readable[0]
        remedy = (
            "Use one decimal mark throughout, and check `data.decimal`."
            if mixed_marks
            else "Correct the cell, or list it under `data.missing`."
            + ("" if number else f" If the values are categories, write C({quoted(name)}).")
        )
        verb = "must hold" if number else "holds"
        raise InputError(f"the column '{name}' {verb} numbers, but row {row} has '{shortened(word)}'. {remedy}")

    def numbers_and_strays(self, name: str, cells: Cells) -> tuple[Floats, Bools]:
        """As `column` for numbers, but a cell that holds none is marked and taken as missing, and not refused."""
        if not isinstance(cells, Text):
            return self._checked(name, np.where(np.isinf(cells), np.nan, cells)), np.isinf(cells)
        strays = np.zeros(len(cells.values), bool)
        if cells.stored is None:
            present = ~(self._blank(cells) | cells.among(MARKERS))
            numbers = self._plain(cells)
            strays = present & ~np.isfinite(self._numerals(cells, present)[1].numbers if numbers is None else numbers)
            cells = replace(cells, values=pc.if_else(strays, "", cells.values))
        return np.asarray(self.column(name, cells, number=True)), strays[cells.codes]

    def labels(self, name: str, cells: Cells, exact: bool = False, known: Sequence[str] = ()) -> pd.Categorical:
        """The cells as they are written, so that 01 and 1 are two values, but spelt as any `known` levels are.

        `exact` is for identifiers: it keeps letter case, and sorts them as text.
        """
        text = as_text(cells)
        if exact and text.dates and text.stored is not None:
            # Two moments of one day are two identifiers.
            text = as_text(text.stored[text.codes])
        blank = self._blank(text)
        if set(known) & set(text.labelled) and not text.among(list(known)).any():
            # The levels are known by their codes, from a file without these labels.
            text = Text(pa.array(text.labelled, pa.large_string()), text.codes)
        if self._missing_numbers:
            blank |= np.isin(self._numerals(text, ~blank)[1].numbers, self._missing_numbers)
        if len(known) and not exact and all(level.removeprefix("-").isdigit() for level in known):
            # pandas writes the whole numbers of a column that has a gap as 1.0 and 2.0.
            text = replace(text, values=pc.replace_substring_regex(text.values, r"^(-?[0-9]+)\.0+$", r"\1"))
        return self._categories(name, replace(text, rank=None) if exact else text, blank, exact, known)

    def _blank(self, cells: Text) -> Bools:
        blank = cells.among(["", *ERRORS, *(self._data.missing or ())])
        if cells.labelled:
            blank |= np.array([code in (self._data.missing or ()) for code in cells.labelled])
        return blank if cells.stored is None else blank | np.isin(cells.stored, self._missing_numbers)

    def _plain(self, cells: Text) -> Floats | None:
        """Reads plain numbers the quick way, if the first values show that the point is no thousands mark."""
        first = cells.values[:1000]
        if self._data.decimal == "," or (numbers := plain_numbers(cells.values)) is None:
            return None
        return numbers if (~read_numerals(first, ",").readable & ~np.isnan(numbers[:1000])).any() else None

    def _numerals(self, cells: Text, present: Bools) -> tuple[str, Numerals]:
        mark = self._data.decimal or "."
        numerals = read_numerals(cells.values, mark)
        if self._data.decimal is None and not numerals.readable[present].all():
            with_comma = read_numerals(cells.values, ",")
            if with_comma.readable[present].sum() > numerals.readable[present].sum():
                return ",", with_comma
        return mark, numerals

    def _numbers(self, name: str, cells: Text, present: Bools, mark: str, numerals: Numerals) -> Floats:
        if self._data.decimal is None and mark == "." and (mark := self._settled_mark(name, cells, present)) == ",":
            numerals = read_numerals(cells.values, mark)
        if len(signs := currencies(cells.values.filter(present))) > 1:
            raise InputError(f"the column '{name}' mixes the currencies {listed(signs)}. Convert them to one.")
        if signs:
            self._note("Currency sign dropped", name)
        numbers = np.where(present, numerals.numbers, np.nan)
        if (numerals.percent & present).any():
            if (bare := present & ~numerals.percent & ~np.isin(numbers, [0, *self._missing_numbers])).any():
                row, cell = cells.first(bare)
                raise InputError(f"the column '{name}' holds percentages, but row {row} has '{cell}'. Add its % sign.")
            self._note("Percentages, read as fractions", name)
        if mark == ",":
            self._note("Decimal comma", name)
        return self._checked(name, numbers[cells.codes])

    def _settled_mark(self, name: str, cells: Text, present: Bools) -> str:
        """1,234 may be either mark unless other columns tell. So may 1.234, given a sign of decimal commas."""
        marked = present & matches(cells.values, "[.,]")
        if not marked.any() or not read_numerals(cells.values.filter(present), ",").readable.all():
            return "."
        row, cell = cells.first(marked)
        separator, marks = self._table.reading.get("Separator"), self._conventions.decimal_marks
        if marks == {"."} or (marks == {","} and separator != "comma"):
            self._note("Decimal mark taken from the other columns", name)
            return min(marks)
        if "," not in cell and "," not in marks and separator != "semicolon":
            return "."
        raise InputError(
            f"the column '{name}' has '{cell}' in row {row}, which may hold a decimal mark or a thousands mark. "
            'Set `data.decimal` to "." or ",".'
        )

    def _checked(self, name: str, numbers: Floats) -> Floats:
        if self._missing_numbers:
            numbers = np.where(np.isin(numbers, self._missing_numbers), np.nan, numbers)
        if (infinite := np.isinf(numbers)).any():
            first = int(infinite.argmax())
            if not {"inf", "-inf"} & {word.strip().casefold() for word in self._data.missing or ()}:
                raise InputError(
                    f"the column '{name}' is infinite in row {first + 1}. "
                    "Correct the cell, or list inf under `data.missing`."
                )
            numbers = np.where(infinite, np.nan, numbers)
        return numbers

    def _categories(
        self, name: str, cells: Text, blank: Bools, exact: bool = False, known: Sequence[str] = ()
    ) -> pd.Categorical:
        """Ordered where the file gives the levels an order, and otherwise sorted."""
        missing, fold = blank.copy(), not (exact or self._data.match_case)
        for code in np.flatnonzero(cells.among(MARKERS) & ~blank):
            if (marker := visible(cells.values[int(code)].as_py())) in MARKERS:
                missing[code] = self._marks_missing(name, marker, int(np.argmax(cells.codes == code)) + 1)
        usual = usual_spellings(replace(cells, values=pc.if_else(missing, "", cells.values)), fold, known)
        merged = ~missing & (usual != np.arange(len(usual)))
        if len(alike := cells.values.take(np.union1d(np.flatnonzero(merged), usual[merged])).unique()) > 1:
            self._warn_of_merging(name, alike, fold)
            if fold and self._data.match_case is None and (variants := case_variants(cells, usual, ~missing)):
                self.merged[name] = variants
        if cells.labelled:
            self._note("Value labels used", name)
        order = pc.sort_indices(cells.values).to_numpy()
        if cells.rank is not None:
            earliest = pd.Series(cells.rank).groupby(usual).transform("min").to_numpy()
            order = order[np.argsort(earliest[order], kind="stable")]
        order = order[~(missing | merged)[order]]
        position = np.full(len(missing), -1, np.int32)
        position[order] = np.arange(len(order))
        column = pd.Categorical.from_codes(
            np.where(missing, -1, position[usual])[cells.codes],
            pd.Index(pd.array(cells.values.take(order), dtype="str")),
            ordered=cells.rank is not None,
        )
        column = spelt_like(column, known, fold) if len(known) else column
        levels = pa.concat_arrays([pa.array(each, pa.large_string()) for each in (column.categories.to_numpy(), known)])
        self._warn_of_lookalikes(name, levels.unique(), fold)
        return column

    def _warn_of_merging(self, name: str, alike: pa.Array, fold: bool) -> None:
        seen = len(as_seen(alike).unique())
        kinds = ["letter case or spacing"] if seen > len(keys_of(alike, fold).unique()) else []
        is_open = bool(kinds) and self._data.match_case is None
        remedy = " If letter case tells levels apart, set data.match_case to true." if is_open else ""
        if seen < len(alike):
            kinds.append("invisible characters or the form of a letter")
        shown = listed([revealed(each) for each in sorted(alike.to_pylist(), key=str.casefold)])
        text = f"Spellings of {name} that differ only in {', or in '.join(kinds)} were merged: {shown}.{remedy}"
        self._cautions[name, "merged"] = text
        self._note("Spellings merged", name)

    def _warn_of_lookalikes(self, name: str, levels: pa.Array, fold: bool) -> None:
        if not (alike := lookalikes(levels, fold)):
            return
        cause = (
            "differ only by a final full stop, and were kept apart: {}. If they are one level, correct the file."
            if len(keys_of(levels, fold).unique()) == len(levels)
            else "look alike, and were kept apart because a frozen model knows each: {}. Fit it again to merge them."
        )
        self._cautions[name, "apart"] = f"Levels of {name} " + cause.format(listed([revealed(each) for each in alike]))

    def _marks_missing(self, name: str, marker: str, row: int) -> bool:
        if self._data.missing != [] and marker in self._conventions.markers:
            self._note(f"{marker} read as missing, as it is among the numbers", name)
            return True
        if self._data.missing is None:
            raise InputError(
                f"the text column '{name}' has '{marker}' in row {row}, which may be a missing value or a real one. "
                f'Set `data.missing` to ["{marker}"] if it is missing, or to [] if it is real.'
            )
        self._note(f"{marker} read as a real value", name)
        return False

    @cached_property
    def _conventions(self) -> Conventions:
        return conventions_of(self._table, self._data.missing)

    def _note(self, what: str, name: str) -> None:
        if name not in self.notes.setdefault(what, []):
            self.notes[what].append(name)


def _mostly_numbers(cells: Text, present: Bools, words: Bools) -> bool:
    """Whether most cells or distinct values are numbers: a marker such as ? may fill most of a numeric column."""
    counts = np.bincount(cells.codes, minlength=len(present))
    return bool(2 * counts[words].sum() <= counts[present].sum() or 2 * words.sum() < present.sum())


def _has_padded_codes(cells: Text) -> bool:
    """As categories, 01 and 1 are two codes, and so are two of 20 digits that round to one double."""
    return bool(matches(cells.values, "^(0[0-9]+|[0-9]{16,})$").any())
