"""Writes config/schema.json, docs/config.md and docs/glossary.md from the code. Run it with `make docs`."""

import ast
import inspect
import json
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from fitreport.config.schema import Config
from fitreport.config.schema.values import Section
from fitreport.report.topics.glossary import NOTATION
from fitreport.stats import measures
from fitreport.stats.measures import Measure

Schema = dict[str, Any]

ROOT = Path(__file__).parents[1]
NOTICE = "Generated from the code by `make docs`: edit {source}, not this file."
CONFIG_SOURCE = "workflow/fitreport/config/schema/"
CONFIG_OPENING = """\
A config is a YAML file. It needs `data.path`, the outcome and one model:

```yaml
data: {path: loans.csv}
models:
  full: {formula: default ~ income + region}
```

Paths start from the config's folder. An unknown key is refused, with the nearest valid one. Labels are read as typed,
so `yes` and `010` need no quotes.

[config/schema.json](../config/schema.json) gives an editor the same keys as a JSON Schema. Rules that join keys, such
as that a model has just one of `formula`, `score` and `frozen`, are checked only by fitreport.
"""
BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
KINDS = {"string": "text", "integer": "integer", "number": "number", "boolean": "boolean"}
FAMILIES = {
    "The sample": measures.SAMPLE,
    "At a threshold": (measures.THRESHOLD, *measures.AT_THRESHOLD),
    "Savings": measures.SAVINGS,
    "Ranking": (*measures.RANKING, *measures.PARTIAL),
    "Under follow-up": measures.CONCORDANCE,
    "Probabilities": measures.SCORING,
    "Calibration": (*measures.CALIBRATION, measures.ECE, *measures.DEPLOYED_CALIBRATION),
    "The fit": (*measures.LIKELIHOOD, measures.LACK_OF_FIT),
    "Drift": (measures.PSI,),
    "Several classes only": measures.CLASSES_ONLY,
}
NEEDS = {
    "probability": "probabilities",
    "costs": "`costs`",
    "deployment": "`prevalence`",
    "partial_auc": "`partial_auc`",
    "fit": "a formula",
    "follow_up": "`data.follow_up`",
}


class AsTyped(GenerateJsonSchema):
    """The loader takes every scalar as text, where an editor sees a number in `sheet: 2` and a boolean in `true`."""

    def str_schema(self, schema: Any) -> Schema:
        return super().str_schema(schema) | {"type": ["string", "number", "boolean"]}

    def union_schema(self, schema: Any) -> Schema:
        """Text that took any number would undo the bounds of a number beside it."""
        choices = super().union_schema(schema)["anyOf"]
        return {"anyOf": [each | {"type": "string"} if _kind(each) == "string" else each for each in choices]}

    def function_before_schema(self, schema: Any) -> Schema:
        """The keys that convert their value take one label for a list, or a choice in another letter case."""
        inner = super().function_before_schema(schema)
        if "enum" not in inner:
            return {"anyOf": [inner["items"], inner]} if "items" in inner else inner
        cases = ("".join(f"[{letter.upper()}{letter.lower()}]" for letter in choice) for choice in inner["enum"])
        return {"anyOf": [inner, {"type": "string", "pattern": f"^({'|'.join(cases)})$"}]}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: Any) -> Schema:
        """Each key is described by the docstring under it."""
        found, section = super().model_schema(schema), schema["cls"]
        for name, text in _docstrings(section):
            found["properties"][section.model_fields[name].alias or name]["description"] = text
        return found


def _docstrings(section: type[Section]) -> Iterator[tuple[str, str]]:
    """Those of a section's keys, a parent's first."""
    for each in (each for each in reversed(section.__mro__) if issubclass(each, Section)):
        for pair in pairwise(ast.parse(inspect.getsource(each)).body[0].body):  # type: ignore[attr-defined]
            match pair:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))) if name in section.model_fields:
                    yield name, inspect.cleandoc(text)


def json_schema() -> Schema:
    schema = Config.model_json_schema(schema_generator=AsTyped)
    schema["$defs"]["Data"] |= {"required": [], "anyOf": [{"required": [key]} for key in ("path", "sql")]}
    schema["$defs"]["Check"]["properties"]["measure"]["enum"] = list(measures.MEASURES)
    schema["$defs"]["Data"].pop("required")  # A query may take the path's place.
    return {"$schema": AsTyped.schema_dialect, "$comment": NOTICE.format(source=CONFIG_SOURCE)} | schema


