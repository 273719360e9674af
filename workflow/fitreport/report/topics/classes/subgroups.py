"""Each group's accuracy, and its figures for the class that decides the verdict."""

from collections.abc import Iterator

from fitreport import words
from fitreport.evaluation.questions.groups import WORDS
from fitreport.report import privacy, wording
from fitreport.report.blocks import Block, Figure, Panel, section
from fitreport.report.topics.classes import answer, figures
from fitreport.report.topics.subgroups.splits import is_training, splits
from fitreport.report.views import ClassView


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
        caption = words.joined(
            f"The accuracy{answer.whose(view)} by {words.quoted(split.column)}, and its figures for {name} against the "
            f"rest, with {view.level} intervals. The dashed line is the figure for all rows.",
            "A starred group has only training rows." if any(is_training(view, each) for each in split.groups) else "",
            f"measures.csv has every class{f', and {split.left_out} more groups' if split.left_out else ''}.",
            privacy.left_out(view, "Groups, and classes within one,"),
            wording.bases_explained(bases),
        )
        alts = (Panel(key, f"{plot.title}, by {split.column}.") for key, plot in plots.items())
        yield Figure(caption, tuple(alts), small=True)


def _faults(view: ClassView) -> str:
    shown = {group.name for split in splits(view) for group in split.groups}
    faults = [
        f"{words.quoted(each.group)} ({wording.of_class(WORDS[each.measure], each.class_name)})"
        for each in view.verdicts.groups.flagged
        if each.is_fault and each.group in shown
    ]
    return f"The clearest gaps{answer.whose(view)} are in {words.few(faults, most=4, rest='more')}." if faults else ""
