"""Reads the columns that the models use, and keeps the rows that all of them can use."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from fitreport.config.schema import Data
from fitreport.config.schema.data import Weights
from fitreport.data.awaited import with_outcome_column
from fitreport.data.blocks import blocks_of
from fitreport.data.clusters import find_clusters, identifiers_in
from fitreport.data.cohort import (
    HELD_OUT,
    TRAINING,
    Coverage,
    DataSummary,
    FoundClusters,
    HoldoutSummary,
    Rows,
    Unused,
)
from fitreport.data.confidence import refuse_confidence
from fitreport.data.coverage import coverage_of
from fitreport.data.default_imputation import imputing_by_default
from fitreport.data.exclusions import Exclusions, exclusions_of
from fitreport.data.folders import refuse_shared_parts
from fitreport.data.groupings import grades_of, groupings_of
from fitreport.data.holdout import Split, check_parts, split_of, without_shared_clusters
from fitreport.data.leaks import leaks_by_class
from fitreport.data.memory import refuse_too_large
from fitreport.data.missing_values import missing_values_in
from fitreport.data.plan import Plan, left_sides, plan_of
from fitreport.data.readers import RawTable, open_table
from fitreport.data.request import Request
from fitreport.data.sampling import cases_of, cluster_alerts
from fitreport.data.sheet import Sheet, blaming, counts_of, read_sheet, stack
from fitreport.data.summary import size_of, summarise
from fitreport.data.trials import CASES
from fitreport.data.unseen import without_unseen
from fitreport.data.unused import unused_of
from fitreport.errors import InputError
from fitreport.estimates import Alert
from fitreport.formula import Formula
from fitreport.formula.names import plain
from fitreport.outcomes.observed import Weighed
from fitreport.outcomes.reading import weighed
from fitreport.stats.arrays import Bools, Floats, Ints
from fitreport.stats.cases import Cases
from fitreport.words import joined, quoted, some_of


@dataclass(frozen=True)
class Ingested:
    frame: pd.DataFrame
    """The predictors, scores and watched columns on the rows used.

    Each is float64, or categories of text, sorted or in the file's order.
    """
    rows: Rows
    summary: DataSummary
    sources: dict[str, Formula | str]
    """By model: its formula, or its score column."""
    unused: pd.DataFrame
    """The same columns on the rows that were dropped, which still show a shift in the population."""
    unused_rows: Unused
    further: pd.DataFrame
    """The columns of `lack_of_fit.columns`, on the rows used, with their missing."""


@dataclass(frozen=True)
class CountedRows:
    """What a long file was reduced to."""

    table: RawTable
    copies: Floats
    """How many of the file's rows each row stands for."""


@dataclass(frozen=True)
class _File:
    """Every row in scope, and what is asked of them."""

    sheet: Sheet
    plan: Plan
    request: Request
    identifiers: dict[str, Ints]
    """The columns that might mark clusters."""
    out_of_scope: dict[str, int]
    """How many rows were left out of `sheet`, by reason."""


@dataclass(frozen=True)
class _Selection:
    """Which of a file's rows are used."""

    exclusions: Exclusions
    pending: Bools
    """The rows that lack nothing but their outcome."""
    complete: Bools
    """The rows that lack nothing, unless it be their outcome."""
    imputing: tuple[str, ...]

    @property
    def wanted(self) -> Bools:
        return self.exclusions.keep | self.pending


def ingest(request: Request, parquet: bytes = b"", counted: CountedRows | None = None) -> Ingested:
    """`parquet` or `counted`, if given, is read in place of the file at data.path."""
    file = _with_counts_as_weights(_read(request, parquet, counted))
    with blaming(request.data.path):
        file, selection = _selected(file)
        file, clusters = _with_found_clusters(file, selection.wanted)
    split, dropped, coverage = _split(file, selection)
    with blaming(request.data.path):
        rows, found = _rows(file, split, selection.imputing)
        unused, unused_rows = unused_of(file.sheet, split.sheet, rows, selection.pending, file.plan, file.request)
    frame, further = (
        pd.DataFrame(columns, index=pd.RangeIndex(len(rows.cases)), copy=False)
        for columns in (split.sheet.columns | split.sheet.watched, split.sheet.further)
    )
    summary = _summary(file, selection, split, dropped, clusters, found, frame[list(split.sheet.columns)])
    questions = split.sheet.outcome.by_class(rows.cases) | split.sheet.outcome.by_cut(rows.cases)
    leaks = leaks_by_class(split.sheet.columns, file.plan.possible_leaks, questions)
    summary = replace(summary, coverage=coverage, leaks=leaks)
    return Ingested(frame, rows, summary, file.plan.sources, unused, unused_rows, further)


