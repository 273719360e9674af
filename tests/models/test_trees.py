import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import simulated

import fitreport
from fitreport import artifacts
from fitreport.formula import parse
from fitreport.models import trees
from fitreport.settings import Learner, ModelSettings
from fitreport.stats.cases import Cases
from fitreport.stored.frozen import FrozenModel, load_frozen

RELEASED = Path(__file__).parents[1] / "stored/format-3/forest.json"
EVENTS = np.array([30, 60, 110, 170, 230, 300])


def grown(frame, cases, kind, **keys):
    recipe = trees.Growing(
        parse(" + ".join(frame), list(frame)), ModelSettings(name="m", learner=Learner(kind, **keys))
    )
    return recipe.fit(frame, cases)


def risks(frame, cases, kind, **keys):
    return grown(frame, cases, kind, **keys).score(frame, cases.row).values


@pytest.mark.parametrize("flagged", [0, 16])
def test_a_forest_whose_trees_often_cannot_split_predicts_as_many_events_as_there_are(flagged):
    frame = pd.DataFrame({"flag": (np.arange(1000) < flagged) * 1.0})
    outcome = np.random.default_rng(0).random(1000) < 0.2 + 0.5 * frame.flag
    assert risks(frame, Cases.of(outcome), "forest").mean() == pytest.approx(outcome.mean(), rel=0.01)


@pytest.mark.parametrize("kind", ["boosting", "forest"])
@pytest.mark.parametrize("column", [pd.Categorical([*"abcdef"] * 2), [*np.arange(6.0)] * 2])
@pytest.mark.parametrize("times", [1, 10**6])
def test_trees_on_counts_find_the_rate_of_each_group(kind, column, times, monkeypatch):
    monkeypatch.setattr(trees, "MOST_WRITTEN_OUT", 2400)
    cases = Cases(np.arange(12) < 6, np.r_[EVENTS, 400 - EVENTS] * float(times), np.arange(12), "frequency")
    assert risks(pd.DataFrame({"g": column}), cases, kind)[:6] == pytest.approx(EVENTS / 400, abs=0.025)


@pytest.mark.parametrize("kind", ["boosting", "forest"])
def test_uneven_counts_give_the_very_trees_of_one_row_a_case(kind):
    rows = simulated(60)
    counts = np.random.default_rng(0).geometric(0.1, 60)
    each, frame = np.repeat(np.arange(60), counts), rows[["a", "b"]]
    counted = replace(Cases.of(rows.y), weight=counts * 1.0, weighting="frequency")
    expected = risks(frame.iloc[each], Cases.of(rows.y.iloc[each]), kind, trees=10)
    assert risks(frame, counted, kind, trees=10)[each] == pytest.approx(expected, abs=1e-9)


def test_a_released_forest_scores_as_it_did_with_its_unsplit_trees():
    found = fitreport.predict(RELEASED, pd.DataFrame({"flag": [0, 1]})).probability
    assert list(found) == [0.13442466606438888, 0.3825308958028961]


@pytest.fixture(scope="module")
def frozen():
    rows = simulated()
    fit = grown(rows[["a", "g"]].astype({"g": "category"}), Cases.of(rows.y), "boosting", trees=3, leaves=8)
    facts = {
        "positive": ("1",),
        "negative": ("0",),
        "threshold": 0.5,
        "positive_when": "above",
        "cases": 9,
        "events": 3,
    }
    return artifacts.to_json(FrozenModel(name="m", outcome="y", equation=fit.equation, **facts))


def with_text(frozen, change, has_checksum=False):
    content = json.loads(frozen)
    stored = content["equation"]["trees"]
    stored["model"] = change(stored["model"])
    if not has_checksum:
        del stored["sha256"]
    return json.dumps(content).encode()


def first_digit(line, digit):
    """It keeps the text's length, so that the sizes of the trees still agree."""

    def change(text):
        place = next(k for k in range(text.index(f"\n{line}="), len(text)) if text[k].isdigit())
        return text[:place] + digit + text[place + 1 :]

    return change


@pytest.mark.parametrize(
    "change",
    [
        *(lambda text, share=share: text[: int(share * len(text))] for share in (0, 0.02, 0.1, 0.3, 0.9)),
        *(first_digit(line, "9") for line in ("num_class", "max_feature_idx", "num_leaves", "num_cat", "Tree")),
        *(first_digit(line, "9") for line in ("split_feature", "left_child", "cat_boundaries", "is_linear")),
        first_digit("left_child", "0"),
        first_digit("decision_type", "1"),
        first_digit("tree_sizes", "1"),
        first_digit("leaf_value", "x"),
        first_digit("leaf_value", "\0"),
        lambda text: text.replace("binary sigmoid:1", "multiclass"),
        lambda text: text.replace("\n", "\r\n"),
    ],
)
def test_damaged_trees_are_refused_before_lightgbm_reads_them(frozen, change):
    with pytest.raises(fitreport.InputError, match="its trees are damaged"):
        load_frozen(with_text(frozen, change), "m.json")


def test_only_the_checksum_tells_a_changed_leaf(frozen):
    assert load_frozen(with_text(frozen, first_digit("leaf_value", "7")), "m.json").equation.trees
    with pytest.raises(fitreport.InputError, match="its trees are damaged"):
        load_frozen(with_text(frozen, first_digit("leaf_value", "7"), has_checksum=True), "m.json")
