"""This run's figures less a baseline's."""

from collections.abc import Callable, Collection, Iterable
from math import hypot, nan

from fitreport.analysis.records.estimates import Estimate
from fitreport.analysis.records.monitoring import Change
from fitreport.analysis.records.summary import Figure, RunSummary
from fitreport.stats.intervals import critical_value


def match_models(origins: dict[str, str], baseline: Iterable[str]) -> dict[str, str]:
    """By name; else by the name that a model was frozen under (`origins`); else the only model with the only model."""
    names = list(baseline)
    if len(origins) == len(names) == 1:
        return dict.fromkeys(origins, names[0])
    return {name: name if name in names else origin for name, origin in origins.items() if {name, origin} & set(names)}


def counterpart(name: str, known: Collection[str], key: Callable[[str], object]) -> str:
    """The only one of `known` with the same key. Else, and above all if it is known, the name itself."""
    alike = [] if name in known else [each for each in known if key(each) == key(name)]
    return alike[0] if len(alike) == 1 else name


def changes(
    rows: list[Estimate], baseline: RunSummary, model: str, level: float, group_key: Callable[[str], object]
) -> list[Change]:
    """`model` is the baseline's name for it."""
    stored = {(each.group, each.point, each.measure): each for each in baseline.models[model]}
    known = {group for group, _, _ in stored}
    groups = {group: counterpart(group, known, group_key) for group in {row.group for row in rows}}
    widen = critical_value(level) / critical_value(baseline.level)
    pairs = ((row, stored.get((groups[row.group], row.point, row.measure))) for row in rows)
    return [change(row, before, widen) for row, before in pairs if before is not None]


def change(row: Estimate, before: Figure, widen: float = 1.0) -> Change:
    """Each end combines the two intervals' margins on the sides that push it that way, so that skew carries over."""
    estimate, lower, upper = (
        nan if value is None else value for value in (before.estimate, before.lower, before.upper)
    )
    difference = row.estimate - estimate
    return Change(
        model=row.model,
        group=row.group,
        point=row.point,
        measure=row.measure,
        basis=row.basis,
        baseline_basis=before.basis,
        now=row.estimate,
        before=estimate,
        change=difference,
        lower=difference - hypot(row.estimate - row.lower, widen * (upper - estimate)),
        upper=difference + hypot(row.upper - row.estimate, widen * (estimate - lower)),
    )
