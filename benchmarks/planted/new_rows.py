"""Scores that hold on new rows, and scores that fail on held-out rows, since a baseline, or at some centres."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtri

from fitreport import artifacts
from fitreport.runner.analysis import Analysis
from fitreport.runner.plan import plan_tables
from fitreport.stages.declarations import FILES, SHAPE
from fitreport.stages.job import run_stages
from fitreport.stages.store import Memory
from fitreport.stored.manifest import Manifest, RowCounts
from planted import calibration, log_uniform, ranking

FOLDER = TemporaryDirectory()
AUC_LOSS = 0.05
SPREAD = np.log(1.2) / 1.96
"""Of the centres' log observed over expected, where the range for a new one just reaches the margin."""
HELD_OUT = {"holdout": {"fraction": 0.8}}


def plant(world, fault):
    return world.one_of([held_out, resampled, since_baseline, centres])(world, fault)


def held_out(world, fault):
    world = world.times(1.25)
    if world.random.random() < 0.6:
        return world.planted("held out", calibration.probabilities(world, fault)[1], {"score": "p"}, data=HELD_OUT)
    y = world.outcomes(world.rate)
    # The shift keeps a score from being taken for a probability.
    frame = pd.DataFrame({"y": y, "s": 2 + ranking.scores(world, y, ranking.AUCS[fault])[1]})
    return world.planted("held out", frame, {"score": "s"}, data=HELD_OUT)


def resampled(world, fault):
    frame = calibration.probabilities(world, fault, is_fitted=True)[1]
    return world.planted("resampled", frame, {"formula": "x"}, replicates=100)


def since_baseline(world, fault):
    """The baseline is drawn afresh, as its own error counts. The probabilities stay right as the AUC falls."""

    def batch(world, auc):
        y, shift = world.outcomes(world.rate), np.sqrt(2) * ndtri(auc)
        score = expit(logit(world.rate) + shift * (shift * y + world.normal() - shift / 2))
        return world.planted("since a baseline", pd.DataFrame({"y": y, "p": score}), {"score": "p"})

    auc = world.random.uniform(0.72, 0.88)
    before = batch(world.times(log_uniform(world.random, 1, max(2, 5000 / world.rows))), auc)
    now = batch(world, auc - fault * AUC_LOSS)
    now.config["baseline"] = as_baseline(before.config, before.rows)
    return now


def centres(world, fault):
    world, count = world.times(1.25), round(log_uniform(world.random, 4, 40))
    frame = calibration.probabilities(world, 0)[1].assign(site=world.cluster % count)
    # A shift of the log-odds moves log observed over expected by this share of itself.
    share = np.average(1 - frame.p, weights=frame.p)
    shifts = fault * SPREAD / share * world.random.normal(size=count)
    frame["y"] = world.outcomes(expit(logit(frame.p) + shifts[frame.site]))
    return world.planted("at a new centre", frame, {"score": "p"}, data=HELD_OUT, pool="site")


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
