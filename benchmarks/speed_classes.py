"""CPU time of one more refit of 4 classes on one thread, beside loops over nnet::multinom and MASS::polr.

Ours is the extra time of `fitreport.tables` with more replicates, so it includes every measure. The loops only refit.
"""

import sys
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd
from speed_harness import ONE_THREAD, r_peer, table, timed

ROWS, PREDICTORS, CLASSES = 10_000, 10, ["a", "b", "c", "d"]
FEW, MORE, MORE_IN_R = 200, 1000, 20


def measure(folder: Path) -> str:
    rows = []
    for work, peer, ordered in (("Multinomial", "nnet::multinom", False), ("Proportional odds", "MASS::polr", True)):
        _generate(ordered).to_csv(path := folder / "classes.csv", index=False)
        ours = float(timed(sys.executable, __file__, path, ordered, **ONE_THREAD).output)
        theirs = float(r_peer(peer.partition("::")[2], path, MORE_IN_R).output)
        rows.append((work, f"{ours * 1e3:.1f}", peer, f"{theirs * 1e3:.0f}", f"{theirs / ours:.1f}"))
    return table(("10,000 rows x 10 predictors, 4 classes", "fitreport, ms", "Peer", "Peer, ms", "Times as fast"), rows)


def _generate(ordered: bool) -> pd.DataFrame:
    """Independent normal predictors, and a right model of either kind."""
    random = np.random.default_rng(1)
    x = random.normal(size=(ROWS, PREDICTORS))
    eta = x @ random.normal(size=(PREDICTORS, len(CLASSES))) / np.sqrt(PREDICTORS)
    if ordered:
        label = np.digitize(eta[:, 0] + random.logistic(size=ROWS), [-0.5, 0.8, 2])
    else:
        label = (eta - 0.4 * np.arange(len(CLASSES)) + random.gumbel(size=eta.shape)).argmax(axis=1)
    return pd.DataFrame(x, columns=[f"x{k}" for k in range(PREDICTORS)]).assign(y=np.array(CLASSES)[label])


def _per_replicate(path: str, ordered: bool) -> float:
    import fitreport

    def cpu(replicates: int) -> float:
        data, start = {"path": path, "classes": CLASSES, "ordered": ordered}, process_time()
        fitreport.tables({"data": data, "models": {"m": {"formula": "y ~ ."}}, "bootstrap": {"replicates": replicates}})
        return process_time() - start

    cpu(FEW)
    return (cpu(FEW + MORE) - cpu(FEW)) / MORE


if __name__ == "__main__":
    print(_per_replicate(sys.argv[1], sys.argv[2] == "True"))
