"""Do its probabilities come true as often as they say?"""

from dataclasses import dataclass, replace
from math import isfinite, isinf, isnan
from typing import ClassVar, Literal, Self

from scipy.special import ndtr, ndtri

from fitreport.config.schema import SectionKey
from fitreport.estimates import Estimate
from fitreport.evaluation.cautions import seems_fitted_to_these_rows
from fitreport.evaluation.questions.protocol import Evidence, Verdict
from fitreport.evaluation.questions.settling import more_events, would_settle
from fitreport.numbers import significant
from fitreport.stats.calibration_gap import CalibrationGap, any_of

Standing = Literal["sound", "overcertain", "off", "unsure", "untested"]
Level = Literal["low", "high", ""]
SEEMS_FITTED = "The probabilities seem to have been fitted to these same rows. Other rows would settle it."


@dataclass(frozen=True, kw_only=True)
class CalibrationVerdict(Verdict):
    """Its figure is the mean gap between the calibration curve and the diagonal."""

    needs: ClassVar[SectionKey] = "calibration"

    standing: Standing = "untested"
    limit: float = float("nan")
    """The mean gap that a pass must rule out."""
    faults: str = ""
    """What the probabilities are, where a fault shows, even one too slight to matter: "too extreme"."""
    p_value: float = float("nan")
    """Of any fault at all."""
    level_in_use: Level = ""
    """What they would be on average at a stated prevalence, where that is beyond chance."""

    @property
    def is_faulty(self) -> bool:
        return self.verdict == "fail"

    @classmethod
    def judge(cls, evidence: Evidence) -> Self:
        """It is judged on the leading basis. Apparent figures are ideal by construction, and so say nothing."""
        figures, gap = evidence.calibration_figures, evidence.gap
        if not evidence.summary.is_probability:
            return cls(
                verdict="not_examined",
                reason="The score is not a probability. `recalibrate` turns it into a probability.",
            )
        if gap is None or figures.leading_bases[0].is_learnt_from:
            return cls(verdict="not_examined", reason="That needs resamples or a holdout.")
        figure, p_value = _corrected(evidence, gap) if figures.basis.is_learnt_from else _as_counted(evidence, gap)
        limit = evidence.margins.calibration * gap.rarer_share
        faults = _faults(evidence) if p_value < evidence.alarm_level else ""
        level_in_use = _level(figures.observed("deployed_observed_expected"))
        found = cls(verdict="fail", reason="", figure=figure, limit=limit, faults=faults, level_in_use=level_in_use)
        found = replace(found, p_value=p_value)
        if seems_fitted_to_these_rows(figures) and not faults:
            return replace(found, verdict="inconclusive", reason=SEEMS_FITTED, standing="unsure")
        if figure.upper < limit:
            reason = f"On average the probabilities are off by less than {significant(limit, 2)}, within the margin."
            return replace(found, verdict="pass", reason=reason, standing="sound")
        if isinf(figures.observed("log_loss").estimate):
            return replace(found, reason="A probability of exactly 0 or 1 proved wrong.", standing="overcertain")
        if faults:
            return replace(found, reason=f"The probabilities are {faults}.", standing="off")
        if isnan(figure.upper):
            reason = "These rows give no interval for the probabilities' error. More rows, or a holdout, would."
            return replace(found, verdict="inconclusive", reason=reason, standing="unsure")
        # If nothing is wrong, the estimate shrinks along with its interval.
        rate = figures.observed("prevalence").estimate
        margin = evidence.margins.calibration * min(rate, 1 - rate)
        more = more_events(evidence.events, ((figure.upper + margin - limit) / margin) ** 2) if margin else None
        reason = f"The data cannot rule out an error that matters. {would_settle(more)}"
        return replace(found, verdict="inconclusive", reason=reason, standing="unsure", more_events=more)


def _measure(gap: CalibrationGap) -> str:
    return "ece" if gap.is_stepped else "ici"


def _as_counted(evidence: Evidence, gap: CalibrationGap) -> tuple[Estimate, float]:
    """The gap on rows that were not learnt from, and the p-value of a fault in the curve or in any grade."""
    grades = evidence.grades
    by_grade = [each.holm_p for each in grades.shown if isfinite(each.holm_p)] if grades else []
    p_value = any_of(gap.p_value, min(by_grade)) if by_grade else gap.p_value
    figure = Estimate(model=evidence.name, basis=evidence.calibration_figures.basis, measure=_measure(gap))
    return replace(figure, estimate=gap.estimate, lower=gap.lower, upper=gap.upper), p_value


def _corrected(evidence: Evidence, gap: CalibrationGap) -> tuple[Estimate, float]:
    """A fit's own rows show its curve's bends, but not its slope, which is taken from the resamples."""
    figures = evidence.calibration_figures
    slope, own = figures.leading("calibration_slope"), figures.observed("calibration_slope").estimate
    p_value = any_of(gap.bend_p, *(_p_of_one(row, evidence) for row in (slope, figures.leading("observed_expected"))))
    figure = Estimate(model=evidence.name, basis=figures.leading_bases[0], measure=_measure(gap))
    if len(gap.mass) == 1:
        # One probability for all has no slope to correct.
        return replace(figure, estimate=gap.estimate, lower=gap.lower, upper=gap.upper), p_value
    if slope.basis.is_learnt_from or not (own > 0 and isfinite(slope.lower + slope.upper)):
        return figure, p_value
    estimate, *ends = (gap.stretched(each / own) for each in (slope.estimate, slope.lower, slope.upper))
    lower, upper = estimate + gap.lower - gap.estimate, estimate + gap.upper - gap.estimate
    if slope.lower <= own <= slope.upper:
        lower = min(lower, gap.lower)
    lower, upper = max(min(lower, *ends), 0.0), min(max(upper, *ends), 1.0)
    return replace(figure, estimate=estimate, lower=lower, upper=upper), p_value


def _p_of_one(row: Estimate, evidence: Evidence) -> float:
    """The p-value against 1 that an interval implies."""
    reach = row.upper - row.estimate if row.estimate < 1 else row.estimate - row.lower
    if row.basis.is_learnt_from or not reach > 1e-6:
        return 1.0
    return 2 * float(ndtr(ndtri(evidence.alpha / 2) * abs(row.estimate - 1) / reach))


def _faults(evidence: Evidence) -> str:
    ratio, slope = (evidence.calibration_figures.leading(name) for name in ("observed_expected", "calibration_slope"))
    if slope.upper < 0:
        return "reversed"
    found = [f"too {level} on average"] if (level := _level(ratio)) else []
    if slope.lower > 1 or slope.upper < 1:
        found.append("not extreme enough" if slope.lower > 1 else "too extreme")
    grades = evidence.grades
    if not found and grades and grades.too_low and not evidence.calibration_figures.basis.is_learnt_from:
        return f"too low in {grades.too_low} of {grades.occupied} grades"
    return " and ".join(found) or "off in parts of their range"


def _level(ratio: Estimate) -> Level:
    """With no events at all, the ratio has no interval."""
    return "low" if ratio.lower > 1 else "high" if ratio.upper < 1 or ratio.estimate == 0 else ""
