"""Reads the outcome as its type requires."""

from fitreport.config.schema import Data
from fitreport.outcomes import declared_in
from fitreport.outcomes.censored.reading import followed_up
from fitreport.outcomes.classes import Classes
from fitreport.outcomes.classes.observed import ObservedClasses
from fitreport.outcomes.observed import Columns, Observed, Weighed
from fitreport.outcomes.source import Source
from fitreport.stats.arrays import Bools
from fitreport.stats.cases import Cases


def observed_in(source: Source, data: Data) -> Observed:
    if data.classes:
        return ObservedClasses.read(source, Classes.of(data))
    return followed_up(source, data.follow_up) if data.follow_up else source.status()


def weighed(observed: Observed, cases: Cases, held_out: Bools, columns: Columns, data: Data) -> Weighed:
    """The rows in use as their type weighs them. Where there are none, the outcomes are pending."""
    if not len(cases):
        return observed.awaited(cases, declared_in(data).period)
    return observed.weighed(cases, held_out, columns)
