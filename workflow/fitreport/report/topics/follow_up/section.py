"""The censoring: how much and when, what is assumed of it, and what ignoring it would have given."""

from collections.abc import Iterator
from math import isnan

from fitreport import words
from fitreport.evaluation.follow_up import COMPARED, FollowUp
from fitreport.numbers import count, counted, trimmed
from fitreport.report import tables, wording
from fitreport.report.blocks import Block, Column, Figure, Panel, Paragraph, Table, section
from fitreport.report.formatter import span
from fitreport.report.topics.follow_up import figures
from fitreport.report.view import View

WAYS = {"weighted": "Weighted, as here", "dropped": "Dropped", "non-events": "Called non-events"}


@section("follow_up", "Follow-up and censoring")
def build(view: View) -> Iterator[Block]:
    if (found := view.findings.follow_up) is None:
        return
    data, (events, competing, censored) = view.findings.data, found.spans[:, 1:].sum(axis=0)
    phrases = data.outcome_type.words
    competed = f"{count(competing)} met a competing event first, " if competing else ""
    yield Paragraph.of(
        f"Of {counted(data.cases, view.terms.case)}, {count(events)} had the event {phrases.within}, {competed}"
        f"{count(found.reached)} reached the horizon free of it, and {count(censored)} "
        f"({view.numbers.percent(censored / data.cases)}) were censored before then.",
        f"The risk by the horizon is {view.numbers.percent(data.events / data.cases)}.",
    )
    yield Paragraph.of(*phrases.assumptions, lead="What is assumed?")
    yield _spans(view, found)
    if shown := figures.drawn(view):
        caption = (
            f"The share who have had the event, in thirds of the score, with {view.level} intervals at the horizon. "
            f"A competing event counts as none. {wording.scope(view)}"
        )
        yield Figure(
            caption,
            tuple(Panel(key, f"Cumulative incidence by risk group of {own.model}.") for key, own in shown.items()),
        )
        yield _groups(view)
    if censored:
        yield _ways(view, found)


def _spans(view: View, found: FollowUp) -> Table:
    table = tables.TableBuilder(
        view,
        f"Time in {view.findings.data.outcome_type.words.time_unit}",
        "At risk",
        "Events",
        "Competing events",
        "Censored",
    )
    for place, counts in enumerate(found.spans):
        table.add(
            span(trimmed, *(found.horizon * each / len(found.spans) for each in (place, place + 1))),
            *map(count, counts),
        )
    return table.build("How follow-up ended, up to the horizon, among all the rows used.")


def _groups(view: View) -> Table:
    table = tables.TableBuilder(
        view, "Risk group", words.capital(f"{view.terms.case}s"), "Predicted", "Observed", tables.interval_column(view)
    )
    for own in figures.drawn(view).values():
        for name, group in zip(figures.NAMES[len(own.groups)], own.groups, strict=True):
            shares = (
                "" if isnan(each) else view.numbers.share(each) for each in (group.predicted, group.incidence[-1])
            )
            label = words.capital(name) if view.single else f"{own.model}: {name}"
            table.add(label, count(group.cases), *shares, span(view.numbers.share, group.lower, group.upper))
    return table.build("The risk by the horizon in the same groups, by Aalen and Johansen's estimator.")


def _ways(view: View, found: FollowUp) -> Table:
    names = [] if view.single else [Column("Model", "text")]
    table = tables.TableBuilder(view, "Censored rows", *names, *(tables.label(view, name) for name in COMPARED))
    for model in view.front_runners(3):
        for way, values in found.models[model.position].ways.items():
            cells = (
                "" if isnan(value) else view.numbers.value(name, value)
                for name, value in zip(COMPARED, values, strict=True)
            )
            table.add(WAYS[way], *([] if view.single else [model.name]), *cells)
    return table.build(f"What the two usual shortcuts would have given for the same scores. {wording.scope(view)}")
