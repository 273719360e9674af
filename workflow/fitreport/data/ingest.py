"""Reads the columns that the models use, and keeps the rows that all of them can use."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from fitreport.config.schema import Data
from fitreport.config.schema.data import Weights
from fitreport.data.awaited import with_outcome_column
from fitreport.data.blocks import blocks_of
from fitreport.data.censoring import followed_up
from fitreport.data.clusters import find_clusters, identifiers_in
from fitreport.data.cohort import DataSummary, HoldoutSummary, Rows, Unused
from fitreport.data.confidence import refuse_confidence
from fitreport.data.default_imputation import imputing_by_default
from fitreport.data.exclusions import Exclusions, exclusions_of
from fitreport.data.gaps import gaps_in
from fitreport.data.groupings import grades_of, groupings_of
from fitreport.data.holdout import Split, check_parts, split_of, without_shared_clusters
from fitreport.data.plan import Plan, plan_of
from fitreport.data.readers import open_table
from fitreport.data.request import Request
from fitreport.data.sampling import cases_of, cluster_alerts
from fitreport.data.sheet import Sheet, blaming, read_sheet, stack
from fitreport.data.summary import summarise
from fitreport.data.trials import CASES
from fitreport.data.unseen import without_unseen
from fitreport.data.unused import unused_of
from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.formula import Formula, left_side_of
from fitreport.outcomes import AnyOutcome, declared_in
from fitreport.outcomes.censored import Censored
from fitreport.outcomes.pending import Pending
from fitreport.stats.arrays import Bools, Ints
from fitreport.stats.cases import Cases
from fitreport.words import joined, quoted, some_of

MOST_WRITTEN_OUT = 10_000_000


@dataclass(frozen=True)
class Ingested:
    frame: pd.DataFrame
    """The predictors and scores on the rows used: float64, or categories of text, sorted or in the file's order."""
    rows: Rows
    summary: DataSummary
    sources: dict[str, Formula | str]
    """By model: its formula, or its score column."""
    unused: pd.DataFrame
    """The same columns on the rows that were dropped, which still show a shift in the population."""
    unused_rows: Unused
    further: pd.DataFrame
    """The columns of `lack_of_fit.columns`, on the rows used, with their gaps."""


