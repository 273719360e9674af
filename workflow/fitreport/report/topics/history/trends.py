"""The history's records arranged as one series for each measure, as its table and figures read them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite, nan

from fitreport.bases import Basis
from fitreport.estimates import Estimate
from fitreport.monitoring.baseline import as_estimate
from fitreport.monitoring.checks import CheckResult
from fitreport.numbers import exact
from fitreport.report import tables
from fitreport.report.topics.baseline import answer as baseline_answer
from fitreport.report.topics.checks import answer as checks_answer
from fitreport.report.view import View
from fitreport.report.wording import grouped
from fitreport.stats.measures import MEASURES
from fitreport.stored.events import Event
from fitreport.stored.summary import RunSummary, StoredEstimate

MOST_TRENDS, MOST_EVIDENCE = 6, 4

Subject = tuple[str, str, str, str, str]
"""Model, group, class and measure; and for a check's own figure, its kind of gap or its predictor."""


@dataclass(frozen=True)
class Limit:
    value: float
    label: str
    from_baseline: bool


@dataclass(frozen=True)
class Trend:
    model: str
    group: str
    measure: str
    figures: tuple[StoredEstimate | None, ...]
    """One for each record; None where that run lacks it."""
    limits: tuple[Limit, ...]
    detail: str = ""
    began: str = ""
    """The batch at which a failed standard check's change most likely began."""

    @property
    def rows(self) -> list[Estimate | None]:
        return [as_estimate(each) if each else None for each in self.figures]


def every_trend(view: View) -> list[Trend]:
    """The checked measures, worst first; or else the headline ones. One that no run could compute is left out."""
    if not view.history:
        return []
    checked = grouped(
        ((c.model, c.group, _class_of(c), c.measure, c.gap or c.column), c)
        for c in checks_answer.worst_first(view)
        if c.measure in MEASURES and (not c.standard or (_is_main(c) and not c.column))
    )
    headline: dict[Subject, list[CheckResult]] = {
        (name, "", "", measure, ""): []
        for measure in view.profile.followed
        for name in [model.name for model in view.lead_first] or view.config.models
    }
    for subjects in (checked, headline):
        found = [_trend(view, subject, its_checks) for subject, its_checks in subjects.items()]
        if found := [each for each in found if any(row and isfinite(row.estimate) for row in each.rows)]:
            break
    return found


def drawn(view: View) -> dict[str, Trend]:
    """By the figure's key."""
    return {f"history-{number}": trend for number, trend in enumerate(every_trend(view)[:MOST_TRENDS], 1)}


def with_evidence(view: View) -> list[CheckResult]:
    """The standard checks that have added up several batches, worst first."""
    return [check for check in checks_answer.worst_first(view) if len(check.steps) > 1 and _is_main(check)]


def evidence_drawn(view: View) -> dict[str, CheckResult]:
    """By the figure's key."""
    return {f"evidence-{number}": check for number, check in enumerate(with_evidence(view)[:MOST_EVIDENCE], 1)}


def _is_main(check: CheckResult) -> bool:
    """Whether a standard check is worth a panel: of the many on the rows and inputs, only a failure is."""
    return check.verdict == "fail" or check.against_baseline or (check.measure, check.column) == ("psi", "")


def label(view: View, trend: Trend) -> str:
    return f"{tables.label(view, trend.measure)}, {trend.detail}".removesuffix(", ")


def is_comparable(view: View, record: RunSummary) -> bool:
    return Event.of(record).shares_outcome(Event.of(view.findings.data))


def _trend(view: View, subject: Subject, its_checks: list[CheckResult]) -> Trend:
    model, group, class_name, measure, detail = subject
    place = group, class_name, measure
    runs = (_figures(record, subject) if is_comparable(view, record) else () for record in view.history)
    figures = tuple(next((f for f in rows if (f.group, _class_of(f), f.measure) == place), None) for rows in runs)
    # The history keeps the leading basis alone, to which a limit on another basis does not apply.
    basis = figures[-1].basis if figures[-1] else None
    on_figure = (
        check for check in its_checks if (check.standard or basis in (None, check.basis)) and not check.better_than
    )
    limits = [limit for check in on_figure for limit in _limits(view, check)]
    began = next((check.began for check in its_checks if check.began), "")
    return Trend(model, group, measure, figures, tuple(dict.fromkeys(limits)), detail or class_name, began)


def _class_of(row: CheckResult | StoredEstimate) -> str:
    """A run keeps the PSI of whichever class moved most, so those make one series."""
    return "" if row.measure == "psi" else row.class_name


def _figures(record: RunSummary, subject: Subject) -> Sequence[StoredEstimate]:
    model, _, _, measure, detail = subject
    if not (detail or measure == "psi"):
        return record.figures(model)
    of_batch = (check for check in record.checks if check.batches == 1 and not check.class_name)
    own = [check for check in of_batch if (check.model, check.gap or check.column) == (model, detail)]
    return [*own, record.psi[model]] if model in record.psi and not detail else own


def _limits(view: View, check: CheckResult) -> list[Limit]:
    change = baseline_answer.find(view, check.model, check.measure, check.point, check.group, check.class_name)
    if check.standard and change and change.baseline_basis == Basis.APPARENT:
        return []  # It starts from that figure less its optimism, and its reason gives the limit.
    origin = (change.before if change else nan) if check.against_baseline else 0
    found = []
    for value, is_floor in ((check.at_least, True), (check.at_most, False)):
        label = f"{'at least' if is_floor else 'at most'} {exact(value)}"
        if check.standard:
            label = f"limit {view.numbers.value(check.measure, origin + value)}"
        elif check.against_baseline:
            label = f"baseline {'−' if is_floor else '+'} {exact(abs(value))}"
        if isfinite(origin + value):
            found.append(Limit(origin + value, label, check.against_baseline))
    return found
