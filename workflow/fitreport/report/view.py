"""The findings arranged for look-up, as sections and figures read them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from fitreport.bases import Basis
from fitreport.config.schema import Config, SectionKey
from fitreport.estimates import Estimate
from fitreport.evaluation.bases import CHOSEN, Estimates
from fitreport.evaluation.findings import ModelFindings, by_auc, indexed
from fitreport.evaluation.operating_points import OperatingPoint
from fitreport.evaluation.questions import Verdicts
from fitreport.evaluation.since_baseline import SinceBaseline
from fitreport.evaluation.sweep import Sweep
from fitreport.models.out_of_fold import FoldSummary
from fitreport.models.summary import Description, ModelSummary
from fitreport.monitoring.checks import CheckResult
from fitreport.monitoring.monitor import Findings
from fitreport.numbers import trimmed
from fitreport.outcomes import OutcomeType
from fitreport.report.formatter import Formatter
from fitreport.report.labelling import Labels
from fitreport.report.profiles import PROFILES, Profile, Terms
from fitreport.stats.measures import MEASURES, OVERALL
from fitreport.stored.summary import RunSummary
from fitreport.words import one

CELLS = ("tp", "fn", "fp", "tn")
# What stands in for a measure of the sample when the prevalence in use is stated. Lift has no counterpart.
IN_DEPLOYMENT = {name: f"deployed_{name}" for name in ("precision", "flag_rate", "net_benefit")} | {"lift": ""}


@dataclass(frozen=True, kw_only=True)
class ModelView(Estimates):
    """One model's findings on all rows, subgroups aside."""

    findings: ModelFindings
    position: int
    peers: int
    """How many models the run has, this one included."""
    verdicts: Verdicts

    @property
    def alone(self) -> bool:
        return self.peers == 1

    @property
    def summary(self) -> ModelSummary:
        return self.findings.summary

    @property
    def description(self) -> Description:
        return self.summary.description

    @property
    def noun(self) -> str:
        return "the score" if self.description.column else "the model"

    @property
    def is_fitted(self) -> bool:
        return self.summary.is_fitted

    @property
    def points(self) -> tuple[OperatingPoint, ...]:
        return self.findings.classification.points

    @property
    def chosen(self) -> OperatingPoint:
        return self.points[0]

    @property
    def decides_alike(self) -> bool:
        """Whether it makes the same decision for every case."""
        return self.chosen.flags != "some"

    @property
    def has_resamples(self) -> bool:
        return self.findings.classification.resamples.used > 0

    def value(self, measure: str, point: str = "") -> float:
        return self.observed(measure, point).estimate

    def point(self, name: str) -> OperatingPoint | None:
        return next((point for point in self.points if point.name == name), None)

    def sweep(self, basis: Basis) -> Sweep | None:
        return next((sweep for sweep in self.findings.sweeps if sweep.basis == basis), None)

    @property
    def main_sweep(self) -> Sweep:
        return self.sweep(self.basis) or self.findings.sweeps[0]

    def figure_key(self, kind: str) -> str:
        return kind if self.alone else f"{kind}-{self.position + 1}"


