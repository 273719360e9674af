"""Planning for a workflow that imports this one as a module.

The plan is written as the Snakefile is parsed, so that only what has changed runs again. But the importer's own rules
may have yet to make or remake the files that the config names. So the rule `plan` has those files as its inputs, and
writes the plan again whenever one of those rules has run.
"""

import atexit
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, Self

from fitreport import artifacts
from fitreport.config.loading import check_config, plain
from fitreport.config.schema import Config
from fitreport.errors import InputError
from fitreport.paths import as_path, expanded
from fitreport.runner import fingerprints
from fitreport.runner.analysis import Analysis
from fitreport.runner.direct import refusing, say, shards_in
from fitreport.runner.plan import hold_folder, make_plan, shape_of, write_plan
from fitreport.runner.signed_results import say_if_replaced, signatures_of
from fitreport.stages import publish
from fitreport.stages.declarations import LOCATIONS, PIECE, SHAPE
from fitreport.stages.graph import STAGES, WRITERS
from fitreport.stages.store import WORK

ASKED = "plan/asked.txt"
"""The hash of the config and the code, which tells the rule `plan` of a change while the data is not there."""
READY = "plan/ready.txt"
"""The output of the rule `plan`. It is always empty, so a new date alone runs nothing again."""
# The jobs are laid out before the size of the data is known.
SHARDS = 2
PATTERN = re.compile(r"[{}]|<[a-z][a-z0-9_]*>")
"""What Snakemake reads in a path as a wildcard or a path variable."""

_HELD: dict[Path, tuple["Review", BinaryIO]] = {}
"""By results folder, until Snakemake exits. Each `use rule` parses the module again, and must not wait for itself."""


@dataclass(frozen=True)
class Review:
    """One import of the workflow. Its paths start from the importer's working folder."""

    written: dict[str, Any]
    config: Config
    out: str
    shards: int

    @classmethod
    def begin(cls, given: Mapping[str, Any], workflow: Any) -> Self:
        """Check the importer's config. In Snakemake's main process, also take the folder and write the plan."""
        with refusing():
            if not given:
                raise InputError("fitreport's module needs a `config:` with the keys `data` and `models`.")
            if workflow.modifier.path_modifier.replace_prefix(WORK) != WORK:
                raise InputError("fitreport's module takes no `prefix:`. Give its folder as `out` in its config.")
            out = as_path(given.get("out", "results"), "`out`")
            if PATTERN.search(str(out)):
                raise InputError(f"Snakemake would read part of `out`, {out}, as a wildcard. Choose another folder.")
            written = plain({key: value for key, value in given.items() if key not in ("out", "shards")})
            config = check_config(written, "The config of fitreport's module")
            review = cls(written, config, str(out if out.name else out.resolve()), shards_in(given) or SHARDS)
            if workflow.is_main_process:
                review._take_folder()
        return review

    @property
    def files(self) -> list[str]:
        """The files that the config names. One that no rule could name is left out, and is still hashed on each run."""
        config = self.config
        paths = [path for role, path in config.data.files.items() if not (config.data.sql and role == "data")]
        paths += [path for model in config.models.values() if (path := model.frozen or model.file)]
        paths += config.report.files.values()
        if config.baseline is not None:
            paths.append(f"{config.baseline}/{publish.MANIFEST}")
        return [str(expanded(path)) for path in paths if not PATTERN.search(path)]

    @property
    def results(self) -> list[str]:
        """The names in the results folder that every run of this config publishes."""
        return [*self.config.report.documents, *publish.TOP_LEVEL_NAMES]

    def plan(self) -> None:
        """Read the files and write the plan, under the lock that Snakemake's main process holds."""
        out = Path(self.out)
        # The jobs are laid out before the files of a folder are known, so `ingest` counts them all.
        write_plan(
            make_plan(Analysis.load(self.written), out, self.shards, scatters=False), out, importer=str(Path.cwd())
        )
        artifacts.write(out / WORK / READY, "")

    def _take_folder(self) -> None:
        out = Path(os.path.realpath(self.out))
        if out in _HELD:
            if _HELD[out][0] != self:
                raise InputError(f"Two imports of fitreport would write to {self.out}. Give each its own `out`.")
            return
        _HELD[out] = self, hold_folder(Analysis(self.config, Path.cwd()), out, say)
        atexit.register(say_if_replaced, out, signatures_of(out))
        stamps = fingerprints.code_stamps(fingerprints.versions())
        asked = artifacts.digest(artifacts.to_json([self.config.as_written(), self.shards, stamps]))
        if not (out / WORK / ASKED).exists() or (out / WORK / ASKED).read_text(encoding="utf-8") != asked:
            artifacts.write(out / WORK / ASKED, asked)
        try:
            self.plan()
        except InputError:
            # A rule may yet make or mend the file. If none does, Snakemake or the rule `plan` says what is wrong.
            self._leave_to_the_rule(out)

    def _leave_to_the_rule(self, out: Path) -> None:
        """Lay out the jobs, with an empty file for each part of the plan that is still to come."""
        work, shape = out / WORK, shape_of(self.config, self.shards)
        # A file that is gone may be one of Snakemake's temporary ones, which is no reason to run again.
        if all(Path(path).exists() for path in self.files) or not publish.is_in_place(out):
            (work / READY).unlink(missing_ok=True)
        artifacts.write(work / SHAPE.path, SHAPE.encode(shape))
        parts = {artifact for stage in STAGES.values() for artifact in stage.reads if artifact not in (*WRITERS, PIECE)}
        for artifact in (*parts, LOCATIONS):
            for model in shape.parts("model"):
                if not (path := work / artifact.path.format(model=model)).exists():
                    artifacts.write(path, "")
