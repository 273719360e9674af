"""Small inputs on which a plausible implementation is silently wrong."""

import json

import numpy as np
import pandas as pd
import pytest
from samples import cell, config

from fitreport import InputError, evaluate
from fitreport.cli import main
from fitreport.stages import declarations as declared


def counts(capsys, tp, fp, fn, tn, *flags):
    assert main(["counts", f"--tp={tp}", f"--fp={fp}", f"--fn={fn}", f"--tn={tn}", *flags]) == 0
    return capsys.readouterr().out


@pytest.mark.usefixtures("undrawn")
def test_a_reversed_score_keeps_its_auc_and_the_report_warns(workflow):
    folder, _ = workflow(config(score="s"), pd.DataFrame({"y": [0, 0, 1, 1], "s": [0.9, 0.4, 0.6, 0.1]}), "html")
    assert ",auc,0.25," in folder.load(declared.FILES)["measures.csv"]
    assert "reversed" in folder.read("report/report.html").decode()


@pytest.mark.parametrize("seed", range(3))
def test_ties_get_half_credit_in_any_order(seed):
    order = np.random.default_rng(seed).permutation(5)
    table = evaluate(np.array([0, 1, 0, 1, 0])[order], np.array([0.2, 0.6, 0.6, 0.8, 0.6])[order], replicates=0)
    assert cell(table, "auc").estimate == pytest.approx(5 / 6)


@pytest.mark.parametrize(("when", "expected"), [("above", [1, 0]), ("at_or_above", [2, 1])])
def test_a_score_equal_to_the_threshold_follows_the_stated_rule_typed_or_on_the_grid(analyse, when, expected):
    y, s = [0, 1, 0, 1], [0.1, 0.3, 0.3, 0.8]
    table = evaluate(y, np.array(s, np.float32), threshold=0.3, positive_when=when, replicates=0)
    assert [cell(table, name, "chosen").estimate for name in ("tp", "fp")] == expected
    findings, _ = analyse(config(score="s", positive_when=when), pd.DataFrame({"y": y, "s": s}))
    assert [findings.models[0].sweeps[0].series[name].estimate[29] for name in ("tp", "fp")] == expected


def test_undefined_is_not_zero():
    table = evaluate([0, 1, 0, 1], [0.1, 0.2, 0.3, 0.4], threshold=0.5)
    for name in ("precision", "mcc"):
        assert np.isnan(cell(table, name, "chosen").estimate)
        assert cell(table, name, "chosen").note.startswith("undefined")
    assert [cell(table, name, "chosen").estimate for name in ("sensitivity", "f1")] == [0, 0]


def test_large_counts_do_not_overflow(capsys):
    assert json.loads(counts(capsys, 90_000, 10_000, 10_000, 90_000, "--json"))["mcc"]["estimate"] == pytest.approx(0.8)


def test_d_prime_is_corrected_where_a_rate_is_one_and_json_holds_no_infinity(capsys):
    [line] = [line for line in counts(capsys, 4, 1, 0, 3).splitlines() if line.startswith("d′")]
    assert "1.8060" in line
    assert "corrected" in line
    table = json.loads(counts(capsys, 4, 1, 0, 3, "--json"), parse_constant=pytest.fail)
    assert table["diagnostic_odds_ratio"] == {"estimate": None, "lower": None, "upper": None}


def test_a_constant_score_has_the_average_precision_of_chance():
    table = evaluate([1, 0, 0, 0, 0], [0.3] * 5)
    assert (cell(table, "average_precision").estimate, cell(table, "auc").estimate) == (0.2, 0.5)


def test_log_loss_is_infinite_and_names_the_row():
    table = evaluate([1, 0, 1], [0, 0.2, 0.8])
    assert cell(table, "log_loss").estimate == np.inf
    assert "row 1" in cell(table, "log_loss").note
    assert cell(table, "brier").estimate == pytest.approx(0.36)


@pytest.mark.parametrize(
    ("y", "s", "auc", "reason"),
    [
        ([0, 0, 0, 1, 1, 1], [0.1, 0.2, 0.3, 0.7, 0.8, 0.9], 1, "separate"),
        ([0, 0, 0, 1], [0.1, 0.2, 0.7, 0.5], 2 / 3, "single"),
    ],
)
def test_an_auc_whose_error_is_unknown_says_why(y, s, auc, reason):
    table = evaluate(y, s)
    assert cell(table, "auc").estimate == pytest.approx(auc)
    assert np.isnan(cell(table, "auc").lower)
    assert reason in cell(table, "auc").note
    assert not (table.lower == table.upper)[table.measure != "threshold"].any()


def test_resamples_of_one_class_are_counted_and_reported(analyse):
    frame = pd.DataFrame({"y": [0, 0, 0, 0, 0, 1], "s": [0.1, 0.2, 0.3, 0.4, 0.6, 0.5]})
    findings, _ = analyse(config(score="s", replicates=3000), frame)
    assert findings.models[0].classification.resamples.one_class / 3000 == pytest.approx((5 / 6) ** 6, abs=0.03)
    assert any("one class" in alert.text for alert in findings.alerts)


def test_a_score_that_is_no_probability_gets_reasons_and_its_youden_point():
    table = evaluate([0, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5, 6], replicates=0)
    assert "not a probability" in cell(table, "brier").note
    assert "not a probability" in cell(table, "net_benefit", "chosen").note
    assert cell(table, "threshold", "chosen").estimate == cell(table, "threshold", "youden").estimate == 2


@pytest.mark.parametrize(
    ("y", "score", "message"),
    [
        ([0, 1], [0.5], "has 1 values"),
        ([0, 1], [0.5, None], "missing"),
        ([0, 1], [[0.5, 0.5], [0.4, 0.6]], "one column"),
        ([1, 2], [0.1, 0.2], "positive"),
        (pd.Series([0, 1]), pd.Series([0.1, 0.2], index=[1, 0]), "indexes"),
    ],
)
def test_evaluate_refuses_what_it_could_misread(y, score, message):
    with pytest.raises(InputError, match=message):
        evaluate(y, score)
