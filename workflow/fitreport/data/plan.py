"""Works out from the config and the file's header which columns a run needs, and for what."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import astuple, dataclass, field, replace
from datetime import date
from typing import Any, TypeVar

from fitreport import artifacts
from fitreport.data.cells import key_of
from fitreport.data.request import Request
from fitreport.errors import InputError, prefixed
from fitreport.formula import Formula, left_side_of, parse
from fitreport.formula.cutoffs import Cutoff
from fitreport.formula.left_side import LeftSide
from fitreport.formula.names import DIGITS, find_column, listed, plain, quoted
from fitreport.formula.parsing import left_text
from fitreport.outcomes import columns_of
from fitreport.stored.equations import BaseEquation, Equation, equation_from_json
from fitreport.stored.summary import Distribution, Distributions

Kind = TypeVar("Kind", bound=BaseEquation)


@dataclass(frozen=True)
class Roles:
    """The columns that say how the rows were drawn, split and priced. None of them is part of a formula's `.`."""

    weight: str | None
    cluster: str | None
    time: str | None
    part: str | None
    fold: str | None = None
    false_positive: str | None = None
    false_negative: str | None = None
    true_positive: str | None = None
    true_negative: str | None = None
    trials: str | None = None
    """Where the outcome counts events: the column that counts the trials. Or else `others` counts the non-events."""
    of_outcome: dict[str, str] = field(default_factory=dict)
    """The other columns that the type of outcome reads, by config key."""
    others: str | None = None

    @property
    def costs(self) -> list[tuple[str, bool]]:
        """Each column of costs, and whether it applies to the events or to the others."""
        events, others = (self.false_negative, self.true_positive), (self.false_positive, self.true_negative)
        return [(column, True) for column in events if column] + [(column, False) for column in others if column]

    @property
    def columns(self) -> tuple[str, ...]:
        return (*(column for column in astuple(self) if isinstance(column, str)), *self.of_outcome.values())


@dataclass(frozen=True)
class Plan:
    outcome: str
    sources: dict[str, Formula | str]
    """By model: its formula, or its score column."""
    columns: tuple[str, ...]
    """The predictors and scores."""
    numbers: frozenset[str]
    """The columns that may hold nothing else: scores, and those that did when a model was frozen."""
    categories: frozenset[str]
    """The columns that no model needs as numbers."""
    roles: Roles
    subgroups: tuple[str, ...]
    frozen: dict[str, Equation]
    """By model, with the columns spelt as in this file."""
    grades: str | None = None
    """Not one of the roles: naming it must not take it out of a formula's `.`, and so change the model."""
    chosen: LeftSide | None = None
    """The left side that chooses the events, as `y == 'a'` does, if a formula has one."""
    further: tuple[str, ...] = ()
    """The columns that only the search for lack of fit looks along. A gap in one drops no row."""
    left_side: str = ""
    """What another formula would need before its `~`."""
    takes_missing: frozenset[str] = frozenset()
    """The models that can score a row with a gap."""
    given: frozenset[str] = frozenset()
    """The frozen models and published equations, which learn no levels here."""
    fits_nothing: bool = False
    as_of: date | None = None
    known_before: frozenset[str] = frozenset()
    watched: dict[str, Distribution | None] = field(default_factory=dict)
    """The other columns, which are only watched for drift, each as the baseline had it. A gap in one drops no row."""
    absent: tuple[str, ...] = ()
    """Those that a frozen model watches, and that are neither in the file nor in a baseline."""
    as_predicted: frozenset[str] = frozenset()
    """The models whose columns are predictions that were made elsewhere, and not predictors."""
    labels: frozenset[str] = frozenset()
    """The columns that serve only as predicted classes."""
    has_surv: bool = False
    """Whether a formula's left side is Surv(time, status)."""

    @property
    def formulas(self) -> dict[str, Formula]:
        """By model, the formulas whose columns are predictors."""
        sources = ((name, each) for name, each in self.sources.items() if name not in self.as_predicted)
        return {name: each for name, each in sources if isinstance(each, Formula)}

    @property
    def scores(self) -> set[str]:
        """The columns of predictions."""
        return {column for name in self.as_predicted for column in _columns(self.sources[name])}

    @property
    def possible_leaks(self) -> dict[str, tuple[str, ...]]:
        """The predictors that `data.known_before` does not name, each with the models that use it."""
        users: dict[str, tuple[str, ...]] = {}
        for model, formula in self.formulas.items():
            for column in formula.columns:
                users[column] = (*users.get(column, ()), model)
        return {column: models for column, models in users.items() if column not in self.known_before}

    def needing(self, column: str) -> list[str]:
        """The models for whose sake a gap in this column drops its row."""
        needs = {name: each.needs_values for name, each in self.frozen.items()}
        return [
            name
            for name, each in self.sources.items()
            if column in (needs.get(name, ()) if name in self.takes_missing else _columns(each))
        ]

    @property
    def trials(self) -> str:
        """Where the outcome counts events: the column or the sum that gives the trials."""
        return self.roles.trials or (f"{self.outcome} + {self.roles.others}" if self.roles.others else "")

    @property
    def fitted(self) -> dict[str, Formula]:
        """By model, the formulas that are fitted here."""
        return {name: each for name, each in self.formulas.items() if name not in self.given}

    @property
    def learnt_columns(self) -> set[str]:
        """The columns that some model is fitted on here."""
        return {column for formula in self.fitted.values() for column in formula.columns}

    @property
    def groupings(self) -> tuple[str, ...]:
        """The columns that only sort rows, so that a gap in one drops none."""
        return self.subgroups if self.grades is None else (*self.subgroups, self.grades)

    @property
    def frozen_levels(self) -> dict[str, tuple[str, ...]]:
        """The levels of each column that held text when a model was frozen."""
        return {name: levels for each in self.frozen.values() for name, levels in each.text_columns.items()}

    @property
    def needed(self) -> tuple[str, ...]:
        others = (*self.roles.columns, *self.groupings, *self.further, *self.watched)
        return tuple(dict.fromkeys((self.outcome, *self.columns, *others)))


