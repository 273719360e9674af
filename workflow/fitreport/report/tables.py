"""Building tables: footnotes, aligned decimals and the layouts that several sections share."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import isnan
from string import ascii_lowercase

from fitreport import words
from fitreport.estimates import IGNORES_FIT, IN_ONE_CLUSTER, TUNED_HERE, Estimate
from fitreport.numbers import NO_BREAK, exact
from fitreport.report import wording
from fitreport.report.blocks import Cell, Column, Table
from fitreport.report.view import ModelView, View
from fitreport.stats.measures import MEASURES

DIGIT_SPACE = "\u2007"
POINT_SPACE = "\u2008"
PLAIN_NUMBER = re.compile(r"[^\d]*[\d,]+(\.\d+)?(%|\u00a0\D+)?")
LONGEST_SIGN = 3
"""A currency up to this long, such as US$ or EUR, stays beside its amounts."""

# These notes come with nearly every figure of their kind, so a table states each once and marks no cell.
GENERAL_NOTES = {
    IGNORES_FIT: "Apparent intervals treat the fitted scores as fixed, and so ignore the fitting.",
    IN_ONE_CLUSTER: "Where a group lies within one cluster, its rows are taken as independent.",
    TUNED_HERE: "Figures are optimistic where the same rows also picked the threshold.",
}


class TableBuilder:
    """Collects rows, and gives each distinct note one letter."""

    def __init__(self, view: View, first: Column | str, *rest: Column | str) -> None:
        """A bare title is that of the rows' names if it comes first, and of a column of numbers otherwise."""
        self._view = view
        first = Column(first, "name") if isinstance(first, str) else first
        self._columns = (first, *(Column(each) if isinstance(each, str) else each for each in rest))
        self._rows: list[list[Cell]] = []
        self._marks: dict[str, str] = {}
        self._general: dict[str, None] = {}

    def add(self, *cells: Cell | str) -> None:
        assert len(cells) == len(self._columns)
        self._rows.append([Cell(cell) if isinstance(cell, str) else cell for cell in cells])

    def mark(self, note: str) -> str:
        clauses = note.split("; ")
        self._general.update({GENERAL_NOTES[clause]: None for clause in clauses if clause in GENERAL_NOTES})
        note = "; ".join(clause for clause in clauses if clause not in GENERAL_NOTES)
        if not note:
            return ""
        laps, letter = divmod(len(self._marks), len(ascii_lowercase))
        return self._marks.setdefault(words.sentence(note), ascii_lowercase[letter] * (laps + 1))

    def beside(self, row: Estimate) -> tuple[Cell, Cell]:
        """Returns two cells: the estimate and its interval."""
        numbers = self._view.numbers
        return Cell(numbers.estimate(row)), Cell(numbers.interval(row), mark=self.mark(row.full_note))

    def stacked(self, row: Estimate, strong: bool = False) -> Cell:
        """Returns one cell, with the estimate above its interval."""
        numbers = self._view.numbers
        return Cell(numbers.estimate(row), numbers.interval(row), self.mark(row.full_note), strong)

    def _without_currency(self, cell: Cell) -> Cell:
        """A currency's name beside every amount would crowd out the other columns, so a note gives it once."""
        currency = self._view.numbers.currency
        if len(currency) <= LONGEST_SIGN or not any(map(str.isalpha, currency)):
            return cell
        named = re.compile(rf"(?<=\d){NO_BREAK}{re.escape(currency)}|{re.escape(currency)}(?=\d)")
        bare = replace(cell, text=named.sub("", cell.text), under=named.sub("", cell.under))
        if bare != cell:
            self._general[words.sentence(f"Costs are in {currency.strip()}")] = None
        return bare

    def build(self, *caption: str) -> Table:
        """Returns the table, without any column that is wholly empty."""
        every = zip(self._columns, zip(*self._rows, strict=True), strict=True)
        filled, columns = [(column, cells) for column, cells in every if set(cells) != {Cell("")}], []
        for column, cells in filled:
            bare = list(cells if column.style in ("name", "text") else map(self._without_currency, cells))
            columns.append(align_decimals(bare) if column.style == "number" else bare)
        notes = tuple((mark, note) for note, mark in self._marks.items())
        general = tuple(("", note) for note in self._general)
        titles = tuple(column for column, _ in filled)
        return Table(words.joined(*caption), titles, tuple(zip(*columns, strict=True)), general + notes)


