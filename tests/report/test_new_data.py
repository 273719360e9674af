"""What the report says of validation, calibration, comparisons and groups."""

import numpy as np
import pandas as pd
import pytest

from fitreport.report.topics.calibration import answer as calibration_answer
from fitreport.report.topics.comparison import answer as comparison_answer
from fitreport.report.topics.discrimination import answer as discrimination_answer
from fitreport.report.topics.model.coefficients import coefficient_table
from fitreport.report.topics.subgroups import section as subgroups_section
from fitreport.report.topics.subgroups import splits
from fitreport.report.topics.validation import section as validation_section
from fitreport.report.view import View


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(3)
    x, noise = random.normal(size=(2, 2000))
    risk, bold = (1 / (1 + np.exp(-slope * x)) for slope in (1.5, 4))
    y = (random.random(2000) < risk).astype(int)
    return pd.DataFrame({"y": y, "x": x, "noise": noise, "risk": risk, "bold": bold, "part": np.arange(2000) % 4})


@pytest.fixture(scope="module")
def view_of(analyse, frame):
    def run(models, rows=frame, replicates=0, data=None, **more):
        source = {"path": "rows.csv", "outcome": "y", **(data or {})}
        return View(*analyse({"data": source, "models": models, "bootstrap": {"replicates": replicates}, **more}, rows))

    return run


def test_overconfident_probabilities_are_called_too_extreme_and_true_ones_are_not(view_of):
    view = view_of({"true": {"score": "risk"}, "bold": {"score": "bold"}})
    true, bold = (calibration_answer.answer(view, model) for model in view.models)
    assert "no fault" in true
    assert bold.startswith("No: the probabilities are too extreme")


def test_a_fit_is_not_called_calibrated_on_the_strength_of_its_own_rows(view_of):
    view = view_of({"m": {"formula": "x"}})
    assert "could not be judged" in calibration_answer.answer(view, view.models[0])


def test_with_a_holdout_each_caption_counts_the_rows_that_it_describes(view_of):
    view = view_of({"m": {"formula": "x"}}, data={"holdout": {"column": "part", "value": 0}})
    assert "1,500 training cases" in coefficient_table(view, view.models[0]).caption
    table = next(block for block in validation_section.build(view).blocks if block.kind == "table")
    assert "Holdout: 500 held-out cases" in table.caption
    assert [cell.strong for cell in table.rows[0]] == [False, False, True]


def test_a_fit_that_fails_on_the_holdout_is_not_said_to_predict_better_than_chance(view_of, frame):
    rows = frame.assign(x=frame.x.where(frame.part > 0, -frame.x))
    view = view_of({"m": {"formula": "x"}}, rows, data={"holdout": {"column": "part", "value": 0}})
    assert "the held-out rows do not confirm it" in discrimination_answer.verdict(view)


def test_the_better_model_is_named_whichever_comes_first(view_of):
    models = {"good": {"score": "x"}, "poor": {"score": "noise"}}
    for order in (models, dict(reversed(models.items()))):
        assert comparison_answer.overview(view_of(order)).startswith("“good” ranks cases better than “poor”")


def test_nested_fits_are_told_apart_by_the_likelihood_ratio(view_of):
    text = comparison_answer.overview(view_of({"full": {"formula": "noise + x"}, "small": {"formula": "noise"}}))
    assert text.startswith("“full” fits better than “small”")
    assert "likelihood-ratio test" in text


def test_a_group_that_is_too_small_says_so(view_of, frame):
    rows = frame.assign(site=np.where(frame.index < 4, "tiny", "large"))
    view = view_of({"m": {"score": "risk"}}, rows, subgroups=["site"])
    table = subgroups_section.group_table(view, view.models[0], splits.splits(view)[0])
    assert {row[0].text: bool(row[0].mark) for row in table.rows} == {"tiny": True, "large": False, "Overall": False}
