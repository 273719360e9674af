"""Categories, and R's ways to make and order them: `factor`, `relevel` and `cut`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np

from fitreport.errors import InputError
from fitreport.formula.characters import visible
from fitreport.formula.limits import MAX_LEVELS
from fitreport.formula.names import number_label
from fitreport.stats.arrays import Floats, Ints

TRUTH = {"true": 1.0, "t": 1.0, "false": 0.0, "f": 0.0}


@dataclass(frozen=True)
class Category:
    codes: Ints
    labels: tuple[str, ...]
    """In order. Some may not occur in the rows."""
    reference: str | None = None
    is_column: bool = False
    """As the file has it, and not yet made a factor."""
    is_declared: bool = False
    """The formula lists the levels, so one keeps its position even with no row."""

    @classmethod
    def of(cls, value: "Floats | Self") -> Self:
        if not isinstance(value, np.ndarray):
            return value
        import pandas as pd

        codes, numbers = pd.factorize(value, sort=True)
        return cls(codes, tuple(map(number_label, numbers)))

    @property
    def present(self) -> tuple[str, ...]:
        return tuple(self.labels[code] for code in np.flatnonzero(np.bincount(self.codes)))

    @property
    def levels(self) -> tuple[str, ...]:
        """As R's `levels` would give them on these rows."""
        return self.labels if self.is_declared else self.present

    @property
    def is_logical(self) -> bool:
        return self.is_column and all(label.casefold() in TRUTH for label in self.present)

    def positions(self, levels: Sequence[str]) -> Ints:
        """Each row's position in `levels`, or -1."""
        position = {level: index for index, level in enumerate(levels)}
        return np.array([position.get(label, -1) for label in self.labels], np.int32)[self.codes]

    def with_first(self, reference: str) -> Self:
        labels = (reference, *(label for label in self.labels if label != reference))
        return replace(self, codes=self.positions(labels), labels=labels, reference=reference)

    def label_of(self, wanted: Any) -> str:
        """How a constant is spelt among these labels."""
        if (text := text_of(wanted)) in self.labels:
            return text
        fold = str.casefold if isinstance(wanted, bool) else visible
        return next((label for label in self.labels if fold(label) == fold(text)), text)

    def level_of(self, wanted: Any) -> str:
        """For a factor's arguments, where TRUE is also the 1 of a comparison, and the T of a logical column."""
        if isinstance(wanted, bool) and {*self.labels} <= {"0", "1", "T", "F"}:
            return next((label for label in self.labels if (label in "1T") == wanted), text_of(wanted))
        return self.label_of(wanted)


def text_of(constant: Any) -> str:
    if isinstance(constant, bool):
        return str(constant).upper()
    return constant if isinstance(constant, str) else number_label(constant)


def as_list(option: Any) -> list[Any]:
    return option if isinstance(option, list) else [option]


def declared(codes: Ints, labels: Sequence[str]) -> Category:
    """Levels that share a label are one, as in R."""
    distinct = tuple(dict.fromkeys(labels))
    return Category(Category(codes, tuple(labels)).positions(distinct), distinct, is_declared=True)


def new_labels(given: Any, count: int) -> list[str]:
    labels = [text_of(label) for label in as_list(given)]
    if len(labels) != count:
        raise InputError(f"it has {count} levels and {len(labels)} `labels`. Give one label for each.")
    return labels


def check_cut(options: dict[str, Any]) -> None:
    breaks = as_list(options.get("breaks"))
    are_numbers = all(type(each) in (int, float) for each in breaks) and 0 < len(set(breaks)) == len(breaks)
    if not are_numbers or (len(breaks) == 1 and breaks[0] not in range(2, MAX_LEVELS + 1)):
        raise InputError(
            "the `breaks` of cut must be different numbers, as in cut(x, c(0, 40, Inf)), "
            f"or a number of intervals from 2 to {MAX_LEVELS}."
        )
    if options.get("dig.lab", 3) not in range(1, 18):
        raise InputError("the `dig.lab` of cut must be a whole number from 1 to 17.")


def even_breaks(x: Floats, intervals: int) -> tuple[float, ...]:
    """R moves the outer two out by a thousandth of the range."""
    if not (margin := np.ptp(x) / 1000):
        raise InputError("it has one value throughout, so it cannot be cut. Remove the term.")
    return (
        float(x.min() - margin),
        *np.linspace(x.min(), x.max(), intervals + 1)[1:-1].tolist(),
        float(x.max() + margin),
    )


def intervals_of(x: Floats, breaks: Sequence[float], options: dict[str, Any]) -> Ints:
    """Each row's interval, counted from 0. Outside them all it is -1, or their number."""
    right = options.get("right", True)
    codes = np.searchsorted(breaks, x, "left" if right else "right") - 1
    if options.get("include.lowest"):
        codes[x == breaks[0 if right else -1]] = 0 if right else len(breaks) - 2
    return codes


def interval_labels(breaks: Sequence[float], options: dict[str, Any]) -> list[str]:
    """With the fewest digits, from `dig.lab` up, that tell the breaks apart. R pads Inf to the width of -Inf."""
    if "labels" in options:
        return new_labels(options["labels"], len(breaks) - 1)
    for digits in range(int(options.get("dig.lab", 3)), 18):
        ends = [f"{each + 0.0:.{digits}g}".replace("inf", " Inf").replace("- ", "-") for each in breaks]
        if len(set(ends)) == len(ends):
            break
    right = options.get("right", True)
    labels = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in pairwise(ends)]
    if options.get("include.lowest"):
        labels[0 if right else -1] = f"[{labels[0][1:]}" if right else f"{labels[-1][:-1]}]"
    return labels
