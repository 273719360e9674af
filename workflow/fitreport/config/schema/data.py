"""The keys under `data`: the file, and how to read it."""

import re
from pathlib import PurePath
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from fitreport.config.schema.values import Duration, Labels, Name, Section, printable

QUERY_NAME = "query.parquet"
"""Stands for `data.path` where the data is a query's result."""
PARQUET_SUFFIXES = {".parquet", ".pq"}
PACKAGE_SUFFIXES = {".dta", ".sav", ".zsav", ".por", ".sas7bdat", ".xpt"}
"""Of the files of Stata, SPSS and SAS."""
# Without .xls, as many such a file is really text.
WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".ods"}
MAX_CLASSES = 20
HOURS = r"^[1-9][0-9]{0,3} ?(hour|minute)s?$"
Hours = Annotated[str, StringConstraints(pattern=HOURS)]


class Weights(Section):
    column: Name
    """The column of weights."""
    kind: Literal["frequency", "sampling"]
    """Frequency weights count identical cases. Sampling weights say how many of a population each row stands for."""


class Holdout(Section):
    fraction: Annotated[float, Field(gt=0, lt=1)] | None = None
    """Hold out this share at random, stratified by outcome and in whole clusters."""
    after: str | None = None
    """Hold out the rows whose `data.time` is later than this date, written as 2024-01-31."""
    column: Name | None = None
    """Hold out the rows in which this column has `value`."""
    value: Labels | None = None
    """The value, or list of values, that marks the held-out rows in `column`."""
    path: str | None = None
    """Hold out the rows of this second file, which has the same columns."""

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if set(self.model_dump(exclude_none=True)) not in ({"fraction"}, {"after"}, {"column", "value"}, {"path"}):
            raise ValueError("give one of `fraction`, `after`, `column` with `value`, and `path`")
        return self


class FollowUp(Section):
    column: Name | None = None
    """The time from the start to the event, or else to the end of follow-up."""
    start: Name | None = None
    """In place of `column`, the date on which follow-up began."""
    end: Name | None = None
    """The date of the event, or else of the end of follow-up. A case with none is open, and censored at `as_of`."""
    horizon: Annotated[Annotated[float, Field(gt=0)] | Duration | Hours, Field(union_mode="left_to_right")]
    """A number in the units of `column`. With dates or a column of durations, a length such as `12 months`."""
    competing: Labels | None = None
    """The outcome's values after which the event cannot happen. Any other value that is no event is censoring."""
    censoring: Literal["independent"] | None = None
    """Takes one curve of censoring for all rows. By default it is modelled on the scores and predictors, where it
    depends on them."""

    @property
    def length(self) -> float:
        """The horizon, as a number of `unit`."""
        return float(re.sub(r"\D", "", self.horizon)) if isinstance(self.horizon, str) else self.horizon

    @property
    def unit(self) -> str:
        """The horizon's, in the plural. For a bare number, the name of the column."""
        if isinstance(self.horizon, str):
            return self.horizon.lstrip("0123456789 ").removesuffix("s") + "s"
        return str(self.column)

    @property
    def words(self) -> str:
        """Completes "within"."""
        if isinstance(self.horizon, str):
            return self.horizon
        plural = "" if self.horizon == 1 else "s"
        if (unit := str(self.column).lower().removesuffix("s")) not in ("hour", "day", "week", "month", "year"):
            return f"{self.horizon:,.12g} unit{plural} of “{self.column}”"
        return f"{self.horizon:,.12g} {unit}{plural}"

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        given = self.model_dump(include={"column", "start", "end"}, exclude_none=True).keys()
        suits_dates = isinstance(self.horizon, str) and not re.match(HOURS, self.horizon)
        if given != {"column"} and not (given == {"start", "end"} and suits_dates):
            raise ValueError("give `column`, or `start` and `end` with a `horizon` such as 90 days or 12 months")
        return self


