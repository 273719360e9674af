"""A fitted model as a JSON file that scores new rows by itself. Every format is read, and the newest is written."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal, Self
from urllib.parse import quote

import msgspec
from msgspec import UNSET, UnsetType

from fitreport import artifacts
from fitreport.errors import InputError
from fitreport.formula.formats import as_format_1_meant
from fitreport.stored.equations import BinaryEquation, ClassEquation
from fitreport.stored.reading import decode_stored

FROZEN_FORMAT = 5
LONGEST_FILE_NAME = 120


@dataclass(frozen=True)
class Reading:
    """The keys under `data` that gave the fitted rows their meaning, and that `predict` keeps to."""

    missing: tuple[str, ...] | None = None
    match_case: bool = False
    value_labels: bool = True


@dataclass(frozen=True, kw_only=True)
class FrozenModel:
    format: int = FROZEN_FORMAT
    name: str
    outcome: str
    positive: tuple[str, ...]
    negative: tuple[str, ...]
    threshold: float
    """0 where the model's rule flagged every row, and 1 where it flagged none. For another score, ±1e300."""
    positive_when: Literal["above", "at_or_above"]
    cases: float
    """Of the rows that it was fitted to; `events` likewise."""
    events: float
    equation: BinaryEquation
    parent_sha256: str | UnsetType = UNSET
    """Of the frozen file that this one recalibrates."""
    reading: Reading | UnsetType = UNSET
    horizon: str | UnsetType = UNSET
    known_before: tuple[str, ...] | UnsetType = UNSET
    """Those of its predictors that `data.known_before` named."""
    columns: tuple[str, ...] | UnsetType = UNSET
    """The inputs that are watched for drift, beyond those that it scores from."""

    def checked(self) -> Self:
        """As the newest format holds it."""
        equation = self.equation
        equation.check()
        if equation.gives_probabilities and not 0 <= self.threshold <= 1:
            raise InputError("its threshold is not from 0 to 1.")
        if self.format == 1:
            # The stored factors do the scoring, and mean what they did. The formula's text is what a report shows.
            equation = equation.with_formula(text=as_format_1_meant(equation.formula.text))
        return replace(self, format=FROZEN_FORMAT, equation=equation)


@dataclass(frozen=True, kw_only=True)
class FrozenClasses:
    """A model of several classes. The fields that `FrozenModel` has too mean the same."""

    format: int = FROZEN_FORMAT
    name: str
    outcome: str
    costs: tuple[tuple[float, ...], ...] | None
    """By actual and then predicted class. A row goes to the class of least expected cost, or else the most probable."""
    cases: float
    equation: ClassEquation
    reading: Reading | UnsetType = UNSET
    known_before: tuple[str, ...] | UnsetType = UNSET
    columns: tuple[str, ...] | UnsetType = UNSET

    @property
    def threshold(self) -> None:
        return None

    @property
    def classes(self) -> tuple[str, ...]:
        return self.equation.classes

    def checked(self) -> Self:
        self.equation.check()
        if self.costs is not None and {len(self.costs), *map(len, self.costs)} != {len(self.classes)}:
            raise InputError("its costs do not match its classes.")
        return replace(self, format=FROZEN_FORMAT)


AnyFrozen = FrozenModel | FrozenClasses


def kind_of(content: bytes) -> type[FrozenModel] | type[FrozenClasses]:
    """Only an equation of several classes lists them."""
    with suppress(msgspec.DecodeError, RecursionError, KeyError):
        equation = msgspec.json.decode(content, type=dict[str, msgspec.Raw])["equation"]
        if "classes" in msgspec.json.decode(equation, type=dict[str, msgspec.Raw]):
            return FrozenClasses
    return FrozenModel


def load_frozen(content: bytes, name: str) -> AnyFrozen:
    """The model in a file of any format, checked, and as the newest format holds it."""
    kind: type[AnyFrozen] = kind_of(content)
    model = decode_stored(content, kind, FROZEN_FORMAT, name, "a frozen model", _with_kind)
    try:
        return model.checked()
    except InputError as error:
        raise InputError(f"{name} is not a sound frozen model: {error} Use the file as fitreport wrote it.") from None


def _with_kind(content: bytes) -> bytes:
    """Before format 5 an equation had no `kind`: it was a GLM, unless it had the key `score` or `trees`."""
    stored = msgspec.json.decode(content, type=dict[str, Any])
    if isinstance(equation := stored.get("equation"), dict):
        equation.setdefault("kind", next((key for key in ("score", "trees") if key in equation), "glm"))
    return msgspec.json.encode(stored)


def file_name(model: str) -> str:
    """The model's name, with what a file system could misread written as %XX."""
    safe = "".join(
        each if each.isalnum() or each in " _-" else "%2E" if each == "." else quote(each, safe="") for each in model
    )
    safe = safe[:3] + safe[3:].replace("%2E", ".")
    if len(safe.encode()) > LONGEST_FILE_NAME:
        safe = f"{safe[:25]}-{artifacts.digest(model.encode())[:12]}"
    return f"models/{safe}.json"