def _read(request: Request, parquet: bytes, counted: CountedRows | None) -> _File:
    data = request.data
    with blaming(data.path):
        outcome = next(iter(left_sides(request).values()), None)
        table = with_outcome_column(counted.table if counted else open_table(data, parquet, outcome), request)
        plan = plan_of(request, table.names, table.advice)
        refuse_too_large([table], plan)
        _refuse_misleading_labels(request.labels or {}, plan.needed)
        sheet, tables = read_sheet(table, data, plan, copies=counted.copies if counted else None), [table]
        undeclared = [name for name, source in request.models.items() if source.is_undeclared_score]
        refuse_confidence(table, sheet, data, plan, undeclared)
    if data.holdout and data.holdout.path is not None:
        second = data.model_copy(update={"path": data.holdout.path})
        with blaming(second.path, key="data.holdout.path"):
            table = open_table(second, outcome=outcome)
            refuse_shared_parts(Path(data.path), Path(second.path))
            refuse_too_large([*tables, table], plan)
            sheet, tables = stack(sheet, read_sheet(table, second, plan, first=sheet)), [*tables, table]
    identifiers = identifiers_in(tables, sheet, plan, data) if data.cluster is None else {}
    if out_of_scope := sheet.outcome.out_of_scope:
        keep = ~np.any(list(out_of_scope.values()), axis=0)
        sheet, identifiers = sheet.take(keep), {name: codes[keep] for name, codes in identifiers.items()}
    return _File(sheet, plan, request, identifiers, {why: int(rows.sum()) for why, rows in out_of_scope.items()})


def _refuse_misleading_labels(labels: dict[str, str], in_use: tuple[str, ...]) -> None:
    labelled = set(map(plain, labels))
    for column, label in labels.items():
        if label in in_use and plain(label) not in labelled:
            raise InputError(
                f"`labels`: '{column}' would be called '{label}', as another column is. Change that label."
            )


def _with_counts_as_weights(file: _File) -> _File:
    """Rows that count events out of trials were read as events and non-events with frequency weights.

    So are the rows of a file that was reduced to counts.
    """
    sheet, plan, request = file.sheet, file.plan, file.request
    if not plan.trials and sheet.copies is None:
        return file
    name = plan.roles.weight or CASES
    sheet = replace(sheet, amounts=sheet.amounts | {name: np.asarray(counts_of(sheet, request.data, plan))})
    data = request.data.model_copy(update={"weights": Weights.model_construct(column=name, kind="frequency")})
    plan = replace(plan, roles=replace(plan.roles, weight=name))
    return replace(file, sheet=sheet, plan=plan, request=request.model_copy(update={"data": data}))


def _selected(file: _File) -> tuple[_File, _Selection]:
    """Settles which models impute by default, and then which rows must go."""
    sheet, data = file.sheet, file.request.data
    imputing = _imputing(sheet, file.plan, file.request)
    plan = replace(file.plan, takes_missing=file.plan.takes_missing | {*imputing})
    missing, advice = _missing(sheet, plan, data)
    complete = ~np.any([np.zeros(len(sheet.row), bool), *missing.values()], axis=0)
    exclusions = _exclusions(sheet, plan, data, missing, advice)
    return replace(file, plan=plan), _Selection(exclusions, complete & ~sheet.outcome.known, complete, imputing)


def _with_found_clusters(file: _File, among: Bools) -> tuple[_File, FoundClusters | None]:
    """Looks for rows that belong together, unless the config has settled that."""
    sheet, plan, data = file.sheet, file.plan, file.request.data
    if data.cluster is not None or not (clusters := find_clusters(sheet, among, file.identifiers, plan, data)):
        return file, None
    name = clusters.found.members
    sheet = replace(sheet, labels=sheet.labels | {name: pd.Categorical(clusters.codes)})
    return replace(file, sheet=sheet, plan=replace(plan, roles=replace(plan.roles, cluster=name))), clusters.found


