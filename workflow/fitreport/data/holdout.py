"""Decides which rows are held out, and checks that both parts can be used."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from fitreport.config.schema import Data
from fitreport.data.cells import key_of
from fitreport.data.draws import draw_cases, draw_clusters, draw_rows
from fitreport.data.periods import LABELS, Dates, Period
from fitreport.data.plan import Plan, Roles
from fitreport.data.request import Request
from fitreport.data.sheet import Sheet
from fitreport.errors import InputError, nearest
from fitreport.estimates import Alert
from fitreport.formula.names import PAIRS, listed
from fitreport.stats.arrays import Bools, Ints

MOST_SHARED = 0.5
_STREAM = int.from_bytes(b"holdout")
"""Keeps this draw apart from the bootstrap's, which start from the same seed."""


@dataclass(frozen=True)
class Split:
    sheet: Sheet
    """A row whose counted cases fall in both parts is here twice."""
    held_out: Bools
    rule: str | None = None
    alerts: tuple[Alert, ...] = ()

    def take(self, rows: Bools | Ints, *alerts: Alert) -> Self:
        """These rows, with any further alerts."""
        return replace(self, sheet=self.sheet.take(rows), held_out=self.held_out[rows], alerts=(*self.alerts, *alerts))


def split_of(sheet: Sheet, request: Request, roles: Roles) -> Split:
    holdout = request.data.holdout
    if holdout is None:
        return Split(sheet, np.zeros(len(sheet.row), bool))
    if holdout.fraction is not None:
        return _at_random(sheet, request, roles, holdout.fraction)
    if holdout.after is not None and sheet.dates:
        last = _last_day(holdout.after, sheet.dates)
        return Split(sheet, sheet.dates.days > last, f"the rows with {roles.time} after {last}")
    if holdout.value is not None and roles.part is not None:
        return _by_value(sheet, roles.part, holdout.value)
    return Split(sheet, sheet.from_second_file, f"the rows of {Path(str(holdout.path)).name}")


def check_parts(split: Split) -> None:
    if split.rule is None:
        return
    for part, rows in (("training", ~split.held_out), ("held-out", split.held_out)):
        outcome = split.sheet.outcome.take(rows)
        if not rows.any() or not np.ptp(outcome.strata):
            name = next((name for name, members in outcome.contrasts.items() if members.any()), "")
            lone = f"'{name}'" if name else f"with no {'non-' if outcome.event.any() else ''}events"
            fault = f"has one class, {lone}" if rows.any() else "is empty"
            wanted = "events and non-events" if "" in outcome.contrasts else "several classes"
            raise InputError(
                f"the {part} part {fault}, once any unusable rows are dropped. `data.holdout` holds out {split.rule}: "
                f"change it so that both parts have {wanted}."
            )


def without_shared_clusters(split: Split, plan: Plan, data: Data) -> tuple[Split, dict[str, int]]:
    """Drops the held-out rows of the clusters that a fit learns from, and counts them. The fit keeps all its rows."""
    name = plan.roles.cluster
    if name is None or data.split_clusters or not plan.learnt_columns:
        return split, {}
    cluster, once = split.sheet.labels[name].codes, split.sheet.is_first
    shared = split.held_out & np.isin(cluster, cluster[~split.held_out])
    count, total = (int(np.count_nonzero(rows & once)) for rows in (shared, split.held_out))
    if not count:
        return split, {}
    fact = f"{count:,} of the {total:,} held-out rows lie in clusters of {name} that have training rows too"
    same_people = "If the model is to be used on the clusters that it learnt from, set `data.split_clusters: true`."
    if count > MOST_SHARED * total:
        raise InputError(f"{fact}. {same_people} To judge it on new ones, use `data.holdout.fraction`.")
    alert = Alert("note", f"{fact}, and were left out, so that the holdout is new to the model. {same_people}")
    return split.take(~shared, alert), {"held out, but its cluster has training rows": count}


def _at_random(sheet: Sheet, request: Request, roles: Roles, fraction: float) -> Split:
    random = np.random.default_rng([_STREAM, request.seed or 0])
    strata = sheet.outcome.strata
    counts = sheet.amounts[str(roles.weight)] if request.data.weighting == "frequency" else None
    share = f"a random {100 * fraction:g}% of the"
    if roles.cluster is not None:
        held_out = draw_clusters(strata, sheet.labels[roles.cluster].codes, counts, fraction, random)
        by = "event rate" if "" in sheet.outcome.contrasts else "the classes' shares"
        return Split(sheet, held_out, f"{share} clusters of {roles.cluster}, stratified by {by}")
    if counts is None:
        return Split(sheet, draw_rows(strata, fraction, random), f"{share} rows, stratified by outcome")
    drawn = draw_cases(strata, counts, fraction, random)
    parts = np.column_stack([counts - drawn, drawn])
    rows, side = np.nonzero(parts)
    sheet = sheet.take(rows)
    sheet = replace(sheet, amounts=sheet.amounts | {str(roles.weight): parts[rows, side]})
    return Split(sheet, side == 1, f"{share} cases, stratified by outcome")


def _last_day(after: str, dates: Dates) -> np.datetime64:
    """The last day of the training part. A month or a year stands for its last day."""
    last = None
    if re.fullmatch(r"[0-9]{4}(-[0-9]{2}){0,2}", after.strip()):
        with suppress(ValueError):
            last = _end_of(after.strip())
    if last is None:
        raise InputError(f"`data.holdout.after` is '{after}', which is not a date. Write it as 2024-01-31.")
    if len(cut := np.flatnonzero((dates.days <= last) & (last < dates.last_days))):
        period = LABELS[dates.precision](dates.named_days[cut[0]].item())
        raise InputError(
            f"`data.holdout.after` falls within {period}, but `data.time` gives only the {dates.precision}. "
            f"Set it to the last day of a {dates.precision}, such as {dates.last_days[cut[0]]}."
        )
    return last


def _end_of(period: str) -> np.datetime64:
    precisions: tuple[Period, ...] = ("year", "month", "day")
    return Dates.starting(np.array([period], "datetime64[D]"), precisions[period.count("-")]).last_days[0]


def _by_value(sheet: Sheet, name: str, wanted: list[str]) -> Split:
    column = sheet.labels[name]
    values = list(column.categories)
    keys = pd.Index([key_of(value) for value in values])
    matches = {value: keys.isin(_spellings(key_of(value), set(keys))) for value in wanted}
    absent = [value for value in matches if not matches[value].any()]
    if len(absent) == len(matches):
        hint = nearest(wanted[0], values[:1000]) if wanted else ""
        raise InputError(
            f"`data.holdout.value` is {listed(wanted)}, but in the usable rows '{name}' has the values "
            f"{listed(values)}, so the held-out part is empty.{hint or ' Choose among those.'}"
        )
    chosen = np.any(list(matches.values()), axis=0)
    texts = [f"No row used has {name} '{value}', which `data.holdout.value` lists." for value in absent]
    if blank := np.count_nonzero(column.codes < 0):
        texts.append(f"Rows with no value in {name} ({blank:,}) were taken as training rows.")
    found = column.categories[chosen].tolist()
    rule = f"the rows in which {name} is {'one of ' if len(found) > 1 else ''}{listed(found)}"
    return Split(sheet, np.append(chosen, False)[column.codes], rule, tuple(Alert("caution", text) for text in texts))


def _spellings(key: str, present: set[str]) -> set[str]:
    """In a yes/no column, true, yes and 1 are one value."""
    if any(present <= set(pair) for pair in PAIRS):
        return next((set(words) for words in zip(*PAIRS, strict=True) if key in words), {key})
    return {key}
