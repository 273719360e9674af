"""The standard checks that need no outcome: on the scores, on each input, and on the size of the batch.

One fails where its figure is past the limit and beyond chance, in this batch or in the latest few together. They
share one rate of false alarms by Bonferroni's rule, over the columns, figures, windows and batches of a schedule.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from statistics import median
from typing import Literal

import numpy as np
from scipy.special import betainc

from fitreport.bases import Basis
from fitreport.evaluation.since_baseline import SHARES, Share, ShareKind, Shift, Watch, percent
from fitreport.monitoring.alignment import aligned
from fitreport.monitoring.checks import CheckResult, Verdict
from fitreport.monitoring.shares import shares_of
from fitreport.monitoring.standard.protocol import HORIZON, Schedule
from fitreport.monitoring.tallies import added
from fitreport.numbers import count, counted
from fitreport.stats import stability
from fitreport.stats.arrays import Floats
from fitreport.stored.summary import Tally
from fitreport.words import capital

FALSE_ALARMS = 0.01
WINDOWS = (1, 3, 6, 12)
FIGURES_OF_A_COLUMN = 4
"""The PSI, and the shares of gaps, of one value, and of either new levels or values out of range."""
SMALL_BATCH = 0.2
POOLED_DRAWS = 500
RULE = "standard"

What = ShareKind | Literal["psi"]


@dataclass(frozen=True)
class Figure:
    """A figure of one column over the latest `batches`."""

    batches: int
    estimate: float
    limit: float
    p_value: float
    share: Share | None = None

    @property
    def matters(self) -> bool:
        return self.estimate > self.limit


@dataclass(frozen=True)
class Series:
    """One column's batches since the baseline."""

    watch: Watch
    earlier: Sequence[Tally]
    """Oldest first, without this batch."""
    margin: float
    level: float

    @property
    def windows(self) -> list[int]:
        """The same clusters may come back in every batch, and would then tell nothing new."""
        most = 1 if self.watch.is_clustered else len(self.earlier) + 1
        return sorted({min(window, most) for window in WINDOWS})

    def tally(self, batches: int) -> Tally:
        return self.watch.tally if batches == 1 else added([*self.earlier[1 - batches :], self.watch.tally])

    def figure(self, what: What, tally: Tally, batches: int = 1) -> Figure | None:
        if what == "psi":
            samples = self._samples(tally)
            return Figure(batches, float(stability.psi(*samples)), self.margin, stability.g_test(*samples))
        share = next((each for each in shares_of(self.watch.baseline, tally, self.level) if each.what == what), None)
        return Figure(batches, share.now, share.limit, share.p_value, share) if share else None

    def figures(self, what: What) -> Iterator[Figure]:
        """Shortest first. Earlier batches only back up what this one shows, so that a feed which is mended clears."""
        if (own := self.figure(what, self.watch.tally)) is None:
            return
        yield own
        pooled = (self.figure(what, self.tally(batches), batches) for batches in self.windows[1:])
        yield from (each for each in pooled if each and each.matters == own.matters)

    def interval(self, figure: Figure) -> tuple[float, float]:
        if figure.share:
            return figure.share.lower, figure.share.upper
        before, now, *sizes = samples = self._samples(self.tally(figure.batches))
        draws = stability.psi_by_chance(*samples, POOLED_DRAWS)
        return stability.psi_interval(before, now, (sizes[0], sizes[1]), draws, self.level)

    def run_of(self, what: What) -> int:
        """How many batches just before this one were past the limit too."""
        figures = (self.figure(what, tally) for tally in reversed(self.earlier))
        return len(list(takewhile(lambda each: each and each.matters, figures)))

    def _samples(self, tally: Tally) -> tuple[Floats, Floats, float, float]:
        pair = aligned(self.watch.baseline, np.array(tally.shares), tally.dropped, tally.effective_cases)
        used = (pair.before > 0) | (pair.now > 0)
        return pair.before[used], pair.now[used], *pair.sizes


def alarm_level(columns: int, models: int = 1) -> float:
    """The p-value at which one test fails. The test of the batch's size is one more."""
    return FALSE_ALARMS / (HORIZON * models * (columns * FIGURES_OF_A_COLUMN * len(WINDOWS) + 1))


