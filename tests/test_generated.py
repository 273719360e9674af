"""Whatever the file and config, a run ends in a report or one clear message, and each interval holds its estimate.

To try other seeds: FITREPORT_SEEDS=100:500 pytest tests/test_generated.py
"""

import os
import re
from io import StringIO

import pandas as pd
import pytest
from generated import Draws
from report.pages import words

from fitreport import InputError
from fitreport.stages import declarations as declared

SEEDS = range(*map(int, os.environ.get("FITREPORT_SEEDS", "0:30").split(":")))
RENDER_EVERY = 12
# The figure that each table's `lower` and `upper` are about. Those of sweep.csv are an envelope, no interval.
ESTIMATES = {
    "measures.csv": "estimate",
    "coefficients.csv": "estimate",
    "checks.csv": "estimate",
    "comparisons.csv": "difference",
    "grades.csv": "observed",
}


def strays(tables):
    for name in tables.keys() & ESTIMATES.keys():
        table = pd.read_csv(StringIO(tables[name]))
        estimate = table[ESTIMATES[name]]
        outside = (table.lower > estimate) | (table.upper < estimate) | (table.lower > table.upper)
        if outside.any():
            yield f"{name} has {outside.sum()}, such as {table[outside].iloc[0].dropna().to_dict()}"


@pytest.mark.parametrize(
    ("seed", "recipes"), [*((seed, False) for seed in SEEDS), *((seed, True) for seed in SEEDS[::2])]
)
def test_a_run_ends_in_a_sound_report_or_one_clear_message(workflow, seed, recipes):
    draws, last = Draws(seed), "tables" if seed % RENDER_EVERY else "html"
    frame, config = draws.frame(), draws.config()
    config = draws.with_recipes(config) if recipes else config
    print(config)
    try:
        folder, _ = workflow(config, frame, last)
    except InputError as error:
        assert re.fullmatch(r".{20,700}[.?]", str(error), re.S)
        return
    assert list(strays(folder.load(declared.FILES))) == []
    if last == "html":
        page = folder.read("report/report.html").decode()
        prose = words(re.sub(r'<section id="provenance".*?</section>', "", page, flags=re.S))
        assert re.findall(r".{0,60}\b(?:nan|inf)\b.{0,20}", prose) == []
