"""The expected figures, overall and by group; and those of an earlier run beside what came."""

from collections.abc import Iterator
from dataclasses import replace

from fitreport import words
from fitreport.estimates import Estimate
from fitreport.evaluation.expected import Expectation, against_range, is_same_batch
from fitreport.numbers import count, counted
from fitreport.report import tables, wording
from fitreport.report.blocks import Block, Cell, Column, Paragraph, Table, section
from fitreport.report.topics.expected import answer
from fitreport.report.view import View

SHOWN = ("flag_rate", "prevalence", "events", "tp", "fp", "fn", "sensitivity", "precision", "auc", "expected_cost")
MOST_GROUPS = 36


@section(
    "expected", lambda view: "Expected and realised" if any(answer.realised(view)) else "Before the outcomes are in"
)
def build(view: View) -> Iterator[Block | None]:
    if pairs := list(answer.realised(view)):
        yield from _realised(view, pairs)
    is_observed = view.findings.data.outcome_type.applies("classification")
    if is_observed and not answer.partly_in(view):
        return
    yield Paragraph.of(
        answer.partly_in(view),
        f"Here each {view.terms.case} that was scored counts as p of {words.one(view.terms.event)} and 1 − p of "
        f"{words.one(view.terms.non_event)}, where p is its chance.",
        *(answer.source(view, found) for found in view.findings.expected),
        answer.CAVEAT,
    )
    for found in view.findings.expected:
        # With no observed figures to show, page one has a single model's table.
        yield table(view, found) if is_observed or not view.single else None
        yield _by_group(view, found)


def table(view: View, found: Expectation) -> Table | None:
    built = tables.TableBuilder(view, "Measure", "Expected", Column(f"{view.level} range", "interval"))
    rows = [row for name in SHOWN if (row := found.find(name))]
    for row in rows:
        label = _rate_label(view, found) if row.measure == "prevalence" else tables.label(view, row.measure)
        built.add(label, *built.beside(replace(row, note="" if row.method else row.note)))
    holds = "scores relate to outcomes as in the baseline" if found.by_curve else "the model is still calibrated"
    caption = (
        f"Expected, not observed: {words.quoted(found.summary.name)} on {counted(found.cases, view.terms.case)}. "
        f"A range is where the realised figure will fall if {holds}; the flag rate is counted."
    )
    return built.build(caption) if rows else None


def _rate_label(view: View, found: Expectation) -> str:
    return f"{words.capital(view.terms.event)} rate" if found.by_curve else "Mean probability"


def _by_group(view: View, found: Expectation) -> Table | None:
    groups = list(dict.fromkeys(row.group for row in found.estimates if row.group))[-MOST_GROUPS:]
    names = [name for name in ("flag_rate", "prevalence") if found.find(name)]
    if len(groups) < 2 or not names:
        return None
    titles = {"flag_rate": tables.label(view, "flag_rate"), "prevalence": _rate_label(view, found)}
    built = tables.TableBuilder(view, "Group", "Cases", *(Column(titles[name], "stacked") for name in names))
    for group in groups:
        size, *rows = (found.find(name, group) or Estimate(measure=name) for name in ("n", *names))
        built.add(group, count(size.estimate), *(built.stacked(replace(row, note="")) for row in rows))
    return built.build(f"{words.quoted(found.summary.name)} by group, with {view.level} ranges; no outcome is used.")


def _realised(view: View, pairs: list[tuple[Estimate, Estimate]]) -> Iterator[Block]:
    earlier = view.findings.monitoring.foreseen
    assert earlier
    is_whole = is_same_batch(view.findings.data.cases, earlier.cases + earlier.pending)
    built = tables.TableBuilder(
        view, "Measure", "Expected", Column(f"{view.level} range", "interval"), "Realised", Column("Reading", "text")
    )
    outside = []
    for was, came in pairs:
        reading = against_range(was, came)
        if reading != "within":
            outside.append(tables.label(view, was.measure))
        label = Cell(tables.label(view, was.measure), "" if view.single else was.model)
        said = Cell(f"{reading} the range", strong=reading != "within") if is_whole else ""
        built.add(label, *built.beside(was), view.numbers.estimate(came), said)
    finding = (
        f"Outside the expected range: {', '.join(dict.fromkeys(outside))}." if outside else "All came as expected."
    )
    yield Paragraph.of(
        finding if is_whole else "The outcomes now in are not of the same rows, so no range applies to them.",
        "One of several figures may be so by chance." if outside and is_whole else "",
        f"This run takes the place, in the trend, of the one for {earlier.as_of} that awaited "
        f"{counted(earlier.pending, 'outcome')}. That record is kept.",
    )
    yield built.build(f"What was expected before the outcomes came in, and what came. Now: {wording.sample(view)}.")
