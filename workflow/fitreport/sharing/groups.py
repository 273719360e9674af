"""Leaves out the figures of small groups, in the findings and in the summaries of runs."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from math import isnan, nan

from fitreport.bases import Basis
from fitreport.estimates import FEWEST_SHOWN, Estimate, is_small
from fitreport.evaluation.fairness import Gap
from fitreport.evaluation.flag_rates import counts_every_row
from fitreport.evaluation.questions import Verdicts
from fitreport.evaluation.since_baseline import Change
from fitreport.monitoring.checks import CheckResult
from fitreport.monitoring.monitor import Findings, Monitoring
from fitreport.sharing.rows import RowValues, hidden_among
from fitreport.stored.summary import CheckOutcome, RunSummary, StoredEstimate

WITHHELD = f"figures that would show fewer than {FEWEST_SHOWN} cases are left out"
GAP_FIGURES = ("difference", "lower", "upper", "ratio", "ratio_lower", "ratio_upper")

Key = tuple[str, str]
"""A group as `column=value`, and which of its rows: `holdout`, `expected` for all that were scored, or the others."""
Cell = tuple[Key, str]
"""A group, and one class within it."""


def key_of(group: str, basis: str) -> Key:
    return group, basis if basis in (Basis.HOLDOUT, Basis.EXPECTED) else ""


@dataclass(frozen=True)
class Hidden:
    small: set[Key]
    covering: set[Key]
    """Large groups whose figures, taken from the total, would give those of a small one."""
    cells: set[Cell] = field(default_factory=set)
    """With several classes: each class whose figures are hidden in a group."""

    @classmethod
    def of(cls, sizes: Iterable[tuple[Key, float]], against_subtraction: bool) -> "Hidden":
        wholes: dict[Key, dict[str, float]] = {}
        for (group, part), size in sizes:
            wholes.setdefault((group.partition("=")[0], part), {})[group] = size
        hidden = cls(set(), set())
        for (_, part), groups in wholes.items():
            for group in hidden_among(groups, against_subtraction):
                (hidden.small if is_small(groups[group]) else hidden.covering).add((group, part))
        return hidden

    @property
    def names(self) -> set[str]:
        return {group for group, _ in self.small | self.covering}

    def __call__(self, group: str, basis: str, class_name: str = "") -> bool:
        return (key := key_of(group, basis)) in self.small or key in self.covering or (key, class_name) in self.cells

    def with_cells(self, rows: Iterable[Estimate | StoredEstimate], against_subtraction: bool) -> "Hidden":
        """Hides a class in each group that has few of it. A group's size and a class's total may each give it away."""
        counts = (row for row in rows if row.group and row.class_name and row.measure == "events")
        sizes = {(key_of(row.group, row.basis), row.class_name): row.estimate or 0 for row in counts}
        cells = {cell for cell, size in sizes.items() if is_small(size) or self(*cell[0])}
        totals: dict[object, list[Cell]] = {}
        for cell in sizes if against_subtraction else ():
            (group, part), name = cell
            for total in (cell[0], (group.partition("=")[0], part, name)):
                totals.setdefault(total, []).append(cell)

        def next_smallest(own: list[Cell]) -> Cell | None:
            shown, unseen = [cell for cell in own if cell not in cells], sum(sizes[c] for c in own if c in cells)
            return min(shown, key=lambda cell: (sizes[cell], cell)) if shown and unseen and is_small(unseen) else None

        while covering := next(filter(None, map(next_smallest, totals.values())), None):
            cells.add(covering)
        return replace(self, cells=cells)


def hidden_groups(findings: Findings, rows: RowValues, against_subtraction: bool) -> Hidden:
    def size(group: str, cases: float) -> float:
        # With sampling weights, two rows can stand for many cases.
        column, _, label = group.partition("=")
        individuals = rows.levels.get(column, {}).get(label, cases)
        return min(cases, individuals) if is_small(individuals) else cases

    counts = [((each.name, Basis.HOLDOUT if each.held_out else ""), each.cases) for each in findings.groups]
    scored = (row for each in findings.expected for row in each.estimates if row.measure == "n" and row.group)
    parts = (Basis.EXPECTED,) if findings.data.outcome_type.applies("subgroups") else (Basis.EXPECTED, "")
    counts += [((row.group, part), row.estimate) for row in scored for part in parts]
    hidden = Hidden.of(((key, size(key[0], cases)) for key, cases in counts), against_subtraction)
    # Flag rates also count the rows with no outcome, and a small group may have no others.
    recounted = {key_of(row.group, row.basis) for row in findings.estimates if row.group and counts_every_row(row)}
    wholes = {(group.partition("=")[0], part) for group, part in recounted}
    sizes = (((f"{name}={label}", part), n) for name, part in wholes for label, n in rows.levels.get(name, {}).items())
    of_all = Hidden.of(sizes, against_subtraction)
    both = Hidden(hidden.small | of_all.small, hidden.covering | of_all.covering)
    return both.with_cells(findings.estimates, against_subtraction)


def hidden_in(summary: RunSummary, against_subtraction: bool) -> Hidden:
    """The groups to hide of another run. Only its own figures give their sizes, so a group with none is hidden."""
    figures = [row for rows in (*summary.models.values(), summary.checks) for row in rows if row.group]
    sizes = {key_of(row.group, row.basis): 0.0 for row in figures}
    for rows in summary.models.values():
        sizes |= {key_of(row.group, row.basis): row.estimate or 0 for row in rows if row.measure == "n" and row.group}
    own = (row for rows in summary.models.values() for row in rows)
    return Hidden.of(sizes.items(), against_subtraction).with_cells(own, against_subtraction)


def without_groups(findings: Findings, hidden: Hidden, before: Hidden) -> Findings:
    """`before` is what the baseline hides. A check on a hidden group keeps its verdict, and no figure."""
    names = hidden.names
    expected = (
        replace(each, estimates=tuple(row for row in each.estimates if not hidden(row.group, row.basis)), gaps=())
        for each in findings.expected
    )
    # The report shows no group of 0 cases.
    groups = (
        replace(each, cases=0, events=0) if hidden(each.name, Basis.HOLDOUT if each.held_out else "") else each
        for each in findings.groups
    )
    return replace(
        findings,
        estimates=tuple(row for row in findings.estimates if not hidden(row.group, row.basis, row.class_name)),
        expected=tuple(expected),
        groups=tuple(groups),
        gaps=tuple(kept for gap in findings.gaps if (kept := _disparity(gap, hidden))),
        group_calibrations=tuple(
            each for each in findings.group_calibrations if f"{each.column}={each.label}" not in names
        ),
        verdicts={name: _verdicts(each, hidden) for name, each in findings.verdicts.items()},
        monitoring=_monitoring(findings, hidden, before),
    )


def _verdicts(verdicts: Verdicts, hidden: Hidden) -> Verdicts:
    """A contrast rests on every group of its column, so one hidden group takes them all out."""
    columns = {group.partition("=")[0] for group in hidden.names}
    classes = {(group.partition("=")[0], name) for (group, _), name in hidden.cells}
    places = ((row, row.group.partition("=")[0]) for row in verdicts.groups.contrasts)
    kept = (row for row, column in places if column not in columns and (column, row.class_name) not in classes)
    return replace(verdicts, groups=replace(verdicts.groups, contrasts=tuple(kept)))


def _disparity(gap: Gap, hidden: Hidden) -> Gap | None:
    """A small group's disparity goes. A covering group's keeps its test and, if it is clear, its rough size."""
    keys = {key_of(gap.group, gap.basis), key_of(gap.reference, gap.basis)}
    if keys & hidden.small:
        return None
    if not keys & hidden.covering:
        return gap
    figures = {name: round(getattr(gap, name), 2) if gap.is_clear else nan for name in GAP_FIGURES}
    tests = {name: float(f"{getattr(gap, name):.1g}") for name in ("p_value", "adjusted_p")}
    return replace(gap, **figures, **tests, note=gap.note if gap.is_clear else WITHHELD)  # type: ignore[arg-type]


def _monitoring(findings: Findings, hidden: Hidden, before: Hidden) -> Monitoring:
    monitoring, names, cells = findings.monitoring, before.names, {(key[0], name) for key, name in before.cells}

    def was_hidden(row: CheckResult | Change) -> bool:
        return row.group in names or (row.group, row.class_name) in cells

    with_hidden_reference = {gap.group for gap in findings.gaps if hidden(gap.reference, gap.basis)}

    def checked(check: CheckResult) -> CheckResult:
        # A pooled figure, less this batch's, would give away that of a batch in which the group was small.
        check = replace(check, pooled=None) if check.group else check
        is_hidden = hidden(check.group, check.basis, check.class_name) or (check.against_baseline and was_hidden(check))
        if (is_hidden or (check.gap and check.group in with_hidden_reference)) and not isnan(check.estimate):
            return replace(check, estimate=nan, lower=nan, upper=nan, more_events=nan, note=WITHHELD)
        return check

    if since := monitoring.baseline:
        changes = (
            row for row in since.changes if not (hidden(row.group, row.basis, row.class_name) or was_hidden(row))
        )
        by_period = (each for each in since.by_period if not is_small(each.cases))
        since = replace(since, changes=tuple(changes), by_period=tuple(by_period))
    return replace(monitoring, checks=tuple(map(checked, monitoring.checks)), baseline=since)


def summary_without(summary: RunSummary, hidden: Hidden) -> RunSummary:
    models = {
        name: tuple(row for row in rows if not hidden(row.group, row.basis, row.class_name))
        for name, rows in summary.models.items()
    }
    checks = (blank(check) if hidden(check.group, check.basis, check.class_name) else check for check in summary.checks)
    return replace(summary, models=models, checks=tuple(checks))


def blank(check: CheckOutcome) -> CheckOutcome:
    return replace(check, estimate=None, lower=None, upper=None, more_events=None)
