"""XGBoost's JSON and UBJSON."""

import json
import re
from itertools import pairwise
from typing import Any

import numpy as np
import xgboost

from fitreport.errors import InputError
from fitreport.models.files.protocol import Scorer, both_classes, check_width, codes, damaged, no_classifier
from fitreport.numbers import counted
from fitreport.stats.arrays import Floats
from fitreport.stored.model_file import Layout

LOGISTIC = ("binary:logistic", "binary:logitraw", "reg:logistic", "multi:softprob", "multi:softmax")
RANKING = ("binary:hinge", "rank:pairwise", "rank:ndcg", "rank:map")
# The versions that count a level's length in letters and store so many bytes, as JSON and as UBJSON give them.
CUTS_LEVELS = rb'(?s)version(":\s*\[\s*3,\s*[12],|\[#L.{8}i\x03i[\x01\x02])'


class XGBoost(Scorer):
    def __init__(self, content: bytes, width: int) -> None:
        self.booster = xgboost.Booster({"nthread": 1}, model_file=bytearray(content))
        # As XGBoost understood it, whichever form and version it was saved in.
        learner = json.loads(self.booster.save_raw("json").decode(errors="replace"))["learner"]
        objective, sizes = learner["objective"]["name"], learner["learner_model_param"]
        if objective not in LOGISTIC + RANKING:
            raise no_classifier(f"an XGBoost model with the objective {objective}")
        self.groups = max(int(sizes["num_class"]), 1)
        if (self.groups > 1) != objective.startswith("multi:"):
            raise no_classifier(f"an XGBoost model with the objective {objective} and {self.groups} outputs")
        if int(sizes["num_target"]) != 1:
            raise no_classifier(f"an XGBoost model of {sizes['num_target']} outcomes")
        check_width(inputs := int(sizes["num_feature"]))
        booster = learner["gradient_booster"]
        model, is_linear = booster.get("gbtree", booster)["model"], booster["name"] == "gblinear"
        if is_linear and len(model["weights"]) != (inputs + 1) * self.groups:
            raise damaged("its weights do not match its inputs")
        if not is_linear:
            _check_trees(model, inputs, self.groups, booster.get("weight_drop"))
        self.types = learner["feature_types"] or None
        encoded, cuts_levels = model.get("cats", {}).get("enc", ()), bool(re.search(CUTS_LEVELS, content))
        levels = tuple(_levels(each, cuts_levels) for each in encoded) or ((),) * inputs
        if len(levels) != inputs or len(self.types or levels) != inputs:
            raise damaged("its categories do not match its inputs")
        self.rounds, kind, remark = 0, "a linear booster", ""
        if not is_linear:
            self.rounds, kind, remark = _rounds(model["iteration_indptr"], learner["attributes"].get("best_iteration"))
        if objective in RANKING:
            remark = f"{remark} Its objective is {objective}, which gives no probabilities.".strip()
        self.layout = Layout(
            names=tuple(learner["feature_names"]),
            levels=levels,
            takes_gaps=(True,) * inputs,
            whole=tuple(k for k, each in enumerate(self.types or ()) if each == "c"),
            classes=codes(self.groups),
            output="score" if objective in RANKING else "log_odds",
            kind=kind,
            remark=remark,
            has_contributions=not is_linear and all(_leaf_size(tree) == 1 for tree in model["trees"]),
        )

    def outputs(self, values: Floats) -> Floats:
        margins = self._predict(values, output_margin=True)
        return margins if self.groups > 2 else both_classes(margins)

    def contributions(self, values: Floats) -> Floats:
        return self._predict(values, pred_contribs=True)[:, :-1]

    def _predict(self, values: Floats, **what: Any) -> Floats:
        rows = xgboost.DMatrix(values, feature_types=self.types, enable_categorical=True, nthread=1)
        found = self.booster.predict(rows, iteration_range=(0, self.rounds), validate_features=False, **what)
        return found[:, 1].astype(float) - found[:, 0] if self.groups == 2 else found.astype(float)


def _rounds(ends: list[int], best_iteration: str | None) -> tuple[int, str, str]:
    """The rounds to use, and the layout's `kind` and `remark`. Early stopping leaves the later trees in the file."""
    rounds = len(ends) - 1 if best_iteration is None else int(best_iteration) + 1
    if not 0 < rounds < len(ends):
        raise damaged("it lacks the trees of its best iteration")
    used, remark = ends[rounds], ""
    if used < ends[-1]:
        remark = (
            f"It stopped early: {used:,} of the file's {ends[-1]:,} trees {'is' if used == 1 else 'are'} used, "
            "up to its best iteration."
        )
    return rounds, counted(used, "boosted tree"), remark


def _levels(encoded: dict[str, Any], cuts_levels: bool) -> tuple[str, ...]:
    if "offsets" not in encoded:
        return tuple(map(str, encoded["values"]))
    text, ends = bytes(each % 256 for each in encoded["values"]), encoded["offsets"]
    if cuts_levels and not text.isascii():
        raise InputError(
            "a level has a letter beyond ASCII, and XGBoost 3.1 and 3.2 cut such names when they save them. "
            "Train it with ASCII levels, or with codes."
        )
    if ends and (ends[0], ends[-1]) != (0, len(text)):
        raise damaged("the names of its levels are cut")
    return tuple(text[start:end].decode() for start, end in pairwise(ends))


def _leaf_size(tree: dict[str, Any]) -> int:
    return max(int(tree["tree_param"]["size_leaf_vector"]), 1)


def _check_trees(model: dict[str, Any], inputs: int, groups: int, weights: list[float] | None) -> None:
    """XGBoost follows any index that the file gives, and so would loop, or score from stray memory."""
    trees, ends = model["trees"], model["iteration_indptr"]
    if not trees or ends != sorted(ends) or (ends[0], ends[-1]) != (0, len(trees)):
        raise damaged("its trees do not match its rounds")
    if not {*model["tree_info"]} <= {*range(groups)} or (weights is not None and len(weights) != len(trees)):
        raise damaged("its trees do not match its classes or their weights")
    for number, tree in enumerate(trees):
        if not (_leaf_size(tree) in (1, groups) and _leads_to_leaves(tree, inputs)):
            raise damaged(f"tree {number} does not lead every row to a leaf")


def _leads_to_leaves(tree: dict[str, Any], inputs: int) -> bool:
    left, right, seen, waiting = tree["left_children"], tree["right_children"], set(), [0]
    while waiting:
        node = waiting.pop()
        if node in seen or not 0 <= node < len(left) or np.isnan(tree["split_conditions"][node]):
            return False
        seen.add(node)
        if left[node] != -1:
            # XGBoost takes the right child to follow the left.
            if not 0 <= tree["split_indices"][node] < inputs or right[node] != left[node] + 1:
                return False
            waiting += [left[node], right[node]]
    return True


SCORER = XGBoost
