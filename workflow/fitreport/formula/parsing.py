"""From a formula's text and the names of the columns to a `Formula`."""

import ast
import re
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager

from fitreport.errors import InputError, prefixed
from fitreport.formula.algebra import expand
from fitreport.formula.characters import visible
from fitreport.formula.expressions import columns_in, read, spelling
from fitreport.formula.functions import arguments, called
from fitreport.formula.left_side import LeftSide, read_left
from fitreport.formula.limits import MAX_TERMS
from fitreport.formula.names import find_column, plain, quoted, shortened
from fitreport.formula.records import Formula
from fitreport.formula.survival import with_strata_apart
from fitreport.formula.tokens import Token, nesting, tokenise

_MOST_UNKNOWN = 20
_COMPARING = {"<", "<=", ">", ">=", "==", "!=", "%in%", "in", "&", "and", "!", "not"}
_QUOTED = r"`[^`]*`|\"[^\"]*\"|'[^']*'"


def left_side_of(text: str) -> LeftSide | None:
    with _blaming(text):
        return _sides(text)[0]


def left_text(text: str) -> str:
    """The formula's left side as written, or the empty string if it has none."""
    left, right, _ = _sides(text)
    return "" if left is None else text[: text.rindex(right)].rstrip().removesuffix("~").strip()


def parse(text: str, columns: Iterable[str], *, not_in_dot: Iterable[str] = ()) -> Formula:
    """Checks and expands a formula. `.` stands for the columns other than the outcome and `not_in_dot`."""
    columns = list(columns)
    with _blaming(text):
        _refuse_bare_names(text, columns)
        left, right, tokens = _sides(text)
        unknown: dict[str, str] = {}
        outcome = None if left is None else columns_in(_resolved(ast.Name(left.column), columns, unknown))[0].id
        second = left and (left.others or left.trials or left.time)
        left_out = {outcome, "", *not_in_dot, second and find_column(second, columns)}
        words, trees = _stand_ins(
            with_strata_apart(tokens), columns, [column for column in columns if column not in left_out], unknown
        )
        factors = {name: spelling(tree) for name, tree in trees.items()}
        intercept, terms = expand(words, factors)
        if not intercept and not terms:
            raise InputError("it has no terms and no intercept. Write 1 for a model with no predictors.")
        if any(len(term) > 1 and called(trees[name]) == "offset" for term in terms for name in term):
            raise InputError("an offset cannot be part of an interaction. Add it by itself: + offset(...).")
        used = [trees[name] for name in dict.fromkeys(name for term in terms for name in term)]
        names = tuple(dict.fromkeys(node.id for tree in used for node in columns_in(tree)))
        if outcome in names:
            raise InputError(f"the outcome '{outcome}' is also a predictor. Remove it from the right side.")
        if left and (part := left.others or left.time) and find_column(part, columns) in names:
            raise InputError(f"'{part}' is part of the outcome, so it cannot also predict it. Remove it.")
    as_they_are = {node.id for tree in used if not _is_plain_category(tree) for node in columns_in(tree)}
    return Formula(
        outcome=outcome,
        text=right,
        columns=names,
        intercept=intercept,
        terms=tuple(tuple(factors[name] for name in term) for term in terms),
        categorical=tuple(name for name in names if name not in as_they_are),
    )


def _blaming(text: str) -> AbstractContextManager[None]:
    return prefixed(f"In the formula '{shortened(' '.join(text.split()))}', ")


def _sides(text: str) -> tuple[LeftSide | None, str, list[Token]]:
    """The outcome, and the right side as text and as tokens."""
    tokens = tokenise(text)
    tildes = [index for index, token in enumerate(tokens) if token.text == "~"]
    if len(tildes) > 1:
        raise InputError("there is more than one ~. Write outcome ~ predictors.")
    left, right = (tokens[: tildes[0]], tokens[tildes[0] + 1 :]) if tildes else ([], tokens)
    if not right:
        raise InputError("there are no predictors. Name some, or write 1 for a model with none.")
    return read_left(left) if left else None, text[tokens[tildes[0]].end if tildes else 0 :].strip(), right


def _refuse_bare_names(text: str, columns: Sequence[str]) -> None:
    """A bare `income-tax` would otherwise be read as one column less another."""
    bare = re.sub(_QUOTED, "``", text)
    for column in columns:
        unusual = quoted(seen := visible(column)) != seen and re.search(r"[^\W\d]", column) and not column.isalpha()
        if unusual and column in bare and re.search(rf"(?<![\w.]){re.escape(column)}(?![\w.])", bare):
            raise InputError(f"the column '{column}' needs backticks: write {quoted(column)}.")


