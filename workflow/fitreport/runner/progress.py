"""Shows what the stages announce: a line for each, and a bar for the bootstrap."""

import sys
from pathlib import Path
from time import monotonic

from tqdm import tqdm

from fitreport.stages.declarations import STAGES

# A log file gets a line now and then in place of a bar that redraws itself.
SECONDS_BETWEEN_LINES = 10


class Progress:
    def __init__(self, log: Path, replicates: int, quiet: bool) -> None:
        self.log, self.total, self.quiet = log, replicates, quiet
        self.lines_read, self.done = 0, 0
        self.stages: list[str] = []
        self.bar: tqdm | None = None
        self.started = self.last_line = monotonic()

    def catch_up(self) -> None:
        *lines, _unfinished = self.log.read_text(encoding="utf-8").split("\n")
        for line in lines[self.lines_read :]:
            kind, _, value = line.partition(" ")
            if kind == "stage" and value not in self.stages:
                self._stage(value)
            elif kind == "replicates" and not self.quiet:
                self._advance(int(value))
        self.lines_read = len(lines)

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()

    def _stage(self, name: str) -> None:
        self.stages.append(name)
        if self.quiet:
            return
        tqdm.write(STAGES[name].progress, sys.stderr)
        if name == "bootstrap":
            self.started = self.last_line = monotonic()
            if sys.stderr.isatty():
                self.bar = tqdm(total=self.total, unit=" replicates", leave=False)

    def _advance(self, replicates: int) -> None:
        self.done += replicates
        if self.bar is not None:
            self.bar.update(replicates)
            if self.done >= self.total:
                self.bar.close()
        elif monotonic() - self.last_line > SECONDS_BETWEEN_LINES:
            self.last_line = monotonic()
            print(tqdm.format_meter(self.done, self.total, self.last_line - self.started, ascii=True), file=sys.stderr)
