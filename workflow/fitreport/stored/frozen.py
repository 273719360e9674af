"""A fitted model as a JSON file that scores new rows by itself."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self, get_args
from urllib.parse import quote

from msgspec import UNSET, UnsetType

from fitreport import artifacts
from fitreport.errors import InputError
from fitreport.formula.formats import as_format_1_meant, fits_format_1
from fitreport.formula.records import Encoding, Formula
from fitreport.stored import tree_text
from fitreport.stored.reading import decode_stored

FROZEN_FORMAT = 5
LONGEST_FILE_NAME = 120


@dataclass(frozen=True)
class FrozenTerm:
    """It adds coefficient × (design column - centre) to the linear predictor. Centring keeps large values exact.

    So the intercept's coefficient is the linear predictor with every column at its centre, not at 0.
    """

    name: str
    centre: float
    coefficient: float


@dataclass(frozen=True)
class Moments:
    """Of the completed rows: each number, and then an indicator for each level of each category, in order."""

    levels: dict[str, tuple[str, ...]]
    """By column, in order. A number has none."""
    means: tuple[float, ...]
    covariance: tuple[tuple[float, ...], ...]
    least: tuple[float, ...]
    greatest: tuple[float, ...]


@dataclass(frozen=True)
class Imputation:
    method: Literal["simple", "indicator", "multiple"]
    fills: dict[str, float | str]
    """By column. With `moments`, a gap takes its expected value given the row's other columns instead."""
    marked: tuple[str, ...] = ()
    """The numbers whose gaps have a term of their own."""
    moments: Moments | None = None

    @property
    def indicators(self) -> tuple[str, ...]:
        return tuple(f"missing({name})" for name in self.marked)


@dataclass(frozen=True)
class Trees:
    kind: Literal["boosting", "forest"]
    model: str
    """In LightGBM's own text. It takes the formula's columns in order, with each level as its position."""
    fills: dict[str, float]
    """The median of each number that had no gap in training. LightGBM would take a gap there for 0."""
    sha256: str | UnsetType = UNSET
    """Of `model`."""

    @classmethod
    def of(cls, kind: Literal["boosting", "forest"], model: str, fills: dict[str, float]) -> Self:
        return cls(kind, model, fills, artifacts.digest(model.encode()))


@dataclass(frozen=True)
class Supplied:
    """The formula's one column is the score."""

    direction: Literal["higher", "lower"]
    is_probability: bool


@dataclass(frozen=True)
class Recalibration:
    """The new log-odds is intercept + slope × the old, or × the score itself where that is no probability."""

    intercept: float
    slope: float


@dataclass(frozen=True)
class Reading:
    """The keys under `data` that gave the fitted rows their meaning, and that `predict` keeps to."""

    missing: tuple[str, ...] | None = None
    match_case: bool = False
    value_labels: bool = True


