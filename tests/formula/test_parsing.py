import random
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

from fitreport.errors import InputError
from fitreport.formula import left_side_of, parse

COLUMNS = ["y", "x", "z", "Fare", "dose mg", "x-z"]


def test_the_left_side_is_optional():
    assert [getattr(left_side_of(text), "column", None) for text in ("y ~ x", "`a ~ b` ~ x", "~ x", "x")] == [
        "y",
        "a ~ b",
        None,
        None,
    ]


def test_the_dot_leaves_out_the_outcome_and_only_used_columns_are_listed():
    formula = parse("y ~ . - z", COLUMNS, not_in_dot=["Fare"])
    assert (formula.text, formula.columns) == (". - z", ("x", "dose mg", "x-z"))


def test_a_name_may_differ_in_case_where_that_is_unambiguous():
    assert parse("Y ~ log(fare)", COLUMNS).terms == (("log(Fare)",),)


def test_only_a_column_that_is_always_inside_c_is_categorical():
    assert parse("C(x) + C(z) + z + C(Fare > 1)", COLUMNS).categorical == ("x",)


def test_awkward_names_are_usable(build):
    names = ["dose mg", "age.yrs", "class", "C", "in", "a`b", "年龄", "log"]
    frame = pd.DataFrame({name: [1.0, 2.0, 2.0] for name in names})
    assert build(".", frame)[0].names == ("Intercept", *names)
    text = "0 + I(`dose mg` + age.yrs + class + C + `in` + `a``b` + 年龄 + log(log))"
    assert build(text, frame)[1][0].item() == 7


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("y ~ x + x^2", r"I\(x\^2\)"),
        ("y ~ x**2", r"I\(x\^2\)"),
        ("y ~ (log(x))^2", r"I\(x\^2\)"),
        ("y ~ Faer", "Did you mean 'Fare'"),
        ("y ~ dose mg", "write `dose mg`"),
        ("y ~ x-z", "write `x-z`"),
        ("y ~ 'x'", "backticks"),
        ("y ~ x z", "operator is missing"),
        ("y ~ x +", "term is missing"),
        ("y ~ x:-z", "term is missing"),
        ("y ~ 2*x", r"inside I\("),
        ("y ~ x + (1 | z)", "cannot stand there"),
        ("y ~ log(x", "never closed"),
        ("y ~ log(x, 2, 3)", "does not take"),
        ("y ~ lg(x)", "Did you mean 'log'"),
        ("y ~ log(bs(x))", "several columns"),
        ("y ~ y + x", "also a predictor"),
        ("y + z ~ x", "one column"),
        ("y ~ 0", "no terms"),
        ("y ~ ", "no predictors"),
        ("y ~ poly(x, 1000000)", "from 1 to 10"),
        ("y ~ " + "(" * 50 + "x" + ")" * 50, "nested"),
        ("y ~ I(" + "-" * 5000 + "x)", "over 300"),
        ("y ~ " + "x + " * 9000 + "x", "characters long"),
        ("y ~ " + "*".join(f"I(x + {i})" for i in range(40)), "expands too far"),
        ("y ~ (. + log(x))^8", "expands too far"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_refused_with_its_remedy(text, message):
    with pytest.raises(InputError, match=message):
        parse(text, COLUMNS)


@pytest.mark.parametrize(
    "term",
    [
        'I(x + (print("ran") or 0))',
        "C(x, ref=print('ran'))",
        "{print('ran')}",
        "I(x.__class__)",
        "I((x).real)",
        "I(x[0])",
        "np.load(x)",
        "I([x for x in z])",
        "I(lambda: x)",
        "log(*x)",
        "log(x, **z)",
    ],
)
def test_code_is_refused_and_not_run(term, capsys):
    with pytest.raises(InputError):
        parse(f"y ~ {term}", COLUMNS)
    assert not capsys.readouterr().out


def test_a_dot_may_stand_for_hundreds_of_columns():
    assert len(parse(".", [f"v{i}" for i in range(900)]).terms) == 900


def test_random_text_gives_a_matrix_or_a_refusal(frame, build):
    pieces = "x z g h k . + + + - : * / ^ 0 1 2 ( ) ) ) I( C( log( bs( poly( , == > 'a' ! [ ] df= ~ TRUE"
    chance, matrices = random.Random(1), []
    for _ in range(5000):
        with suppress(InputError):
            matrices.append(build(" ".join(chance.choices(pieces.split(), k=chance.randint(1, 7))), frame)[1])
    assert matrices
    assert all(len(matrix) == len(frame) and np.isfinite(matrix).all() for matrix in matrices)
