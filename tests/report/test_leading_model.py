"""The sections answer for the model that page one is about."""

import numpy as np
import pandas as pd
import pytest

from fitreport.report.topics.comparison import answer as comparison_answer
from fitreport.report.topics.costs import section as costs_section
from fitreport.report.view import View


@pytest.fixture(scope="module")
def view(analyse):
    """“sharp” ranks best and is recalibrated, but “blunt” has the threshold that the costs call for."""
    random = np.random.default_rng(3)
    x, noise = random.normal(size=(2, 400))
    sharp, blunt = (1 / (1 + np.exp(-log_odds)) for log_odds in (1.5 * x, 1.5 * x + noise + 2))
    rows = pd.DataFrame({"y": (random.random(400) < sharp).astype(int), "sharp": sharp, "blunt": blunt})
    settings = {
        "data": {"path": "rows.csv", "outcome": "y"},
        "models": {"sharp": {"score": "sharp", "recalibrate": "intercept"}, "blunt": {"score": "blunt"}},
        "threshold": 0.5,
        "costs": {"false_positive": 1, "false_negative": 9},
        "bootstrap": {"replicates": 0},
    }
    return View(*analyse(settings, rows))


def test_the_comparison_is_of_the_leading_model_and_not_of_the_one_that_it_was_made_from(view):
    assert (view.lead.name, view.by_auc[0].name) == ("sharp", view.lead.summary.parent)
    assert comparison_answer.overview(view).startswith("No model has a higher AUC than “sharp”, other than")


def test_the_leading_model_has_its_cost_stated_where_another_is_cheaper(view):
    opening = costs_section.build(view).blocks[0].text
    assert "is that of “blunt”" in opening
    cost = view.numbers.estimate(view.lead.leading("expected_cost", "chosen"))
    assert f"“sharp”, the leading model, at the threshold in use cost {cost}" in opening
