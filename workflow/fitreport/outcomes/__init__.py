"""The types of outcome. Each gives the cases and their weights, says which questions apply, and has its own words.

Importing this package loads no NumPy, as Snakemake imports it.
"""

from fitreport.config.schema import Data
from fitreport.outcomes.binary import Binary
from fitreport.outcomes.censored import Censored
from fitreport.outcomes.pending import Pending
from fitreport.outcomes.protocol import OutcomeType, Question, Words

__all__ = ["AnyOutcome", "OutcomeType", "Question", "Words", "declared_in"]

AnyOutcome = Binary | Censored | Pending
"""The tagged union in which an `OutcomeType` is stored."""


def declared_in(data: Data) -> Binary | Censored:
    """The type that the config gives the outcome, before any row is read."""
    return Censored.declared(data.follow_up) if data.follow_up else Binary()
