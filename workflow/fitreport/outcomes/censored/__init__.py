"""The event by a horizon, where some rows were not followed that far."""

from fitreport.outcomes.censored.outcome import Censored

__all__ = ["Censored"]