def _split(file: _File, selection: _Selection) -> tuple[Split, dict[str, int], Coverage]:
    """The rows in use with their parts, how many rows were dropped for each reason, and what is lost with them."""
    plan, data, exclusions = file.plan, file.request.data, selection.exclusions
    sheet = file.sheet.take(exclusions.keep)
    with blaming(data.path):
        if not selection.wanted.any():
            raise InputError("no row has an outcome, and each has a gap too, so none can be scored. Check the file.")
        if not exclusions.keep.any():
            coverage = coverage_of(file.sheet, selection.complete, plan, data.weighting)
            return Split(sheet, np.zeros(0, bool)), exclusions.dropped, coverage
        split, shared = without_shared_clusters(_checked_split(sheet, file.request, plan), plan, data)
    seen, unseen = without_unseen(split, plan, data)
    scored = selection.complete
    if unseen:
        scored = scored & ~np.isin(file.sheet.key, np.setdiff1d(split.sheet.key, seen.sheet.key))
    coverage = coverage_of(file.sheet, scored, plan, data.weighting)
    return _written_out(seen, plan, data), exclusions.dropped | shared | unseen, coverage


def _rows(file: _File, split: Split, imputing: tuple[str, ...]) -> tuple[Rows, Weighed]:
    """The rows in use with their groups, weighted as the type of outcome requires."""
    sheet, plan, request = split.sheet, file.plan, file.request
    rows, alerts = Rows(Cases.of(sheet.outcome.event), split.held_out), []
    if len(sheet.row):
        check_parts(split)
        alerts = list(cluster_alerts(split, plan.roles.cluster))
        grades = None if plan.grades is None else grades_of(plan.grades, sheet.labels[plan.grades])
        groupings, blocks = groupings_of(sheet, file.sheet, plan, request), blocks_of(split, plan.roles, request)
        rows = Rows(cases_of(split, request, plan.roles), split.held_out, groupings, grades, blocks, imputing=imputing)
    found = weighed(sheet.outcome, rows.cases, split.held_out, sheet.columns, request.data)
    return replace(rows, cases=found.cases, times=found.times), found._replace(alerts=(*alerts, *found.alerts))


def _summary(
    file: _File,
    selection: _Selection,
    split: Split,
    dropped: dict[str, int],
    clusters: FoundClusters | None,
    found: Weighed,
    frame: pd.DataFrame,
) -> DataSummary:
    whole, sheet, plan, data, cases = file.sheet, split.sheet, file.plan, file.request.data, found.cases
    rows, counted = whole.rows_among(True), replace(cases.as_sampled(), weighting=data.weighting)
    alerts = [*selection.exclusions.alerts, *split.alerts, *found.alerts]
    if whole.outcome.set_aside:
        how_many = f" {whole.outcome.set_aside:,}" if whole.copies is None else ""
        text = f"The{how_many} outcomes in so far are all of one class, and so were not used."
        alerts.append(Alert("caution", text))
    holdout, parts, by_class = None, sheet.outcome.parts(cases), sheet.outcome.by_class(cases)
    rarest = min(by_class.values(), key=lambda each: each.events or np.inf)
    if split.rule:
        held_out = rarest.take(split.held_out)
        in_part = {name: each.take(split.held_out).events for name, each in by_class.items() if name}
        holdout = HoldoutSummary(split.rule, held_out.n, held_out.events, in_part)
        parts |= {TRAINING: ~split.held_out, HELD_OUT: split.held_out}
    as_read = whole.columns | whole.watched

    def missing(name: str) -> int:
        return whole.rows_among(np.asarray(pd.isna(as_read[name])))

    return DataSummary(
        file_name=Path(data.path).name,
        reading=sheet.reading,
        rows_read=rows + sum(file.out_of_scope.values()),
        rows_used=rows - sum(dropped.values()),
        dropped=file.out_of_scope | dropped,
        outcome=plan.outcome,
        positive=sheet.outcome.positive,
        negative=sheet.outcome.negative,
        cases=counted.n,
        events=rarest.events,
        class_cases={name: each.events for name, each in by_class.items() if name},
        columns=tuple(
            summarise(name, each, missing(name), counted, parts, name in plan.categories)
            for name, each in (sheet.columns | sheet.watched).items()
            if not pd.isna(each).all()
        ),
        parts={name: size_of(counted, own) for name, own in parts.items()},
        alerts=(*alerts, *sheet.alerts),
        holdout=holdout,
        clusters=cases.clusters,
        cluster_column=clusters.column if clusters else plan.roles.cluster or "",
        found_clusters=clusters,
        event_rows=int(rarest.outcome.sum()) if sheet.copies is None else sheet.rows_among(rarest.outcome),
        effective_cases=counted.effective_rows if data.weighting == "sampling" and len(cases) else None,
        latest_time=_latest(whole, selection.wanted),
        left_side=plan.left_side,
        trials=plan.trials,
        missing_values=missing_values_in(frame, by_class) if len(frame) else None,
        durations=sheet.durations,
        imputes_by_default=bool(selection.imputing),
        pending_rows=whole.rows_among(selection.pending),
        outcome_type=found.outcome_type,
    )


