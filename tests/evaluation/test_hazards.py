"""Hazard ratios, term tests and the search for lack of fit in a Cox model. The figures are those of R's `survival`."""

import numpy as np
import pytest
from report.pages import render, words
from timed import config, cox, follow_up

import fitreport

DATA = follow_up()
COUNTS = {"weights": {"column": "w", "kind": "frequency"}}


def drift_in(tables):
    tests = tables["fit_tests"]
    return tests[tests.test == "proportional_hazards"].set_index("term")


@pytest.fixture(scope="module")
def tables():
    return fitreport.tables(config(cox(), competes=True), DATA)


def test_proportional_hazards_are_tested_as_by_cox_zph(tables):
    found = drift_in(tables)
    expected = {"x": 0.6853023501, "z": 1.1961203682, "g": 3.3318365451, "(all terms)": 4.2694493802}
    expected |= {"z (competing event)": 2.0463326093, "g (competing event)": 2.8804561482}
    assert found.statistic[list(expected)].tolist() == pytest.approx(list(expected.values()), rel=1e-5)
    assert found.p_value["g"] == pytest.approx(0.1890170091, rel=1e-5)


@pytest.mark.parametrize(
    ("formula", "data", "expected"),
    [
        ("x + z + strata(g)", {}, {"x": 0.3126864019, "z": 0.4674633593, "(all terms)": 0.6474405619}),
        ("x * z + g", COUNTS, {"g": 6.835582736, "x:z": 3.654369148, "(all terms)": 10.336888319}),
    ],
)
def test_so_they_are_with_strata_and_with_counts(formula, data, expected):
    found = drift_in(fitreport.tables(config(cox(formula), **data), DATA))
    assert found.statistic[list(expected)].tolist() == pytest.approx(list(expected.values()), rel=1e-5)


def test_terms_are_tested_as_by_drop1(tables):
    assert tables["terms"].statistic.tolist() == pytest.approx([37.37395255, 26.97565660, 6.06911680], rel=1e-6)


def test_effects_are_hazard_ratios(tables):
    found = tables["effects"]
    expected = [[1.998841425, 1.610449817, 2.480901298], [1.664956147, 1.1058075745, 2.5068366645]]
    np.testing.assert_allclose(found[["hazard_ratio", "lower", "upper"]].iloc[[0, 2]], expected, rtol=1e-6)
    assert found.odds_ratio.isna().all()


@pytest.mark.parametrize(
    ("fault", "test", "term", "remedy"),
    [
        ("levels", "proportional_hazards", "g", "x + z + strata(g)"),
        ("number", "proportional_hazards", "x", "g + strata(cut(x, c(-Inf, "),
        ("curve", "curvature", "x", "rcs(x, 4) + z + g"),
        ("rival's curve", "curvature", "x (competing event)", "rcs(x, 4) + z + g"),
    ],
)
def test_a_planted_fault_is_named_and_its_remedy_runs(analyse, fault, test, term, remedy):
    data = follow_up(900, 2, fault)
    found = analyse(config(cox(), competes=True), data)[0].models[0].lack_of_fit
    assert (found.findings[0].test.test, found.findings[0].test.term) == (test, term)
    assert remedy in found.overall.remedy
    mended = analyse(config(cox(found.overall.remedy), competes=True), data)[0].models[0].lack_of_fit
    assert mended.overall.p_value > 100 * found.overall.p_value


def test_copies_of_a_row_that_form_a_cluster_add_no_evidence():
    copied = DATA.assign(id=DATA.index).loc[DATA.index.repeat(4)]
    found = fitreport.tables(config(cox(), cluster="id"), copied)
    assert drift_in(found).statistic["(all terms)"] == pytest.approx(4.27, rel=0.5)
    assert found["terms"].set_index("term").statistic["g"] == pytest.approx(6.07, rel=0.3)


def test_the_report_speaks_of_hazards_and_never_of_odds_ratios(analyse):
    asked = config(cox(), competes=True) | {"profile": "clinical"}
    asked["models"]["paper"] = {
        "formula": "x", "coefficients": {"x": 0.5}, "baseline_survival": 0.7, "recalibrate": "slope"
    }  # fmt: skip
    for models in (asked["models"], cox()):
        text = words(render(*analyse(asked | {"models": models}, follow_up(500, 2, "levels")))).casefold()
        assert "hazard ratio" in text
        assert "the effect of g changes with time" in text
        assert "odds ratio" not in text.replace("diagnostic odds ratio", "")
        assert "logistic" not in text
