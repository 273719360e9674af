"""The kinds of equation that give one score for each row."""

from dataclasses import dataclass
from typing import Literal, Self, get_args

from fitreport import artifacts
from fitreport.errors import InputError
from fitreport.stored import tree_text
from fitreport.stored.equations.base import BaseEquation, Imputation, Trees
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
class Supplied:
    """The formula's one column is the score."""

    direction: Literal["higher", "lower"]
    is_probability: bool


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
        return self.with_changes(trees=self.trees.without_ranges())

    def check(self) -> None:
        super().check()
        self.trees.check(len(self.encoding.names))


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

    @property
    def holds_predictions(self) -> bool:
        return True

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
    def class_count(self) -> int:
        return 2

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
        is_sound &= len(layout.classes) == self.class_count
        if not (is_sound and self.event in (0, 1) and {*layout.whole} <= {*range(len(names))}):
            raise InputError("its columns or its event do not match its model file.")
