"""What the search for lack of fit adds to a default run, on two cores."""

import csv
from pathlib import Path

from speed_harness import refit_job, table


def measure(folder: Path) -> str:
    out, rows = folder / "out", []
    for size, predictors, replicates in ((10_000, 10, 2000), (1_000_000, 20, 2000), (10_000, 300, 100)):
        used = refit_job(folder, size, predictors).run(replicates, 2, out)
        with (out / "work/logs/lack_of_fit.tsv").open() as file:
            own = float(next(csv.DictReader(file, delimiter="\t"))["s"])
        figures = f"{used.wall:.1f}", f"{own:.1f}", f"{own / (used.wall - own):.0%}"
        rows.append((f"{size:,} x {predictors}", f"{replicates:,}", *figures))
    return table(("Rows and predictors", "Replicates", "The run, s", "Its search, s", "Over the rest"), rows)
