"""A run's findings held against its checks, its baseline and its history."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import isfinite
from operator import attrgetter

from fitreport.bases import Basis
from fitreport.data.cohort import MISSING
from fitreport.estimates import Alert, Estimate
from fitreport.evaluation.assembly import with_alerts
from fitreport.evaluation.classes.records import CUT_POINT, ClassModel
from fitreport.evaluation.findings import Evaluation, ModelFindings, on_topic
from fitreport.evaluation.flag_rates import counts_every_row
from fitreport.evaluation.groups import group_alerts
from fitreport.evaluation.questions import Verdicts, judge_model, lead_model
from fitreport.evaluation.questions.data import DataVerdict
from fitreport.evaluation.questions.protocol import Evidence, Verdict
from fitreport.evaluation.questions.unfair_sample import OF_EVERY_ROW
from fitreport.evaluation.since_baseline import Change, Shift, SinceBaseline
from fitreport.formula.names import plain
from fitreport.monitoring import subjects
from fitreport.monitoring.baseline import changes, counterpart, match_models, threshold_alerts
from fitreport.monitoring.checks import CheckResult, check_alerts, judge
from fitreport.monitoring.drift import drift_alerts, graded
from fitreport.monitoring.scale import Scale
from fitreport.monitoring.stated import restated
from fitreport.settings import Batch, Limit
from fitreport.stats.measures import MEASURES
from fitreport.stored.audit import StoredAudit
from fitreport.stored.summary import CheckOutcome, RunSummary, StoredEstimate, StoredVerdict

WORST_FIRST = ("fail", "inconclusive", "pass")

Key = tuple[str, str, str, str]
"""Group, class, point and measure."""


@dataclass(frozen=True)
class Monitoring:
    as_of: str
    """The batch's date, as YYYY-MM-DD."""
    checks: tuple[CheckResult, ...] = ()
    baseline: SinceBaseline | None = None
    history: tuple[RunSummary, ...] = ()
    """Oldest first, ending with this run. Empty unless the config keeps a history."""
    alerts: tuple[Alert, ...] = ()
    foreseen: RunSummary | None = None
    """The run for this date from before its outcomes came in."""
    audit: StoredAudit | None = None


@dataclass(frozen=True, kw_only=True)
class Findings(Evaluation):
    """Everything that a report is written from."""

    verdicts: dict[str, Verdicts]
    """By model, in the config's order."""
    lead_model: str
    """The model that page one is about, as is any section that answers for one model."""
    monitoring: Monitoring

    @property
    def stored_verdicts(self) -> list[StoredVerdict]:
        """The rows of verdicts.csv, which summary.json holds too."""
        return [
            _as_stored(model, question, verdict)
            for model, verdicts in self.verdicts.items()
            for question, verdict in verdicts.by_question.items()
        ]

    @property
    def estimates_of_verdicts(self) -> list[Estimate]:
        """The further rows of measures.csv: those that only the questions work out."""
        place = attrgetter("model", "basis", "group", "class_name", "point", "measure")
        known = set(map(place, self.estimates))
        found = (
            row
            for each in self.verdicts.values()
            for part in (each.calibration, *each.calibration.by_class.values())
            for row in (part.figure, *each.value.figures)
            if row and isfinite(row.estimate)
        )
        return list({place(row): row for row in found if place(row) not in known}.values())


