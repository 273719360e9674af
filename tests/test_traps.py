"""Known faults of other software, followed from the data file to the results."""

import json

import numpy as np
import pandas as pd
import pytest
from samples import DATA_A, config, row

from fitreport import InputError, evaluate
from fitreport.stages import declarations as declared


def coefficients(findings):
    return [each.estimate for each in findings.models[0].summary.coefficients]


def test_an_outcome_of_1_and_2_is_refused_until_the_event_is_named(analyse):
    frame = DATA_A.assign(y=DATA_A.y + 1)
    with pytest.raises(InputError, match=r"data\.positive"):
        analyse(config("x"), frame)
    findings, _ = analyse(config("x", data={"positive": 2}), frame)
    assert coefficients(findings) == pytest.approx([-1.0986, 2.1972], abs=1e-4)


@pytest.mark.parametrize(("frame", "message"), [(DATA_A.assign(y=1), "one class"), (DATA_A[:0], "no rows")])
def test_a_file_with_one_class_is_told_from_one_with_no_rows(frame, message, analyse):
    with pytest.raises(InputError, match=message):
        analyse(config("x"), frame)


def test_a_table_of_four_counts_gives_every_figure_of_its_eight_cases(analyse):
    counts = pd.DataFrame({"x": [0, 0, 1, 1], "y": [0, 1, 0, 1], "w": [3, 1, 1, 3]})
    counted, _ = analyse(config("x", data={"weights": {"column": "w", "kind": "frequency"}}), counts)
    written, _ = analyse(config("x"), DATA_A)
    assert counted.models[0].summary.cases == 8
    assert coefficients(counted) == pytest.approx([-1.0986, 2.1972], abs=1e-4)
    assert row(counted, "r2_mcfadden").estimate == pytest.approx(0.1887, abs=1e-4)
    for ours, theirs in zip(counted.estimates, written.estimates, strict=True):
        expected = pytest.approx((theirs.estimate, theirs.lower, theirs.upper), nan_ok=True, abs=1e-6)
        assert (ours.estimate, ours.lower, ours.upper) == expected, ours


def test_a_text_column_with_a_level_for_every_row_is_refused_as_an_identifier(analyse):
    frame = pd.DataFrame({"y": np.arange(5000) % 2, "name": [f"case {n}" for n in range(5000)]})
    with pytest.raises(InputError, match=r"name.*identifier"):
        analyse(config("name"), frame)


@pytest.mark.usefixtures("undrawn")
def test_a_separated_fit_still_gets_a_report_that_offers_firths_method(workflow):
    folder, _ = workflow(config("x"), pd.DataFrame({"x": [1, 2, 3, 4], "y": [0, 0, 1, 1]}), "html")
    page = folder.read("report/report.html").decode()
    assert "separated by x" in page
    assert "method: firth" in page


def test_a_roc_curve_reaches_both_corners_and_no_json_holds_infinity(workflow):
    folder, _ = workflow(config(score="s"), pd.DataFrame({"y": [0, 1, 0, 1], "s": [0, 0.3, 0.6, 1]}))
    [found] = folder.load(declared.DISCRIMINATION)
    assert (found.roc.x[0], found.roc.y[0], found.roc.x[-1], found.roc.y[-1]) == (0, 0, 1, 1)
    files = folder.load(declared.FILES)
    assert [json.loads(text, parse_constant=pytest.fail) for name, text in files.items() if name.endswith(".json")]


@pytest.mark.parametrize(("y", "note"), [([1, 0, 0, 0], "no row is flagged"), ([1, 1, 1, 0], "every row is flagged")])
def test_an_optimum_at_an_end_of_the_roc_curve_has_words_in_place_of_a_threshold(y, note):
    table = evaluate(y, [0.1, 0.2, 0.3, 1], replicates=0)
    thresholds = table[table.measure == "threshold"].set_index("point")
    assert np.isnan(thresholds.estimate["max_accuracy"])
    assert thresholds.note["max_accuracy"] == note
    assert thresholds.estimate.dropna().between(0, 1).all()
