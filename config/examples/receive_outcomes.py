"""Stands in for the passing of a year: it enters the outcomes of the loans of 2026."""

import sqlite3
from contextlib import closing
from pathlib import Path

with closing(sqlite3.connect(Path(__file__).with_name("loans.db"))) as database, database:
    database.execute("update loans set defaulted = arrivals.defaulted from arrivals where loans.id = arrivals.id")
