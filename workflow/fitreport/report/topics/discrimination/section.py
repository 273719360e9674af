"""How well the scores rank events above non-events, whatever the threshold."""

from collections.abc import Iterator

from fitreport import words
from fitreport.numbers import exact
from fitreport.report import panels, privacy, tables, wording
from fitreport.report.blocks import Block, Detail, Figure, Paragraph, section
from fitreport.report.topics.discrimination import answer, bands, figures
from fitreport.report.topics.folding import folded, passed
from fitreport.report.view import View
from fitreport.stats.measures import PARTIAL


@section("discrimination", "Discrimination")
def build(view: View) -> Iterator[Block | None]:
    finding = answer.ranking(view, view.lead) if view.single else answer.ranking_of_several(view)
    yield Paragraph(finding, "Does it rank?")
    names = ["auc", "gini", "ks", "average_precision"]
    names = sorted(names, key=(*view.profile.headline, *names).index)
    if len(view.probabilities) == len(view.models):
        names.append("brier")
    part = ""
    if view.config.partial_auc:
        rate, lowest = view.config.partial_auc.lowest
        names[1:1], part = (
            [each.name for each in PARTIAL],
            f". The partial AUC is over {rate} from {exact(lowest)} to 1",
        )
    yield _curves(view) if view.single else None
    table = tables.table_of(view, view.models, names, "", f"The main measures that need no threshold{part}")
    # Several models have their curves in the comparison, and a partial AUC was asked for.
    yield folded(table, view.single and not part and passed(view, "ranking"))
    yield None if figures.is_beside_calibration(view.lead) else Detail(_scores_figure(view))
    if view.config.profile == "credit":
        yield from bands.blocks(view)


def _curves(view: View) -> Figure:
    band = f"Shading is a pointwise {view.level} band."
    caption = words.joined(
        words.capital(" and ".join(view.profile.in_order("the ROC curve", "precision against sensitivity"))) + ".",
        "A dot marks the threshold in use, and a dashed line chance.",
        wording.picked_elsewhere(view),
        band if view.has_resamples else "With no resamples, there is no band.",
        wording.scope(view),
    )
    return panels.figure(view, view.profile.in_order(figures.roc, figures.precision_recall), caption)


def _scores_figure(view: View) -> Figure:
    terms = view.terms
    caption = words.joined(
        f"Scores of {terms.event}s (above the axis) and of {terms.non_event}s (below it), as shares of each class.",
        "An upright line marks the threshold in use, where there is one.",
        privacy.left_out(view, "Bars"),
        wording.scope(view),
    )
    return panels.figure(view, [figures.scores], caption)
