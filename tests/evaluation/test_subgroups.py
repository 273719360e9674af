import numpy as np
import pytest
from samples import config, row, simulated
from sklearn import metrics

DATA = simulated().assign(id=np.arange(300))


def test_subgroups_are_judged_at_the_overall_threshold_and_thin_ones_say_so(analyse):
    data = DATA.assign(g=DATA.g.mask((DATA.id < 20) & (DATA.y == 0), "none"))
    findings, _ = analyse(config(score="p", threshold="youden", subgroups=["g"], replicates=100), data)
    group, threshold = data[data.g == "v"], row(findings, "threshold", "chosen").estimate
    assert row(findings, "mcc", "chosen", group="g=v").estimate == pytest.approx(
        metrics.matthews_corrcoef(group.y, group.p > threshold)
    )
    assert (
        row(findings, "brier", group="g=v").lower
        < metrics.brier_score_loss(group.y, group.p)
        < row(findings, "brier", group="g=v").upper
    )
    assert np.isnan(row(findings, "auc", group="g=none").estimate)
    assert "one class" in row(findings, "specificity", "chosen", group="g=none").note
