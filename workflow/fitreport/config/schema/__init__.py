"""The config's keys. The JSON Schema and the reference in the docs are generated from these classes."""

from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, ValidationInfo, field_validator, model_validator

from fitreport.config.schema.classes import faults_of, idle_with_classes
from fitreport.config.schema.cox import cox_faults, with_surv_spelt_out
from fitreport.config.schema.curves import DecisionRange, PartialAuc, Probability
from fitreport.config.schema.data import Data
from fitreport.config.schema.models import (
    BEFORE,
    MAX_MODELS,
    SLOW_REPLICATES,
    Bootstrap,
    Cost,
    Costs,
    CrossValidation,
    Grades,
    LackOfFit,
    LinkName,
    Model,
    Target,
    Threshold,
)
from fitreport.config.schema.oversight import Audit, Check, Margins
from fitreport.config.schema.report import ProfileName, Report, SectionKey
from fitreport.config.schema.values import Label, Labels, Name, Section, printable

__all__ = [
    "Audit", "Bootstrap", "Check", "Config", "Cost", "Costs", "Data", "Grades", "LinkName", "Model", "ProfileName",
    "Report", "Section", "SectionKey", "Target", "Threshold",
]  # fmt: skip

CONFIG_FORMAT = 1
MAX_REPLICATES_IN_ALL = 500_000


def _distinct_labels(given: dict[str, str]) -> dict[str, str]:
    labels = {column: " ".join(label.split()) for column, label in given.items()}
    owners: dict[str, str] = {}
    for column, label in labels.items():
        if not label:
            raise ValueError(f"the label of '{column}' is blank; write one, or remove it")
        if owners.setdefault(label, column) != column:
            raise ValueError(f"'{owners[label]}' and '{column}' have the same label; change one")
    return labels


