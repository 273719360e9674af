import gzip
import json
import os
import pickle
import re
import zlib

import lightgbm
import numpy as np
import psutil
import pytest
import xgboost
from model_files import graph, predictor_of, scores_of
from onnx import TensorProto, helper, numpy_helper
from onnx.helper import make_node

from fitreport.errors import InputError
from fitreport.models.files import process
from fitreport.models.files.loading import layout_of
from fitreport.models.files.onnx_file import Onnx
from fitreport.stored.reading import read_model_file


@pytest.fixture(scope="module")
def xgboost_json(rows):
    data = xgboost.DMatrix(rows[["age", "ratio"]], rows.y)
    return bytes(xgboost.train({"objective": "binary:logistic", "nthread": 1}, data, 2).save_raw("json"))


@pytest.fixture(scope="module")
def lightgbm_text(rows):
    settings = {"objective": "binary", "num_threads": 1, "verbosity": -1}
    return lightgbm.train(settings, lightgbm.Dataset(rows.drop(columns="y"), rows.y), 2).model_to_string()


def stored(name, values):
    return numpy_helper.from_array(np.array(values), name)


@pytest.mark.parametrize("pack", [bytes, zlib.compress, gzip.compress])
@pytest.mark.parametrize("protocol", [0, 2, 5])
def test_a_pickle_is_refused_unopened_whatever_its_name(tmp_path, protocol, pack):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "opened"), "w")

    with pytest.raises(InputError, match=r"never opened.*save_model"):
        layout_of(pack(pickle.dumps(Trap(), protocol)), "model.json")
    assert not (tmp_path / "opened").exists()


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", b'{"trees": []}', b"\x08\x07\x12\xff", b'{"learner": {'])
def test_what_is_no_model_is_refused(content):
    with pytest.raises(InputError, match=r"^m: it is (not XGBoost's|damaged)"):
        layout_of(content, "m")


@pytest.mark.parametrize(
    ("field", "value"), [("left_children", 0), ("right_children", 10**6), ("split_indices", 9), ("parents", 10**9)]
)
def test_an_xgboost_tree_that_leads_nowhere_is_refused(xgboost_json, field, value):
    model = json.loads(xgboost_json)
    model["learner"]["gradient_booster"]["model"]["trees"][1][field][1] = value
    with pytest.raises(InputError, match="damaged"):
        layout_of(json.dumps(model).encode(), "m")


def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "model")
    with pytest.raises(InputError, match="not a plain file"):
        read_model_file(tmp_path / "model", "the model file")


def test_a_huge_size_is_refused(xgboost_json):
    with pytest.raises(InputError, match="damaged"):
        layout_of(xgboost_json.replace(b'"num_trees":"2"', b'"num_trees":"2000000000"'), "m")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"left_child=\S+", "left_child=0"),
        (r"split_feature=\d+", "split_feature=99"),
        (r"num_leaves=\d+", "num_leaves=2000000000"),
        (r"(?s)Tree=1.*(?=end of trees)", ""),
        (r"(?s)leaf_value=.*", ""),
        (r'(?s)"office".*', ""),
    ],
)
def test_damaged_lightgbm_text_is_refused(lightgbm_text, old, new):
    with pytest.raises(InputError, match="damaged"):
        layout_of(re.sub(old, new, lightgbm_text, count=1).encode(), "m")


def test_onnx_weights_in_another_file_are_not_opened():
    outside = TensorProto(name="w", data_type=TensorProto.FLOAT, dims=[2, 1], data_location=TensorProto.EXTERNAL)
    outside.external_data.add(key="location", value="weights.bin")
    product = make_node("MatMul", ["x", "w"], ["out"])
    for content in (graph([product], [outside]), graph([make_node("Constant", [], ["w"], value=outside), product])):
        with pytest.raises(InputError, match="in other files"):
            Onnx(content, 0)


def test_custom_operators_and_loops_are_refused_by_name():
    with pytest.raises(InputError, match=r"mine\.Run"):
        Onnx(graph([make_node("Run", ["x"], ["out"], domain="mine")], domain="mine"), 0)
    inner = helper.make_graph([make_node("Loop", ["", "", "x"], ["out"])], "inner", [], [])
    with pytest.raises(InputError, match="might never end"):
        Onnx(graph([make_node("If", ["x"], ["out"], then_branch=inner, else_branch=inner)]), 0)


def with_square(side, products):
    """A model that multiplies a square matrix by itself so many times."""
    nodes = [make_node("ConstantOfShape", ["shape"], ["m0"])]
    nodes += [make_node("MatMul", [f"m{k}", "m0"], [f"m{k + 1}"]) for k in range(products)]
    nodes += [make_node("ReduceSum", [f"m{products}"], ["sum"]), make_node("Add", ["x", "sum"], ["out"])]
    return graph(nodes, [stored("shape", [side, side])])


def test_a_model_that_asks_for_too_much_memory_is_refused():
    with pytest.raises(InputError, match=r"cannot use it|out of memory"):
        layout_of(with_square(30_000, 0), "m")


def test_a_model_that_takes_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr(process, "SECONDS", 1)
    with pytest.raises(InputError, match="stopped after"):
        layout_of(with_square(2000, 1000), "m")


def test_a_worker_that_dies_is_a_refusal_and_none_outlives_its_predictor(rows, xgboost_json):
    first, second = predictor_of(xgboost_json), predictor_of(xgboost_json)
    first._process.child.kill()
    with pytest.raises(InputError, match="made XGBoost crash"):
        scores_of(first, rows)
    pid = second._process.child.pid
    del second
    assert not psutil.pid_exists(pid)


@pytest.mark.parametrize(
    ("library", "extra", "content"), [("xgboost", "xgboost", b'{"learner"'), ("onnxruntime", "onnx", b"\x08")]
)
def test_without_an_extra_the_message_has_the_line_to_install(tmp_path, monkeypatch, library, extra, content):
    (tmp_path / f"{library}.py").write_text(f"raise ModuleNotFoundError(name='{library}')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match=re.escape(f"pip install '.[{extra}]'")):
        layout_of(content, "m")


def test_the_worker_starts_with_telemetry_off():
    worker = process.ModelProcess("onnx", graph([make_node("Softmax", ["x"], ["out"])]), 0)
    assert psutil.Process(worker.child.pid).environ()["ORT_DISABLE_TELEMETRY"] == "1"
