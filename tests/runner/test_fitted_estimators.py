import numpy as np
import pytest
from samples import cell, config, simulated
from sklearn.compose import make_column_transformer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import fitreport

OLD, NEW = (simulated(200, seed).assign(sure=lambda rows: rows.b > 0) for seed in (0, 1))
COLUMNS = ["sure", "g", "a"]


def fitted(outcome=OLD.y):
    steps = make_column_transformer((OneHotEncoder(), ["g", "sure"]), remainder="passthrough")
    return make_pipeline(steps, LogisticRegression()).fit(OLD[COLUMNS], outcome)


def judging(estimator, data=None, **model):
    return config(data=data, lack_of_fit=False) | {"models": {"m": {"estimator": estimator} | model}}


@pytest.mark.parametrize("as_text", [False, True])
def test_a_fitted_pipeline_is_judged_as_it_stands_with_rows_pending_and_out_of_order(as_text, tmp_path):
    given, rows = FrozenEstimator(fitted()), NEW.assign(y=NEW.y.mask(NEW.index % 7 == 0)).sample(frac=1, random_state=0)
    rows.to_csv(tmp_path / "new.csv", index=False)
    found = fitreport.tables(judging(given), tmp_path / "new.csv" if as_text else rows)["measures"]
    known = rows.dropna()
    risk = given.predict_proba(known[COLUMNS])[:, 1]
    assert "cross_validated" not in set(found.basis)
    assert cell(found, "auc").estimate == pytest.approx(roc_auc_score(known.y, risk))
    assert cell(found, "brier").estimate == pytest.approx(brier_score_loss(known.y, risk))


def test_a_fitted_pipeline_has_expected_figures_before_any_outcome_is_in():
    found = fitreport.tables(judging(fitted()), NEW.assign(y=np.nan))["measures"]
    expected = fitted().predict_proba(NEW[COLUMNS])[:, 1].mean()
    assert cell(found, "prevalence", basis="expected").estimate == pytest.approx(expected, abs=0.003)
