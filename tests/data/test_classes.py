"""Reading an outcome with several classes, and what ingestion finds in it."""

import numpy as np
import pandas as pd
import pytest
import yaml

from fitreport.config.schema import Config
from fitreport.data.ingest import ingest
from fitreport.data.request import request_of
from fitreport.data.starter import starter_config
from fitreport.errors import InputError
from fitreport.outcomes.classes.cases import ClassCases
from fitreport.stored.model_file import Layout

ABC = ["a", "b", "c"]
LABELS = {"m": {"predicted": "x"}}


def table(y, x=None):
    return "y,x\n" + "".join(f"{one},{other}\n" for one, other in zip(y, y if x is None else x, strict=True))


def drawn(rows=900, seed=1, shares=(0.5, 0.3, 0.2)):
    random = np.random.default_rng(seed)
    label = random.choice(3, rows, p=shares)
    return pd.DataFrame({"y": np.array(ABC)[label], "x": random.normal(0.5 * label), "z": random.normal(size=rows)})


@pytest.mark.parametrize(
    ("cells", "classes", "expected"),
    [
        (["Mild", " mild ", "SEVERE", "very  bad"], ["severe", "mild", "Very bad"], [1, 1, 0, 2]),
        (["1.0", "2", "03", "1"], [3, 2, 1], [2, 1, 0, 2]),
        (["1", "2", "3"], ["1.0", "2.0", "3.0"], [0, 1, 2]),
        (["AA", "Aa", "aa"], ["aa", "Aa", "AA"], [2, 1, 0]),
        (["None", "NA", "EU"], ["NA", "EU", "None"], [2, 0, 1]),
        (["a", "NA", "", "b", "?", "c"], ABC, [0, 1, 2]),
    ],
)
def test_labels_are_matched_as_users_save_them(load, cells, classes, expected):
    found = load(table(cells), models=LABELS, outcome="y", classes=classes)
    assert found.rows.cases.label.tolist() == expected
    assert found.frame.x.tolist() == [str(classes[k]) for k in expected]


def test_stored_numbers_and_value_labels_are_matched_by_code_or_label(load, tmp_path):
    frame = pd.DataFrame({"y": [1.0, 3.0, 2.0, np.nan], "x": [1, 2, 3, 4]})
    assert load(frame, classes=[3, 2, 1]).rows.cases.label.tolist() == [2, 0, 1]
    frame[:3].astype(int).to_stata(tmp_path / "d.dta", write_index=False, value_labels={"y": {1: "a", 2: "b", 3: "c"}})
    for classes in (ABC, [1, 2, 3]):
        config = Config(data={"path": "d.dta", "classes": classes}, models={"m": {"formula": "y ~ x"}})
        assert ingest(request_of(config, tmp_path)).rows.cases.label.tolist() == [0, 2, 1]


@pytest.mark.parametrize(
    ("y", "x", "keys", "words"),
    [
        ("abcd", "abca", {}, "the outcome 'y' has 'd', first in row 4"),
        ("abca", "abce", {}, "the column of predictions 'x' has 'e', first in row 4"),
        ("abcA", "abca", {"match_case": True}, "has 'A', first in row 4"),
        ("aaaa", "abca", {}, "only one class, 'a'"),
        (["AA", "Aa", "B"], "BBB", {"classes": ["AA", "B", "C"]}, "has 'Aa', first in row 2"),
        (["AA", "Aa", "aA"], ["AA"] * 3, {"classes": ["AA", "Aa", "aa"]}, "has 'aA', first in row 3"),
    ],
)
def test_a_value_that_is_no_class_is_refused_with_its_row(load, y, x, keys, words):
    with pytest.raises(InputError, match=words):
        load(table(y, x), models=LABELS, outcome="y", **{"classes": ABC} | keys)


def test_an_outcome_with_three_values_and_no_word_on_them_names_both_ways_on(load):
    with pytest.raises(InputError, match=r"`data\.positive`.*`data\.classes`"):
        load(table("abc", "123"))


@pytest.mark.parametrize("left", ["y == 'a'", "cbind(y, z)", "factor(y, levels = c('a', 'b', 'c'))"])
def test_a_left_side_that_chooses_or_counts_events_is_refused(load, left):
    with pytest.raises(InputError, match="chooses or counts events"):
        load(drawn(30), f"{left} ~ x", classes=ABC)


