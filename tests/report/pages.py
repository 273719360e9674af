"""Small analyses, and their reports as markup and as words."""

import re
from collections import defaultdict
from html import unescape

import numpy as np
import pandas as pd
from shortcuts import BLANK_FIGURE, blank_figures

from fitreport.report.renderers import html
from fitreport.report.renderers.svg import draw_all
from fitreport.stored.manifest import Manifest, RowCounts

MANIFEST = Manifest(date="2024-05-01", rows=RowCounts(1, 1, {}), config={}, seed=1, versions={}, inputs={}, outputs={})
BLANK_FIGURES = defaultdict(lambda: BLANK_FIGURE)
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
    """Every painter runs, but the figures are blank."""
    with blank_figures():
        return drawn(findings, config)


def drawn(findings, config):
    return render(findings, config, draw_all(findings, config))


def render(findings, config, figures=BLANK_FIGURES, manifest=MANIFEST, files=None):
    """Drawing takes most of a report's time, so by default the figures are blank."""
    return html.page_and_captions(findings, config, figures, manifest, files or {})[0]


def words(markup):
    return " ".join(unescape(re.sub(r"<(style|script).*?</\1>|<[^>]+>", " ", markup, flags=re.S)).split())
