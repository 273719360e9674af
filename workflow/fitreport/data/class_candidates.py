"""Which column of a file may be an outcome with several classes, and which columns predict it."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitreport.config.schema.data import MAX_CLASSES
from fitreport.data.candidates import Candidate, as_numbers, is_predicted, is_telling, says_truth
from fitreport.data.cells import MARKERS, Cells, Text, as_text, key_of, natural
from fitreport.data.screening import is_score
from fitreport.formula.names import plain

FEWEST_ROWS_A_CLASS = 5
"""On average."""
SUM_TOLERANCE = 0.03
_OF_CLASSES = re.compile(r"(?i)(.*[\W_])?(grade|severity|triage|acuity|species|category|rating)([\W_]?level)?")
_LADDERS = (
    ("none", "normal", "minimal", "mild", "moderate", "severe", "very severe", "critical"),
    ("none", "very low", "low", "medium", "moderate", "high", "very high", "critical"),
    ("excellent", "very good", "good", "fair", "poor", "very poor"),
)


@dataclass(frozen=True)
class ClassCandidate:
    name: str
    classes: tuple[str, ...]
    ordered: bool
    scores: tuple[tuple[str, ...], ...]
    """Each set of columns that holds the classes' probabilities, in their order."""
    predicted: tuple[str, ...]
    """The columns that look like a model's predicted class."""

    @property
    def is_telling(self) -> bool:
        return is_telling(self.name) or _OF_CLASSES.fullmatch(self.name) is not None


def class_candidates_in(cells: dict[str, Cells]) -> list[ClassCandidate]:
    """The likeliest first. One with a plain name counts only if it stands last, or if some columns predict it."""
    scales = {name: scale for name in cells if (scale := _scale(cells[name]))}
    keys = {name: set(map(key_of, classes)) for name, (classes, _) in scales.items()}
    found = []
    for name, (classes, ordered) in scales.items():
        if len(classes) < 3 or is_predicted(name):
            continue
        scores = _probabilities_of(classes, cells)
        if scores and not ordered:
            pairs = sorted(zip(scores[0], classes, strict=True), key=lambda pair: list(cells).index(pair[0]))
            classes = tuple(each for _, each in pairs)
            scores = _probabilities_of(classes, cells)
        predicted = tuple(other for other in scales if is_predicted(other) and _agree(keys[other], keys[name]))
        if predicted and not scores:
            # A model may predict a class that no row has.
            extra = {key_of(each): each for other in predicted for each in scales[other][0]}
            unseen = tuple(each for key, each in extra.items() if key not in keys[name])
            classes, ordered = (*classes, *unseen)[:MAX_CLASSES], ordered and not unseen
        found.append(ClassCandidate(name, classes, ordered, scores, predicted))
    last = [name for name in cells if not is_predicted(name)][-1:]

    def plausibility(each: ClassCandidate) -> tuple[bool, ...]:
        is_last = each.name in last
        named = (says_truth(each.name), each.is_telling and is_last, each.is_telling)
        return bool(each.scores), bool(each.predicted), *named, is_last

    return sorted((each for each in found if any(plausibility(each))), key=plausibility, reverse=True)


def is_likelier(classes: ClassCandidate, yes_no: Candidate | None, cells: dict[str, Cells]) -> bool:
    """Whether to propose these classes, and not the likeliest yes/no outcome."""
    if yes_no is None or classes.scores:
        return True
    if yes_no.time:
        return False
    if yes_no.name == classes.name:
        # Beside one probability, the grades above 0 are the event.
        numbers = ((name, as_numbers(cells[name])) for name in cells)
        return not any(is_score(name, column) for name, column in numbers if column is not None)
    is_last = yes_no.name == list(cells)[-1]
    return not is_telling(yes_no.name) and (bool(classes.predicted) or (classes.is_telling and not is_last))


def _agree(predicted: set[str], actual: set[str]) -> bool:
    return 2 * len(predicted & actual) > len(predicted)


def _scale(cells: Cells) -> tuple[tuple[str, ...], bool] | None:
    """A column's few values, each in its commonest spelling, and whether they are known to be in order."""
    if len(cells.values if isinstance(cells, Text) else pd.unique(cells)) > 5 * MAX_CLASSES:
        return None
    text = as_text(cells)
    labels, counts = text.values.to_pylist(), np.bincount(text.codes, minlength=len(text.values))
    spelt: dict[str, int] = {}
    for at in np.argsort(-counts, kind="stable"):
        if counts[at] and key_of(labels[at]) not in ("", *map(key_of, MARKERS)):
            spelt.setdefault(key_of(labels[at]), at)
    is_measured = any(re.fullmatch(r"-?[0-9]*\.[0-9]+", key) for key in spelt) or text.dates is not None
    if is_measured or not 0 < len(spelt) <= min(MAX_CLASSES, len(text.codes) / FEWEST_ROWS_A_CLASS):
        return None
    if not all(len(labels[at]) <= 200 and labels[at].isprintable() for at in spelt.values()):
        return None
    if ladder := next((each for each in _LADDERS if spelt.keys() <= set(each)), None):
        return tuple(labels[spelt[key]] for key in ladder if key in spelt), True
    if (rank := text.rank) is not None:
        # Value labels come in the order of their codes, which need not be one of grades.
        return tuple(labels[at] for at in sorted(spelt.values(), key=lambda at: rank[at])), text.stored is None
    names = (key if key.removeprefix("-").isdecimal() else labels[at] for key, at in spelt.items())
    return tuple(sorted(names, key=natural)), False


def _probabilities_of(classes: tuple[str, ...], cells: dict[str, Cells]) -> tuple[tuple[str, ...], ...]:
    """The sets of columns that are named alike for each class, as p_mild and p_severe are, and add up to 1."""
    by_name, found = {plain(name): name for name in cells}, []
    for name in by_name:
        for match in re.finditer(re.escape(plain(classes[0])), name):
            names = [name[: match.start()] + plain(each) + name[match.end() :] for each in classes]
            if not set(names) <= by_name.keys():
                continue
            columns = [as_numbers(cells[by_name[each]]) for each in names]
            if any(column is None for column in columns):
                continue
            table = pd.concat(columns, axis=1).dropna()
            # Columns of 0 and 1 alone are the outcome over again.
            are_shares = (table >= 0).all(axis=None) and not table.isin([0, 1]).all(axis=None)
            if are_shares and ((table.sum(axis=1) - 1).abs() <= SUM_TOLERANCE).all():
                found.append(tuple(by_name[each] for each in names))
    return tuple(found)
