"""Validation errors, reworded for the person who wrote the config."""

from typing import Any

from pydantic import ValidationError

from fitreport.config.schema import Config
from fitreport.errors import nearest

NOT_A_MAPPING = ("model_type", "dict_type", "model_attributes_type")


def explain(error: ValidationError) -> list[str]:
    """A line for each faulty key. Pydantic reports each branch of a union apart; those are merged."""
    schema = Config.model_json_schema()
    by_key: dict[tuple[str, ...], list[Any]] = {}
    for detail in error.errors(include_url=False):
        by_key.setdefault(_locate(schema, detail)[0], []).append(detail)
    lines = []
    for key, details in by_key.items():
        has_inner_fault = any(other != key and other[: len(key)] == key for other in by_key)
        if not key:
            lines.append(_problem(schema, key, details))
        elif not (has_inner_fault and len(_locate(schema, details[0])[1]) > 1):
            lines.append(f"{'.'.join(key)}: {_problem(schema, key, details)}")
    return lines


def _branches(schema: dict[str, Any], node: dict[str, Any]) -> list[dict[str, Any]]:
    if "$ref" in node:
        return [schema["$defs"][node["$ref"].rsplit("/", 1)[1]]]
    if "anyOf" in node:
        return [leaf for branch in node["anyOf"] for leaf in _branches(schema, branch) if leaf.get("type") != "null"]
    return [node]


def _locate(schema: dict[str, Any], detail: Any) -> tuple[tuple[str, ...], list[dict[str, Any]]]:
    """The key as the user wrote it, without pydantic's labels for branches, and what the schema allows there."""
    key: list[str] = []
    allowed = [schema]
    for position, part in enumerate(detail["loc"]):
        if detail["type"] == "extra_forbidden" and position == len(detail["loc"]) - 1:
            return (*key, str(part)), allowed
        for node in allowed:
            child = node.get("properties", {}).get(part) or node.get("additionalProperties")
            child = node.get("items") if isinstance(part, int) else child
            if child:
                key.append(str(part + 1 if isinstance(part, int) else part))
                allowed = _branches(schema, child)
                break
    return tuple(key), allowed


def _unknown(key: str, known: list[str]) -> str:
    return "unknown key." + (nearest(key, known) or f" The keys here are {', '.join(known)}.")


def _problem(schema: dict[str, Any], key: tuple[str, ...], details: list[Any]) -> str:
    detail = next((each for each in details if each["type"] == "value_error"), details[0])
    allowed, kind = _locate(schema, detail)[1], detail["type"]
    if kind == "extra_forbidden":
        homes = [name for name, node in schema["$defs"].items() if key[-1] in node.get("properties", {})]
        if key[-1] in schema["properties"]:
            return "unknown key here. It belongs at the top level, with no indent."
        if len(homes) == 1 and homes[0].lower() in schema["properties"]:
            return f"unknown key here. It belongs under `{homes[0].lower()}`."
        return _unknown(key[-1], [name for node in allowed for name in node.get("properties", {})])
    if detail["loc"][-1:] == ("[key]",) and kind == "literal_error":
        [holder] = _locate(schema, {"type": kind, "loc": detail["loc"][:-2]})[1]
        return _unknown(key[-1], holder["propertyNames"]["enum"])
    if kind == "missing":
        return "this key is required; add it."
    if kind == "value_error":
        return f"{detail['ctx']['error']}.".replace("?.", "?")
    given = detail["input"]
    shown = f"'{given[:60]}'" if isinstance(given, str) else "an empty value" if given is None else "this value"
    choices = [str(choice) for node in allowed for choice in node.get("enum", [])]
    if choices or len(allowed) > 1 or kind in NOT_A_MAPPING:
        forms = [form for node in allowed for form in _forms(node)]
        hint = nearest(given, choices) if isinstance(given, str) else ""
        return f"{shown} will not do. Give {' or '.join(forms)}.{hint}"
    return f"{shown} will not do: {detail['msg'].replace('Input', 'it').split(', unable')[0]}."


def _forms(node: dict[str, Any]) -> list[str]:
    if "enum" in node:
        return [f"one of {', '.join(map(str, node['enum']))}"]
    if "properties" in node:
        return [f"{{key: value}} with the keys {', '.join(node['properties'])}"]
    if names := node.get("propertyNames", {}).get("enum"):
        return [f"{{key: value}} with keys such as {', '.join(names[:3])}"]
    least = f" of at least {node['minimum']:g}" if "minimum" in node else ""
    words = {
        "number": f"a number{least}",
        "integer": "a whole number",
        "string": "a name",
        "boolean": "true or false",
        "object": "{name: settings}",
    }
    return [words.get(node.get("type", ""), "a list")]
