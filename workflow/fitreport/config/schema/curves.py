"""The keys that pick a part of the ROC curve or of the decision curve."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from fitreport.config.schema.values import Section

Probability = Annotated[float, Field(gt=0, lt=1)]


def _rises(ends: list[float]) -> list[float]:
    if ends[0] >= ends[1]:
        raise ValueError("give the lowest threshold and then a higher one, as in [0.05, 0.4]")
    return ends


DecisionRange = Annotated[list[Probability], Field(min_length=2, max_length=2), AfterValidator(_rises)]


class PartialAuc(Section):
    specificity: Probability | None = None
    """The area is over the specificities from this one up to 1."""
    sensitivity: Probability | None = None
    """Or else it is over the sensitivities from this one up to 1."""

    @model_validator(mode="after")
    def _names_one_rate(self) -> Self:
        if (self.specificity is None) == (self.sensitivity is None):
            raise ValueError("give either `specificity` or `sensitivity`, as in {specificity: 0.8}")
        return self

    @property
    def lowest(self) -> tuple[str, float]:
        """The rate that is given, and its value."""
        return self.model_dump(exclude_none=True).popitem()
