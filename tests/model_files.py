"""Model files for tests, and the scores that fitreport gives from them."""

import numpy as np
from onnx import TensorProto, helper

from fitreport.models.files.loading import equation_of
from fitreport.models.files.predictor import FilePredictor, summary_of
from fitreport.settings import ModelSettings


def predictor_of(content, columns=None, event=1):
    equation = equation_of(bytes(content), "model", columns).with_changes(event=event)
    return FilePredictor(summary_of(equation, ModelSettings(name="m")), equation)


def as_read(frame):
    """As ingestion gives the columns: numbers, or the sorted levels that are present, as text."""
    levels = {name: frame[name].astype(object) for name in frame.select_dtypes(exclude="number")}
    return frame.assign(**{name: each.map(str, "ignore").astype("category") for name, each in levels.items()})


def scores_of(predictor, frame):
    return predictor.score(as_read(frame), np.arange(1, len(frame) + 1))


def graph(nodes, stored=(), shape=(None, 2), domain="ai.onnx.ml"):
    """An ONNX model from the input `x` to the output `out`."""
    given = helper.make_tensor_value_info("x", TensorProto.FLOAT, shape)
    out = helper.make_tensor_value_info("out", TensorProto.FLOAT, None)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(domain, 1)]
    whole = helper.make_graph(nodes, "test", [given], [out], list(stored))
    return helper.make_model(whole, opset_imports=versions, ir_version=8).SerializeToString()