def ingest(request: Request, parquet: bytes = b"") -> Ingested:
    """`parquet`, if given, is read in place of the file at data.path."""
    plan, whole, identifiers = _read(request, parquet)
    not_begun = {}
    if whole.times and (later := whole.times.starts_later) is not None and later.any():
        not_begun, whole = {f"started after {plan.as_of}": int(later.sum())}, whole.take(~later)
        identifiers = {name: codes[~later] for name, codes in identifiers.items()}
    trials = plan.roles.trials or (plan.roles.others and f"{plan.outcome} + {plan.roles.others}") or ""
    if trials:
        plan = replace(plan, roles=replace(plan.roles, weight=CASES))
        weighted = request.data.model_copy(update={"weights": Weights.model_construct(column=CASES, kind="frequency")})
        request = request.model_copy(update={"data": weighted})
    data, once = request.data, whole.is_first
    missing = {name: int(np.count_nonzero(pd.isna(column) & once)) for name, column in whole.columns.items()}
    with blaming(data.path):
        imputing = _imputing(whole, plan, request)
        plan = replace(plan, takes_gaps=plan.takes_gaps | {*imputing})
        gaps, advice = _gaps(whole, plan, data)
        exclusions = _exclusions(whole, plan, data, gaps, advice)
        pending = ~whole.outcome.known & ~np.any([np.zeros(len(once), bool), *gaps.values()], axis=0)
        cluster_column, found = plan.roles.cluster or "", None
        if data.cluster is None and (
            clusters := find_clusters(whole, exclusions.keep | pending, identifiers, plan, data)
        ):
            found, cluster_column = clusters.found, clusters.found.column
            whole = replace(whole, labels=whole.labels | {found.members: pd.Categorical(clusters.codes)})
            plan = replace(plan, roles=replace(plan.roles, cluster=found.members))
        if exclusions.keep.any():
            split = _checked_split(whole.take(exclusions.keep), request, plan)
        elif pending.any():
            split = Split(whole.take(exclusions.keep), np.zeros(0, bool))
        else:
            raise InputError("no row has an outcome, and each has a gap too, so none can be scored. Check the file.")
        split, shared = without_shared_clusters(split, plan, data)
    split, unseen = without_unseen(split, plan, data) if exclusions.keep.any() else (split, {})
    split = _written_out(split, plan, data)
    sheet, alerts = split.sheet, [*exclusions.alerts, *split.alerts]
    with blaming(data.path):
        rows = Rows(Cases.of(sheet.outcome.event), split.held_out)
        if exclusions.keep.any():
            check_parts(split)
            alerts += cluster_alerts(split, plan.roles.cluster)
            grades = None if plan.grades is None else grades_of(plan.grades, sheet.labels[plan.grades])
            groupings, blocks = (
                groupings_of(sheet, whole, plan, request),
                blocks_of(split, plan.roles, request),
            )
            rows = Rows(
                cases_of(split, request, plan.roles), split.held_out, groupings, grades, blocks, imputing=imputing
            )
            if data.follow_up:
                rows, on_censoring = followed_up(rows, sheet, data.follow_up)
                alerts += on_censoring
        unused, unused_rows = unused_of(whole, sheet, rows, pending, plan, request)
    if whole.outcome.set_aside:
        text = f"The {whole.outcome.set_aside:,} outcomes in so far are all of one class, and so were not used."
        alerts.append(Alert("caution", text))

    cases, dropped = rows.cases, exclusions.dropped | shared | unseen
    holdout, counted = None, replace(cases, weight=cases.base_weight, weighting=data.weighting, exit=None)
    if split.rule:
        held_out = cases.take(split.held_out)
        holdout = HoldoutSummary(split.rule, held_out.n, held_out.events)
    frame = pd.DataFrame(sheet.columns, index=pd.RangeIndex(len(cases)), copy=False)
    parts = {"events": cases.outcome, "non-events": ~cases.outcome & cases.is_known}
    parts |= {"training": ~rows.held_out, "held-out": rows.held_out} if split.rule else {}
    summary = DataSummary(
        file_name=Path(data.path).name,
        reading=sheet.reading,
        rows_read=int(once.sum()) + sum(not_begun.values()),
        rows_used=int(once.sum()) - sum(dropped.values()),
        dropped=not_begun | dropped,
        outcome=plan.outcome,
        positive=sheet.outcome.positive,
        negative=sheet.outcome.negative,
        cases=counted.n,
        events=cases.events,
        columns=tuple(
            summarise(name, each, missing[name], counted, parts)
            for name, each in sheet.columns.items()
            if not pd.isna(each).all()
        ),
        alerts=(*alerts, *sheet.alerts),
        holdout=holdout,
        clusters=cases.clusters,
        cluster_column=cluster_column,
        found_clusters=found,
        event_rows=int(cases.outcome.sum()),
        effective_cases=counted.effective_rows if data.weighting == "sampling" and len(cases) else None,
        latest_time=_latest(whole, exclusions.keep | pending),
        left_side=plan.left_side,
        trials=trials,
        horizon=data.follow_up.words if data.follow_up else "",
        censored_rows=int(np.count_nonzero(~cases.is_known)),
        gaps=gaps_in(frame, cases) if len(frame) else None,
        durations=sheet.durations,
        imputes_by_default=bool(imputing),
        pending_rows=int(np.count_nonzero(pending & once)),
        outcome_type=_type_of(data, cases),
    )
    further = pd.DataFrame(sheet.further, index=frame.index, copy=False)
    return Ingested(frame, rows, summary, plan.sources, unused, unused_rows, further)


def _type_of(data: Data, cases: Cases) -> AnyOutcome:
    declared = declared_in(data)
    if not len(cases):
        return Pending(declared.period)
    if isinstance(declared, Censored):
        censored_rows = int(np.count_nonzero(~cases.is_known))
        return Censored(declared.period, declared.competing, censored_rows, cases.censoring_terms is not None)
    return declared


def _written_out(split: Split, plan: Plan, data: Data) -> Split:
    """A censored sample's weights are no counts, so the cases that a row counts each need a row."""
    sheet = split.sheet
    if not (sheet.times and data.weighting == "frequency" and sheet.times.censored(sheet.outcome.event).any()):
        return split
    if (counts := sheet.amounts[str(plan.roles.weight)]).sum() > MOST_WRITTEN_OUT:
        raise InputError(f"With censoring, frequency weights may count up to {MOST_WRITTEN_OUT:,} cases. Use a sample.")
    rows = np.repeat(np.arange(len(counts)), counts.astype(int))
    sheet = sheet.take(rows)
    sheet = replace(sheet, amounts=sheet.amounts | {str(plan.roles.weight): np.ones(len(rows))})
    return replace(split, sheet=sheet, held_out=split.held_out[rows])


def _checked_split(sheet: Sheet, request: Request, plan: Plan) -> Split:
    split = split_of(sheet, request, plan.roles)
    check_parts(split)
    for name, column in split.sheet.columns.items():
        if name in plan.learnt_columns and pd.isna(column[~split.held_out]).all():
            raise InputError(f"'{name}' has no value in any {'training ' * bool(split.rule)}row used. Leave it out.")
    return split