@dataclass(frozen=True)
class _Model:
    findings: ModelFindings | ClassModel
    by_basis: dict[Key, dict[Basis, Estimate]]

    def find(self, key: Key, basis: Basis | None = None) -> Estimate:
        """On the given basis, else the leading one, else as observed: not every figure has a corrected form."""
        model, rows = self.findings, self.by_basis.get(key, {})
        leading = model.leading_basis_at_threshold if key[2] else model.leading_basis
        if key[2] == CUT_POINT and leading.is_as_given:
            # Given probabilities were not learnt from these rows, but a cut's threshold was.
            leading = Basis.CORRECTED
        wanted = [basis] if basis else [leading, *self._left_out, model.observed_basis, *(rows if not key[0] else ())]
        if found := next((rows[each] for each in wanted if each in rows), None):
            return found
        (group, class_name, point, measure), note = key, self._why_absent(key, wanted[-1])
        row = Estimate(model=model.summary.name, basis=wanted[-1], point=point, measure=measure, note=note)
        return replace(row, group=group, class_name=class_name)

    @property
    def _left_out(self) -> list[Basis]:
        """A class's calibration is not corrected for optimism, but measured out of bag."""
        return [self.findings.calibration.basis] if isinstance(self.findings, ClassModel) else []

    def _why_absent(self, key: Key, basis: Basis) -> str:
        if (key[0], "", "", "n") not in self.by_basis:
            return "no row used is in this group"
        if key in self.by_basis:
            return f"this run has that figure only on the basis {' or '.join(self.by_basis[key])}, not {basis}"
        return "this run has no such figure"

    def events_behind(self, row: Estimate) -> float:
        """Corrected and out-of-bag figures rest on the rows that were learnt from, even where others are held out."""
        learnt_from: Basis = Basis.APPARENT if self.findings.summary.is_fitted else Basis.EXTERNAL
        counted = "n" if isinstance(self.findings, ClassModel) and not row.class_name else "events"
        basis = Basis.HOLDOUT if row.basis.is_held_out else learnt_from
        return self.find((row.group, row.class_name, "", counted), basis).estimate

    @property
    def leading(self) -> list[Estimate]:
        return [self.find(key) for key in self.by_basis]


def monitor(
    findings: Evaluation, batch: Batch, baseline: RunSummary | None, shifts: list[Shift], match_case: bool
) -> Findings:
    """The verdicts come after the changes since the baseline, which they rest on, and before the checks."""
    models = _models(findings)
    if baseline is None:
        findings, shifts = replace(findings, holdout_shifts=_holdout_shifts(findings, shifts)), []
    matched = match_models(batch.origins, baseline.models) if baseline else {}
    unlike = restated(baseline.stated, batch.stated) if baseline else {}
    if baseline and baseline.roc_part and findings.roc_part not in ("", baseline.roc_part):
        unlike["partial_auc"] = "No change is given for the partial AUC, as the baseline has another `partial_auc`."

    def group_key(group: str) -> tuple[str, str]:
        column, _, value = (" ".join(part.split()) for part in group.partition("="))
        return column.casefold(), value if match_case else value.casefold()

    def changed(rows: list[Estimate]) -> list[Change]:
        name = rows[0].model if rows else ""
        if unlike:
            rows = [row for row in rows if not unlike.keys() & {row.measure, MEASURES[row.measure].needs}]
        return changes(rows, baseline, matched[name], batch.level, group_key) if baseline and name in matched else []

    def checked(limit: Limit, name: str) -> list[CheckResult]:
        if limit.measure == "psi":
            return [judge(limit, row, None) for row in subjects.shifts_of(limit, name, shifts, group_key)]
        if limit.gap:
            return [judge(limit, row, None) for row in subjects.gaps_of(limit, name, findings, group_key)]
        if name not in models:
            return [judge(limit, subjects.expectation_of(limit, name, findings, group_key), None)]
        if limit.better_than:
            row = subjects.difference_of(limit, findings)
            return [judge(limit, row, models[name].events_behind(row))]
        row = models[name].find(_key(limit, findings, group_key), limit.basis)
        events = None if counts_every_row(row) else models[name].events_behind(row)
        return [judge(limit, row, events, next(iter(changed([row])), None))]

    since, alerts = None, list[Alert]()
    if baseline is not None:
        found = tuple(change for rows in _leading(findings).values() for change in changed(rows))
        parts = (tuple(each for each in shifts if bool(each.group) == is_period) for is_period in (False, True))
        since = SinceBaseline(baseline.as_of, baseline.cases, baseline.events, matched, found, *parts)
    alpha = round(1 - batch.level, 12)
    verdicts = {
        name: judge_model(Evidence(name, findings, since, alpha, bool(batch.bin_rows), batch.margins))
        for name in batch.origins
    }
    findings = _in_step_with(verdicts, findings, batch.margins.psi)
    if since and baseline:
        overall, by_period = (_graded(part, verdicts, batch.margins.psi) for part in (since.shifts, since.by_period))
        since = replace(since, shifts=overall, by_period=by_period)
        alerts += on_topic("drift", drift_alerts([*overall, *by_period], baseline, batch.margins.psi))
        alerts += on_topic("baseline", threshold_alerts(findings, since))
        alerts += [Alert("caution", text, topic="baseline") for text in unlike.values()]
        text = "The baseline has no model of this name to compare with."
        alerts += [Alert("caution", text, name, topic="baseline") for name in batch.origins if name not in matched]
    checks = []
    for limit in batch.limits:
        names = [limit.model] if limit.model else [name for name in batch.origins if name not in batch.unchecked]
        if limit.column and not limit.model:
            users = {name for each in shifts if plain(each.name) == plain(limit.column) for name in each.models}
            names = [name for name in names if name in users] or names
        checks += [gated(check, verdicts[name].data) for name in names for check in checked(limit, name)]
    alerts = on_topic("checks", check_alerts(checks, findings)) + alerts
    as_of = batch.as_of or findings.data.latest_time or batch.first_run
    return Findings(
        **vars(findings),
        verdicts=verdicts,
        lead_model=lead_model(findings, list(batch.origins)),
        monitoring=Monitoring(as_of, tuple(checks), since, (), tuple(alerts)),
    )


