"""The columns that a run needs, each read for its purpose, from one file or two."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from fitreport.config.schema import Data
from fitreport.data.awaited import unripe_rows
from fitreport.data.cells import Cells, Text, true_as_one
from fitreport.data.classes import positions_in
from fitreport.data.columns import Column, Interpreter
from fitreport.data.cutoffs import cutoff_for, sides_of
from fitreport.data.dates import read_dates
from fitreport.data.durations import are_durations, check_unit
from fitreport.data.letter_case import Evidence, refuse_unlike
from fitreport.data.missing_codes import Limits, codes_in, frozen_limits, limits_of, refuse_codes
from fitreport.data.outcome_source import FileSource
from fitreport.data.periods import Dates
from fitreport.data.plan import Plan, positions_of
from fitreport.data.readers import RawTable, doubts_of
from fitreport.data.trials import CASES, cases_in
from fitreport.data.watched import read_watched
from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.formula.names import listed, number_label
from fitreport.outcomes.observed import Observed
from fitreport.outcomes.reading import observed_in
from fitreport.stats.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Sheet:
    outcome: Observed
    columns: dict[str, Column]
    """The predictors and scores."""
    amounts: dict[str, Floats]
    """Weights and costs."""
    labels: dict[str, pd.Categorical]
    """Clusters, subgroups, grades and the column that marks held-out rows."""
    dates: Dates | None
    row: Ints
    """Each row's number in its own file."""
    from_second_file: Bools
    reading: dict[str, str]
    alerts: tuple[Alert, ...]
    further: dict[str, Column]
    """Those of `lack_of_fit.columns`."""
    unripe: Bools
    """Too young, by `data.outcome_window`, to have an outcome."""
    durations: tuple[str, ...] = ()
    """The columns that hold lengths of time, read as days."""
    watched: dict[str, Column] = field(default_factory=dict)
    """The columns that are only watched for drift."""
    copies: Floats | None = None
    """Where the file was reduced to counts: how many of its rows each of these stands for."""

    @property
    def key(self) -> Ints:
        """A number for each row of either file."""
        return 2 * self.row + self.from_second_file

    @property
    def is_first(self) -> Bools:
        """A row of the file may stand here more than once. This marks its first place, so that it counts once."""
        return np.diff(self.key, prepend=0) != 0

    @property
    def in_file(self) -> Bools | Floats:
        """How many of the file's rows each place counts for."""
        return self.is_first if self.copies is None else self.copies

    def rows_among(self, marked: Bools | bool) -> int:
        """How many of the file's rows are marked."""
        return int(self.in_file.sum(where=marked))

    def take(self, rows: Bools | Ints) -> Self:
        if rows.dtype == bool and rows.all():
            return self
        return replace(
            self,
            outcome=self.outcome.take(rows),
            columns={name: _taken(column, rows) for name, column in self.columns.items()},
            further={name: _taken(column, rows) for name, column in self.further.items()},
            watched={name: _taken(column, rows) for name, column in self.watched.items()},
            amounts={name: column[rows] for name, column in self.amounts.items()},
            labels={name: _taken(column, rows) for name, column in self.labels.items()},
            dates=self.dates and self.dates.take(rows),
            row=self.row[rows],
            unripe=self.unripe[rows],
            copies=None if self.copies is None else self.copies[rows],
            from_second_file=self.from_second_file[rows],
        )


