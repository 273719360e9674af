"""What may be passed on: a report with `bin_rows`, and an export. The run's own tables are left whole."""

ALIAS = "(rare level "
"""Starts what stands for the name of a level that only a few rows have."""
