"""Wall time of whole commands on two cores, and what the second core adds."""

import shutil
from pathlib import Path
from statistics import median

from speed_harness import HERE, fitreport, r_peer, refit_job, table

CONFIG = HERE.parent / "config"
REPEATS = 3
FEW, MANY = 200, 5200
COMPARED = ("*.csv", "report.html", "report.pdf", "summary.json")


def measure(folder: Path) -> str:
    out = folder / "coin"

    def coin(afresh: bool, **environment: str) -> float:
        if afresh:
            shutil.rmtree(out, ignore_errors=True)
        return fitreport("run", CONFIG / "config.yaml", "--cores", 2, "--out", out, **environment).wall

    # By turns, as a shared machine's speed drifts.
    pairs = [
        (coin(afresh=True), float(r_peer("textbook", CONFIG / "coinflips.csv", 10_000).output)) for _ in range(REPEATS)
    ]
    whole, loop = map(median, zip(*pairs, strict=True))
    idle = median(coin(afresh=False) for _ in range(REPEATS))
    first = coin(afresh=True, NUMBA_CACHE_DIR=str(folder / "empty-cache"))
    counts = median(fitreport("counts", "--tp", 22, "--fp", 12, "--fn", 17, "--tn", 49).wall for _ in range(REPEATS))
    rows = [
        ("The coin example, 10,000 refits, from command to PDF", f"{whole:.1f} s"),
        ("The textbook's R loop alone", f"{loop:.1f} s"),
        ("The first over the second", f"{whole / loop:.2f}"),
        ("A run with nothing to do", f"{idle:.2f} s"),
        ("`fitreport counts`", f"{counts:.2f} s"),
        ("Extra time of the first run, which compiles", f"{first - whole:.1f} s"),
        *_second_core(folder),
    ]
    return table(("Command", "Result"), rows)


def _second_core(folder: Path) -> list[tuple[str, str]]:
    """Throughput is the extra replicates over the extra wall time."""
    job, throughput, files = refit_job(folder, 100_000, 10), [], []
    for cores in (1, 2):
        out = folder / f"cores-{cores}"
        few, many = (job.run(count, cores, out).wall for count in (FEW, MANY))
        throughput.append((MANY - FEW) / (many - few))
        files.append({path.name: path.read_bytes() for pattern in COMPARED for path in out.glob(pattern)})
    one, two = throughput
    different = sorted(name for name in files[0] | files[1] if files[0].get(name) != files[1].get(name))
    return [
        ("Refits of 100,000 x 10 a second, on one core and on two", f"{one:.0f} and {two:.0f}: {two / one:.2f} times"),
        ("Tables and reports that differ between the two", ", ".join(different) or f"none of {len(files[0])}"),
    ]
