"""The checks that apply whenever there is a baseline. A new kind follows `StandardCheck`, and is named in `KINDS`."""

from collections.abc import Sequence
from dataclasses import replace

from fitreport.formula.names import plain
from fitreport.monitoring.checks import CheckResult
from fitreport.monitoring.standard import inputs, outcomes
from fitreport.monitoring.standard.protocol import Schedule, StandardCheck

KINDS: tuple[StandardCheck, ...] = (
    outcomes.AUC,
    outcomes.OBSERVED_EXPECTED,
    outcomes.SLOPE,
    inputs.on_columns,
    inputs.on_size,
)


def standard_checks(schedule: Schedule, own: Sequence[CheckResult] = ()) -> list[CheckResult]:
    """One of the config's `own` checks, on the same measure of all the rows, takes a standard check's place."""
    taken = {_subject(check) for check in own if not (check.group or check.gap or check.better_than)}
    found = (replace(check, model=schedule.model, standard=True) for kind in KINDS for check in kind(schedule))
    return [check for check in found if _subject(check) not in taken]


def _subject(check: CheckResult) -> tuple[str, str, str, str]:
    return check.model, check.measure, check.class_name, plain(check.column)
