import pandas as pd
import pytest

from fitreport.config.schema import Config
from fitreport.data.ingest import ingest
from fitreport.data.request import Request, request_of


@pytest.fixture
def load(tmp_path):
    """Ingests text, bytes or (as Parquet) a frame. `top` holds config keys, and other keywords those of `data`.

    By default a row with a gap is dropped, which shows the cells that were read as missing.
    """

    def load(content, formula="y ~ x", models=None, top=None, **data):
        path = tmp_path / "data"
        if isinstance(content, pd.DataFrame):
            content.to_parquet(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        models = models or {"m": {"formula": formula, "impute": "none"}}
        config = Config(data={"path": "data", **data}, models=models, **(top or {}))
        return ingest(Request.model_validate_json(request_of(config, tmp_path).model_dump_json()))

    return load
