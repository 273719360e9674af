"""Prints the pages and the size of the PDF for the coin example, a credit review and a run of 30 models.

    python benchmarks/pages.py [coin] [credit] [many]

Exits with 1 if a report has more pages than it may.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from pypdf import PdfReader
from scipy.special import expit

import fitreport

COIN = Path(__file__).resolve().parents[1] / "config" / "config.yaml"
RESAMPLES = {"bootstrap": {"replicates": 200}}


def accounts(seed: int, drift: float = 0, rows: int = 4000) -> pd.DataFrame:
    """With drift, borrowers owe more, and those in the north default more often than their PD says."""
    random = np.random.default_rng(seed)
    debt, history = random.normal(drift, 1, rows), random.normal(size=rows)
    region, channel = random.choice(["north", "south", "east", "west"], rows), random.choice(["branch", "web"], rows)
    log_odds = -2.8 + 0.8 * debt - 0.6 * history
    defaulted = random.random(rows) < expit(log_odds + 2 * drift * (region == "north"))
    scores = {"champion": expit(-2.7 + 0.8 * debt), "challenger": expit(log_odds)}
    return pd.DataFrame({"region": region, "channel": channel, "defaulted": 1 * defaulted, **scores}).round(5)


def coin(out: Path) -> Path:
    return fitreport.run(COIN, out / "coin")


def credit(out: Path) -> Path:
    """Two models, two columns of subgroups, and last year's results as the baseline. Several questions fail."""
    config = RESAMPLES | {
        "profile": "credit",
        "data": {"outcome": "defaulted"},
        "models": {name: {"score": name} for name in ("champion", "challenger")},
        "threshold": 0.1,
        "subgroups": ["region", "channel"],
        "audit": {"owner": "Retail credit risk", "signatures": ["Model owner", "Validator"]},
    }
    baseline = fitreport.run(config | {"report": {"formats": ["html"]}}, out / "baseline", data=accounts(1))
    return fitreport.run(config | {"baseline": str(baseline)}, out / "credit", data=accounts(2, drift=0.4))


def many(out: Path) -> Path:
    random = np.random.default_rng(3)
    log_odds = random.normal(-1, 1.2, 1000)
    scores = {f"model_{each}": expit(log_odds + random.normal(0, each / 20, 1000)).round(5) for each in range(1, 31)}
    table = pd.DataFrame({"y": 1 * (random.random(1000) < expit(log_odds)), **scores})
    config = RESAMPLES | {"data": {"outcome": "y"}, "models": {name: {"score": name} for name in scores}}
    return fitreport.run(config, out / "many", data=table)


REPORTS: dict[str, tuple[Callable[[Path], Path], int]] = {
    "coin": (coin, 10),
    "credit": (credit, 14),
    "many": (many, 14),
}


def main(names: list[str]) -> int:
    is_too_long = False
    print("| report | pages | at most | MB |\n|---|---|---|---|")
    with TemporaryDirectory() as folder:
        for name in names or REPORTS:
            run, most = REPORTS[name]
            pdf = run(Path(folder)) / "report.pdf"
            pages = len(PdfReader(pdf).pages)
            is_too_long |= pages > most
            print(f"| {name} | {pages} | {most} | {pdf.stat().st_size / 1e6:.2f} |", flush=True)
    return int(is_too_long)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
