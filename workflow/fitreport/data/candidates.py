"""Which column of a file is most likely its outcome."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitreport.data.cells import MARKERS, Cells, Text, as_number, as_text, key_of
from fitreport.data.outcome import is_yes_no
from fitreport.data.screening import is_score
from fitreport.stats.arrays import Ints

_TELLING = re.compile(
    "y|outcome|target|label|class|event|response|default(ed)?|churn(ed)?|survived|died|death|dead|bad|fraud|disease"
    "|admit(ted)?|cancer|recid|readmitted|attrition|converted|exited|diagnosis|truth|true|actual|obs(erved)?"
)
_PREDICTED = re.compile("(y|is)?(preds?|predict(ed|ions?)?)(class|label|y|outcome)?|y?hat|fitted|forecast(ed)?|guess")
"""Words in the names that people and libraries give to a model's own call."""
_PREDICTED_NAMES = re.compile(r"\.?estimate|Scored Labels|PGR_\d+")
"""The same from yardstick, Azure and SPSS, whose words alone could mean something else."""
_TRUTH = re.compile("truth|true|actual|obs(erved)?")
_STATUS = re.compile(
    r"(?i)((os|dfs|pfs|rfs|vital|surv(ival)?|event|fu)[\W_]?)?(status|stat|event)|death([\W_]?event)?|dead|died"
)
_TIME = re.compile(
    r"(?i)((os|dfs|pfs|rfs|fu|surv(ival)?|event|follow[\W_]?up)[\W_]?(time|days|months|years)|s?time|follow[\W_]?up)"
    r"([\W_]?(days|months|years))?"
)
_MOST_GRADES = 6


@dataclass(frozen=True)
class Candidate:
    name: str
    positive: tuple[str, ...]
    """Empty where the coding speaks for itself."""
    time: str | None = None
    """The column of follow-up times, if this is the status at their end."""

    @property
    def is_graded(self) -> bool:
        return len(self.positive) > 1


def candidates_in(cells: dict[str, Cells], is_named: bool, calls: list[str]) -> list[Candidate]:
    """The likeliest first. An outcome tends to have a telling name, and to stand last or else early."""
    names = [name for name in cells if not is_predicted(name)]
    found = [candidate for name in names if (candidate := _candidate(name, cells[name]))]
    time = next((name for name in names if _TIME.fullmatch(name)), None)
    found = [_as_status(each, cells[each.name], time) if _STATUS.fullmatch(each.name) else each for each in found]
    found = [
        each
        for each in found
        if not each.is_graded or each.time or _says(_TELLING, each.name) or each.name == names[-1]
    ]

    def plausibility(candidate: Candidate) -> tuple[bool, ...]:
        is_last, is_plain = candidate.name == names[-1], not candidate.positive
        telling = is_telling(candidate.name)
        return (
            candidate.name not in calls,
            candidate.time is not None,
            is_last and not is_named,
            not candidate.is_graded,
            says_truth(candidate.name),
            telling and is_last,
            telling,
            is_last,
            is_plain,
        )

    return sorted(found, key=plausibility, reverse=True)


def _as_status(candidate: Candidate, cells: Cells, time: str | None) -> Candidate:
    """Beside a time, the event is 2 in a status of 1 and 2, as in R's survival package, and death in one of words."""
    if time is None:
        return candidate
    keys = set(map(key_of, as_text(cells).values.to_pylist())) - {"", *map(key_of, MARKERS)}
    deaths = tuple(key for key in keys if re.search("dead|died|death|deceased", key))
    positive = ("2",) if keys == {"1", "2"} else deaths if len(deaths) == 1 else candidate.positive
    # Other words, such as paid and unpaid, need not say how a follow-up ended.
    is_status = not positive or len(deaths) == 1 or all(map(str.isdecimal, keys))
    return Candidate(candidate.name, positive, time) if is_status else candidate


def calls_in(cells: dict[str, Cells]) -> list[str]:
    """The columns that look like a model's predicted class: by their names, or as cuts of a column of probabilities."""
    classes = [name for name in cells if (found := _candidate(name, cells[name])) and not found.is_graded]
    scores = [score for name in cells if (score := _probabilities(name, cells[name])) is not None]
    return [name for name in classes if is_predicted(name) or any(_cuts(cells[name], score) for score in scores)]


def two_classes(cells: Cells) -> Ints | None:
    """Each row as 0 or 1, or -1 for a gap, if the column has two values."""
    if len(cells.values if isinstance(cells, Text) else pd.unique(cells)) > 20:
        return None
    text = as_text(cells)
    keys = pd.Series(list(map(key_of, text.values.to_pylist()))).mask(text.among(["", *MARKERS]))
    codes, classes = pd.factorize(keys)
    return codes[text.codes] if len(classes) == 2 else None


def is_predicted(name: str) -> bool:
    return _says(_PREDICTED, name) or _PREDICTED_NAMES.fullmatch(name) is not None


def is_telling(name: str) -> bool:
    """Whether the name is a usual one for an outcome."""
    return _says(_TELLING, name) or _STATUS.fullmatch(name) is not None


def says_truth(name: str) -> bool:
    return _says(_TRUTH, name)


def _says(words: re.Pattern[str], name: str) -> bool:
    return any(words.fullmatch(word.lower()) for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", name))


def as_numbers(cells: Cells) -> pd.Series | None:
    """The column read roughly as numbers, or None if it starts with words."""
    if isinstance(cells, Text):
        absent = ("", *MARKERS)
        if not all(as_number(value) is not None or value in absent for value in cells.values[:20].to_pylist()):
            return None
        cells = pd.to_numeric(cells.values.to_pandas().str.replace(",", "."), errors="coerce").to_numpy()[cells.codes]
    return pd.Series(cells)


def _probabilities(name: str, cells: Cells) -> pd.Series | None:
    return score if (score := as_numbers(cells)) is not None and is_score(name, score) else None


def _cuts(cells: Cells, score: pd.Series) -> bool:
    """No real outcome is split without one error, unless the rows are few."""
    spans = score.groupby(as_text(cells).codes).agg(["min", "max", "size"]).sort_values("min")
    return len(spans) == 2 and spans["size"].min() >= 10 and spans["max"].iloc[0] <= spans["min"].iloc[1]


def _candidate(name: str, cells: Cells) -> Candidate | None:
    """Two values, or grades that count up from 0 for none."""
    if len(cells.values if isinstance(cells, Text) else pd.unique(cells)) > 20:
        return None
    text = as_text(cells)
    labels = text.values.to_pylist()
    counts = pd.Series(np.bincount(text.codes, minlength=len(labels)), index=list(map(key_of, labels)))
    counts = counts.drop(["", *map(key_of, MARKERS)], errors="ignore").groupby(level=0).sum()
    if 2 < len(counts) <= _MOST_GRADES and list(counts.index) == list(map(str, range(len(counts)))):
        return Candidate(name, tuple(counts.index[1:]))
    if len(counts) != 2:
        return None
    coded = text.stored is not None and set(text.stored[~np.isnan(text.stored)]) == {0, 1}
    if coded or is_yes_no(counts.index):
        return Candidate(name, ())
    return Candidate(name, (counts.sort_values(ascending=False, kind="stable").index[1],))
