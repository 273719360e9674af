"""What R's survival package adds to a formula: `Surv(time, status)` on the left, and `strata(g)` on the right."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from fitreport.errors import InputError
from fitreport.formula.expressions import read, spelling
from fitreport.formula.functions import STRATA
from fitreport.formula.tokens import Token, nesting, tokenise

_ONE_ROW = "Give each case one row, with its predictors as they stood at the start and its time from then on"


def is_surv(tokens: Sequence[Token]) -> bool:
    return len(tokens) > 1 and tokens[0].text in ("Surv", "survival::Surv") and tokens[1].text == "("


def time_and_status(tokens: Sequence[Token]) -> tuple[str, ast.expr]:
    """The column of times, and the expression for the status. Arguments are matched as in R."""
    call = read(tokens)
    if not isinstance(call, ast.Call):
        raise InputError("Surv(time, status) must be the whole left side.")
    given = {str(word.arg): word.value for word in call.keywords}
    kind = given.pop("type", ast.Constant("right"))
    if not (isinstance(kind, ast.Constant) and kind.value in ("right", "mstate", "counting")):
        raise InputError(f"Surv is not offered with type = {spelling(kind)}. Only right-censored times are fitted.")
    free = [word for word in ("time", "time2", "event") if word not in given]
    if unknown := given.keys() - {"time", "time2", "event"}:
        raise InputError(f"Surv does not take the argument `{min(unknown)}`. Write Surv(time, status).")
    if len(given) + len(call.args) > 2:
        raise InputError(
            "the counting-process form Surv(start, stop, event) is not offered: a risk by the horizon needs predictors "
            f"that are known at the start. {_ONE_ROW}, as Surv(time, status)."
        )
    given |= zip(free, call.args, strict=False)
    if len(given) < 2 or "time" not in given:
        raise InputError("Surv needs a time and a status. Write Surv(time, status).")
    if not isinstance(time := given.pop("time"), ast.Name):
        raise InputError(
            f"the time in Surv must be a column, and not {spelling(time)}. Name the column, and give "
            "`data.follow_up.horizon` in its units, which change no hazard ratio. For two dates, use `method: cox` "
            "with `data.follow_up.start` and `end`."
        )
    return time.id, given.popitem()[1]


def calls_strata(tokens: Sequence[Token], place: int) -> bool:
    return tokens[place].text in STRATA and place + 1 < len(tokens) and tokens[place + 1].text == "("


def has_strata(text: str) -> bool:
    tokens = tokenise(text)
    return any(calls_strata(tokens, place) for place in range(len(tokens)))


def with_strata_apart(tokens: list[Token]) -> list[Token]:
    """strata(a, b) as (strata(a) + strata(b)), which has the same baselines."""
    found, start = [], 0
    while start < len(tokens):
        if not calls_strata(tokens, start):
            found.append(tokens[start])
            start += 1
            continue
        name, opening = replace(tokens[start], text="strata"), tokens[start + 1]
        closing, plus = replace(opening, text=")"), replace(opening, text="+")
        own, depth, start = [name, opening], 1, start + 2
        is_several = False
        while depth:
            token, start = tokens[start], start + 1
            parts = depth == 1 and token.text == ","
            own += [closing, plus, name, opening] if parts else [token]
            depth, is_several = depth + nesting(token), is_several or parts
        if is_several and {each.text for each in (*found[-1:], *tokens[start : start + 1])} & {":", "*"}:
            raise InputError("strata of several columns cannot be part of an interaction. Give each its own strata().")
        found += [opening, *own, closing] if is_several else own
    return found
