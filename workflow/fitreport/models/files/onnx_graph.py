"""What an ONNX graph's nodes say: whether it is safe to run, its classes, and what it does with each input."""

from collections.abc import Iterator
from typing import Any

import onnx
from onnx import GraphProto, NodeProto, TensorProto, numpy_helper

from fitreport.errors import InputError
from fitreport.models.files.protocol import no_classifier
from fitreport.words import quoted

STANDARD = ("", "ai.onnx", "ai.onnx.ml")
REGRESSORS = ("LinearRegressor", "SVMRegressor", "TreeEnsembleRegressor")
RESHAPING = ("Identity", "Cast", "Reshape", "Squeeze", "Unsqueeze", "Flatten")
ENCODERS = ("OneHotEncoder", "LabelEncoder", "CategoryMapper")
FILLERS = ("Imputer", "IsNaN")
# A value passes through these as it is, or they only help to say where it goes.
MOVING = (
    *RESHAPING, *FILLERS, "Concat", "Gather", "ArrayFeatureExtractor", "Slice", "Split", "Transpose", "Where", "Equal",
    "Not", "LabelEncoder", "Constant", "ConstantOfShape", "Shape", "Expand",
)  # fmt: skip


def check_safe(message: Any) -> None:
    """Looks through all of the model, with its subgraphs and functions."""
    if isinstance(message, TensorProto):
        if message.data_location == TensorProto.EXTERNAL or message.external_data:
            raise InputError("it keeps its weights in other files, which are never opened. Save it as one file.")
        return
    if isinstance(message, NodeProto) and (message.domain not in STANDARD or message.op_type == "Loop"):
        what = "a loop, which might never end" if message.op_type == "Loop" else "no standard operator"
        raise InputError(
            f"it uses {quoted(f'{message.domain}.{message.op_type}'.lstrip('.'))}, which is {what}. "
            "Export it without, or save its predictions as a `score` column."
        )
    for field, value in message.ListFields():
        if field.message_type:
            for part in [value] if hasattr(value, "ListFields") else value:
                check_safe(part)


def attributes(node: NodeProto) -> dict[str, Any]:
    return {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}


def source_of(graph: GraphProto, name: str) -> NodeProto:
    """The node that computed this tensor, before any change of type or shape. An empty node for an input."""
    made_by = {output: node for node in graph.node for output in node.output}
    while (node := made_by.pop(name, NodeProto())).op_type in RESHAPING:
        name = node.input[0]
    return node


def classes_of(graph: GraphProto, scores: str, label: str | None) -> list[str]:
    """The labels of the columns of `scores`. `label` is the output that holds the predicted class, if one does."""
    node = source_of(graph, label or scores)
    if labels := _listed(node, "classlabels_"):
        return labels
    if node.op_type in REGRESSORS and label is None:
        raise no_classifier("an ONNX regressor")
    stored = {each.name: each for each in graph.initializer}
    if node.op_type in ("ArrayFeatureExtractor", "Gather") and label and node.input[0] in stored:
        return [_text(each) for each in numpy_helper.to_array(stored[node.input[0]]).ravel().tolist()]
    if label is None or node.op_type == "ArgMax":
        return []
    raise InputError("its graph does not show which class each output is of. Export it as a classifier, with ZipMap.")


def without_zipmap(graph: GraphProto) -> list[str]:
    """Makes the tensor behind any map of classes to scores an output in its place, and returns the map's labels."""
    for position, output in enumerate(graph.output):
        if (node := source_of(graph, output.name)).op_type == "ZipMap":
            graph.output[position].CopyFrom(onnx.ValueInfoProto(name=node.input[0]))
            return _listed(node, "classlabels_")
    return []


def keys_of(encoder: NodeProto) -> list[str]:
    if encoder.op_type == "CategoryMapper":
        return _listed(encoder, "cats_strings")
    return _listed(encoder, "cats_") or _listed(encoder, "keys_") or _listed(encoder, "classes_")


def trees_take_gaps(graph: GraphProto) -> bool:
    return any(any(attributes(node).get("nodes_missing_value_tracks_true", ())) for node in graph.node)


def up_to_encoders(model: onnx.ModelProto) -> tuple[onnx.ModelProto, list[NodeProto]]:
    """The nodes that encode levels or fill gaps, and a model whose outputs are what each of them is given."""
    graph = model.graph
    known = {"", *(each.name for each in (*graph.input, *graph.initializer))}
    moving, found = [], []
    for node in _ready(graph, known):
        if node.op_type in ENCODERS + FILLERS:
            found.append(node)
        if node.op_type in MOVING:
            moving.append(node)
            known.update(node.output)
    # Only what leads to one of them is kept, as the rest may fail on values that are no levels.
    needed, kept = {node.input[0] for node in found}, []
    for node in reversed(moving):
        if needed & {*node.output}:
            kept.append(node)
            needed.update(node.input)
    taps = [onnx.helper.make_node("Identity", node.input[:1], [f"given to {k}"]) for k, node in enumerate(found)]
    outputs = [onnx.ValueInfoProto(name=tap.output[0]) for tap in taps]
    part = onnx.helper.make_graph([*reversed(kept), *taps], "inputs", graph.input, outputs, graph.initializer)
    return onnx.helper.make_model(part, opset_imports=model.opset_import, ir_version=model.ir_version), found


def _ready(graph: GraphProto, known: set[str]) -> Iterator[NodeProto]:
    """Each node whose inputs are among `known`, which the caller adds to. Not every file has its nodes in order."""
    waiting = list(graph.node)
    while ready := [node for node in waiting if known.issuperset(node.input)]:
        waiting = [node for node in waiting if not known.issuperset(node.input)]
        yield from ready


def _listed(node: NodeProto, prefix: str) -> list[str]:
    for name, values in attributes(node).items():
        if name.startswith(prefix) and values:
            values = numpy_helper.to_array(values).tolist() if isinstance(values, TensorProto) else values
            return [_text(each) for each in values]
    return []


def _text(value: bytes | str | float) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.7g}"
    return value.decode() if isinstance(value, bytes) else str(value)
