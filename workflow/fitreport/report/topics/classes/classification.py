"""The confusion matrix, its worst cells in words, and each class's rates."""

from collections.abc import Iterator

from fitreport import words
from fitreport.evaluation.bases import CHOSEN
from fitreport.numbers import counted
from fitreport.report.blocks import Block, Paragraph, section
from fitreport.report.topics.classes import answer, figures
from fitreport.report.topics.classes.summary import decision
from fitreport.report.views import ClassView


@section("classification", "Classifications")
def build(view: ClassView) -> Iterator[Block]:
    table, case = view.lead.findings.confusion, view.terms.case
    never = [words.quoted(name) for name, cases in zip(view.names, table.counts.T, strict=True) if not cases.any()]
    yield Paragraph.of(
        answer.accuracy(view),
        decision(view),
        f"For {counted(table.ties, case)} two classes tied, and the earlier was taken." if table.ties else "",
        f"It never predicts {words.few(never, 'or')}." if never else "",
        lead="How often is it right?",
    )
    yield Paragraph(answer.worst_mistakes(view, 3), "What does it confuse?")
    caption = (
        f"The confusion matrix{answer.whose(view)}: {case}s by predicted class (rows) and actual class (columns). Blue "
        f"is right and orange wrong, stronger for a larger share of the column. {answer.scope(view)}"
    )
    yield figures.grid(view, "confusion", caption, "The confusion matrix.")
    rates = answer.leading(view, ("sensitivity", "precision", "specificity", "f1"), CHOSEN)
    yield answer.by_class(view, "Each class against the rest, by the predictions", rates)
