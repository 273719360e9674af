"""The keys that say what is judged and how: models, thresholds, costs, resampling and grades."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, StringConstraints, WithJsonSchema, model_validator

from fitreport.config.schema.values import Labels, Name, Rate, Section, Share, printable
from fitreport.errors import nearest
from fitreport.resources import methods
from fitreport.words import listed

MAX_REPLICATES = 100_000
MAX_MODELS = 50
MAX_FOLDS = 1000
SLOW_REPLICATES = 200
MULTINOMIAL = "multinomial"
COX = "cox"
BEFORE = " (before)"
"""Ends the name under which a recalibrated model is also judged as it was."""

Optimum = Literal["max_accuracy", "youden", "closest_corner", "max_f1", "max_mcc", "min_cost"]
LinkName = Literal["logit", "probit", "cloglog", "loglog", "cauchit"]
Cost = Annotated[Annotated[float, Field(ge=0)] | Name, Field(union_mode="left_to_right")]


def _methods() -> list[str]:
    return [*methods(), MULTINOMIAL]


def _is_a_method(name: str) -> str:
    if name not in (known := _methods()):
        raise ValueError(f"it must be {listed(known, 'or')}.{nearest(name, known)}".removesuffix("."))
    return name


Method = Annotated[str, AfterValidator(_is_a_method), WithJsonSchema({"enum": _methods(), "type": "string"})]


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


class Penalty(Section):
    model_config = ConfigDict(serialize_by_alias=True)

    alpha: Annotated[float, Field(ge=0, le=1)] = 0.5
    """The lasso's share of the penalty: 1 is the lasso, and 0 is ridge."""
    strength: Annotated[float, Field(gt=0, le=1e6)] | None = Field(default=None, alias="lambda")
    """Its strength, on glmnet's scale. By default it is tuned."""


class TreeSettings(Section):
    trees: Annotated[int, Field(ge=1, le=5000)] | None = None
    """How many. By default boosting's are tuned, up to 500, and a forest has 200."""
    leaves: Annotated[int, Field(ge=2, le=1024)] | None = None
    """The most in one tree. By default boosting has 4, 8 from 1,000 rows and 16 from 4,000; a forest has 256."""
    rows_per_leaf: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    """The fewest in a leaf. By default a twentieth of the rows, from 3 up to 20 for boosting or 10 for a forest."""
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 0.1
    """Of boosting."""


Survival = Annotated[float, Field(gt=0, lt=1)]


