"""Page one is for a committee, so sentences that name a key of the config go overleaf."""

import re

from fitreport import words
from fitreport.report.blocks import CONFIG_KEY

# What each key that a verdict's reason asks for would give the run, in a committee's words.
NEEDS = {
    "baseline": "an earlier run",
    "bootstrap.replicates": "more resamples",
    "costs": "the cost of each kind of error",
    "costs.matrix": "the cost of each kind of mistake",
    "cross_validation": "a test on each centre in turn",
    "data.holdout": "held-out rows",
    "lack_of_fit": "the search for lack of fit",
    "lack_of_fit.columns": "further columns to search",
    "recalibrate": "recalibration",
    "scores": "probabilities",
    "subgroups": "a column of groups",
}


def split(text: str) -> tuple[str, str]:
    """Gives the sentences that name no key, and those that do. The first stays, as the others follow from it."""
    # A clause that names a key counts as a sentence.
    text = re.sub(r"; ([a-z])(?=[^.;]*`[a-z])", lambda found: f". {found[1].upper()}", text)
    first, *rest = re.split(r"(?<=\.) (?=[A-Z`])", text)
    keyed = [each for each in rest if CONFIG_KEY.search(each)]
    return words.joined(first, *(each for each in rest if each not in keyed)), words.joined(*keyed)


def needs(keyed: str) -> str:
    """Says what the keys in the text would provide, without naming them."""
    wanted = [NEEDS[key] for key in CONFIG_KEY.findall(keyed) if key in NEEDS]
    return f"An answer needs {words.listed(wanted, 'or')}." if wanted else ""
