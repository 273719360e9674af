"""Do its probabilities come true as often as they say?"""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self

import numpy as np

from fitreport.config.schema import SectionKey
from fitreport.estimates import Estimate
from fitreport.evaluation.questions.protocol import Evidence, Result, Verdict

Standing = Literal["sound", "overcertain", "slightly_off", "off", "uneven", "misfit", "unsure", "untested"]
Level = Literal["low", "high", ""]
Spread = Literal["timid", "extreme", "reversed", ""]

# Both the slope and observed over expected are ideally 1. A large sample finds faults too slight to matter, and a
# small one misses grave ones, so the size of the gap counts as well as its significance.
SLIGHT = 0.1
TOLERABLE = 0.25

BOTH = "observed over expected and the calibration slope"
EITHER = "Observed over expected or the calibration slope"
ANSWERS: dict[Standing, tuple[Result, str]] = {
    "sound": ("pass", f"The intervals of {BOTH} hold 1, and lie within {TOLERABLE} of it."),
    "overcertain": ("fail", "A probability of exactly 0 or 1 proved wrong."),
    "slightly_off": ("inconclusive", f"{EITHER} differs from 1, but by no more than {SLIGHT}."),
    "off": ("fail", f"{EITHER} differs from 1, beyond chance."),
    "uneven": ("inconclusive", "The Hosmer-Lemeshow test finds the probabilities off in parts of their range."),
    "misfit": ("fail", "The search for lack of fit finds the probabilities wrong for some kinds of row."),
    "unsure": ("inconclusive", f"The intervals of {BOTH} are too wide to rule out a fault."),
    "untested": ("not_examined", "It could not be estimated."),
}


@dataclass(frozen=True, kw_only=True)
class CalibrationVerdict(Verdict):
    needs: ClassVar[SectionKey] = "calibration"

    standing: Standing = "untested"
    """That of all the rows together, whatever the grades show."""
    level: Level = ""
    """What the probabilities are on average, where that is beyond chance; `level_in_use` at a stated prevalence."""
    level_in_use: Level = ""
    spread: Spread = ""
    rests_on_grades: bool = False
    """It fails because the probability of some grades is too low."""

    @property
    def is_faulty(self) -> bool:
        return self.standing in ("overcertain", "slightly_off", "off", "uneven", "misfit")

    @classmethod
    def judge(cls, evidence: Evidence) -> Self:
        """It is judged on the leading basis. Apparent figures are ideal by construction, and so say nothing."""
        model, figures = evidence.model, evidence.figures
        rows = ratio, slope = figures.leading("observed_expected"), figures.leading("calibration_slope")
        off = [row for row in rows if not row.basis.is_learnt_from and (row.lower > 1 or row.upper < 1)]
        standing = _standing(evidence, rows, off)
        level, spread = _level(ratio) if ratio in off else "", _spread(slope) if slope in off else ""
        figure = slope if not level and (spread or model.summary.learns_ranking) else ratio
        verdict, reason = ANSWERS[standing]
        found = cls(
            verdict=verdict,
            reason=reason,
            figure=figures.observed("hosmer_lemeshow_p") if standing == "uneven" else figure,
            standing=standing,
            is_minor=standing in ("slightly_off", "uneven"),
            level=level,
            level_in_use=_level(figures.observed("deployed_observed_expected")),
            spread=spread,
        )
        if not model.summary.is_probability:
            return replace(found, verdict="not_examined", reason="The score is not a probability.", figure=None)
        if model.grades and model.grades.too_low and not figures.basis.is_learnt_from and standing != "off":
            reason = f"The probability is too low in {model.grades.too_low} of {model.grades.occupied} grades."
            return replace(found, verdict="fail", reason=reason, figure=None, is_minor=False, rests_on_grades=True)
        if standing == "untested":
            reason = "That needs resamples or a holdout." if model.summary.is_fitted else reason
            return replace(found, reason=reason, figure=None)
        return found


def _standing(evidence: Evidence, rows: tuple[Estimate, Estimate], off: list[Estimate]) -> Standing:
    figures, search = evidence.figures, evidence.model.lack_of_fit
    has_both = all(not row.basis.is_learnt_from and np.isfinite([row.lower, row.upper]).all() for row in rows)
    if np.isinf(figures.observed("log_loss").estimate):
        return "overcertain"
    if off:
        return "slightly_off" if has_both and all(abs(row.estimate - 1) <= SLIGHT for row in off) else "off"
    if figures.observed("hosmer_lemeshow_p").estimate < evidence.alpha and not (search and search.overdispersion):
        return "uneven"
    if search and search.has_wrong_shape:
        return "misfit"
    if not has_both:
        return "untested"
    return "sound" if all(row.lower >= 1 - TOLERABLE and row.upper <= 1 + TOLERABLE for row in rows) else "unsure"


def _level(ratio: Estimate) -> Level:
    return "low" if ratio.lower > 1 else "high" if ratio.upper < 1 else ""


def _spread(slope: Estimate) -> Spread:
    return "timid" if slope.lower > 1 else "reversed" if slope.upper < 0 else "extreme"
