"""One of three or more classes, which may be ordered grades."""

from fitreport.outcomes.classes.outcome import Classes

__all__ = ["Classes"]
