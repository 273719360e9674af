"""Each term's test, each predictor's odds or hazard ratio, and their plots."""

from collections.abc import Iterator
from math import isfinite, isnan, log

from fitreport import words
from fitreport.numbers import count, fixed, p_value, trimmed
from fitreport.report import panels, tables, wording
from fitreport.report.blocks import Block, Cell, Column, Detail, Figure, Panel, Paragraph, Table, section
from fitreport.report.topics.effects import figures
from fitreport.report.topics.folding import folded
from fitreport.report.topics.model.coefficients import OF_A_CURVE, odds_ratios
from fitreport.report.view import ModelView, View

MOST_ROWS, MAIN_TEXT_PANELS = 30, 6


@section("effects", "What the model says")
def build(view: View) -> Iterator[Block | None]:
    models = view.front_runners(panels.FEW, [model for model in view.models if _says_something(model)])
    if not models:
        return
    lead = view.lead if view.lead in models else models[0]
    # A model of one number has its curve over the data, in the section before.
    is_told = view.single and lead.summary.curve
    finding = Paragraph.of(
        _strongest(lead),
        "Each predictor is moved in turn, with the others held at their medians or commonest levels. That describes "
        "the model, and is no proof of cause.",
        "effects.csv and terms.csv have every model." if not view.single else "",
        lead=f"What moves the {'hazard' if lead.summary.is_cox else 'odds'} most?" if _strongest(lead) else "",
    )
    yield folded(finding, is_told)
    for model in models:
        has_ratios = model.summary.learns_ranking and not model.summary.overfits
        curves, importance = _figure(view, model), _importance(view, model)
        is_many = len(curves.panels) > MAIN_TEXT_PANELS
        # A ratio says all that there is to say of a straight line.
        is_straight = has_ratios and not any(OF_A_CURVE.search(row.term) for row in model.summary.coefficients)
        yield folded(curves, model is not lead or is_many or is_straight)
        yield folded(importance, model is not lead or has_ratios or (curves.panels and not is_many))
        if has_ratios and model.findings.effects.ratios:
            yield folded(_ratios(view, model), model is not lead or is_told)
        if model.findings.effects.terms:
            yield Detail(_kept(view, model) if model.summary.is_chosen else terms_table(view, model))


def _says_something(model: ModelView) -> bool:
    return bool(model.findings.effects.ratios or figures.importance_of(model))


def _strongest(model: ModelView) -> str:
    curves = model.findings.effects.curves
    if len(curves) < 2 or curves[0].is_flat:
        return ""
    first, *others = (words.quoted(curve.column) for curve in curves[:3] if not curve.is_flat)
    then = f", then {words.listed(others)}" if others else ""
    return f"As estimated, and over the range of the data, {wording.subject(model)} responds most to {first}{then}."


def _importance(view: View, model: ModelView) -> Figure:
    key = model.figure_key("importance")
    own = (Panel(key, "Bars of each column's importance."),) if key in figures.importance.subjects(view) else ()
    rows = "the rows that judge it" if model.findings.effects.importance else "rows that each fold left out"
    caption = (
        f"How much {wording.subject(model)} leans on each column: the rise in log loss when its values are shuffled, "
        f"on {rows}, with {view.level} intervals. Columns that tell the same share the credit. "
        f"Up to {figures.MOST_BARS} are drawn."
    )
    return Figure(caption, own)


def _figure(view: View, model: ModelView) -> Figure:
    own = {key: curve for key, (owner, curve) in figures.drawn(view).items() if owner is model}
    total, has_band = len(model.findings.effects.curves), any(isfinite(each.margin[0]) for each in own.values())
    what = "hazard ratio" if model.summary.is_cox else "probability"
    caption = words.joined(
        f"The {what} that {wording.subject(model)} gives along each predictor, strongest first and on one scale"
        f"{f', with pointwise {view.level} intervals' if has_band else ''}.",
        "It is 1 at the lower quartile or the reference level." if model.summary.is_cox else "",
        f"Of {total} predictors, {len(own)} are drawn." if len(own) < total else "",
        "A number runs over its middle 96%, and a category shows up to ten of its commonest levels.",
        f"{_sample(view, model)}.",
    )
    return Figure(caption, tuple(Panel(key, f"The {what} along {each.column}.") for key, each in own.items()))


def _closing(view: View, model: ModelView, file: str, rows: int) -> str:
    """The end of a table's caption: where to find the rows that it has no room for, and the sample."""
    return words.joined(f"{file} has all {rows:,}." if rows > MOST_ROWS else "", f"{_sample(view, model)}.")


def _sample(view: View, model: ModelView) -> str:
    return wording.fitted_sample(view, model) if model.summary.learns_ranking else wording.sample(view)


def _ratios(view: View, model: ModelView) -> Table:
    ratios, is_cox = model.findings.effects.ratios, model.summary.is_cox
    columns = (
        Column("From", "text"),
        Column("To", "text"),
        "Hazard ratio" if is_cox else "Odds ratio",
        tables.interval_column(view),
    )
    table = tables.TableBuilder(view, "Predictor", *columns)
    for row in ratios[:MOST_ROWS]:
        values = (row.hazard_ratio if is_cox else row.odds_ratio, row.lower, row.upper)
        ratio, *bounds = odds_ratios(*(log(each) if each else -1e3 for each in values if not isnan(each))) or [""]
        ends = (each if isinstance(each, str) else trimmed(each) for each in (row.low, row.high))
        table.add(row.column, *ends, ratio, Cell(" to ".join(bounds), mark=table.mark(words.capital(row.note))))
    return table.build(
        f"For {wording.subject(model)}, the factor by which the "
        f"{'hazard of the event changes' if is_cox else 'odds of an event change'} as a number goes from its lower "
        "quartile to its upper, or a category from its reference level to another.",
        _closing(view, model, "effects.csv", len(ratios)),
    )


def _kept(view: View, model: ModelView) -> Table | None:
    if not (kept := model.summary.terms_kept):
        return None
    terms = sorted(
        model.findings.effects.terms, key=lambda row: (-row.selected if row.selected >= 0 else 0, not kept[row.term])
    )
    table = tables.TableBuilder(view, "Term", "df", Column("In the model", "text"), "Kept in resamples")
    for row in terms[:MOST_ROWS]:
        share = "" if isnan(row.selected) else view.numbers.share(row.selected)
        table.add(model.summary.term_in_words(row.term), count(row.df), "yes" if kept[row.term] else "no", share)
    return table.build(
        f"The terms that {wording.subject(model)} kept, and how often each was kept when the choice was made again on "
        "a resample. No term is tested, since the same rows chose them.",
        _closing(view, model, "terms.csv", len(terms)),
    )


def terms_table(view: View, model: ModelView) -> Table:
    terms = sorted(model.findings.effects.terms, key=lambda row: row.df - row.statistic if row.method else 0)
    table = tables.TableBuilder(view, "Term", "df", "Statistic", "p")
    for row in terms[:MOST_ROWS]:
        figures = (fixed(row.statistic, 1), p_value(row.p_value)) if row.method else ("", "")
        name = Cell(model.summary.term_in_words(row.term), mark=table.mark(words.capital(row.note)))
        table.add(name, count(row.df), *figures)
    methods = dict.fromkeys(row.method for row in terms if row.method)
    return table.build(
        f"Each term of {wording.subject(model)} as a whole, strongest first.",
        f"The {words.listed(methods)} asks whether it adds to the others, leaving out any interaction that holds it."
        if methods
        else "",
        _closing(view, model, "terms.csv", len(terms)),
    )
