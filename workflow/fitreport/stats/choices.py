"""How a threshold is chosen and what errors cost. Plain records, so that planning a run need not load NumPy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    """`fixed` with its threshold, an optimum such as `youden`, or a measure with the value that it must meet."""

    name: str
    value: float | None = None

    @property
    def is_tuned(self) -> bool:
        return self.name != "fixed"


@dataclass(frozen=True)
class Prices:
    """The cost of each error, or None for both where the cases carry their own."""

    false_positive: float | None
    false_negative: float | None
    prevalence: float | None = None
    """In deployment."""
    true_positive: float = 0.0
    true_negative: float = 0.0

    @property
    def regrets(self) -> tuple[float, float] | None:
        """What a false positive, and a false negative, cost beyond the right classification. None with costs by row."""
        if self.false_positive is None or self.false_negative is None:
            return None
        return self.false_positive - self.true_negative, self.false_negative - self.true_positive


@dataclass(frozen=True)
class RocPart:
    """The part of the ROC curve in which `rate`, which is `specificity` or `sensitivity`, runs from `lowest` to 1."""

    rate: str
    lowest: float

    @property
    def width(self) -> float:
        return 1 - self.lowest

    @property
    def text(self) -> str:
        return f"{self.rate} from {self.lowest:.12g} to 1"
