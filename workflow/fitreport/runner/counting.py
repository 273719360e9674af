"""Plans the counting of a Parquet table that is too long to be read row by row."""

from collections.abc import Mapping
from math import inf, nextafter
from pathlib import Path

from fitreport.data.reduction.records import Counting, NotCountable
from fitreport.data.request import Request
from fitreport.errors import prefixed
from fitreport.runner.analysis import Analysis
from fitreport.settings import DecisionRule
from fitreport.stored.baseline import load_distributions

FEWEST_ROWS = 3_000_000
"""A table with no more rows than this is read whole."""
FEWEST_BYTES = 500_000
"""Nor are the footers of a smaller one read, which would slow down a run that has nothing to do."""


def counting_for(
    analysis: Analysis, request: Request, decision: DecisionRule, hashes: Mapping[Path, str]
) -> Counting | str:
    """`hashes` are those of the table's files. Text says why a long table is not counted, or is empty."""
    path = Path(request.data.path)
    is_scored = all(source.given_columns or source.frozen for source in request.models.values())
    if not is_scored or analysis.sizes["data"] < FEWEST_BYTES or sum(map(_rows_in, hashes)) <= FEWEST_ROWS:
        return ""
    from fitreport.data.reduction.choice import counting_of  # Late: it loads pandas.

    is_lower = {_is_lower(analysis, name) for name in analysis.config.models}
    if len(is_lower) > 1:
        return "the models' scores point in opposite directions. Judge each in a run of its own"
    closed_below = is_lower.pop() != decision.inclusive
    with prefixed(f"{path.name}: "):
        try:
            return counting_of(request, hashes, _cuts(analysis, decision, closed_below), closed_below)
        except NotCountable as obstacle:
            return str(obstacle)


def _rows_in(file: Path) -> int:
    """None are counted in another format, or in a damaged file, which is left for its reader to refuse."""
    try:
        with file.open("rb") as source:
            if source.read(4) != b"PAR1":
                return 0
            import pyarrow.parquet as pq  # Late: it loads NumPy.

            return int(pq.read_metadata(source).num_rows)
    except (OSError, ValueError):
        return 0


def _is_lower(analysis: Analysis, name: str) -> bool:
    supplied = getattr(analysis.frozen[name].equation, "score", None) if name in analysis.frozen else None
    return (supplied or analysis.config.models[name]).direction == "lower"


def _cuts(analysis: Analysis, decision: DecisionRule, closed_below: bool) -> list[float]:
    """The scores above which the counts must be exact: thresholds, the edges of grades, and those of the baseline."""
    config = analysis.config
    thresholds = [rule.value for rule in decision.rules.values() if not rule.is_tuned and rule.value is not None]
    thresholds += [each.value for each in decision.earlier.values()]
    if decision.prices and (regrets := decision.prices.regrets) and sum(regrets):
        # Without outcomes, this is the threshold of least cost.
        thresholds.append(regrets[0] / sum(regrets))
    thresholds += decision.decision_range or ()
    cuts = [nextafter(each, -inf) if closed_below else each for each in thresholds]
    if config.tests_grades:
        from fitreport.evaluation.grades import MASTER_SCALE

        cuts += (config.grades and config.grades.edges) or MASTER_SCALE
    if stored := analysis.kept.get("baseline/distributions.json"):
        for each in load_distributions(stored, "The baseline's distributions.json").scores.values():
            cuts += each.edges or ()
    return cuts
