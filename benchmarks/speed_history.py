"""The CPU time that a history of 240 records adds to a whole run."""

import hashlib
import shutil
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from statistics import median

from speed_harness import fitreport, score_job, table

from fitreport import artifacts
from fitreport.stored import history
from fitreport.stored.record import Filing, Record, record_name

RECORDS, REPEATS, ROWS = 240, 3, 2_000
AS_OF = date(2025, 12, 31)


def measure(folder: Path, repeats: int = REPEATS) -> str:
    """Each run starts from nothing and ends with the PDF. The two kinds go by turns, as a machine's speed drifts."""
    config, long = prepare(folder)

    def cpu(records: Path | None) -> float:
        for name in ("history", "batch"):
            shutil.rmtree(folder / name, ignore_errors=True)
        if records:
            shutil.copytree(records, folder / "history")
        return fitreport("run", config, "--cores", 1, "--out", folder / "batch").cpu

    pairs = [(cpu(None), cpu(long)) for _ in range(repeats)]
    added = sorted(many - none for none, many in pairs)
    rows = [
        ("A run with an empty history", f"{median(none for none, _ in pairs):.1f}"),
        (f"Added by {RECORDS} records", f"{median(added):.1f} ({added[0]:.1f} to {added[-1]:.1f})"),
    ]
    return table((f"Median of {repeats} pairs", "CPU seconds"), rows)


def prepare(folder: Path) -> tuple[Path, Path]:
    """A config with a baseline and three inputs, and a history in which its record stands for each of 240 days."""
    shared = {"models": {"m": {"score": "p", "columns": ["x0", "x1", "x2"]}}, "bootstrap": {"replicates": 200}}
    approved, daily = (
        {"data": {"path": str(score_job(folder, rows).data), "outcome": "y"}} | shared for rows in (5 * ROWS, ROWS)
    )
    artifacts.save(folder / "approved.json", approved)
    artifacts.save(folder / "daily.json", daily | {"baseline": "approved", "history": "history", "as_of": AS_OF})
    fitreport("run", folder / "approved.json", "--out", folder / "approved")
    fitreport("run", folder / "daily.json", "--out", folder / "batch")
    [summary] = history.read_history(folder / "history").values()
    records: dict[str, Record] = {}
    for days in range(RECORDS, 0, -1):
        # Each has a sketch of its own, or they would count as one batch and the checks would have nothing to add up.
        sketch = hashlib.sha512(b"%d" % days).hexdigest()
        earlier = replace(summary, as_of=str(AS_OF - timedelta(days)), data_sha256=sketch[:64], sketch=sketch)
        filing = Filing(config="../daily.json", seen=history.to_note(records))
        history.keep(folder / "long", earlier, filing)
        records[record_name(earlier.data_sha256, earlier.config_sha256)] = Record(earlier, filing, "")
    return folder / "daily.json", folder / "long"