class Config(Section):
    """One analysis."""

    format: Annotated[int, Field(ge=1, le=CONFIG_FORMAT)] = CONFIG_FORMAT
    """The version of the config format."""
    title: Annotated[str, StringConstraints(max_length=300), AfterValidator(printable)] | None = None
    """The report's title. By default it names the outcome."""
    profile: ProfileName = "general"
    """Who the report is for. It sets what leads and the vocabulary, and changes no number."""
    labels: Annotated[dict[Name, Name], AfterValidator(_distinct_labels)] | None = None
    """By column, the name and any unit that the report gives it. Formulas and the CSV files keep the column's own."""
    data: Data
    """The file and how to read it."""
    models: Annotated[dict[Name, Model], Field(min_length=1, max_length=MAX_MODELS)]
    """The models to judge, by name."""
    threshold: Threshold | None = None
    """A number or a rule. By default it is the baseline's; else `min_cost`, with costs; else 0.5 for a probability,
    unless that gets under a quarter of either class right; else `youden`."""
    positive_when: Literal["above", "at_or_above"] = "above"
    """Whether a score equal to the threshold is flagged."""
    beta: Annotated[float, Field(gt=0, le=1000)] = 1.0
    """The β of F-beta."""
    costs: Costs | None = None
    """What the errors cost."""
    prevalence: Probability | None = None
    """The event rate in use, where it differs from the sample's. It needs no `costs`."""
    partial_auc: PartialAuc | None = None
    """The part of the ROC curve whose area is wanted."""
    decision_range: DecisionRange | None = None
    """The lowest and the highest threshold that anyone would act on. Net benefit is drawn and judged between them."""
    bootstrap: Bootstrap = Field(default_factory=Bootstrap, validate_default=True)
    """The resampling."""
    cross_validation: CrossValidation | None = None
    """Judges every model on rows left out of its fit. Trees and estimators turn it on."""
    subgroups: Annotated[Labels, Field(max_length=20)] = Field(default=[])
    """Columns whose values split the rows into groups, each judged at the overall threshold."""
    fairness: Annotated[dict[Name, Label], Field(max_length=20)] | None = None
    """Columns, each with its reference group. The other groups are held against it. They count as `subgroups` too."""
    pool: Name | None = None
    """A column of centres, whose figures are pooled with random effects. It counts among `subgroups` too."""
    lack_of_fit: LackOfFit | bool | None = None
    """The search for lack of fit, which runs by default. `false` turns it off."""
    grades: Grades | None = None
    """The rating grades within which probabilities are tested. The credit profile has a default scale."""
    baseline: str | None = None
    """An earlier results folder to compare this run with."""
    history: str | None = None
    """A folder that keeps one record for each data file and config, and from which the trend is drawn."""
    as_of: date | None = None
    """The batch's date. By default the latest `data.time`, or else the day of its first run. If given, it ends
    follow-up between dates: open cases are censored on it, and nothing later counts."""
    margins: Margins = Field(default_factory=Margins)
    """The size of the fault that matters, for each question's verdict."""
    checks: Annotated[list[Check], Field(max_length=200)] = Field(default=[])
    """Limits that the models must keep. A check that fails makes the run exit with status 3."""
    standard_checks: bool = True
    """With a `baseline`, checks for a fall in the AUC, a move in calibration, drift and broken feeds, on evidence that
    adds up over the history. One that fails makes the run exit with status 3. `false` turns them off."""
    when_inconclusive: Literal["warn", "fail"] = "warn"
    """With `fail`, an inconclusive one of `checks` also makes the run exit with status 3."""
    audit: Audit | None = None
    """The validator's findings, the decision and the sign-off."""
    bin_rows: bool | Literal["report"] = "report"
    """Bins the plots of single rows and leaves out the smallest groups, so that the report shows no individual.
    `true` leaves them out of the results folder's tables too, and `false` shows everything."""
    report: Report = Field(default_factory=Report)
    """What the report holds, and how it looks."""

    @model_validator(mode="before")
    @classmethod
    def _with_what_surv_implies(cls, written: Any) -> Any:
        return with_surv_spelt_out(written)

    @field_validator("models")
    @classmethod
    def _with_those_before_recalibration(cls, given: dict[str, Model]) -> dict[str, Model]:
        models = {}
        for name, model in given.items():
            if model.recalibrate and parent_of(name, given) is None:
                if name + BEFORE in given or len(given) >= MAX_MODELS:
                    raise ValueError(f"'{name}' is also judged as '{name + BEFORE}'; leave room for that model")
                models[name + BEFORE] = model.model_copy(update={"recalibrate": None, "threshold": None})
            models[name] = model
        return models

    @field_validator("bootstrap")
    @classmethod
    def _is_short_for_slow_recipes(cls, given: Bootstrap, info: ValidationInfo) -> Bootstrap:
        is_slow = any(model.is_slow for model in info.data.get("models", {}).values())
        is_unsaid = "replicates" not in given.model_fields_set
        return given.model_copy(update={"replicates": SLOW_REPLICATES}) if is_slow and is_unsaid else given

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if unsuited := list(faults_of(self)) or list(cox_faults(self)):
            raise ValueError(".\n  ".join(unsuited))
        if self.cross_validation and self.cross_validation.forward and self.data.time is None:
            raise ValueError("cross_validation.forward: it needs `data.time`, the column of dates")
        if self.costs is None and any(self.threshold_of(name) == "min_cost" for name in self.models):
            raise ValueError("threshold: `min_cost` needs `costs`, with `false_positive` and `false_negative`")
        if self.costs and self.costs.prevalence not in (None, self.prevalence_in_use):
            raise ValueError(
                f"prevalence: it is {self.prevalence}, but `costs.prevalence` is {self.costs.prevalence}. "
                "Both are the event rate in use; remove one"
            )
        if self.bootstrap.replicates * len(self.models) > MAX_REPLICATES_IN_ALL:
            raise ValueError(
                f"bootstrap.replicates: times the number of models, the limit is {MAX_REPLICATES_IN_ALL:,}"
            )
        if self.costs and (both := self.costs.alternatives.keys() & self.models.keys()):
            raise ValueError(f"costs.alternatives: '{min(both)}' is also the name of a model; rename one of them")
        if mistakes := [
            f"checks.{n}: {text}" for n, check in enumerate(self.checks, 1) if (text := self._fault_in(check))
        ]:
            raise ValueError(".\n  ".join(mistakes))
        return self

    def _fault_in(self, check: Check) -> str:
        from fitreport.stats.measures import MEASURES

        columns = [column.casefold() for column in (*self.groupings, self.data.time) if column]
        needs = MEASURES[check.measure].needs
        for name in (check.model, check.better_than):
            if name is not None and name not in self.models:
                return f"there is no model '{name}'. The models are {', '.join(self.models)}"
        if check.better_than and check.measure != "auc" and not self.bootstrap.replicates:
            return f"the paired interval of {check.measure} needs resamples; raise `bootstrap.replicates` from 0"
        if (check.worse_than_baseline_by_at_most is not None or check.measure == "psi") and self.baseline is None:
            return "it needs `baseline`, an earlier results folder"
        if check.gap:
            named = {column.casefold() for column in self.fairness or ()}
            is_named = check.group.partition("=")[0].strip().casefold() in named if check.group else named
            return "" if is_named else "a gap needs its column under `fairness`, with the reference group"
        if check.measure == "psi" and check.group:
            columns = [column.casefold() for column in (self.data.time,) if column]
        if check.group and not any(check.group.casefold().startswith(f"{column}=") for column in columns):
            among = "" if check.measure == "psi" else "`subgroups` or "
            return f"write `group` as column=value, with a column from {among}`data.time`"
        if check.basis == "holdout" and self.data.holdout is None:
            return "`basis: holdout` needs `data.holdout`"
        if check.basis == "cross_validated" and not self.is_cross_validated:
            return "`basis: cross_validated` needs `cross_validation`"
        if check.measure == "lack_of_fit_p" and (self.lack_of_fit is False or check.group):
            return "lack_of_fit_p needs the search, which runs on all rows; remove `lack_of_fit: false` or `group`"
        if needs == "follow_up" and not self.data.follow_up:
            return f"{check.measure} needs `data.follow_up`, the times of the events"
        keys = {"costs": self.costs, "prevalence": self.prevalence_in_use, "partial_auc": self.partial_auc}
        if (key := "prevalence" if needs == "deployment" else needs) in keys and keys[key] is None:
            return f"{check.measure} needs `{key}`"
        if check.measure == "partial_auc" and self.partial_auc:
            most = round(1 - self.partial_auc.lowest[1], 12)
            if max(check.at_least or 0, check.at_most or 0) > most:
                return f"this partial_auc is {most:g} at most; lower the limit, or check standardized_partial_auc"
        return ""

    @property
    def prevalence_in_use(self) -> float | None:
        return self.prevalence or (self.costs.prevalence if self.costs else None)

    @property
    def groupings(self) -> list[str]:
        """The columns whose groups are each judged."""
        return list(dict.fromkeys([*self.subgroups, *(self.fairness or ()), *filter(None, [self.pool])]))

    @property
    def fits_nothing(self) -> bool:
        """Whether the models can score a batch that has no outcomes."""
        return not (self.data.holdout or self.cross_validation or any(each.is_fitted for each in self.models.values()))

    @property
    def tests_grades(self) -> bool:
        is_asked = self.grades is not None or self.profile == "credit" or "grades" in (self.report.sections or ())
        return is_asked and not self.data.classes

    @property
    def is_cross_validated(self) -> bool:
        return self.cross_validation is not None or any(model.overfits for model in self.models.values())

    @property
    def is_slow(self) -> bool:
        return any(model.is_slow for model in self.models.values())

    @property
    def needs_folds(self) -> bool:
        """A penalised or selected fit is tested against chance on folds, even where they are no basis."""
        return self.is_cross_validated or any(model.penalty or model.select for model in self.models.values())

    @property
    def further_columns(self) -> list[str]:
        return self.lack_of_fit.columns if isinstance(self.lack_of_fit, LackOfFit) else []

    def threshold_of(self, model: str) -> Threshold | None:
        own = self.models[model].threshold
        return self.threshold if own is None else own

    def as_written(self) -> dict[str, Any]:
        """Plain values that load to the same config, with the defaults filled in for the keys that apply."""
        holdout, folds = self.data.holdout, self.cross_validation
        has_set_split = (holdout and not holdout.fraction) or (folds and (folds.column or folds.forward))
        of_splits = self.data.idle_keys(
            split_clusters=has_set_split and self.data.cluster is not False,
            unseen_levels=holdout or any(model.frozen or model.file for model in self.models.values()),
        )
        not_shown = self.idle_keys(when_inconclusive=self.checks, standard_checks=self.baseline) | {
            "data": self.data.not_shown | of_splits,
            "models": {name: model.not_shown for name, model in self.models.items()},
        }
        if self.data.classes:
            not_shown |= idle_with_classes(self) | {"costs": idle_with_classes(self.costs) if self.costs else {}}
            not_shown["models"] = {name: each.not_shown | idle_with_classes(each) for name, each in self.models.items()}
        return self.model_dump(mode="json", exclude_none=True, exclude=not_shown)


def parent_of(name: str, models: dict[str, Model]) -> str | None:
    """The model that this one recalibrates."""
    own, blank = models[name], {"recalibrate": None, "threshold": None}
    alike = (other for other, model in models.items() if model.model_copy(update=blank) == own.model_copy(update=blank))
    return next((other for other in alike if own.recalibrate and not models[other].recalibrate), None)