def config_page(schema: Schema) -> str:
    paths: dict[str, str] = {}
    for path, name in _groups(schema, schema, ""):
        paths[name] = min(paths.get(name, path), path, key=len)
    parts = [_opening("Config reference", CONFIG_SOURCE), CONFIG_OPENING, "## Top level\n", _keys(schema, paths)]
    for name, path in paths.items():
        parts += [f"## `{path}`\n", _keys(schema["$defs"][name], paths)]
    return "\n".join(parts)


def _groups(root: Schema, part: Schema, path: str) -> Iterator[tuple[str, str]]:
    """Each group of keys within `part`: where it stands in a config, and its name among the schema's definitions."""
    if "$ref" in part:
        name = part["$ref"].rpartition("/")[2]
        yield path, name
        part = root["$defs"][name]
    inside = [(each, path) for each in part.get("anyOf", ())]
    inside += [(each, f"{path}.{key}".lstrip(".")) for key, each in part.get("properties", {}).items()]
    inside += [(part.get("items"), path), (part.get("additionalProperties"), f"{path}.NAME")]
    for each, place in inside:
        if isinstance(each, dict):
            yield from _groups(root, each, place)


def _keys(group: Schema, paths: dict[str, str]) -> str:
    rows = []
    for key, value in group["properties"].items():
        default = value.get("default")
        shown = "" if default in (None, "", [], {}) else f"; default {_code(default)}"
        default = "; required" if key in group.get("required", ()) else shown
        rows.append((f"`{key}`", _value(value, paths) + default, value["description"]))
    return _table(("Key", "Value", "Meaning"), rows)


def _value(part: Schema, paths: dict[str, str]) -> str:
    if "$ref" in part:
        path = paths[part["$ref"].rpartition("/")[2]]
        return f"[keys](#{path.replace('.', '').lower()})"
    if "anyOf" in part:
        choices = [each for each in part["anyOf"] if _kind(each) != "null" and "pattern" not in each]
        return ", or ".join(_value(each, paths) for each in choices)
    if "enum" in part:
        is_measure = part["enum"] == list(measures.MEASURES)
        return "a [measure](glossary.md)" if is_measure else ", ".join(map(_code, part["enum"]))
    most = part.get("maxItems") or part.get("maxProperties")
    limit = f" (up to {most})" if most else ""
    if _kind(part) == "array":
        return f"a list{limit} of {_value(part['items'], paths)}"
    if _kind(part) == "object":
        return f"by name{limit}: {_value(part['additionalProperties'], paths)}"
    bounds = " and ".join(f"{sign} {part[key]:,}" for key, sign in BOUNDS.items() if key in part)
    return f"{part.get('format') or KINDS[_kind(part)]} {bounds}".strip()


def _kind(part: Schema) -> str:
    kind = part.get("type", "")
    return kind[0] if isinstance(kind, list) else kind


def _code(value: Any) -> str:
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


def glossary_page() -> str:
    parts = [
        _opening("Glossary of measures", "workflow/fitreport/stats/measures/"),
        "The names are those of `measures.csv` and of a check. [Methods](methods.md) has their intervals, "
        "and a report's own glossary says what each can hide.\n",
        NOTATION.replace(". ", ".\n") + "\n",
    ]
    for title, family in FAMILIES.items():
        header = ("Measure", "Formula", "Meaning")
        parts += [f"## {title}\n", _table(header, map(_entry, family))]
    return "\n".join(parts)


def _entry(measure: Measure) -> tuple[str, ...]:
    synonyms = f" ({', '.join(measure.synonyms)})" if measure.synonyms else ""
    better = f" {str(measure.better).capitalize()} is better." if isinstance(measure.better, str) else ""
    needs = f" Needs {NEEDS[measure.needs]}." if measure.needs else ""
    return f"`{measure.name}`{synonyms}", measure.formula, f"{measure.meaning}{better}{needs}"


def _opening(title: str, source: str) -> str:
    return f"# {title}\n\n<!-- {NOTICE.format(source=source)} -->\n"


def _table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [" | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in row) for row in (header, *rows)]
    lines.insert(1, " | ".join("---" for _ in header))
    return "".join(f"| {line} |\n" for line in lines)


def generated() -> dict[str, str]:
    """Each file's text, by its path from the root."""
    schema = json_schema()
    return {
        "config/schema.json": json.dumps(schema, indent=2, ensure_ascii=False) + "\n",
        "docs/config.md": config_page(schema),
        "docs/glossary.md": glossary_page(),
    }


if __name__ == "__main__":
    for name, text in generated().items():
        (ROOT / name).write_text(text, encoding="utf-8")
