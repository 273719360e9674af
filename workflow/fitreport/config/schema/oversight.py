"""The keys that hold a model to account: checks, findings and the decision."""

from datetime import date
from math import inf
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from fitreport.config.schema.values import Duration, Name, Section, Text
from fitreport.errors import nearest
from fitreport.settings import DISPARITY_MEASURES, AuditFinding, Ruling, Severity, StatedAudit
from fitreport.words import listed

QUESTIONS = ("data", "ranking", "calibration", "fit", "value", "new_rows", "groups", "drift", "checks")


class Check(Section):
    model_config = ConfigDict(serialize_by_alias=True)

    measure: Name
    """The measure's name, as in measures.csv. One that needs a threshold is taken at the chosen one."""
    at_least: float | None = None
    """The lowest acceptable value."""
    at_most: float | None = None
    """The highest acceptable value. It may go with `at_least`."""
    worse_than_baseline_by_at_most: Annotated[float, Field(ge=0)] | None = None
    """The largest acceptable loss against the baseline, in the measure's own units."""
    better_than: Name | None = None
    """Another model, which `model` must beat on the same rows. The check is on their paired difference."""
    by_at_least: float | None = None
    """With `better_than`, the least lead, in the measure's own units. By default 0; below 0, it allows a loss."""
    model: Name | None = None
    """The model to check. By default, each one."""
    of_class: Name | None = Field(default=None, alias="class")
    """With `data.classes`: one class against the rest, or a cut such as `moderate or worse`. By default, all."""
    group: Name | None = None
    """A subgroup or period, as `column=value`. By default, all rows."""
    basis: Literal["apparent", "corrected", "out_of_bag", "cross_validated", "holdout", "external"] | None = None
    """By default, the leading basis."""
    column: Name | None = None
    """With `measure: psi`, the predictor to check. By default, the scores."""
    gap: Literal["difference", "ratio"] | None = None
    """Checks each group against its reference under `fairness`. `group` may then name one group, or one column."""

    @model_validator(mode="after")
    def _is_one_rule(self) -> Self:
        from fitreport.stats.measures import ECE, MEASURES, SAVINGS  # Late: it loads SciPy.

        if self.measure not in MEASURES:
            raise ValueError(
                f"there is no measure '{self.measure}'.{nearest(self.measure, MEASURES)}".removesuffix(".")
            )
        measure = MEASURES[self.measure]
        if measure in SAVINGS:
            raise ValueError(f"{self.measure} is judged by the verdict `value`; check expected_cost or net_benefit")
        if measure is ECE:
            raise ValueError("ece is judged by the verdict `calibration`; check ici or observed_expected")
        limits, (low, high) = [limit for limit in (self.at_least, self.at_most) if limit is not None], measure.range
        if self.column and self.measure != "psi":
            raise ValueError("`column` goes with `measure: psi`; for a subgroup, write `group`")
        if self.better_than is not None or self.by_at_least is not None:
            return self._is_paired_rule()
        if (self.gap or self.measure == "psi") and (not limits or self.basis):
            raise ValueError("a gap or the PSI takes `at_least`, `at_most` or both, and no `basis`")
        if self.gap and self.measure not in DISPARITY_MEASURES:
            raise ValueError(f"a gap is of {listed(DISPARITY_MEASURES, 'or')}")
        if self.gap:
            low, high = (0, inf) if self.gap == "ratio" else (low - high, high - low)
        if bool(limits) == (self.worse_than_baseline_by_at_most is not None):
            raise ValueError(
                "give `at_least`, `at_most` or both, or else `worse_than_baseline_by_at_most` or `better_than`"
            )
        if limits != sorted(limits):
            raise ValueError("`at_least` is above `at_most`; swap them")
        if any(not low <= limit <= high for limit in limits):
            raise ValueError(
                f"{'that gap' if self.gap else self.measure} runs from {low:g} to {high:g}; keep limits within that"
            )
        if not limits and measure.better not in ("higher", "lower"):
            raise ValueError(f"neither direction of {self.measure} is always the worse; use `at_least` and `at_most`")
        return self

    def _is_paired_rule(self) -> Self:
        from fitreport.stats.measures import MEASURES

        measure = MEASURES[self.measure]
        if self.better_than is None:
            raise ValueError("`by_at_least` needs `better_than`, the model to beat")
        if self.model in (None, self.better_than):
            raise ValueError(f"give `model`, the other model, which must be better than '{self.better_than}'")
        for key in ("at_least", "at_most", "worse_than_baseline_by_at_most"):
            if getattr(self, key) is not None:
                raise ValueError(f"`better_than` takes its amount from `by_at_least`; give `{key}` a check of its own")
        if self.group or self.gap:
            raise ValueError("models are compared on all rows; remove `group` and `gap`, or `better_than`")
        if measure.better not in ("higher", "lower"):
            raise ValueError(f"neither direction of {self.measure} is always the better; use `at_least` and `at_most`")
        if not measure.judges:
            raise ValueError(f"{self.measure} has no paired difference; use one that has, such as auc or brier")
        if abs(self.by_at_least or 0) >= (width := measure.range[1] - measure.range[0]):
            raise ValueError(f"two models differ in {self.measure} by {width:g} at most; keep `by_at_least` under that")
        return self


