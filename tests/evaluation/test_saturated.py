"""Tests of calibration on a fit with few covariate patterns."""

import numpy as np
import pytest
from samples import config, simulated
from scipy.stats import chi2
from statsmodels.api import families
from statsmodels.formula.api import glm

import fitreport

DATA = simulated(600).assign(h=lambda rows: np.where(rows.a > 0, "high", "low"))


def figures_of(formula, **more):
    measures = fitreport.tables(config(formula, lack_of_fit=False, **more), DATA)["measures"]
    return measures[measures.measure.isin(["hosmer_lemeshow", "hosmer_lemeshow_p", "spiegelhalter_z"])]


@pytest.mark.parametrize(("formula", "more"), [("g * h", {"subgroups": ["h"]}), ("g", {"method": "firth"})])
def test_a_saturated_fit_has_nothing_to_test(formula, more):
    found = figures_of(formula, **more)
    assert len(found) >= 3
    assert found.estimate.isna().all()
    assert found.note.str.contains("nothing to test").all()


def test_six_covariate_patterns_and_four_parameters_leave_two_degrees_of_freedom():
    cells = DATA.groupby(["g", "h"]).y.agg(["mean", "size"]).reset_index()
    fit = glm("mean ~ g + h", cells, family=families.Binomial(), var_weights=cells["size"]).fit()
    found = figures_of("g + h").set_index("measure").estimate
    assert found["hosmer_lemeshow_p"] == pytest.approx(chi2.sf(found["hosmer_lemeshow"], 2))
    # The deciles join two of the patterns, so it is Pearson's test only nearly.
    assert found["hosmer_lemeshow_p"] == pytest.approx(chi2.sf(fit.pearson_chi2, 2), abs=0.01)
