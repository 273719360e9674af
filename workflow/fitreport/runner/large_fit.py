"""Refuses a fit that is too large before its data is hashed, which alone could take minutes."""

from fitreport.data.request import request_of
from fitreport.errors import InputError
from fitreport.runner.analysis import Analysis

QUICK_TO_HASH_BYTES = 500_000_000
"""Smaller data is left to ingestion, which makes the same check."""


def refuse_large_fit(analysis: Analysis) -> None:
    config = analysis.config
    fitted = {name: model for name, model in config.models.items() if model.formula and not model.is_given}
    if not fitted or analysis.frame or analysis.sizes["data"] < QUICK_TO_HASH_BYTES:
        return
    # Late: they load NumPy and Arrow.
    from fitreport.data.memory import refuse_too_large
    from fitreport.data.plan import plan_of
    from fitreport.data.readers import is_parquet, open_table
    from fitreport.data.sheet import blaming

    request = request_of(config.model_copy(update={"models": fitted}), analysis.folder)
    if not is_parquet(request.files["data"]):
        return
    try:
        table = open_table(request.data)
        plan = plan_of(request, table.names)
    except InputError:
        return  # Ingestion says what is wrong, and knows all the models.
    with blaming(request.data.path):
        refuse_too_large([table], plan)
