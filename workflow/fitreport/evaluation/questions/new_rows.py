"""Does it hold on new rows: since the baseline or on rows not learnt from, and at a new centre?"""

from dataclasses import dataclass
from math import isnan
from typing import ClassVar, Literal, Self

from fitreport.bases import Basis
from fitreport.config.schema import SectionKey
from fitreport.estimates import Estimate
from fitreport.evaluation.questions.protocol import Evidence, Result, Verdict

Holding = Literal["holds", "loses", "unsure", "untested"]
TOLERABLE_LOSS = 0.2
"""The share of the apparent AUC's lead over chance that may be lost."""
ANSWERS: dict[Holding, tuple[Result, str]] = {
    "holds": ("pass", "On {rows}, the AUC keeps most of its lead over chance."),
    "loses": ("fail", "On {rows}, the AUC is clearly lower than on those learnt from."),
    "unsure": ("inconclusive", "On {rows}, it is not clear that the AUC keeps its lead over chance."),
}


@dataclass(frozen=True, kw_only=True)
class NewRowsVerdict(Verdict):
    """The verdict of `on_like_rows`, unless doubt about a new centre makes it inconclusive."""

    needs: ClassVar[SectionKey] = "validation"

    holding: Holding = "untested"
    """How it stands on this run's own rows, whatever the baseline shows."""
    on_like_rows: Verdict | None = None
    """Its standing is `fallen` or `not_fallen` where the baseline decides, and otherwise `holding`."""
    at_new_centre: Verdict | None = None
    """Where groups are pooled. The interval of its figure is the range for a new one."""

    @classmethod
    def judge(cls, evidence: Evidence) -> Self:
        holding, centre = _holding(evidence), _at_new_centre(evidence)
        deciding = like = _since_baseline(evidence) or _in_this_run(evidence, holding)
        if centre and centre.verdict != "pass" and like.verdict in ("pass", "not_examined"):
            deciding = centre
        return cls(**vars(deciding), holding=holding, on_like_rows=like, at_new_centre=centre)


def _holding(evidence: Evidence) -> Holding:
    """Whether the AUC on rows that were not learnt from keeps most of the apparent one's lead over chance."""
    new, own = evidence.figures.leading("auc"), evidence.figures.find("auc", "", Basis.APPARENT)
    if evidence.model.seen_in_training:
        return "loses"
    if new.basis.is_learnt_from or new.basis.is_as_given or not new.lower <= new.upper:
        return "untested"
    lost = 0.0
    if own and not evidence.model.summary.overfits:
        lost = (own.estimate - new.estimate) / max(own.estimate - 0.5, 1e-9)
    if own and lost > TOLERABLE_LOSS and new.upper < own.estimate:
        return "loses"
    return "holds" if new.lower > 0.5 and lost <= TOLERABLE_LOSS else "unsure"


def _in_this_run(evidence: Evidence, holding: Holding) -> Verdict:
    if holding == "untested":
        reason = "The score may have been built on these rows. A `baseline` or `data.holdout` would tell."
        if evidence.model.summary.is_fitted:
            reason = "That needs resamples or a holdout."
        return Verdict(verdict="not_examined", reason=reason)
    auc, (verdict, reason) = evidence.figures.leading("auc"), ANSWERS[holding]
    rows = "held-out rows" if auc.basis.is_held_out else "resampled rows"
    return Verdict(verdict=verdict, reason=reason.format(rows=rows), figure=auc, standing=holding)


def _since_baseline(evidence: Evidence) -> Verdict | None:
    """A model that is fitted afresh is not the baseline's, and so is not held to it."""
    if evidence.since is None or evidence.model.summary.is_fitted:
        return None
    if not ((change := evidence.since.find(evidence.name, "auc")) and change.direction):
        return None
    figure = Estimate(
        basis=change.basis, measure="auc_change", estimate=change.change, lower=change.lower, upper=change.upper
    )
    if change.direction == "lower":
        return Verdict(
            verdict="fail", reason="The AUC has fallen since the baseline.", figure=figure, standing="fallen"
        )
    reason = "The AUC shows no clear loss since the baseline."
    return Verdict(verdict="pass", reason=reason, figure=figure, standing="not_fallen")


def _at_new_centre(evidence: Evidence) -> Verdict | None:
    key = evidence.name, evidence.figures.basis, "auc"
    row = next((row for row in evidence.run.pooled if (row.model, row.basis, row.measure) == key), None)
    if row is None or isnan(row.prediction_lower):
        return None
    low, high = row.prediction_lower, row.prediction_upper
    figure = Estimate(basis=row.basis, measure="auc", estimate=row.estimate, lower=low, upper=high)
    if low > 0.5:
        reason = "The range of the AUC at a new centre is above chance."
        return Verdict(verdict="pass", reason=reason, figure=figure, standing="holds")
    reason = "The range of the AUC at a new centre reaches down to chance."
    return Verdict(verdict="inconclusive", reason=reason, figure=figure, standing="unsure")