def _holdout_shifts(findings: Evaluation, shifts: list[Shift]) -> tuple[Shift, ...]:
    """A model that learns its rows by heart scores them unlike any others, so only its inputs can be compared."""
    by_heart = {model.summary.name for model in findings.judged if model.summary.overfits}
    by_heart |= {model.summary.name for model in findings.models if model.summary.parent in by_heart}
    kept = (each for each in shifts if each.kind == "predictor" or each.name not in by_heart)
    return tuple(map(_without_levels, kept))


def _without_levels(shift: Shift) -> Shift:
    """Of its bins, only that of the missing values stays."""
    before, now = shift.missing(shift.before), shift.missing(shift.now)
    return replace(shift, bins=(MISSING,), before=(before,), now=(now,), new_levels=(), rare_new_levels=0, watch=None)


def _in_step_with(verdicts: dict[str, Verdicts], findings: Evaluation, psi_margin: float) -> Evaluation:
    """Adds the warnings that rest on the verdicts, and takes out those that would contradict them."""
    tests = (test for test in findings.group_tests if verdicts[test.model].groups.bears_out(test))
    findings = with_alerts(findings, on_topic("groups", group_alerts(tests)))
    return replace(
        findings,
        alerts=tuple(each for each in findings.alerts if _is_borne_out(each, verdicts)),
        holdout_shifts=_graded(findings.holdout_shifts, verdicts, psi_margin),
    )


def _graded(shifts: Sequence[Shift], verdicts: dict[str, Verdicts], margin: float) -> tuple[Shift, ...]:
    drifted = {name for name, each in verdicts.items() if each.drift.verdict == "fail"}
    return tuple(
        replace(each, is_severe=False) if drifted.isdisjoint(each.models) else each for each in graded(shifts, margin)
    )


def _is_borne_out(alert: Alert, verdicts: dict[str, Verdicts]) -> bool:
    """A misfit, or a difference between groups, is no finding where the outcomes may be no fair sample."""
    is_of_outcomes = alert.topic in ("fit", "groups") and alert.model in verdicts
    return not (is_of_outcomes and verdicts[alert.model].data.unseen_share)


def gated(check: CheckResult, data: DataVerdict) -> CheckResult:
    """Unless the data pass, no check that needs outcomes does."""
    # How often a class is predicted is counted among the rows that have an outcome.
    is_of_every_row = check.measure in OF_EVERY_ROW and not (check.class_name and check.measure == "flag_rate")
    if check.verdict != "pass" or not data.cause or is_of_every_row or check.measure not in MEASURES:
        return check
    reason = check.reason and f"{check.reason} That is no pass, as {data.cause}."
    return replace(check, verdict="inconclusive", note=f"it is within its limit, but {data.cause}", reason=reason)


def _models(findings: Evaluation) -> dict[str, _Model]:
    models = {model.summary.name: _Model(model, {}) for model in findings.judged}
    for row in findings.estimates:
        if row.model in models and (row.point in ("", "chosen") or row.class_name):
            models[row.model].by_basis.setdefault((row.group, row.class_name, row.point, row.measure), {})[
                row.basis
            ] = row
    return models


def _leading(findings: Evaluation) -> dict[str, list[Estimate]]:
    return {name: model.leading for name, model in _models(findings).items()} | subjects.without_outcomes(findings)


