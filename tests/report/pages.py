"""Small analyses, and their reports as markup and as words."""

import re
from html import unescape

import numpy as np
import pandas as pd

from fitreport.report.renderers import html
from fitreport.report.renderers.svg import draw_all
from fitreport.stored.manifest import Manifest, RowCounts

MANIFEST = Manifest(date="2024-05-01", rows=RowCounts(1, 1, {}), config={}, seed=1, versions={}, inputs={}, outputs={})
SCORE = {"m": {"score": "s"}}


def settings(models=SCORE, replicates=40, **more):
    return {
        "data": {"path": "rows.csv", "outcome": "y"},
        "models": models,
        "bootstrap": {"replicates": replicates},
        **more,
    }


def rows(n=120, shift=1.5, prevalence=0.4):
    y = (np.arange(n) < n * prevalence).astype(int)
    x = np.random.default_rng(1).normal(size=n) + shift * y
    return pd.DataFrame({"y": y, "x": x, "s": 1 / (1 + np.exp(-x))})


def page(findings, config):
    return html.render(findings, config, draw_all(findings, config), MANIFEST)


def words(markup):
    return " ".join(unescape(re.sub(r"<(style|script).*?</\1>|<[^>]+>", " ", markup, flags=re.S)).split())
