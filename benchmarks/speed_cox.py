"""CPU time of one more refit of a Cox model on one thread, beside rms::validate on cph.

The refit gives the coefficients, the baseline and every row's risk. A whole replicate is the extra time of
`fitreport.tables` with more of them, so it adds every measure. A replicate of rms refits, and takes its own measures.
"""

import sys
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd
from speed_harness import ONE_THREAD, r_peer, table, timed

ROWS, PREDICTORS = 5000, 10
FORMULA, HORIZON = "Surv(time, status == 1) ~ .", 0.7
FEW, MORE, MORE_IN_R = 200, 2000, 60
# The rest of a run takes as long as a thousand replicates, and its noise would swamp a single difference.
PAIRS = 3


def measure(folder: Path) -> str:
    _generate().to_csv(path := folder / "cox.csv", index=False)
    theirs = float(r_peer("cph", path, MORE_IN_R).output)
    ours = map(float, timed(sys.executable, __file__, path, **ONE_THREAD).output.split())
    rows = [
        (work, f"{own * 1e3:.2f}", "rms::validate on cph", f"{theirs * 1e3:.0f}", f"{theirs / own:.1f}")
        for work, own in zip(("The refit, with every row's risk", "The same, with every measure"), ours, strict=True)
    ]
    return table(("Cox, 5,000 x 10", "fitreport, ms", "Peer", "Peer, ms", "Times as fast"), rows)


def _generate() -> pd.DataFrame:
    """Independent normal predictors of equal effect, and no ties. Status 1 is the event, in half of the rows."""
    random = np.random.default_rng(1)
    x = random.normal(size=(ROWS, PREDICTORS))
    ends = random.exponential(size=(3, ROWS)) * [[3], [1], [2]]
    ends[1] /= np.exp(0.8 * x.sum(axis=1) / np.sqrt(PREDICTORS))
    frame = pd.DataFrame(x, columns=[f"x{k}" for k in range(PREDICTORS)])
    return frame.assign(time=ends.min(axis=0), status=ends.argmin(axis=0))


def _per_refit(path: str) -> float:
    from fitreport.formula import parse
    from fitreport.models.cox.cases import TimedCases
    from fitreport.models.cox.recipe import Cox
    from fitreport.resampling.bootstrap import Bootstrap
    from fitreport.settings import ModelSettings

    frame = pd.read_csv(path)
    formula, time, event = parse(FORMULA, frame.columns), frame.time.to_numpy(), (frame.status == 1).to_numpy()
    outcome, numbers = event & (time <= HORIZON), np.arange(1, ROWS + 1)
    cases = TimedCases(outcome, np.ones(ROWS), numbers, time=time, cause=1 * event, horizon=HORIZON)
    refit = Cox(formula, ModelSettings(name="m", method="cox")).refitter(frame[list(formula.columns)], cases)
    refit(cases.weight)
    start = process_time()
    for drawn in Bootstrap(MORE, 1).draw(cases, 0, range(MORE)).base_weight:
        refit(drawn.astype(float))
    return (process_time() - start) / MORE


def _per_replicate(path: str) -> float:
    import fitreport

    def cpu(replicates: int) -> float:
        data, start = {"path": path, "follow_up": {"horizon": HORIZON}}, process_time()
        fitreport.tables({"data": data, "models": {"m": {"formula": FORMULA}}, "bootstrap": {"replicates": replicates}})
        return process_time() - start

    cpu(FEW)
    return float(np.median([cpu(FEW + MORE) - cpu(FEW) for _ in range(PAIRS)])) / MORE


if __name__ == "__main__":
    print(_per_refit(sys.argv[1]), _per_replicate(sys.argv[1]))
