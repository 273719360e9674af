"""Shows what the stages announce: a line for each, and a bar for the bootstrap and for cross-validation."""

import sys
from pathlib import Path
from time import monotonic

from tqdm import tqdm

from fitreport.stages.graph import STAGES

# A log file gets a line now and then in place of a bar that redraws itself.
SECONDS_BETWEEN_LINES = 10


class Progress:
    def __init__(self, log: Path, replicates: int, models: int, quiet: bool) -> None:
        self.log, self.quiet, self.lines_read = log, quiet, 0
        self.stages: list[str] = []
        self.meters = {"bootstrap": _Meter(replicates * models, " replicates"), "cross_validation": _Meter(100, "%")}
        self.meters |= {"class_bootstrap": self.meters["bootstrap"], "class_folds": self.meters["cross_validation"]}
        self.shares = [0.0] * models

    def catch_up(self) -> None:
        *lines, _unfinished = self.log.read_text(encoding="utf-8").split("\n")
        for line in lines[self.lines_read :]:
            kind, _, value = line.partition(" ")
            if kind == "stage" and value not in self.stages:
                self._stage(value)
            elif kind == "replicates" and not self.quiet:
                self.meters["bootstrap"].reach(self.meters["bootstrap"].done + int(value))
            elif kind == "folds" and not self.quiet:
                model, share = value.split()
                self.shares[int(model)] = float(share)
                self.meters["cross_validation"].reach(int(100 * sum(self.shares) / len(self.shares)))
        self.lines_read = len(lines)

    def close(self) -> None:
        for meter in self.meters.values():
            meter.close()

    def _stage(self, name: str) -> None:
        self.stages.append(name)
        if not self.quiet:
            tqdm.write(STAGES[name].progress, sys.stderr)
            if name in self.meters:
                self.meters[name].start()


class _Meter:
    """Shows how much of a long stage is done, and the time left."""

    def __init__(self, total: int, unit: str) -> None:
        self.total, self.unit, self.done = total, unit, 0
        self.bar: tqdm | None = None
        self.started = self.last_line = monotonic()

    def start(self) -> None:
        self.started = self.last_line = monotonic()
        if sys.stderr.isatty():
            self.bar = tqdm(total=self.total, unit=self.unit, leave=False)

    def reach(self, done: int) -> None:
        step, self.done = done - self.done, done
        if self.bar is not None:
            self.bar.update(step)
            if self.done >= self.total:
                self.bar.close()
        elif monotonic() - self.last_line > SECONDS_BETWEEN_LINES:
            self.last_line = monotonic()
            print(tqdm.format_meter(self.done, self.total, self.last_line - self.started, ascii=True), file=sys.stderr)

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
