"""CPU time of one more refit of a Cox model on one thread, beside rms::validate on cph.

Ours is the extra time of `fitreport.tables` with more replicates, so it includes every measure.
"""

import sys
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd
from speed_harness import ONE_THREAD, r_peer, table, timed

ROWS, PREDICTORS = 5000, 10
FEW, MORE, MORE_IN_R = 200, 2000, 40


def measure(folder: Path) -> str:
    _generate().to_csv(path := folder / "cox.csv", index=False)
    theirs = float(r_peer("cph", path, MORE_IN_R).output)
    single, competing = map(float, timed(sys.executable, __file__, path, **ONE_THREAD).output.split())
    rows = [
        ("Cox", f"{single * 1e3:.1f}", "rms::validate on cph", f"{theirs * 1e3:.0f}", f"{theirs / single:.1f}"),
        ("With a competing event", f"{competing * 1e3:.1f}", "", "", ""),
    ]
    return table(("5,000 rows x 10 predictors", "fitreport, ms", "Peer", "Peer, ms", "Times as fast"), rows)


def _generate() -> pd.DataFrame:
    """Independent normal predictors of equal effect, and no ties. Status 1 is the event, in half of the rows."""
    random = np.random.default_rng(1)
    x = random.normal(size=(ROWS, PREDICTORS))
    ends = random.exponential(size=(3, ROWS)) * [[3], [1], [2]]
    ends[1] /= np.exp(0.8 * x.sum(axis=1) / np.sqrt(PREDICTORS))
    frame = pd.DataFrame(x, columns=[f"x{k}" for k in range(PREDICTORS)])
    return frame.assign(time=ends.min(axis=0), status=ends.argmin(axis=0))


def _per_replicate(path: str, **follow_up: object) -> float:
    import fitreport

    def cpu(replicates: int) -> float:
        data, start = {"path": path, "follow_up": {"horizon": 0.7, **follow_up}}, process_time()
        models = {"m": {"formula": "Surv(time, status == 1) ~ ."}}
        fitreport.tables({"data": data, "models": models, "bootstrap": {"replicates": replicates}})
        return process_time() - start

    cpu(FEW)
    return (cpu(FEW + MORE) - cpu(FEW)) / MORE


if __name__ == "__main__":
    print(_per_replicate(sys.argv[1]), _per_replicate(sys.argv[1], competing=2))
