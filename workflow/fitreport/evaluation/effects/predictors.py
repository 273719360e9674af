"""What does the model say of each predictor, with the others held at their medians or commonest levels?"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from fitreport.evaluation.effects.records import Effect, EffectCurve
from fitreport.formula.categories import text_of
from fitreport.stats.arrays import Floats
from fitreport.stats.cases import Cases
from fitreport.stats.quantiles import quantiles

POINTS, MOST_LEVELS_DRAWN = 40, 10
# A curve stops at these quantiles, beyond which there are few rows to draw it from.
DRAWN_FROM = 0.02
UNSCORED = "undefined: the formula has no value there, with the other columns at their usual values"

LogOdds = Callable[[pd.DataFrame], tuple[Floats, Floats | None]]
"""For each of some rows: its log-odds, or NaN; and terms whose squares add up to its variance, if that is known."""


def effects(
    log_odds: LogOdds,
    frame: pd.DataFrame,
    cases: Cases,
    z: float,
    references: dict[str, str],
    note: str = "",
    whole: Collection[str] = (),
    of_hazards: bool = False,
) -> Iterator[tuple[list[Effect], EffectCurve | None]]:
    """For each column of `frame` that `references` names, with a category's reference level if it has one.

    The columns in `whole` are given only whole numbers. With `of_hazards`, `log_odds` gives log relative hazards.
    """
    described = {name: _Column(frame[name], cases, references.get(name, ""), name in whole) for name in map(str, frame)}
    shown = {name: each for name, each in described.items() if name in references and len(each.compared) > 1}
    values = {name: [*each.compared, *each.drawn] for name, each in shown.items()}
    ends = np.cumsum([0, *map(len, values.values())])
    # All at once, as scoring has a cost for each call and each column.
    rows = {name: np.full(ends[-1], each.usual, each.kind) for name, each in described.items()}
    for name, start, end in zip(values, ends, ends[1:], strict=False):
        rows[name][start:end] = values[name]
    if not shown:
        return
    centre, parts = log_odds(pd.DataFrame({name: described[name].as_column(rows[name]) for name in rows}))
    parts = np.full((len(centre), 1), nan) if parts is None else parts
    for (name, column), start, end in zip(shown.items(), ends, ends[1:], strict=False):
        middle = start + len(column.compared)
        change, half = (
            centre[start:middle] - centre[start],
            z * np.linalg.norm(parts[start:middle] - parts[start], axis=1),
        )
        with np.errstate(over="ignore"):
            figures = np.exp([change, change - half, change + half]).T.tolist()
        (low, *highs), remark = map(column.label, column.compared), "; ".join(filter(None, [column.note, note]))
        ratios = [
            Effect(name, low, high, ratio, lower, upper, UNSCORED if np.isnan(ratio) else remark)
            for high, (ratio, lower, upper) in zip(highs, figures[1:], strict=True)
        ]
        drawn, doubt, curve = centre[middle:end], parts[middle:end], None
        if of_hazards:
            ratios = [replace(each, odds_ratio=nan, hazard_ratio=each.odds_ratio) for each in ratios]
            drawn, doubt = drawn - centre[start], doubt - parts[start]
        if np.isfinite(drawn).sum() > 1:
            levels = tuple(map(text_of, map(column.label, column.drawn))) if column.is_discrete else ()
            x = np.arange(len(drawn)) * 1.0 if levels else np.array(column.drawn)
            margin = z * np.linalg.norm(doubt, axis=1)
            curve = EffectCurve(name, x, levels, drawn, margin, float(np.nanmax(drawn) - np.nanmin(drawn)))
        yield ratios, curve


class _Column:
    """Its usual value, the values whose odds are compared with the first of them, and those that are drawn."""

    def __init__(self, column: pd.Series, cases: Cases, reference: str, is_whole: bool) -> None:
        self.dtype, self.note, present = column.dtype, "", column.notna().to_numpy()
        self.kind: Any = float if column.dtype == np.float64 else int
        raw = (column.to_numpy() if self.kind is float else column.cat.codes.to_numpy())[present]
        values, places = np.unique(raw, return_inverse=True)
        size = np.bincount(places, cases.weight[present])
        self.is_discrete = self.kind is int or len(values) <= 2
        self.drawn: list[Any] = []
        if not len(values):
            self.usual, self.compared = nan if self.kind is float else -1, []
            return
        if self.is_discrete:
            self.usual, self.drawn = (
                values[size.argmax()],
                values[np.sort(np.argsort(-size)[:MOST_LEVELS_DRAWN])].tolist(),
            )
            self.compared = sorted(values.tolist(), key=lambda value: text_of(self.label(value)) != reference)
            return
        rounded = np.round if is_whole else np.asarray
        shares = np.array([DRAWN_FROM, 0.25, 0.5, 0.75, 1 - DRAWN_FROM])
        first, low, self.usual, high, last = rounded(quantiles(values, size, shares))
        if low == high:
            rest = values != low
            other = values[rest][np.searchsorted(size[rest].cumsum(), size[rest].sum() / 2)]
            low, high = sorted((low, other))
            self.note = "its quartiles are equal, so that value is compared with the median of the rest"
        self.compared = [low, high]
        self.drawn = rounded(np.linspace(min(first, low), max(last, high), POINTS)).tolist()

    def label(self, value: Any) -> float | str:
        return float(f"{value:.12g}") if self.kind is float else str(self.dtype.categories[value])

    def as_column(self, values: Any) -> Any:
        return values if self.kind is float else pd.Categorical.from_codes(values, dtype=self.dtype)
