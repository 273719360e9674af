"""Checks trees in LightGBM's text. LightGBM trusts it: on damaged text it aborts, loops or reads out of bounds."""

import math
import re
from itertools import pairwise

END_OF_TREES = "end of trees\n"
MOST_LEAVES = 1024
OBJECTIVES = {"boosting": "binary sigmoid:1", "forest": "regression\naverage_output"}

_HEAD = re.compile(
    r"tree\nversion=v4\nnum_class=(?P<classes>[0-9]{1,3})\nnum_tree_per_iteration=(?P=classes)\nlabel_index=0\n"
    r"max_feature_idx=(?P<last>[0-9]{1,9})\n"
    r"objective=(?P<objective>[a-z_:0-9 \n]+)\nfeature_names=(?P<names>\w+(?: \w+)*)\n"
    r"feature_infos=(?P<ranges>[\w.:\[\]+-]+(?: [\w.:\[\]+-]+)*)\ntree_sizes=(?P<sizes>[0-9]{1,9}(?: [0-9]{1,9})*)\n\n",
    re.ASCII,
)
_TAIL = re.compile(r"\nfeature_importances:\n.*\nend of parameters\n\npandas_categorical:.*\n", re.DOTALL)
_WHOLE, _REAL = r"-?[0-9]{1,10}", r"-?(?:[0-9]{1,20}(?:\.[0-9]{1,30})?(?:e[+-][0-9]{1,3})?|inf)"
# A tree's lines in order, each with the kind of its numbers.
_LINES = {
    "Tree": _WHOLE,
    "num_leaves": _WHOLE,
    "num_cat": _WHOLE,
    "split_feature": _WHOLE,
    "split_gain": _REAL,
    "threshold": _REAL,
    "decision_type": _WHOLE,
    "left_child": _WHOLE,
    "right_child": _WHOLE,
    "leaf_value": _REAL,
    "leaf_weight": _REAL,
    "leaf_count": _WHOLE,
    "internal_value": _REAL,
    "internal_weight": _REAL,
    "internal_count": _WHOLE,
    "cat_boundaries": _WHOLE,
    "cat_threshold": _WHOLE,
    "is_linear": _WHOLE,
    "shrinkage": _REAL,
}
_OF_CATEGORIES = ("cat_boundaries", "cat_threshold")
_OF_SPLITS = ("split_feature", "split_gain", "threshold", "decision_type", "left_child", "right_child")
_OF_NODES = ("internal_value", "internal_weight", "internal_count")
_TREE = re.compile(
    "".join(
        f"(?:{name}=(?P<{name}>(?:{number}(?: {number})*+)?)\n){'?' if name in _OF_CATEGORIES else ''}"
        for name, number in _LINES.items()
    )
    + "\n\n"
)


def is_sound(text: str, kind: str, columns: int, classes: int = 1) -> bool:
    """Whether it is whole, of this kind, and made of trees that lead every row of so many columns to a leaf."""
    body, _, tail = text.partition(END_OF_TREES)
    objective = OBJECTIVES[kind] if classes == 1 else f"multiclass num_class:{classes}"
    if not ((head := _HEAD.match(body)) and _TAIL.fullmatch(tail)) or head["objective"] != objective:
        return False
    if int(head["classes"]) != classes or len(head["sizes"].split()) % classes:
        return False
    if {int(head["last"]) + 1, len(head["names"].split()), len(head["ranges"].split())} != {columns}:
        return False
    start = head.end()
    for position, size in enumerate(map(int, head["sizes"].split())):
        if not (found := _TREE.fullmatch(body, start, start + size)):
            return False
        tree = {name: [*map(float, numbers.split())] for name, numbers in found.groupdict("").items()}
        if tree["Tree"] != [position] or not (_has_its_sizes(tree) and is_connected(tree) and can_split(tree, columns)):
            return False
        start += size
    return start == len(body)


def leaf_sizes(text: str) -> list[int]:
    """The number of training rows in each leaf of each tree."""
    return [int(count) for line in re.findall(r"^leaf_count=(.*)$", text, re.MULTILINE) for count in line.split()]


def without_ranges(text: str) -> str:
    """LightGBM notes each column's least and greatest value, which no prediction uses."""
    return re.sub(
        r"^feature_infos=.*$", lambda line: re.sub(r"\[\S*]", "[-1e+300:1e+300]", line[0]), text, flags=re.MULTILINE
    )


def _has_its_sizes(tree: dict[str, list[float]]) -> bool:
    leaves = len(tree["leaf_value"])
    return (
        1 <= leaves <= MOST_LEAVES
        and tree["num_leaves"] == [leaves]
        and tree["is_linear"] == [0]
        and len(tree["shrinkage"]) == len(tree["num_cat"]) == 1
        and all(len(tree[name]) == leaves - 1 for name in (*_OF_SPLITS, *_OF_NODES))
        and len(tree["leaf_count"]) == leaves
        and (len(tree["leaf_weight"]) == leaves or leaves == 1)
        and all(map(math.isfinite, tree["leaf_value"]))
    )


def is_connected(tree: dict[str, list[float]]) -> bool:
    """Each leaf, and each split but the first, hangs from one earlier split. Leaves are numbered from -1 down."""
    leaves, sides = len(tree["leaf_value"]), (tree["left_child"], tree["right_child"])
    return leaves == 1 or (
        sorted(sides[0] + sides[1]) == [*range(-leaves, 0), *range(1, leaves - 1)]
        and all(child < 0 or child > split for side in sides for split, child in enumerate(side))
    )


def can_split(tree: dict[str, list[float]], columns: int) -> bool:
    """An odd `decision_type` splits a category. Its threshold then points to a set of levels, stored as bits."""
    ends, bits = tree["cat_boundaries"] or [0], tree["cat_threshold"]
    sets = [threshold for threshold, kind in zip(tree["threshold"], tree["decision_type"], strict=True) if kind % 2]
    return (
        all(0 <= column < columns for column in tree["split_feature"])
        and all(0 <= kind < 12 for kind in tree["decision_type"])
        and tree["num_cat"] == [len(ends) - 1]
        and sorted(sets) == [*range(len(ends) - 1)]
        and (ends[0], ends[-1]) == (0, len(bits))
        and all(start < end for start, end in pairwise(ends))
        and all(0 <= word < 2**32 for word in bits)
    )
