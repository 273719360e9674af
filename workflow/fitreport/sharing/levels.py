"""Leaves out the figures of a predictor's rare levels."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from fitreport.evaluation.effects.records import Effect, EffectCurve, Effects
from fitreport.evaluation.pooled import Pooled
from fitreport.evaluation.since_baseline import Shift
from fitreport.models.summary import Coefficient, ModelSummary
from fitreport.sharing import ALIAS
from fitreport.sharing.groups import WITHHELD
from fitreport.sharing.names import Aliases
from fitreport.sharing.rows import RowValues

OTHER = "(other)"


def shift_without(shift: Shift, hidden: Mapping[str, Collection[str]]) -> Shift:
    """Moves the hidden levels into the bin of all others."""
    if shift.kind != "predictor" or not set(shift.bins).intersection(hidden.get(shift.name, ())):
        return shift
    labels = [OTHER if label in hidden[shift.name] else label for label in shift.bins]
    bins = sorted(dict.fromkeys(labels), key=lambda label: (label == "(missing)", label == OTHER))
    places = [bins.index(label) for label in labels]
    before, now = (tuple(np.bincount(places, shares).tolist()) for shares in (shift.before, shift.now))
    return replace(shift, bins=tuple(bins), before=before, now=now)


def pooled_without(pooled: Pooled, aliases: Aliases) -> Pooled:
    """Renames the groups that had no figure to pool, which the note lists without quotes."""
    note = pooled.note
    for level, alias in aliases.by_column.get(pooled.column, {}).items():
        note = re.sub(rf"(: |, | and ){re.escape(level)}(?=$|[,;]| and )", rf"\1{alias}", note)
    return replace(pooled, note=note)


def with_blank_coefficients(model: ModelSummary, values: RowValues) -> ModelSummary:
    """A rare level's coefficient tells how its few rows turned out. `model` has its aliases already."""
    rows = (
        Coefficient(row.term, note=WITHHELD, class_name=row.class_name)
        if ALIAS in row.term or values.is_of_few_gaps(row.term)
        else row
        for row in model.coefficients
    )
    return replace(model, coefficients=tuple(rows))


def effects_without(effects: Effects, aliases: Aliases) -> Effects:
    def ratio(row: Effect) -> Effect:
        if isinstance(row.low, str) or isinstance(row.high, str):
            low, high = (aliases.name(row.column, str(level)) for level in (row.low, row.high))
            return row if (low, high) == (str(row.low), str(row.high)) else Effect(row.column, low, high, note=WITHHELD)
        # In full, a quartile is some row's value.
        spread = abs(row.high - row.low)
        digits = 3 - int(np.floor(np.log10(spread))) if 0 < spread < np.inf else 3
        return replace(row, low=round(row.low, digits), high=round(row.high, digits))

    def curve(each: EffectCurve) -> EffectCurve:
        kept = [place for place, level in enumerate(each.levels) if aliases.name(each.column, level) == level]
        if len(kept) == len(each.levels):
            return each
        levels, x = tuple(each.levels[place] for place in kept), np.arange(float(len(kept)))
        return replace(each, levels=levels, x=x, log_odds=each.log_odds[kept], margin=each.margin[kept])

    curves = tuple(each for each in map(curve, effects.curves) if len(each.x))
    return replace(effects, ratios=tuple(map(ratio, effects.ratios)), curves=curves)
