"""The user's style sheet. What a browser would pass over in silence is refused, with its line."""

from collections.abc import Iterable, Iterator
from typing import Any

import tinycss2
from markupsafe import Markup

from fitreport.errors import InputError

LOADS_NOTHING = "and a report loads nothing from outside itself"


def check(text: str, name: str) -> None:
    for node in _walk(tinycss2.parse_stylesheet(text)):
        if fault := _fault(node):
            raise InputError(f"{name}, line {node.source_line}: {fault}.")


def embedded(text: str) -> Markup:
    """Escapes the style sheet so that it cannot end its HTML element. CSS still reads each escaped slash."""
    return Markup(text.replace("</", r"<\/"))


def _walk(nodes: Iterable[Any]) -> Iterator[Any]:
    for node in nodes:
        yield node
        # A namespace is written as a URL, but is only a name.
        if node.type != "at-rule" or node.lower_at_keyword != "namespace":
            for part in ("prelude", "content", "arguments"):
                yield from _walk(getattr(node, part, None) or ())


def _fault(node: Any) -> str:
    if node.type == "error":
        return f"this is not valid CSS ({node.message.rstrip('.')}). Check its brackets and quotes"
    if node.type == "at-rule" and node.lower_at_keyword == "import":
        return f"@import needs another file, {LOADS_NOTHING}. Paste its rules in"
    is_url = node.type == "function" and node.lower_name == "url"
    targets = [part.value for part in node.arguments if part.type == "string"] if is_url else []
    for target in [node.value] if node.type == "url" else targets:
        if not target.strip().lower().startswith(("data:", "#")):
            return f"url({target[:80]}) needs another file, {LOADS_NOTHING}. Embed it as a data: URL"
    return ""
