"""Every printed line of the working is put through a calculator, and held against measures.csv."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from report.calculator import calculate, read
from report.pages import render, rows, settings, words
from samples import COINS, simulated

from fitreport.report import tables
from fitreport.report.renderers import csv_tables
from fitreport.report.topics.working import section as working
from fitreport.report.topics.working.identities import IDENTITIES
from fitreport.report.topics.working.substitution import Formula
from fitreport.report.view import View
from fitreport.stats.measures import AT_THRESHOLD, MEASURES

COSTS = {"false_positive": 50, "false_negative": 10, "currency": "$"}
BY_ROW = {"false_positive": "fee", "false_negative": "loss"}
FIT = {"m": {"formula": "a + b"}}
LEFT_SIDES = {
    "accuracy": "accuracy", "Youden's J": "youden_j", "precision": "precision", "signal to noise": "signal_to_noise",
    "diagnostic odds ratio": "diagnostic_odds_ratio", "lift": "lift", "F1": "f1", "MCC": "mcc",
    "chi-square": "chi_square", "kappa": "kappa", "PRE": "pre",
}  # fmt: skip


@pytest.fixture(scope="module")
def view_of(analyse):
    def run(frame, models=None, replicates=0, data=None, **more):
        config = settings(models or {"m": {"score": "s"}}, replicates, profile="teaching", **more)
        config["data"] |= data or {}
        return View(*analyse(config, frame))

    return run


@pytest.fixture(scope="module")
def counted(view_of):
    def run(tp, fp, fn, tn, **more):
        frame = pd.DataFrame({"y": [1, 0, 1, 0], "s": [0.8, 0.7, 0.3, 0.1], "w": [tp, fp, fn, tn]})
        frame = frame.assign(fee=[1, 2.37, 3, 4], loss=[90, 80, 71.3, 60])
        weights = {"weights": {"column": "w", "kind": "frequency"}}
        return view_of(frame[frame.w > 0], data=weights, **{"threshold": 0.45} | more)

    return run


def printed(view):
    """By measure or left side: the formula, the arithmetic and the result."""
    names = {tables.label(view, name): name for name in MEASURES}
    measures, identities = {}, {}
    for table in (block for block in working.build(view).blocks if block.kind == "table"):
        for row in table.rows:
            label, *line = (" ".join(cell.text.split()) for cell in row)
            if table.columns[0].title == "Measure":
                measures[names.get(label) or names[label.rpartition(" (")[0]]] = line
            else:
                identities[line[0].partition(" = ")[0]] = line
    return measures, identities


def prose(view):
    blocks = working.build(view).blocks
    texts = [getattr(block, "text", "") or block.caption for block in blocks]
    texts += [note for block in blocks if block.kind == "table" for _, note in block.notes]
    return " ".join(" ".join(texts).split())


def stored(view):
    text = csv_tables.to_csv(*csv_tables.tables(view.findings)["measures"])
    table = pd.read_csv(io.StringIO(text), keep_default_na=False)
    model = view.models[0]
    table = table[(table.model == model.name) & (table.group == "") & table.point.isin(["", "chosen"])]
    table = table[(table.basis == model.basis) | table.measure.isin(["aic", "aicc", "bic"])]
    return {row.measure: float(row.estimate or "nan") for row in table.itertuples()}


def check(view):
    """Returns the measures whose arithmetic gave their result."""
    (measures, identities), csv, worked = printed(view), stored(view), set()
    lines = [*measures.items(), *((LEFT_SIDES.get(left, left), line) for left, line in identities.items())]
    for name, (formula, arithmetic, result) in lines:
        steps = arithmetic.split(" = ") if arithmetic else []
        if result in ("undefined", "∞"):
            assert not np.isfinite(csv.get(name, np.nan)), name
            for step in steps:
                with pytest.raises(ZeroDivisionError):
                    calculate(step)
            continue
        value, last_digit = read(result)
        if name not in ("markedness", "deviance", "null_deviance") or name in csv:
            assert value == pytest.approx(csv[name], abs=0.5001 * last_digit, rel=1e-14), name
        for step in steps:
            assert calculate(step) == pytest.approx(value, abs=last_digit, rel=1e-12), (formula, step, result)
            worked.add(name)
    return worked


def test_the_textbook_example_is_worked_as_a_teacher_would_write_it(view_of):
    view = view_of(COINS.rename(columns={"head": "y"}), {"m": {"formula": "trial"}}, costs=COSTS, beta=3, threshold=0.5)
    measures, identities = printed(view)
    assert measures["sensitivity"] == ["TP / (TP + FN)", "22 / (22 + 17)", "0.564"]
    assert measures["pre"][1:] == ["1 − (1 − 0.71) / (1 − 0.61)", "0.256"]
    assert measures["auc"][1:] == ["1,788 / (39 × 61)", "0.752"]
    assert len(identities) == len(IDENTITIES)
    at_threshold = {m.name for m in AT_THRESHOLD if m.needs != "deployment"} - {"tp", "fp", "fn", "tn"}
    assert check(view) >= at_threshold | {"null_accuracy", "gini", "r2_mcfadden", "r2_nagelkerke", "aic", "bic"}


@pytest.mark.parametrize("seed", range(30))
def test_a_calculator_gives_each_result_of_a_random_table(counted, seed):
    random = np.random.default_rng(seed)
    cells = np.ceil(10 ** random.uniform(0, [1.5, 4, 8][seed % 3], 4)).astype(int)
    if seed % 4 == 0:
        cells[random.integers(4)] = 0
    costs = {"false_positive": 0.37, "false_negative": 12_345.67} if seed % 2 else dict(BY_ROW)
    if seed % 5 < 2:
        costs["prevalence"] = float(random.choice([0.00002, 0.03, 0.9997]))
    worked = check(counted(*cells, costs=costs, beta=float(random.choice([0.5, 1, 2.25]))))
    assert worked >= {"accuracy", "kappa", "f_beta", "mcc", "d_prime", "expected_cost", "net_benefit", "r2_cox_snell"}
    assert ("deployed_precision" in worked) == ("prevalence" in costs)


@pytest.mark.parametrize(
    "cells", [(9, 0, 0, 7), (0, 7, 9, 0), (0, 0, 9, 7), (9, 7, 0, 0), (0, 3, 9, 7), (6, 4, 3, 2), (1, 1, 1, 10**8)]
)
def test_lines_stay_true_for_perfect_reversed_constant_and_useless_calls(counted, cells):
    assert check(counted(*cells, costs=COSTS | {"prevalence": 0.1})) >= {"accuracy", "d_prime", "expected_cost"}


@pytest.mark.parametrize(
    ("models", "data", "more"),
    [
        (FIT, {"holdout": {"fraction": 0.3}}, {"threshold": "youden", "costs": BY_ROW}),
        (FIT, {"weights": {"column": "w", "kind": "sampling"}}, {"costs": BY_ROW | {"false_positive": 3}}),
        (FIT, {"cluster": "site"}, {"threshold": 1}),
        ({"m": {"formula": "a + b", "method": "firth"}}, {}, {}),
        ({"m": {"formula": "a + g", "link": "cloglog"}}, {}, {"costs": COSTS | {"prevalence": 0.02}}),
        ({"m": {"formula": "leak"}}, {}, {}),
        ({"m": {"score": "b", "direction": "lower"}}, {}, {}),
        ({"m": {"score": "sure"}}, {}, {}),
        ({"m": {"score": "p"}}, {}, {"threshold": "min_cost", "costs": COSTS | {"false_negative": 0}}),
    ],
)
def test_lines_stay_true_in_each_kind_of_run(view_of, models, data, more):
    frame = simulated()
    frame = frame.assign(w=np.exp(frame.b), fee=frame.a.abs(), loss=99 * frame.b.abs(), site=frame.index % 20)
    frame = frame.assign(leak=frame.y + frame.p / 2, sure=frame.p.round())
    assert check(view_of(frame, models, data=data, **more)) >= {"accuracy", "kappa", "auc", "gini"}


def test_an_empty_cell_shows_the_half_that_was_added_and_names_what_is_left_out(counted):
    view = counted(8, 0, 2, 10)
    measures, identities = printed(view)
    assert measures["d_prime"][1].startswith("z(8.5 / (8.5 + 2.5)) − z(0.5 / (0.5 + 10.5)) = ")
    assert measures["signal_to_noise"][1:] == ["8 / 0", "undefined"]
    assert "signal to noise" not in identities
    assert "Bayes' rule in odds" in prose(view)
    assert "0.5 is first added" in prose(view)


def test_with_a_holdout_the_aic_is_worked_from_the_training_rows_and_says_so(view_of):
    view = view_of(simulated(), FIT, data={"holdout": {"fraction": 0.3}})
    measures, _ = printed(view)
    assert measures["bic"][1].endswith("+ 3 × ln(210)")
    assert measures["deviance"][1].startswith("2 × 90 × ")
    assert "of the training rows" in prose(view)
    assert "Page one is on the same basis" in prose(view)


def test_of_several_models_the_first_is_worked_and_named(view_of):
    view = view_of(simulated(), {"weak": {"formula": "b"}, "strong": {"formula": "a + b"}})
    assert "works through “weak”" in prose(view)
    assert "aic" in check(view)


def test_the_page_says_why_corrected_figures_differ(view_of):
    view = view_of(rows(), {"m": {"formula": "x"}}, replicates=40)
    assert "Page one's corrected figures take off the optimism" in words(render(view.findings, view.config))


def test_a_private_report_does_not_give_the_cost_of_a_lone_error(counted):
    shown, hidden = (printed(counted(40, 1, 20, 50, costs=BY_ROW, bin_rows=private))[0] for private in (False, True))
    assert shown["rate_cost"][1].startswith("2.37 × ")
    assert hidden["rate_cost"][1:] == ["", shown["rate_cost"][2]]


@pytest.mark.parametrize(
    ("formula", "arithmetic"), [("√(precision × recall)", "√(0.75 × 0.6)"), ("the geometric mean of TP and n", "")]
)
def test_a_new_measure_appears_with_no_other_change(counted, monkeypatch, formula, arithmetic):
    view = counted(6, 2, 4, 8)
    monkeypatch.setitem(MEASURES, "fm", replace(MEASURES["f1"], name="fm", label="Fowlkes-Mallows", formula=formula))
    new = replace(view.models[0].observed("f1", "chosen"), measure="fm", estimate=0.45**0.5)
    findings = replace(view.findings, estimates=(*view.findings.estimates, new))
    assert printed(View(findings, view.config))[0]["fm"] == [formula, arithmetic, "0.671"]


@pytest.mark.parametrize("text", ["2TP", "2 TP", "TP (n + 1)", "(TP)(n)", "Σ TP", "TP / unknown", "|TP − n|"])
def test_text_that_substitution_would_garble_is_not_taken_for_arithmetic(text):
    assert not Formula.read(text, ["TP", "n"]).is_arithmetic
