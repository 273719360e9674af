"""Every key works with `data.classes` or is refused by name."""

import copy

import pytest

from fitreport.config.loading import check_completed, check_config
from fitreport.config.schema import Config
from fitreport.config.schema.classes import YES_NO_ONLY
from fitreport.config.settings import decision_rule
from fitreport.errors import InputError

BASE = {"data": {"path": "d.csv", "outcome": "y", "classes": ["a", "b", "c"]}, "models": {"m": {"formula": "x"}}}
MATRIX = {"c": {"a": 5, "b": 6, "c": 0.5}, "a": {"c": 2, "b": 1}, "b": {"a": 3, "c": 4}}

WORKS = {
    "Config": "format title labels profile data models costs bootstrap cross_validation subgroups lack_of_fit baseline "
    "history as_of margins checks standard_checks when_inconclusive audit bin_rows report",
    "Data": "path sql outcome classes ordered missing not_missing columns header_row row_names multiline "
    "pad_short_rows sheet catalog value_labels match_case separator decimal encoding weights cluster split_clusters "
    "time period date_format outcome_window known_before holdout unseen_levels",
    "Model": "formula method impute learner settings estimator refit columns scores predicted frozen file file_classes",
    "Costs": "matrix currency",
    "Check": "measure at_least at_most worse_than_baseline_by_at_most better_than by_at_least model class group basis "
    "column",
    "Sql": "url url_env query timeout",
    "Weights": "column kind",
    "Holdout": "fraction after column value path",
    "TreeSettings": "trees leaves rows_per_leaf learning_rate",
    "Bootstrap": "replicates seed level",
    "CrossValidation": "folds repeats column forward",
    "LackOfFit": "columns",
    "Margins": "auc auc_loss auc_gap calibration ratio psi",
    "Audit": "owner purpose limits_of_use signatures decision decided review_every findings",
    "Finding": "title severity owner due question closed",
    "Report": "formats sections notes logo css paper partials",
}
"""A new key goes here once it is known to work with classes, and otherwise in `YES_NO_ONLY`."""

FORMULA, SCORE, PRICES = {"formula": "x"}, {"score": "p"}, {"matrix": MATRIX}
REFUSED = {
    "threshold": 0.3,
    "positive_when": "at_or_above",
    "beta": 2,
    "prevalence": 0.1,
    "partial_auc": {"specificity": 0.8},
    "decision_range": [0.1, 0.3],
    "fairness": {"sex": "f"},
    "pool": "site",
    "grades": {"column": "g"},
    "data.positive": "a",
    "data.negative": "a",
    "data.trials": "n",
    "data.follow_up": {"column": "t", "horizon": 5},
    "models.m.score": SCORE,
    "models.m.direction": SCORE | {"direction": "lower"},
    "models.m.probability": SCORE | {"probability": False},
    "models.m.recalibrate": {"scores": {"a": "a", "b": "b", "c": "c"}, "recalibrate": "slope"},
    "models.m.threshold": FORMULA | {"threshold": "youden"},
    "models.m.link": FORMULA | {"link": "probit"},
    "models.m.method": FORMULA | {"method": "firth"},
    "models.m.penalty": FORMULA | {"penalty": "lasso"},
    "models.m.select": FORMULA | {"select": "backward"},
    "models.m.coefficients": FORMULA | {"coefficients": {"x": 1}},
    "models.m.baseline_survival": FORMULA | {"coefficients": {"x": 1}, "baseline_survival": 0.9},
    "models.m.centre": FORMULA | {"coefficients": {"x": 1}, "baseline_survival": 0.9, "centre": 1},
    "models.m.event_class": {"file": "m.json", "event_class": "a"},
    "costs.false_positive": PRICES | {"false_positive": 1},
    "costs.false_negative": PRICES | {"false_negative": "amount"},
    "costs.true_positive": PRICES | {"true_positive": 1},
    "costs.true_negative": PRICES | {"true_negative": 1},
    "costs.prevalence": PRICES | {"prevalence": 0.1},
    "costs.alternatives": PRICES | {"alternatives": {"old": {"fpr": 0.1, "fnr": 0.1}}},
    "checks.1.gap": [{"measure": "auc", "gap": "ratio", "at_least": 0.8}],
}


def config(data=None, **top):
    return check_config(copy.deepcopy(BASE) | {"data": BASE["data"] | (data or {})} | top)


def test_every_key_of_the_schema_is_known_to_work_with_classes_or_is_refused():
    schema = Config.model_json_schema()
    pending, undecided = ["Config"], []
    for group in pending:
        for key, node in (schema if group == "Config" else schema["$defs"][group])["properties"].items():
            works, is_refused = key in WORKS.get(group, "").split(), key in YES_NO_ONLY.get(group, ())
            undecided += [f"{group}.{key}"] if works == is_refused else []
            pending += [name for name in schema["$defs"] if works and f"#/$defs/{name}'" in str(node)]
    assert undecided == []
    assert set(pending) == set(WORKS)


@pytest.mark.parametrize("key", REFUSED)
def test_a_key_with_no_meaning_for_classes_is_refused_by_name(key):
    group, _, own = key.partition(".")
    value = REFUSED[key]
    keys = {group: {own: value} if group == "data" else {"m": value} if group == "models" else value}
    with pytest.raises(InputError, match=f"{key}: .* not go with `data.classes`"):
        config(**keys)