class Sql(Section):
    url: str | None = Field(default=None, repr=False)
    """The database, as SQLAlchemy names it. That of SQLite, `sqlite:///loans.db`, starts from the config's folder."""
    url_env: str | None = None
    """In place of `url`, the environment variable that holds it, which keeps a password out of the config."""
    query: Annotated[str, StringConstraints(min_length=1, max_length=50_000)]
    """One query, which is run read-only. `:as_of` stands for the batch's date."""
    timeout: Annotated[float, Field(gt=0, le=604_800)] = 600
    """The seconds that connecting, running the query and fetching its rows may take together."""

    @model_validator(mode="after")
    def _has_one_address(self) -> Self:
        if (self.url is None) == (self.url_env is None):
            raise ValueError("give one of `url` and `url_env`")
        if self.url_env is not None and not self.url_env.isidentifier():
            raise ValueError("`url_env` is the name of an environment variable, and not the URL itself")
        return self


def _false_or_name(value: Any) -> Any:
    """The config's loader leaves `false` as text."""
    return False if value in ("false", "False", "FALSE") else value


def _is_a_scale(given: list[str]) -> list[str]:
    names = [printable(name.strip()) for name in given]
    if len(names) < 3:
        raise ValueError("list three or more, as [low, medium, high]. For two, name the event under `positive`")
    if len(names) > MAX_CLASSES:
        raise ValueError(f"there are {len(names):,}, and the limit is {MAX_CLASSES}; merge the rarest in the data")
    if not all(0 < len(name) <= 200 for name in names):
        raise ValueError("a class's name has from 1 to 200 characters")
    values = [float(name) if re.fullmatch(r"[+-]?[0-9]+\.?[0-9]*", name) else name for name in names]
    if repeated := [name for n, name in enumerate(names) if values[n] in values[:n]]:
        raise ValueError(f"'{repeated[0]}' is listed twice; remove one")
    return names