class Model(Section):
    formula: str | None = None
    """A binomial GLM to fit, such as `age + job + log(duration)`."""
    link: LinkName = "logit"
    """The formula's link function."""
    method: Method = "maximum_likelihood"
    """How the formula is fitted. Firth's penalty gives finite estimates even when the outcome is separated.
    `cox` fits the hazard under `data.follow_up`, as a left side of `Surv(time, status)` does.
    `multinomial` fits ordered `data.classes` without assuming proportional odds."""
    impute: Literal["simple", "indicator", "multiple", "none"] | None = None
    """How gaps in the formula's columns are filled; `none` drops their rows. By default it is `indicator` where
    dropping them would lose over 5% of the rows or shift the event rate, and otherwise `none`. A frozen model or
    a published equation may take `simple` or `multiple`, which then never see the outcome."""
    penalty: Literal["ridge", "lasso"] | Penalty | None = None
    """Shrinks the coefficients. An elastic net is `{alpha: 0.5}`."""
    select: Literal["backward"] | None = None
    """Drops whole terms, one at a time, while the AIC falls."""
    learner: Literal["boosting", "forest"] | None = None
    """Grows trees on the formula's columns, in place of a GLM. They take gaps as they are."""
    settings: TreeSettings | None = None
    """Of the trees."""
    estimator: Annotated[str, AfterValidator(printable)] | None = None
    """From Python only: a scikit-learn classifier or pipeline, in place of a formula."""
    refit: bool | None = None
    """Whether the estimator is cloned and cross-validated, or judged as it stands. By default only one that has not
    been fitted is cloned."""
    columns: Annotated[Labels, Field(min_length=1)] | None = None
    """The model's inputs. Those of a `score` are watched for drift, and a gap in one drops no row; a frozen score
    remembers them. An estimator is given these columns, and by default a fitted one's own. For a `file` that
    names no columns, they are listed in the order of training."""
    score: Name | None = None
    """A column of existing scores or probabilities, in place of a formula."""
    scores: Annotated[dict[Name, Name], Field(min_length=1)] | None = None
    """With `data.classes`, in place of a formula: each class with the column of its probabilities."""
    predicted: Name | None = None
    """With `data.classes`, in place of a formula: a column of predicted classes."""
    frozen: str | None = None
    """A file from an earlier run's `models` folder, in place of a formula. It brings its own threshold."""
    file: str | None = None
    """A model that was trained elsewhere, in place of a formula: XGBoost's JSON or UBJSON, LightGBM's text, or ONNX."""
    event_class: Annotated[Labels, Field(min_length=1, max_length=1)] | None = None
    """The class of the `file` that stood for the event in training. By default it goes by the labels."""
    file_classes: Labels | None = None
    """With `data.classes`: those that the codes 0, 1, 2 and so on of a `file` or a fitted estimator stood for."""
    coefficients: Annotated[dict[Name, float], Field(min_length=1)] | None = None
    """Makes the formula a published equation, and nothing is fitted. The names are those of coefficients.csv."""
    baseline_survival: Survival | Annotated[dict[Name, Survival], Field(min_length=1)] | None = None
    """Makes that equation a Cox model: its baseline survival at the horizon, or one for each level of its `strata`."""
    centre: float | dict[Name, float] | None = None
    """Whom that baseline is for: the value of each term, or of the linear predictor. By default they are 0."""
    recalibrate: Literal["intercept", "slope"] | None = None
    """For a frozen model, a file, an equation or a score: fits a shift of its log-odds, or a shift and a slope."""
    direction: Literal["higher", "lower"] = "higher"
    """Which end of the score means the event."""
    probability: bool | None = None
    """Whether the score is the probability of the event. By default it is if all its values lie from 0 to 1."""
    threshold: Threshold | None = None
    """This model's own threshold, in place of the general one."""

    @property
    def imputation(self) -> Literal["simple", "indicator", "multiple"] | None:
        """The one that the config asks for."""
        return None if self.impute == "none" else self.impute

    @property
    def watched(self) -> list[str]:
        """The inputs that are watched for drift, though its scores are not computed from them here."""
        return [] if self.estimator or self.file else self.columns or []

    @property
    def is_cox(self) -> bool:
        return self.method == COX or self.baseline_survival is not None

    @property
    def is_slow(self) -> bool:
        """Whether each resample repeats more than one fit of a GLM."""
        return bool((self.imputation and not (self.frozen or self.coefficients)) or self.penalty or self.select)

    @property
    def overfits(self) -> bool:
        """Whether it may learn its rows by heart, and so be judged only on others."""
        return bool(self.learner or (self.estimator and not self.is_given))

    @property
    def is_given(self) -> bool:
        """Whether its predictions come from elsewhere, before any recalibration."""
        in_columns = self.score or self.scores or self.predicted
        return bool(in_columns or self.frozen or self.file or self.coefficients) or self.refit is False

    @property
    def is_fitted(self) -> bool:
        return bool(self.recalibrate) or not self.is_given

    @property
    def not_shown(self) -> dict[str, Any]:
        """The defaults that say nothing of this kind of model."""
        is_glm = self.formula and not self.learner
        is_by_method = is_glm and not (self.coefficients or self.penalty)
        of_trees = self.settings.idle_keys(learning_rate=self.learner == "boosting") if self.settings else {}
        return self.idle_keys(link=is_glm and not self.is_cox, method=is_by_method, direction=self.score) | {
            "settings": of_trees
        }

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        is_plain = self.formula and not (self.is_slow or self.learner) and self.method in ("maximum_likelihood", COX)
        if self.coefficients and not is_plain:
            raise ValueError("`coefficients` needs a `formula`, and no key that says how to fit it")
        if self.impute == "indicator" and (self.frozen or self.coefficients):
            raise ValueError("a given equation has no coefficient for a gap; set `impute` to `simple` or `multiple`")
        if self.coefficients and self.baseline_survival is None and self.method == COX:
            raise ValueError("a published Cox equation needs `baseline_survival`, at the horizon; add it")
        if self.baseline_survival is not None and not self.coefficients:
            raise ValueError("`baseline_survival` belongs to a published equation; give its `coefficients` too")
        if self.centre is not None and self.baseline_survival is None:
            raise ValueError("`centre` belongs to a published Cox equation; give its `baseline_survival` too")
        if self.refit is not None and self.estimator is None:
            raise ValueError("`refit` belongs to an `estimator`; remove it")
        if self.recalibrate and self.estimator:
            raise ValueError("an `estimator` takes no `recalibrate`; give its probabilities as a `score` column")
        if self.recalibrate and not self.is_given:
            raise ValueError("`recalibrate` is for `frozen`, `file`, `score` or `coefficients`; a fit needs none")
        kinds = (self.formula, self.score, self.scores, self.predicted, self.frozen, self.file, self.estimator)
        if sum(kind is not None for kind in kinds) != 1:
            raise ValueError(
                "give one of `formula`, `score`, `frozen` and `file`, or for classes `scores` or `predicted`"
            )
        if self.event_class and self.file is None:
            raise ValueError("`event_class` belongs to a `file`; remove it")
        if self.file_classes is not None and not (self.file or self.estimator):
            raise ValueError("`file_classes` belongs to a `file` or a fitted estimator; remove it")
        if self.estimator and self.columns is None:
            raise ValueError("an `estimator` needs `columns`")
        if self.formula and self.columns:
            raise ValueError("a formula's own columns are watched for drift; remove `columns`")
        if self.formula is None and (self.is_slow or self.learner):
            raise ValueError("`impute`, `penalty`, `select` and `learner` belong to a formula; remove them")
        if self.settings and not self.learner:
            raise ValueError("`settings` belongs to a `learner`; add one")
        if self.learner and (self.is_slow or self.link != "logit" or self.method != "maximum_likelihood"):
            raise ValueError("trees take gaps and choose columns themselves; remove the keys that belong to a GLM")
        if [self.penalty, self.select, self.method == "firth" or None].count(None) < 2:
            raise ValueError("give at most one of `penalty`, `select` and `method: firth`")
        if self.is_cox and (self.penalty or self.select or self.link != "logit"):
            raise ValueError("a Cox model takes no `penalty`, `select` or `link`; remove them")
        if self.is_slow and self.method not in ("maximum_likelihood", "firth", MULTINOMIAL, COX):
            raise ValueError(f"`impute`, `penalty` and `select` belong to a GLM, and `{self.method}` is none")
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
    false_positive: Cost | None = None
    """What a false alarm costs: a number, or a column with a cost for each row."""
    false_negative: Cost | None = None
    """What a miss costs: a number, or a column."""
    true_positive: Cost = 0.0
    """What a hit costs, as for the review or treatment that follows a flag: a number, or a column."""
    true_negative: Cost = 0.0
    """What a correct rejection costs: a number, or a column."""
    matrix: dict[Name, dict[Name, Annotated[float, Field(ge=0)]]] | None = None
    """With `data.classes`, in place of those four: by actual class and then by predicted class, what that costs.
    Every error needs a cost. A right class costs 0 unless it is given one."""
    currency: Annotated[str, StringConstraints(max_length=20), AfterValidator(printable)] = ""
    """The sign or word to print with costs."""
    prevalence: Annotated[float, Field(gt=0, lt=1)] | None = None
    """The same as `prevalence` at the top level."""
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
        if self.matrix is not None:
            return self
        if lacking := [f"`{cell}`" for cell, cost in self.by_cell.items() if cost is None]:
            raise ValueError(f"give {listed(lacking)}; or, with `data.classes`, give `matrix` alone")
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
    """How many resamples to draw. With 0 there are closed-form intervals only. If a model has `impute`, `penalty`
    or `select`, the default is 200."""
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 1
    """Fixes every random draw."""
    level: Annotated[float, Field(ge=0.5, lt=1)] = 0.95
    """The confidence level of every interval."""


class CrossValidation(Section):
    folds: Annotated[int, Field(ge=2, le=MAX_FOLDS)] | None = None
    """Random folds, stratified by outcome and with clusters whole. By default 10."""
    repeats: Annotated[int, Field(ge=1, le=50)] | None = None
    """How often they are drawn. By default as often as judges 5,000 rows in all, up to 5."""
    column: Name | None = None
    """In place of random folds, each value of this column is left out in turn."""
    forward: Annotated[int, Field(ge=1, le=100)] | None = None
    """In place of random folds, so many later stretches of `data.time` are each judged by a fit to all before it."""

    @model_validator(mode="after")
    def _is_one_plan(self) -> Self:
        if [self.folds or self.repeats, self.column, self.forward].count(None) < 2:
            raise ValueError("give one of `folds` with `repeats`, `column` and `forward`")
        return self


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
