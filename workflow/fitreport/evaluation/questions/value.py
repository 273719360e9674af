"""Is it worth using? It is held against the better of flagging all and flagging none, by cost or else net benefit."""

from dataclasses import dataclass, replace
from math import isnan
from typing import ClassVar, Self

from fitreport.config.schema import SectionKey
from fitreport.estimates import Estimate
from fitreport.evaluation.questions.protocol import GRAVITY, Evidence, Result, Verdict
from fitreport.evaluation.questions.settling import events_to_settle, would_settle
from fitreport.evaluation.questions.value_in_range import over_range
from fitreport.evaluation.savings import ROUNDING, saving

NO_MODEL = "the better of flagging all and flagging none"
NO_COSTS = "No costs were given. State `costs`, or for a probability a `threshold` that reflects them."
FLATTERED = (
    "It seems to beat using no model, but only on the rows that it or its threshold was learnt from. "
    "Raise `bootstrap.replicates`, or set `data.holdout`."
)
WORDS = {
    "saving": (f"It costs less than {NO_MODEL}.", "At the threshold in use it costs more than using no model."),
    "net_benefit_gain": (
        f"It has more net benefit than {NO_MODEL}.",
        "At the threshold in use it has less net benefit than using no model.",
    ),
}


@dataclass(frozen=True, kw_only=True)
class ValueVerdict(Verdict):
    """Its standing is `saves`, `loses`, `constant` for a rule that flags all or none, `flattered` or `unclear`."""

    needs: ClassVar[SectionKey] = "costs"

    benefit: Estimate | None = None
    """The gain in net benefit, wherever the threshold is a probability."""
    by_benefit: Result = "not_examined"
    """What that gain shows, if the threshold does reflect the harms."""
    in_range: Verdict | None = None
    """What net benefit shows over the config's range of thresholds, if it has one."""
    by_costs: Verdict | None = None
    """What the costs show, where the range gives the graver verdict."""

    @property
    def of_costs(self) -> Verdict:
        return self.by_costs or self

    @property
    def figures(self) -> tuple[Estimate | None, ...]:
        return self.of_costs.figure, self.benefit, self.in_range.figure if self.in_range else None

    @classmethod
    def judge(cls, evidence: Evidence) -> Self:
        chosen, by_benefit = evidence.model.classification.points[0], cls._by("net_benefit_gain", evidence)
        if evidence.run.costs:
            found = cls._by("saving", evidence)
        # Net benefit takes the threshold for a statement of the harms, which a default or a tuned one is not.
        elif by_benefit.standing == "constant" or (by_benefit.figure and not (chosen.by_default or chosen.is_tuned)):
            found = by_benefit
        else:
            found = cls(verdict="not_examined", reason=NO_COSTS)
        if evidence.model.classification.decision_range:
            found = found._with_range(over_range(evidence), bool(evidence.run.costs))
        return replace(found, benefit=by_benefit.figure, by_benefit=by_benefit.verdict)

    def _with_range(self, in_range: Verdict, has_costs: bool) -> Self:
        """The range states the harms in place of one threshold. Costs state them too, so then both must hold."""
        is_graver = in_range.figure and GRAVITY.index(in_range.verdict) < GRAVITY.index(self.verdict)
        if has_costs and not is_graver:
            return replace(self, in_range=in_range)
        by_costs = Verdict(verdict=self.verdict, reason=self.reason, figure=self.figure, standing=self.standing)
        return replace(self, **vars(in_range), in_range=in_range, by_costs=by_costs if has_costs else None)

    @classmethod
    def _by(cls, measure: str, evidence: Evidence) -> Self:
        classification, (saves, loses) = evidence.model.classification, WORDS[measure]
        chosen, row = classification.points[0], saving(measure, evidence.figures, classification)
        is_held_out = evidence.figures.basis.is_held_out
        if chosen.flags != "some" and (not is_held_out or any(each.is_that_policy for each in classification.savings)):
            extent = "every case" if chosen.flags == "all" else "no case"
            reason = f"At the threshold in use it flags {extent}, which needs no model."
            return cls(verdict="fail", reason=reason, figure=row, standing="constant")
        if row is None:
            return cls(verdict="not_examined", reason="The rows that judge it need both events and non-events.")
        if row.upper <= 0:
            return cls(verdict="fail", reason=loses, figure=row, standing="loses")
        if row.lower > 0 and (row.basis.is_learnt_from or (row.basis.is_as_given and chosen.is_tuned)):
            return cls(verdict="inconclusive", reason=FLATTERED, figure=row, standing="flattered")
        if row.lower > 0:
            return cls(verdict="pass", reason=saves, figure=row, standing="saves")
        if isnan(row.lower):
            reason = "The saving has no interval, as the rows come from too few clusters."
            return cls(verdict="inconclusive", reason=reason, figure=row, standing="unclear")
        is_nothing = abs(row.estimate) < ROUNDING * (row.upper - row.lower)
        more = None if is_nothing else events_to_settle(row, evidence.events, 0)
        reason = f"The data do not show whether it beats using no model. {would_settle(more)}"
        return cls(verdict="inconclusive", reason=reason, figure=row, standing="unclear", more_events=more)