@contextmanager
def blaming(path: str, key: str = "data.path") -> Iterator[None]:
    """Names the file in any refusal. `key` is the one that gives its path."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{Path(path).name}: {error}".replace("`data.path`", f"`{key}`")) from None


@contextmanager
def _explaining_codes(name: str, plan: Plan) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if not any(name in equation.coded for equation in plan.frozen.values()):
            raise
        raise InputError(
            f"{error} The model's file has no names for this column's values: give it the codes used in training."
        ) from None


def read_sheet(
    table: RawTable, data: Data, plan: Plan, first: Sheet | None = None, copies: Floats | None = None
) -> Sheet:
    """A second file must agree with the `first` on the outcome's values and on which columns hold numbers."""
    roles, interpreter = plan.roles, Interpreter(table, data)
    cells = table.read(positions_of(plan, table.names))
    sides = plan.chosen or (first and first.outcome)
    positive = data.positive or (list(sides.positive) if sides else [])
    negative = data.negative or (list(sides.negative) if sides else [])
    columns, further, watched, amounts, labels, of_outcome, dates = {}, {}, {}, {}, {}, {}, None
    durations: tuple[str, ...] = ()
    second, outcomes = roles.trials or roles.others, next(cells)
    frozen = {name for equation in plan.frozen.values() for name in equation.formula.columns}
    for name, column in zip(plan.needed[1:], cells, strict=True):
        durations += (name,) if are_durations(column) else ()
        for equation in plan.frozen.values():
            check_unit(equation, name, column)
        as_numbers = (each for each in plan.frozen.values() if name in each.formula.columns and name in plan.numbers)
        predictor = true_as_one(column) if any(each.takes_true_as_one for each in as_numbers) else column
        if name in plan.labels:
            columns[name] = _predicted(name, column, data)
        elif first and name in plan.columns:
            columns[name] = like(first.columns[name], name, predictor, interpreter, "in the data file it holds")
        elif name in plan.frozen_levels:
            levels = pd.Categorical([], categories=sorted(set(plan.frozen_levels[name])))
            columns[name] = like(levels, name, column, interpreter, "the model knows it by")
        elif name in plan.columns:
            # A model that was frozen on codes goes on with codes, whatever labels the file gives them.
            by_code = name in frozen and isinstance(column, Text) and column.stored is not None
            with _explaining_codes(name, plan):
                columns[name] = interpreter.column(
                    name, predictor, category=name in plan.categories, number=by_code or name in plan.numbers
                )
        if name in plan.further and name in columns:
            further[name] = columns[name]
        elif name in plan.further and first:
            further[name] = like(first.further[name], name, column, interpreter, "in the data file it holds")
        elif name in plan.further:
            further[name] = interpreter.column(name, column)
        if name in plan.watched and first:
            watched[name] = like(first.watched[name], name, column, interpreter, "in the data file it holds")
        elif name in plan.watched:
            watched[name] = read_watched(name, column, plan.watched[name], interpreter)
        if name == second:
            counts = np.asarray(interpreter.column(name, column, number=True))
        if name in (roles.weight, *dict(roles.costs)):
            amounts[name] = np.asarray(interpreter.column(name, column, number=True))
            if name == roles.weight:
                _check_weights(name, amounts[name], data.weighting)
            _refuse(amounts[name] < 0, "cost", name, amounts[name], "A cost cannot be negative: correct the cell.")
        if name in (roles.cluster, roles.part, roles.fold, *plan.groupings):
            # Identifiers such as aB3 and Ab3 are two.
            known = list(first.labels[name].categories) if first else []
            labels[name] = interpreter.labels(name, column, exact=name == roles.cluster, known=known)
        if name in roles.of_outcome.values():
            of_outcome[name] = column
        if name == roles.time:
            dates = read_dates(name, column, data.date_format, data.missing)
    rows = len(outcomes.codes if isinstance(outcomes, Text) else outcomes)
    young = unripe_rows(dates, data.outcome_window, plan.as_of) if dates and data.outcome_window else None
    unripe = np.zeros(rows, bool) if young is None else young
    if second:
        events = np.asarray(interpreter.column(plan.outcome, outcomes, number=True))
        outcome = Observed((events > 0) & ~unripe, ~(np.isnan(events) | unripe), ("1",), ("0",))
    else:
        if cutoff := cutoff_for(outcomes, plan, data):
            outcomes = sides_of(cutoff, plan.outcome, outcomes, unripe, interpreter, data)
            positive, negative = [cutoff.label], [cutoff.opposite.label]
        source = FileSource(outcomes, of_outcome, positive, negative, young, plan, data, interpreter)
        outcome = observed_in(source, data)
    reading = table.reading | {what: ", ".join(names) for what, names in interpreter.notes.items()}
    row, is_second = np.arange(1, rows + 1), np.full(rows, bool(first))
    doubts = doubts_of(table, plan.needed, "In the held-out file: " if first else "")
    absent = (Alert("caution", f"The input '{name}' is not in the file, so it is not watched.") for name in plan.absent)
    alerts = (*doubts, *interpreter.alerts, *absent)
    sheet = Sheet(
        outcome,
        columns,
        amounts,
        labels,
        dates,
        row,
        is_second,
        reading,
        alerts,
        further,
        unripe,
        durations,
        watched,
        copies,
    )
    if second:
        for name, numbers in ((plan.outcome, np.where(unripe, np.nan, events)), (second, counts)):
            refuse_codes(name, numbers, codes_in(numbers, data.not_missing))
        are_trials, may_wait = bool(roles.trials), plan.fits_nothing
        places, outcome, cases = cases_in(plan.outcome, events, second, counts, are_trials, unripe, may_wait)
        sheet = sheet.take(places)
        sheet = replace(sheet, outcome=outcome, amounts=sheet.amounts | {CASES: cases})
    _check_codes(sheet, data, plan, first)
    for name, spellings in interpreter.merged.items():
        # A frozen model has settled which spellings are one level.
        if name in (*plan.columns, *plan.groupings, *plan.further) and name not in plan.frozen_levels:
            refuse_unlike(name, replace(spellings, codes=spellings.codes[sheet.row - 1]), *_evidence(sheet, data, plan))
    return sheet


