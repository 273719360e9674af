import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from report.pages import page, words
from samples import config, simulated

from fitreport.stages.declarations import EXPORT

CLEAN = simulated(200)
SLIP = CLEAN.copy()
SLIP.loc[16, ["a", "y"]] = 14, 0


def test_a_row_that_moves_a_coefficient_is_named_with_the_fit_without_it(analyse):
    findings, checked = analyse(config("a + b"), SLIP)
    found = findings.models[0].summary.influence
    assert (found.rows, found.term) == ((17,), "a")
    assert found.without == pytest.approx(smf.logit("y ~ a + b", SLIP.drop(16)).fit(disp=0).params["a"], rel=1e-4)
    assert "The fit leans on row 17." in words(page(findings, checked))


def test_a_misfit_that_rests_on_it_says_so(analyse):
    findings, checked = analyse(config("a + b"), SLIP)
    assert findings.models[0].lack_of_fit.rests_on_rows == 1
    assert "check the data before the formula" in words(page(findings, checked))


def test_with_bin_rows_it_is_not_named_anywhere(workflow, analyse):
    hidden = config("a + b", bin_rows=True)
    export = workflow(hidden, SLIP, "sharing")[0].load(EXPORT)
    warnings = json.loads(export.records["summary.json"])["warnings"]
    for text in (words(page(*analyse(hidden, SLIP))), " ".join(warnings)):
        assert "The fit leans on 1 row." in text
        assert "row 17" not in text


@pytest.mark.parametrize("seed", range(5))
def test_clean_data_draws_no_word(analyse, seed):
    assert analyse(config("a + b + g"), simulated(200, seed))[0].models[0].summary.influence is None


def test_a_verdict_that_a_row_turns_is_a_grave_warning(analyse):
    x = np.random.default_rng(0).normal(size=80)
    frame = pd.DataFrame({"x": [*x, -25], "y": [*(x + np.random.default_rng(1).logistic(size=80) > 0), True]}) * 1
    [alert] = [each for each in analyse(config("x"), frame)[0].alerts if each.without_rows]
    assert (alert.severity, "would then beat chance" in alert.text) == ("grave", True)
