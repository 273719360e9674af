"""The standard checks that need outcomes: the AUC has not fallen, and the calibration has not moved."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import inf, isfinite, isnan, nan

import numpy as np
from scipy.special import ndtr, ndtri

from fitreport.monitoring.checks import AWAITS_OUTCOMES, CheckResult, Step, Verdict
from fitreport.monitoring.standard import readings
from fitreport.monitoring.standard.protocol import HORIZON, Schedule
from fitreport.monitoring.standard.readings import Figures, Reading
from fitreport.numbers import fixed
from fitreport.settings import Margins
from fitreport.stats import sequential
from fitreport.stats.arrays import Floats
from fitreport.stats.intervals import critical_value
from fitreport.stats.sequential import Scale, Windows
from fitreport.words import quoted

TO_PASS = (1, 3, 6, 12)
"""The windows that may rule a fault out. They are few, since each is a further chance of a false approval."""
FEWEST_TO_FAIL, FEWEST_TO_PASS = 5, 20
"""The events that a window needs. With fewer, its figure is too far from normal."""
LEAST_SHARE = 0.2
"""Of a window's mean events, those that its latest batch needs for a pass."""
MOST_STEPS = 2 * HORIZON
SLOPE_PER_GAP = 1.5
"""At an AUC near 0.75, a slope that is off by this times `margins.calibration` opens a gap of that margin."""
NO_REFERENCE = "the baseline has no such figure for new rows; run it again with outcomes, and replicates or a holdout"
NO_FIGURE = "this batch has no such figure for new rows, with an interval"
PARTIAL = "the outcomes so far may be no fair sample"


@dataclass(frozen=True)
class OutcomeCheck:
    measure: str
    subject: str
    alarms: dict[int, float]
    """By side, −1 or 1: the standard errors of change at which it fails. Set by simulation, for a whole schedule."""
    scale: Callable[[Figures], Scale]
    limits: Callable[[float, Figures, Margins], tuple[float, float]]
    """The lowest and highest figures that are no fault, given the baseline's."""

    def __call__(self, schedule: Schedule) -> Iterator[CheckResult]:
        """Several classes share the rate of false alarms. Each that fails is given or else the least settled."""
        classes = schedule.batches[-1].classes
        if not classes:
            yield from self._of_class(schedule, "")
            return
        shared = replace(schedule, models=schedule.models * len(classes))
        found = [
            replace(each, class_name=name)
            for name in classes
            for each in replace(self, subject=f"{self.subject} for {quoted(name)}")._of_class(shared, name)
        ]
        nearest = sorted(
            found, key=lambda each: (each.verdict == "pass", -each.steps[-1].evidence if each.steps else 0)
        )
        yield from [each for each in found if each.verdict == "fail"] or nearest[:1]

    def _of_class(self, schedule: Schedule, name: str) -> Iterator[CheckResult]:
        baseline = Figures(schedule.baseline, schedule.baseline_model, name)
        batches = [Figures(record, schedule.model, name) for record in schedule.batches]
        if self.measure != "auc" and all(isnan(each["observed_expected"].estimate) for each in (baseline, *batches)):
            return  # The scores are no probabilities.
        blank = CheckResult(
            measure=self.measure,
            basis=batches[-1].basis(self.measure),
            rule="standard",
            against_baseline=True,
            verdict="inconclusive",
            batches=0,
        )
        scale = self.scale(baseline)
        if (reference := readings.of_baseline(baseline, self.measure, scale)) is None:
            yield self._unjudged(blank, NO_REFERENCE)
            return
        unit_variance = reference.variance * baseline.size(self.measure)
        found = [readings.of_batch(each, self.measure, scale, unit_variance) for each in batches]
        dated = [(batch.record.as_of, each) for batch, each in zip(batches, found, strict=True) if each]
        limits = self.limits(reference.estimate, baseline, schedule.margins)
        low, high = (float(f"{each - reference.estimate:.3g}") for each in limits)
        result = replace(blank, at_least=low if isfinite(low) else nan, at_most=high if isfinite(high) else nan)
        if dated:
            alarms = {side: -float(ndtri(ndtr(-each) / schedule.models)) for side, each in self.alarms.items()}
            result = _judged(result, dated, reference, scale, alarms, critical_value(schedule.batches[-1].level))
        # A batch with nothing to add clears no failure, and earns no pass.
        if found[-1] is None and result.verdict != "fail":
            cause = PARTIAL if batches[-1].is_partial else NO_FIGURE
            yield self._unjudged(result, cause if batches[-1].record.cases else AWAITS_OUTCOMES)
        else:
            yield replace(result, reason=self._reason(result, reference.estimate, found[-1] is None))

    def _unjudged(self, result: CheckResult, cause: str) -> CheckResult:
        return replace(result, verdict="inconclusive", note=cause, reason=f"{self.subject} is not judged: {cause}.")

    def _reason(self, result: CheckResult, before: float, is_from_before: bool) -> str:
        now, low, high = (fixed(before + each, 3) for each in (result.estimate, result.at_least, result.at_most))
        limit = f"at least {low}" if isnan(result.at_most) else f"{low} to {high}"
        if isnan(result.at_least):
            limit = f"at most {high}"
        where = "in the latest batch" if result.batches == 1 else f"over the latest {result.batches} batches"
        where += " that could be judged" if is_from_before else ""
        if result.verdict == "fail":
            moved = f"{'fell' if result.estimate < 0 else 'rose'} from {fixed(before, 3)} to {now} {where}"
            return f"{self.subject} {moved}, and must be {limit}. The change most likely began on {result.began}."
        fault = "ruled out" if result.verdict == "pass" else "neither shown nor ruled out"
        if result.verdict == "pass" and result.batches > 1:
            fault += " for those batches together, though not for the latest alone"
        figures = f"{now} {where}, against {fixed(before, 3)} in the baseline"
        return f"{self.subject} is {figures}, and must be {limit}. A fault is {fault}."


