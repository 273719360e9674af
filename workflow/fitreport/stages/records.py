"""The kinds of artifact, the record that declares a stage, and the shape of a run."""

import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from itertools import product
from pkgutil import resolve_name
from types import UnionType
from typing import Any, BinaryIO, Generic, Literal, Self, TypeVar, get_args

import msgspec

from fitreport import artifacts
from fitreport.config.schema import Config
from fitreport.config.schema.report import SectionKey
from fitreport.outcomes.protocol import Family
from fitreport.stored.manifest import InputFile, Manifest

Record = TypeVar("Record")
Wildcard = Literal["model", "shard", "half", "file"]


@dataclass(frozen=True, eq=False)
class Artifact(Generic[Record]):
    """A file that stages exchange: bytes as they are, or a record as ordinary JSON, which has no NaN or infinity."""

    path: str
    """Its path in the work folder. With wildcards, there is a file for each model, shard, half or data file."""
    kind: type[Record] | UnionType | str
    """Its type. One that needs NumPy is named as module:name, within this package, and is imported on reading.

    The file then holds one such record, a list or lists of them, or None.
    """

    def encode(self, record: Record) -> bytes:
        return record if isinstance(record, bytes) else artifacts.to_json(record)

    def decode(self, content: bytes) -> Record:
        return self.load(io.BytesIO(content))

    def load(self, file: BinaryIO) -> Record:
        kind, content = self._type(), file.read()
        if kind is bytes:
            return content  # type: ignore[return-value]
        if hasattr(kind, "model_validate_json"):
            return kind.model_validate_json(content)
        return artifacts.from_json(content, kind)

    def _type(self) -> Any:
        if not isinstance(self.kind, str):
            return self.kind
        named = resolve_name(f"fitreport.{self.kind}")
        return named | list[named | list[named]] | None  # type: ignore[valid-type]


class Frozen(Artifact[Record]):
    """A frozen model as in its own file, whose content tells its kind; or None."""

    def load(self, file: BinaryIO) -> Record:
        from fitreport.stored.frozen import kind_of  # Late: it loads NumPy.

        content = file.read()
        return msgspec.json.decode(content, type=kind_of(content) | None)  # type: ignore[return-value]


class Exact(Artifact[Record]):
    """A small result, as JSON that keeps NaN, infinities and arrays."""

    def encode(self, record: Record) -> bytes:
        from fitreport.stages import trees  # Late, here and below: they load NumPy.

        return msgspec.json.format(trees.to_json(trees.tree_of(record))) + b"\n"

    def load(self, file: BinaryIO) -> Record:
        from fitreport.stages import trees

        return trees.record_of(trees.from_json(file.read()), self._type())


@dataclass(frozen=True, eq=False)
class Table(Artifact[Record]):
    """A result as Parquet. By default its longest arrays are the columns."""

    rows: str | None = None
    """Or else the field whose records give the rows, as a dotted path. If empty, the artifact's own records do."""
    axis: Literal[0, -1] = 0
    """The axis of each array that runs down the table."""

    def encode(self, record: Record) -> bytes:
        from fitreport.stages import parquet, trees

        return parquet.encode(trees.tree_of(record), self.rows, self.axis)

    def load(self, file: BinaryIO) -> Record:
        from fitreport.stages import parquet, trees

        tree = parquet.decode(file, self.axis)
        return trees.record_of(tree, self._type()) if isinstance(tree, dict | list) else tree


@dataclass(frozen=True)
class Shape:
    """The jobs of one run. Users' names never reach a rule, so models go by position."""

    models: int
    shards: int
    stages: tuple[str, ...]
    files: tuple[int, ...] = ()
    """The numbers of the data files that are each reduced by a job."""

    def parts(self, wildcard: Wildcard | None) -> Sequence[int]:
        if wildcard == "file":
            return self.files
        # All else waits for the sweep and for the figures, so each is halved lest a core stand idle.
        return range({None: 1, "model": self.models, "shard": self.shards, "half": 2}[wildcard])


@dataclass(frozen=True)
class Stage:
    name: str
    """It is also the name of its rule, which a cluster's profile may give."""
    progress: str
    function: str
    """Its function, as module:name within this package. It is called with a Job."""
    reads: tuple[Artifact[Any], ...]
    writes: tuple[Artifact[Any], ...]
    each: Wildcard | None = None
    """It has a job for each of these, which reads and writes only its own part of an artifact with that wildcard."""
    when: Callable[[Config], object] = lambda config: True
    question: SectionKey | None = None
    """Where the outcome's type cannot answer it, the stage has nothing to judge and writes empty files."""
    family: Family | None = None
    """The types of outcome that it runs for. None stands for all."""

    def paths(self, listed: Iterable[Artifact[Any]], shape: Shape) -> list[str]:
        """The artifacts' paths. The stage's own wildcard is left open, and the others take every value."""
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
