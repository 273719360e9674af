"""Scores that hold on new rows, and scores that fail on held-out rows, since a baseline, or at some centres."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri

from fitreport import artifacts
from fitreport.runner.analysis import Analysis
from fitreport.runner.plan import plan_tables
from fitreport.stages.declarations import FILES, SHAPE
from fitreport.stages.job import run_stages
from fitreport.stages.store import Memory
from fitreport.stored.manifest import Manifest, RowCounts
from planted import Setting, calibration

FOLDER = TemporaryDirectory()


def held_out(random, **world):
    config, frame = calibration.draw(random, intercept=-1.5, slope=1.2, **world)
    config["data"]["holdout"] = {"fraction": 0.8}
    return config, frame


def scored(random, rows, auc, probability=False):
    """Normal scores with this AUC, of which a quarter are events."""
    y, shift = (random.random(rows) < 0.25).astype(int), 2**0.5 * ndtri(auc)
    score = shift * y + random.normal(size=rows)
    score = expit(np.log(1 / 3) + shift * (score - shift / 2)) if probability else score
    config = {"data": {"path": "rows.csv", "outcome": "y"}, "models": {"m": {"score": "p"}}}
    return config | {"bootstrap": {"replicates": 0}, "lack_of_fit": False}, pd.DataFrame({"y": y, "p": score})


def weak(random, rows, auc):
    config, frame = scored(random, rows, auc)
    config["data"]["holdout"] = {"fraction": 0.8}
    return config, frame


def as_baseline(config, frame):
    """Writes what a later run reads of this one, without the cost of a report."""
    folder = Path(FOLDER.name)
    frame.to_csv(folder / "rows.csv", index=False)
    analysis = Analysis.load(config, folder / "rows.csv")
    store = Memory(plan_tables(analysis, shards=1))
    stages = store.read(SHAPE).stages
    run_stages(store, stages[: stages.index("tables") + 1])
    for name, text in (files := store.read(FILES)).items():
        artifacts.write(folder / name, text)
    outputs = {name: artifacts.digest(text.encode()) for name, text in files.items()}
    blank = {"date": "", "rows": RowCounts(0, 0, {}), "seed": 1, "versions": {}, "inputs": {}}
    artifacts.save(folder / "manifest.json", Manifest(config=analysis.portable.as_written(), outputs=outputs, **blank))
    return str(folder)


def since_baseline(random, rows, loss):
    """The baseline is drawn afresh, as its own error counts. The probabilities stay right as the AUC falls."""
    baseline = as_baseline(*scored(random, 4000, 0.78, probability=True))
    config, frame = scored(random, rows, 0.78 - loss, probability=True)
    return config | {"baseline": baseline}, frame


def centres(random, rows, spread):
    """`spread` is the standard deviation of the centres' log observed over expected."""
    config, frame = calibration.draw(random, "bent", "none", rows, -2, 0.8, "independent")
    frame["site"] = np.arange(rows) % 12
    frame["y"] = (random.random(rows) < frame.p * np.exp(spread * random.normal(size=12))[frame.site]).astype(int)
    config["data"]["holdout"] = {"fraction": 0.8}
    return config | {"pool": "site"}, frame


AT_THE_MARGIN = np.log(1.25) / 1.96
SETTINGS: list[Setting] = [
    Setting(
        "sound, held out", "none", partial(held_out, shape="bent", fault="none", rows=5400, design="clusters"), True
    ),
    Setting("sound, resampled", "none", calibration.setting("bent", "none", 4300, -1.5, "a fit").draw, True),
    Setting("sound, since a baseline", "none", partial(since_baseline, rows=4000, loss=0), True),
    Setting("sound, a small batch", "none", partial(since_baseline, rows=300, loss=0)),
    Setting("sound, at 12 centres", "none", partial(centres, rows=8500, spread=0), True),
    Setting("bent, held out", "margin", partial(held_out, shape="bent", fault="margin", rows=5400, design="weights")),
    Setting("AUC 0.55, held out", "margin", partial(weak, rows=5000, auc=0.55)),
    Setting("a loss of 0.05", "margin", partial(since_baseline, rows=4000, loss=0.05)),
    Setting("centres differ", "margin", partial(centres, rows=8500, spread=AT_THE_MARGIN)),
    Setting("AUC 0.5, held out", "twice", partial(weak, rows=5000, auc=0.5), True),
    Setting("a loss of 0.1", "twice", partial(since_baseline, rows=4000, loss=0.1), True),
    Setting("centres differ widely", "twice", partial(centres, rows=8500, spread=2 * AT_THE_MARGIN), True),
]
