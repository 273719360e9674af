"""Columns that are named and filled like an identifier of a person or an account, who may have several rows."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from fitreport.data.cells import MARKERS, Cells, Text, as_text
from fitreport.stats.arrays import Ints

FEWEST_SUBJECTS, FEWEST_OTHERS = 10, 30
PLACEHOLDER_SHARE, PLACEHOLDER_RATIO = 0.05, 20

_SUBJECT = (
    "patient|pat|pt|subject|subj|person|participant|respondent|individual|customer|cust|client|user|member|account|"
    "acct|borrower|obligor|applicant|student|employee|household|family|animal"
)
_OF_A_SUBJECT = re.compile(rf"(u?(?:{_SUBJECT})( ?(id|key|code|number|num|nbr|no|nr))?|id|pid|uid|mrn|eid)")
_OF_ANYTHING = re.compile(r"(.* )?(id|uuid|guid|identifier)|id .*|.* (key|nbr)")


def named_like_identifiers(names: Sequence[str]) -> list[str]:
    return [name for name in names if names_a_subject(name) or _OF_ANYTHING.fullmatch(words_of(name))]


def names_a_subject(name: str) -> bool:
    """Whether the name is that of a person or an account, as `patient_id` and `Subject` are, and `region_id` is not."""
    return bool(_OF_A_SUBJECT.fullmatch(words_of(name)))


def identifier_codes(name: str, parts: Sequence[Cells], missing: Sequence[str]) -> Ints | None:
    """A code for each row of the files in turn, or None if the cells do not repeat as an identifier's would.

    A row with no identifier, or with a placeholder such as 0, has a code of its own.
    """
    if any(not isinstance(cells, Text) and (cells % 1 > 0).any() for cells in parts):
        return None
    texts = [as_text(cells) for cells in parts]
    text = texts[0] if len(texts) == 1 else Text.of(pa.chunked_array([each.values.take(each.codes) for each in texts]))
    size = np.bincount(text.codes, minlength=len(text.values))
    if size.max(initial=0) < 2:
        return None
    is_placeholder = (size > PLACEHOLDER_SHARE * size.sum()) & (size > PLACEHOLDER_RATIO * np.median(size))
    is_named = ~(is_placeholder | text.among(["", *MARKERS, *missing]))
    if np.count_nonzero(is_named) < (FEWEST_SUBJECTS if names_a_subject(name) else FEWEST_OTHERS):
        return None
    return np.where(is_named[text.codes], text.codes, len(size) + np.arange(len(text.codes)))


def words_of(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()
