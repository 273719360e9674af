import numpy as np
import pytest
import statsmodels.formula.api as smf
from samples import config, simulated
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar

DATA = simulated()


def test_differences_use_delong_mcnemar_and_for_nested_fits_the_likelihood_ratio(analyse):
    models = {
        "p": {"score": "p"},
        "a": {"score": "a", "threshold": 0},
        "small": {"formula": "a"},
        "large": {"formula": "a + g"},
    }
    findings, _ = analyse(config() | {"models": models, "bootstrap": {"replicates": 100}}, DATA)
    scores, nested = findings.comparisons[0], findings.comparisons[-1]

    y = DATA.y == 1
    wins = [(DATA[name][y].to_numpy()[:, None] > DATA[name][~y].to_numpy()) * 1.0 for name in ("a", "p")]
    gap = wins[0] - wins[1]
    error = np.sqrt(gap.mean(1).var(ddof=1) / y.sum() + gap.mean(0).var(ddof=1) / (~y).sum())
    assert (scores.deciding.difference, scores.deciding.upper) == pytest.approx(
        (gap.mean(), gap.mean() + 1.959964 * error)
    )

    [accuracy] = [each for each in scores.differences if each.measure == "accuracy"]
    assert accuracy.p_value == pytest.approx(
        mcnemar(metrics.confusion_matrix((DATA.p > 0.5) == y, (DATA.a > 0) == y)).pvalue
    )

    small, large = (smf.logit(f"y ~ {terms}", DATA).fit(disp=0) for terms in ("a", "a + g"))
    assert (nested.larger, nested.deciding.measure) == ("large", "deviance")
    assert nested.deciding.p_value == pytest.approx(np.exp(small.llf - large.llf))  # the chi-square tail on 2 df
    assert all(
        np.isnan(each.p_value) for each in nested.differences if (each.basis, each.measure) == ("apparent", "auc")
    )
