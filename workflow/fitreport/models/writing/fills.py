"""The columns that an equation takes, each with what stands for a missing value."""

import numpy as np

from fitreport.formula.names import quoted as spelt
from fitreport.models.written import Input
from fitreport.numbers import MINUS, exact
from fitreport.stats.chained import RIDGE
from fitreport.stored.equations import Equation, Moments
from fitreport.words import quoted

MOST_REGRESSORS, DIGITS = 25, 8
TOGETHER = (
    "Where a row lacks several values, solve their equations together, with each [condition] of a missing category as "
    "an unknown. Then a category takes the level that scores highest, and a number that the model takes as a category "
    "takes the nearest level."
)


def inputs_of(equation: Equation) -> tuple[Input, ...]:
    found, imputation = [], equation.imputation
    regressions = _regressions(imputation.moments) if imputation and imputation.moments else {}
    for name in equation.formula.columns:
        fill, limits = regressions.get(name, ("", ""))
        if imputation and not fill:
            value = imputation.fills[name]
            fill = quoted(value) if isinstance(value, str) else exact(float(f"{value:.12g}"))
        found.append(Input(spelt(name), name, equation.text_columns.get(name, ()), fill, limits))
    return tuple(found)


def _regressions(moments: Moments) -> dict[str, tuple[str, str]]:
    """By column: its best linear prediction from all the others, and the limits that a number is then kept within."""
    owners = np.array([name for name, levels in moments.levels.items() for _ in levels or ("",)])
    if len(owners) > MOST_REGRESSORS:
        return dict.fromkeys(moments.levels, ("its prediction from the others, by the frozen model's moments", ""))
    texts = [
        f"[{spelt(name)} = {quoted(level)}]" if levels else spelt(name)
        for name, levels in moments.levels.items()
        for level in levels or ("",)
    ]
    means, covariance = np.array(moments.means), np.array(moments.covariance)
    spread = np.sqrt(np.where(np.diag(covariance) > 0, np.diag(covariance), 1))
    correlation, found = covariance / np.outer(spread, spread), {}
    for name, levels in moments.levels.items():
        own, others = np.flatnonzero(owners == name), np.flatnonzero(owners != name)
        among = correlation[np.ix_(others, others)] + RIDGE * np.eye(len(others))
        slopes = np.linalg.solve(among, correlation[np.ix_(others, own)]) / spread[others, None] * spread[own]
        sums = []
        for k, column in zip(own, slopes.T, strict=True):
            terms = (
                f" {MINUS if b < 0 else '+'} {_short(abs(b))} × {texts[j]}" for j, b in zip(others, column, strict=True)
            )
            sums.append(f"{texts[k]} := {_short(means[k] - means[others] @ column)}{''.join(terms)}")
        limits = "" if levels else f"{exact(moments.least[own[0]])} to {exact(moments.greatest[own[0]])}"
        found[name] = "; ".join(sums), limits
    return found


def _short(value: float) -> str:
    return exact(float(f"{value:.{DIGITS}g}"))
