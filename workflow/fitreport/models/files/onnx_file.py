"""ONNX. A graph does not say what its outputs mean, so it is tried on rows that are made up for the purpose."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
import onnx
import onnxruntime

from fitreport.errors import InputError
from fitreport.models.files import onnx_graph
from fitreport.models.files.protocol import Scorer, both_classes, check_width, codes, no_classifier
from fitreport.stats.arrays import Floats
from fitreport.stored.model_file import Layout, Output
from fitreport.words import quoted

TYPES = {"float": "f4", "double": "f8", "float16": "f2", "int64": "i8", "int32": "i4", "bool": "?", "string": "O"}
REAL = ("tensor(float)", "tensor(double)", "tensor(float16)")
GAPS = ("", "nan")
FIRST_MARK = 1_000_003
TRIAL_ROWS = 24
TOLERANCE = 1e-3


@dataclass(frozen=True)
class Input:
    name: str
    dtype: np.dtype
    width: int
    is_flat: bool
    rows: int | None
    """How many it must be given at a time, if that is fixed."""


class Onnx(Scorer):
    def __init__(self, content: bytes, width: int) -> None:
        onnxruntime.disable_telemetry_events()
        model = onnx.load_model_from_string(content)
        onnx_graph.check_safe(model)
        classes = onnx_graph.without_zipmap(model.graph)
        self.session = _session(model)
        given = self.session.get_inputs()
        self.inputs = [_input(each, width if len(given) == 1 else 0) for each in given]
        check_width(sum(each.width for each in self.inputs))
        self.types = [each.dtype for each in self.inputs for _ in range(each.width)]
        self.scores, label = _outputs(self.session.get_outputs())
        classes = classes or onnx_graph.classes_of(model.graph, self.scores, label)
        self.levels: list[tuple[str, ...]] = [() for _ in self.types]
        self.gaps: dict[int, str] = {}
        """The text that stands for a gap, in the inputs that have one."""
        filled = self._trace(model)
        trial = self._trial_rows()
        self.columns = self._run(self.scores, trial).shape[1]
        classes = classes or list(codes(self.columns))
        if len(classes) != max(self.columns, 2):
            raise no_classifier(f"an ONNX model of {len(classes)} classes with {self.columns} outputs for each row")
        output = self._settle_output(trial, label, classes, onnx_graph.source_of(model.graph, self.scores).op_type)
        if onnx_graph.trees_take_gaps(model.graph):
            filled |= {k for k, levels in enumerate(self.levels) if not levels}
        is_named = len(self.inputs) == len(self.types)
        self.layout = Layout(
            names=tuple(each.name for each in self.inputs) if is_named else (),
            levels=tuple(self.levels),
            takes_gaps=tuple(
                k in self.gaps or (k in filled and self._scores_gap(trial, k)) for k in range(len(trial.T))
            ),
            whole=tuple(k for k, dtype in enumerate(self.types) if dtype.kind in "ib"),
            classes=tuple(classes),
            output=output,
            kind="a graph of operators",
            remark=f"Its output {quoted(self.scores)} holds no probabilities." if output == "score" else "",
        )

    def outputs(self, values: Floats) -> Floats:
        found = self._run(self.scores, values)
        if found.shape[1] != self.columns:
            raise InputError(f"its output {quoted(self.scores)} changes its shape from one batch to the next.")
        # Single precision's 0.3 is above the threshold of 0.3, so a number is taken as it prints.
        found = found.astype(float) if found.dtype == float else found.astype(str).astype(float)
        if self.layout.output == "probability":
            return found if found.shape[1] > 1 else np.column_stack([1 - found, found])
        if found.shape[1] == 1 or not self.is_paired:
            return both_classes(found[:, 0] if found.shape[1] == 1 else found[:, 1] - found[:, 0])
        return found[:, ::-1] if self.is_reversed else found

    def _run(self, output: str, values: Floats) -> np.ndarray:
        step = next((each.rows for each in self.inputs if each.rows), len(values))
        filled = np.resize(values, (-(-len(values) // step) * step, values.shape[1]))
        parts = [self.session.run([output], self._feed(part))[0] for part in np.split(filled, len(filled) // step)]
        if any(np.ndim(part) == 0 or len(part) != step for part in parts):
            raise InputError(f"its output {quoted(output)} does not have a row for each row that it is given.")
        return np.concatenate(parts).reshape(len(filled), -1)[: len(values)]

    def _feed(self, values: Floats) -> dict[str, np.ndarray]:
        columns = []
        for k, (column, levels, dtype) in enumerate(zip(values.T, self.levels, self.types, strict=True)):
            if levels:
                labels = np.array([*levels, self.gaps.get(k, "nan")], object)
                if dtype.kind != "O":
                    labels = np.array([*map(int if dtype.kind == "i" else float, levels), np.nan], object)
                column = labels[np.nan_to_num(column, nan=-1).astype(int)]
            columns.append(column.astype(dtype))
        return self._by_input(columns)

    def _by_input(self, columns: list[np.ndarray]) -> dict[str, np.ndarray]:
        ends = accumulate(each.width for each in self.inputs)
        return {
            each.name: columns[end - 1] if each.is_flat else np.column_stack(columns[end - each.width : end])
            for each, end in zip(self.inputs, ends, strict=True)
        }

    def _trace(self, model: onnx.ModelProto) -> set[int]:
        """Sees where a mark in each input arrives. Notes the levels, and returns the inputs that are filled."""
        part, nodes = onnx_graph.up_to_encoders(model)
        rows, filled = next((each.rows for each in self.inputs if each.rows), 1), set()
        marks = {str(FIRST_MARK + k): k for k in range(len(self.types))}
        feed = self._by_input(
            [
                np.full(rows, mark if t.kind == "O" else int(mark)).astype(t)
                for mark, t in zip(marks, self.types, strict=True)
            ]
        )
        for node, given in zip(nodes, _session(part).run(None, feed) if nodes else (), strict=True):
            arrived = {
                marks[mark] for each in given.ravel().tolist() if (mark := str(each).removesuffix(".0")) in marks
            }
            if node.op_type in onnx_graph.FILLERS:
                replaced = onnx_graph.attributes(node).get("replaced_value_float", 0.0)
                filled |= arrived if node.op_type == "IsNaN" or np.isnan(replaced) else set()
                continue
            keys = onnx_graph.keys_of(node)
            for k in arrived:
                if self.types[k].kind == "O" and (gap := sorted({*keys} & {*GAPS})):
                    self.gaps[k] = gap[0]
                self.levels[k] = tuple(dict.fromkeys((*self.levels[k], *(key for key in keys if key not in GAPS))))
        for k, dtype in enumerate(self.types):
            if dtype.kind == "O" and not self.levels[k]:
                raise InputError(
                    f"its input {k + 1} is text, and no encoder lists its levels, so one that it never met would pass "
                    "unseen. Save its predictions as a `score` column."
                )
        return filled

    def _trial_rows(self) -> Floats:
        random = np.random.default_rng(0)
        rows = random.exponential(size=(TRIAL_ROWS, len(self.types))) * np.geomspace(0.01, 1000, TRIAL_ROWS)[:, None]
        rows[1::3] *= random.choice([-1, 1], rows[1::3].shape)
        for k, (levels, dtype) in enumerate(zip(self.levels, self.types, strict=True)):
            if levels or dtype.kind != "f":
                rows[:, k] = random.integers(len(levels) or 2, size=TRIAL_ROWS)
        return rows

    def _settle_output(self, trial: Floats, label: str | None, classes: list[str], last_operator: str) -> Output:
        """Several columns are probabilities if they add up to 1, and one if it comes from a sigmoid."""
        found = self._run(self.scores, trial).astype(float)
        alone = np.concatenate([self._run(self.scores, row[None]) for row in trial])
        if not np.allclose(found, alone, TOLERANCE, TOLERANCE, equal_nan=True):
            raise InputError("its score for a row is random, or depends on the other rows. Export it for inference.")
        if not (usable := np.isfinite(found).all(axis=1)).any():
            raise InputError("it gives no finite score. Save the model again.")
        trial, found = trial[usable], found[usable]
        if found.shape[1] == 1:
            return "probability" if last_operator == "Sigmoid" else "score"
        sums = found.sum(axis=1)
        if np.allclose(sums, 1, 0, TOLERANCE) and found.min() > -TOLERANCE:
            return "probability"
        if self.columns > 2:
            raise InputError(
                f"its {self.columns} outputs for each row do not add up to 1, so they are no probabilities of classes. "
                "Export it with its probabilities, as after a softmax, or save its classes as a `predicted` column."
            )
        self.is_paired = bool(np.ptp(sums) <= TOLERANCE * max(np.abs(found).max(), 1))
        # A support vector machine's margins may be in the reverse order of its classes. Its own labels tell.
        said = self._run(label, trial)[:, 0].astype(str) if label else np.array(classes)[found.argmax(axis=1)]
        self.is_reversed = bool((said == np.array(classes)[found.argmin(axis=1)]).all())
        return "score"

    def _scores_gap(self, trial: Floats, position: int) -> bool:
        row = trial[:1].copy()
        row[0, position] = np.nan
        # The runtime's errors share no base class.
        with suppress(Exception):
            return self.types[position].kind == "f" and bool(np.isfinite(self._run(self.scores, row)).all())
        return False


def _session(model: onnx.ModelProto) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])


def _input(given: Any, listed: int) -> Input:
    """`listed` is its width, if the file leaves that open."""
    kind, shape = given.type.removeprefix("tensor(").removesuffix(")"), given.shape or [None, None]
    if kind not in TYPES or len(shape) > 2:
        raise InputError(f"its input {quoted(given.name)} is not a table of numbers or text, with a row for each case.")
    rows, width = (each if isinstance(each, int) and each > 0 else None for each in (*shape, 1)[:2])
    if not (width := width or listed):
        raise InputError(f"it does not say how many columns {quoted(given.name)} has. List them under `columns`.")
    return Input(given.name, np.dtype(TYPES[kind]), width, len(shape) == 1, rows)


def _outputs(outputs: list[Any]) -> tuple[str, str | None]:
    """The names of the output that holds scores, and of any that holds the predicted class."""
    scores = [each.name for each in outputs if each.type in REAL]
    labels = [each.name for each in outputs if each.type.startswith("tensor(") and each.type not in REAL]
    if len(scores) > 1:
        scores = [name for name in scores if "prob" in name.lower()]
    if len(scores) != 1:
        raise InputError("it does not have one output of scores. Export it with its probabilities and no others.")
    return scores[0], labels[0] if labels else None


SCORER = Onnx
