"""A hundred million scored rows in a folder, beside DuckDB's exact AUC of them.

python benchmarks/speed_counted.py FOLDER keeps the generated data there, for another time.
"""

import csv
import shutil
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from speed_harness import Usage, fitreport, hardware, table, timed

FILES, ROWS_A_FILE, ROWS_AT_ONCE = 20, 5_000_000, 250_000
# The Mann-Whitney statistic from midranks. Grouping by score and summing along the groups takes several times as long.
EXACT_AUC = """
import sys, duckdb
duckdb.execute("SET enable_progress_bar = false; SET threads = 2")
print(repr(duckdb.execute('''
    SELECT (sum(midrank * y) - sum(y) * (sum(y) + 1) / 2) / sum(y) / sum(1 - y) FROM (
        SELECT y, (rank() OVER by_p + cume_dist() OVER by_p * (SELECT count(*) FROM read_parquet($1))) / 2 AS midrank
        FROM read_parquet($1) WINDOW by_p AS (ORDER BY p))
''', [sys.argv[1] + "/*.parquet"]).fetchone()[0]))
"""
PLAIN = "data: {path: scores, outcome: y}\nmodels: {m: {score: p}}\n"
GROUPED = "data: {path: scores, outcome: y, time: day}\nmodels: {m: {score: p}}\nsubgroups: [segment]\n"


def measure(folder: Path) -> str:
    data, out, config = folder / "scores", folder / "counted", folder / "counted.yaml"
    parts = [_generate(data / f"part-{number}.parquet", number) for number in range(FILES)]
    peer = timed(sys.executable, "-c", EXACT_AUC, data)
    rows = [("DuckDB, the exact AUC alone", *_figures(peer, peer), "")]

    def run(work: str) -> None:
        used = fitreport("run", config, "--cores", 2, "--out", out)
        with (out / "measures.csv").open(encoding="utf-8") as file:
            auc = next(row["estimate"] for row in csv.DictReader(file) if row["measure"] == "auc" and not row["group"])
        rows.append((work, *_figures(used, peer), f"{abs(float(auc) - float(peer.output)):.0e}"))

    for work, text in (("The whole report", PLAIN), ("With 4 subgroups and 12 months", GROUPED)):
        config.write_text(text)
        shutil.rmtree(out, ignore_errors=True)
        run(work)
    config.write_text(PLAIN)
    hidden = parts[-1].rename(data / "_hidden")
    try:
        fitreport("run", config, "--cores", 2, "--out", out)
    finally:
        hidden.rename(parts[-1])
    run("The plain report again, after the last file is added")
    return table(("Work", "Wall, s", "Times DuckDB's", "CPU, s", "Largest process, GB", "Error of the AUC"), rows)


def _figures(used: Usage, peer: Usage) -> tuple[str, ...]:
    return f"{used.wall:.1f}", f"{used.wall / peer.wall:.1f}", f"{used.cpu:.0f}", f"{used.largest_process / 1e9:.2f}"


def _generate(path: Path, seed: int) -> Path:
    """The score is the true probability: 30% events, and an AUC of 0.74. Each file has all the segments and days."""
    if path.exists():
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    random, schema = np.random.default_rng(seed), pa.schema({"p": "f8", "y": "i1", "segment": "i1", "day": "date32"})
    with pq.ParquetWriter(path, schema, use_dictionary=["y", "segment", "day"]) as writer:
        for _ in range(ROWS_A_FILE // ROWS_AT_ONCE):
            p = 1 / (1 + np.exp(1 - random.normal(size=ROWS_AT_ONCE)))
            y, segment = (random.random(len(p)) < p).astype(np.int8), random.integers(4, size=len(p), dtype=np.int8)
            day = np.datetime64("2025-01-01") + random.integers(365, size=len(p))
            writer.write_table(pa.table([p, y, segment, day], schema=schema))
    return path


if __name__ == "__main__":
    print(hardware(), measure(Path(sys.argv[1]).absolute()), sep="\n\n")