def test_a_class_with_no_rows_stays_in_the_scale_of_given_predictions_and_stops_a_fit(load):
    found = load(table("aabb", "aabc"), models=LABELS, outcome="y", classes=ABC)
    assert (found.rows.cases.classes, found.summary.class_cases) == (3, {"a": 2, "b": 2, "c": 0})
    assert "No row used is of the class 'c'" in found.summary.alerts[0].text
    with pytest.raises(InputError, match="no training row is of the class 'c'"):
        load(table("aabb", "1234"), classes=ABC)


def test_columns_of_probabilities_go_by_class_and_are_no_predictors(load):
    frame = drawn(90).assign(**{name: lambda rows, name=name: 0.1 + 0.7 * (rows.y == name) for name in ABC})
    found = load(frame, models={"m": {"scores": {"c": "c", "a": "a", "b": "b"}}}, outcome="y", classes=["b", "c", "a"])
    assert (found.sources["m"].columns, found.summary.leaks) == (("b", "c", "a"), ())
    with pytest.raises(InputError, match="'a' is given for more than one class"):
        load(frame, models={"m": {"scores": {"c": "c", "a": "a", "b": "a"}}}, outcome="y", classes=ABC)


@pytest.mark.parametrize("keys", [{}, {"weights": {"column": "w", "kind": "frequency"}}, {"cluster": "g"}])
def test_a_random_holdout_keeps_the_share_of_every_class(load, keys):
    frame = pd.DataFrame({"y": np.repeat(ABC, [400, 160, 40]), "x": np.arange(600.0), "w": 2, "g": np.arange(600) // 2})
    summary = load(frame, classes=ABC, holdout={"fraction": 0.25}, **keys).summary
    assert summary.holdout.class_cases == {name: cases / 4 for name, cases in summary.class_cases.items()}


@pytest.mark.parametrize("kind", ["values", "gaps"])
def test_a_column_that_tells_two_later_classes_apart_is_a_leak(load, kind):
    frame = drawn()
    frame["z"] = frame.z + 9 * (frame.y == "c") if kind == "values" else frame.z.mask(frame.y == "c")
    [leak] = load(frame, models={"m": {"formula": "y ~ x + z", "impute": "simple"}}, classes=ABC).summary.leaks
    assert (leak.column, leak.kind, leak.class_name) == ("z", kind, "c")


def test_a_class_of_a_few_rows_shows_a_plain_leak_and_no_doubtful_one(load):
    frame = drawn(400, shares=(0.5, 0.5, 0))
    frame.loc[:5, "y"] = "c"
    for shift, kinds in ((9, ["values"]), (1.5, [])):
        leaks = load(frame.assign(x=frame.z + shift * (frame.y == "c")), classes=ABC).summary.leaks
        assert [leak.kind for leak in leaks] == kinds


def test_a_column_that_gives_a_cut_away_is_a_leak(load):
    label = np.arange(400) % 4
    frame = pd.DataFrame({"y": label, "x": label // 2})
    [leak] = load(frame, classes=[0, 1, 2, 3], ordered=True).summary.leaks
    assert leak.class_name == "2 or worse"


def swapped_loss(frame, column):
    """Gaps in half of c and in none of b, which leave the share of the first class as it was."""
    is_lost = np.where(frame.y == "c", 0.5, np.where(frame.y == "a", 0.2, 0)) > np.random.default_rng(2).random(
        len(frame)
    )
    return frame.assign(**{column: frame[column].mask(is_lost)})


def test_gaps_that_fall_on_one_class_are_noticed(load):
    frame = swapped_loss(drawn(3000), "x")
    dropped = load(frame, classes=ABC).summary
    assert dropped.coverage.shifts_event_rate
    assert "moved the share of “c”" in dropped.alerts[0].text
    [column] = load(frame, models={"m": {"formula": "y ~ x"}}, classes=ABC).summary.missing_values.columns
    assert column.class_name == "c"
    assert column.p_value < 1e-6
    assert column.rate_if_missing == pytest.approx((frame.y[frame.x.isna()] == "c").mean())


def test_outcomes_that_come_late_for_one_class_are_selective(load):
    frame = drawn(3000).assign(x=lambda rows: rows.y.where(rows.z < 1, "a"))
    assert load(swapped_loss(frame, "y"), models=LABELS, outcome="y", classes=ABC).summary.coverage.is_selective
    at_random = frame.assign(y=frame.y.mask(frame.index % 5 == 0))
    assert not load(at_random, models=LABELS, outcome="y", classes=ABC).summary.coverage.is_selective


def test_an_identifier_and_copies_make_clusters_where_only_later_classes_repeat(load):
    frame = drawn(shares=(0.1, 0.45, 0.45))
    assert load(frame, classes=ABC).summary.found_clusters is None
    assert load(pd.concat([frame, frame]), classes=ABC).summary.found_clusters.kind == "copies"
    patient = np.arange(900) // 3
    alike = frame.assign(
        patient_id=patient, x=frame.z, y=frame.y.where(frame.y == "a", np.where(patient % 2, "b", "c"))
    )
    assert load(alike, classes=ABC).summary.found_clusters.column == "patient_id"


def test_spellings_whose_later_classes_differ_are_not_merged(load):
    frame = drawn().assign(x=lambda rows: np.where((rows.y == "b") | ((rows.y == "a") & (rows.z > -0.25)), "Us", "US"))
    with pytest.raises(InputError, match="shares of 'b' differ"):
        load(frame, classes=ABC)


@pytest.mark.parametrize("text", ["x\na\nb\nc\n", "y,x\n,a\n,b\n,c\n", "y,x\nb,a\n,b\n,c\n"])
def test_outcomes_may_be_pending(load, text):
    found = load(text, models=LABELS, outcome="y", classes=ABC)
    assert isinstance(found.rows.cases, ClassCases)
    assert (found.summary.pending_rows, found.summary.outcome_type.names) == (3, tuple(ABC))
    assert not found.summary.outcome_type.applies("calibration")


def test_the_cell_of_a_row_too_young_for_an_outcome_is_not_read(load):
    text = "y,x,day\na,a,2020-01-01\nb,b,2020-01-01\nc,c,2020-01-01\nopen,a,2022-01-01\n"
    found = load(text, models=LABELS, outcome="y", classes=ABC, time="day", outcome_window="1 year")
    assert (found.summary.rows_used, found.summary.pending_rows) == (3, 1)


def proposed(frame, folder):
    frame.to_csv(folder / "data.csv", index=False)
    config = Config.model_validate(yaml.safe_load(starter_config(folder / "data.csv", folder)))
    assert ingest(request_of(config, folder)).summary.rows_used == len(frame)
    return config


def test_init_proposes_grades_in_their_order_before_a_plain_yes_no_column(tmp_path):
    frame = drawn(200).replace({"a": "high", "b": "low", "c": "medium"}).rename(columns={"y": "severity"})
    config = proposed(frame.assign(sex=["f", "m"] * 100)[["sex", "x", "severity", "z"]], tmp_path)
    assert (config.data.classes, config.data.ordered) == (["low", "medium", "high"], True)
    assert config.models["model"].formula == "sex + x + z"


def test_init_keeps_to_a_yes_no_outcome_with_a_telling_name(tmp_path):
    frame = drawn(200).rename(columns={"y": "class"}).assign(survived=[0, 1] * 100)
    assert proposed(frame[["survived", "x", "class"]], tmp_path).data.outcome == "survived"


@pytest.mark.parametrize(("labels", "asks"), [(("c", "a", "b"), False), (("0", "1", "2"), True)])
def test_init_proposes_a_files_classes_and_never_guesses_what_its_codes_stood_for(tmp_path, labels, asks):
    drawn(60).to_csv(tmp_path / "data.csv", index=False)
    layout = Layout(names=("x",), levels=((),), takes_gaps=(True,), classes=labels, output="log_odds", kind="trees")
    told = []
    text = starter_config(tmp_path / "data.csv", tmp_path, told.append, (tmp_path / "m.json", layout))
    config = Config.model_validate(yaml.safe_load(text))
    assert (config.data.classes, config.models["model"].file_classes) == (ABC, None)
    assert any("`file_classes`" in each for each in told) == asks


def test_init_finds_probabilities_by_their_names_or_else_predicted_classes(tmp_path):
    frame = drawn(200).assign(pred=drawn(200, seed=2).y)
    assert proposed(frame, tmp_path).models["pred"].predicted == "pred"
    assert proposed(frame.assign(pred=frame.pred.mask(frame.index < 3, "d")), tmp_path).data.classes == [*ABC, "d"]
    frame[[".pred_c", ".pred_a", ".pred_b"]] = np.random.default_rng(1).dirichlet([1, 1, 1], 200)
    assert proposed(frame, tmp_path).models["model"].scores == {name: f".pred_{name}" for name in ABC}
