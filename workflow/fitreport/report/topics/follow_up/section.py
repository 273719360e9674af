"""The censoring: how much and when, what is assumed of it, and what ignoring it would have given."""

from collections.abc import Iterator, Sequence
from math import isnan

import numpy as np

from fitreport import words
from fitreport.estimates import FEWEST_SHOWN, Estimate
from fitreport.evaluation.follow_up import COMPARED, FollowUp, ModelFollowUp
from fitreport.numbers import count, counted, trimmed
from fitreport.report import tables, wording
from fitreport.report.blocks import Block, Cell, Column, Detail, Figure, Panel, Paragraph, Table, section
from fitreport.report.formatter import span
from fitreport.report.topics.follow_up import figures
from fitreport.report.view import View
from fitreport.stats.measures import CONCORDANCE

WAYS = {"weighted": "Weighted, as here", "dropped": "Dropped", "non-events": "Called non-events"}
NO_FIGURE = {
    "auc": "The rows give no AUC by this time",
    "brier": "Only a Cox model has a Brier score over time, and in cross-validation only at the horizon",
}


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
    yield Detail(_spans(view, found))
    names = [each.name for each in CONCORDANCE]
    yield tables.table_of(
        view, view.models, names, "", "How well the scores order the events in time, up to the horizon"
    )
    yield Detail(_over_time(view, found))
    if shown := figures.drawn(view):
        caption = _caption(view, list(shown.values()), bool(competing))
        yield Figure(
            caption,
            tuple(Panel(key, f"Cumulative incidence by risk group of {own.model}.") for key, own in shown.items()),
        )
    if censored:
        yield Detail(_ways(view, found))


def _caption(view: View, shown: Sequence[ModelFollowUp], has_competing: bool) -> str:
    groups = [group for own in shown for group in own.groups]
    predicted = "Rings mark the mean predicted risk." if any(np.isfinite(each.predicted) for each in groups) else ""
    if any(np.isfinite(each.predicted_over_time).any() for each in groups):
        predicted = "Dashed lines and rings are the mean predicted risk."
    return words.joined(
        f"The Aalen-Johansen risk of the event, in thirds of the score, with {view.level} intervals at the horizon.",
        predicted,
        "A competing event counts as none." if has_competing else "",
        f"Times that would set fewer than {FEWEST_SHOWN} cases apart are left out." if shown[0].is_coarse else "",
        wording.scope(view),
    )


def _over_time(view: View, found: FollowUp) -> Table:
    rows = {
        (model.name, row.time, row.measure): row
        for model in view.front_runners(3)
        for row in found.models[model.position].over_time
        if row.basis == model.basis and not isnan(row.estimate)
    }
    measures = list(dict.fromkeys(["auc", *(measure for _, _, measure in rows)]))
    names = [] if view.single else [Column("Model", "text")]
    title = view.findings.data.outcome_type.words.time_title
    table = tables.TableBuilder(view, title, *names, *tables.stacked_columns(view, measures))
    for name, time in dict.fromkeys(key[:2] for key in rows):
        cells = (
            table.stacked(Estimate(measure=measure, estimate=row.estimate, lower=row.lower, upper=row.upper))
            if (row := rows.get((name, time, measure)))
            else Cell("none", mark=table.mark(NO_FIGURE[measure]))
            for measure in measures
        )
        table.add(trimmed(time), *([] if view.single else [name]), *cells)
    return table.build(f"Judged on the event by each time, with {view.level} intervals. {wording.scope(view)}")


def _spans(view: View, found: FollowUp) -> Table:
    title = view.findings.data.outcome_type.words.time_title
    table = tables.TableBuilder(view, title, "At risk", "Events", "Competing events", "Censored")
    for place, counts in enumerate(found.spans):
        table.add(span(trimmed, *found.edges[place : place + 2]), *map(count, counts))
    return table.build("How follow-up ended, up to the horizon, among all the rows used.")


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
