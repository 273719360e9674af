"""The verdicts on the data and on drift, and what the first holds back."""

import numpy as np
import pandas as pd
import pytest
from samples import config, simulated

import fitreport
from fitreport.data.leaks import leaks_in
from fitreport.errors import InputError
from fitreport.report import topics
from fitreport.report.view import View
from fitreport.stats.cases import Cases

DATA = simulated(2000)
LUCK, NOISE = np.random.default_rng(1).random(2000), np.random.default_rng(2).normal(size=2000)
CHECKS = [
    {"measure": "auc", "at_least": 0.6},
    {"measure": "flag_rate", "at_most": 0.9},
    {"measure": "auc", "at_least": 0.99},
]


def judged(analyse, frame, formula=None, **more):
    model = {} if formula else {"score": "p"}
    return analyse(config(formula, lack_of_fit=False, **model, **more), frame)[0]


@pytest.mark.parametrize(
    ("frame", "verdict"),
    [
        (DATA.assign(p=DATA.p.mask(DATA.index < 100)), "pass"),
        (DATA.assign(p=DATA.p.mask(DATA.index < 101)), "fail"),
        (DATA.assign(p=DATA.p.mask((DATA.y == 1) & (LUCK < 0.11))), "fail"),
        (DATA.assign(y=DATA.y.mask(LUCK < 0.3)), "pass"),
        (DATA.assign(y=DATA.y.mask(DATA.p > 0.7)), "inconclusive"),
    ],
)
def test_a_check_that_needs_outcomes_passes_only_if_the_data_do(analyse, frame, verdict):
    found = judged(analyse, frame, checks=CHECKS)
    assert found.verdicts["m"].data.verdict == verdict
    first = "pass" if verdict == "pass" else "inconclusive"
    assert [check.verdict for check in found.monitoring.checks] == [first, "pass", "fail"]


def test_events_that_come_early_convict_no_model_and_a_window_leaves_them_out(analyse):
    is_recent = DATA.index >= 1100
    frame = DATA.assign(y=DATA.y.mask(is_recent & (DATA.y == 0)), day=np.where(is_recent, "2025-06-01", "2024-01-01"))
    view = View(*analyse(config(score="p", lack_of_fit=False), frame))
    assert (view.verdicts.data.verdict, view.verdicts.calibration.verdict) == ("inconclusive", "inconclusive")
    assert "no fair sample" in topics.from_findings(view)["calibration"].blocks[0].text
    assert (
        judged(analyse, frame, data={"time": "day", "outcome_window": "12 months"}).verdicts["m"].data.verdict == "pass"
    )


def test_a_fault_that_the_missing_outcomes_could_not_explain_stands(analyse):
    found = judged(analyse, DATA.assign(y=DATA.y.mask(DATA.p > 0.8), p=DATA.p / 10)).verdicts["m"]
    assert (found.data.verdict, found.ranking.verdict, found.calibration.verdict) == (
        "inconclusive",
        "inconclusive",
        "fail",
    )


@pytest.mark.parametrize(
    ("column", "kinds"),
    [
        (NOISE - 3 * DATA.y, ["values"]),
        (np.where(LUCK < 0.5, np.nan, NOISE + 3 * DATA.y), ["values"]),
        (NOISE + 6 * DATA.y * np.sign(LUCK - 0.5), ["values"]),
        (np.where((DATA.y == 1) & (LUCK < 0.3), NOISE, np.nan), ["gaps"]),
        (pd.Categorical(np.where(DATA.y, DATA.g, "open")), ["values"]),
        (pd.Categorical((DATA.index // 2).astype(str)), []),
        (np.where(LUCK < 0.5, np.nan, NOISE + 1.5 * DATA.y), []),
    ],
)
def test_a_leak_is_found_in_any_shape_and_a_strong_predictor_or_identifier_is_none(column, kinds):
    column = column.to_numpy() if isinstance(column, pd.Series) else column
    assert [leak.kind for leak in leaks_in({"x": column}, {"x": ("m",)}, Cases.of(DATA.y))] == kinds


def test_a_leak_is_named_for_the_models_that_use_it_until_it_is_known_before(analyse):
    frame, models = DATA.assign(calls=NOISE + 3 * DATA.y)[:400], {"m": {"formula": "a + calls"}, "n": {"formula": "a"}}
    found = analyse(config(lack_of_fit=False) | {"models": models}, frame)[0].verdicts
    assert [each.data.verdict for each in found.values()] == ["inconclusive", "pass"]
    assert "“calls”" in found["m"].data.reason
    assert judged(analyse, frame, "a + calls", data={"known_before": "Calls"}).verdicts["m"].data.verdict == "pass"
    with pytest.raises(InputError, match="known_before"):
        fitreport.tables(config("a", data={"known_before": ["cals"]}), frame)


def test_a_frozen_model_brings_what_was_known_before(approve):
    frame = DATA.assign(calls=NOISE + 3 * DATA.y)
    for known, verdict in ((["Calls", "b"], "pass"), (["b"], "inconclusive")):
        folder = approve(config("a + calls", lack_of_fit=False, data={"known_before": known}), frame[:300])
        later = config(lack_of_fit=False, data={"known_before": "a"})
        later["models"] = {"m": {"frozen": f"{folder}/models/m.json"}}
        found = fitreport.tables(later, frame[300:600].drop(columns="b"))["verdicts"].set_index("question")
        assert found.verdict["data"] == verdict


def test_no_question_that_needs_outcomes_passes_unless_the_data_do(analyse):
    def ticked(frame, **data):
        settings = config("a + calls", data=data, threshold=0.3, lack_of_fit=False, bootstrap={"replicates": 30})
        found = analyse(settings, frame)[0].verdicts["m"]
        return {name for name, each in found.by_question.items() if each.verdict == "pass"}

    leaking = DATA.assign(calls=NOISE + 3 * DATA.y)[:600]
    assert ticked(leaking, known_before="calls") >= {"data", "ranking", "value"}
    assert not ticked(leaking)
    unscored = judged(analyse, DATA.assign(p=DATA.p.mask(LUCK < 0.1) / 3)).verdicts["m"]
    assert (unscored.ranking.verdict, unscored.calibration.verdict) == ("inconclusive", "fail")
    assert "have no score" in unscored.ranking.reason


@pytest.mark.parametrize(
    ("rows", "margin", "verdicts"),
    [(2000, 0.25, ["fail", "pass"]), (2000, 2, ["pass"] * 2), (40, 0.25, ["inconclusive"] * 2)],
)
def test_a_holdout_is_held_against_the_training_rows_for_each_model(analyse, rows, margin, verdicts):
    frame = DATA.assign(part=DATA.index % 2, b=DATA.b + 0.8 * (DATA.index % 2))[:rows]
    settings = config(lack_of_fit=False, margins={"psi": margin}, data={"holdout": {"column": "part", "value": 1}})
    view = View(*analyse(settings | {"models": {"m": {"formula": "a + b"}, "n": {"formula": "a"}}}, frame))
    assert [each.drift.verdict for each in view.findings.verdicts.values()] == verdicts
    assert view.findings.verdicts["n"].drift.reason in " ".join(
        getattr(block, "text", "") for block in topics.from_findings(view)["data"].blocks
    )
