"""The test of proportional hazards for each term, as a candidate of the search. Its remedy is to stratify."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from fitreport.estimates import FEWEST_SHOWN
from fitreport.evaluation.lack_of_fit.candidates import Candidate, Term
from fitreport.evaluation.lack_of_fit.cox_base import CoxBase
from fitreport.evaluation.lack_of_fit.records import WHOLE_MODEL, Axis, FitTest, Residuals
from fitreport.evaluation.lack_of_fit.residuals import EVENTS_PER_BIN
from fitreport.evaluation.lack_of_fit.variables import Variable
from fitreport.formula.names import number_label, quoted
from fitreport.stats.added_columns import Added, Base
from fitreport.stats.arrays import Ints
from fitreport.stats.intervals import critical_value

EVENTS_PER_STRATUM, MOST_STRATA, MOST_SPANS = 60, 5, 10


@dataclass(frozen=True, kw_only=True)
class Drift(Candidate):
    strata: Ints | None
    """Each row's stratum under the remedy. None where there is no remedy."""
    adds_columns: bool = False

    def test(self, base: Base) -> Added:
        assert isinstance(base, CoxBase)
        return base.test_drift(self.columns(base))

    def mend(self, base: Base) -> Base:
        assert isinstance(base, CoxBase)
        return base if self.strata is None else base.with_strata(self.strata)

    def picture(self, base: Base, level: float) -> Residuals | None:
        """How the term's log hazard ratio strays from its mean, in spans of time that hold as many events each."""
        assert isinstance(base, CoxBase)
        cases, event, columns = base.cases, base.fit.likelihood.sets.event, self.columns(base)
        column = columns[:, 0]
        if columns.shape[1] > 1:
            column = columns @ base.tests.of_drift(columns, base.clock).step
        spans = int(np.clip(event.sum() // EVENTS_PER_BIN, 2, MOST_SPANS))
        edges = np.quantile(cases.time[event], np.arange(1, spans) / spans, method="inverted_cdf")
        span = np.searchsorted(np.unique(edges[edges < cases.time[event].max()]), cases.time)
        step, error = base.drift_in(column / (np.ptp(column) if self.along[0].levels else column.std()), span)
        events = np.bincount(span, event)
        middles = np.bincount(span, cases.time * event) / events
        axis = Axis("Time", np.where(events >= FEWEST_SHOWN, middles, np.nan), (), True)
        step = np.where(events >= FEWEST_SHOWN, step, np.nan)
        return Residuals((axis,), step, critical_value(level, cases) * error, np.zeros(len(step)))


def drifts(
    base: CoxBase, labels: Sequence[str], variables: Sequence[Variable], terms: Sequence[Term]
) -> Iterator[Drift]:
    """`labels` has the term of each of the fit's columns."""
    effects = {each.label: each for each in variables if each.in_model is not None}
    for label in dict.fromkeys(labels):
        columns = base.fit.x[:, np.array(labels) == label]
        variable = effects.get(label) or Variable(label, label, frozenset(), columns[:, 0])
        remedy, replaces, strata = _stratified(base, variable) if label in effects else ("", "", None)
        is_new = remedy and (remedy,) not in terms
        yield Drift(
            "proportional_hazards",
            label,
            (variable,),
            lambda _, columns=columns: columns,  # type: ignore[misc]
            ((remedy,),) if is_new else (),
            replaces,
            strata=strata if is_new else None,
        )


def whole_test(base: CoxBase) -> FitTest:
    """Papers print it. It has no verdict, as the tests of the terms already spend the false-alarm rate."""
    added = base.test_drift(base.fit.x)
    return FitTest(
        test="proportional_hazards",
        term=WHOLE_MODEL,
        statistic=added.statistic,
        df=added.df,
        p_value=added.p_value,
        note="for reference: it is no part of the search",
    )


def _stratified(base: CoxBase, variable: Variable) -> tuple[str, str, Ints | None]:
    """The term, the factor that it replaces, and the strata. A number keeps its own term, and is cut into bands."""
    values = variable.values
    if variable.levels or len(np.unique(values)) == 2:
        return f"strata({variable.factor})", variable.factor, np.unique(values, return_inverse=True)[1]
    bands = int(np.clip(base.cases.weight @ base.fit.likelihood.sets.event // EVENTS_PER_STRATUM, 2, MOST_STRATA))
    codes, edges = variable.binned(base.cases.weight, bands)
    if not len(edges) or (variable.width > 1 and len(variable.uses) > 1):
        return "", "", None
    number = quoted(*variable.uses) if variable.width > 1 else variable.factor
    return f"strata(cut({number}, c(-Inf, {', '.join(map(number_label, edges))}, Inf)))", "", codes
