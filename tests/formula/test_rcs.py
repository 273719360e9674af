import numpy as np
import pandas as pd
import pytest
from samples import config

import fitreport
from fitreport.stats.splines import harrell_knots

STEP = np.arange(1, 301)
WAVE = np.sin(STEP) * STEP
COLUMNS = {
    "smooth": WAVE,
    "small": WAVE[:60],
    "floor": WAVE.clip(0),
    "both": WAVE.clip(-50, 80),
    "tied": np.round(2 * np.exp(np.sin(STEP) * 1.4)),
    "few": STEP % 6 * 1.0,
}
DATA = pd.DataFrame({"x": WAVE, "y": (np.cos(3 * STEP) + WAVE / 200 + (WAVE / 200) ** 2 > 0.3) * 1, "two": STEP % 2})
# From rcspline.eval of Hmisc 4.8.0.
KNOTS = [
    ("smooth", 3, [-169.80751, 0.11431561, 163.77593]),
    ("smooth", 4, [-211.88072, -36.612323, 37.833944, 211.24284]),
    ("small", 3, [-35.766314, 0.60112236, 37.58802]),
    ("small", 4, [-35.766314, -6.4615041, 7.7006884, 37.58802]),
    ("floor", 3, [0.42336002, 77.724683, 212.71293]),
    ("floor", 4, [0.42336002, 5.6004776, 77.724683, 238.63622]),
    ("floor", 7, [0.42336002, 3.0348355, 25.536554, 58.803963, 98.333419, 158.82979, 264.6924]),
    ("both", 3, [-49.493709, 7.0070335, 77.724683]),
    ("both", 4, [-49.493709, 7.0070335, 66.478873, 77.724683]),
    ("tied", 3, [1, 2, 8]),
    ("tied", 4, [1, 4, 8]),
    ("tied", 5, [1, 2, 5, 8]),
    ("few", 3, [0, 2.5, 5]),
    ("few", 4, [1, 2, 3, 4]),
]


@pytest.mark.parametrize(("column", "count", "knots"), KNOTS)
def test_the_knots_are_those_of_hmisc(column, count, knots):
    assert harrell_knots(COLUMNS[column], count) == pytest.approx(knots, rel=1e-6)


def test_the_coefficients_are_those_of_rms():
    found = fitreport.tables(config("rms::rcs(x, 4)"), DATA)["coefficients"].estimate
    assert list(found) == pytest.approx([-1.54114500612, -0.00615088682, 0.01792413375, 0.04412785385], rel=1e-6)


@pytest.mark.parametrize(
    ("formula", "message"),
    [("rcs(x, 2)", "from 3 to"), ("rcs(x, c(1, 1, 2))", "different numbers"), ("rcs(two)", "too few or too tied")],
)
def test_a_spline_that_cannot_be_is_refused(formula, message):
    with pytest.raises(fitreport.InputError, match=message):
        fitreport.tables(config(formula), DATA)