def plan_of(request: Request, names: Sequence[str], advice: str = "") -> Plan:
    """`advice` is the reader's, for when a column is not found."""
    named = [name for name in names if name]
    if faults := list(_faults(request, named)):
        lead = f"the config has {len(faults)} mistakes:\n  " if len(faults) > 1 else ""
        raise InputError(lead + "\n  ".join(faults) + (advice if "no column" in "".join(faults) else ""))
    outcome = _outcome(request, named)
    roles = _roles(request, named, outcome)
    subgroups = tuple(dict.fromkeys(_find("subgroups", name, named, outcome) for name in request.subgroups))
    if roles.time in subgroups:
        raise InputError(f"'{roles.time}' is `data.time`, which already gives periods. Remove it from `subgroups`.")
    sources: dict[str, Formula | str] = {}
    frozen = {
        model: respelt(equation_from_json(source.frozen), named)
        for model, source in request.models.items()
        if source.frozen
    }
    for model, source in request.models.items():
        with _under(f"models.{model}.{source.key}"):
            if model in frozen:
                sources[model] = frozen[model].source
            elif source.formula is None:
                sources[model] = _given([find_column(column, named) for column in source.given_columns])
            else:
                sources[model] = parse(source.formula, named, not_in_dot=[outcome, *roles.columns])
            if given_away := {outcome, roles.others} & {*_columns(sources[model])}:
                raise InputError(
                    f"'{given_away.pop()}' is the outcome, so it cannot also predict it. Use another column."
                )
    columns = tuple(dict.fromkeys(column for source in sources.values() for column in _columns(source)))
    as_predicted = {model for model, source in request.models.items() if source.given_columns}
    as_predicted |= {model for model, equation in frozen.items() if equation.holds_predictions}
    predictions = [_columns(sources[model]) for model in as_predicted]
    labels = {each[0] for each in predictions if request.data.classes and len(each) == 1}
    scores = {column for each in predictions for column in each} - labels
    formulas = [each for model, each in sources.items() if isinstance(each, Formula) and model not in as_predicted]
    labels -= {column for formula in formulas for column in formula.columns}
    as_they_are = {column for formula in formulas for column in formula.columns if column not in formula.categorical}
    categories = frozenset(columns) - scores - as_they_are
    numbers = set(scores)
    for each in frozen.values():
        numbers |= {*each.formula.columns} - {*each.formula.categorical, *each.text_columns}
    grades = None if request.grades is None else _find("grades.column", request.grades, named, outcome)
    further = tuple(dict.fromkeys(_find("lack_of_fit.columns", name, named, outcome) for name in request.further))
    # The longest says the most about which values are events.
    left_texts = (left_text(source.formula) for source in request.models.values() if source.formula)
    left_side = max(left_texts, key=len, default="") or quoted(outcome)
    takes_missing = [name for name, source in request.models.items() if source.takes_missing]
    takes_missing += [name for name, equation in frozen.items() if equation.takes_missing]
    given = [name for name, source in request.models.items() if source.frozen or source.is_published]
    present, absent = _watched(request, named, outcome)
    return Plan(
        outcome, sources, columns, frozenset(numbers), categories, roles, subgroups, frozen, grades, _chosen(request),
        further, left_side, frozenset(takes_missing), frozenset(given), request.fits_nothing, request.as_of,
        frozenset(find_column(name, named) for name in request.data.known_before or ()),
        {name: before for name, before in present.items() if name not in columns}, absent,
        frozenset(as_predicted), frozenset(labels), any(side.time for side in left_sides(request).values()),
    )  # fmt: skip


