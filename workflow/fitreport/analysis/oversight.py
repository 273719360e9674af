"""The warnings of monitoring: drift, a threshold that has moved, and checks that could not be judged."""

import re
from collections.abc import Iterator
from math import isnan

from fitreport.analysis.binning import FEWEST_SHOWN
from fitreport.analysis.records.estimates import Alert
from fitreport.analysis.records.findings import Findings
from fitreport.analysis.records.monitoring import CheckResult, Shift, SinceBaseline
from fitreport.analysis.records.summary import RunSummary
from fitreport.analysis.shifts import SEVERE_PSI

MOST_NAMED = 8
KINDS = {"score": "the scores of", "predictor": "the predictor"}


def drift_alerts(shifts: list[Shift], baseline: RunSummary) -> Iterator[Alert]:
    severe = sorted((each for each in shifts if each.is_severe), key=lambda each: (each.kind != "score", -each.psi))
    if severe:
        names = [f"{KINDS[each.kind]} '{each.name}' (PSI {each.psi:.2f})" for each in severe]
        yield Alert(
            "grave",
            f"Severe drift since the baseline in {_few(names)}. A population stability index of {SEVERE_PSI} or more "
            "marks a major shift, and this is beyond chance. Check the data feed, and whether the model suits these "
            "cases.",
        )
    again = "Run the baseline again to mend that."
    had_holdout = any(each.basis == "holdout" for figures in baseline.models.values() for each in figures)
    if shifts and had_holdout and not baseline.positive:
        text = "The baseline is from an earlier release: its distributions include its training rows, which may "
        yield Alert("grave" if severe else "caution", f"{text}show as a shift. {again}")
    if coarse := [f"'{each.name}'" for each in shifts if each.is_coarse]:
        text = f"The baseline is from an earlier release: a shift between levels of {_few(coarse)} that differ only "
        yield Alert("caution", f"{text}in letter case cannot be seen. {again}")


def threshold_alerts(findings: Findings, since: SinceBaseline) -> Iterator[Alert]:
    """Grave where the config is silent, and so nobody chose the change."""
    earlier = {each.model: each.before for each in since.changes if each.measure == "threshold" and not each.group}
    for model in findings.models:
        name, point = model.summary.name, model.classification.points[0]
        before, kind = earlier.get(name, point.threshold), model.summary.kind
        # NaN flags all rows or none, which a frozen model stores as 0 or 1.
        is_kept = before == point.threshold or (isnan(before) and (kind == "frozen" or isnan(point.threshold)))
        # A new fit is meant to get a new threshold from its rule.
        if is_kept or (kind == "fitted" and point.is_tuned):
            continue
        was = "set to flag all cases or none" if isnan(before) else f"{before:.15g}"
        remedy = "" if isnan(before) else f" To keep the baseline's, give the model `threshold: {was}`."
        now = f"set to flag {point.flags}" if isnan(point.threshold) else f"{point.threshold:.15g}"
        origin = " by default" if point.by_default else ", tuned afresh" if point.is_tuned else ""
        yield Alert(
            "grave" if point.by_default else "caution",
            f"The threshold is {now}{origin}, but the baseline's was {was}, so the measures and checks at "
            f"the threshold judge another rule.{remedy}",
            name,
        )


def check_alerts(checks: list[CheckResult], findings: Findings) -> Iterator[Alert]:
    """An inconclusive check with an interval only wants more rows. One with none would stay so unnoticed."""
    known = {"", *(group.name for group in findings.groups)}
    for group in dict.fromkeys(check.group for check in checks if check.group not in known):
        yield Alert(
            "grave",
            f"A check could not be judged, as no row used is in the group '{group}'. {_groups_like(group, findings)}",
        )
    by_cause: dict[tuple[str, str], list[str]] = {}
    for check in checks:
        if check.verdict == "inconclusive" and isnan(check.lower) and check.group in known:
            # Warnings are shared as they are, so they point to no row.
            cause = re.sub(r",? in row \d[^;]*", "", check.note)
            subject = f"{check.measure} in '{check.group}'" if check.group else check.measure
            by_cause.setdefault((check.model, cause), []).append(subject)
    for (model, cause), subjects in by_cause.items():
        yield Alert("grave", f"The check on {_few(subjects)} could not be judged ({cause}).", model)


def _groups_like(wanted: str, findings: Findings) -> str:
    column = wanted.partition("=")[0].casefold()
    groups = [each for each in findings.groups if each.column.casefold() == column] or findings.groups
    named = [each.name for each in groups if round(each.cases, 6) >= FEWEST_SHOWN]
    small = len({each.name for each in groups} - set(named))
    names = [f"'{name}'" for name in named] + [f"{small} of fewer than {FEWEST_SHOWN} cases"] * bool(small)
    return f"The groups are {_few(names)}."


def _few(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [f"{len(names) - MOST_NAMED + 1} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
