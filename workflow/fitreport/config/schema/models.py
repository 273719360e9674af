"""The keys that say what is judged and how: models, thresholds, costs, resampling and grades."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, WithJsonSchema, model_validator

from fitreport.config.schema.values import Labels, Name, Rate, Section, Share, printable
from fitreport.errors import nearest
from fitreport.resources import methods
from fitreport.words import listed

MAX_REPLICATES = 100_000
MAX_MODELS = 50

Optimum = Literal["max_accuracy", "youden", "closest_corner", "max_f1", "max_mcc", "min_cost"]
LinkName = Literal["logit", "probit", "cloglog", "loglog", "cauchit"]
Cost = Annotated[Annotated[float, Field(ge=0)] | Name, Field(union_mode="left_to_right")]


def _is_a_method(name: str) -> str:
    if name not in methods():
        raise ValueError(f"it must be {listed(methods(), 'or')}.{nearest(name, methods())}".removesuffix("."))
    return name


Method = Annotated[str, AfterValidator(_is_a_method), WithJsonSchema({"enum": methods(), "type": "string"})]


class Target(Section):
    sensitivity: Share | None = None
    """Catch at least this share of the events, with the fewest false alarms."""
    specificity: Share | None = None
    """Leave alone at least this share of the non-events, with the fewest misses."""
    precision: Share | None = None
    """Be right in at least this share of the flags, with the fewest misses."""
    flag_rate: Share | None = None
    """Flag as many rows as possible, up to this share."""

    @model_validator(mode="after")
    def _is_one_target(self) -> Self:
        if len(self.model_dump(exclude_none=True)) != 1:
            raise ValueError("give exactly one of sensitivity, specificity, precision and flag_rate")
        return self


Threshold = float | Optimum | Target


class Model(Section):
    formula: str | None = None
    """A binomial GLM to fit, such as `age + job + log(duration)`."""
    link: LinkName = "logit"
    """The formula's link function."""
    method: Method = "maximum_likelihood"
    """How the formula is fitted. Firth's penalty gives finite estimates even when the outcome is separated."""
    score: Name | None = None
    """A column of existing scores or probabilities, in place of a formula."""
    frozen: str | None = None
    """A file from an earlier run's `models` folder, in place of a formula. It brings its own threshold."""
    direction: Literal["higher", "lower"] = "higher"
    """Which end of the score means the event."""
    probability: bool | None = None
    """Whether the score is the probability of the event. By default it is if all its values lie from 0 to 1."""
    threshold: Threshold | None = None
    """This model's own threshold, in place of the general one."""

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if [self.formula, self.score, self.frozen].count(None) != 2:
            raise ValueError("give one of `formula`, `score` and `frozen`")
        if self.formula is None and (self.link != "logit" or self.method != "maximum_likelihood"):
            raise ValueError("`link` and `method` belong to a formula; remove them")
        if self.method == "firth" and self.link != "logit":
            raise ValueError("`method: firth` needs the logit link; remove one of the two")
        if self.score is None and (self.direction != "higher" or self.probability is not None):
            raise ValueError("`direction` and `probability` belong to a score; remove them")
        if self.probability and self.direction == "lower":
            raise ValueError("the probability of the event cannot have `direction: lower`; remove one of the two")
        return self


class Alternative(Section):
    fpr: Rate
    """Its false positive rate."""
    fnr: Rate
    """Its false negative rate."""


class Costs(Section):
    false_positive: Cost
    """What a false alarm costs: a number, or a column with a cost for each row."""
    false_negative: Cost
    """What a miss costs: a number, or a column."""
    true_positive: Cost = 0.0
    """What a hit costs, as for the review or treatment that follows a flag: a number, or a column."""
    true_negative: Cost = 0.0
    """What a correct rejection costs: a number, or a column."""
    currency: Annotated[str, StringConstraints(max_length=20), AfterValidator(printable)] = ""
    """The sign or word to print with costs."""
    prevalence: Annotated[float, Field(gt=0, lt=1)] | None = None
    """The event rate in deployment, where it differs from the sample's."""
    alternatives: Annotated[dict[Name, Alternative], Field(max_length=MAX_MODELS)] = Field(default={})
    """Classifiers known only by their error rates, by name."""

    @property
    def by_cell(self) -> dict[str, float | str]:
        return self.model_dump(include={"false_positive", "false_negative", "true_positive", "true_negative"})

    @property
    def is_by_row(self) -> bool:
        return any(isinstance(cost, str) for cost in self.by_cell.values())

    @property
    def prices_errors_alone(self) -> bool:
        return self.true_positive == self.true_negative == 0

    @model_validator(mode="after")
    def _something_costs(self) -> Self:
        for cost in self.by_cell.values():
            if isinstance(cost, str) and not any(letter.isalpha() for letter in cost):
                raise ValueError(f"'{cost}' is no cost; give a plain number from 0 up, or the name of a column")
        if self.false_positive == 0 and self.false_negative == 0:
            raise ValueError("both costs are 0; give at least one of them a value")
        for right, wrong in (("true_positive", "false_negative"), ("true_negative", "false_positive")):
            cost, limit = self.by_cell[right], self.by_cell[wrong]
            if isinstance(cost, float) and isinstance(limit, float) and cost > limit:
                raise ValueError(f"`{right}` is above `{wrong}`, so the error would be the better result; check both")
        if (self.true_positive, self.true_negative) == (self.false_negative, self.false_positive):
            raise ValueError("each error costs the same as the right classification, so no threshold is the cheaper")
        return self


class Bootstrap(Section):
    replicates: Annotated[int, Field(ge=0, le=MAX_REPLICATES)] = 2000
    """How many resamples to draw. With 0 there are closed-form intervals only."""
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 1
    """Fixes every random draw."""
    level: Annotated[float, Field(ge=0.5, lt=1)] = 0.95
    """The confidence level of every interval."""


class Grades(Section):
    column: Name | None = None
    """The column that holds each row's rating grade."""
    edges: Annotated[list[Annotated[float, Field(gt=0, lt=1)]], Field(min_length=1, max_length=49)] | None = None
    """In place of a column, the rising probabilities that part the grades. An edge belongs to the grade below it."""

    @model_validator(mode="after")
    def _is_one_scale(self) -> Self:
        if (self.column is None) == (self.edges is None):
            raise ValueError("give one of `column` and `edges`")
        if self.edges and self.edges != sorted(set(self.edges)):
            raise ValueError("`edges` must rise, with none twice")
        return self


class LackOfFit(Section):
    columns: Annotated[Labels, Field(max_length=200)] = Field(default=[])
    """Further columns to look along. A gap in one drops no row."""
