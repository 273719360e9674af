"""Sentences and tables that must say what the run did."""

import pytest
from report.pages import render, rows, settings, words

from fitreport.config.schema.data import FollowUp
from fitreport.report.tables import TableBuilder
from fitreport.report.view import View


@pytest.mark.parametrize(("formula", "terms"), [("y ~ . - s", "x + `a . b`"), ("y ~ `a . b` + I(x > 0.5)", None)])
def test_a_dot_in_a_formula_is_written_out(analyse, formula, terms):
    frame = rows().assign(**{"a . b": range(0, 840, 7)}) % 5
    text = words(render(*analyse(settings({"m": {"formula": formula}}, replicates=0), frame)))
    assert f"the terms {terms or formula.removeprefix('y ~ ')} (maximum likelihood" in text


def test_an_optimum_picked_without_each_fold_is_not_called_optimistic(analyse):
    config = settings({"m": {"formula": "x"}}, cross_validation={"folds": 4, "repeats": 1})
    text = words(render(*analyse(config, rows())))
    assert "With the threshold picked again without each fold, it is" in text
    assert "That is optimistic" not in text


@pytest.mark.parametrize(
    ("column", "horizon", "expected"), [("Days", 365, "365 days"), ("years", 1, "1 year"), ("t", 5, "5 units of “t”")]
)
def test_a_horizon_is_given_in_its_units(column, horizon, expected):
    assert FollowUp(column=column, horizon=horizon).words == expected


def test_a_table_leaves_out_a_column_with_nothing_in_it(analyse):
    table = TableBuilder(View(*analyse(settings(replicates=0), rows())), "Term", "Error", "p")
    table.add("a", "", "")
    table.add("b", "", "1")
    built = table.build("Terms.")
    assert [column.title for column in built.columns] == ["Term", "p"]
    assert [[cell.text for cell in row] for row in built.rows] == [["a", ""], ["b", "1"]]
