"""Does it fit? A misfit fails. A pass needs a search that would have found a fault of the calibration margin's size."""

from dataclasses import dataclass, replace
from math import ceil, isfinite
from typing import ClassVar, Self

from fitreport import words
from fitreport.config.schema import SectionKey
from fitreport.estimates import Estimate
from fitreport.evaluation.lack_of_fit.alerts import points, rests_on
from fitreport.evaluation.lack_of_fit.records import Family, LackOfFit
from fitreport.evaluation.questions.protocol import Evidence, Verdict
from fitreport.numbers import counted

# The events asked for leave this much room, as further rows may bring some test nearer to its limit by chance.
ROOM = 1.2
# A handful of cases of one class is too few to work out how many would be needed.
MOST_GROWTH, FEW_CASES = 100, 50
# A region's rule may hold levels, which a reason never names.
KINDS: dict[Family, str] = {
    "curvature": "It misses a curve in {0}",
    "interaction": "It misses an interaction of {0} with {1}",
    "omitted": "It misses an effect of {0}",
    "link": "Its probabilities follow a curve of the wrong shape",
    "slice": "It gets one region of the data wrong",
    "proportional_odds": "Its odds are not proportional: the effect of {0} differs from cut to cut",
    "proportional_hazards": "Its hazards are not proportional: the effect of {0} changes with time",
    "dispersion": "The counts vary more than it allows",
}


@dataclass(frozen=True, kw_only=True)
class FitVerdict(Verdict):
    needs: ClassVar[SectionKey] = "lack_of_fit"

    @classmethod
    def judge(cls, evidence: Evidence) -> Self:
        if (search := evidence.model.lack_of_fit) is None:
            return cls(verdict="not_examined", reason="The search is off. `lack_of_fit` turns it on.")
        return cls.of(search, evidence.margins.calibration)

    @classmethod
    def of(cls, search: LackOfFit, margin: float) -> Self:
        """`margin` is a share of the rarer class's."""
        if not search.standing:
            note = search.overall.note.removeprefix("no test: ") or "no test of its probabilities could be made"
            remedy = "" if ";" in note else "More rows, or further columns under `lack_of_fit.columns`, may allow one."
            cause = f"No search could be made: {note}."
            return cls(verdict="not_examined", reason=words.joined(cause, remedy))
        # The p-value of the whole search counts overdispersion, even where that says nothing against the model.
        figure = Estimate(basis=search.basis, measure="lack_of_fit_p", estimate=search.overall.p_value)
        is_telling = search.standing == search.overall.verdict
        found = cls(verdict="inconclusive", reason="", figure=figure if is_telling else None, standing=search.standing)
        if search.standing == "misfit":
            return replace(found, verdict="fail", reason=_misfit(search))
        size = margin * search.rarer_share
        seen = "Only slight faults show" if search.standing == "slight" else "No fault shows"
        if any(test.change >= size for test in (search.overall, *(each.test for each in search.faults))):
            reason = f"Each fault is slight, but in all they move the probabilities by {points(size)} or more."
            return replace(found, reason=reason)
        if not isfinite(search.left_open):
            return replace(found, reason=f"{seen}, but there are too few rows or clusters to test for every kind.")
        if search.left_open > size:
            more, advice = _to_settle(search, (ROOM * search.left_open / size) ** 2 - 1)
            return replace(found, reason=f"{seen}, but one that matters could be missed. {advice}", more_events=more)
        if search.left_out:
            return replace(found, reason=f"{seen}, but the model has more terms or levels than the search can try.")
        if search.unexplained > size:
            reason = (
                f"{seen} in the named tests, but its errors follow a pattern that may matter. Compare it with trees."
            )
            return replace(found, reason=reason)
        reason = f"{seen} along the columns searched, and one that matters ({points(size)}) would have been found."
        return replace(found, verdict="pass", reason=reason)


def _to_settle(search: LackOfFit, growth: float) -> tuple[float | None, str]:
    """How many more events or, with several classes, cases of them all would tell; and the sentence that says so."""
    units, unit = (search.cases, "more case") if search.rarest else (max(search.events, 1), "more event")
    more = ceil(float(f"{units * growth:.2g}"))
    if not search.rarest or growth <= MOST_GROWTH:
        return more, f"About {counted(more, unit)} would tell."
    if search.events >= FEW_CASES:
        return None, "It would take far more cases, or clusters, to tell."
    return None, f"Too few cases tell {words.quoted(search.rarest)} from the rest. Gather more, or merge rare classes."


def _misfit(search: LackOfFit) -> str:
    if not (found := search.misfits or search.faults):
        return "The search found a fault that is large enough to matter."
    others = f", and it has {counted(len(found) - 1, 'more fault')}" if len(found) > 1 else ""
    whose = " for the competing event" if found[0].is_competing else ""
    return f"{KINDS[found[0].test.test].format(*found[0].along)}{whose}{others}.{rests_on(search)}"
