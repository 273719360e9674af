"""The faults that the search tries: for each, the columns that would mend it and the terms that a formula needs."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np

from fitreport.evaluation.lack_of_fit.records import Family, Residuals
from fitreport.evaluation.lack_of_fit.regions import MOST_LEVELS, worst_region
from fitreport.evaluation.lack_of_fit.variables import Variable
from fitreport.formula.expressions import spelling, tree_of
from fitreport.formula.functions import BASES, arguments, called
from fitreport.formula.names import number_label
from fitreport.stats.added_columns import Added, Base
from fitreport.stats.arrays import Floats
from fitreport.stats.calibration import KNOTS
from fitreport.stats.splines import spline_columns
from fitreport.words import some_of

Term = tuple[str, ...]

VALUES_FOR_A_SPLINE = 10
WIDEST_PRODUCT = 50
# The products tried may have this many columns in all, and their number times the design's cells this many.
MOST_PRODUCT_COLUMNS, MOST_PRODUCT_WORK = 1000, 2e10


@dataclass(frozen=True)
class Candidate:
    family: Family
    term: str
    along: tuple[Variable, ...]
    columns: Callable[[Base], Floats]
    adds: tuple[Term, ...] = ()
    """Terms for the formula. The last is the remedy, and any before it are what that needs beside it."""
    replaces: str = ""
    """The factor in whose place the remedy stands."""
    given: int = 0
    """How many of the first columns the model lacks, though they are not what is tested."""
    choices: float = 1
    """How many like it the residuals picked it from. Its p-value is multiplied by that."""
    adds_columns: bool = True
    """If not, it has its own `test`, `mend` and `picture`."""

    def test(self, base: Base) -> Added:
        return base.test([(self.columns(base), self.given)])[0]

    def mend(self, base: Base) -> Base:
        return base.with_columns(self.columns(base))

    def picture(self, base: Base, level: float) -> Residuals | None:
        """One that shows it better than the residuals along its variables do."""
        return None

    @property
    def uses(self) -> frozenset[str]:
        return frozenset(name for each in self.along for name in each.uses)


def propose(
    base: Base, variables: Sequence[Variable], crossed: set[frozenset[str]], cost: float = 1
) -> tuple[list[Candidate], str]:
    """`crossed` has the pairs of factors that the model already multiplies. The text says what was left out.

    `cost` is the work of one test, in tests against `base`.
    """
    wide = [each.label for each in variables if each.in_model is None and each.width >= MOST_LEVELS]
    usable = [each for each in variables if each.label not in wide]
    found = [bend for each in usable if (bend := _curvature(each, base.cases.weight))]
    found += [
        Candidate("omitted", each.label, (each,), partial(_constant, each.columns), ((each.factor,),))
        for each in usable
        if each.in_model is None
    ]
    pairs = [
        (first, second)
        for first, second in combinations(usable, 2)
        if not first.uses & second.uses and frozenset([first.factor, second.factor]) not in crossed
    ]
    kept = _within_budget(base, pairs, cost)
    left_out = [f"Left out for having over {MOST_LEVELS} levels: {some_of(wide)}."] if wide else []
    if len(kept) < len(pairs):
        left_out.append(
            f"Of {len(pairs):,} pairs of terms, the search tried {len(kept):,} for an interaction: those of the "
            f"strongest terms, whose product has at most {WIDEST_PRODUCT} columns."
        )
    return [*found, *(_product(*pair) for pair in kept)], " ".join(left_out)


def link_test() -> Candidate:
    return Candidate(
        "link", "", (), lambda base: np.square(base.eta - base.eta.mean() * base.likelihood.has_intercept)[:, None]
    )


def _curvature(variable: Variable, weight: Floats) -> Candidate | None:
    if variable.levels or (variable.in_model is not None and variable.width > 1):
        return None
    x, factor = variable.values, variable.factor
    distinct = np.unique(x[:10_000])
    if len(distinct := distinct[~np.isnan(distinct)]) < VALUES_FOR_A_SPLINE:
        distinct = np.unique(x[~np.isnan(x)])
    if len(distinct) < 3:
        return None
    lacking = variable.width if variable.in_model is None else 0
    knots = np.unique(variable.quantiles(weight, np.array(KNOTS[0])))
    remedy = f"rcs({factor}, 4)"
    if len(distinct) < VALUES_FOR_A_SPLINE or len(knots) < len(KNOTS[0]):
        # With few values, or many rows on one, the knots are spread over the values and not over the rows.
        distinct = np.unique(x[~np.isnan(x)])
        shares = KNOTS[0] if len(distinct) >= VALUES_FOR_A_SPLINE else np.linspace(0, 1, min(len(distinct), 4))
        knots = np.quantile(distinct, shares, method="nearest")
        remedy = f"rcs({factor}, c({', '.join(map(number_label, knots))}))"

    def columns(_: Base) -> Floats:
        bends = spline_columns(
            (np.nan_to_num(x, nan=knots[0]) - knots[0]) / np.ptp(knots), (knots - knots[0]) / np.ptp(knots)
        )[:, 2:]
        return np.hstack([variable.columns, bends]) if lacking else bends

    return Candidate("curvature", variable.label, (variable,), columns, ((remedy,),), factor, lacking)


def _product(first: Variable, second: Variable) -> Candidate:
    lacking = [each for each in (first, second) if each.in_model is None]

    def columns(_: Base) -> Floats:
        products = (first.columns[:, :, None] * second.columns[:, None, :]).reshape(len(first.values), -1)
        return np.hstack([*(each.columns for each in lacking), products]) if lacking else products

    adds = (*((each.factor,) for each in lacking), (first.factor, second.factor))
    term, given = f"{first.label}:{second.label}", sum(each.width for each in lacking)
    return Candidate("interaction", term, (first, second), columns, adds, given=given)


def _within_budget(base: Base, pairs: list[tuple[Variable, Variable]], cost: float) -> list[tuple[Variable, Variable]]:
    """A term's strength is how far the linear predictor goes with it. That is blind to the residuals under test."""
    pairs = [pair for pair in pairs if pair[0].width * pair[1].width <= WIDEST_PRODUCT]
    widths = np.array([first.width * second.width for first, second in pairs])
    room = min(MOST_PRODUCT_COLUMNS, MOST_PRODUCT_WORK / cost / base.likelihood.columns.size)
    if widths.sum() <= room:
        return pairs
    centred, variables = base.eta - base.eta.mean(), {each.label: each for pair in pairs for each in pair}
    strength = {label: float(np.abs(centred @ each.columns).max()) for label, each in variables.items()}
    order = np.argsort([-strength[first.label] * strength[second.label] for first, second in pairs], kind="stable")
    return [pairs[k] for k in np.sort(order[widths[order].cumsum() <= room])]


