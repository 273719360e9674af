"""What is known of a model of several classes: as a whole, and of each class as a yes/no outcome."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import Any, ClassVar

from fitreport.config.schema.classes import cut_name
from fitreport.estimates import Estimate
from fitreport.evaluation.bases import Estimates
from fitreport.evaluation.classes.records import ClassModel
from fitreport.evaluation.findings import indexed
from fitreport.evaluation.groups import Group
from fitreport.evaluation.questions.protocol import Evidence
from fitreport.models.summary import ModelSummary
from fitreport.stats.calibration_gap import CalibrationGap

AUC_OF_LABELS = "balanced_accuracy"


@dataclass(frozen=True)
class AllClasses(Evidence):
    unit: ClassVar[str] = "case"
    rates: ClassVar[str] = "the classes' shares"
    early: ClassVar[str] = "some classes"

    @cached_property
    def class_model(self) -> ClassModel:
        return next(model for model in self.run.class_models if model.summary.name == self.name)

    @property
    def summary(self) -> ModelSummary:
        return self.class_model.summary

    @property
    def units(self) -> float:
        return self.run.data.rows_used if self.run.data.effective_cases else self.run.data.cases

    @cached_property
    def figures(self) -> Estimates:
        return indexed([self.class_model], self.run.estimates)[0]

    @cached_property
    def classes(self) -> dict[str, "OneClass"]:
        model = self.class_model
        asks = ("calibration", "baseline") if model.ordered else self.asks
        return {name: self._of(OneClass, k, name, len(model.names), asks) for k, name in enumerate(model.names)}

    @property
    def absent(self) -> list[str]:
        """The classes that have no case among the rows judged."""
        return [name for name, one in self.classes.items() if not one.events]

    @cached_property
    def cuts(self) -> dict[str, "OneClass"]:
        names = list(map(cut_name, self.class_model.names[1:])) if self.class_model.ordered else []
        return {name: self._of(OneCut, k, name, len(names), ("ranking",)) for k, name in enumerate(names, 1)}

    def _of(self, kind: "type[OneClass]", position: int, name: str, peers: int, asks: tuple[str, ...]) -> "OneClass":
        """The run as if this class or cut were the event, with no figure of another."""
        own = (row for row in self.run.estimates if row.model == self.name)
        rows = [
            replace(row, class_name="", **self._as_auc(row.measure))
            for row in own
            if row.class_name == name or row.measure == "n"
        ]
        events = {(row.group, row.basis.is_held_out): row for row in rows if row.measure == "events"}
        groups = (_with_events(each, events.get((each.name, each.held_out))) for each in self.run.groups)
        run, since = replace(self.run, estimates=tuple(rows), groups=tuple(groups)), self.since
        if since:
            changes = (each for each in since.changes if each.class_name == name)
            since = replace(since, changes=tuple(replace(c, class_name="", **self._as_auc(c.measure)) for c in changes))
        return kind(self.name, run, since, self.alpha, self.hides_small_groups, self.margins, peers, asks, position)

    @staticmethod
    def _as_auc(measure: str) -> dict[str, Any]:
        return {"measure": "auc", "point": ""} if measure == AUC_OF_LABELS else {}


def _with_events(group: Group, events: Estimate | None) -> Group:
    return replace(group, events=events.estimate, caveat=events.note) if events else group


@dataclass(frozen=True)
class OneClass(AllClasses):
    """One class against the rest, as the yes/no questions take it."""

    position: int = 0

    @property
    def events(self) -> float:
        return self.class_model.calibration.cases[self.position]

    @property
    def event_rate(self) -> float:
        return self.figures.observed("prevalence").estimate

    @property
    def gap(self) -> CalibrationGap | None:
        curves = self.class_model.calibration.by_class
        return curves[self.position].gap if curves else None

    @property
    def grades(self) -> None:
        return None

    @property
    def is_constant(self) -> bool:
        auc = self.figures.observed("auc")
        return auc.estimate == 0.5 and not auc.lower < auc.upper

    @cached_property
    def calibration_figures(self) -> Estimates:
        """A fit's curve is of rows that it left out, so its figures need no correction."""
        model = self.class_model
        basis = model.calibration.basis
        rows = {(basis, "", "prevalence"): self.figures.observed("prevalence")} | self.figures.rows
        if model.names[self.position] in model.calibration.overcertain:
            rows[basis, "", "log_loss"] = Estimate(measure="log_loss", estimate=inf)
        return Estimates(name=self.name, basis=basis, leading_bases=(basis, basis), rows=rows)


@dataclass(frozen=True)
class OneCut(OneClass):
    """A grade and the later ones against the earlier ones. It is asked only about its ranking."""

    @property
    def events(self) -> float:
        return sum(self.class_model.calibration.cases[self.position :])

    @property
    def gap(self) -> None:
        return None

    def may_decide(self, cases: float) -> bool:
        return super().may_decide(min(cases, sum(self.class_model.calibration.cases) - cases))
