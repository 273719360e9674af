"""The part of a config that ingestion depends on. Light to import, since every run builds one."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path

from fitreport.config.schema import Config, Cost, Data, Model, Section
from fitreport.outcomes import uses_as_of
from fitreport.paths import expanded

FRAME_NAME = "dataframe.parquet"
"""Stands for `data.path` where the data is a DataFrame."""
GLM_METHODS = ("maximum_likelihood", "firth", "multinomial", "cox")


class Source(Section):
    """What one model needs from the file: one of the first five."""

    formula: str | None = None
    score: str | None = None
    scores: tuple[str, ...] | None = None
    """A column of probabilities for each class, in the scale's order."""
    predicted: str | None = None
    frozen: str | None = None
    """The equation of a frozen model or a model file, as JSON, which only the stage that reads the data decodes."""
    is_file: bool = False
    takes_missing: bool = False
    """Whether a formula's model can score a row with a gap."""
    may_impute: bool = False
    """Whether it is a GLM to fit, and the config leaves its gaps to the default."""
    is_published: bool = False
    is_undeclared_score: bool = False
    """Whether it is a score of which the config does not say if it is a probability."""
    watched: tuple[str, ...] = ()
    """Its inputs that are only watched for drift."""
    remembers_watched: bool = False
    """Whether a frozen model named those, and not the config."""

    @property
    def key(self) -> str:
        """The config's key for it."""
        keys = (key for key in ("frozen", "score", "scores", "predicted") if getattr(self, key))
        return "file" if self.is_file else next(keys, "formula")

    @property
    def given_columns(self) -> tuple[str, ...]:
        """The columns that the config names as holding its predictions."""
        return self.scores or tuple(filter(None, (self.score, self.predicted)))


class Request(Section):
    data: Data
    """With absolute paths."""
    models: dict[str, Source]
    subgroups: tuple[str, ...] = ()
    further: tuple[str, ...] = ()
    """The columns that only the search for lack of fit looks along."""
    labels: dict[str, str] | None = None
    """Only to check them against the file's columns."""
    grades: str | None = None
    """The column of rating grades."""
    costs: dict[str, Cost] | None = None
    """Only where they vary by row, so that a change to a plain cost does not read the data again."""
    seed: int | None = None
    """Only for a random holdout, likewise."""
    fold_column: str | None = None
    forward: int | None = None
    """How many stretches of time are cross-validated."""
    fits_nothing: bool = False
    """If so, the outcomes may be yet to come."""
    as_of: date | None = None
    """Only where the outcomes depend on it."""
    references: dict[str, str] | None = None
    pool: str | None = None
    baseline: str | None = None
    """The baseline's distributions as JSON, only where a column is watched: they tell what type it had."""

    @property
    def files(self) -> dict[str, Path]:
        """The path of each data file, by its role."""
        return {role: Path(path) for role, path in self.data.files.items()}


def request_of(
    config: Config,
    folder: Path,
    equations: Mapping[str, str] = {},
    remembered: Mapping[str, tuple[str, ...]] = {},
    baseline: str | None = None,
) -> Request:
    """`folder` is the one that holds the config file.

    `equations` are those of the frozen models, by name, and `remembered` the columns that they watch.
    """
    watched = {name: tuple(model.watched) or remembered.get(name, ()) for name, model in config.models.items()}

    def quoted(column: str) -> str:
        return f"`{column.replace('`', '``')}`"

    def is_glm(model: Model) -> bool:
        return bool(model.formula) and not (model.is_given or model.learner) and model.method in GLM_METHODS

    def located(path: str) -> str:
        return str((folder / expanded(path)).absolute())

    holdout, costs = config.data.holdout, config.costs
    if holdout and holdout.path is not None:
        holdout = holdout.model_copy(update={"path": located(holdout.path)})
    catalog = config.data.catalog and located(config.data.catalog)
    return Request(
        data=config.data.model_copy(
            update={"path": located(config.data.path), "holdout": holdout, "catalog": catalog, "sql": None}
        ),
        models={
            name: Source(
                formula=" + ".join(map(quoted, model.columns or ())) if model.estimator else model.formula,
                score=model.score,
                scores=tuple(map(model.scores.__getitem__, config.data.classes or ())) if model.scores else None,
                predicted=model.predicted,
                frozen=equations.get(name),
                is_file=model.file is not None,
                takes_missing=bool(model.imputation or model.learner or model.estimator),
                may_impute=is_glm(model) and model.impute is None,
                is_published=bool(model.coefficients) or model.refit is False,
                is_undeclared_score=model.score is not None and model.probability is None,
                watched=watched[name],
                remembers_watched=bool(watched[name]) and not model.watched,
            )
            for name, model in config.models.items()
        },
        subgroups=tuple(config.groupings),
        further=tuple(config.further_columns),
        labels=config.labels,
        grades=config.grades.column if config.grades else None,
        costs=costs.by_cell if costs and costs.is_by_row else None,
        seed=config.bootstrap.seed if holdout and holdout.fraction else None,
        fits_nothing=config.fits_nothing,
        as_of=config.as_of if uses_as_of(config.data) else None,
        references=config.fairness,
        pool=config.pool,
        baseline=baseline if any(watched.values()) else None,
        fold_column=config.cross_validation.column if config.cross_validation else None,
        forward=config.cross_validation.forward if config.cross_validation else None,
    )
