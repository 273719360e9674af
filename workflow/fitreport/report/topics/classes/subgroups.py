"""Each group's accuracy, and its figures for the class that decides the verdict."""

from collections.abc import Iterator

from fitreport import words
from fitreport.evaluation.questions.groups import WORDS
from fitreport.numbers import count
from fitreport.report import privacy, tables, wording
from fitreport.report.blocks import Block, Cell, Column, Detail, Figure, Panel, Table, section
from fitreport.report.topics.classes import answer, figures
from fitreport.report.topics.subgroups.splits import Split, is_training, splits
from fitreport.report.views import ClassView

MOST_ROWS = 6


@section("subgroups", "Subgroups")
def build(view: ClassView) -> Iterator[Block]:
    if not (found := splits(view)):
        return
    if not all(split.is_time for split in found):
        yield answer.finding(view, "groups", "Is it alike across groups?", _faults(view))
    name = words.quoted(figures.deciding(view.verdicts.groups, view))
    for split in found:
        plots = figures.of_groups(view, split)
        bases = (row.basis for plot in plots.values() for row in plot.rows)
        close = words.joined(
            f"measures.csv has every class{f', and {split.left_out} more groups' if split.left_out else ''}.",
            privacy.left_out(view, "Groups, and classes within one,"),
            wording.bases_explained(bases, briefly=True),
        )
        what = (
            f"The accuracy{answer.whose(view)} by {words.quoted(split.column)}, and its figures for "
            f"{name} against the rest, with {view.level} intervals."
        )
        alts = (Panel(key, f"{plot.title}, by {split.column}.") for key, plot in plots.items())
        yield Figure(words.joined(what, "The dashed line is the figure for all rows.", close), tuple(alts), small=True)
        if not split.groups[MOST_ROWS:]:
            yield Detail(_table(view, split, list(plots.values()), words.joined(what, close)))


def _faults(view: ClassView) -> str:
    shown = {group.name for split in splits(view) for group in split.groups}
    faults = [
        f"{words.quoted(each.group)} ({wording.of_class(WORDS[each.measure], each.class_name)})"
        for each in view.verdicts.groups.flagged
        if each.is_fault and each.group in shown
    ]
    return f"The clearest gaps{answer.whose(view)} are in {words.few(faults, most=4, rest='more')}." if faults else ""


def _table(view: ClassView, split: Split, plots: list[figures.Forest], caption: str) -> Table:
    titles = (Column(plot.title, "stacked") for plot in plots)
    table = tables.TableBuilder(view, split.column, words.capital(f"{view.terms.case}s"), *titles)
    for place, group in enumerate(split.groups):
        name = Cell(group.label, "training rows" if is_training(view, group) else "")
        table.add(name, count(group.cases), *(table.stacked(plot.rows[place]) for plot in plots))
    return table.build(caption)
