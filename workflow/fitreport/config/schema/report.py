"""The keys under `report`: what it holds, and how it looks."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from fitreport.config.schema.values import Section, printable

MAX_NOTE_LENGTH = 20_000
PARTIAL_ROLE = "partial-"


def _each_once(keys: list[str]) -> list[str]:
    if repeated := [key for position, key in enumerate(keys) if key in keys[:position]]:
        raise ValueError(f"'{repeated[0]}' is listed twice; remove one")
    return keys


def _capitalised(value: Any) -> Any:
    return {"a4": "A4", "letter": "Letter"}.get(value.lower(), value) if isinstance(value, str) else value


Format = Literal["html", "pdf", "docx"]
ProfileName = Literal["general", "teaching", "clinical", "credit", "fraud"]
SectionKey = Literal[
    "summary", "checks", "expected", "recalibration", "fairness", "follow_up", "pooled",
    "data", "gaps", "model", "effects", "classification", "working", "threshold", "discrimination",
    "calibration", "lack_of_fit", "grades", "costs", "decisions", "validation", "comparison", "subgroups", "baseline",
    "history", "equation", "reference", "tripod", "methods", "glossary", "provenance", "signoff",
]  # fmt: skip
PartialName = Literal["header", "contents", SectionKey]
Markdown = Annotated[str, StringConstraints(max_length=MAX_NOTE_LENGTH), AfterValidator(printable)]
File = Annotated[str, StringConstraints(min_length=1), AfterValidator(printable)]


class Report(Section):
    formats: Annotated[list[Format], Field(min_length=1), AfterValidator(_each_once)] | None = None
    """The files to make of the report: any of `html`, `pdf` and `docx`, which is for Word. By default the first two."""
    sections: Annotated[list[SectionKey], Field(min_length=1), AfterValidator(_each_once)] | None = None
    """The sections to show, in order. By default, the profile's. The summary always leads, and appendices come last."""
    notes: dict[SectionKey, Markdown] = Field(default={})
    """Your own words in Markdown, by the section at whose top they go."""
    logo: File | None = None
    """A PNG, JPEG or SVG file for the header, relative to the config file."""
    css: File | None = None
    """A style sheet that is applied after the report's own, relative to the config file."""
    paper: Annotated[Literal["A4", "Letter"], BeforeValidator(_capitalised)] = "A4"
    """The size of the PDF's pages, in any letter case."""
    partials: dict[PartialName, File] = Field(default={})
    """Jinja templates that replace the header, the contents or a section, relative to the config file."""

    @property
    def documents(self) -> list[str]:
        """Their names in the results folder."""
        return [f"report.{suffix}" for suffix in self.formats or ("html", "pdf")]

    @property
    def files(self) -> dict[str, str]:
        """The paths that rendering reads, by role."""
        paths = {"logo": self.logo, "css": self.css} | {PARTIAL_ROLE + key: path for key, path in self.partials.items()}
        return {role: path for role, path in paths.items() if path is not None}

    @model_validator(mode="after")
    def _notes_have_a_place(self) -> Self:
        if self.sections and (strays := [key for key in self.notes if key not in ("summary", *self.sections)]):
            raise ValueError(
                f"there is a note on '{strays[0]}', which `sections` leaves out; list the section, or move the note"
            )
        return self