def test_every_refusal_is_tried():
    assert {key for keys in YES_NO_ONLY.values() for key in keys} <= {key.rpartition(".")[2] for key in REFUSED}


@pytest.mark.parametrize(
    ("key", "keys"),
    [
        ("data.ordered", {"data": {"ordered": True}}),
        ("models.m.scores", {"models": {"m": {"scores": {"a": "p"}}}}),
        ("models.m.predicted", {"models": {"m": {"predicted": "p"}}}),
        ("models.m.method", {"models": {"m": FORMULA | {"method": "multinomial"}}}),
        ("models.m.file_classes", {"models": {"m": {"file": "m.json", "file_classes": ["a", "b"]}}}),
        ("costs.matrix", {"costs": PRICES}),
        ("checks.1.class", {"checks": [{"measure": "auc", "class": "a", "at_least": 0.7}]}),
        ("checks.1", {"checks": [{"measure": "weighted_kappa", "at_least": 0.7}]}),
    ],
)
def test_a_key_of_classes_is_refused_for_a_yes_no_outcome(key, keys):
    with pytest.raises(InputError, match=f"{key}: .*needs `data.classes`"):
        config(**keys | {"data": keys.get("data", {}) | {"classes": None}})


def test_a_frozen_model_may_bring_the_classes_but_then_must():
    unsaid = config({"classes": None}, models={"m": {"frozen": "m.json"}}, costs=PRICES)
    with pytest.raises(InputError, match=r"costs\.matrix: it needs `data\.classes`"):
        check_completed(unsaid)


def check(**keys):
    return {"checks": [{"at_least": 0.5} | keys]}


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"data": {"classes": ["a", "b"]}}, "three or more"),
        ({"data": {"classes": list(range(21))}}, "there are 21, and the limit is 20"),
        ({"data": {"classes": ["a", "b", " a"]}}, "'a' is listed twice"),
        ({"data": {"classes": ["1", "2", "1.0"]}}, "'1.0' is listed twice"),
        ({"data": {"classes": ["a", "b", ""]}}, "from 1 to 200 characters"),
        ({"data": {"missing": ["c"]}}, "'c' is in `data.classes` too"),
        ({"data": {"classes": ["a", "b", "b or worse"], "ordered": True}}, "is also the name of a cut"),
        ({"models": {"m": {"scores": {"a": "p", "b": "q"}}}}, "scores: there is no column for 'c'"),
        ({"models": {"m": {"scores": dict.fromkeys("abcd", "p")}}}, "'d' is not in `data.classes`"),
        ({"models": {"m": {"file": "m.json", "file_classes": ["a", "b", "b"]}}}, "list each of `data.classes` once"),
        ({"costs": {"matrix": MATRIX | {"b": {"a": 1}}}}, "no cost for 'b' taken for 'c'"),
        ({"costs": {"matrix": MATRIX | {"b": {"a": 1, "b": 2, "c": 3}}}}, "'b' costs more when it is classed rightly"),
        ({"costs": {"matrix": {actual: dict.fromkeys("abc", 1) for actual in "abc"}}}, "no error costs more"),
        ({"costs": {"matrix": MATRIX | {"b": {"a": "amount", "c": 3}}}}, "costs.matrix.b.a"),
        ({"costs": {"currency": "$"}}, "give `matrix`"),
        ({"report": {"sections": ["summary", "decisions"]}}, "no section `decisions`"),
        ({"report": {"notes": {"threshold": "Cuts"}}}, "no section `threshold`"),
        (check(measure="sensitivity"), "add `class`"),
        (check(measure="ks"), "ks is not given for all the classes together"),
        (check(measure="kappa", **{"class": "a"}), "kappa is not given for one class"),
        (check(measure="auc", **{"class": "d"}), "'d' is not in `data.classes`"),
        (check(measure="auc", **{"class": "b or worse"}), "needs `data.ordered: true`"),
        (check(measure="weighted_kappa"), "needs `data.ordered: true`"),
        (check(measure="kappa", group="g=1") | {"subgroups": ["g"]}, "within a group"),
        (check(measure="brier") | {"models": {"m": {"predicted": "p"}}}, "gives labels alone"),
    ],
)
def test_a_mistake_in_the_keys_of_classes_is_named(keys, words):
    with pytest.raises(InputError) as refusal:
        config(**keys)
    assert words in str(refusal.value)


def test_the_cost_matrix_follows_the_order_of_the_classes_and_an_unnamed_hit_is_free():
    assert decision_rule(config(costs=PRICES)).matrix == ((0, 1, 2), (3, 0, 4), (5, 6, 0.5))


def test_a_saved_config_loads_again_and_shows_only_the_keys_of_its_outcome():
    first = config({"ordered": True}, costs=PRICES, **check(measure="auc", **{"class": "b or worse"}))
    written = first.as_written()
    assert check_config(written).model_dump() == first.model_dump()
    assert not {"beta", "positive_when", "link", "true_positive"} & {
        *written,
        *written["models"]["m"],
        *written["costs"],
    }
    assert "ordered" not in config({"classes": None}).as_written()["data"]
