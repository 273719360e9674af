import numpy as np
import pandas as pd
import pytest
from report.pages import page, words
from samples import config, simulated
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep

import fitreport

COUNTS = {"a": (9, 1, 1, 9), "b": (7, 3, 3, 7)}
TABLES = pd.DataFrame(
    [
        (g, y, p)
        for g, cells in COUNTS.items()
        for n, y, p in zip(cells, (1, 1, 0, 0), (0.8, 0.2, 0.8, 0.2), strict=True)
        for _ in range(n)
    ],
    columns=["g", "y", "p"],
)


def test_opposite_gaps_do_not_cancel_and_have_newcombes_interval_and_holms_adjustment():
    gaps = fitreport.tables(config(score="p", fairness={"G": "B"}), TABLES)["gaps"].set_index("measure")
    assert set(zip(gaps.group, gaps.reference, strict=True)) == {("g=a", "g=b")}
    assert list(gaps.difference[["sensitivity", "fpr"]]) == pytest.approx([0.2, -0.2])
    found = gaps.loc["sensitivity"]
    assert (found.lower, found.upper) == pytest.approx(confint_proportions_2indep(9, 10, 7, 10, "newcomb"))
    score = confint_proportions_2indep(9, 10, 7, 10, "score", "ratio", correction=False)
    assert (found.ratio_lower, found.ratio_upper) == pytest.approx(score, rel=0.06)
    distinct = gaps.drop(["approval_rate", "specificity"])
    assert list(distinct.adjusted_p) == pytest.approx(multipletests(distinct.p_value, method="holm")[1])
    assert gaps.adjusted_p["specificity"] == gaps.adjusted_p["fpr"]


def test_a_planted_gap_is_named_and_fails_its_check_and_none_is_found_among_equal_groups(analyse):
    frame = simulated(4000).assign(sex=np.resize(["f", "m"], 4000), site=np.arange(4000) // 40)
    checks = [{"measure": "flag_rate", "gap": "ratio", "at_least": 0.8}]
    settings = config(score="p", fairness={"sex": "m"}, checks=checks, data={"cluster": "site"}, replicates=60)
    for shrunk, verdict, said in ((1, "pass", "None of the margin"), (0.7, "fail", "flag rate for “f” of “sex”")):
        findings, checked = analyse(settings, frame.assign(p=frame.p * np.where(frame.sex == "f", shrunk, 1)))
        [check] = findings.monitoring.checks
        assert (check.group, check.verdict, check.rule) == ("sex=f", verdict, "ratio at_least 0.8")
        assert said in words(page(findings, checked))


def test_a_reference_that_no_row_has_is_refused():
    with pytest.raises(fitreport.InputError, match="has no group 'c'"):
        fitreport.tables(config(score="p", fairness={"g": "c"}), TABLES)