def _predicted(name: str, cells: Cells, data: Data) -> pd.Categorical:
    """A column of predicted classes, spelt as the config has them."""
    classes = data.classes or []
    positions = positions_in(cells, classes, f"the column of predictions '{name}'", data.missing or (), data.match_case)
    return pd.Categorical.from_codes(positions, pd.Index(classes, dtype="str"))


def counts_of(sheet: Sheet, data: Data, plan: Plan) -> Floats | None:
    """The cases that each row stands for, where it may be more than one."""
    if CASES in sheet.amounts:
        return sheet.amounts[CASES]
    if not (plan.roles.weight and data.weighting == "frequency"):
        return sheet.copies
    return sheet.amounts[plan.roles.weight] * (1 if sheet.copies is None else sheet.copies)


def _check_codes(sheet: Sheet, data: Data, plan: Plan, first: Sheet | None) -> None:
    """Later rows are judged by the earlier ones: those of a frozen model, or of the first file."""
    counts, limits = counts_of(sheet, data, plan), _frozen_limits(plan)
    for name, column in (sheet.further | sheet.columns).items():
        # In C(x) a code is a level of its own, which misleads nobody.
        if isinstance(column, pd.Categorical) or name in plan.categories:
            continue
        if first and name not in limits:
            limits[name] = limits_of(np.asarray((first.further | first.columns)[name]), counts_of(first, data, plan))
        codes = codes_in(column, data.not_missing, counts, limits.get(name), name in plan.scores)
        refuse_codes(name, column[sheet.is_first], codes, copies=sheet.copies)
    amounts = {name: numbers for name, numbers in sheet.amounts.items() if name != CASES}
    for name, numbers in (amounts | sheet.outcome.numbers).items():
        once = numbers[sheet.is_first]
        refuse_codes(name, once, codes_in(once, data.not_missing, sheet.copies), copies=sheet.copies)


def _frozen_limits(plan: Plan) -> dict[str, Limits]:
    """The limits of the columns that only frozen models use. A code is what any of those models would misread."""
    fitted = [source for model, source in plan.sources.items() if model not in plan.frozen]
    others = {name for source in fitted for name in ([source] if isinstance(source, str) else source.columns)}
    found = {
        name: [limits for equation in plan.frozen.values() if (limits := frozen_limits(equation, name))]
        for name in plan.columns
        if name not in others
    }
    return {name: (max(low for low, _ in each), min(high for _, high in each)) for name, each in found.items() if each}


