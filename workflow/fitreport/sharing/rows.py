"""What must be known of a run's rows, to tell which figures and names would point to one of them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from fitreport.data.cohort import MISSING
from fitreport.estimates import FEWEST_SHOWN, is_small
from fitreport.stats.arrays import Floats
from fitreport.stats.scores import Scores
from fitreport.stats.thresholds import shortest_threshold

ANY_NUMBER = Scores(np.empty(0), not_probability="it stands for any column")


@dataclass(frozen=True)
class RowValues:
    """The values of all the rows read, used or not. Numbers come sorted, and without the missing ones."""

    levels: dict[str, dict[str, float]]
    """By column, how many individuals have each level."""
    scores: Callable[[str], Floats]
    """Gives the scores of the model of that name or, by `score_name`, those of one of its classes or cuts."""
    numbers: Callable[[str], Floats]
    """Gives the values of a predictor, and none for a column that is no numeric predictor."""
    names: frozenset[str]
    """The names of the columns, the models and any classes."""
    inclusive: bool
    """Whether a score that equals the threshold is flagged."""
    rarely_missing: frozenset[str] = frozenset()
    """The predictors that some rows lack, but only a few."""

    def is_of_few_gaps(self, term: str) -> bool:
        """Whether the term marks those rows, so that its coefficient tells how they turned out."""
        return any(
            re.search(rf"missing\(`?{name}`?\)|(?<!\w){name}(?!\w)[^:]*{re.escape(MISSING)}", term)
            for name in map(re.escape, self.rarely_missing)
        )


def rows_at(values: Floats, value: float) -> int:
    return int(np.searchsorted(values, value, "right") - np.searchsorted(values, value, "left"))


def has_lone_extreme(values: Floats) -> bool:
    """Whether the least or the greatest value belongs to only a few rows."""
    return len(values) > 0 and min(rows_at(values, values[0]), rows_at(values, values[-1])) < FEWEST_SHOWN


def short_of(value: float, limit: float) -> float:
    """The shortest decimal that lies strictly between the two numbers, or `value` if there is none."""
    low, high = sorted((value, limit))
    found = shortest_threshold(ANY_NUMBER, float(np.nextafter(low, np.inf)), high, inclusive=False)
    return value if found is None else found


def neighbour(values: Floats, value: float, upward: bool) -> float:
    """The nearest value above or below. Past the last, it is a tenth of the range further on."""
    place = np.searchsorted(values, value, "right") if upward else np.searchsorted(values, value, "left") - 1
    if 0 <= place < len(values):
        return float(values[place])
    step = (float(values[-1] - values[0]) / 10 if len(values) else 0) or abs(value) / 10 or 1
    return value + step if upward else value - step


def hidden_among(sizes: Mapping[str, float], against_subtraction: bool) -> set[str]:
    """The parts of a whole that must be hidden, which are the small ones.

    The whole less the parts that are shown gives those hidden. So `against_subtraction` hides the next smallest too,
    where the small ones together are still small.
    """
    hidden = {name for name, size in sizes.items() if is_small(size)}
    total = sum(sizes[name] for name in hidden)
    if against_subtraction and total > 0 and is_small(total) and (others := sizes.keys() - hidden):
        hidden.add(min(others, key=lambda name: (sizes[name], name)))
    return hidden
