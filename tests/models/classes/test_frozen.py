import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from class_models import CLASSES, SCORES, Fitted, config_of, graded, probabilities_in

import fitreport
from fitreport import InputError
from fitreport.cli import main
from fitreport.sharing.frozen import passed_on
from fitreport.stages.declarations import DECISION, MODEL

ROWS = graded()
GAPS = ROWS.assign(b=ROWS.b.mask(ROWS.index % 7 == 0))
COSTS = {"low": {"mid": 1, "high": 2}, "mid": {"low": 3, "high": 1}, "high": {"low": 9, "mid": 4}}
MATRIX = np.array([[0, 1, 2], [3, 0, 1], [9, 4, 0]])
KINDS = {
    "multinomial": ({"formula": "a + ns(b, 2) + g", "impute": "indicator"}, {}),
    "proportional odds": ({"formula": "a + b + g", "impute": "simple"}, {"ordered": True}),
    "boosting": ({"formula": "a + b + g", "learner": "boosting", "settings": {"trees": 5}}, {}),
    "forest": ({"formula": "a + b + g", "learner": "forest", "settings": {"trees": 5}}, {}),
    "scores": ({"scores": SCORES}, {}),
}
UNSAID = {"outcome": None, "classes": None}


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    fitted = Fitted.of(ROWS, {"formula": "a + g"}, {"ordered": True}, costs={"matrix": COSTS})
    return fitted.freeze(tmp_path_factory.mktemp("frozen") / "m.json")


@pytest.mark.parametrize("kind", KINDS)
def test_a_frozen_model_scores_as_it_did_in_its_run_and_by_name_in_another_order(kind, tmp_path):
    fitted = Fitted.of(GAPS, *KINDS[kind])
    path, expected = fitted.freeze(tmp_path / "m.json"), fitted.scores.rank
    table = fitreport.predict(path, GAPS.drop(columns="y").iloc[:, ::-1])
    assert (probabilities_in(table) == expected).all()
    assert (table.predicted == np.take(CLASSES, expected.argmax(axis=1))).all()
    later = Fitted.of(GAPS, {"frozen": path}, {"classes": ["mid", "high", "low"], "ordered": False})
    assert (later.scores.rank == expected[:, [1, 2, 0]]).all()
    assert not later.summary.is_fitted


def test_predict_gives_the_cheapest_class_by_the_frozen_costs(frozen):
    table = fitreport.predict(frozen, ROWS)
    cheapest = (probabilities_in(table) @ MATRIX).argmin(axis=1)
    assert (table.predicted == np.take(CLASSES, cheapest)).all()
    assert (cheapest != probabilities_in(table).argmax(axis=1)).any()


def test_a_later_run_takes_the_classes_their_order_and_the_costs_from_the_model(frozen):
    later = Fitted.of(ROWS, {"frozen": frozen}, UNSAID)
    settings = MODEL.decode(later.job.store.open(MODEL.path.format(model=0)).read())
    assert (settings.classes, settings.ordered) == (tuple(CLASSES), True)
    assert (later.job.read(DECISION).matrix == MATRIX).all()
    assert not later.summary.alerts and later.summary.description.brings_costs
    assert not Fitted.of(ROWS, {"frozen": frozen}, UNSAID, costs={"matrix": COSTS}).summary.alerts
    other = Fitted.of(ROWS, {"frozen": frozen}, UNSAID, costs={"matrix": COSTS | {"low": {"mid": 5, "high": 5}}})
    assert "not those that it was frozen with" in other.summary.alerts[0].text
    assert not other.summary.description.brings_costs


@pytest.mark.parametrize(
    ("data", "keys", "message"),
    [
        ({"classes": ["low", "mid", "top"]}, {}, "has the classes “low”, “mid” and “high”"),
        ({"classes": CLASSES[::-1]}, {}, "grades in another order"),
        (UNSAID | {"positive": "high"}, {}, r"data\.positive"),
        (UNSAID, {"threshold": 0.3}, "threshold"),
    ],
)
def test_a_config_may_not_contradict_the_model(frozen, data, keys, message):
    with pytest.raises(InputError, match=message):
        Fitted.of(ROWS, {"frozen": frozen}, data, **keys)


def test_a_frozen_yes_no_model_is_refused_with_classes(request):
    with pytest.raises(InputError, match="is of a yes/no outcome"):
        Fitted.of(ROWS, {"frozen": str(request.path.parents[2] / "stored/format-1/approved/models/m.json")})