def _written_out(split: Split, plan: Plan, data: Data) -> Split:
    """Gives each case a row of its own, if the type of outcome cannot use frequency weights."""
    sheet, name = split.sheet, str(plan.roles.weight)
    if data.weighting != "frequency" or (rows := sheet.outcome.written_out(sheet.amounts[name])) is None:
        return split
    sheet = sheet.take(rows)
    sheet = replace(sheet, amounts=sheet.amounts | {name: np.ones(len(rows))})
    return replace(split, sheet=sheet, held_out=split.held_out[rows])


def _checked_split(sheet: Sheet, request: Request, plan: Plan) -> Split:
    split = split_of(sheet, request, plan.roles)
    check_parts(split)
    if plan.fitted:
        split.sheet.outcome.check_learnable(~split.held_out)
    for name, column in split.sheet.columns.items():
        if name in plan.learnt_columns and pd.isna(column[~split.held_out]).all():
            row = "training row" if split.rule else "row"
            raise InputError(f"'{name}' has no value in any {row} used. Leave it out.")
    return split


def _imputing(sheet: Sheet, plan: Plan, request: Request) -> tuple[str, ...]:
    willing = {name for name, source in request.models.items() if source.may_impute}
    lost_anyway, _ = _missing(sheet, replace(plan, takes_missing=plan.takes_missing | willing), request.data)
    weight = 1.0 if plan.roles.weight is None else np.nan_to_num(sheet.amounts[plan.roles.weight])
    cases = weight if request.data.weighting == "frequency" else np.sign(weight)
    return imputing_by_default(sheet, plan, cases * ~np.any([~sheet.outcome.known, *lost_anyway.values()], axis=0))


def _missing(sheet: Sheet, plan: Plan, data: Data) -> tuple[dict[str, Bools], str]:
    """By column, the rows that a missing value costs; and advice on how to keep them."""
    roles, event = plan.roles, sheet.outcome.event
    missing = {name: np.asarray(pd.isna(column)) for name, column in sheet.columns.items() if plan.needing(name)}
    advice = _on_imputing(plan, [name for name, rows in missing.items() if rows.any()])
    for name, applies in ((roles.weight, True), *((name, event == is_event) for name, is_event in roles.costs)):
        if name is not None:
            missing[name] = missing.get(name, False) | (np.isnan(sheet.amounts[name]) & applies)
    for name, rows in sheet.outcome.missing.items():
        missing[name] = missing.get(name, False) | rows
    if roles.cluster is not None:
        missing[roles.cluster] = missing.get(roles.cluster, False) | sheet.labels[roles.cluster].isna()
    if roles.time is not None and sheet.dates and data.holdout and data.holdout.after is not None:
        missing[roles.time] = missing.get(roles.time, False) | np.isnat(sheet.dates.days)
    return missing, advice


def _exclusions(sheet: Sheet, plan: Plan, data: Data, missing: dict[str, Bools], advice: str) -> Exclusions:
    weight = None if plan.roles.weight is None else sheet.amounts[plan.roles.weight]
    is_counted = data.weighting == "frequency"
    found = exclusions_of(
        plan.outcome, sheet.outcome, missing, weight, is_counted, sheet.in_file, sheet.unripe, plan.fits_nothing
    )
    alerts = [replace(alert, text=joined(alert.text, advice)) for alert in found.alerts]
    if advice and plan.takes_missing and not alerts:
        alerts.append(Alert("caution", advice))
    return replace(found, alerts=tuple(alerts))


def _on_imputing(plan: Plan, incomplete: list[str]) -> str:
    """What to do about the rows that missing values in these predictors cost."""
    models = list(dict.fromkeys(model for name in incomplete for model in plan.needing(name)))
    formulas = (name for name in models if name in plan.formulas)
    able = [name for name in formulas if name not in plan.frozen or plan.frozen[name].can_hold_imputation]
    remedy = f"To keep such rows, set `impute` under {some_of(f'`models.{name}`' for name in able)}." if able else ""
    if not (models and plan.takes_missing):
        return remedy
    return joined(
        f"Rows with a gap that {some_of(map(quoted, models))} cannot use are dropped for every model.", remedy
    )


def _latest(sheet: Sheet, among: Bools) -> str | None:
    if sheet.dates is None or np.isnat(sheet.dates.days[among]).all():
        return None
    return str(np.nanmax(sheet.dates.days[among]))
