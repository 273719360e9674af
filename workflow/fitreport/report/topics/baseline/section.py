"""How the event rate and each model's measures differ from the baseline's."""

from collections.abc import Iterator
from math import isnan

from fitreport import words
from fitreport.bases import Basis
from fitreport.evaluation.bases import CHOSEN
from fitreport.evaluation.since_baseline import Change, SinceBaseline
from fitreport.numbers import counted, exact
from fitreport.report import tables, wording
from fitreport.report.blocks import Block, Cell, Column, Paragraph, Table, section
from fitreport.report.formatter import bracketed
from fitreport.report.topics.baseline import answer, attribution, drift
from fitreport.report.topics.folding import folded
from fitreport.report.view import ModelView, View

MOST_TABLES = 3
READINGS = {"unclear": "no clear change", "": "no interval"}


@section("baseline", "Change since the baseline")
def build(view: View) -> Iterator[Block | None]:
    if (since := view.baseline) is None:
        return
    matched = [model for model in view.models if answer.headline_changes(view, model)]
    absent = [wording.subject(model) for model in view.models if model.name not in since.matched]
    about = words.joined(
        f"The baseline is the run of {since.as_of}, which had "
        + (
            f"{counted(since.cases, 'case')}{wording.with_events(view, since.events, ' and ')}."
            if since.cases
            else "no outcomes."
        ),
        f"It has no counterpart of {words.listed(absent, 'or')}." if absent else "",
    )
    if matched:
        yield from _performance(view, matched, since, about)
    yield from drift.blocks(view)
    for name in () if view.applies("classification") else since.matched:
        if (rate := answer.find(view, name, "flag_rate", CHOSEN)) and answer.is_known(rate):
            threshold = answer.find(view, name, "threshold", CHOSEN)
            caveat = "The threshold has changed too." if threshold and threshold.change else ""
            lead = f"Has {words.quoted(name)} changed in how many it flags?"
            yield Paragraph.of(f"Its flag rate {_moved(view, rate)}.", caveat, lead=lead)
    yield Paragraph("" if matched else about)


def _performance(view: View, matched: list[ModelView], since: SinceBaseline, about: str) -> Iterator[Block | None]:
    said = ((model.name, words.joined(performance(view, model), _caveats(view, model, since))) for model in matched)
    yield Paragraph.of(
        wording.by_model(view, said),
        about,
        f"A change is today's figure less the baseline's, and is called clear when its {view.level} interval "
        "leaves out 0. Among many measures one may do so by chance, and a small batch can hide a real change.",
        lead="Has the performance changed?",
    )
    for model in view.front_runners(MOST_TABLES, matched):
        is_worse = any(answer.reading(each) == "worse" for each in answer.headline_changes(view, model))
        yield folded(_model_table(view, model), model is not view.lead and not is_worse)
    yield Paragraph("changes.csv has every model." if matched[MOST_TABLES:] else "")
    if rate := answer.find(view, matched[0].name, "prevalence"):
        yield Paragraph(_event_rate(view, rate), "Has the event rate moved?")
    yield Paragraph(_shares(view, matched[0]), "Have the classes' shares moved?")
    for model in matched:
        yield from attribution.blocks(view, model)


def _moved(view: View, rate: Change) -> str:
    change = bracketed(*view.numbers.change(rate.measure, rate.change, rate.lower, rate.upper))
    return f"was {view.numbers.share(rate.before)} and is now {view.numbers.share(rate.now)}, a change of {change}"


def _event_rate(view: View, rate: Change) -> str:
    is_clear = rate.direction in ("higher", "lower")
    return words.joined(
        {"higher": "Yes, it rose.", "lower": "Yes, it fell.", "unclear": "Not clearly.", "": ""}[rate.direction],
        f"Among the cases scored it {_moved(view, rate)}.",
        "That alone can move accuracy, precision, the Brier score and costs." if is_clear else "",
    )


def _shares(view: View, model: ModelView) -> str:
    """Empty unless the outcome has several classes."""
    found = [answer.find(view, model.name, "prevalence", class_name=name) for name in view.config.data.classes or ()]
    moved = [
        f"{words.quoted(each.class_name)} from {view.numbers.share(each.before)} to {view.numbers.share(each.now)}"
        for each in found
        if each and each.direction in ("higher", "lower")
    ]
    return f"Yes: {words.few(moved, rest='more')}." if moved else "Not clearly." if any(found) else ""


def performance(view: View, model: ModelView) -> str:
    changes = answer.headline_changes(view, model)
    names = wording.grouped((answer.reading(each), _label(view, each)) for each in changes)
    clear = [
        f"Clearly {reading}: {', '.join(names[reading])}."
        for reading in ("worse", "better", "higher", "lower")
        if reading in names
    ]
    if "unclear" in names:
        rest = "The rest show" if clear else "The headline measures show"
        clear.append(f"{rest} no clear change{', where they have an interval' if '' in names else ''}.")
    return words.joined(*clear) or "No change has an interval, so none can be told from chance."


def _label(view: View, change: Change) -> str:
    return wording.of_class(tables.label(view, change.measure), change.class_name)


def _caveats(view: View, model: ModelView, since: SinceBaseline) -> str:
    changes, counterpart = answer.headline_changes(view, model), since.matched[model.name]
    flattered = [
        side
        for side, bases in (
            ("the baseline's", {change.baseline_basis for change in changes}),
            ("today's", {change.basis for change in changes}),
        )
        if Basis.APPARENT in bases
    ]
    return words.joined(
        f"It is compared with the baseline's {words.quoted(counterpart)}." if counterpart != model.name else "",
        "It was fitted afresh in this run, so this does not show how the earlier fit has held up."
        if model.is_fitted
        else "",
        threshold_change(view, model),
        f"Some or all of {words.listed(flattered)} figures are apparent ones, which tend to flatter a model."
        if flattered
        else "",
    )


def threshold_change(view: View, model: ModelView) -> str:
    change = answer.find(view, model.name, "threshold", CHOSEN)
    if change is None or change.before == change.now or not answer.is_known(change):
        return ""
    before = "set to flag all cases or none" if isnan(change.before) else exact(change.before)
    now = f"set to flag {model.chosen.flags}" if isnan(change.now) else exact(change.now)
    return (
        f"The threshold was {before} in the baseline and is {now} today, so a change in a measure that uses it may "
        "come from that alone."
    )


def _model_table(view: View, model: ModelView) -> Table:
    numbers, changes = view.numbers, answer.headline_changes(view, model)
    table = tables.TableBuilder(
        view, "Measure", "Baseline", "Now", "Change", tables.interval_column(view), Column("Reading", "text")
    )
    for change in changes:
        reading = answer.reading(change)
        table.add(
            _label(view, change),
            numbers.value(change.measure, change.before),
            numbers.value(change.measure, change.now),
            *numbers.change(change.measure, change.change, change.lower, change.upper),
            Cell(READINGS.get(reading, reading), strong=reading not in READINGS),
        )
    aside = "; classifications are at each run's own threshold" if view.has_events else ""
    return table.build(
        f"{words.capital(wording.subject(model))} now and in the baseline{aside}.", _scope(view, changes)
    )


def _scope(view: View, changes: list[Change]) -> str:
    now = dict.fromkeys(wording.BASIS_NAMES[change.basis] for change in changes)
    before = dict.fromkeys(change.baseline_basis.replace("_", "-") for change in changes)
    return f"Now: {wording.sample(view)}; {words.listed(now)} basis. Baseline: {words.listed(before)} basis."
