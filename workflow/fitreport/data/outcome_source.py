"""The cells of a file that a type of outcome reads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np
import pyarrow as pa

from fitreport.config.schema import Data
from fitreport.config.schema.data import MAX_CLASSES
from fitreport.data.cells import MARKERS, Cells, Text, as_text, key_of
from fitreport.data.classes import positions_in
from fitreport.data.columns import Interpreter
from fitreport.data.dates import read_dates
from fitreport.data.durations import days_in
from fitreport.data.outcome import outcome_in
from fitreport.data.plan import Plan
from fitreport.errors import InputError
from fitreport.formula.names import DIGITS, PAIRS, listed, quoted
from fitreport.outcomes.observed import Observed
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.days import Days


@dataclass(frozen=True)
class FileSource:
    """Implements `outcomes.source.Source`."""

    cells: Cells
    """Those of the outcome's own column."""
    further: dict[str, Cells]
    """By column."""
    positive: list[str]
    negative: list[str]
    unripe: Bools | None
    plan: Plan
    data: Data
    interpreter: Interpreter

    @property
    def as_of(self) -> date | None:
        return self.plan.as_of

    @property
    def may_wait(self) -> bool:
        return self.plan.fits_nothing

    def classes(self, names: Sequence[str]) -> Ints:
        what, data = f"the outcome '{self.plan.outcome}'", self.data
        return positions_in(self.cells, names, what, data.missing or (), data.match_case, self.unripe)

    def status(self, others: list[str] | None = None) -> Observed:
        plan, negative = self.plan, [*self.negative, *(others or ())] if self.negative else []
        positive = self.positive or ([] if negative or not plan.has_surv else self._events_of_surv(others))
        values, pool = (positive, negative, self.data.missing or []), bool(plan.chosen) or others is not None
        return outcome_in(plan.outcome, self.cells, *values, pool, self.unripe, plan.fits_nothing)

    def among(self, values: list[str], key: str) -> Bools:
        try:
            return outcome_in(self.plan.outcome, self.cells, values, [], self.data.missing or [], pool=True).event
        except InputError as error:
            raise InputError(str(error).replace("the formula's event", f"`{key}`")) from None

    def blank(self) -> Bools:
        text = as_text(self.cells)
        return self._says_nothing(text)[text.codes]

    def with_blanks_as_non_events(self, rows: Bools) -> Self:
        text = as_text(self.cells)
        blank = self._says_nothing(text)
        keys = {key_of(label) for label in text.values.filter(~blank).to_pylist()}
        if len(keys) != 1 or not (rows := rows & blank[text.codes]).any():
            return self
        [key] = keys
        events = {DIGITS.get(each, each) for each in map(key_of, self.data.positive or ())}
        is_event = DIGITS.get(key, key) in events if events else DIGITS.get(key) != "0"
        if not is_event or key in map(key_of, self.negative):
            return self
        label = self.negative[0] if self.negative else dict(PAIRS).get(key, "open")
        values = pa.concat_arrays([text.values, pa.array([label], text.values.type)])
        labelled = (*text.labelled, "") if text.labelled else ()
        return replace(self, cells=Text(values, np.where(rows, len(blank), text.codes), labelled=labelled))

    def name(self, key: str) -> str:
        return self.plan.roles.of_outcome[key]

    def numbers(self, key: str) -> Floats:
        return np.asarray(self.interpreter.column(self.name(key), self.further[self.name(key)], number=True))

    def durations(self, key: str) -> Floats | None:
        return days_in(self.further[self.name(key)], self.data.missing)

    def dates(self, key: str) -> Days:
        name = self.name(key)
        return read_dates(name, self.further[name], self.data.date_format, self.data.missing, may_be_empty=True).days

    def note(self, label: str, text: str) -> None:
        self.interpreter.notes[label] = [text]

    def _events_of_surv(self, competing: list[str] | None) -> list[str]:
        """As in R, a status of 1 and 2 has 2 for the event. With a third code R gives up, and so does this."""
        text = as_text(self.cells)
        codes = {key_of(label) for label in text.values.filter(~self._says_nothing(text)).to_pylist()}
        codes -= {*map(key_of, competing or ())}
        if codes == {"0", "1"}:
            return ["1"]
        if codes == {"1", "2"} and not competing:
            self.note("Status", "2 is the event and 1 is censored, as Surv reads them in R")
            return ["2"]
        if 2 < len(codes) <= MAX_CLASSES:
            raise InputError(
                f"the status '{self.plan.outcome}' in Surv has the values {listed(sorted(codes))}. Say which is the "
                f"event, as in Surv(time, {quoted(self.plan.outcome)} == 1), and list any that prevent it under "
                "`data.follow_up.competing`. The others then count as censoring."
            )
        return []

    def _says_nothing(self, text: Text) -> Bools:
        """Marks the distinct values that stand for no status."""
        named = {key_of(label) for label in (*(self.data.positive or ()), *(self.data.negative or ()))}
        return text.among(["", *(self.data.missing or ()), *(word for word in MARKERS if key_of(word) not in named)])
