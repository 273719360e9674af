"""Fit one model on the training rows, or take its frozen form or its column of scores, and score all the rows."""

import pandas as pd

from fitreport.data.cohort import Rows
from fitreport.errors import prefixed
from fitreport.formula import Formula
from fitreport.models.scoring import predictor_of, scored_by, values_where_possible
from fitreport.settings import ModelSettings
from fitreport.stages.folder import Folder, Outputs
from fitreport.stored.frozen import FrozenModel


def run(folder: Folder, part: int) -> Outputs:
    settings = folder.load(f"plan/model-{part}.json", ModelSettings)
    source = folder.load("ingest/sources.json", dict[str, Formula | str])[settings.name]
    frozen, rows = folder.load(f"plan/frozen-{part}.json", FrozenModel | None), folder.load("ingest/rows.msgpack", Rows)
    names = [source] if isinstance(source, str) else list(source.columns)
    used, unused = (
        pd.read_parquet(folder.root / f"ingest/{name}.parquet", columns=names) for name in ("columns", "unused")
    )
    used = used.reindex(range(len(rows.cases)))
    with prefixed(f"Model '{settings.name}': "):
        predictor = predictor_of(source, frozen, used, rows, settings)
        records = {
            "summary": predictor.summary,
            "scores": scored_by(predictor, used, rows),
            "design": predictor.design,
            "equation": predictor.equation if predictor.summary.is_fitted else None,
            "unused": values_where_possible(predictor, unused),
        }
    return {f"fit/{part}/{name}.msgpack": record for name, record in records.items()}