@dataclass(frozen=True)
class Equation:
    link: str
    terms: tuple[FrozenTerm, ...]
    """One for each design column, in order. A column that the fit dropped has a coefficient of 0."""
    text_columns: dict[str, tuple[str, ...]]
    """The data columns that held categories, and so must not be read as numbers, with their levels' spellings."""
    encoding: Encoding
    imputation: Imputation | UnsetType = UNSET
    trees: Trees | UnsetType = UNSET
    """These take the place of `terms`. So does `score`."""
    score: Supplied | UnsetType = UNSET
    is_published: bool | UnsetType = UNSET
    recalibrations: tuple[Recalibration, ...] | UnsetType = UNSET
    """Applied in turn to what the rest gives."""
    code_limits: dict[str, tuple[float, float]] | UnsetType = UNSET
    """By column of numbers: a customary missing code at or beyond these lies far outside the rows that were seen."""
    durations: tuple[str, ...] | UnsetType = UNSET
    """The columns that held lengths of time, which it takes in days."""

    @property
    def source(self) -> Formula | str:
        return self.formula.columns[0] if self.score else self.formula

    @property
    def gives_probabilities(self) -> bool:
        return bool(self.recalibrations or not self.score or self.score.is_probability)

    @property
    def oldest_format(self) -> int:
        if self.durations:
            return 5
        if self.score or self.is_published or self.recalibrations:
            return 4
        return 3 if self.takes_gaps else 1 if fits_format_1(self.encoding) else 2

    @property
    def takes_gaps(self) -> bool:
        return bool(self.imputation or self.trees)

    @property
    def formula(self) -> Formula:
        return self.encoding.formula

    @property
    def is_flexible(self) -> bool:
        return bool(self.trees)

    @property
    def is_probability_column(self) -> bool:
        return bool(self.score and self.score.is_probability)

    @property
    def leaf_sizes(self) -> list[int]:
        return tree_text.leaf_sizes(self.trees.model) if self.trees else []

    def without_ranges(self) -> Self:
        if not self.trees:
            return self
        text = tree_text.without_ranges(self.trees.model)
        return replace(self, trees=Trees.of(self.trees.kind, text, self.trees.fills))

    def with_changes(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def with_formula(self, **changes: Any) -> Self:
        return replace(self, encoding=replace(self.encoding, formula=replace(self.formula, **changes)))


GlmEquation = Equation
TreesEquation = Equation


def equation_from_json(text: str) -> Equation:
    return artifacts.from_json(text, Equation)


@dataclass(frozen=True, kw_only=True)
class FrozenModel:
    format: int = 0
    """Left out, it is the oldest that holds the equation, so that earlier releases open all that they can."""
    name: str
    outcome: str
    positive: tuple[str, ...]
    negative: tuple[str, ...]
    threshold: float
    """0 where the model's rule flagged every row, and 1 where it flagged none. For another score, ±1e300."""
    positive_when: Literal["above", "at_or_above"]
    cases: float
    """Of the rows that it was fitted to; `events` likewise."""
    events: float
    equation: Equation
    parent_sha256: str | UnsetType = UNSET
    """Of the frozen file that this one recalibrates."""
    reading: Reading | UnsetType = UNSET
    horizon: str | UnsetType = UNSET

    def __post_init__(self) -> None:
        if not self.format:
            object.__setattr__(self, "format", self.equation.oldest_format)


def load_frozen(content: bytes, name: str) -> FrozenModel:
    # Late: the stages that only write or use a model need neither.
    from fitreport.config.schema import LinkName
    from fitreport.formula.checking import check_encoding

    model = decode_stored(content, FrozenModel, FROZEN_FORMAT, name, "a frozen model")
    try:
        encoding, imputation = model.equation.encoding, model.equation.imputation
        columns = (*encoding.formula.columns, *(imputation.indicators if imputation else ()))
        check_encoding(model.equation.with_formula(columns=columns).encoding)
        if imputation:
            _check_imputation(imputation, model.equation)
        if model.equation.trees:
            _check_trees(model.equation.trees, encoding)
        if not model.equation.text_columns.keys() <= set(model.equation.formula.columns):
            raise InputError("it has levels for a column that it does not use.")
        has_no_terms = model.equation.trees or model.equation.score
        if model.equation.score and len(encoding.formula.columns) != 1:
            raise InputError("a score is one column.")
        if tuple(term.name for term in model.equation.terms) != (() if has_no_terms else encoding.names):
            raise InputError("its coefficients do not match its design columns.")
        if model.equation.link not in get_args(LinkName):
            raise InputError("its link is unknown.")
        if model.equation.gives_probabilities and not 0 <= model.threshold <= 1:
            raise InputError("its threshold is not from 0 to 1.")
        if model.format > 1:
            return model
        # The stored factors do the scoring, and mean what they did. The formula's text is what a report shows.
        return replace(model, equation=model.equation.with_formula(text=as_format_1_meant(model.equation.formula.text)))
    except InputError as error:
        raise InputError(f"{name} is not a sound frozen model: {error} Use the file as fitreport wrote it.") from None


def _check_trees(trees: Trees, encoding: Encoding) -> None:
    is_unchanged = trees.sha256 in (UNSET, artifacts.digest(trees.model.encode()))
    if not (is_unchanged and tree_text.is_sound(trees.model, trees.kind, len(encoding.names))):
        raise InputError("its trees are damaged.")


def _check_imputation(imputation: Imputation, equation: Equation) -> None:
    are_text = {name: isinstance(fill, str) for name, fill in imputation.fills.items()}
    is_sound = are_text == {name: name in equation.text_columns for name in equation.formula.columns}
    is_sound &= {*imputation.marked} <= are_text.keys()
    if moments := imputation.moments:
        width = sum(len(levels) or 1 for levels in moments.levels.values())
        parts = (moments.means, moments.least, moments.greatest, moments.covariance, *moments.covariance)
        is_sound &= {name: bool(levels) for name, levels in moments.levels.items()} == are_text
        is_sound &= all(len(part) == width for part in parts)
    if not is_sound:
        raise InputError("what fills its gaps does not match its columns.")


def file_name(model: str) -> str:
    """The model's name, with what a file system could misread written as %XX."""
    safe = "".join(
        each if each.isalnum() or each in " _-" else "%2E" if each == "." else quote(each, safe="") for each in model
    )
    safe = safe[:3] + safe[3:].replace("%2E", ".")
    if len(safe.encode()) > LONGEST_FILE_NAME:
        safe = f"{safe[:25]}-{artifacts.digest(model.encode())[:12]}"
    return f"models/{safe}.json"
