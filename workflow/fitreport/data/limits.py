"""Bounds on a data file, set above real use, so that a small file cannot unpack into all the memory."""

from fitreport.errors import InputError

MAX_FILE_COLUMNS = 20_000
MAX_ROW_CHARACTERS = 10_000_000
MAX_WORKBOOK_BYTES = 400_000_000
MAX_SHEET_CELLS = 15_000_000
"""Rows times columns, empty cells included: calamine holds the whole rectangle."""
MAX_LOADED_BYTES = 900_000_000
"""For the trial load of an .xls, .xlsb or .ods workbook."""
MAX_EXPANSION = 200
FREE_EXPANSION_BYTES = 50_000_000
"""Up to this size, a gzipped file may expand by any factor."""


def check_width(columns: int) -> None:
    if columns > MAX_FILE_COLUMNS:
        raise InputError(
            f"it has {columns:,} columns, and the limit is {MAX_FILE_COLUMNS:,}. Export only those needed."
        )