def _given(columns: Sequence[str]) -> Formula | str:
    """One column of predictions goes by its name, and several as a formula with no terms."""
    if repeated := [column for column in columns if columns.count(column) > 1]:
        raise InputError(f"'{repeated[0]}' is given for more than one class. Give each its own column.")
    text = ", ".join(map(quoted, columns))
    return columns[0] if len(columns) == 1 else Formula(None, text, tuple(columns), intercept=False, terms=())


def _watched(
    request: Request, names: Sequence[str], outcome: str
) -> tuple[dict[str, Distribution | None], tuple[str, ...]]:
    """The fields `watched` and `absent`. A name that is not in the file, and that no earlier run watched, is a slip."""
    stored = artifacts.from_json(request.baseline, Distributions).predictors if request.baseline else {}
    before, in_file = {plain(name): each for name, each in stored.items()}, set(map(plain, names))
    present, absent = {}, []
    for model, source in request.models.items():
        for name in source.watched:
            if plain(name) not in in_file and (source.remembers_watched or plain(name) in before):
                absent.append(name)
            else:
                column = _find(f"models.{model}.columns", name, names, outcome)
                present[column] = stored.get(column) or before.get(plain(column))
    return present, tuple(name for name in dict.fromkeys(absent) if plain(name) not in before)


def positions_of(plan: Plan, names: Sequence[str]) -> list[int]:
    """Where each needed column stands in a file with this header."""
    found = [find_column(column, [name for name in names if name]) for column in plan.needed]
    if repeated := [column for column in found if names.count(column) > 1 or found.count(column) > 1]:
        raise InputError(f"more than one column is named {listed(repeated)}. Rename them in the file.")
    return [names.index(column) for column in found]


def left_sides(request: Request) -> dict[str, LeftSide]:
    """By model, the left side of each formula that has one."""
    sides = {model: left_side_of(source.formula) for model, source in request.models.items() if source.formula}
    return {model: side for model, side in sides.items() if side}


def _faults(request: Request, names: Sequence[str]) -> Iterator[str]:
    """Every column and formula is tried before any is refused, so that one run shows all the mistakes."""
    wanted = [("data.outcome", request.data.outcome), *_role_keys(request).items(), *columns_of(request.data).items()]
    not_in_dot = [name for _, name in wanted if isinstance(name, str)]
    wanted += [("subgroups", name) for name in request.subgroups]
    wanted += [("lack_of_fit.columns", name) for name in request.further]
    wanted += [("data.known_before", name) for name in request.data.known_before or ()]
    wanted += [("grades.column", request.grades), *(("labels", name) for name in request.labels or ())]
    for model, source in request.models.items():
        wanted += [(f"models.{model}.{source.key}", column) for column in source.given_columns]
    for model, source in request.models.items():
        if source.frozen:
            equation = equation_from_json(source.frozen)
            wanted += [(f"models.{model}.{source.key}", column) for column in equation.formula.columns]
    for key, name in wanted:
        try:
            if isinstance(name, str):
                find_column(name, names)
        except InputError as error:
            yield f"`{key}`: {error}"
    for model, source in request.models.items():
        try:
            if source.formula is not None:
                parse(source.formula, names, not_in_dot=not_in_dot)
        except InputError as error:
            yield f"`models.{model}.formula`: {error}"
    for model, side in left_sides(request).items() if request.data.classes else ():
        if side != LeftSide(side.column):
            yield (
                f"`models.{model}.formula`: its left side chooses or counts events, which does not go with "
                f"`data.classes`. Write {quoted(side.column)} alone there."
            )


def respelt(equation: Kind, names: Sequence[str]) -> Kind:
    """Renames the equation's columns as a file with this header spells them."""
    spelt = {column: find_column(column, names) for column in equation.formula.columns}
    categorical = tuple(spelt[column] for column in spelt if column in equation.formula.categorical)
    text_columns = {spelt[column]: levels for column, levels in equation.text_columns.items()}
    equation = equation.with_formula(columns=tuple(spelt.values()), categorical=categorical)
    return equation.with_changes(text_columns=text_columns)


def _role_keys(request: Request) -> dict[str, str | float | None]:
    """What the config gives for each role, by key, in the order of the fields of `Roles`."""
    data = request.data
    return {
        "data.weights.column": data.weights.column if data.weights else None,
        "data.cluster": data.cluster or None,
        "data.time": data.time,
        "data.holdout.column": data.holdout.column if data.holdout else None,
        "cross_validation.column": request.fold_column,
        **{f"costs.{cell}": cost for cell, cost in (request.costs or {}).items()},
    }