def _stand_ins(
    tokens: list[Token], columns: list[str], dot: list[str], unknown: dict[str, str]
) -> tuple[list[str], dict[str, ast.expr]]:
    """The right side with a plain name in place of each factor, and the factor that each name stands for."""
    names: dict[str, str] = {}
    trees: dict[str, ast.expr] = {}

    def stand_in(tree: ast.expr) -> str:
        name = names.setdefault(spelling(tree), f"f{len(names)}")
        trees[name] = tree
        return name

    words: list[str] = []
    start = 0
    while start < len(tokens):
        token, end = tokens[start], end_of_factor(tokens, start)
        if token.is_name or end > start + 1:
            words.append(stand_in(_resolved(_with_truths(read(tokens[start:end]), columns), columns, unknown)))
        elif token.text == ".":
            if not 0 < len(dot) < MAX_TERMS:
                raise InputError(f"`.` stands for {len(dot):,} columns. Name the predictors.")
            words += ["(", *" + ".join(stand_in(ast.Name(column)) for column in dot).split(), ")"]
        elif token.kind == "string":
            raise InputError(f"{token.text} is in quotes. A column's name goes in backticks: `{token.text[1:-1]}`.")
        elif token.kind == "number" and token.text in columns and words[-1:] != ["^"] and not _drops_one(words, token):
            raise InputError(f"the column '{token.text}' needs backticks: write {quoted(token.text)}.")
        else:
            words.append("^" if token.text == "**" else token.text)
        start = end
    if unknown:
        *faults, last = unknown.values()
        # The list of columns is given once.
        shared = last.partition(" The columns are")[1:]
        raise InputError(" Also, ".join([*(fault.removesuffix("".join(shared)) for fault in faults), last]))
    return words, trees


def _drops_one(words: list[str], token: Token) -> bool:
    return words[-1:] == ["-"] and token.text == "1"


def end_of_factor(tokens: list[Token], start: int) -> int:
    """A call is one factor, and so is a comparison in brackets. Other brackets group terms."""
    opening = start + (tokens[start].kind == "name")
    if opening == len(tokens) or tokens[opening].text != "(":
        return start + 1
    depth, end, own = 1, opening + 1, set()
    while depth:
        own |= {tokens[end].text} if depth == 1 else set()
        depth, end = depth + nesting(tokens[end]), end + 1
    # (x | g), with nothing compared, is a random effect to most who write it.
    compares = own & _COMPARING or (own & {"|", "or"} and {token.text for token in tokens[start:end]} & _COMPARING)
    return end if opening > start or compares else start + 1


def _with_truths(tree: ast.expr, columns: list[str]) -> ast.expr:
    """T and F as TRUE and FALSE. As in R, a column of that name comes first; `t` does only where no truth is likely."""
    operands, likely = columns_in(tree), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq):
            likely += node.comparators
        elif isinstance(node, ast.Call) and called(node) == "ifelse":
            likely += arguments(node)[0][1:]

    class Truths(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            if node.id not in ("T", "F") or node is tree:
                return node
            is_column = node.id in columns or (node not in likely and plain(node.id) in map(plain, columns))
            return node if node in operands and is_column else ast.Constant(node.id == "T")

    return Truths().visit(tree)


def _resolved(tree: ast.expr, columns: list[str], unknown: dict[str, str]) -> ast.expr:
    """Names that match no column are gathered in `unknown`, so that one message can give them all."""
    nodes = columns_in(tree)
    if not nodes:
        raise InputError(f"{spelling(tree)} uses no column. A column's name goes bare or in backticks, not in quotes.")
    for node in nodes:
        try:
            node.id = find_column(node.id, columns)
        except InputError as error:
            unknown[node.id] = str(error)
            if len(unknown) > _MOST_UNKNOWN:
                raise InputError(f"over {_MOST_UNKNOWN} names match no column. For one, {error}") from None
    return tree


def _is_plain_category(tree: ast.expr) -> bool:
    if not (isinstance(tree, ast.Call) and called(tree) == "C"):
        return False
    [operand], _ = arguments(tree)
    return isinstance(operand, ast.Name) or _is_plain_category(operand)
