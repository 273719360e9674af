"""Arithmetic on calendar days."""

from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Days: TypeAlias = NDArray[np.datetime64]
ONE_DAY = np.timedelta64(1, "D")
DAYS_A_MONTH = 365.25 / 12


def later_by(days: Days, duration: str) -> Days:
    """`duration` is as the config has it: "12 months". A month after 31 January is the last of February."""
    unit = duration.lstrip("0123456789 ").removesuffix("s") + "s"
    step = pd.DateOffset(**{unit: int(duration.rstrip("adehkmnorstwy "))})
    return (pd.DatetimeIndex(days.astype("datetime64[s]")) + step).to_numpy().astype("datetime64[D]")