class Margins(Section):
    auc: Annotated[float, Field(ge=0.5, lt=1)] = 0.55
    """An AUC under this is a fault."""
    auc_loss: Annotated[float, Field(gt=0, le=0.5)] = 0.05
    """So is this loss of AUC since the baseline."""
    auc_gap: Annotated[float, Field(gt=0, le=0.5)] = 0.1
    """So is a group whose AUC is lower than the other groups' by this."""
    calibration: Annotated[float, Field(gt=0, le=1)] = 0.2
    """So is a mean gap between the calibration curve and the diagonal of this times the rarer class's share."""
    ratio: Annotated[float, Field(gt=0, lt=1)] = 0.8
    """So is a ratio between groups that is under this, or over its inverse."""
    psi: Annotated[float, Field(gt=0)] = 0.25
    """So is this PSI."""


class Finding(Section):
    title: Name
    """What is wrong, or to be done. Later runs know the finding by it."""
    severity: Severity = "medium"
    """How much it matters."""
    owner: Name | None = None
    """Who is to close it."""
    due: date | None = None
    """The last day for that."""
    question: Name | None = None
    """The failure that it answers: a question of verdicts.csv, a check's measure, or `checks` for every check."""
    closed: bool = False
    """With a history, a finding stays open until a config says this."""

    @model_validator(mode="after")
    def _names_what_it_is_about(self) -> Self:
        if not self.title.strip():
            raise ValueError("its `title` is blank; say what was found")
        if self.question in (None, *QUESTIONS):
            return self
        from fitreport.stats.measures import MEASURES  # Late: it loads SciPy.

        if self.question not in MEASURES:
            raise ValueError(
                f"there is no question '{self.question}'.{nearest(self.question or '', [*QUESTIONS, *MEASURES])} "
                f"Write {', '.join(QUESTIONS)} or the measure of a check"
            )
        return self

    @property
    def stated(self) -> AuditFinding:
        return AuditFinding(**self.model_dump(mode="json", exclude_none=True))


class Audit(Section):
    owner: Text | None = None
    """Who answers for the model."""
    purpose: Text | None = None
    """What the model is for."""
    limits_of_use: Text | None = None
    """Where it must not be relied on."""
    signatures: Annotated[list[Name], Field(max_length=12)] = Field(default=[])
    """The roles that get a line to sign, such as `Validator`."""
    decision: Ruling | None = None
    """What was decided about the model. It changes no verdict and no exit status of a run."""
    decided: date | None = None
    """The day of the decision. A new date renews it."""
    review_every: Duration | None = None
    """How long after the decision the next review is due, such as `12 months`."""
    findings: Annotated[list[Finding], Field(max_length=200)] | None = None
    """What the validator found."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.decided and not self.decision:
            raise ValueError("`decided` is the date of a `decision`; give that too")
        keys = [each.stated.key for each in self.findings or ()]
        if twice := [key for key in keys if keys.count(key) > 1]:
            raise ValueError(f"two findings have the title '{twice[0]}'; give each its own")
        return self

    @property
    def stated(self) -> StatedAudit:
        keys = self.model_dump(mode="json", exclude_none=True, include={"decision", "decided", "review_every"})
        return StatedAudit(**keys, findings=tuple(each.stated for each in self.findings or ()))