def find_slice(base: Base, variables: Sequence[Variable]) -> Iterator[Candidate]:
    """All the cases find it and all test it, so nothing hangs on a random split."""
    if found := worst_region(base.cases, base.slope, base.information, variables, base.cases.weight):
        region = Variable(found.rule, found.rule, found.uses, found.inside * 1.0, ("outside", "inside"))
        columns = partial(_constant, region.columns)
        yield Candidate("slice", found.rule, (region,), columns, ((f"I({found.rule})",),), choices=found.choices)


def mended_terms(terms: Sequence[Term], steps: Sequence[Candidate]) -> list[str]:
    """The formula's terms after these remedies.

    A spline takes the place of its straight line, also beside a category, whose product would else be aliased.
    """
    # A frozen model's scores may lack a line that its formula's spline of that column would fit.
    splines = {(_under_spline(term[0]),) for term in terms if len(term) == 1}
    mended = list(dict.fromkeys([*terms, *(term for step in steps for term in step.adds if term not in splines)]))
    bends = {step.replaces: step.adds[0][0] for step in steps if step.replaces}
    numbers = {each.factor for step in steps for each in step.along if not each.levels}
    in_place = [
        term if len(term) > 1 and numbers.issuperset(term) else tuple(bends.get(factor, factor) for factor in term)
        for term in mended
    ]
    return [":".join(term) for term in dict.fromkeys(in_place)]


def _under_spline(factor: str) -> str:
    """What the factor is a spline or polynomial of, or nothing."""
    tree = tree_of(factor)
    return spelling(arguments(tree)[0][0]) if isinstance(tree, ast.Call) and called(tree) in BASES else ""


def _constant(columns: Floats, _: Base) -> Floats:
    return columns
