"""LightGBM's text."""

import json
import re
from typing import Any

import lightgbm
import numpy as np

from fitreport.errors import InputError
from fitreport.formula.names import number_label
from fitreport.models.files.protocol import Scorer, both_classes, check_width, codes, damaged, no_classifier
from fitreport.numbers import counted
from fitreport.stats.arrays import Floats
from fitreport.stored import tree_text
from fitreport.stored.model_file import Layout

LOGISTIC = ("binary", "cross_entropy", "multiclass")
RANKING = ("lambdarank", "rank_xendcg", "custom")
LEVELS = "pandas_categorical:"


class LightGBM(Scorer):
    def __init__(self, content: bytes, width: int) -> None:
        body, _, tail = content.decode("utf-8-sig").replace("\r\n", "\n").partition(tree_text.END_OF_TREES)
        settings, is_whole, last = tail.rpartition("end of parameters")
        if not is_whole or not (last.strip() == "" or last.strip().startswith(LEVELS)):
            raise damaged("it is cut short")
        head, *trees = map(_fields, re.split(r"^(?=Tree=)", body, flags=re.MULTILINE))
        objective, *options = head.get("objective", "custom").split()
        if objective == "multiclassova":
            raise InputError(
                "its objective is multiclassova, whose probabilities do not add up to 1. Train it with multiclass, or "
                "save the classes that it predicts as a `predicted` column."
            )
        if objective not in LOGISTIC + RANKING:
            raise no_classifier(f"a LightGBM model with the objective {objective}")
        self.groups = int(head["num_class"])
        if self.groups < 1 or self.groups != int(head["num_tree_per_iteration"]):
            raise damaged("its trees do not match its classes")
        if (self.groups > 1) != (objective == "multiclass"):
            raise no_classifier(f"a LightGBM model with the objective {objective} and {self.groups} outputs")
        check_width(inputs := int(head["max_feature_idx"]) + 1)
        if not trees or len(trees) != len(head["tree_sizes"].split()) or len(trees) % self.groups:
            raise damaged("some of its trees are missing")
        for number, tree in enumerate(trees):
            if not _is_sound(tree, inputs):
                raise damaged(f"tree {number} does not lead every row to a leaf")
        # Without the sizes LightGBM reads the trees in turn, as they were checked.
        self.booster = lightgbm.Booster(model_str=re.sub(r"(?m)^tree_sizes=.*\n", "", body) + tree_text.END_OF_TREES)
        # The raw score is before the sigmoid's slope, and a forest's is the sum of its trees.
        self.scale = float(dict(each.split(":") for each in options).get("sigmoid", 1))
        if not self.scale > 0:
            raise damaged("its sigmoid is not above 0")
        if is_forest := "average_output" in head:
            self.scale /= len(trees) // self.groups
        names, ranges = head["feature_names"].split(" "), head["feature_infos"].split(" ")
        categories = _categories(ranges, settings)
        self.layout = Layout(
            names=() if names == [f"Column_{k}" for k in range(inputs)] else tuple(names),
            levels=_levels(json.loads(last.strip().removeprefix(LEVELS) or "null") or [], categories, ranges),
            takes_gaps=(True,) * inputs,
            whole=tuple(categories),
            classes=codes(self.groups),
            output="score" if objective in RANKING else "log_odds",
            kind=f"a forest of {counted(len(trees), 'tree')}" if is_forest else counted(len(trees), "boosted tree"),
            remark=f"Its objective is {objective}, which gives no probabilities." if objective in RANKING else "",
            has_contributions=all(tree.get("is_linear", "0") == "0" for tree in trees),
        )

    def outputs(self, values: Floats) -> Floats:
        if self.groups > 2:
            return self.scale * np.asarray(self.booster.predict(values, num_threads=1, raw_score=True))
        return both_classes(self._predict(values, raw_score=True)[:, 0])

    def contributions(self, values: Floats) -> Floats:
        return self._predict(values, pred_contrib=True)[:, :-1]

    def _predict(self, values: Floats, **what: Any) -> Floats:
        found = np.reshape(self.booster.predict(values, num_threads=1, **what), (len(values), self.groups, -1))
        return self.scale * (found[:, 0] if self.groups == 1 else found[:, 1] - found[:, 0])


def _fields(block: str) -> dict[str, str]:
    lines = [line.partition("=") for line in block.split("\n") if line]
    if len(fields := {key: value for key, _, value in lines}) < len(lines):
        raise damaged("a line is repeated")
    return fields


def _is_sound(fields: dict[str, str], inputs: int) -> bool:
    tree: dict[str, list[float]] = {"cat_boundaries": [], "cat_threshold": []} | {
        name: [*map(float, numbers.split())] for name, numbers in fields.items()
    }
    leaves = len(tree["leaf_value"])
    return (
        tree["num_leaves"] == [leaves]
        and all(len(tree[name]) == leaves - 1 for name in ("split_feature", "threshold", "left_child", "right_child"))
        and tree_text.is_connected(tree)
        and tree_text.can_split(tree, inputs)
        and all(0 <= column < inputs for column in tree.get("leaf_features", ()))
        and bool(np.isfinite(tree["leaf_value"]).all())
    )


def _categories(ranges: list[str], settings: str) -> list[int]:
    """The inputs that it splits by level. One of no use in training has the range `none`, and is only declared."""
    declared = re.search(r"^\[categorical_feature: ([0-9,]+)]$", settings, re.MULTILINE)
    listed = {*map(int, declared[1].split(","))} if declared else set()
    return [k for k, each in enumerate(ranges) if (k in listed if each == "none" else not each.startswith("["))]


def _levels(lists: list[list[Any]], categories: list[int], ranges: list[str]) -> tuple[tuple[str, ...], ...]:
    """The file lists the levels of each of pandas' categories in turn, and does not say which inputs those were."""
    places = categories
    if len(lists) > len(categories):
        # An ordered category was taken as a number, whose range is that of its codes.
        most = max(map(len, lists))
        places = [k for k, each in enumerate(ranges) if k in categories or _are_codes(each, most)]
    if lists and not (
        len(places) == len(lists)
        and all(_are_codes(ranges[k], len(levels)) for k, levels in zip(places, lists, strict=True))
    ):
        raise InputError(
            f"it lists the levels of {counted(len(lists), 'column')}, and does not show which columns those are. "
            "Train it with each categorical column, and no other, as an unordered pandas category."
        )
    found = dict(zip(places, lists, strict=False))
    return tuple(tuple(map(_label, found.get(k, ()))) for k in range(len(ranges)))


def _are_codes(values: str, levels: int) -> bool:
    """Whether a range, as `[0:2]`, or a list, as `-1:1:0:2`, could be of the codes of so many levels."""
    least = 0 if values.startswith("[") else -1
    return values == "none" or all(float(each) in range(least, levels) for each in values.strip("[]").split(":"))


def _label(level: Any) -> str:
    return number_label(level) if isinstance(level, float) else str(level)


SCORER = LightGBM
