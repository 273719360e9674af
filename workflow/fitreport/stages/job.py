"""One job of a stage. It reaches the store only through the artifacts that the stage declares."""

from collections.abc import Iterable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, BinaryIO

from fitreport.errors import without_numerical_warnings
from fitreport.stages.declarations import OUTCOME_TYPE, SHAPE
from fitreport.stages.graph import STAGES, is_made
from fitreport.stages.records import Artifact, Record, Shape, Stage
from fitreport.stages.store import Store


@dataclass(frozen=True)
class Job:
    """Where an artifact has wildcards, give those other than the stage's own by name: `read(SCORES, model=0)`."""

    stage: Stage
    store: Store
    shape: Shape
    part: int = 0

    @without_numerical_warnings()
    def run(self) -> None:
        if self.stage.question is None or self.read(OUTCOME_TYPE).applies(self.stage.question):
            resolve_name(f"fitreport.stages.{self.stage.function}")(self)
            return
        for artifact in self.stage.writes:
            for path in self.stage.paths([artifact], self.shape):
                self.store.put(path.format_map({str(self.stage.each): self.part}), artifact.encode(None))

    def has(self, artifact: Artifact[Any]) -> bool:
        """Whether the artifact exists in this run, which may leave out the stage that writes it."""
        return is_made(artifact, self.shape)

    def open(self, artifact: Artifact[Any], **parts: int) -> BinaryIO:
        return self.store.open(self._path(artifact, self.stage.reads, parts))

    def content(self, artifact: Artifact[Any], **parts: int) -> bytes:
        with self.open(artifact, **parts) as file:
            return file.read()

    def read(self, artifact: Artifact[Record], **parts: int) -> Record:
        with self.open(artifact, **parts) as file:
            return artifact.load(file)

    def write(self, artifact: Artifact[Record], record: Record, **parts: int) -> None:
        self.store.put(self._path(artifact, self.stage.writes, parts), artifact.encode(record))

    def _path(self, artifact: Artifact[Any], declared: tuple[Artifact[Any], ...], parts: dict[str, int]) -> str:
        if artifact not in declared:
            raise LookupError(f"The stage {self.stage.name} does not declare {artifact.path}.")
        return artifact.path.format_map({str(self.stage.each): self.part} | parts)


def run_stages(store: Store, names: Iterable[str]) -> None:
    """Every job of these stages, one after another in this process."""
    shape = store.read(SHAPE)
    for stage in (STAGES[name] for name in names):
        for part in shape.parts(stage.each):
            Job(stage, store, shape, part).run()