def _evidence(sheet: Sheet, data: Data, plan: Plan) -> list[Evidence]:
    roles = plan.roles
    weight = sheet.amounts.get(roles.weight or CASES, np.ones(len(sheet.row)))
    weight = weight if sheet.copies is None else weight * sheet.copies
    units = sheet.row if data.weighting == "sampling" else None
    if roles.cluster:
        units = sheet.labels[roles.cluster].codes.astype(np.int64)
    weight = np.nan_to_num(weight) * sheet.outcome.is_final
    return [Evidence(event, weight, units, name) for name, event in sheet.outcome.contrasts.items()]


def stack(first: Sheet, second: Sheet) -> Sheet:
    own = {f"{what} (held-out file)": how for what, how in second.reading.items() if first.reading.get(what) != how}
    return Sheet(
        outcome=first.outcome.join(second.outcome),
        columns={name: _joined(column, second.columns[name]) for name, column in first.columns.items()},
        further={name: _joined(column, second.further[name]) for name, column in first.further.items()},
        watched={name: _joined(column, second.watched[name]) for name, column in first.watched.items()},
        amounts={name: _joined(column, second.amounts[name]) for name, column in first.amounts.items()},
        labels={name: _joined(column, second.labels[name]) for name, column in first.labels.items()},
        dates=first.dates and second.dates and first.dates.join(second.dates),
        row=_joined(first.row, second.row),
        unripe=_joined(first.unripe, second.unripe),
        durations=first.durations,
        from_second_file=_joined(first.from_second_file, second.from_second_file),
        reading=first.reading | own,
        alerts=tuple(dict.fromkeys((*first.alerts, *second.alerts))),
    )


def like(model: Column, name: str, cells: Cells, interpreter: Interpreter, source: str) -> Column:
    if not isinstance(model, pd.Categorical):
        return interpreter.column(name, cells, number=True)
    # These rows may happen to hold only those levels that look like numbers.
    column = interpreter.labels(name, cells, known=list(model.categories))
    if len(column.categories) and not column.categories.isin(model.categories).any():
        numeric = not isinstance(cells, Text) or pd.to_numeric(column.categories, errors="coerce").notna().all()
        if numeric:
            raise InputError(
                f"the column '{name}' holds numbers, but {source} the categories "
                f"{listed(list(model.categories[:9]), 3)}. Code it alike in both."
            )
    return column


def _check_weights(name: str, weight: Floats, kind: str) -> None:
    if kind == "frequency":
        remedy = (
            "Frequency weights count cases, so they are whole and not negative. "
            "For survey or importance weights, set `kind: sampling` under `data.weights`."
        )
        _refuse((weight < 0) | (weight % 1 > 0), "weight", name, weight, remedy)
        if np.nansum(weight) > 2**53:
            raise InputError(f"the weights in '{name}' add up to more cases than can be counted. Check the column.")
    _refuse(weight < 0, "weight", name, weight, "A weight cannot be negative: correct the cell.")


def _refuse(bad: Bools, what: str, name: str, values: Floats, remedy: str) -> None:
    if bad.any():
        first = int(bad.argmax())
        raise InputError(f"the {what} '{name}' is {number_label(values[first])} in row {first + 1}. {remedy}")


def _taken(column: Any, rows: Bools | Ints) -> Any:
    return column[rows].remove_unused_categories() if isinstance(column, pd.Categorical) else column[rows]


def _joined(first: Any, second: Any) -> Any:
    if isinstance(first, pd.Categorical):
        joined = union_categoricals([first, second], sort_categories=not first.ordered, ignore_order=True)
        return joined.as_ordered() if first.ordered else joined
    return np.concatenate([first, second])
