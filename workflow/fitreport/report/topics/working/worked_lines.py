"""One line of the working: a formula, the same with numbers put in, and the stored result."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import isfinite

from fitreport import words
from fitreport.bases import Basis
from fitreport.evaluation.bases import CHOSEN
from fitreport.numbers import MINUS, fixed
from fitreport.report.topics.working import quantities
from fitreport.report.topics.working.identities import IDENTITIES, Identity
from fitreport.report.topics.working.substitution import Formula, Quantity, digits_to_carry
from fitreport.report.view import ModelView, View
from fitreport.stats.measures import MEASURES, Measure

FEWEST_DECIMALS = 3
LONG_RESULT = 1000
"""Some indices have no floor. This far below 0, their decimals would need more digits than a calculator takes."""
# The catalogue defines these by sums over the rows. Here are equal forms that a calculator can follow.
SHORTCUTS = {
    "auc": "pairs in order / (events × non-events)",
    "deviance": "2 × n × log loss",
    "null_deviance": "−2 × (events × ln(prevalence) + non-events × ln(1 − prevalence))",
}
RIGHT_CLASSIFICATIONS = {
    "expected_cost": " + cost of TN × specificity × (1 − π) + cost of TP × sensitivity × π",
    "rate_cost": " + cost of TN × specificity + cost of TP × sensitivity",
}


def belongs_to_fit(measure: Measure) -> bool:
    """Says whether only a fit has the measure, as with the AIC. Any probabilities have the two deviances."""
    return measure.needs == "fit" and measure.name not in SHORTCUTS


@dataclass(frozen=True)
class Line:
    formula: str
    steps: tuple[str, ...]
    """Arithmetic, each step equal to the result. Empty where none can be shown."""
    result: str
    is_defined: bool
    uses: tuple[str, ...]
    """The keys of the quantities in the formula."""
    lacks: tuple[str, ...]
    """The names in the formula that have no value here."""
    is_arithmetic: bool


@dataclass(frozen=True)
class Worker:
    view: View
    model: ModelView

    @cached_property
    def observed(self) -> quantities.Quantities:
        return quantities.observed(self.view, self.model)

    @cached_property
    def names_in_use(self) -> dict[str, str]:
        """Maps each measure to the name that the formulas use for it."""
        texts = [*(each.formula for each in MEASURES.values()), *(f"{i.left} = {i.formula}" for i in IDENTITIES)]
        formulas = (Formula.read(text, self.observed) for text in texts)
        return {self.observed[name].key: name for formula in formulas for name in formula.names}

    def measure(self, measure: Measure) -> Line:
        known = self.observed
        if belongs_to_fit(measure):
            known = known | quantities.fitted(self.model)
        formula, costs = SHORTCUTS.get(measure.name, measure.formula), self.view.config.costs
        if costs and not costs.prices_errors_alone:
            formula += RIGHT_CLASSIFICATIONS.get(measure.name, "")
        return self._line(formula, known[measure.name], known)

    def identity(self, identity: Identity) -> Line:
        left = self.observed[identity.left]
        formula = identity.formula.replace("±", MINUS if left.value < 0 else "")
        line = self._line(identity.spelt_out or formula, left, self.observed)
        if not line.is_defined or any(self.observed[name].value == 0 for name in identity.divisors):
            line = replace(line, steps=())
        return replace(line, formula=f"{identity.left} = {formula}")

    def why_undefined(self, measure: Measure) -> str:
        model = self.model
        row = model.find(measure.name, CHOSEN) or model.find(measure.name)
        if belongs_to_fit(measure):
            row = model.find(measure.name, "", Basis.APPARENT)
        if measure.name in SHORTCUTS and row is None:
            return "Undefined: one class is absent, or the log loss is infinite"
        return words.capital(row.full_note if row and row.note else f"undefined: {measure.undefined}")

    def _line(self, text: str, left: Quantity, known: quantities.Quantities) -> Line:
        formula, result = Formula.read(text, known), self._result(left)
        uses = tuple(known[name].key for name in formula.names)
        lacks = tuple(dict.fromkeys(name for name in formula.names if not isfinite(known[name].value)))
        steps = []
        if formula.is_arithmetic and not lacks:
            with_z, digits = known | quantities.z_values(known), digits_to_carry(result)
            steps = [formula.filled(known, digits), Formula.read(text, with_z).filled(with_z, digits)]
        return Line(text, tuple(dict.fromkeys(steps)), result, isfinite(left.value), uses, lacks, formula.is_arithmetic)

    def _result(self, left: Quantity) -> str:
        numbers = replace(self.view.numbers, decimals=max(self.view.numbers.decimals, FEWEST_DECIMALS))
        if left.value < -LONG_RESULT:
            numbers = replace(numbers, decimals=0)
        return numbers.value(left.key, left.value) if left.key in MEASURES else fixed(left.value, numbers.decimals)
