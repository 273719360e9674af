"""Why the figures moved since the baseline, and the remedy, in words."""

from collections.abc import Iterator

from fitreport import words
from fitreport.report import tables, wording
from fitreport.report.blocks import Block, Cell, Paragraph, Table
from fitreport.report.formatter import bracketed
from fitreport.report.topics.folding import folded
from fitreport.report.view import ModelView, View
from fitreport.stored.curves import Attribution, Part

ALWAYS_SHOWN = ("auc", "prevalence")
LABELS = {"refit": "Refit", "recalibrate": "Recalibrate", "none": "Population", "undecided": "Population"}


def blocks(view: View, model: ModelView) -> Iterator[Block | None]:
    lead = f"{'Is' if view.single else f'For {wording.subject(model)}, is'} it the population, or the relation?"
    if found := view.findings.attributions.get(model.name):
        yield Paragraph.of(_population(view, found), found.reason, remedy(model, found), lead=lead)
        yield folded(_table(view, model, found), model is not view.lead or found.remedy in ("none", "undecided"))
    elif why := view.findings.why_no_attribution.get(model.name):
        yield Paragraph(f"That cannot be told, as {why}.", lead)


def step(view: View, found: Attribution) -> str:
    """For page one: the figure that the remedy rests on, and why it moved."""
    part = found.find("prevalence" if found.remedy == "recalibrate" else "auc")
    assert part
    before, expected, now = (view.numbers.value(part.measure, each) for each in (part.before, part.expected, part.now))
    name = f"{view.terms.event} rate" if part.measure == "prevalence" else "AUC"
    return words.joined(
        f"The {name} went from {before} to {now}, where {expected} was to be expected of these {view.terms.case}s.",
        _inputs(found) if found.cause != "relation" else "",
        found.reason,
    )


def remedy(model: ModelView, found: Attribution) -> str:
    if found.remedy == "recalibrate" and not model.summary.is_probability:
        return "Revise the rate that each score stands for, and the threshold with it."
    return {
        "refit": "Refit it on recent rows.",
        "recalibrate": "Recalibrate it on recent rows.",
        "none": "The change calls for no refit or recalibration.",
        "undecided": "",
    }[found.remedy]


def _population(view: View, found: Attribution) -> str:
    if found.cause not in ("population", "both"):
        return words.joined("The population explains no clear change in the AUC or the event rate.", _inputs(found))
    moved = [
        f"{bracketed(*_change(view, part, 'population'))} in the {'AUC' if name == 'auc' else 'event rate'}"
        for name in ALWAYS_SHOWN
        if (part := found.find(name)) and part.population_is_clear
    ]
    return words.joined(f"The population explains a change of {words.listed(moved)}.", _inputs(found))


def _inputs(found: Attribution) -> str:
    which = "inputs that moved most are" if found.inputs[1:] else "input that moved most is"
    return f"The {which} {words.listed(map(words.quoted, found.inputs))}." if found.inputs else ""


def _change(view: View, part: Part, side: str) -> tuple[str, str]:
    return view.numbers.change(part.measure, *(getattr(part, side + end) for end in ("", "_lower", "_upper")))


def _table(view: View, model: ModelView, found: Attribution) -> Table:
    shown = {*ALWAYS_SHOWN, *(name for name, _ in view.headline_measures(model))}
    interval = tables.interval_column(view)
    table = tables.TableBuilder(view, "Measure", "Expected", "Population", interval, "Relation", interval)
    for part in (each for each in found.parts if each.measure in shown):
        (population, its_interval), (relation, its_own) = (
            _change(view, part, each) for each in ("population", "relation")
        )
        table.add(
            tables.label(view, part.measure),
            view.numbers.value(part.measure, part.expected),
            Cell(population, strong=part.population_is_clear),
            its_interval,
            Cell(relation, strong=part.relation_is_clear),
            its_own,
        )
    return table.build(
        f"The change in {wording.subject(model)}, in two parts. Expected: today's scores, by the baseline's "
        "calibration curve. Population: expected less baseline. Relation: now less expected. Clear parts are bold."
    )
