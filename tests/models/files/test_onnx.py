import numpy as np
import pytest
from model_files import as_read, graph, predictor_of, scores_of
from onnx import numpy_helper
from onnx.helper import make_node
from skl2onnx import to_onnx
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC

from fitreport.errors import InputError
from fitreport.models.files.onnx_file import Onnx

WEIGHTS = numpy_helper.from_array(np.array([[0.02], [-1]], "f4"), "w")


@pytest.fixture
def x(rows):
    return rows[["age", "ratio"]].to_numpy("f4")


@pytest.fixture
def labels(rows):
    return np.where(rows.y, "bad", "good")


def exported(model, x, **options):
    return to_onnx(model, x[:1], options=options or None).SerializeToString()


@pytest.mark.parametrize("zipmap", [True, False])
@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(),
        GaussianNB(),
        RandomForestClassifier(5, max_depth=3, random_state=0),
        GradientBoostingClassifier(n_estimators=5, random_state=0),
        CalibratedClassifierCV(LogisticRegression(), cv=2),
    ],
    ids=lambda model: type(model).__name__,
)
def test_each_class_has_the_probability_that_scikit_learn_gives(x, labels, model, zipmap):
    scorer = Onnx(exported(model.fit(x, labels), x, zipmap=zipmap), 0)
    assert (scorer.layout.classes, scorer.layout.output, scorer.layout.names) == (("bad", "good"), "probability", ())
    assert scorer.outputs(x.astype(float)) == pytest.approx(model.predict_proba(x), abs=1e-5)


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("model", [LinearSVC(), SVC(), RidgeClassifier()], ids=lambda model: type(model).__name__)
def test_margins_are_a_ranking_score_whatever_the_output_is_named(x, labels, model):
    scorer = Onnx(exported(model.fit(x, labels), x), 0)
    assert scorer.layout.output == "score"
    margins = model.decision_function(x)
    assert scorer.outputs(x.astype(float)) == pytest.approx(np.c_[-margins, margins], abs=1e-4)


@pytest.mark.parametrize(
    "encoder",
    [
        OneHotEncoder(handle_unknown="ignore"),
        OneHotEncoder(drop="first"),
        OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1),
    ],
)
def test_a_pipeline_shows_its_levels_and_which_gaps_it_fills(rows, labels, encoder):
    frame = rows.drop(columns="y").astype({"job": object, "zone": int, "age": "f4", "ratio": "f4"})
    frame["age"] = frame.age.mask(frame.index % 5 == 0)
    steps = (SimpleImputer(), ["age"]), (StandardScaler(), ["ratio"]), (encoder, ["job"]), (encoder, ["zone"])
    model = make_pipeline(make_column_transformer(*steps), LogisticRegression(max_iter=500)).fit(frame, labels)
    predictor, read = predictor_of(exported(model, frame), event=0), frame.astype({"zone": "category"})
    assert predictor.equation.text_columns == {"job": ("farm", "office", "shop"), "zone": ("10", "20", "30")}
    assert predictor.equation.needs_values == ("ratio", "job", "zone")
    assert scores_of(predictor, read).values == pytest.approx(model.predict_proba(frame)[:, 0], abs=1e-5)
    assert predictor.can_score(as_read(read[:3].assign(job=["farm", "mine", None]))).tolist() == [True, False, False]


def test_text_that_a_pipeline_fills_may_have_gaps(rows, labels):
    frame = rows[["job"]].astype(object).mask(rows.age < 30, "")
    filler = SimpleImputer(missing_values="", strategy="most_frequent")
    model = make_pipeline(filler, OneHotEncoder(), LogisticRegression()).fit(frame, labels)
    found = scores_of(predictor_of(exported(model, frame)), frame.mask(frame == ""))
    assert found.values == pytest.approx(model.predict_proba(frame)[:, 1], abs=1e-5)


def test_a_forest_that_would_pass_a_gap_in_silence_is_given_none(x, labels):
    forest = RandomForestClassifier(3, max_depth=2, random_state=0).fit(x, labels)
    assert Onnx(exported(forest, x), 0).layout.takes_gaps == (False, False)


@pytest.mark.parametrize("shape", [(None, 2), (1, 2), (7, 2), (None, None)])
@pytest.mark.parametrize(("last", "output"), [("Sigmoid", "probability"), ("Identity", "score")])
def test_a_network_with_one_output_gives_probabilities_only_by_a_sigmoid(x, shape, last, output):
    nodes = [make_node("MatMul", ["x", "w"], ["sum"]), make_node(last, ["sum"], ["out"])]
    scorer, total = Onnx(graph(nodes, [WEIGHTS], shape), 2), x @ [0.02, -1]
    assert scorer.layout.output == output
    expected = 1 / (1 + np.exp(-total)) if last == "Sigmoid" else total
    assert scorer.outputs(x.astype(float))[:, 1] == pytest.approx(expected, abs=1e-6)


def test_a_regressor_and_margins_of_three_classes_are_refused_by_name(rows, x):
    with pytest.raises(InputError, match="an ONNX regressor"):
        Onnx(exported(LinearRegression().fit(x, rows.y), x), 0)
    with pytest.raises(InputError, match="3 outputs for each row do not add up to 1"):
        Onnx(exported(RidgeClassifier().fit(x, rows.job.cat.codes), x), 0)


def test_a_score_that_depends_on_the_other_rows_is_refused():
    nodes = [make_node("MatMul", ["x", "w"], ["sum"]), make_node("Softmax", ["sum"], ["out"], axis=0)]
    with pytest.raises(InputError, match="depends on the other rows"):
        Onnx(graph(nodes, [WEIGHTS]), 0)
