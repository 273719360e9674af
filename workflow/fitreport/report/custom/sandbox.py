"""The Jinja environment. Users' partials run in it, so a template can reach plain records and nothing else."""

from collections.abc import Mapping
from typing import Any, get_args

from jinja2 import ChoiceLoader, DictLoader, FileSystemLoader, FunctionLoader, StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from fitreport.config.schema import SectionKey
from fitreport.report.blocks import between_keys
from fitreport.resources import TEMPLATES

# Where a value's own class must come from. It is not enough to be a float or a str: NumPy's are, and have `tofile`.
PLAIN_MODULES = ("builtins.", "markupsafe.", "jinja2.", "fitreport.report.")
# One template serves every section, but users' partials may also ask for it by a section's name.
SECTIONS = {f"sections/{key}.html": '{% extends "section.html" %}' for key in get_args(SectionKey)}
BUILT_IN = ChoiceLoader([FileSystemLoader(TEMPLATES), DictLoader(SECTIONS)])


class Sandbox(ImmutableSandboxedEnvironment):
    def __init__(self, partials: Mapping[str, str]) -> None:
        """`partials` are further templates, by name."""
        # Unlike DictLoader, this gives each a file name, by which a traceback tells whose line failed.
        given = FunctionLoader(lambda name: (partials[name], name, None) if name in partials else None)
        super().__init__(
            loader=ChoiceLoader([given, BUILT_IN]),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self._is_safe: dict[tuple[type, str], bool] = {}
        self.globals["between_keys"] = between_keys
        # The same inputs must give the same bytes.
        del self.globals["lipsum"], self.filters["random"]

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        """The answer goes by the type and the name alone, and a page asks some 20,000 times."""
        if (key := (type(obj), attr)) not in self._is_safe:
            is_plain = f"{type(obj).__module__}.".startswith(PLAIN_MODULES)
            self._is_safe[key] = is_plain and super().is_safe_attribute(obj, attr, value)
        return self._is_safe[key]
