"""Expands `+ - : * / ^` into terms with formulaic, which sees only stand-ins for the factors."""

from math import comb
from typing import Any

from fitreport.errors import InputError
from fitreport.formula.limits import MAX_ORDER, MAX_PRODUCTS, MAX_TERMS

POWER_HINT = "Outside I(...), ^ and ** cross terms, as in (a + b)^2. For a square, write I(x^2) or poly(x, 2)."
_OPERATORS = ("+", "-", ":", "*", "/", "^")
_NOT_TERMS = {
    "|": "Random effects are not offered: for rows in groups, set `data.cluster`. For 'or', write I(a | b).",
    "%in%": "For nesting, write a / b. For a choice of levels, write (g %in% c('a', 'b')).",
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "!=", "!", "&"), "Put a comparison in brackets, as in (x > 5)."),
    "%%": "Arithmetic goes inside I(...).",
}


def expand(words: list[str], shown: dict[str, str]) -> tuple[bool, list[tuple[str, ...]]]:
    """Whether there is an intercept, and the terms. `shown` gives the user's text for each stand-in in `words`."""
    from formulaic.parser import DefaultFormulaParser

    _check_order(words, shown)
    tree = DefaultFormulaParser().get_ast(" ".join(words).replace("+ -", "-"))
    _check_size(tree)
    terms = [tuple(factor.expr for factor in term.factors) for term in tree.to_terms()]
    if any(len(term) > MAX_ORDER for term in terms):
        raise InputError(f"an interaction joins more than {MAX_ORDER} factors. Use fewer.")
    return ("1",) in terms, sorted((term for term in terms if term != ("1",)), key=len)


def _check_order(words: list[str], shown: dict[str, str]) -> None:
    """formulaic gives a meaning to `a:-b`, `2:x` and `x^2`, and silently drops or scales a term."""
    depth = 0
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        depth += (word == "(") - (word == ")")
        follows_term = before not in ("", "(", *_OPERATORS)
        text = shown.get(word, word)
        if word in _NOT_TERMS:
            raise InputError(f"'{word}' cannot stand there. {_NOT_TERMS[word]}")
        if word in _OPERATORS or word == ")":
            is_sign = (before == "" and word in ("+", "-")) or (before, word) == ("+", "-")
            if not (follows_term or is_sign) or (word != ")" and not after):
                raise InputError(f"a term is missing beside '{word}'. Add one, or remove the sign.")
        elif follows_term:
            raise InputError(f"an operator is missing before '{text}'. Join terms with +.")
        elif before == "^":
            if not (word.isdecimal() and len(word) == 1 and 1 <= int(word) <= MAX_ORDER) or after == "^":
                raise InputError(f"a power must be a whole number from 1 to {MAX_ORDER}. {POWER_HINT}")
        elif word != "(" and word not in shown:
            is_intercept = word in ("0", "1") and not depth and {before, after} <= {"", "+", "-"}
            if not is_intercept:
                raise InputError(f"'{text}' cannot stand there. Arithmetic and comparisons go inside I(...).")


def _check_size(tree: Any) -> None:
    """Bounds the number of terms at every step, without listing them. A long sum is too deep for recursion."""
    nodes = [tree]
    for node in nodes:
        nodes.extend(getattr(node, "args", ()))
    sizes: dict[int, int] = {}
    for node in reversed(nodes):
        if not hasattr(node, "args"):
            sizes[id(node)] = 1
            continue
        left, right = sizes[id(node.args[0])], sizes[id(node.args[-1])]
        if node.operator.symbol == "^":
            power = int(node.args[1].token)
            if left == 1:
                raise InputError(f"a power of a single term is that term again. {POWER_HINT}")
            size = sum(comb(left, k) for k in range(1, power + 1)) if left**power <= MAX_PRODUCTS else MAX_TERMS + 1
        else:
            size = {"-": left, ":": left * right, "*": left * right + left + right}.get(
                node.operator.symbol, left + right
            )
        if size > MAX_TERMS:
            raise InputError(f"it expands too far: the limit is {MAX_TERMS:,} terms. Name the interactions you need.")
        sizes[id(node)] = size


def codings(terms: list[tuple[str, ...]], intercept: bool, categorical: set[str]) -> list[list[list[tuple[str, bool]]]]:
    """For each term, its blocks of columns: each lists factors, and whether each leaves out its reference level.

    That depends only on which factors are categories, so formulaic works it out on two made-up rows.
    """
    factors = list(dict.fromkeys(factor for term in terms for factor in term))
    if intercept and all(len(term) == 1 for term in terms):
        return [[[(factor, factor in categorical)]] for (factor,) in terms]

    import pandas as pd
    from formulaic import SimpleFormula
    from formulaic.parser.types import Factor, Term

    stand_in = {factor: f"f{index}" for index, factor in enumerate(factors)}
    factor_of = {name: factor for factor, name in stand_in.items()}
    rows = pd.DataFrame(
        {name: pd.Categorical(["a", "b"]) if factor in categorical else [0.0, 1.0] for factor, name in stand_in.items()}
    )
    model = [Term([Factor("1", eval_method="literal")])] if intercept else []
    model += [Term([Factor(stand_in[factor], eval_method="lookup") for factor in term]) for term in terms]
    structure = SimpleFormula(model).get_model_matrix(rows, context={}, output="numpy").model_spec.structure
    return [
        [[(factor_of[part.factor.expr], part.reduced) for part in block.factors] for block in term.scoped_terms]
        for term in structure[intercept:]
    ]
