"""Goodness-of-fit reports for yes/no models.

The names listed here are the public interface. Every module beneath is internal.
"""

from fitreport.api import evaluate, predict, run, tables
from fitreport.errors import InputError, ReportWarning, WorkflowError
from fitreport.resources import SNAKEFILE

__all__ = ["SNAKEFILE", "InputError", "ReportWarning", "WorkflowError", "evaluate", "predict", "run", "tables"]
