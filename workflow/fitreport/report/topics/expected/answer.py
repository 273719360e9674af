"""A batch that awaits its outcomes, in words."""

from collections.abc import Iterator

from fitreport import words
from fitreport.estimates import Estimate
from fitreport.evaluation.expected import Expectation
from fitreport.numbers import count, counted, exact
from fitreport.report import wording
from fitreport.report.view import View

CAVEAT = "Expected figures cannot see a change in how the scores relate to the outcome, so no check passes on them."


def source(view: View, found: Expectation) -> str:
    """Where each row's chance of the event comes from."""
    who = "" if view.single else f" for {words.quoted(found.summary.name)}"
    if found.by_curve:
        return f"The chances{who} come from the baseline's calibration curve."
    if not found.summary.is_probability:
        return f"There are no chances{who}, as {found.why_no_curve}." if found.why_no_curve else ""
    why = f", as {found.why_no_curve}" if found.why_no_curve else ""
    return f"The chances{who} are the raw scores{why}, so the figures hold only while the model stays calibrated."


def verdict(view: View) -> str:
    cases = counted(wording.awaited(view), view.terms.case)
    return f"The outcomes of these {cases} are not in yet, so performance cannot be judged."


def partly_in(view: View) -> str:
    """Empty unless a good part of the outcomes is still to come."""
    found = next(iter(view.findings.expected), None)
    if not (found and view.findings.data.outcome_type.applies("classification") and found.has_many_pending):
        return ""
    window = view.config.data.outcome_window
    return words.joined(
        f"Of {counted(found.cases, view.terms.case)}, {count(found.pending)} have no outcome yet, and count toward no "
        "measure of performance.",
        f"That includes all younger than {window}." if window else "Those that came in early may not be typical.",
    )


def flags(view: View, found: Expectation) -> str:
    rate, threshold, mean = (found.find(name) for name in ("flag_rate", "threshold", "prevalence"))
    who, numbers = "It" if view.single else words.quoted(found.summary.name), view.numbers
    expects = "Its scores are not probabilities, so nothing more can be expected of them."
    if mean and found.by_curve:
        expects = (
            f"By the baseline's calibration, the {view.terms.event} rate to expect is {numbers.percent(mean.estimate)}."
        )
    elif mean:
        expects = f"Its mean probability, the {view.terms.event} rate to expect, is {numbers.percent(mean.estimate)}."
    return words.joined(
        f"{who} flags {numbers.with_interval(rate, True)} of the {view.terms.case}s at {exact(threshold.estimate)}."
        if rate and threshold
        else "",
        expects,
        f"That uses the raw scores, as {found.why_no_curve}." if mean and found.why_no_curve else "",
    )


def shares(view: View, found: Expectation) -> str:
    """Of several classes: how the rows are divided among them."""
    rates = [row for row in found.estimates if row.measure == "flag_rate" and not row.group]
    parts = [f"{words.quoted(row.class_name)} for {view.numbers.percent(row.estimate)}" for row in rates]
    who = "It" if view.single else words.quoted(found.summary.name)
    return f"{who} predicts {words.few(parts, most=6, rest='other classes for the rest')}." if parts else ""


def lines(view: View) -> Iterator[str]:
    for found in view.findings.expected:
        yield f"{found.summary.name}: {(flags if view.has_events else shares)(view, found)}"


def realised(view: View) -> Iterator[tuple[Estimate, Estimate]]:
    """Each figure that the earlier run for this date expected, with what it turned out to be."""
    earlier = view.findings.monitoring.foreseen if view.findings.monitoring else None
    for model in view.models if earlier else ():
        assert earlier
        stored = {each.measure: each for each in earlier.expected.get(model.name, ())}
        threshold = stored["threshold"].estimate if "threshold" in stored else None
        for name in ("prevalence", "sensitivity", "specificity", "precision", "auc", "brier"):
            each = stored.get(name)
            if each and None not in (each.estimate, each.lower, each.upper):
                figures = {key: getattr(each, key) for key in ("estimate", "lower", "upper")}
                if not each.point or threshold == model.chosen.threshold:
                    yield Estimate(model=model.name, measure=name, **figures), model.observed(name, each.point)
