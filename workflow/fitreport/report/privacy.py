"""What a report with `bin_rows` holds back, so that it shows no single row."""

import numpy as np

from fitreport.estimates import FEWEST_SHOWN, is_small
from fitreport.report.view import View
from fitreport.stats.arrays import Floats

CASES_PER_BAR = 15


def hides(view: View, cases: float) -> bool:
    return view.config.bin_rows and is_small(cases)


def left_out(view: View, things: str) -> str:
    """Returns a caption's sentence on what is too small to show, or nothing if all is shown."""
    return f"{things} of fewer than {FEWEST_SHOWN} cases are left out." if view.config.bin_rows else ""


def coarse_histograms(edges: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """Joins neighbouring bins, and empties bars that are still too small. `counts` has a row for each class."""
    bins = len(edges) - 1
    width = int(np.clip(np.ceil(bins * CASES_PER_BAR / max(counts.sum(), 1)), 1, max(bins // 4, 1)))
    joined = np.add.reduceat(counts, np.arange(0, bins, width), axis=1)
    wider = edges[0] + (edges[1] - edges[0]) * width * np.arange(joined.shape[1] + 1)
    return wider, np.where(joined < FEWEST_SHOWN, 0, joined)