@dataclass(frozen=True)
class View:
    """That of a yes/no outcome. `views.view_of` gives the right kind for any findings."""

    findings: Findings
    config: Config

    has_events: ClassVar[bool] = True
    """Whether the outcome has one event to count, and so a threshold at which it is flagged."""

    def label(self, column: str) -> str:
        """For a name from the config. Those in the findings have their labels already."""
        return Labels(self.config.labels or {}, frozenset(), frozenset()).name(column)

    def topic(self, key: str) -> str:
        """The module under topics/ that builds a section."""
        return key

    @property
    def profile(self) -> Profile:
        return PROFILES[self.config.profile]

    @property
    def terms(self) -> Terms:
        return self.profile.terms

    @property
    def section_keys(self) -> Sequence[SectionKey]:
        """The sections that the config, or else the profile, asks for, and that apply to this type of outcome."""
        asked = self.config.report.sections or self.profile.sections
        return [key for key in asked if self.applies(key)]

    @property
    def auc_in_words(self) -> str:
        return f"The AUC is how often {one(self.terms.event)} outranks {one(self.terms.non_event)}."

    @property
    def outcome(self) -> OutcomeType:
        return self.findings.data.outcome_type

    def applies(self, question: SectionKey) -> bool:
        return self.outcome.applies(question)

    @cached_property
    def models(self) -> tuple[ModelView, ...]:
        models, verdicts = self.findings.models, self.findings.verdicts
        return tuple(
            ModelView(**vars(each), findings=models[at], position=at, peers=len(models), verdicts=verdicts[each.name])
            for at, each in enumerate(indexed(models, self.findings.estimates))
        )

    @cached_property
    def group_estimates(self) -> dict[tuple[str, Basis, str, str, str], Estimate]:
        """By model, basis, group, point and measure."""
        return {(r.model, r.basis, r.group, r.point, r.measure): r for r in self.findings.estimates if r.group}

    @cached_property
    def by_auc(self) -> list[ModelView]:
        """The models from the highest AUC down."""
        return by_auc(self.models)

    @cached_property
    def lead(self) -> ModelView:
        """The model that page one is about, as is any section that answers for one model."""
        return next(model for model in self.models if model.name == self.findings.lead_model)

    @property
    def verdicts(self) -> Verdicts:
        """The verdicts on the leading model. A batch with no outcomes has them too."""
        return self.findings.verdicts[self.findings.lead_model]

    @property
    def lead_first(self) -> list[ModelView]:
        """The leading model, and then the others by AUC."""
        return sorted(self.by_auc, key=lambda model: model is not self.lead)

    def front_runners(self, most: int, among: Sequence[ModelView] | None = None) -> list[ModelView]:
        """The leading model and those with the highest AUC, in the config's order."""
        eligible = [model for model in self.lead_first if among is None or any(model is each for each in among)]
        return sorted(eligible[:most], key=lambda model: model.position)

    def headline_measures(self, model: ModelView) -> list[tuple[str, str]]:
        return self.available(self.profile.headline, [model])

    def available(self, measures: Iterable[str], models: Iterable[ModelView]) -> list[tuple[str, str]]:
        """Pairs each measure with its point, and leaves out those that need costs or probabilities that are lacking."""
        has = {"costs": bool(self.findings.costs), "probability": any(each.summary.is_probability for each in models)}
        possible = (name for name in measures if has.get(MEASURES[name].needs or "", True))
        in_use = (IN_DEPLOYMENT.get(name, name) if self.stated_prevalence else name for name in possible)
        return [(name, "" if MEASURES[name] in OVERALL else CHOSEN) for name in in_use if name]

    @property
    def checks(self) -> tuple[CheckResult, ...]:
        return self.findings.monitoring.checks

    @property
    def baseline(self) -> SinceBaseline | None:
        return self.findings.monitoring.baseline

    @property
    def history(self) -> tuple[RunSummary, ...]:
        return self.findings.monitoring.history

    @property
    def batch_date(self) -> str:
        """Empty unless the run is one of a series, or is held to checks."""
        found = self.findings.monitoring
        return found.as_of if found.checks or found.baseline or found.history else ""

    @property
    def probabilities(self) -> list[ModelView]:
        return [model for model in self.models if model.summary.is_probability]

    @property
    def with_net_benefit(self) -> list[ModelView]:
        return [model for model in self.models if model.summary.has_net_benefit]

    @property
    def stated_prevalence(self) -> float | None:
        return self.config.prevalence_in_use

    @property
    def bases(self) -> set[Basis]:
        return {basis for model in self.models for basis, _, _ in model.rows}

    @property
    def has_holdout(self) -> bool:
        return self.findings.data.holdout is not None

    @property
    def folds(self) -> FoldSummary | None:
        """How the rows were split into folds, if cross-validation is a basis."""
        return next((each.folds for each in self.findings.judged if each.folds and each.folds.is_basis), None)

    @property
    def has_resamples(self) -> bool:
        return any(model.has_resamples for model in self.models)

    @property
    def alpha(self) -> float:
        return round(1 - self.config.bootstrap.level, 12)

    @cached_property
    def numbers(self) -> Formatter:
        costs, data = self.config.costs, self.findings.data
        cases, rate = float(data.pending_rows), 0.5
        if self.applies("classification"):
            cases, rate = data.cases, data.events / data.cases
        return Formatter.for_sample(cases, costs.currency if costs else "", rate)

    @property
    def single(self) -> bool:
        return len(self.config.models) == 1

    @property
    def level(self) -> str:
        return trimmed(100 * self.config.bootstrap.level, 8) + "%"

    @property
    def significance(self) -> str:
        return trimmed(100 * self.alpha, 8) + "%"

    @property
    def source(self) -> str:
        return "the query's result" if self.config.data.sql else self.findings.data.file_name

    @property
    def title(self) -> str:
        return self.config.title or f"How well is “{self.findings.data.outcome}” predicted?"
