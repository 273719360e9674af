"""Data with a planted fault, and data with none. Each question has a module here, with a list named SETTINGS."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Setting:
    name: str
    fault: Literal["none", "margin", "twice"]
    """Its size: none, that of the question's margin, or twice that."""
    draw: Callable[[np.random.Generator], tuple[dict[str, Any], pd.DataFrame]]
    """Gives a config, whose first model is judged, and its rows."""
    has_1000_events: bool = False
    """Whether it counts towards the rate of decisions."""
