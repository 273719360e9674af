"""Each row's class, from when it is read until the rows in use become cases."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from msgspec.structs import replace as changed

from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.outcomes.classes.cases import ClassCases
from fitreport.outcomes.classes.outcome import Classes
from fitreport.outcomes.observed import Columns, Observed, Weighed
from fitreport.outcomes.source import Source
from fitreport.stats.arrays import Bools, Ints
from fitreport.stats.cases import Cases
from fitreport.words import few


@dataclass(frozen=True, kw_only=True)
class ObservedClasses(Observed):
    """`event` marks the rows outside the first class."""

    label: Ints
    """Each row's position in the scale, or -1."""
    scale: Classes

    @classmethod
    def of(cls, label: Ints, scale: Classes, set_aside: int = 0) -> Self:
        return cls(label > 0, label >= 0, (), (), set_aside, label=label, scale=scale)

    @classmethod
    def read(cls, source: Source, scale: Classes) -> Self:
        label, set_aside = source.classes(scale.names), 0
        seen = [scale.names[k] for k in np.flatnonzero(np.bincount(label + 1)[1:])]
        if len(seen) < 2:
            if not (source.may_wait and (label < 0).any()):
                raise InputError(_too_few(source, seen))
            label, set_aside = np.full_like(label, -1), int((label >= 0).sum())
        return cls.of(label, scale, set_aside)

    def take(self, rows: Bools | Ints) -> Self:
        return replace(super().take(rows), label=self.label[rows])

    def join(self, other: Self) -> Self:
        return replace(super().join(other), label=np.r_[self.label, other.label])

    @property
    def strata(self) -> Ints:
        return self.label

    @property
    def contrasts(self) -> dict[str, Bools]:
        return {name: self.label == k for k, name in enumerate(self.scale.names)}

    def by_class(self, cases: Cases) -> dict[str, Cases]:
        assert isinstance(cases, ClassCases)
        return {name: cases.against_rest(k) for k, name in enumerate(self.scale.names)}

    def by_cut(self, cases: Cases) -> dict[str, Cases]:
        assert isinstance(cases, ClassCases)
        # The first cut and the last are each one class against the rest.
        return {name: cases.at_least(k) for name, k in self.scale.cuts.items() if 1 < k < cases.classes - 1}

    def parts(self, cases: Cases) -> dict[str, Bools]:
        return {f"class {name}": rows for name, rows in self.contrasts.items()}

    def check_learnable(self, training: Bools) -> None:
        if lacking := self._lacking(training):
            raise InputError(
                f"no training row is of the class {lacking}, so no fit can learn it. "
                "Remove it from `data.classes` or merge it with another class, or train on rows that have it."
            )

    def weighed(self, cases: Cases, held_out: Bools, columns: Columns) -> Weighed:
        judged, rows = (held_out, "held-out row") if held_out.any() else (~held_out, "row used")
        alerts: tuple[Alert, ...] = ()
        if lacking := self._lacking(judged):
            text = f"No {rows} is of the class {lacking}, so nothing shows how well such cases are recognised."
            alerts = (Alert("caution", text),)
        return Weighed(ClassCases.labelled(self.label, len(self.scale.names), cases), self.scale, alerts)

    def awaited(self, cases: Cases, period: str) -> Weighed:
        none = ClassCases.labelled(self.label, len(self.scale.names), cases)
        return Weighed(none, changed(self.scale, is_pending=True))

    def _lacking(self, rows: Bools) -> str:
        names = [f"'{name}'" for name, members in self.contrasts.items() if not (members & rows).any()]
        return few(names, "or") if names else ""


def _too_few(source: Source, seen: list[str]) -> str:
    if source.unripe is not None and source.unripe.all():
        return "no row is older than `data.outcome_window`, so none has an outcome to fit. Check `as_of`."
    if seen:
        return f"the outcome has only one class, '{seen[0]}'. It needs rows of at least two."
    return "the outcome has no values. Check that it is the right column."
