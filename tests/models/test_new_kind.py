"""A recipe that the package has never seen gets all that the package offers."""

from pathlib import Path

import numpy as np
import pytest
from report.pages import page, words
from samples import config, row, simulated
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB

from fitreport import InputError
from fitreport.models import methods
from fitreport.resampling.bootstrap import Bootstrap
from fitreport.stats.cases import Cases

DATA = simulated(150)


@pytest.fixture
def naive_bayes(monkeypatch):
    monkeypatch.setattr(methods, "__path__", [*methods.__path__, str(Path(__file__).with_name("methods"))])
    return config("a + b", method="naive_bayes", replicates=30)


def test_its_corrected_auc_is_that_of_a_plain_loop_of_refits(analyse, naive_bayes):
    findings, _ = analyse(naive_bayes, DATA)
    x, y, everyone = DATA[["a", "b"]].to_numpy(), DATA.y.to_numpy(), np.arange(150)

    def auc(trained_on, judged_on):
        return roc_auc_score(
            y[judged_on], GaussianNB().fit(x[trained_on], y[trained_on]).predict_proba(x[judged_on])[:, 1]
        )

    apparent = auc(everyone, everyone)
    resamples = [np.repeat(everyone, each) for each in Bootstrap(30, 1).draw(Cases.of(y), 0, range(30)).weight]
    optimism = [auc(rows, rows) - auc(rows, everyone) - (auc(everyone, rows) - apparent) for rows in resamples]
    assert row(findings, "auc", basis="corrected").estimate == pytest.approx(apparent - np.mean(optimism), abs=1e-6)
    assert findings.models[0].leading_basis == "corrected"
    assert findings.models[0].validation.instability.mean_change > 0


def test_it_is_compared_with_other_models(analyse, naive_bayes):
    naive_bayes["bootstrap"]["replicates"] = 60
    naive_bayes["models"]["weak"] = {"formula": "I(1000 * b %% 0.001)"}
    findings, checked = analyse(naive_bayes, DATA)
    assert (findings.comparisons[0].basis, findings.comparisons[0].winner) == ("corrected", "m")
    assert "“m” was a Gaussian naive Bayes classifier on a + b." in words(page(findings, checked))


@pytest.mark.parametrize("profile", ["teaching", "clinical"])
def test_the_report_describes_it_and_claims_nothing_of_a_glm(analyse, naive_bayes, profile):
    text = words(page(*analyse(naive_bayes | {"profile": profile}, DATA)))
    assert "Predictions come from a naive Bayes classifier fitted here" in text
    assert "A Gaussian naive Bayes classifier: y ~ a + b" in text
    for untrue in (
        "binomial",
        "a logit model fitted",
        "no predictors.",
        "Coefficients of",
        "likelihood-ratio",
        "Riley",
    ):
        assert untrue not in text


def test_a_method_with_no_module_is_refused(analyse):
    with pytest.raises(InputError, match="Did you mean 'firth'"):
        analyse(config("a", method="frith"), DATA)
