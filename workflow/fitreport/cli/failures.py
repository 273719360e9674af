"""A run's failures, each as a line that can stand alone in a mail."""

from fitreport.numbers import significant
from fitreport.stored.summary import CheckOutcome, RunSummary


def failure_lines(summary: RunSummary, inconclusive_fails: bool) -> list[str]:
    failed = (check for check in summary.checks if check.fails(inconclusive_fails))
    lines = (f"{each.verdict.upper()} {each.model}, batch of {summary.as_of}: {_reason(each)}" for each in failed)
    return [" ".join(line.split()) for line in lines]


def _reason(check: CheckOutcome) -> str:
    if check.reason:
        return check.reason
    subject = f"{check.measure} in '{check.group}'" if check.group else check.measure
    if "worse_than_baseline" in check.rule:
        subject = f"the change in {subject}"
    elif check.rule.startswith("better_than") or check.gap:
        subject = f"the {check.gap or 'difference'} in {subject}"
    figure = "has no figure" if check.estimate is None else f"is {significant(check.estimate)}"
    if check.lower is not None and check.upper is not None and check.lower < check.upper:
        figure += f" ({significant(check.lower)} to {significant(check.upper)})"
    return f"{subject} {figure}; the check is `{check.rule}`."
