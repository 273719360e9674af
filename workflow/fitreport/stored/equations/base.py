"""What every kind of equation has, and the parts that several kinds share."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import msgspec
from msgspec import UNSET, UnsetType

from fitreport import artifacts
from fitreport.errors import InputError
from fitreport.formula.records import Encoding, Formula
from fitreport.stored import tree_text

ImputationMethod = Literal["simple", "indicator", "multiple", "regression"]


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
    method: ImputationMethod
    """`regression` has moments from the rows that a given model was judged on, learnt with no outcome."""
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

    def without_ranges(self) -> Self:
        return self.of(self.kind, tree_text.without_ranges(self.model), self.fills)

    def check(self, columns: int, classes: int = 1) -> None:
        """`classes` is the number of trees in each round."""
        is_unchanged = self.sha256 in (UNSET, artifacts.digest(self.model.encode()))
        if not (is_unchanged and tree_text.is_sound(self.model, self.kind, columns, classes)):
            raise InputError("its trees are damaged.")


@dataclass(frozen=True)
class Recalibration:
    """The new log-odds is intercept + slope × the old, or × the score itself where that is no probability.

    A Cox model has the log of its cumulative hazard, log(−log(1 − risk)), in place of the log-odds.
    """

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
    def can_hold_imputation(self) -> bool:
        """Whether its kind has that field, and so can be given fills after it was made."""
        return "imputation" in self.__struct_fields__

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
    def recalibration_link(self) -> str:
        """The scale on which `recalibrations` act."""
        return "logit"

    @property
    def is_probability_column(self) -> bool:
        """Whether its columns hold probabilities."""
        return False

    @property
    def holds_predictions(self) -> bool:
        """Whether its columns are predictions that were made elsewhere, and not predictors."""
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