def _judged(
    result: CheckResult,
    dated: list[tuple[str, Reading]],
    reference: Reading,
    scale: Scale,
    alarms: dict[int, float],
    z: float,
) -> CheckResult:
    estimates, variances, events = np.array([(each.estimate, each.variance, each.events) for _, each in dated]).T
    start, low, high = scale.forward(reference.estimate + np.array([0, result.at_least, result.at_most]))
    sides = [(limit, side) for limit, side in ((low, -1), (high, 1)) if not isnan(limit)]

    def after(batches: int) -> tuple[Windows, Floats]:
        latest = slice(max(batches - HORIZON, 0), batches)
        found = sequential.windows(estimates[latest], variances[latest], start, reference.variance, scale)
        evidence = np.max([found.evidence(limit, side, alarms[side], z) for limit, side in sides], axis=0, initial=0)
        return found, np.where(events[latest][::-1].cumsum() >= FEWEST_TO_FAIL, evidence, 0)

    steps = tuple(Step(dated[at][0], float(after(at + 1)[1].max())) for at in range(len(dated))[-MOST_STEPS:])
    windows, evidence = after(len(dated))
    verdict, at = _decide(windows, evidence, events[::-1].cumsum(), sides, z)
    figures = scale.back(windows.mean[at] + np.array([0, -z, z]) * windows.error[at]) - reference.estimate
    estimate, lower, upper = map(float, figures)
    return replace(
        result,
        verdict=verdict,
        estimate=estimate,
        lower=lower,
        upper=upper,
        batches=at + 1,
        began=dated[-1 - at][0] if verdict == "fail" else "",
        steps=steps,
    )


def _decide(
    windows: Windows, evidence: Floats, events: Floats, sides: list[tuple[float, int]], z: float
) -> tuple[Verdict, int]:
    """The verdict, and the window that it rests on."""
    if evidence.max() >= 1:
        return "fail", windows.likeliest(evidence >= 1)
    # The windows share one chance of a false approval, by Bonferroni's rule.
    z = -float(ndtri(2 * ndtr(-z) / len(TO_PASS)))
    for at in (min(length, len(evidence)) - 1 for length in TO_PASS):
        # Older batches must not outvote a fault that has just begun, nor vouch for a batch far smaller than they are.
        is_slight = events[0] < LEAST_SHARE * events[at] / (at + 1)
        if is_slight or not all(windows.rules_out(limit, side, 0)[at] for limit, side in sides):
            break
        if events[at] >= FEWEST_TO_PASS and all(windows.rules_out(limit, side, z)[at] for limit, side in sides):
            return "pass", at
    return "inconclusive", at


def _auc_limits(before: float, _: Figures, margins: Margins) -> tuple[float, float]:
    return before - margins.auc_loss, inf


def _ratio_limits(before: float, baseline: Figures, margins: Margins) -> tuple[float, float]:
    """The margin is a share of the rarer class."""
    rate = baseline["prevalence"].estimate
    factor = 1 - margins.calibration * (min(1, (1 - rate) / rate) if rate > 0 else 1)
    if not factor:
        return 0, inf
    # A figure that is nearer to 1 than the baseline's, and within the margin of 1, is no fault.
    return min(before * factor, max(1 / before, factor)), max(before / factor, min(1 / before, 1 / factor))


def _slope_limits(before: float, _: Figures, margins: Margins) -> tuple[float, float]:
    margin = SLOPE_PER_GAP * margins.calibration
    return min(before - margin, max(2 - before, 1 - margin)), max(before + margin, min(2 - before, 1 + margin))


def _ratio_scale(baseline: Figures) -> Scale:
    return sequential.ratio_scale(baseline["prevalence"].estimate)


def _slope_scale(baseline: Figures) -> Scale:
    spread = readings.separation(baseline["auc"].estimate) / (baseline["calibration_slope"].estimate or nan)
    return sequential.slope_scale(spread if 0 < spread < inf else 1)


# Most of the false alarms are spent on the usual ways of decay: more events than predicted, and a flatter slope.
AUC = OutcomeCheck("auc", "The AUC", {-1: 3.55}, lambda _: sequential.AUC_SCALE, _auc_limits)
OBSERVED_EXPECTED = OutcomeCheck(
    "observed_expected", "Observed over expected", {-1: 4.0, 1: 3.45}, _ratio_scale, _ratio_limits
)
SLOPE = OutcomeCheck("calibration_slope", "The calibration slope", {-1: 3.9, 1: 4.2}, _slope_scale, _slope_limits)