class Data(Section):
    path: str
    """The data file, relative to the config file. Leave it out with `sql`."""
    sql: Sql | None = None
    """A query, in place of a file."""
    outcome: Name | None = None
    """The column to be predicted. May be left out where a formula has a left side."""
    positive: Labels | None = None
    """The value, or list of values, that marks an event. Needed unless the values are 0/1, true/false or yes/no.
    For a column of numbers, it may be a cutoff such as `"< 2500"`."""
    negative: Labels | None = None
    """The values that mark a non-event. Needed where more than one value is not positive."""
    classes: Annotated[Labels, AfterValidator(_is_a_scale)] | None = None
    """In place of `positive`, the outcome's 3 to 20 classes. The first is a formula's reference."""
    ordered: bool = False
    """Whether `classes` are grades, listed from the best to the worst."""
    missing: Labels | None = None
    """What stands for a missing value, beyond the empty cell."""
    not_missing: Labels | None = None
    """Values that look like a code for a missing value, such as -999, and are real."""
    columns: list[Name] | None = None
    """The column names, for a file with no header."""
    header_row: Annotated[int, Field(ge=1, le=10_000)] | None = None
    """The row that names the columns, counted from 1 at the top, where it is not found unaided."""
    row_names: bool | None = None
    """Whether each row of text starts with a name that has no place in the header, as R's write.table gives it."""
    multiline: bool | None = None
    """Whether a quoted cell of text may run over several lines. If not, a quote that its line leaves open is a plain
    character, such as a ditto mark. Needed where both readings give a table."""
    pad_short_rows: bool = False
    """Whether a row of text with too few cells is filled with empty ones at its end. If not, it is refused."""
    sheet: Name | None = None
    """The workbook's sheet, by name or by number from 1. By default, the largest."""
    catalog: str | None = None
    """The .sas7bcat file that holds a SAS file's value labels, relative to the config file."""
    value_labels: bool = True
    """Whether the value labels of a Stata, SPSS or SAS file are used. If not, its codes are read as numbers."""
    match_case: bool | None = None
    """Whether levels that differ only in letter case, such as the genotypes AA and Aa, are kept apart. By default they
    are merged if their event rates agree, and otherwise refused."""
    separator: Annotated[str, StringConstraints(min_length=1, max_length=1)] | None = None
    """The character between cells, where the file is ambiguous."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, where the file is ambiguous."""
    encoding: str | None = None
    """The text encoding, where it is not UTF-8: `cp1252`, say."""
    weights: Weights | None = None
    """Weights for the rows."""
    trials: Name | None = None
    """A column of counts, where each row is `outcome` events out of so many. A formula's `cbind` does the same."""
    follow_up: FollowUp | None = None
    """Makes the outcome "the event by the horizon", where some rows were not followed that long."""
    cluster: Annotated[Literal[False] | Name, BeforeValidator(_false_or_name)] | None = None
    """A column whose values mark rows that belong together, such as one patient's. Clusters are resampled whole. By
    default a repeated identifier, copies of a row and overdispersed counts make clusters; `false` finds none."""
    split_clusters: bool = False
    """Whether a cluster may lie on both sides of a holdout or fold that a date, column or file sets. That suits a model
    which is to be used on the same people later."""
    time: Name | None = None
    """A column of dates, for performance by period."""
    period: Literal["day", "week", "month", "quarter", "year"] | None = None
    """The length of a period. By default, the shortest that gives at most twelve."""
    date_format: str | None = None
    """How `time` is written, if ambiguous: `%d/%m/%Y`, say. For a count: `excel`, `sas`, `stata`, `spss` or `unix`."""
    outcome_window: Duration | None = None
    """A row younger than this at `as_of`, by `time`, has no outcome yet, whatever its cell says: `12 months`, say."""
    known_before: Labels | None = None
    """Predictors that are known before the outcome is, and so cannot give it away, however well they predict it."""
    holdout: Holdout | None = None
    """Rows to judge the models on, from which nothing is learnt."""
    unseen_levels: Literal["refuse", "drop"] = "refuse"
    """What to do with a row whose level a frozen model or the training rows lack. Dropped rows are counted."""

    @property
    def weighting(self) -> Literal["none", "frequency", "sampling"]:
        return self.weights.kind if self.weights else "none"

    @property
    def files(self) -> dict[str, str]:
        """The paths that ingestion reads, by role."""
        paths = {"data": self.path, "holdout": self.holdout.path if self.holdout else None, "catalog": self.catalog}
        return {role: path for role, path in paths.items() if path is not None}

    @property
    def not_shown(self) -> dict[str, Any]:
        """The defaults that say nothing of files of this kind."""
        suffixes = {PurePath(path).suffix.lower() for role, path in self.files.items() if role != "catalog"}
        may_be_text = suffixes - PARQUET_SUFFIXES - PACKAGE_SUFFIXES - WORKBOOK_SUFFIXES
        return self.idle_keys(
            pad_short_rows=may_be_text, value_labels=suffixes & PACKAGE_SUFFIXES, ordered=self.classes
        )

    @model_validator(mode="before")
    @classmethod
    def _has_one_source(cls, given: Any) -> Any:
        # Any other refusal would repeat the URL, with its password.
        path = given.get("path") if isinstance(given, dict) else given
        if isinstance(path, str) and re.match(r"(?!https?:)[\w+:]{2,}://.*[@;?]", path):
            raise ValueError("this is a URL, and no file; for a database, write `sql: {url: ..., query: ...}`")
        if not isinstance(given, dict) or given.get("sql") is None:
            return given
        if not isinstance(given["sql"], dict | Sql):
            raise ValueError("write `sql` as {url: ..., query: ...}")
        if given.get("path") not in (None, QUERY_NAME):
            raise ValueError("give one of `path` and `sql`")
        return given | {"path": QUERY_NAME}

    @model_validator(mode="after")
    def _has_time_if_needed(self) -> Self:
        if self.trials and self.follow_up:
            raise ValueError("`follow_up` needs a row for each case; remove `trials`")
        if self.outcome_window and self.time is None:
            raise ValueError("`outcome_window` needs `time`, the column of dates")
        if self.trials and (self.weights or self.positive or self.negative):
            raise ValueError("with `trials` the outcome counts events; remove `weights`, `positive` and `negative`")
        has_dates = self.follow_up and self.follow_up.start
        if self.time is None and (
            self.period or (self.date_format and not has_dates) or (self.holdout and self.holdout.after)
        ):
            raise ValueError("`period`, `date_format` and `holdout.after` need `time`, the column of dates")
        return self
