"""The event rate in each band of the score, and whether it rises."""

from collections.abc import Iterator
from math import isnan

from fitreport import words
from fitreport.numbers import count, p_statement, trimmed
from fitreport.report import panels, privacy, tables, wording
from fitreport.report.blocks import Block, Cell, Column, Paragraph, Table
from fitreport.report.formatter import extent, span
from fitreport.report.topics.folding import folded
from fitreport.report.view import ModelView, View


def blocks(view: View) -> Iterator[Block | None]:
    models = [each for each in view.front_runners(panels.PAIR) if len(each.findings.discrimination.bands.cases) > 1]
    yield Paragraph.of(
        *(finding(view, model) for model in models), lead=f"Does the {view.terms.event} rate rise with the risk?"
    )
    for model in models:
        bands = model.findings.discrimination.bands
        yield folded(_table(view, model), model is not view.lead and bands.rises and not bands.reversals)


def finding(view: View, model: ModelView) -> str:
    bands = model.findings.discrimination.bands
    if isnan(bands.trend_p):
        return "That could not be tested."
    test = f"test for trend, one-sided {p_statement(bands.trend_p)}"
    whose = "" if view.single else f"For {wording.subject(model)}, "
    falls = words.listed(str(band + 1) for band in bands.reversals) if bands.reversals else ""
    is_flattered = model.basis.is_learnt_from and model.summary.learns_ranking
    return words.joined(
        words.capital(f"{whose}{'it does' if bands.rises else 'no rise is shown'} ({test})."),
        f"But it falls beyond chance into band {falls}."
        if falls
        else "No band's rate is clearly below the one before.",
        "The fit's own rows tend to flatter that." if is_flattered else "",
    )


def _table(view: View, model: ModelView) -> Table:
    bands, terms, percent = model.findings.discrimination.bands, view.terms, view.numbers.percent
    scores = Column("Scores", "interval")
    titles = (words.capital(f"{each}s") for each in (terms.case, terms.event))
    table = tables.TableBuilder(view, "Band", scores, *titles, "Rate", tables.interval_column(view))
    for place, (cases, events) in enumerate(zip(bands.cases, bands.events, strict=True)):
        if not privacy.hides(view, cases):
            ends = "" if view.config.bin_rows else extent(trimmed, [bands.first[place], bands.last[place]])
            rate = Cell(percent(events / cases), strong=place in bands.reversals)
            interval = span(percent, bands.lower[place], bands.upper[place])
            table.add(str(place + 1), ends, count(cases), count(events), rate, interval)
    if all(privacy.hides(view, cases) for cases in bands.cases):
        table.add("All too small", *[""] * 5)
    return table.build(
        f"Tenths of the {terms.case}s by {wording.subject(model)}, the safest first. {wording.scope(view, [model])}"
    )
