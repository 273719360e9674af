"""Reads the columns that the models use, and keeps the rows that all of them can use."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from fitreport.config.schema import Data
from fitreport.config.schema.data import Weights
from fitreport.data.blocks import blocks_of
from fitreport.data.cohort import DataSummary, Grouping, HoldoutSummary, Rows
from fitreport.data.exclusions import Exclusions, exclusions_of
from fitreport.data.gaps import gaps_in
from fitreport.data.groupings import grades_of, periods_of, subgroups_of
from fitreport.data.holdout import check_parts, split_of
from fitreport.data.plan import Plan, plan_of
from fitreport.data.readers import doubting, open_table
from fitreport.data.request import Request
from fitreport.data.sampling import cases_of, cluster_alerts
from fitreport.data.sheet import Sheet, blaming, read_sheet, stack
from fitreport.data.summary import summarise
from fitreport.data.trials import CASES
from fitreport.data.unseen import without_unseen
from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.formula import Formula
from fitreport.stats.arrays import Floats
from fitreport.words import joined, quoted, some_of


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
    unused_weight: Floats
    further: pd.DataFrame
    """The columns of `lack_of_fit.columns`, on the rows used, with their gaps."""


def ingest(request: Request, parquet: bytes = b"") -> Ingested:
    """`parquet`, if given, is read in place of the file at data.path."""
    plan, whole = _read(request, parquet)
    trials = plan.roles.trials or (plan.roles.others and f"{plan.outcome} + {plan.roles.others}") or ""
    if trials:
        plan = replace(plan, roles=replace(plan.roles, weight=CASES))
        counted = request.data.model_copy(update={"weights": Weights.model_construct(column=CASES, kind="frequency")})
        request = request.model_copy(update={"data": counted})
    data, once = request.data, whole.is_first
    missing = {name: int(np.count_nonzero(pd.isna(column) & once)) for name, column in whole.columns.items()}
    with blaming(data.path):
        exclusions = _exclusions(whole, plan, data)
        split = split_of(whole.take(exclusions.keep), request, plan.roles)
        check_parts(split)
        for name, column in split.sheet.columns.items():
            if pd.isna(column[~split.held_out]).all():
                raise InputError(
                    f"'{name}' has no value in any {'training ' * bool(split.rule)}row used. Leave it out."
                )
    split, unseen = without_unseen(split, plan, data)
    sheet = split.sheet
    with blaming(data.path):
        check_parts(split)
        alerts = (*exclusions.alerts, *split.alerts, *cluster_alerts(split, plan.roles.cluster))
        grades = None if plan.grades is None else grades_of(plan.grades, sheet.labels[plan.grades])
        groupings, blocks = _groupings(sheet, plan, data), blocks_of(split, plan.roles.fold, request.forward)
        rows = Rows(cases_of(split, request, plan.roles), split.held_out, groupings, grades, blocks)

    cases, dropped = rows.cases, exclusions.dropped | unseen
    holdout = None
    if split.rule:
        held_out = cases.take(split.held_out)
        holdout = HoldoutSummary(split.rule, held_out.n, held_out.events)
    frame = pd.DataFrame(sheet.columns, index=pd.RangeIndex(len(cases)), copy=False)
    summary = DataSummary(
        file_name=Path(data.path).name,
        reading=sheet.reading,
        rows_read=int(once.sum()),
        rows_used=int(once.sum()) - sum(dropped.values()),
        dropped=dropped,
        outcome=plan.outcome,
        positive=sheet.outcome.positive,
        negative=sheet.outcome.negative,
        cases=cases.n,
        events=cases.events,
        columns=tuple(summarise(name, column, missing[name], cases) for name, column in sheet.columns.items()),
        alerts=(*alerts, *sheet.alerts),
        holdout=holdout,
        clusters=cases.clusters,
        event_rows=int(cases.outcome.sum()),
        effective_cases=cases.effective_rows if cases.weighting == "sampling" else None,
        latest_time=_latest(sheet),
        left_side=plan.left_side,
        trials=trials,
        gaps=gaps_in(frame, cases),
    )
    further = pd.DataFrame(sheet.further, index=frame.index, copy=False)
    return Ingested(frame, rows, summary, plan.sources, *_unused(whole, sheet, plan, data), further)


def _unused(whole: Sheet, used: Sheet, plan: Plan, data: Data) -> tuple[pd.DataFrame, Floats]:
    is_used = np.zeros((2, whole.row.max() + 1), bool)
    is_used[used.from_second_file.astype(np.int8), used.row] = True
    is_used = is_used[whole.from_second_file.astype(np.int8), whole.row]
    weight = np.ones(len(is_used)) if plan.roles.weight is None else whole.amounts[plan.roles.weight]
    if data.weighting == "sampling":
        weight = weight / weight[is_used].mean()
    rows = np.flatnonzero(~is_used & (weight > 0))
    return pd.DataFrame(whole.take(rows).columns, index=pd.RangeIndex(len(rows))), weight[rows]


def _read(request: Request, parquet: bytes) -> tuple[Plan, Sheet]:
    data = request.data
    with blaming(data.path), doubting(table := open_table(data, parquet)):
        plan = plan_of(request, table.names, table.advice)
        sheet = read_sheet(table, data, plan)
    if data.holdout and data.holdout.path is not None:
        second = data.model_copy(update={"path": data.holdout.path})
        with blaming(second.path, key="data.holdout.path"), doubting(table := open_table(second)):
            sheet = stack(sheet, read_sheet(table, second, plan, first=sheet))
    return plan, sheet


def _exclusions(sheet: Sheet, plan: Plan, data: Data) -> Exclusions:
    roles, event = plan.roles, sheet.outcome.event
    gaps = {name: np.asarray(pd.isna(column)) for name, column in sheet.columns.items() if plan.needing(name)}
    advice = _on_imputing(plan, [name for name, gap in gaps.items() if gap.any()])
    for name, applies in ((roles.weight, True), *((name, event == is_event) for name, is_event in roles.costs)):
        if name is not None:
            gaps[name] = gaps.get(name, False) | (np.isnan(sheet.amounts[name]) & applies)
    if roles.cluster is not None:
        gaps[roles.cluster] = gaps.get(roles.cluster, False) | sheet.labels[roles.cluster].isna()
    if roles.time is not None and sheet.dates and data.holdout and data.holdout.after is not None:
        gaps[roles.time] = gaps.get(roles.time, False) | np.isnat(sheet.dates.days)
    weight = None if roles.weight is None else sheet.amounts[roles.weight]
    found = exclusions_of(plan.outcome, sheet.outcome, gaps, weight, data.weighting == "frequency", sheet.is_first)
    alerts = [replace(alert, text=joined(alert.text, advice)) for alert in found.alerts]
    if advice and plan.takes_gaps and not alerts:
        alerts.append(Alert("caution", advice))
    return replace(found, alerts=tuple(alerts))


def _on_imputing(plan: Plan, gappy: list[str]) -> str:
    """What to do about the rows that gaps in these predictors cost."""
    models = list(dict.fromkeys(model for name in gappy for model in plan.needing(name)))
    fitted = [name for name in models if isinstance(plan.sources[name], Formula) and name not in plan.frozen]
    remedy = (
        f"To keep such rows, set `impute` under {some_of(f'`models.{name}`' for name in fitted)}." if fitted else ""
    )
    if not (models and plan.takes_gaps):
        return remedy
    return joined(
        f"Rows with a gap that {some_of(map(quoted, models))} cannot use are dropped for every model.", remedy
    )


def _groupings(sheet: Sheet, plan: Plan, data: Data) -> tuple[Grouping, ...]:
    subgroups = tuple(subgroups_of(name, sheet.labels[name]) for name in plan.subgroups)
    return (*subgroups, periods_of(str(plan.roles.time), sheet.dates, data.period)) if sheet.dates else subgroups


def _latest(sheet: Sheet) -> str | None:
    if sheet.dates is None or np.isnat(sheet.dates.days).all():
        return None
    return str(np.nanmax(sheet.dates.days))
