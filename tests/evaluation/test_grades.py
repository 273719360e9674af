import io

import numpy as np
import pandas as pd
import pytest
from samples import config, simulated

from fitreport.bases import Basis
from fitreport.data.cohort import Grouping, Rows
from fitreport.errors import InputError
from fitreport.evaluation.grades import judge_grades
from fitreport.evaluation.sample import Sample
from fitreport.stages import declarations as declared
from fitreport.stats.cases import Cases
from fitreport.stats.scores import Scores

BY_RATING = {"column": "rating"}


def book(*grades):
    """Each grade is its label, probability, cases and events."""
    rows = [(label, p, int(case < events)) for label, p, cases, events in grades for case in range(cases)]
    return pd.DataFrame(rows, columns=["rating", "p", "y"])


BOOK = book(("C", 0.05, 400, 40), ("B", 0.02, 200, 7), ("AA", 0.01, 150, 0), (None, 0.03, 20, 1))


@pytest.fixture
def files(workflow):
    return lambda settings, frame: workflow(settings, frame)[0].load(declared.FILES)


@pytest.fixture
def table(files):
    def table(frame, **settings):
        text = files(config(**{"score": "p", "grades": BY_RATING} | settings), frame)["grades.csv"]
        return pd.read_csv(io.StringIO(text), dtype={"grade": str}).fillna({"grade": "all"}).set_index("grade")

    return table


def test_grades_rise_with_their_probability_and_carry_the_tests_that_r_gives(table):
    found = table(BOOK)
    assert found.cases.to_dict() == {"AA": 150, "B": 200, "C": 400, "(missing)": 20, "all": 770}
    assert list(found.index) == ["AA", "B", "C", "(missing)", "all"]
    assert list(found.loc["B", ["binomial_p", "jeffreys_p"]]) == pytest.approx([0.108561946926923, 0.0741917598704647])
    assert list(found.holm_p[["B", "C"]]) == pytest.approx([3, 4] * found.binomial_p[["B", "C"]].to_numpy())
    assert list(found.verdict) == ["no_sign", "no_sign", "too_low", "no_sign", "too_low"]


def test_numbered_grades_go_by_probability_and_not_by_number(table):
    assert list(table(book((1, 0.3, 20, 5), (10, 0.01, 20, 1), (2, 0.1, 20, 2))).index) == ["10", "2", "1", "all"]


@pytest.mark.parametrize("formula", ["a + b", "."])
def test_neither_the_profile_nor_the_grades_change_another_table(files, formula):
    frame = simulated().drop(columns="p")
    frame.loc[::7, "g"] = None
    settings = config(formula, data={"holdout": {"fraction": 0.3}}, replicates=30)
    plain = files(settings, frame)
    assert "grades.csv" not in plain
    for more in ({"profile": "credit"}, {"profile": "credit", "grades": {"column": "g"}}):
        graded = files(settings | more, frame)
        assert graded["grades.csv"].count("holdout") > 3
        assert {name: graded[name] for name in plain if name.endswith(".csv")} == {
            name: text for name, text in plain.items() if name.endswith(".csv")
        }


def test_an_edge_belongs_to_the_band_below_and_an_empty_band_keeps_its_row(table):
    found = table(BOOK, grades={"edges": [0.02, 0.07]})
    assert found.cases.to_dict() == {"up to 2%": 350, "2% to 7%": 420, "over 7%": 0, "all": 770}
    assert "holds no cases" in found.note["over 7%"]
    assert found.holm_p["2% to 7%"] == pytest.approx(2 * found.binomial_p["2% to 7%"])


def test_a_fitted_probability_on_an_edge_stays_below_it(table):
    frame = book(("A", 0, 50, 5), ("B", 0, 50, 15))
    found = table(frame, formula="rating", score=None, grades={"edges": [0.1, 0.3]})
    assert list(found.cases) == [50, 50, 0, 100]
    assert "not valid evidence" in found.note["all"]


@pytest.mark.parametrize("risks", [(0.0003, 0.0008, 0.004, 0.015), (0.15, 0.25, 0.4, 0.6)])
def test_the_default_scale_parts_both_low_and_high_default_books(table, risks):
    found = table(book(*(("", p, 50, 1) for p in risks)), grades=None, profile="credit")
    assert (found.cases == 50).sum() == 4


def test_only_held_out_rows_are_tested(table):
    frame = pd.concat([BOOK.assign(part="train"), book(("B", 0.02, 60, 2)).assign(part="test")])
    found = table(frame, data={"holdout": {"column": "part", "value": "test"}})
    assert found.cases[found.cases > 0].to_dict() == {"B": 60, "all": 60}


def test_frequency_weights_give_what_the_rows_written_out_give(table):
    counted = BOOK.groupby(["rating", "p", "y"], dropna=False).size().reset_index(name="w")
    pd.testing.assert_frame_equal(table(counted, data={"weights": {"column": "w", "kind": "frequency"}}), table(BOOK))


@pytest.mark.parametrize("design", [{"cluster": "w"}, {"weights": {"column": "w", "kind": "sampling"}}])
def test_counts_that_are_not_binomial_get_intervals_but_no_test(table, design):
    found = table(BOOK.assign(w=1 + np.arange(len(BOOK)) // 10), data=design)
    assert found[["binomial_p", "jeffreys_p", "holm_p", "verdict"]].isna().all(axis=None)
    assert found.note.str.contains("not binomial").all()
    assert ((found.lower <= found.observed) & (found.observed < found.upper)).all()


def test_a_score_that_is_no_probability_has_one_row_that_says_so(table):
    found = table(BOOK.assign(p=BOOK.p * 1000))
    assert list(found.index) == ["all"]
    assert "not a probability" in found.note["all"]


def test_certain_probabilities_fail_only_when_contradicted(table):
    found = table(book(("safe", 0, 30, 0), ("wrong", 0, 30, 1), ("tiny", 0.0001, 5, 0), ("lost", 1, 10, 10)))
    assert list(found.verdict[:4]) == ["no_sign", "too_low", "no_sign", "no_sign"]
    assert list(found.binomial_p[:4]) == [1, 0, 1, 1]
    assert np.isnan(found.jeffreys_p["safe"])
    assert found.jeffreys_p["tiny"] < 0.05
    assert "comes from the prior" in found.note["tiny"]


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ("ratng", "`grades.column`.*rating"),
        ("id", "770 different values, and the limit is 100"),
        ("blank", "empty in every row"),
        ("y", "is the outcome"),
    ],
)
def test_a_column_that_cannot_hold_grades_is_refused(table, column, message):
    with pytest.raises(InputError, match=message):
        table(BOOK.assign(id=range(len(BOOK)), blank=None), grades={"column": column})


def test_true_probabilities_fail_no_more_often_than_is_claimed():
    random, codes = np.random.default_rng(11), np.repeat(np.arange(10), 300)
    risk, scale = np.geomspace(0.0005, 0.3, 10)[codes], Grouping("rating", tuple("ABCDEFGHIJ"), codes)
    runs = []
    for _ in range(1500):
        cases = Cases.of(random.random(len(risk)) < risk)
        rows = Rows(cases, np.zeros(len(risk), bool), grades=scale)
        runs.append(judge_grades(Sample("m", Basis.EXTERNAL, Scores(risk), cases), rows, None, 0.95))
    assert 0.01 < np.mean([run.too_low > 0 for run in runs]) < 0.05
    assert 0.02 < np.mean([run.overall.verdict == "too_low" for run in runs]) < 0.055
    assert np.mean([run.rejected_alone for run in runs]) == pytest.approx(runs[0].by_chance, abs=0.06)
