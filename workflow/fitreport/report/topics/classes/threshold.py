"""Each cut of ordered grades as a yes/no question, with its ROC curve and threshold."""

from collections.abc import Iterator
from dataclasses import replace
from math import isnan

from fitreport import words
from fitreport.estimates import Estimate
from fitreport.evaluation.classes.records import CUT_POINT
from fitreport.report.blocks import Block, Paragraph, section
from fitreport.report.topics.classes import answer, figures
from fitreport.report.views import ClassView


@section("threshold", "Cuts between grades")
def build(view: ClassView) -> Iterator[Block]:
    model, names = view.lead, [cut.name for cut in view.lead.findings.cuts]
    if not names:
        return
    aucs = (model.by_class[name].leading("auc") for name in names)
    known = sorted((row for row in aucs if not isnan(row.estimate)), key=lambda row: row.estimate)
    ends = dict.fromkeys(
        f"{view.numbers.with_interval(row)} for {words.quoted(row.class_name)}" for row in known[:1] + known[-1:]
    )
    yield Paragraph.of(
        f"The AUC{answer.whose(view)} {'runs from' if len(ends) > 1 else 'is'} {' to '.join(ends)}." if ends else "",
        "Each cut is a yes/no question, answered yes where the summed probability of that grade and the later ones is "
        "above its threshold. That threshold gives the highest sum of sensitivity and specificity, which takes no "
        "account of costs.",
        lead="How well does it tell a grade or worse?",
    )
    caption = (
        f"The ROC curve{answer.whose(view)} for each cut. The dot marks its threshold, and the dashed line chance. "
        f"{answer.scope(view)}"
    )
    yield figures.multiples(view, figures.cuts, caption, "The ROC curve")

    def threshold(name: str) -> Estimate:
        return replace(model.by_class[name].observed("threshold", CUT_POINT), note="")

    rates = answer.leading(view, ("sensitivity", "specificity", "precision"), CUT_POINT)
    columns = answer.leading(view, ("auc",)) | {"Threshold": threshold} | rates
    yield answer.by_class(view, "Each cut at its threshold, by the probabilities", columns, names=names)
