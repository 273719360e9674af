"""Do missing values go with the outcome?"""

from fitreport.data.cohort import MissingValues


def informative_columns(missing: MissingValues, alpha: float) -> list[str]:
    """The columns where the event rate differs, beyond chance, between rows with a value and rows without."""
    return [column.name for column in missing.columns if column.p_value < alpha]
