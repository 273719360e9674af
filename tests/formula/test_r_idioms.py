"""Formulas as users of R write them. r/sums.R wrote what R makes of them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from fitreport.errors import InputError
from fitreport.formula import design_matrix, parse, scorable

FOLDER = Path(__file__).parent / "r"
ROWS = pd.read_csv(FOLDER / "rows.csv", dtype=dict.fromkeys(["g", "flag", "short"], "category"))
IN_R = dict(list(pd.read_csv(FOLDER / "sums.csv").groupby("formula")))


@pytest.mark.parametrize("text", (FOLDER / "formulas.txt").read_text().splitlines())
def test_the_design_columns_are_rs(text, build):
    encoding, matrix = build(text, ROWS)
    start, probes = int(encoding.formula.intercept), np.vander(np.arange(1, len(ROWS) + 1) / len(ROWS), 3, True)
    assert_allclose(matrix[:, start:].T @ probes, IN_R[text][["s0", "s1", "s2"]], rtol=1e-9, atol=1e-9)
    assert_allclose(design_matrix(encoding, ROWS[5:6].astype({"g": str}), np.arange(1)), matrix[5:6])
    if text.startswith("cut") and "labels = F" not in text:
        for ours, theirs in zip(encoding.names[1:], IN_R[text].column, strict=True):
            assert theirs.endswith(ours.rpartition("[T.")[2][:-1])


def test_means_breaks_and_positions_are_those_of_the_fitted_rows(build):
    fitted = pd.DataFrame({"x": [0.0, 1, 4, 5, 8, 9], "k": [10, 20, 40] * 2})
    encoding, _ = build("I(x - mean(x)) + cut(x, 3) + as.numeric(factor(k)) + relevel(factor(k), 2)", fitted)
    matrix = design_matrix(encoding, pd.DataFrame({"x": [-50.0, 100], "k": [40, 20]}), np.arange(2))
    assert matrix.tolist() == [[1, -54.5, 0, 0, 3, 0, 1], [1, 95.5, 0, 1, 2, 0, 0]]


@pytest.mark.parametrize(
    "text",
    ["factor(k, levels=1:2, labels=2:3)", "as.numeric(factor(k))", "cut(k, 0:2)", "ifelse(k > 1, log(3 - k), 0)"],
)
def test_a_new_value_with_no_meaning_is_never_scored(text, build):
    encoding, _ = build(text, pd.DataFrame({"k": [1, 2, 1]}))
    new = pd.DataFrame({"k": [1, 3]})
    assert scorable(encoding, new).tolist() == [True, False]
    with pytest.raises(InputError, match="row 8"):
        design_matrix(encoding, new, np.array([7, 8]))


def test_a_column_named_t_comes_before_true():
    assert parse("T + I(x == T) + poly(x, 2, raw=T)", ["x", "T"]).factors == ("T", "I(x == T)", "poly(x, 2, raw=True)")
    assert parse("log(T) + I(x == T)", ["x", "t"]).factors == ("log(t)", "I(x == True)")


def test_names_and_levels_match_whatever_cannot_be_seen(build):
    frame = pd.DataFrame({"a\u200bge": [1.0, 2], "ＢＭＩ": [3.0, 4], "dose": [5.0, 6], "g": ["ｎ", "s"]})
    matrix = build("0 + age + BMI + do\u200bse\u200b + I(g == 'n')", frame)[1]
    assert matrix.tolist() == [[1, 3, 5, 1], [2, 4, 6, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rms::lsp(x, 4)", "'rms::lsp' is not a function"),
        ("splines::log(x)", "'splines::log' is not a function"),
        ("cut(x, quantile(x))", r"quantile\(x\) stands where"),
        ("I(age %/% 10)", "%/% is not an operator"),
        ("I(flag && short)", "&& is not an operator"),
        ("x + (x | g)", "Random effects"),
        ("x + x %in% g", "nesting"),
        ("x + age > 60", r"in brackets, as in \(x > 5\)"),
        ("I(1 < x < 2)", "cannot be chained"),
        ("I(x:age)", "must be a range"),
        ("scale(x, scale=FALSE)", "argument `scale`"),
        ("factor(g, exclude='a')", "argument `exclude`"),
        ("factor(g, ordered=TRUE)", "not offered with `ordered`"),
        ("ns(x, 3, intercept=T)", "not offered with `intercept`"),
        ("factor(k, levels=c(10, 20))", "lack '40', which row"),
        ("factor(k, labels=c('a', 'b'))", "3 levels and 2 `labels`"),
        ("relevel(factor(k), ref=20)", "is a position.*ref='20'"),
        ("cut(age, c(20, 40, 80))", "row 101, where 'age' is 20.*include.lowest"),
        ("cut(age, c(0, 0, 80))", "different numbers"),
        ("relevel(g, c(1, 2))", "must be one level"),
        ("cut(age)", "`breaks`"),
        ("as.numeric(g)", "holds categories"),
        ("I(factor(flag) * 2)", "holds categories"),
        ("ifelse(age > 40, mean(log(age - 40)), 0)", "undefined in row 101"),
        ("ifelse(x > 1, 1)", "does not take"),
        ("log(x, 1)", "undefined"),
        ("cbind(k, age, x) ~ x", "left side cannot be cbind"),
        ("age > x ~ x", "left side cannot be age > x"),
    ],
)
def test_any_other_idiom_is_refused_by_name(text, message, build):
    with pytest.raises(InputError, match=message):
        build(text, ROWS)
