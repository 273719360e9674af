"""The main measures in each subgroup and period, against the overall value."""

from collections.abc import Iterator
from dataclasses import replace

from fitreport import words
from fitreport.evaluation.bases import CHOSEN
from fitreport.numbers import count, counted
from fitreport.report import privacy, tables, wording
from fitreport.report.blocks import Block, Cell, Figure, Panel, Paragraph, Section, Table, with_content
from fitreport.report.topics.folding import folded, passed
from fitreport.report.topics.subgroups import answer, splits
from fitreport.report.topics.subgroups.splits import PLOTTED, Split, estimate, is_training
from fitreport.report.view import ModelView, View


def build(view: View) -> Section:
    found = splits.splits(view)
    kinds = dict.fromkeys("periods" if split.is_time else "subgroups" for split in found)
    title = words.capital(" and ".join(sorted(kinds, reverse=True)))
    return Section("subgroups", title, with_content(_blocks(view, found)) if found else ())


def _blocks(view: View, found: list[Split]) -> Iterator[Block | None]:
    yield Paragraph(answer.answer(view), "Is it alike in all groups?")
    yield Paragraph.of(
        "Each group is judged at the overall threshold, with nothing fitted or tuned for it. Among many groups "
        "some will stand out by chance, and a group whose cases are more alike has a lower AUC even under a "
        "right model.",
        "No figure here is corrected for optimism."
        if any(model.findings.leading_basis_at_threshold.is_bootstrapped for model in view.models)
        else "",
        "Where a group lies within one cluster, its rows are taken as independent: its intervals speak for that "
        "cluster alone."
        if any(group.clusters == 1 for group in view.findings.groups)
        else "",
        "Every measure for every group is in measures.csv.",
    )
    for split in found:
        is_drawn = bool(splits.parts(view, split))
        yield folded(_forest(view, split), not split.is_time and passed(view, "groups")) if is_drawn else None
        yield from (folded(group_table(view, model, split), is_drawn) for model in splits.models(view))


def _by(split: Split) -> str:
    return f"by {'period of ' if split.is_time else ''}{words.quoted(split.column)}"


def _scope(view: View, split: Split, models: list[ModelView]) -> str:
    training = any(is_training(view, group) for group in split.groups)
    kept = f"{len(split.groups)} {'latest' if split.is_time else 'largest'}"
    return words.joined(
        f"Only the {kept} of {counted(len(split.groups) + split.left_out, 'group')} are shown."
        if split.left_out
        else "",
        privacy.left_out(view, "Groups"),
        f"Overall: {wording.scope(view, models)}",
        "A group marked “training” has no held-out rows; it is scored on its training rows, which are no part of the "
        "overall figure."
        if training
        else "",
    )


def _forest(view: View, split: Split) -> Figure:
    models = splits.models(view)
    caption = words.joined(
        f"AUC, sensitivity and specificity {_by(split)}, with {view.level} intervals. Upright lines are the overall "
        "values.",
        f"O/E is observed over expected, on a log scale that stops at a factor of {splits.WIDEST_RATIO}."
        if (splits.RATIO, "") in splits.plotted(view)
        else "",
        "A star marks a group that is too small to judge or holds one class."
        if any(group.caveat for group in split.groups)
        else "",
        f"The {len(models)} models with the highest AUC are drawn." if len(models) < len(view.models) else "",
        _scope(view, split, models),
    )
    parts = splits.parts(view, split)
    which = [f", part {number} of {len(parts)}" if len(parts) > 1 else "" for number in range(1, len(parts) + 1)]
    alts = (f"Forest plot of the main measures {_by(split)}{each}." for each in which)
    return Figure(caption, tuple(Panel(part.key, alt) for part, alt in zip(parts, alts, strict=True)), wide=True)


def group_table(view: View, model: ModelView, split: Split) -> Table:
    measures = [*PLOTTED, ("precision", CHOSEN)]
    measures.append(("observed_expected", "") if model.summary.is_probability else ("flag_rate", CHOSEN))
    columns = tables.stacked_columns(view, (measure for measure, _ in measures))
    table = tables.TableBuilder(view, "Group", "Cases", "Events", *columns)
    for group in split.groups:
        rows = [estimate(view, model, group, *each) for each in measures]
        # The caveat stands once, beside the group's name.
        cells = [table.stacked(replace(row, note=row.note.removesuffix(group.caveat).rstrip("; "))) for row in rows]
        name = Cell(group.label, "training" if is_training(view, group) else "", table.mark(group.caveat))
        table.add(name, count(group.cases), count(group.events), *cells)
    sizes = (count(model.value(name)) for name in ("n", "events"))
    table.add("Overall", *sizes, *(table.stacked(model.observed(*each)) for each in measures))
    return table.build(
        f"{words.capital(wording.subject(model))} {_by(split)}, at the threshold in use "
        f"({wording.threshold(model.chosen)}), with {view.level} intervals. {_scope(view, split, [model])}"
    )
