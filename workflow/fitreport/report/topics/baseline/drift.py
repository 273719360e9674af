"""How far the scores and the predictors have moved from the baseline's distributions."""

from collections.abc import Iterator

from fitreport import words
from fitreport.evaluation.since_baseline import FAULTS, Share, Shift
from fitreport.numbers import MAX_DECIMALS, count, counted, fixed
from fitreport.report import tables
from fitreport.report.blocks import Block, Cell, Column, Figure, Panel, Paragraph, Table
from fitreport.report.formatter import span
from fitreport.report.topics.baseline import answer
from fitreport.report.topics.folding import folded, passed
from fitreport.report.view import View
from fitreport.report.wording import reasons

MOST_NAMED, MOST_PERIODS = 6, 24
QUESTION = "Have the cases changed?"


def blocks(view: View) -> Iterator[Block | None]:
    found = answer.shifts(view)
    if not found:
        return
    yield Paragraph.of(
        reasons(view, "drift"),
        _finding(view, found),
        "A shift does not by itself mean worse predictions.",
        "Only held-out rows, and their share of those with no outcome yet, count toward these shifts."
        if view.has_holdout
        else "Rows with no outcome yet count toward these shifts, though toward no measure that needs one.",
        lead=QUESTION,
    )
    if new := [shift.on_new_levels for shift in found if shift.has_new_levels]:
        yield Paragraph.of(*new[:MOST_NAMED], lead="Are there new levels?")
    is_steady = passed(view, "drift")
    yield folded(psi_table(view, found, "against the baseline", _scope(view, found)), is_steady)
    if any(_watched(shift) for shift in found):
        yield folded(_shares_table(view, found), not any(share.matters for shift in found for share in shift.shares))
    yield folded(_figure(view, found), is_steady and view.applies("classification"))
    if periods := answer.periods(view):
        yield folded(_period_table(view, periods), not any(each.is_severe for own in periods.values() for each in own))


def _watched(shift: Shift) -> bool:
    """Whether it has any share to show."""
    return any(share.matters or (share.what != "stuck" and share.now > 0) for share in shift.shares)


def _shares_table(view: View, found: list[Shift]) -> Table:
    titles = (Column(title, "stacked") for title in ("Gaps", "New levels", "Outside the range"))
    table, percent = tables.TableBuilder(view, "Distribution", *titles, Column("Note", "text")), view.numbers.percent

    def cell(share: Share | None) -> Cell:
        if share is None:
            return Cell("")
        change = f"{percent(share.before)}\u00a0→\u00a0{percent(share.now)}"
        return Cell(change, span(percent, share.lower, share.upper), strong=share.matters)

    for shift in filter(_watched, found):
        stuck = shift.share("stuck")
        note = FAULTS.get(shift.fault) or (f"{percent(stuck.now)} at one value" if stuck and stuck.matters else "")
        shares = shift.share("missing"), shift.share("new_levels"), shift.share("outside")
        table.add(answer.label(view, shift), *map(cell, shares), note)
    return table.build(
        f"Shares of the rows in the baseline and now, over the {view.level} interval of today's; a rise that would "
        "matter is in bold. A new level was absent or rare in the baseline, whose range leaves out its few most "
        f"extreme values. A distribution with no such rows now is not listed. {_scope(view, found)}"
    )


def _period_table(view: View, periods: dict[str, list[Shift]]) -> Table:
    titles = Column("Scores' PSI", "stacked"), Column("Predictor that moved most", "text"), Column("Its PSI", "stacked")
    table = tables.TableBuilder(view, "Period", "Cases", *titles, Column("Most often missing", "text"))

    def cell(shift: Shift | None) -> Cell:
        if shift is None:
            return Cell("")
        return Cell(
            fixed(shift.psi, 3), span(lambda end: fixed(end, 3), shift.lower, shift.upper), strong=shift.is_severe
        )

    for group, own in list(periods.items())[-MOST_PERIODS:]:
        score, predictor = (
            max((each for each in own if each.kind == kind), key=lambda each: each.psi, default=None)
            for kind in ("score", "predictor")
        )
        emptiest = max(own, key=lambda each: (each.missing(each.now), each.kind == "predictor"))
        missing = (
            f"{answer.label(view, emptiest)}: {view.numbers.percent(share)}"
            if (share := emptiest.missing(emptiest.now))
            else ""
        )
        name = predictor.name if predictor else ""
        table.add(group.partition("=")[2], count(own[0].cases), cell(score), name, cell(predictor), missing)
    return table.build(
        f"Each period against the baseline, with {view.level} intervals for the PSI between the populations; a severe "
        f"shift is in bold.{'' if view.single else ' The largest among the models is given.'} stability.csv has all."
    )


def _finding(view: View, found: list[Shift]) -> str:
    # Scores go last, or a predictor's name after them would read as another model's.
    in_order = sorted(found, key=lambda shift: shift.kind == "score")
    moved = [answer.label(view, shift, in_sentence=True) for shift in in_order if shift.is_beyond_chance]
    if not moved:
        return "No distribution that was compared has shifted by more than chance could explain."
    return f"There is more shift than chance would usually give in {words.few(moved, most=MOST_NAMED, rest='more')}."


def psi_table(view: View, found: list[Shift], what: str, scope: str, names_bins: bool = True) -> Table:
    table = tables.TableBuilder(
        view,
        "Distribution",
        "PSI",
        tables.interval_column(view),
        "Chance: mean",
        "Chance: limit",
        Column("Reading", "text"),
        Column("Bin that moved most", "text"),
    )
    smallest = min((shift.chance_limit for shift in found if shift.chance_limit > 0), default=1)
    decimals = next((places for places in range(3, MAX_DECIMALS) if smallest >= 10 ** (1 - places)), MAX_DECIMALS)
    for shift in found:
        is_moved = shift.is_beyond_chance
        indices = (shift.by_chance, shift.chance_limit)
        table.add(
            answer.label(view, shift),
            fixed(shift.psi, decimals),
            span(lambda end: fixed(end, decimals), shift.lower, shift.upper),
            *(fixed(value, decimals) for value in indices),
            Cell("severe" if shift.is_severe else "beyond chance" if is_moved else "within chance", strong=is_moved),
            _largest_move(view, shift) if names_bins else "",
        )
    return table.build(
        f"The population stability index (PSI) {what}, beside what two samples of these sizes from one population "
        f"would give: its mean, and the limit that it keeps under {view.level} of the time. A severe shift has a PSI "
        f"of {view.config.margins.psi:g} or more, and is beyond chance even among so many.",
        scope,
    )


def _largest_move(view: View, shift: Shift) -> str:
    label, before, now = max(zip(shift.bins, shift.before, shift.now, strict=True), key=lambda b: abs(b[2] - b[1]))
    return "" if before == now else f"{label}: {view.numbers.percent(before)}\u00a0→\u00a0{view.numbers.percent(now)}"


def _figure(view: View, found: list[Shift]) -> Figure:
    scores = answer.drawn_scores(view)
    caption = words.joined(
        "The share of cases in each of the baseline's bins of the score, in the baseline (pale) and now (dark).",
        f"Only {len(scores)} sets of scores are drawn." if len(scores) < sum(s.kind == "score" for s in found) else "",
        _scope(view, found),
    )
    alts = (Panel(key, f"{answer.label(view, each)}, in the baseline and now.") for key, each in scores.items())
    return Figure(caption, tuple(alts))


def _scope(view: View, found: list[Shift]) -> str:
    which = "held out" if view.has_holdout else "with an outcome or without"
    return f"Now: {counted(max(shift.cases for shift in found), 'case')}, {which}."
