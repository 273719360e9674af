"""An event that is a number on one side of a limit, as in `I(bwt < 2500)`."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Any, Self

from fitreport.formula.names import number_label

_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_LABEL = re.compile(r"\s*([<>]=?)\s*([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)\s*", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True)
class Cutoff:
    """It travels as its label, such as "< 2500": under `data.positive`, and in frozen models and summaries."""

    sign: str
    limit: float

    @classmethod
    def of(cls, labels: Sequence[str] | None) -> Self | None:
        """The cutoff that a class's labels spell, if they are just one of that form."""
        found = _LABEL.fullmatch(labels[0]) if labels and len(labels) == 1 else None
        return cls(found[1], float(found[2])) if found and isfinite(float(found[2])) else None

    @property
    def label(self) -> str:
        return f"{self.sign} {number_label(self.limit)}"

    @property
    def opposite(self) -> Self:
        return type(self)(_OPPOSITES[self.sign], self.limit)

    def holds(self, values: Any) -> Any:
        """For a number or an array."""
        return _TESTS[self.sign](values, self.limit)