def _read(request: Request, parquet: bytes) -> tuple[Plan, Sheet, dict[str, Ints]]:
    """With the identifiers that might make clusters."""
    data = request.data
    sides = (left_side_of(source.formula) for source in request.models.values() if source.formula)
    with blaming(data.path):
        outcome = next(filter(None, sides), None)
        table = with_outcome_column(open_table(data, parquet, outcome), request)
        plan = plan_of(request, table.names, table.advice)
        sheet, tables = read_sheet(table, data, plan), [table]
        undeclared = [name for name, source in request.models.items() if source.is_undeclared_score]
        refuse_confidence(table, sheet, data, plan, undeclared)
    if data.holdout and data.holdout.path is not None:
        second = data.model_copy(update={"path": data.holdout.path})
        with blaming(second.path, key="data.holdout.path"):
            table = open_table(second, outcome=outcome)
            sheet, tables = stack(sheet, read_sheet(table, second, plan, first=sheet)), [*tables, table]
    return plan, sheet, identifiers_in(tables, sheet, plan, data) if data.cluster is None else {}


def _imputing(sheet: Sheet, plan: Plan, request: Request) -> tuple[str, ...]:
    willing = {name for name, source in request.models.items() if source.may_impute}
    lost_anyway, _ = _gaps(sheet, replace(plan, takes_gaps=plan.takes_gaps | willing), request.data)
    weight = 1.0 if plan.roles.weight is None else np.nan_to_num(sheet.amounts[plan.roles.weight])
    cases = weight if request.data.weighting == "frequency" else np.sign(weight)
    return imputing_by_default(sheet, plan, cases * ~np.any([~sheet.outcome.known, *lost_anyway.values()], axis=0))


def _gaps(sheet: Sheet, plan: Plan, data: Data) -> tuple[dict[str, Bools], str]:
    """By column, those that cost a row; and what to do about them."""
    roles, event = plan.roles, sheet.outcome.event
    gaps = {name: np.asarray(pd.isna(column)) for name, column in sheet.columns.items() if plan.needing(name)}
    advice = _on_imputing(plan, [name for name, gap in gaps.items() if gap.any()])
    for name, applies in ((roles.weight, True), *((name, event == is_event) for name, is_event in roles.costs)):
        if name is not None:
            gaps[name] = gaps.get(name, False) | (np.isnan(sheet.amounts[name]) & applies)
    if sheet.times:
        name = roles.duration or f"{roles.start} or {roles.end}"
        gaps[name] = gaps.get(name, False) | (np.isnan(sheet.times.time) & sheet.outcome.known)
    if roles.cluster is not None:
        gaps[roles.cluster] = gaps.get(roles.cluster, False) | sheet.labels[roles.cluster].isna()
    if roles.time is not None and sheet.dates and data.holdout and data.holdout.after is not None:
        gaps[roles.time] = gaps.get(roles.time, False) | np.isnat(sheet.dates.days)
    return gaps, advice


def _exclusions(sheet: Sheet, plan: Plan, data: Data, gaps: dict[str, Bools], advice: str) -> Exclusions:
    weight = None if plan.roles.weight is None else sheet.amounts[plan.roles.weight]
    is_counted = data.weighting == "frequency"
    found = exclusions_of(
        plan.outcome, sheet.outcome, gaps, weight, is_counted, sheet.is_first, sheet.unripe, plan.fits_nothing
    )
    alerts = [replace(alert, text=joined(alert.text, advice)) for alert in found.alerts]
    if advice and plan.takes_gaps and not alerts:
        alerts.append(Alert("caution", advice))
    return replace(found, alerts=tuple(alerts))


def _on_imputing(plan: Plan, gappy: list[str]) -> str:
    """What to do about the rows that gaps in these predictors cost."""
    models = list(dict.fromkeys(model for name in gappy for model in plan.needing(name)))
    fitted = [name for name in models if isinstance(plan.sources[name], Formula) and name not in plan.given]
    remedy = (
        f"To keep such rows, set `impute` under {some_of(f'`models.{name}`' for name in fitted)}." if fitted else ""
    )
    if not (models and plan.takes_gaps):
        return remedy
    return joined(
        f"Rows with a gap that {some_of(map(quoted, models))} cannot use are dropped for every model.", remedy
    )


def _latest(sheet: Sheet, among: Bools) -> str | None:
    if sheet.dates is None or np.isnat(sheet.dates.days[among]).all():
        return None
    return str(np.nanmax(sheet.dates.days[among]))
