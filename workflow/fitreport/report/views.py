"""The view of an outcome with several classes, and the choice of view for any findings."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

from fitreport.config.schema import Config
from fitreport.evaluation.bases import CHOSEN, Estimates
from fitreport.evaluation.classes.records import ClassModel
from fitreport.evaluation.findings import indexed
from fitreport.monitoring.monitor import Findings
from fitreport.outcomes.classes import Classes
from fitreport.report.labelling import labelled
from fitreport.report.profiles import PROFILES, Profile, Terms
from fitreport.report.view import ModelView, View
from fitreport.stats.measures.classes import CLASS_MEASURES, OF_PREDICTED_CLASS, ORDERED_ONLY

SHARED_TOPICS = (
    "checks",
    "data",
    "gaps",
    "lack_of_fit",
    "comparison",
    "baseline",
    "history",
    "equation",
    "provenance",
    "signoff",
)
"""These serve every type of outcome. The others are in topics/classes/."""


@dataclass(frozen=True, kw_only=True)
class ClassModelView(ModelView):
    # The shared topics read only what the two records have in common.
    findings: ClassModel  # type: ignore[assignment]
    by_class: dict[str, Estimates]
    """The figures of each class against the rest, and of each cut."""

    @property
    def noun(self) -> str:
        return "the model"

    @property
    def decides_alike(self) -> bool:
        return int(self.findings.confusion.counts.any(axis=0).sum()) == 1

    @property
    def has_resamples(self) -> bool:
        return self.findings.resamples.used > 0


@dataclass(frozen=True)
class ClassView(View):
    has_events: ClassVar[bool] = False

    def topic(self, key: str) -> str:
        return key if key in SHARED_TOPICS else f"classes.{key}"

    @property
    def outcome(self) -> Classes:
        outcome = self.findings.data.outcome_type
        assert isinstance(outcome, Classes)
        return outcome

    @property
    def names(self) -> tuple[str, ...]:
        return self.outcome.names

    @cached_property
    def profile(self) -> Profile:
        """A profile's measures and titles are those of a yes/no outcome, so only its word for a case is kept."""
        own = PROFILES[self.config.profile]
        return replace(
            own,
            body=("classification", "costs", "discrimination", "calibration", "threshold", "lack_of_fit", "validation",
                  "data", "gaps", "model"),
            kept=("classification", "discrimination", "calibration", "threshold", "validation", "lack_of_fit", "data"),
            headline=("auc", "log_loss", "brier", "ranked_probability_score", "accuracy", "balanced_accuracy", "f1",
                      "kappa", "weighted_kappa", "mcc", "expected_cost"),
            compared=("auc", "log_loss", "accuracy", "balanced_accuracy", "weighted_kappa", "expected_cost"),
            followed=("auc", "log_loss", "accuracy", "balanced_accuracy"),
            terms=Terms(case=own.terms.case), labels={}, titles={},
        )  # fmt: skip

    @property
    def auc_in_words(self) -> str:
        if self.lead.findings.are_labels:
            return "Balanced accuracy is the share that it gets right, were all classes equally common."
        return f"The AUC is how often two {self.terms.case}s of different classes are ranked the right way round."

    @cached_property
    def models(self) -> tuple[ClassModelView, ...]:
        models, rows = self.findings.class_models, self.findings.estimates
        parts = {name: indexed(models, rows, name) for name in (*self.names, *self.outcome.cuts)}
        return tuple(
            ClassModelView(
                **vars(each),
                findings=models[at],
                position=at,
                peers=len(models),
                verdicts=self.findings.verdicts[each.name],
                by_class={name: own[at] for name, own in parts.items()},
            )
            for at, each in enumerate(indexed(models, rows))
        )

    @cached_property
    def lead(self) -> ClassModelView:
        return next(model for model in self.models if model.name == self.findings.lead_model)

    def available(self, measures: Iterable[str], models: Iterable[ModelView]) -> list[tuple[str, str]]:
        has = {"costs": bool(self.config.costs), "probability": any(each.summary.is_probability for each in models)}
        possible = (CLASS_MEASURES[name] for name in measures if self.outcome.ordered or name not in ORDERED_ONLY)
        kept = (each for each in possible if has.get(each.needs or "", True))
        return [(each.name, CHOSEN if each in OF_PREDICTED_CLASS else "") for each in kept]


VIEWS: dict[type, type[View]] = {Classes: ClassView}


def view_of(findings: Findings, config: Config) -> View:
    return VIEWS.get(type(findings.data.outcome_type), View)(labelled(findings, config), config)
