"""A decision, and the failures that stand against it, in words that a report and the portfolio share."""

from fitreport import words
from fitreport.stats.measures import MEASURES
from fitreport.stored.audit import Decision, Unanswered

MOST_CHECKS = 4


def decision(made: Decision) -> str:
    """A clause, which says so if the decision was made without this run."""
    ruling = made.ruling.replace("_", " ")
    if not made.is_earlier:
        return f"decision{made.decided and f' of {made.decided}'}: {ruling}"
    when = f"on {made.decided}" if made.decided else f"on an earlier run, of {made.as_of}"
    return f"earlier decision, not made on this run: {ruling} {when}"


def unanswered(left: Unanswered, whose: str = "") -> str:
    labels = [MEASURES[name].label if name in MEASURES else name.replace("_", " ") for name in left.checks]
    labels = [each[0].lower() + each[1:] if each[1:].islower() else each for each in labels]
    failures = [name.replace("_", " ") for name in left.questions]
    if labels:
        failures.append(f"the check{'s' if labels[1:] else ''} of {words.few(labels, most=MOST_CHECKS)}")
    failure = f"the failure of {whose}" if whose else "its failure"
    return f"No open finding answers {failure} on {words.listed(failures)}." if failures else ""
