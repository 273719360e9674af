"""The stages as far as the tables, in this process and in memory."""

import pandas as pd

from fitreport.report.renderers import csv_tables
from fitreport.runner.analysis import Analysis
from fitreport.runner.plan import plan_tables
from fitreport.stages.declarations import FINDINGS, SHAPE, SHOWN
from fitreport.stages.job import run_stages
from fitreport.stages.store import Memory


def tables_of(analysis: Analysis) -> dict[str, pd.DataFrame]:
    store = Memory(plan_tables(analysis, shards=1))
    stages = store.read(SHAPE).stages
    is_binned = analysis.config.bin_rows is True
    run_stages(store, stages[: stages.index("sharing" if is_binned else "tables") + 1])
    tables = csv_tables.tables(store.read(FINDINGS))
    if is_binned:
        tables = {name: (header, ()) for name, (header, _) in tables.items()} | csv_tables.tables(store.read(SHOWN))
    return {name: pd.DataFrame(list(rows), columns=list(header)) for name, (header, rows) in tables.items()}
