"""Loaded before NumPy is, so that the tests' processes share the cores as the workflow's jobs do."""

from fitreport.stages.entry import prepare_process

prepare_process()
