"""Rows of three classes, and the `fit` stage's work on them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import softmax

from fitreport.data.frames import to_parquet
from fitreport.runner.analysis import Analysis
from fitreport.runner.plan import plan_tables
from fitreport.stages import declarations as declared
from fitreport.stages.freezing import frozen_class_files
from fitreport.stages.graph import STAGES
from fitreport.stages.job import Job, run_stages
from fitreport.stages.store import Memory

# Not in the order of the alphabet, nor the reverse of it, so that a match by either would show.
CLASSES = ["low", "mid", "high"]
SCORES = {name: f"p_{name}" for name in CLASSES}


def graded(size=300, seed=3):
    random = np.random.default_rng(seed)
    a, b, g = random.normal(size=size).round(3), random.normal(size=size).round(3), random.choice([*"uvw"], size)
    truth = softmax(np.column_stack([0 * a, a + (g == "v"), 2 * a - b - 0.5]), axis=1)
    label = (random.random(size)[:, None] > truth.cumsum(axis=1)).sum(axis=1)
    frame = pd.DataFrame({"a": a, "b": b, "g": g, "y": np.take(CLASSES, label)})
    return frame.assign(**dict(zip(SCORES.values(), truth.T, strict=True)), said=np.take(CLASSES, truth.argmax(axis=1)))


def config_of(model, data=None, **keys):
    given = {"outcome": "y", "classes": CLASSES} | (data or {})
    data = {key: value for key, value in given.items() if value is not None}
    return {"data": data, "models": {"m": model}, "bootstrap": {"replicates": 0}, **keys}


@dataclass
class Fitted:
    job: Job

    @classmethod
    def of(cls, frame, model, data=None, **keys):
        store = Memory(plan_tables(Analysis.load(config_of(model, data, **keys), to_parquet(frame)), shards=1))
        run_stages(store, ["ingest", "fit"])
        return cls(Job(STAGES["tables"], store, store.read(declared.SHAPE)))

    @property
    def scores(self):
        return self.job.read(declared.SCORES, model=0).scores

    @property
    def summary(self):
        return self.job.read(declared.MODEL_SUMMARY, model=0)

    def freeze(self, path):
        [text] = frozen_class_files(self.job, self.job.read(declared.DATA_SUMMARY), [self.summary]).values()
        path.write_text(text)
        return str(path)


def probabilities_in(table, classes=CLASSES):
    return table[[f"probability_{name}" for name in classes]].to_numpy()
