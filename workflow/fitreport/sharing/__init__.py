"""Decides what may be passed on: in a report with `bin_rows`, and in an export. The run's own tables are left whole.

`redaction` takes out single rows, small groups and rare levels, for both. `export` then takes out what only a copy for
outsiders must lack. The other modules each hold the rules for one kind of thing.
"""

ALIAS = "(rare level "
"""The start of the name that stands for a level which only a few rows have."""