def leading_up_to(as_of: str, batch: Batch, records: list[RunSummary]) -> list[RunSummary]:
    """Later batches stay out, so that running an old month again gives the report that it gave then.

    A batch that was judged under several configs counts once: under this one if it can.
    """
    ranked = sorted(records, key=lambda record: record.config_sha256 == batch.config_sha256)
    by_batch = {
        record.data_sha256: record
        for record in ranked
        if record.as_of <= as_of and record.data_sha256 != batch.data_sha256
    }
    return sorted(by_batch.values(), key=lambda record: (record.as_of, record.data_sha256))


def _key(limit: Limit, findings: Evaluation, group_key: Callable[[str], object]) -> Key:
    group = counterpart(limit.group, {row.group for row in findings.estimates}, group_key)
    return group, limit.of_class, subjects.point_of(limit, findings), limit.measure


def summarise(findings: Findings, batch: Batch, inclusive: bool) -> RunSummary:
    """Without the checks, some of which rest on this summary."""
    monitoring = findings.monitoring
    shifts = monitoring.baseline.shifts if monitoring.baseline else ()
    scale = Scale.of(findings.data)
    return RunSummary(
        format=3 if scale.classes else 1 if findings.data.outcome_type.applies("discrimination") else 2,
        classes=scale.classes,
        ordered=scale.ordered,
        pending=max(
            (each.pending for each in findings.expected), default=findings.data.pending_rows if scale.classes else 0
        ),
        expected={
            each.summary.name: tuple(as_figure(row) for row in each.estimates if not row.group)
            for each in findings.expected
        },
        psi={each.name: as_figure(each.figure) for each in _by_psi(shifts) if each.kind == "score"},
        tallies=tuple(each.watch.tally for each in shifts if each.watch),
        as_of=monitoring.as_of,
        data_sha256=batch.data_sha256,
        config_sha256=batch.config_sha256,
        outcome=findings.data.outcome,
        horizon=findings.data.outcome_type.period,
        roc_part=findings.roc_part,
        stated=batch.stated,
        positive=findings.data.positive,
        negative=findings.data.negative,
        positive_when="at_or_above" if inclusive else "above",
        cases=findings.data.cases,
        events=0 if scale.classes else findings.data.events,
        level=batch.level,
        verdict=None,
        checks=(),
        lead_model=findings.lead_model,
        audit=monitoring.audit,
        verdicts=tuple(findings.stored_verdicts),
        warnings=tuple(
            f"{alert.model}: {alert.text}" if alert.model else alert.text
            for alert in (*findings.alerts, *monitoring.alerts)
        ),
        models=dict.fromkeys(batch.origins, ())
        | {name: tuple(map(as_figure, rows)) for name, rows in _leading(findings).items()},
    )


def _by_psi(shifts: Sequence[Shift]) -> list[Shift]:
    """The largest last, among the classes of each model."""
    return sorted(shifts, key=lambda each: each.psi if each.class_name else 0)


def with_checks(summary: RunSummary, checks: Sequence[CheckResult]) -> RunSummary:
    return replace(
        summary,
        verdict=min((check.verdict for check in checks), key=WORST_FIRST.index, default=None),
        checks=tuple(
            CheckOutcome(
                **vars(as_figure(check)),
                model=check.model,
                rule=check.rule,
                column=check.column,
                gap=check.gap,
                verdict=check.verdict,
                more_events=_number(check.more_events),
                standard=check.standard,
                batches=check.batches,
                reason=check.reason,
                began=check.began,
            )
            for check in checks
        ),
    )


def as_figure(row: Estimate) -> StoredEstimate:
    numbers = {key: _number(getattr(row, key)) for key in ("estimate", "lower", "upper")}
    return StoredEstimate(
        measure=row.measure, point=row.point, group=row.group, class_name=row.class_name, basis=row.basis, **numbers
    )


def _as_stored(model: str, question: str, verdict: Verdict) -> StoredVerdict:
    stored = StoredVerdict(model=model, question=question, verdict=verdict.verdict, reason=verdict.reason)
    if (row := verdict.figure) is None:
        return stored
    estimate, lower, upper = map(_number, (row.estimate, row.lower, row.upper))
    stored = replace(stored, basis=row.basis, measure=row.measure, class_name=row.class_name)
    return replace(stored, estimate=estimate, lower=lower, upper=upper)


def _number(value: float) -> float | None:
    return float(value) if isfinite(value) else None