def test_a_row_that_cannot_be_scored_costs_only_itself_and_says_why(frozen, tmp_path, capsys):
    (tmp_path / "new.csv").write_text("a,g\n0.5,u\n,u\n0.5,z\nlots,v\n")
    assert main(["predict", frozen, str(tmp_path / "new.csv"), "--out", str(tmp_path / "out.csv")]) == 0
    assert "3 could not be scored" in capsys.readouterr().err
    table = pd.read_csv(tmp_path / "out.csv")
    assert table.note[1:].tolist() == ["a is missing", "g has a level that the model never met", "a is not a number"]
    assert table.drop(columns="note").isna().all(axis=1).tolist() == [False, True, True, True]
    with pytest.raises(InputError, match="Ask for none"):
        fitreport.predict(frozen, ROWS, reasons=1)


def test_frozen_columns_rescale_a_rounded_row_and_leave_a_wrong_one_unscored(tmp_path):
    path = Fitted.of(ROWS, {"scores": SCORES}).freeze(tmp_path / "m.json")
    table = fitreport.predict(path, pd.DataFrame([[0.33] * 3, [0.9, 0.8, 0.3]], columns=list(SCORES.values())))
    assert probabilities_in(table)[0] == pytest.approx([1 / 3] * 3)
    assert (table.predicted[0], table.note[1]) == ("low", "the probabilities leave 0 to 1, or do not add up to 1")
    assert np.isnan(probabilities_in(table)[1]).all()


@pytest.mark.parametrize(("classes", "new"), [(CLASSES, ["HIGH", "low", "top"]), ([3, 1, 2], [2.0, 3.0, 7.0])])
def test_frozen_labels_stay_as_they_are_whatever_the_costs(classes, new, tmp_path):
    renamed, names = dict(zip(CLASSES, classes, strict=True)), list(map(str, classes))
    rows = ROWS.assign(y=ROWS.y.map(renamed), said=ROWS.said.map(renamed))
    costs = {actual: dict.fromkeys(names[:2], 1) | {names[2]: 0, actual: 0} for actual in names}
    path = Fitted.of(rows, {"predicted": "said"}, {"classes": classes}, costs={"matrix": costs}).freeze(tmp_path / "m")
    table = fitreport.predict(path, pd.DataFrame({"said": new}))
    assert list(table) == ["predicted", "note"]
    assert table.predicted[:2].tolist() == [names[2], names[0]]
    assert table.note.tolist() == ["", "", "the predicted class is none of the model's"]
    assert (Fitted.of(rows, {"frozen": path}, UNSAID).scores.rank.argmax(axis=1) == rows.said.map(classes.index)).all()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda model: model["equation"]["classes"].append("top"), "do not match"),
        (lambda model: model["equation"].update(classes=["low", "low", "high"]), "different classes"),
        (lambda model: model["equation"]["terms"][0]["coefficients"].reverse(), "cuts do not rise"),
        (lambda model: model["equation"].update(link="logit"), "link is unknown"),
        (lambda model: model["costs"].pop(), "costs do not match"),
        (lambda model: model["equation"].pop("classes"), "not a frozen model"),
    ],
)
def test_a_damaged_file_is_refused(frozen, tmp_path, damage, message):
    damage(model := json.loads(Path(frozen).read_text()))
    (tmp_path / "m.json").write_text(json.dumps(model))
    with pytest.raises(InputError, match=message):
        fitreport.predict(tmp_path / "m.json", ROWS)


def test_a_run_writes_the_frozen_model_that_gives_its_own_confusion_matrix(approve):
    folder = approve(config_of({"formula": "a + g"}, costs={"matrix": COSTS}), ROWS)
    counts = pd.read_csv(f"{folder}/confusion.csv").query("basis == 'apparent' and count > 0")
    table = fitreport.predict(f"{folder}/models/m.json", ROWS, keep="y")
    assert (
        counts.set_index(["actual", "predicted"])["count"].to_dict() == table.value_counts(["y", "predicted"]).to_dict()
    )


def test_frozen_labels_may_be_passed_on_and_a_model_file_may_not(request):
    samples = request.path.parents[2] / "stored/format-5/classes"
    files = {f"models/{name}": (samples / name).read_text() for name in ("labels.json", "file.json")}
    kept, left_out = passed_on(files, None, {})
    assert (list(kept), list(left_out)) == (["models/labels.json"], ["models/file.json"])