def on_columns(schedule: Schedule) -> Iterator[CheckResult]:
    """Of the scores, then of the inputs: each check that fails or, where none does, the nearest to its limit."""
    results = [result for shift in schedule.shifts for result in _on_column(shift, schedule)]
    kinds: dict[tuple[bool, str], list[CheckResult]] = {}
    for result in sorted(results, key=lambda each: bool(each.column)):
        kinds.setdefault((bool(result.column), result.measure), []).append(result)
    for own in kinds.values():
        nearest = max(own, key=lambda each: (each.verdict != "pass", each.upper - each.at_most))
        yield from [result for result in own if result.verdict == "fail"] or [nearest]


def _on_column(shift: Shift, schedule: Schedule) -> Iterator[CheckResult]:
    if (watch := shift.watch) is None:
        return
    dated = [
        (batch.as_of, tally)
        for batch in schedule.batches[:-1]
        for tally in batch.tallies
        if (tally.bins, tally.kind, tally.name) == (watch.tally.bins, shift.kind, watch.tally.name)
    ]
    dates = [*(date for date, _ in dated), schedule.batches[-1].as_of]
    series = Series(watch, [tally for _, tally in dated], schedule.margins.psi, schedule.batches[-1].level)
    level = alarm_level(len(schedule.shifts), schedule.models)
    # A share that fails is a cause of the PSI, and so comes first.
    watched: list[What] = ["missing"] if shift.fault else [*(share.what for share in shift.shares), "psi"]
    for what in watched:
        result = _judged(shift, series, what, level)
        yield replace(result, began=dates[-1 - series.run_of(what)]) if result.verdict == "fail" else result


def _judged(shift: Shift, series: Series, what: What, level: float) -> CheckResult:
    """On the fewest batches that settle it, or else on the most."""
    for figure in series.figures(what):
        lower, upper = series.interval(figure)
        if what == "psi" and figure.batches == 1:
            figure, lower, upper = replace(figure, estimate=shift.psi), shift.lower, shift.upper
        verdict: Verdict = "inconclusive" if upper > figure.limit else "pass"
        if shift.fault or (figure.matters and figure.p_value <= level):
            verdict = "fail"
        if verdict != "inconclusive":
            break
    return CheckResult(
        basis=Basis.EXTERNAL,
        measure="psi" if what == "psi" else f"{what}_share",
        column=shift.name if shift.kind == "predictor" else "",
        class_name=shift.class_name,
        rule=RULE,
        estimate=figure.estimate,
        lower=lower,
        upper=upper,
        at_most=figure.limit,
        verdict=verdict,
        batches=figure.batches,
        reason=_reason(shift, what, figure, verdict),
    )


def _reason(shift: Shift, what: What, figure: Figure, verdict: Verdict) -> str:
    over = f" over the latest {figure.batches} batches" if figure.batches > 1 else ""
    if verdict == "fail" and figure.share:
        return capital(shift.on_share(figure.share)) + (
            "." if shift.fault else f"{over} (limit {percent(figure.limit)})."
        )
    if verdict == "fail":
        return f"{capital(shift.subject)} drifted: the PSI is {figure.estimate:.2f}{over} (limit {figure.limit:g})."
    name, now, limit = "PSI", f"{figure.estimate:.3f}", f"{figure.limit:g}"
    if what != "psi":
        name, now, limit = f"share of {SHARES[what]}", percent(figure.estimate), percent(figure.limit)
    doubt = "" if verdict == "pass" else ", from too few rows to tell"
    return f"The {name} in {shift.subject} is {now}{over} (limit {limit}){doubt}."


def on_size(schedule: Schedule) -> Iterator[CheckResult]:
    """The baseline is often many batches long, so only the history tells what is usual."""
    *earlier, last = schedule.batches
    sizes = [each.cases + each.pending for each in earlier if each.data_sha256 != schedule.baseline.data_sha256]
    if not sizes:
        return
    size, usual = last.cases + last.pending, median(sizes[-WINDOWS[-1] :])
    # Two Poisson counts of one mean split their sum evenly.
    is_sure = betainc(usual, size + 1, 0.5) <= alarm_level(len(schedule.shifts), schedule.models)
    is_small = size < SMALL_BATCH * usual
    against = "under a fifth of" if is_small else "beside"
    yield CheckResult(
        basis=Basis.EXTERNAL,
        measure="n",
        rule=RULE,
        estimate=size,
        lower=size,
        upper=size,
        at_least=SMALL_BATCH * usual,
        verdict="pass" if not is_small else "fail" if is_sure else "inconclusive",
        batches=1,
        reason=f"The batch has {counted(size, 'scored case')}, {against} the usual {count(usual)}.",
        began=last.as_of if is_small and is_sure else "",
    )