def align_decimals(cells: Sequence[Cell]) -> list[Cell]:
    """Pads with spaces as wide as a digit, so that the points of a right-aligned column line up."""
    matches = [PLAIN_NUMBER.fullmatch(cell.text) for cell in cells]
    tails = [len(match[1] or "") if match else None for match in matches]
    longest = max(filter(None, tails), default=0)

    def padding(tail: int | None) -> str:
        if tail is None or tail == longest:
            return ""
        return DIGIT_SPACE * (longest - tail) if tail else POINT_SPACE + DIGIT_SPACE * (longest - 1)

    return [replace(cell, text=cell.text + padding(tail)) for cell, tail in zip(cells, tails, strict=True)]


def label(view: View, measure: str) -> str:
    text = view.profile.labels.get(measure, MEASURES[measure].label)
    return f"{text} (β = {exact(view.config.beta)})" if measure == "f_beta" else text


def interval_column(view: View) -> Column:
    return Column(f"{view.level} interval", "interval")


def stacked_columns(view: View, measures: Iterable[str]) -> list[Column]:
    return [Column(label(view, measure), "stacked") for measure in measures]


def no_model(view: View, model: ModelView, row: Estimate) -> str:
    """Gives the figure with no model, on the row's own basis if it has one, and otherwise on the observed basis."""
    value = model.observed(row.measure, row.point).no_model if isnan(row.no_model) else row.no_model
    return "" if isnan(value) else view.numbers.value(row.measure, value)


def measure_table(
    view: View,
    model: ModelView,
    measures: Iterable[tuple[str, str]],
    what: str,
    ideals: Mapping[str, str] | None = None,
) -> Table:
    """Tabulates one measure a row: on its leading basis, ideal or with no model, and as observed if that differs."""
    rows, interval = [model.leading(*each) for each in measures if model.find(*each)], interval_column(view)
    titles = "Ideal" if ideals else "No model", Column("Basis", "text"), wording.BASIS_NAMES[model.basis].capitalize()
    table = TableBuilder(view, "Measure", "Estimate", interval, *titles, interval)
    for row in rows:
        plain = ideals.get(row.measure, "") if ideals else no_model(view, model, row)
        observed = ("", "") if row.basis == model.basis else table.beside(model.observed(row.measure, row.point))
        table.add(label(view, row.measure), *table.beside(row), plain, wording.BASIS_NAMES[row.basis], *observed)
    bases = wording.bases_explained([*(row.basis for row in rows), model.basis])
    is_apart = any(row.point and row.basis != model.basis for row in rows)
    apart = "Each is corrected on its own, so they need not fit one confusion matrix." if is_apart else ""
    return table.build(f"{what}. {wording.sample(view)}. {bases}", apart)


def model_table(view: View, measures: Sequence[tuple[str, str]], what: str, models: Sequence[ModelView] = ()) -> Table:
    """Tabulates one model a row, on its leading basis. `measures` pairs each measure with its operating point."""
    table = TableBuilder(view, "Model", *stacked_columns(view, (measure for measure, _ in measures)))
    bases = []
    for model in models or view.models:
        rows = [model.leading(measure, point) for measure, point in measures]
        own = list(dict.fromkeys(row.basis for row in rows if MEASURES[row.measure].judges))
        bases += own
        cells = [
            Cell(wording.threshold(model.chosen)) if row.measure == "threshold" else table.stacked(row) for row in rows
        ]
        table.add(Cell(model.name, wording.both_bases(own)), *cells)
    # Only a baseline that all models share can stand in one row.
    baselines = [{no_model(view, model, model.observed(*each)) for model in view.models} - {""} for each in measures]
    if any(len(values) == 1 for values in baselines):
        table.add("No model", *(values.pop() if len(values) == 1 else "" for values in baselines))
    explained = wording.bases_explained(bases)
    return table.build(f"{what}, with {view.level} intervals. {wording.sample(view)}. {explained}")


def table_of(
    view: View,
    models: Sequence[ModelView],
    measures: Iterable[str],
    point: str,
    what: str,
    ideals: Mapping[str, str] | None = None,
) -> Table:
    """Returns `measure_table` in a run of one model, and `model_table` otherwise."""
    pairs = [(name, point) for name in measures]
    if view.single:
        return measure_table(view, models[0], pairs, what, ideals)
    return model_table(view, pairs, what, models)
