"""A model that another program trained and saved, with what was read from it."""

from dataclasses import dataclass
from typing import Literal

Format = Literal["xgboost", "lightgbm", "onnx"]
Output = Literal["log_odds", "probability", "score"]
FORMAT_NAMES: dict[Format, str] = {"xgboost": "XGBoost", "lightgbm": "LightGBM", "onnx": "ONNX"}
MODEL_FILE = ".model"
"""Ends the name of the copy that a run keeps."""


@dataclass(frozen=True, kw_only=True)
class Layout:
    """What a model takes and gives. Its inputs are in the order in which it takes them."""

    names: tuple[str, ...]
    """Of the inputs. Empty if the file names none."""
    levels: tuple[tuple[str, ...], ...]
    """For each input, the levels in the order of their codes. A number has none."""
    takes_gaps: tuple[bool, ...]
    whole: tuple[int, ...] = ()
    """The inputs that must be whole numbers."""
    classes: tuple[str, ...] = ("0", "1")
    output: Output
    """With more than two classes, `log_odds` are against any one baseline, and their softmax is the probabilities."""
    kind: str
    """Such as "12 boosted trees"."""
    remark: str = ""
    """What a reader must know of how it scores, in sentences."""
    has_contributions: bool = False


@dataclass(frozen=True)
class ModelFile:
    format: Format
    name: str
    sha256: str
    layout: Layout
    content: bytes


def model_file_name(model: int) -> str:
    """The name of the kept copy of a model file, which need not be text. It is also its role in the manifest."""
    return f"file-{model + 1}{MODEL_FILE}"
