"""What the declarations are made of."""

import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import Any, ForwardRef, Generic, Literal, Self, TypeVar, get_args

from fitreport import artifacts
from fitreport.config.schema import Config
from fitreport.stored.manifest import InputFile, Manifest

Record = TypeVar("Record")
Wildcard = Literal["model", "shard", "half"]


@dataclass(eq=False)
class Artifact(Generic[Record]):
    """A file that stages exchange. Declare it as `Artifact[its type](its path)`."""

    path: str
    """Within the work folder. With wildcards, it is a file for each model, shard or half."""

    @cached_property
    def kind(self) -> Any:
        """A type in quotes is imported only now."""
        [kind] = get_args(vars(self)["__orig_class__"])
        if not isinstance(kind, ForwardRef):
            return kind
        for module in re.findall(r"(fitreport[\w.]*)\.\w+", kind.__forward_arg__):
            import_module(module)
        return eval(kind.__forward_arg__, {"fitreport": sys.modules["fitreport"]})

    def encode(self, record: Record) -> bytes:
        return record if isinstance(record, bytes) else artifacts.encode(Path(self.path), record)

    def decode(self, content: bytes) -> Record:
        if self.kind is bytes:
            return content  # type: ignore[return-value]
        if hasattr(self.kind, "model_validate_json"):
            return self.kind.model_validate_json(content)
        return artifacts.decode(Path(self.path), content, self.kind)


@dataclass(frozen=True)
class Shape:
    """The jobs of one run. Users' names never reach a rule, so models go by position."""

    models: int
    shards: int
    stages: tuple[str, ...]

    def parts(self, wildcard: Wildcard | None) -> range:
        # All else waits for the sweep and for the figures, so each is halved lest a core stand idle.
        return range({None: 1, "model": self.models, "shard": self.shards, "half": 2}[wildcard])


@dataclass(frozen=True)
class Stage:
    name: str
    """Also that of its rule, which a cluster's profile may give."""
    progress: str
    function: str
    """As module:name, within this package. It is called with a Job."""
    reads: tuple[Artifact[Any], ...]
    writes: tuple[Artifact[Any], ...]
    each: Wildcard | None = None
    """It has a job for each of these, which reads and writes only its own part of an artifact with that wildcard."""
    when: Callable[[Config], object] = lambda config: True
    memory: int = 12
    """What a job asks a cluster for, as a multiple of the size of its inputs."""
    is_local: bool = False

    def paths(self, listed: Iterable[Artifact[Any]], shape: Shape) -> list[str]:
        """As its rule lists them: its own wildcard is left open, and the others take every value."""
        paths = []
        for each in listed:
            names = [name for name in get_args(Wildcard) if f"{{{name}}}" in each.path]
            choices = product(*([f"{{{name}}}"] if name == self.each else shape.parts(name) for name in names))
            paths += [each.path.format_map(dict(zip(names, parts, strict=True))) for parts in choices]
        return paths


@dataclass(frozen=True)
class Provenance:
    """What the manifest says of the run's inputs."""

    inputs: dict[str, InputFile]
    versions: dict[str, str]
    platform: str
    source_revision: str | None
    source_sha256: str
    exported_from: str | None = None
    left_out: dict[str, str] | None = None

    @classmethod
    def of(cls, manifest: Manifest) -> Self:
        return cls(**{field.name: getattr(manifest, field.name) for field in fields(cls)})
