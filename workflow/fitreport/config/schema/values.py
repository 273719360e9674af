"""The kinds of value that keys share, and what every group of keys is built on."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints


def _as_labels(value: Any) -> list[Any]:
    """One label or several. A config given as a dict may hold real booleans."""
    return [
        str(label).lower() if isinstance(label, bool) else label
        for label in (value if isinstance(value, list) else [value])
    ]


def printable(text: str) -> str:
    if any(ord(character) < 32 and not character.isspace() for character in text):
        raise ValueError("it holds a control character; remove it")
    return text


Name = Annotated[str, StringConstraints(min_length=1, max_length=200), AfterValidator(printable)]
Text = Annotated[str, StringConstraints(max_length=5000), AfterValidator(printable)]
Rate = Annotated[float, Field(ge=0, le=1)]
Labels = Annotated[list[str], BeforeValidator(_as_labels)]
Share = Annotated[float, Field(gt=0, le=1)]
Label = Annotated[str, BeforeValidator(lambda value: str(value).lower() if isinstance(value, bool) else value)]


def _is_a_duration(text: str) -> str:
    if not re.fullmatch(r"[1-9][0-9]{0,3} ?(day|week|month|year)s?", text):
        raise ValueError("write a whole number of days, weeks, months or years, such as `12 months`")
    return text


Duration = Annotated[str, AfterValidator(_is_a_duration)]


class Section(BaseModel):
    # docs/generate.py reads the keys' docstrings. Pydantic would do so on every import, which doubles its time.
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    def idle_keys(self, **applies: object) -> dict[str, Any]:
        """Those of these keys that do not apply and are at their defaults, as `model_dump` takes them to exclude."""
        fields = type(self).model_fields
        return {key: True for key in applies if not applies[key] and getattr(self, key) == fields[key].default}
