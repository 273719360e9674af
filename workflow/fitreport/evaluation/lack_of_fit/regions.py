"""The region of one or two columns in which residuals stray most, as a rule that a formula can hold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import comb

import numpy as np

from fitreport.data.cohort import MISSING
from fitreport.estimates import FEWEST_SHOWN
from fitreport.evaluation.lack_of_fit.variables import Variable
from fitreport.formula.names import number_label
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.stats.slices import Side, worst_slice

MOST_LEVELS, SLICE_BINS, MOST_ROWS_FOR_A_TREE = 200, 10, 50_000


@dataclass(frozen=True)
class Region:
    rule: str
    inside: Bools
    uses: frozenset[str]
    """The data columns that the rule names."""
    choices: float
    """Bonferroni's multiplier for having picked it from all the regions that the tree could have given."""


def find_region(
    cases: Cases, residual: Floats, information: Floats, variables: Sequence[Variable], seed: int
) -> tuple[str, Bools, Floats] | None:
    """Found on half of the cases, in whole clusters. With the rows inside it, and the weights of the other half."""
    random = np.random.default_rng(seed)
    if cases.independent:
        finding = random.binomial(cases.weight.astype(np.int64), 0.5).astype(float)
    else:
        chosen = random.permutation(cases.units) % 2
        finding = cases.weight * (chosen if cases.cluster is None else chosen[cases.cluster])
    region = worst_region(cases, residual, information, variables, finding)
    return (region.rule, region.inside, cases.weight - finding) if region else None


def worst_region(
    cases: Cases, residual: Floats, information: Floats, variables: Sequence[Variable], finding: Floats
) -> Region | None:
    """`finding` has the weights of the cases that grow the tree."""
    rows = np.flatnonzero(finding)
    rows = rows[cases.take(rows).thinned(MOST_ROWS_FOR_A_TREE)]
    variables = [each for each in variables if len(each.levels or ()) < MOST_LEVELS]
    weight = finding[rows]
    thinned = [_codes_for_slices(replace(each, values=each.values[rows]), weight) for each in variables]
    sums = weight * residual[rows], weight / cases.weight[rows] * information[rows], weight
    sides = (
        worst_slice([codes for codes, _ in thinned], [not each.levels for each in variables], *sums)
        if len(rows)
        else []
    )
    if not sides:
        return None
    outer, inner = sides[0], sides[-1]
    if outer.column == inner.column and (variables[outer.column].levels or outer.is_upper == inner.is_upper):
        sides = [inner]
    rules, inside, choices = [], np.ones(len(cases), bool), 1.0
    for side in sides:
        variable, edges = variables[side.column], thinned[side.column][1]
        rule, holds = _condition(variable, side, edges)
        rules.append(rule)
        inside &= holds
        choices *= len(variables) * _ways(variable, side, edges)
    uses = frozenset(name for side in sides for name in variables[side.column].uses)
    return Region(" & ".join(rules), inside, uses, choices)


def _ways(variable: Variable, side: Side, edges: Floats) -> int:
    """The conditions on this column. Sets of levels share alike by their size, and then alike within a size.

    A region of one side has the test of its complement, and one of two can be reached in either order. Each is thus
    counted twice, which pays for trying both depths.
    """
    if variable.levels:
        return (len(variable.levels) - 1 + variable.has_missing) * comb(len(variable.levels), len(side.codes))
    return 2 * len(edges) * (1 + variable.has_missing)


def _codes_for_slices(variable: Variable, weight: Floats) -> tuple[Ints, Floats]:
    """A rule can name neither a missing value nor a level that could point to a person."""
    codes, edges = variable.binned(weight, SLICE_BINS)
    if variable.levels:
        is_named = np.array([False, *(level != MISSING for level in variable.levels)])
        codes = codes * (is_named & (np.bincount(codes, weight, len(is_named)) >= FEWEST_SHOWN))[codes]
    return codes, edges


def _condition(variable: Variable, side: Side, edges: Floats) -> tuple[str, Bools]:
    """As a formula spells it, and the rows that meet it."""
    if variable.levels:
        levels = ", ".join(repr(variable.levels[code - 1]) for code in side.codes)
        rule = f"{variable.factor} == {levels}" if len(side.codes) == 1 else f"{variable.factor} %in% c({levels})"
        return rule, np.isin(variable.values + 1, side.codes)
    if side.is_upper:
        return f"{variable.factor} > {number_label(edge := edges[side.codes[0] - 2])}", variable.values > edge
    return f"{variable.factor} <= {number_label(edge := edges[side.codes[-1] - 1])}", variable.values <= edge
