"""Several classes from Python, and before their outcomes are in."""

from io import StringIO

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import fitreport
from fitreport.stages import declarations as declared

pytestmark = pytest.mark.filterwarnings("ignore::fitreport.ReportWarning")
RANDOM = np.random.default_rng(3)
CHANCES = RANDOM.dirichlet([2, 2, 2], 150)
Y = (RANDOM.random((150, 1)) > CHANCES.cumsum(axis=1)).sum(axis=1)


def overall(table, measure):
    return table[(table.measure == measure) & (table["class"].fillna("") == "")].estimate.item()


def test_a_table_of_probabilities_is_matched_by_name_and_agrees_with_scikit_learn():
    table = fitreport.evaluate(Y * 1.0, pd.DataFrame(CHANCES)[[2, 0, 1]], classes=[0, 1, 2], ordered=True, replicates=0)
    assert overall(table, "auc") == pytest.approx(metrics.roc_auc_score(Y, CHANCES, multi_class="ovo"))
    assert overall(table, "log_loss") == pytest.approx(metrics.log_loss(Y, CHANCES))
    kappa = metrics.cohen_kappa_score(Y, CHANCES.argmax(axis=1), weights="quadratic")
    assert overall(table, "weighted_kappa") == pytest.approx(kappa)


def test_predicted_classes_get_the_measures_of_the_confusion_matrix():
    table = fitreport.evaluate(list("aabb"), list("aabc"), classes=list("abc"), replicates=0)
    assert overall(table, "balanced_accuracy") == 0.75


@pytest.mark.parametrize(
    ("score", "keys", "words"),
    [
        (CHANCES, {}, "have no names"),
        (CHANCES, {"classes": [0, 1, 2]}, "have no names"),
        (pd.DataFrame(CHANCES), {"classes": list("abc")}, "name it as that class"),
        (pd.DataFrame(CHANCES), {"ordered": True}, "`ordered` needs `classes`"),
        (pd.DataFrame(CHANCES), {"threshold": 0.5}, "threshold: it does not go with"),
        (pd.DataFrame(CHANCES), {"positive": 1}, "positive: it does not go with"),
        (pd.DataFrame(CHANCES)[::-1], {}, "different indexes"),
    ],
)
def test_what_could_mismatch_the_classes_or_has_no_meaning_is_refused(score, keys, words):
    with pytest.raises(fitreport.InputError, match=words):
        fitreport.evaluate(pd.Series(Y), score, **keys)


def test_a_batch_with_no_outcomes_is_checked_on_the_share_that_goes_to_each_class(workflow):
    names, costs = ["a", "b", "c"], np.array([[0, 1, 1], [1, 0, 1], [3, 3, 0]])
    settings = {
        "data": {"outcome": "grade", "classes": names},
        "models": {"m": {"scores": {name: f"p_{name}" for name in names}}},
        "costs": {
            "matrix": {
                name: dict(zip(names, map(int, row), strict=True)) for name, row in zip(names, costs, strict=True)
            }
        },
        "checks": [{"measure": "flag_rate", "class": name, "at_most": 0.4} for name in "ac"],
    }
    folder, _ = workflow(settings, pd.DataFrame(CHANCES, columns=["p_a", "p_b", "p_c"]), last="html")
    shares = np.bincount((CHANCES @ costs).argmin(axis=1)) / len(CHANCES)
    checks = pd.read_csv(StringIO(folder.load(declared.FILES)["checks.csv"]))
    assert checks.estimate.tolist() == pytest.approx(shares[[0, 2]])
    assert checks.verdict.tolist() == ["pass", "fail"]
    assert "It predicts “a” for" in folder.load(declared.HTML).decode()
