"""Paired differences between the models."""

from collections.abc import Iterator
from math import isnan

from fitreport import words
from fitreport.bases import Basis
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.comparison import SMALLEST_P, Comparison, Difference
from fitreport.numbers import count, p_value
from fitreport.report import panels, privacy, tables, wording
from fitreport.report.blocks import Block, Cell, Column, Detail, Paragraph, Table, section
from fitreport.report.formatter import span
from fitreport.report.topics.comparison import answer
from fitreport.report.topics.discrimination import figures as discrimination_figures
from fitreport.report.view import View

MEASURES = (("auc", ""), ("brier", ""), ("sensitivity", CHOSEN), ("specificity", CHOSEN))


@section("comparison", "Comparison")
def build(view: View) -> Iterator[Block]:
    if not view.findings.comparisons:
        return
    yield from _findings(view)
    yield _differences(view)
    if not view.has_events:
        return
    if view.config.profile == "credit":
        first, *others = (_swaps(view, pair) for pair in answer.shown(view)[: answer.ALL_PAIRS])
        yield first
        yield from map(Detail, others)
    caption = words.joined(
        "The ROC and precision-recall curves of the models. Dots mark the thresholds in use, and dashed grey lines "
        "chance. The key gives the area under each curve as drawn.",
        panels.overlay_note(view.models),
        wording.scope(view),
    )
    yield panels.figure(view, [discrimination_figures.rocs, discrimination_figures.precision_recalls], caption)


def _findings(view: View) -> Iterator[Block]:
    pairs = answer.shown(view)
    has_all = len(pairs) == len(view.findings.comparisons)
    yield Paragraph(answer.overview(view), "Which is better?")
    yield from (Detail(Paragraph(answer.sentence(view, pair))) for pair in (pairs if has_all and pairs[1:] else ()))
    yield Paragraph.of(
        "Differences are paired on the same rows. Failing to tell two models apart does not show that they are equal.",
        "" if has_all else "Each model is compared with the leading one; comparisons.csv has all pairs.",
    )
    for pair in (pair for pair in pairs if pair.where):
        where = Paragraph(answer.where(view, pair), "Where does flexibility help?")
        yield where if has_all else Detail(where)


def _swaps(view: View, pair: Comparison) -> Table:
    terms, percent, (new, old) = view.terms, view.numbers.percent, map(words.quoted, (pair.model, pair.against))
    names = ("Accepted by both", f"Accepted by {new} alone", f"Accepted by {old} alone", "Refused by both")
    titles = (words.capital(f"{each}s") for each in (terms.case, terms.event))
    table = tables.TableBuilder(view, "Decision", *titles, "Rate", tables.interval_column(view))
    for name, swap in zip(names, pair.swaps, strict=True):
        if swap.cases < 1e-9 or privacy.hides(view, swap.cases):
            table.add(name, "0" if swap.cases < 1e-9 else "few", "", "", "")
        else:
            rate, interval = percent(swap.events / swap.cases), span(percent, swap.lower, swap.upper)
            table.add(name, count(swap.cases), count(swap.events), rate, interval)
    return table.build(f"Who one model accepts and the other refuses; to flag is to refuse. {wording.scope(view)}")


def _find(pair: Comparison, measure: str, point: str) -> Difference | None:
    wanted = (pair.basis_at_threshold if point else pair.basis, point, measure)
    rows = (row for row in pair.differences if (row.basis, row.point, row.measure) == wanted)
    return next((row for row in rows if not isnan(row.difference)), None)


def _differences(view: View) -> Table:
    pairs, wanted = answer.shown(view), view.available(view.profile.compared, view.models)
    aside = ". For log loss and for costs, lower is better"
    if view.has_events:
        wanted = [*MEASURES, ("expected_cost" if view.findings.costs else "accuracy", CHOSEN)]
        aside = ", each at its own threshold. For the Brier score and for costs, lower is better"
    measures = [each for each in wanted if any(_find(pair, *each) for pair in pairs)]
    columns = tables.stacked_columns(view, (measure for measure, _ in measures))
    table = tables.TableBuilder(view, "Pair", *columns, Column("p", "stacked"))
    bases: list[Basis] = []
    for pair in pairs:
        cells = []
        for each in measures:
            row = _find(pair, *each)
            figures = view.numbers.difference(row.measure, row.difference, row.lower, row.upper) if row else ("", "")
            cells.append(Cell(*figures, mark=table.mark(row.note) if row and row.note != SMALLEST_P else ""))
        own = (pair.basis, pair.basis_at_threshold)
        bases += own
        test = pair.deciding
        tested = test.method.removesuffix(" test") if test.measure == "deviance" else tables.label(view, test.measure)
        floor = table.mark(test.note) if test.note == SMALLEST_P else ""
        table.add(
            Cell(f"{pair.model} − {pair.against}", wording.both_bases(own)),
            *cells,
            Cell(p_value(test.adjusted_p), tested, floor) if pair.is_tested else Cell("no test"),
        )
    return table.build(
        f"The first model's figure less the second's, with {view.level} intervals{aside}. "
        "The last column is the test that decides"
        f"{'; it alone is adjusted for the number of pairs' if view.findings.comparisons[1:] else ''}. "
        f"{wording.sample(view)}. {wording.bases_explained(bases)}"
    )
