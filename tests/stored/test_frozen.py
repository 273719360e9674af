import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import config, row, simulated
from statsmodels.formula.api import logit

from fitreport import InputError
from fitreport.stages import declarations as declared
from fitreport.stored.frozen import file_name, load_frozen

FORMULAS = [
    ("a * g + log(abs(b) + 1)", "logit"),
    ("ns(a, df=3) + scale(b) + C(g, ref='w')", "probit"),
    ("bs(a, df=4) + poly(b, 2) + I(g == 'v')", "cloglog"),
    ("cr(a, df=3) + center(b):g + poly(b, 2, raw=True) + C(k)", "logit"),
    ("cut(b, 3) + I(a - mean(a)) + as.numeric(factor(g)) + relevel(factor(k), 2) + (a > 1)", "logit"),
]
STORED = Path(__file__).parent


def data(n=300, seed=0):
    frame = simulated(n, seed)
    return frame.assign(k=np.arange(n) % 3)


def freeze(workflow, settings, frame):
    folder, _ = workflow(settings, frame)
    path = folder.root / "m.json"
    path.write_text(folder.load(declared.FILES)["models/m.json"])
    return folder, path


def with_frozen(path, **keys):
    return {"data": keys, "models": {"m": {"frozen": str(path)}}, "bootstrap": {"replicates": 0}}


def risks(folder):
    scores = folder.load(declared.SCORES, model=0).scores
    return scores.value(scores.rank)


@pytest.fixture(scope="module")
def model(workflow):
    return freeze(workflow, config("ns(a, df=3) + log(p) + g"), data())[1]


@pytest.mark.parametrize(("formula", "link"), FORMULAS)
def test_a_frozen_model_gives_the_fits_own_probabilities_on_any_of_its_rows(workflow, formula, link):
    frame = data()
    fitted, path = freeze(workflow, config(formula, link=link), frame)
    some = (frame.a > 0) & (frame.g != "u")
    resaved = frame[some].assign(g=frame.g.str.upper()).rename(columns=str.upper)
    np.testing.assert_array_equal(risks(workflow(with_frozen(path), resaved, "fit")[0]), risks(fitted)[some])


@pytest.mark.parametrize(
    ("path", "meaning", "shown"),
    [
        ("format-1/operators/remainder.json", "a + I((b * a) % 2)", "I(b * a % 2)"),
        ("format-1/operators/among.json", "a + np.isin(2 * np.floor(a), [0, 2])", "I(2 * floor(a) in c(0, 2))"),
        ("format-1/operators/relevel.json", "a + C(np.floor(b) % 3) + C(a > 0)", "ref=0"),
        (
            "format-2/idioms.json",
            "I(b * (a % 2)) + pd.cut(a, 3) + I(b > b.mean()) + g.map(dict(u=1, v=2, w=3)) + C(np.floor(b) % 3)",
            "I(b * a %% 2)",
        ),
    ],
)
def test_a_stored_model_scores_with_the_meaning_that_it_was_fitted_with(path, meaning, shown, workflow):
    frame = pd.read_csv(STORED / "format-1/data.csv")
    expected = logit(f"y ~ {meaning}", frame).fit(disp=0).predict()
    np.testing.assert_allclose(
        risks(workflow(with_frozen(STORED / path), frame[:20], "fit")[0]), expected[:20], atol=1e-7
    )
    assert shown in load_frozen((STORED / path).read_bytes(), path).equation.encoding.formula.text


@pytest.mark.parametrize("call", ["cut(a, 3)", "mean(b)"])
@pytest.mark.parametrize("damaged", [[], [3, 2, 1, 0], ["x"]])
def test_damaged_breaks_and_means_are_refused(call, damaged):
    content = json.loads((STORED / "format-2/idioms.json").read_text())
    content["equation"]["encoding"]["state"][call] = damaged
    with pytest.raises(InputError, match="damaged"):
        load_frozen(json.dumps(content).encode(), "m.json")


