"""From YAML text to a checked Config, or to one message that lists every mistake."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import yaml
from pydantic import ValidationError

from fitreport.config.messages import explain
from fitreport.config.schema import Config
from fitreport.config.schema.classes import faults_of
from fitreport.errors import InputError

MAX_CONFIG_BYTES = 200_000
# Counted with every alias written out, which is how a few lines of YAML can stand for billions of values.
MAX_CONFIG_VALUES = 20_000
MAX_CONFIG_DEPTH = 20


class _Loader(yaml.SafeLoader):
    """Leaves every scalar but null as the text that was typed, for the schema to convert.

    YAML 1.1 would turn the label `no` into False, the code `010` into 8 and `1e-3` into a string.
    """

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def construct_document(self, node: yaml.Node) -> Any:
        pending, count = [(node, 0)], 0
        while pending:
            each, depth = pending.pop()
            inside = [] if isinstance(each, yaml.ScalarNode) else each.value
            children = [part for pair in inside for part in pair] if isinstance(each, yaml.MappingNode) else inside
            count += len(children)
            if count > MAX_CONFIG_VALUES or depth > MAX_CONFIG_DEPTH:
                raise RecursionError
            pending += [(child, depth + 1) for child in children]
        return super().construct_document(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"the key '{key.value}' is given twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


_Loader.add_implicit_resolver("tag:yaml.org,2002:null", re.compile(r"^(?:~|null|)$"), ["~", "n", ""])
_Loader.add_implicit_resolver("tag:yaml.org,2002:merge", re.compile(r"^<<$"), ["<"])


class _Dumper(yaml.SafeDumper):
    """Writes text of several lines, such as a note, as it would be typed."""


_Dumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)
)


def read_config(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            text = file.read(MAX_CONFIG_BYTES + 1)
        written = yaml.load(text, _Loader) if len(text) <= MAX_CONFIG_BYTES else None
    except OSError as error:
        raise InputError(f"Cannot read the config {path}: {error.strerror}. Check the path.") from None
    except RecursionError:
        raise InputError(
            f"{path} is past the limits of a config: {MAX_CONFIG_VALUES:,} values with its aliases written out, "
            f"nested at most {MAX_CONFIG_DEPTH} deep. Simplify it."
        ) from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(
            f"{path}{line} is not valid YAML: {error.problem}. Indent with spaces, and put single quotes around "
            "a value that holds a colon or a backslash, or starts with a sign such as ` or %."
        ) from None
    except ValueError as error:
        raise InputError(f"{path} has a tagged value that cannot be read: {error}. Remove the !! tag.") from None
    except yaml.YAMLError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    if len(text) > MAX_CONFIG_BYTES:
        raise InputError(f"{path} is larger than a config may be ({MAX_CONFIG_BYTES:,} bytes). Is it the data file?")
    if not isinstance(written, dict):
        raise InputError(
            f"{path} is not a config: it needs the keys `data` and `models`. `fitreport init DATA` writes one."
        )
    return written


def check_config(written: dict[str, Any], source: str = "The config") -> Config:
    try:
        return Config.model_validate(written)
    except ValidationError as error:
        raise _refusal(explain(error), source) from None


def check_completed(config: Config) -> None:
    """Checks the keys against the type of outcome, which was left open until the frozen models had been read."""
    if mistakes := [f"{fault}." for fault in faults_of(config, is_complete=True)]:
        raise _refusal(mistakes, "The config")


def _refusal(mistakes: list[str], source: str) -> InputError:
    lines = [line.strip() for mistake in mistakes for line in mistake.replace("?.\n", "?\n").split("\n  ")]
    count = "a mistake" if len(lines) == 1 else f"{len(lines)} mistakes"
    return InputError(f"{source} has {count}:\n" + "\n".join(f"  {line}" for line in lines[:50]))


def plain(value: Any, depth: int = 0) -> Any:
    """What a program passes, in the types that YAML would have given: no Path, tuple, or value of NumPy or pandas."""
    if depth > MAX_CONFIG_DEPTH:
        raise InputError(f"The config is nested more than {MAX_CONFIG_DEPTH} deep. Simplify it.")
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return {str(key): plain(each, depth + 1) for key, each in value.items()}
    if isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0:
        return [plain(each, depth + 1) for each in value]
    if not hasattr(value, "dtype") or not hasattr(value, "item"):
        return value
    # By way of text: a float32 0.3 would widen to more than 0.3, and a date in nanoseconds to an integer.
    return float(str(value)) if value.dtype.kind == "f" else str(value) if value.dtype.kind == "M" else value.item()


def to_yaml(config: Config) -> str:
    return dump(config.as_written(), width=1000)


def dump(written: dict[str, Any], **layout: Any) -> str:
    return yaml.dump(written, Dumper=_Dumper, sort_keys=False, allow_unicode=True, **layout)
