"""Columns that are named and filled like an identifier of a person or an account, who may have several rows."""

import re
from collections.abc import Sequence

_SUBJECT = (
    "patient|pat|pt|subject|subj|person|participant|respondent|individual|customer|cust|client|user|member|account|"
    "acct|borrower|obligor|applicant|student|employee|household|family|animal"
)
_OF_A_SUBJECT = re.compile(rf"(u?(?:{_SUBJECT})( ?(id|key|code|number|num|nbr|no|nr))?|id|pid|uid|mrn|eid)")
_OF_ANYTHING = re.compile(r"(.* )?(id|uuid|guid|identifier)|id .*|.* (key|nbr)")


def named_like_identifiers(names: Sequence[str]) -> list[str]:
    return [name for name in names if names_a_subject(name) or _OF_ANYTHING.fullmatch(_words(name))]


def names_a_subject(name: str) -> bool:
    """As `patient_id` and `Subject` do, and `region_id` does not."""
    return bool(_OF_A_SUBJECT.fullmatch(_words(name)))


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()
