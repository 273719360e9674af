"""The kinds of equation that give each row a probability of each of several classes, or one predicted class."""

from dataclasses import dataclass
from typing import Self

from fitreport.errors import InputError
from fitreport.stored import tree_text
from fitreport.stored.equations.base import BaseEquation, Imputation, Trees
from fitreport.stored.equations.binary import FileEquation


@dataclass(frozen=True)
class ClassTerm:
    """It adds a coefficient × (design column - centre) to each linear predictor."""

    name: str
    centre: float
    coefficients: tuple[float, ...]
    """One fewer than the classes."""


class OfClasses(BaseEquation, frozen=True, kw_only=True):
    classes: tuple[str, ...]
    """In the order of its probabilities."""
    ordered: bool = False

    def check(self) -> None:
        super().check()
        _check_classes(self, self.classes)


class ClassGlmEquation(OfClasses, frozen=True, tag="class_glm"):
    """A multinomial or proportional-odds fit.

    The linear predictors of the first are the log-odds of each later class against the first. Those of the second are
    the log-odds of each class or an earlier one, so its intercept holds the cuts, and its slopes are negated.
    """

    link: str
    """`multinomial` or `proportional_odds`."""
    terms: tuple[ClassTerm, ...]
    """One for each design column, in order. A column that the fit dropped has coefficients of 0."""
    imputation: Imputation | None = None

    def check(self) -> None:
        super().check()
        is_sound = tuple(term.name for term in self.terms) == self.encoding.names
        if not (is_sound and all(len(term.coefficients) == len(self.classes) - 1 for term in self.terms)):
            raise InputError("its coefficients do not match its design columns and its classes.")
        if self.link not in ("multinomial", "proportional_odds"):
            raise InputError("its link is unknown.")
        if self.link == "proportional_odds":
            cuts, *slopes = (term.coefficients for term in self.terms)
            if list(cuts) != sorted(cuts) or any(len(set(each)) > 1 for each in slopes):
                raise InputError("its cuts do not rise, or its slopes differ from one cut to the next.")


class ClassTreesEquation(OfClasses, frozen=True, tag="class_trees"):
    """Boosted trees, with a tree for each class in every round; or a forest for each class."""

    trees: tuple[Trees, ...]

    @property
    def takes_missing(self) -> bool:
        return True

    @property
    def is_flexible(self) -> bool:
        return True

    @property
    def leaf_sizes(self) -> list[int]:
        return [size for each in self.trees for size in tree_text.leaf_sizes(each.model)]

    def without_ranges(self) -> Self:
        return self.with_changes(trees=tuple(each.without_ranges() for each in self.trees))

    def check(self) -> None:
        super().check()
        if [each.kind for each in self.trees] not in (["boosting"], ["forest"] * len(self.classes)):
            raise InputError("its trees do not match its classes.")
        for each in self.trees:
            each.check(len(self.encoding.names), len(self.classes) // len(self.trees))


class ClassScoresEquation(OfClasses, frozen=True, tag="class_scores"):
    """Probabilities that were computed elsewhere. The formula's columns hold them, in the order of the classes."""

    @property
    def is_probability_column(self) -> bool:
        return True

    @property
    def holds_predictions(self) -> bool:
        return True

    def check(self) -> None:
        super().check()
        if len(self.formula.columns) != len(self.classes) or self.text_columns:
            raise InputError("its columns do not match its classes.")


class LabelEquation(OfClasses, frozen=True, tag="class_labels"):
    """A column of classes that were predicted elsewhere."""

    @property
    def gives_probabilities(self) -> bool:
        return False

    @property
    def holds_predictions(self) -> bool:
        return True

    def check(self) -> None:
        super().check()
        if len(self.formula.columns) != 1:
            raise InputError("predicted classes are one column.")


class ClassFileEquation(FileEquation, frozen=True, kw_only=True, tag="class_file"):
    """A model of several classes that another program trained. It has no `event`."""

    classes: tuple[str, ...]
    ordered: bool = False
    outputs: tuple[int, ...]
    """For each of the classes, its position among the file's own."""

    @property
    def class_count(self) -> int:
        return len(self.classes)

    def check(self) -> None:
        super().check()
        _check_classes(self, self.classes)
        if sorted(self.outputs) != [*range(self.class_count)] or self.file.layout.output == "score":
            raise InputError("its classes do not match its model file.")


def _check_classes(equation: BaseEquation, classes: tuple[str, ...]) -> None:
    if not 2 < len(set(classes)) == len(classes):
        raise InputError("it does not list three or more different classes.")
    if equation.recalibrations:
        raise InputError("a model of several classes has no recalibration.")
