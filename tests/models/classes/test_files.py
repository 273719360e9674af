import lightgbm
import numpy as np
import pytest
import xgboost
from class_models import CLASSES, Fitted, graded, probabilities_in
from model_files import graph
from onnx import numpy_helper
from onnx.helper import make_node
from scipy.special import softmax
from skl2onnx import to_onnx
from sklearn.linear_model import LogisticRegression

import fitreport
from fitreport import InputError
from fitreport.models.files.lightgbm_file import LightGBM
from fitreport.models.files.loading import equation_of
from fitreport.models.files.onnx_file import Onnx
from fitreport.models.files.xgboost_file import XGBoost
from fitreport.models.matching import outputs_of

ROWS, SORTED = graded(), sorted(CLASSES)
X, CODES = ROWS[["a", "b"]], ROWS.y.map(SORTED.index)
IN_THE_SCALE = [SORTED.index(name) for name in CLASSES]


@pytest.mark.parametrize(
    ("own", "classes", "stated", "expected"),
    [
        (["high", "low", "mid"], CLASSES, [], (1, 2, 0)),
        (["HIGH", "Low", "mid "], CLASSES, [], (1, 2, 0)),
        (["Aa", "aa", "AA"], ["AA", "Aa", "aa"], [], (2, 0, 1)),
        (["1.0", "2.0", "3.0"], ["3", "1", "2"], [], (2, 0, 1)),
        (["0", "1", "2"], ["2", "0", "1"], [], (2, 0, 1)),
        (["0", "1", "2"], ["0", "1", "2"], ["2", "0", "1"], (1, 2, 0)),
        (["0", "1", "2"], CLASSES, SORTED, (1, 2, 0)),
        (["H", "L", "M"], CLASSES, SORTED, (1, 2, 0)),
    ],
)
def test_classes_are_matched_by_name(own, classes, stated, expected):
    assert outputs_of(own, classes, stated) == expected


@pytest.mark.parametrize(
    ("own", "classes", "stated", "message"),
    [
        (["0", "1", "2"], CLASSES, [], r"only as the codes 0 to 2.*`file_classes`.*\[high, low, mid\]"),
        (["0", "1", "2"], ["a", "b", "c"], [], "`file_classes`"),
        (["0", "1", "2"], ["1", "2", "10"], [], r"\[1, 2, 10\]"),
        (["H", "L", "M"], CLASSES, [], "not those of `data.classes`.*`file_classes`"),
        (SORTED, CLASSES, CLASSES, "`file_classes` contradicts"),
        (["0", "1"], CLASSES, [], "it has 2 classes"),
        (["0", "1", "2"], CLASSES, ["low", "low", "mid"], "each of `data.classes` once"),
    ],
)
def test_a_match_that_is_in_doubt_stops_and_names_the_key(own, classes, stated, message):
    with pytest.raises(InputError, match=message):
        outputs_of(own, classes, stated)


@pytest.mark.parametrize(
    "settings",
    [{}, {"objective": "multi:softmax"}, {"booster": "gblinear"}, {"multi_strategy": "multi_output_tree"}],
)
def test_xgboost_gives_its_own_probabilities(settings):
    model = xgboost.XGBClassifier(n_estimators=4, n_jobs=1, **settings).fit(X, CODES)
    found = XGBoost(model.get_booster().save_raw("json"), 0).outputs(X.to_numpy())
    assert softmax(found, axis=1) == pytest.approx(model.predict_proba(X), abs=1e-6)


@pytest.mark.parametrize("settings", [{}, {"boosting_type": "rf", "subsample": 0.6, "subsample_freq": 1}])
def test_lightgbm_gives_its_own_probabilities(settings):
    model = lightgbm.LGBMClassifier(n_estimators=4, n_jobs=1, verbosity=-1, **settings).fit(X, ROWS.y)
    found = LightGBM(model.booster_.model_to_string().encode(), 0).outputs(X.to_numpy())
    assert softmax(found, axis=1) == pytest.approx(model.predict_proba(X))


def test_a_network_with_no_labels_has_codes_and_needs_its_softmax():
    weights = numpy_helper.from_array(np.array([[0, 1, 2], [0, 0, -1]], "f4"), "w")
    nodes = [make_node("MatMul", ["x", "w"], ["sum"]), make_node("Softmax", ["sum"], ["out"])]
    assert Onnx(graph(nodes, [weights]), 2).layout.classes == ("0", "1", "2")
    with pytest.raises(InputError, match="as after a softmax"):
        Onnx(graph([make_node("MatMul", ["x", "w"], ["out"])], [weights]), 2)


def test_a_booster_stops_until_its_codes_are_named_and_is_then_frozen_with_them(tmp_path):
    model = lightgbm.LGBMClassifier(n_estimators=4, n_jobs=1, verbosity=-1).fit(X, ROWS.y)
    model.booster_.save_model(path := tmp_path / "model.txt")
    with pytest.raises(InputError, match="`file_classes`"):
        Fitted.of(ROWS, {"file": str(path)})
    with pytest.raises(InputError, match=r"3 classes, not of a yes/no outcome.*`data\.classes`"):
        equation_of(path.read_bytes(), path.name)
    fitted = Fitted.of(ROWS, {"file": str(path), "file_classes": SORTED})
    assert fitted.scores.rank == pytest.approx(model.predict_proba(X)[:, IN_THE_SCALE])
    assert "0 as “high”, 1 as “low” and 2 as “mid”" in fitted.summary.description.method
    assert (probabilities_in(fitreport.predict(fitted.freeze(tmp_path / "m.json"), ROWS)) == fitted.scores.rank).all()


def test_an_onnx_classifier_goes_by_the_labels_in_its_file(tmp_path):
    x = X.to_numpy("f4")
    model = LogisticRegression().fit(x, ROWS.y)
    (path := tmp_path / "model.onnx").write_bytes(to_onnx(model, x[:1]).SerializeToString())
    found = Fitted.of(ROWS, {"file": str(path), "columns": ["a", "b"]}).scores.rank
    assert found == pytest.approx(model.predict_proba(x)[:, IN_THE_SCALE], abs=1e-6)