def _roles(request: Request, names: Sequence[str], outcome: str) -> Roles:
    keys = _role_keys(request).items()
    columns: list[Any] = [_find(key, name, names, outcome) if isinstance(name, str) else None for key, name in keys]
    roles = Roles(*columns)
    of_outcome = {key: _find(key, name, names, outcome) for key, name in columns_of(request.data).items()}
    counts = {(_find("data.trials", request.data.trials, names, outcome), "")} if request.data.trials else set()
    for model, side in left_sides(request).items():
        if side.trials or side.others:
            column = _find(f"models.{model}.formula", side.trials or side.others, names, outcome)
            counts.add((column, "") if side.trials else ("", column))
    if len(counts) > 1:
        raise InputError("`data.trials` and the formulas' cbind give the trials in different ways. Keep one.")
    if counts and of_outcome:
        setting = next(iter(of_outcome)).rpartition(".")[0]
        raise InputError(f"`{setting}` needs a row for each case, and the outcome counts events. Remove one.")
    if counts and (roles.weight or request.data.positive or request.data.negative or _chosen(request)):
        raise InputError(
            "the outcome counts events, so it takes no `data.weights` and no choice of values. Remove them."
        )
    trials, others = counts.pop() if counts else ("", "")
    return replace(roles, trials=trials or None, others=others or None, of_outcome=of_outcome)


def _find(key: str, name: str, names: Sequence[str], outcome: str) -> str:
    with _under(key):
        if (column := find_column(name, names)) == outcome:
            raise InputError(f"'{outcome}' is the outcome. Use another column.")
    return column


def _outcome(request: Request, names: Sequence[str]) -> str:
    """All models are judged on one outcome, wherever the config names it."""
    keys: dict[str, str] = {}
    if request.data.outcome is not None:
        with _under("data.outcome"):
            keys[find_column(request.data.outcome, names)] = "data.outcome"
    for model, source in request.models.items():
        with _under(key := f"models.{model}.formula"):
            if source.formula is not None and (left := left_side_of(source.formula)):
                keys.setdefault(find_column(left.column, names), key)
    if not keys:
        raise InputError("no outcome is named. Set `data.outcome` to the column that is predicted.")
    if len(keys) > 1:
        clash = " and ".join(f"'{column}' in `{key}`" for column, key in keys.items())
        raise InputError(f"the outcome is {clash}. One report judges one outcome: keep one.")
    return next(iter(keys))


def _chosen(request: Request) -> LeftSide | None:
    """It must agree with every other word on the events. A bare `y` or a frozen model means 1, true or yes."""
    sides = left_sides(request)
    choices = {model: side for model, side in sides.items() if side.positive or side.negative}
    if not choices:
        return None
    (model, chosen), data = next(iter(choices.items())), request.data
    positive, negative = _keys(chosen.positive), _keys(chosen.negative)
    clashes = [
        f"`models.{other}.formula`"
        for other, side in choices.items()
        if (_keys(side.positive), _keys(side.negative)) != (positive, negative)
    ]
    for key, own, opposite in (("positive", positive, negative), ("negative", negative, positive)):
        if (given := _keys(getattr(data, key) or ())) and (given & opposite or own not in (given, set())):
            has_frozen = any(each.frozen for each in request.models.values())
            clashes.append(f"`data.{key}` or a frozen model" if has_frozen else f"`data.{key}`")
    is_reversed = positive == {"0"} or negative == {"1"} or (chosen.cutoff and chosen.cutoff.sign.startswith("<"))
    if not (data.positive or data.negative) and is_reversed:
        plain = [
            name for name, each in request.models.items() if each.frozen or (sides.get(name) and name not in choices)
        ]
        clashes += [f"`models.{name}`" for name in plain]
    if clashes:
        raise InputError(
            f"the left side of `models.{model}.formula` and {clashes[0]} choose different events. "
            "One report judges one outcome: make them the same."
        )
    return chosen


def _keys(labels: Sequence[str]) -> set[str]:
    """The labels' keys, in which true and yes are 1, and false and no are 0."""
    if cutoff := Cutoff.of(labels):
        return {cutoff.label}
    return {DIGITS.get(key, key) for key in map(key_of, labels)}


def _columns(source: Formula | str) -> tuple[str, ...]:
    return source.columns if isinstance(source, Formula) else (source,)


def _under(key: str) -> AbstractContextManager[None]:
    return prefixed(f"`{key}`: ")
