"""What a model scores rows with, as plain data: one class for each kind, told apart in a file by the key `kind`.

To add a kind, subclass `BaseEquation`, add it to `Equation`, and give it a predictor in models/given.py.
"""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self, get_args

import msgspec
from msgspec import UNSET, UnsetType

from fitreport import artifacts
from fitreport.errors import InputError
from fitreport.formula.records import Encoding, Formula
from fitreport.stored import tree_text
from fitreport.stored.model_file import ModelFile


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
    """By column. With `moments`, a missing value takes its expected value given the row's other columns instead."""
    marked: tuple[str, ...] = ()
    """The numbers whose missing values have a term of their own."""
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
    """The median of each number that was never missing in training. LightGBM would take a missing one for 0."""
    sha256: str | UnsetType = UNSET
    """Of `model`. Formats 3 and 4 have none."""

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


class BaseEquation(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="kind"):
    """The fields that every kind has, and the answers that a kind overrides where its own differ."""

    text_columns: dict[str, tuple[str, ...]]
    """The data columns that held categories, and so must not be read as numbers, with their levels' spellings."""
    encoding: Encoding
    recalibrations: tuple[Recalibration, ...] | UnsetType = UNSET
    """Applied in turn to what the rest gives."""
    code_limits: dict[str, tuple[float, float]] | UnsetType = UNSET
    """By column of numbers: a customary missing code at or beyond these lies far outside the rows that were seen."""
    durations: tuple[str, ...] | UnsetType = UNSET
    """The columns that held lengths of time, which it takes in days."""

    @property
    def formula(self) -> Formula:
        return self.encoding.formula

    @property
    def source(self) -> Formula | str:
        """The formula that it scores by, or the name of the column that holds its scores."""
        return self.formula

    @property
    def imputation(self) -> Imputation | None:
        """What fills missing values before the design columns are made."""
        return None

    @property
    def takes_missing(self) -> bool:
        """Whether it can score a row that has a missing value."""
        return self.imputation is not None

    @property
    def needs_values(self) -> tuple[str, ...]:
        """The columns in which it takes no missing value, though it does in others."""
        return ()

    @property
    def takes_true_as_one(self) -> bool:
        """Whether a column of numbers may hold true and false."""
        return False

    @property
    def coded(self) -> tuple[str, ...]:
        """The columns that it takes as whole numbers, which may stand for levels whose names it lacks."""
        return ()

    @property
    def gives_probabilities(self) -> bool:
        return True

    @property
    def is_probability_column(self) -> bool:
        """Whether its one column holds probabilities."""
        return False

    @property
    def is_flexible(self) -> bool:
        """Whether it finds curves and interactions itself, so that no term can be added to its formula."""
        return False

    @property
    def leaf_sizes(self) -> list[int]:
        """The sizes of any groups of training rows that it holds a figure for."""
        return []

    def without_ranges(self) -> Self:
        """An equation that scores the same, without any least and greatest values that scoring does not use."""
        return self

    def with_changes(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)

    def with_formula(self, **changes: Any) -> Self:
        return self.with_changes(encoding=replace(self.encoding, formula=replace(self.formula, **changes)))

    def check(self) -> None:
        """Raises InputError if its parts do not fit together, as after damage to its file."""
        from fitreport.formula.checking import check_encoding  # Late: the stages that only use a model check none.

        indicators = self.imputation.indicators if self.imputation else ()
        check_encoding(self.with_formula(columns=(*self.formula.columns, *indicators)).encoding)
        if self.imputation:
            _check_imputation(self.imputation, self)
        if not self.text_columns.keys() <= set(self.formula.columns):
            raise InputError("it has levels for a column that it does not use.")


class GlmEquation(BaseEquation, frozen=True, tag="glm"):
    """A binomial GLM, fitted or published."""

    link: str
    terms: tuple[FrozenTerm, ...]
    """One for each design column, in order. A column that the fit dropped has a coefficient of 0."""
    imputation: Imputation | None = None
    is_published: bool = False

    def check(self) -> None:
        from fitreport.config.schema import LinkName  # Late: it loads Pydantic.

        super().check()
        if tuple(term.name for term in self.terms) != self.encoding.names:
            raise InputError("its coefficients do not match its design columns.")
        if self.link not in get_args(LinkName):
            raise InputError("its link is unknown.")


class TreesEquation(BaseEquation, frozen=True, tag="trees"):
    """Boosted trees or a forest."""

    trees: Trees

    @property
    def takes_missing(self) -> bool:
        return True

    @property
    def is_flexible(self) -> bool:
        return True

    @property
    def leaf_sizes(self) -> list[int]:
        return tree_text.leaf_sizes(self.trees.model)

    def without_ranges(self) -> Self:
        text = tree_text.without_ranges(self.trees.model)
        return self.with_changes(trees=Trees.of(self.trees.kind, text, self.trees.fills))

    def check(self) -> None:
        super().check()
        is_unchanged = self.trees.sha256 in (UNSET, artifacts.digest(self.trees.model.encode()))
        if not (is_unchanged and tree_text.is_sound(self.trees.model, self.trees.kind, len(self.encoding.names))):
            raise InputError("its trees are damaged.")


class ScoreEquation(BaseEquation, frozen=True, tag="score"):
    """A column of scores that were computed elsewhere."""

    score: Supplied

    @property
    def source(self) -> str:
        return self.formula.columns[0]

    @property
    def gives_probabilities(self) -> bool:
        return bool(self.recalibrations) or self.score.is_probability

    @property
    def is_probability_column(self) -> bool:
        return self.score.is_probability

    def check(self) -> None:
        super().check()
        if len(self.formula.columns) != 1:
            raise InputError("a score is one column.")


class FileEquation(BaseEquation, frozen=True, tag="file"):
    """A model that another program trained. It takes the formula's columns in order."""

    file: ModelFile
    event: int = 1
    """Which of the file's two classes is the event."""

    @property
    def takes_missing(self) -> bool:
        return any(self.file.layout.takes_gaps)

    @property
    def needs_values(self) -> tuple[str, ...]:
        pairs = zip(self.formula.columns, self.file.layout.takes_gaps, strict=True)
        return tuple(column for column, takes_gaps in pairs if not takes_gaps)

    @property
    def takes_true_as_one(self) -> bool:
        return True

    @property
    def coded(self) -> tuple[str, ...]:
        return tuple(self.formula.columns[k] for k in self.file.layout.whole if not self.file.layout.levels[k])

    @property
    def gives_probabilities(self) -> bool:
        return bool(self.recalibrations) or self.file.layout.output != "score"

    @property
    def is_flexible(self) -> bool:
        return True

    def check(self) -> None:
        from fitreport.formula.names import quoted

        super().check()
        layout, names = self.file.layout, self.encoding.names
        if self.file.sha256 != artifacts.digest(self.file.content):
            raise InputError("its model file is damaged.")
        is_sound = layout.levels == tuple(self.encoding.levels.get(quoted(name), ()) for name in names)
        is_sound &= len(layout.takes_gaps) == len(self.formula.columns) == len(names)
        if not (is_sound and self.event in (0, 1) and {*layout.whole} <= {*range(len(names))}):
            raise InputError("its columns or its event do not match its model file.")


Equation = GlmEquation | TreesEquation | ScoreEquation | FileEquation


def equation_from_json(text: str) -> Equation:
    return msgspec.json.decode(text, type=Equation)


def _check_imputation(imputation: Imputation, equation: BaseEquation) -> None:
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
