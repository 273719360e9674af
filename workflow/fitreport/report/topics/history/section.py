"""The trend over the runs that the history keeps."""

from collections.abc import Iterator

from fitreport import words
from fitreport.numbers import count
from fitreport.report import tables, wording
from fitreport.report.blocks import Block, Cell, Column, Figure, Panel, Paragraph, Table, section
from fitreport.report.formatter import bracketed, extent
from fitreport.report.topics.checks import answer as checks_answer
from fitreport.report.topics.checks import standard
from fitreport.report.topics.folding import folded
from fitreport.report.topics.history import trends
from fitreport.report.topics.history.trends import Trend
from fitreport.report.view import View

MOST_ROWS = 8
MOST_COLUMNS = 4


@section("history", "History")
def build(view: View) -> Iterator[Block | None]:
    if not view.history:
        return
    drawn = trends.drawn(view)
    yield Paragraph.of(_onsets(view), _extent(view), *_differences(view, list(drawn.values())))
    yield folded(_evidence(view), not standard.checks(view, "fail"))
    yield folded(_figure(view, drawn), len(view.history) == 1)
    yield _table(view, list(drawn.values())[:MOST_COLUMNS])


def _onsets(view: View) -> str:
    dated = wording.grouped((check.began, check) for check in standard.checks(view, "fail") if check.began)
    if not dated or len(view.history) == 1:
        return ""
    first = min(dated)
    which = standard.listed(standard.subjects(dated[first]))
    return f"The {'first ' if len(dated) > 1 else ''}change most likely began with the batch of {first}, in {which}."


def _evidence(view: View) -> Figure:
    drawn, every = trends.evidence_drawn(view), len(trends.with_evidence(view))
    caption = words.joined(
        "The evidence of a change since the baseline, as it stood after each batch, in multiples of the alarm limit.",
        "It adds up the latest batches, so a change too small to show in one still gets there.",
        "The upright line marks the batch at which the change most likely began."
        if any(check.began for check in drawn.values())
        else "",
        f"The worst {len(drawn)} of {every} checks are drawn." if every > len(drawn) else "",
    )
    alts = {key: f"The evidence on {standard.subject(check)}, by date." for key, check in drawn.items()}
    return Figure(caption, tuple(Panel(*each) for each in alts.items()))


def _extent(view: View) -> str:
    records = view.history
    first, last = records[0].as_of, records[-1].as_of
    if len(records) == 1:
        return f"The history holds no batch before this one, of {last}, so there is no trend yet."
    failed = [record.as_of for record in records if record.verdict == "fail"]
    span = f"all dated {last}" if first == last else f"from {first} to this one, of {last}"
    text = f"The history holds {count(len(records))} batches, {span}."
    if failed:
        when = "first on" if len(failed) > 1 else "on"
        return f"{text} A check failed in {count(len(failed))} of them, {when} {failed[0]}."
    return f"{text} No check failed in any." if any(record.verdict for record in records) else text


def _differences(view: View, drawn: list[Trend]) -> Iterator[str]:
    """What makes the records less than comparable."""
    records = view.history
    if not all(trends.is_comparable(view, record) for record in records):
        yield "Runs that judged another outcome are listed without their measures."
    if any(None in trend.figures for trend in drawn):
        yield "A gap is a run that lacks the model, the figure or its outcomes."
    if len({record.config_sha256 for record in records}) > 1:
        yield "The runs do not all share one configuration, so a step may come from a change in it."
    if len({record.level for record in records}) > 1:
        yield "Each interval is at its own run's confidence level, and these differ."


def _interval(view: View) -> str:
    return f"{view.level} interval" if len({record.level for record in view.history}) == 1 else "interval"


def _bases(drawn: list[Trend]) -> str:
    bases = dict.fromkeys(each.basis.replace("_", "-") for trend in drawn for each in trend.figures if each)
    return f"Each run is on its leading basis ({words.listed(bases, 'or')})." if bases else ""


def _figure(view: View, drawn: dict[str, Trend]) -> Figure:
    limits = [limit for trend in drawn.values() for limit in trend.limits]
    every = len(trends.every_trend(view))
    caption = words.joined(
        f"Each batch's estimate with its {_interval(view)}, by date; the ring marks this batch.",
        "Dashed lines are the limits of today's checks." if limits else "",
        "A check against the baseline also allows for the baseline's own uncertainty, so its verdict cannot be read "
        "off the interval here."
        if any(limit.from_baseline for limit in limits)
        else "",
        f"{len(drawn)} of {every} series are drawn." if every > len(drawn) else "",
        f"Cases in a batch: {extent(count, [record.cases + record.pending for record in view.history])}.",
        _bases(list(drawn.values())),
    )
    return Figure(caption, tuple(Panel(key, f"{_title(view, trend)}, by date.") for key, trend in drawn.items()))


def _title(view: View, trend: Trend) -> str:
    return bracketed(trends.label(view, trend), checks_answer.scope(view, trend.model, trend.group))


def _table(view: View, shown: list[Trend]) -> Table:
    records = view.history
    latest = range(max(len(records) - MOST_ROWS, 0), len(records))
    has_checks = any(records[place].verdict for place in latest)
    table = tables.TableBuilder(
        view,
        "Batch",
        "Cases",
        "Events" if view.has_events else "Outcomes",
        *(Column(_title(view, trend), "stacked") for trend in shown),
        *([Column("Worst check", "text")] if has_checks else []),
    )
    series = [trend.rows for trend in shown]
    for place in latest:
        record = records[place]
        table.add(
            Cell(record.as_of, strong=place == latest[-1]),
            count(record.cases + record.pending),
            Cell(
                count(record.events) if record.cases and view.has_events else "",
                f"{count(record.pending)} to come" if record.pending else "",
            ),
            *(table.stacked(row) if (row := rows[place]) else "" for rows in series),
            *([checks_answer.verdict_cell(record.verdict) if record.verdict else ""] if has_checks else []),
        )
    which = (
        f"The latest {len(latest)} of {count(len(records))} batches" if len(latest) < len(records) else "The batches"
    )
    return table.build(
        f"{which}, with {_interval(view)}s; this one is in bold.",
        "A verdict is that of the checks in force at the time." if has_checks else "",
        _bases(shown),
    )