@pytest.mark.parametrize("when", ["above", "at_or_above"])
@pytest.mark.parametrize("rule", ["youden", {"sensitivity": 1}, {"flag_rate": 0.001}, 0.3])
def test_it_brings_its_threshold_and_so_makes_the_same_calls(workflow, analyse, rule, when):
    fitted, path = freeze(workflow, config("a + g", threshold=rule, positive_when=when), data())
    before = fitted.load(declared.FINDINGS)
    after, _ = analyse(with_frozen(path) | {"threshold": 0.9}, data())
    for cell in ("tp", "fp"):
        assert row(after, cell, "chosen", "external").estimate == row(before, cell, "chosen").estimate


def test_it_brings_its_event_label(workflow, analyse):
    frame = data().assign(y=lambda frame: frame.y.map({0: "paid", 1: "lost"}))
    _, path = freeze(workflow, config("a", data={"positive": "lost"}), frame)
    assert analyse(with_frozen(path), frame)[0].data.events == (frame.y == "lost").sum()
    with pytest.raises(InputError, match="takes for a non-event"):
        analyse(with_frozen(path, positive="paid"), frame)


def test_levels_that_look_like_numbers_stay_levels(workflow):
    frame = data().assign(g=lambda frame: frame.g.map({"u": "01", "v": "few", "w": "many"}))
    fitted, path = freeze(workflow, config("a + C(g)"), frame)
    padded = frame.g == "01"
    np.testing.assert_array_equal(risks(workflow(with_frozen(path), frame[padded], "fit")[0]), risks(fitted)[padded])


def test_a_new_level_is_refused_or_dropped_and_counted(model, analyse):
    frame = data(seed=1)
    frame.loc[[4, 9], "g"] = "new"
    with pytest.raises(InputError, match=r"'new' in row 5.*unseen_levels"):
        analyse(with_frozen(model), frame)
    assert list(analyse(with_frozen(model, unseen_levels="drop"), frame)[0].data.dropped.values()) == [2]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: frame.drop(columns="g"), r"models\.m\.frozen.*no column 'g'"),
        (lambda frame: frame.assign(a="high"), "'a' must hold numbers"),
        (lambda frame: frame.assign(g=frame.k), "the model knows it by the categories"),
    ],
)
def test_data_that_has_changed_its_form_is_refused(model, analyse, change, message):
    with pytest.raises(InputError, match=message):
        analyse(with_frozen(model), change(data()))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda model: model.update(format=99), "Upgrade fitreport"),
        (lambda model: model.update(threshold=7), "threshold"),
        (lambda model: model["equation"].update(link="exec"), "link"),
        (lambda model: model["equation"].update(kind="cox"), "not a frozen model"),
        (lambda model: model["equation"].update(kind="trees"), "not a frozen model"),
        (lambda model: model.update(format=1, equation=[]), "not a frozen model"),
        (lambda model: model["equation"]["terms"].pop(), "coefficients"),
        (lambda model: model["equation"]["terms"][0].update(coefficient="x"), "not a frozen model"),
        (lambda model: model["equation"]["encoding"]["levels"]["g"].pop(), "term or level"),
        (lambda model: model["equation"]["encoding"]["state"]["ns(a, df=3)"].reverse(), "damaged"),
        (lambda model: model["equation"]["encoding"]["formula"]["terms"].append(["__import__('os')"]), "__import__"),
    ],
)
def test_a_damaged_file_is_refused(model, damage, message):
    content = json.loads(model.read_text())
    damage(content)
    with pytest.raises(InputError, match=message):
        load_frozen(json.dumps(content).encode(), "m.json")


def test_file_names_stay_in_their_folder_and_apart():
    names = pd.Series(["full", "v1.2", "../x", "..", "a/b", "a%2Fb", "中" * 200, "中" * 199]).map(file_name)
    assert names[0] == "models/full.json"
    assert names.is_unique
    assert names.str.fullmatch(r"models/[^./][^/]*\.json").all()
    assert names.str.encode("utf-8").str.len().max() < 255
